//! A module that has been read, to code or JSON.

use serde::{Deserialize, Serialize};

use crate::cdk::{self, Bindings, Library, Providers};
use crate::codegen::print::{python, typescript};
use crate::codegen::program::File;
use crate::config::Config;
use crate::input::Input;
use crate::project::{self, FILES_FOLDER, Language, Project, StatePlace};
use crate::schema::{self, Schemas};
use crate::source::{Diagnostic, Workspace, path};
use crate::{codegen, json};

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub target: Target,
    pub library: Library,
    /// By default, prebuilt where there is a package that the module may run with.
    pub bindings: Option<Bindings>,
    /// For code only.
    pub shape: Shape,
    /// Make all the files of a project. Otherwise there is just the main file, with all the code in it.
    pub whole_project: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    #[default]
    TypeScript,
    Python,
    /// What the code of a stack synthesizes.
    Json,
}

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// A stack with the module's own addresses.
    #[default]
    Stack,
    /// A reusable class, and a stack that uses it in place of `module.<name>`. By default, the name is the folder's.
    Construct { name: Option<String> },
}

#[derive(Debug, Clone)]
pub struct Conversion {
    /// Those of reading too, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Absent if any diagnostic is an error.
    pub output: Option<Output>,
}

#[derive(Debug, Clone)]
pub struct Output {
    /// The text of the main file.
    pub main: String,
    /// Everything that belongs in the output folder, the main file first.
    pub files: Vec<OutputFile>,
}

#[derive(Debug, Clone)]
pub struct OutputFile {
    /// Relative, and never leaving the output folder.
    pub path: String,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    Text(String),
    /// The file at this path of the workspace.
    Copy(String),
}

pub fn convert(workspace: &dyn Workspace, input: &Input, schemas: &Schemas, options: &Options) -> Conversion {
    let (mut config, mut diagnostics) = (input.config.clone(), input.diagnostics.clone());
    let schemas = schemas.for_module(&config);
    schema::conform(&mut config, &schemas);
    schema::check(&config, &schemas, &mut diagnostics);
    cdk::check(&config, &mut diagnostics);
    let carried = project::carry(workspace, &input.folder, &mut config, &mut diagnostics);
    let state = StatePlace::of(&config, workspace, &input.folder, &mut diagnostics);
    json::prepare(&mut config, &schemas);

    let providers = Providers::choose(&config, &schemas, options.library, options.bindings);
    let writing =
        Writing { input, config: &config, providers: &providers, options, has_files: !carried.is_empty(), state };
    let (texts, files_folder) = match options.target {
        _ if diagnostics.iter().any(Diagnostic::is_error) => (Vec::new(), ""),
        Target::Json => (vec![("cdk.tf.json".to_owned(), json::write(&config, &providers, options.library))], ""),
        Target::TypeScript => (writing.code(Language::TypeScript, &mut diagnostics), FILES_FOLDER),
        Target::Python => (writing.code(Language::Python, &mut diagnostics), FILES_FOLDER),
    };
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup();

    let output = texts.first().map(|(_, main)| main.clone()).map(|main| {
        let texts = texts.into_iter().map(|(path, text)| OutputFile { path, content: Content::Text(text) });
        let copies = carried.into_iter().filter(|_| options.whole_project);
        let copies = copies.map(|(place, source)| OutputFile {
            path: path::join(files_folder, &place),
            content: Content::Copy(source),
        });
        Output { main, files: texts.chain(copies).collect() }
    });
    Conversion { diagnostics, output }
}

struct Writing<'a> {
    input: &'a Input,
    config: &'a Config,
    providers: &'a Providers<'a>,
    options: &'a Options,
    has_files: bool,
    state: StatePlace,
}

/// What differs between languages, besides their manifests.
struct Printer {
    print: fn(&File) -> String,
    is_reserved: fn(&str) -> bool,
    extension: &'static str,
    test_module: &'static str,
}

impl Writing<'_> {
    /// Each file's path and text, the main one first. None if there is an error.
    fn code(self, language: Language, diagnostics: &mut Vec<Diagnostic>) -> Vec<(String, String)> {
        let Self { input, config, providers, options, has_files, state } = self;
        diagnostics.extend(providers.advice());
        let printer = match language {
            Language::TypeScript => Printer {
                print: typescript::print,
                is_reserved: typescript::is_reserved,
                extension: "ts",
                test_module: "main.test",
            },
            Language::Python => Printer {
                print: python::print,
                is_reserved: python::is_reserved,
                extension: "py",
                test_module: "test_main",
            },
        };
        let folder = path::file_name(&input.folder);
        let construct = match &options.shape {
            Shape::Stack => None,
            Shape::Construct { name } => Some(name.clone().unwrap_or_else(|| module_name(folder))),
        };
        let generating = codegen::Options {
            library: options.library,
            construct: construct.as_deref(),
            test_module: options.whole_project.then_some(printer.test_module),
            files_folder: has_files.then_some(FILES_FOLDER),
            is_reserved: printer.is_reserved,
        };
        let files = codegen::generate(config, &input.sources, providers, &generating, diagnostics);
        let mut texts: Vec<(String, String)> = files
            .iter()
            .map(|file| (format!("{}.{}", file.module, printer.extension), (printer.print)(file)))
            .collect();
        if options.whole_project && !files.is_empty() {
            let has_tests = files.iter().any(|file| !file.tests.is_empty());
            let name = project::package_name(folder);
            let project = Project {
                name,
                language,
                library: options.library,
                providers,
                state,
                construct: construct.as_deref(),
                has_files,
                has_tests,
            };
            texts.extend(project.files().into_iter().map(|(path, text)| (path.to_owned(), text)));
        }
        texts
    }
}

/// What a module block for this folder would likely be called.
fn module_name(folder: &str) -> String {
    let name = folder.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
    let name = name.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
    if name.is_empty() { "component" } else { name }.to_owned()
}

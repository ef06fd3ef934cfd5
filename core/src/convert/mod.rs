//! Stacks that have been read, to code, JSON or HCL.

mod round_trip;

use serde::{Deserialize, Serialize};

pub use round_trip::{RoundTrip, round_trip};

use crate::cdk::{self, Bindings, Library, Providers};
use crate::codegen::print::{python, typescript};
use crate::codegen::program::File;
use crate::config::{Config, Declaration};
use crate::input::{Input, Landmarks, Layout, STACK_FILE, Stack};
use crate::project::{self, FILES_FOLDER, Project, StatePlace};
use crate::schema::{self, ModuleSchemas, Schemas};
use crate::source::{Content, Diagnostic, Overlay, Sources, Workspace, numbered, path};
use crate::synth::Language;
use crate::{codegen, hcl, json};

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub target: Target,
    pub library: Library,
    /// By default, prebuilt where there is a package that the module may run with.
    pub bindings: Option<Bindings>,
    /// For code only.
    pub shape: Shape,
    /// For HCL only: give hashed logical IDs readable names, and write the `moved` blocks that lead to them.
    pub rename: bool,
    /// Make all the files of a project. Otherwise there is just the main file, with all of the stack in it.
    pub whole_project: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    #[default]
    TypeScript,
    Python,
    /// What the code of a stack synthesizes.
    Json,
    Hcl,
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
    pub round_trip: RoundTrip,
}

#[derive(Debug, Default, Clone)]
pub struct Output {
    /// In the order of the input's.
    pub stacks: Vec<OutputStack>,
    /// Everything that belongs in the output folder, each stack's main file before its others.
    pub files: Vec<OutputFile>,
    /// Without a whole project: the files that the main one needs all the same, to be read back.
    omitted: Vec<OutputFile>,
}

#[derive(Debug, Clone)]
pub struct OutputStack {
    pub name: String,
    /// The folder that holds its files and no others. For a lone stack, that is the output folder itself: `""`.
    pub folder: String,
    /// The text of its main file.
    pub main: String,
    /// Where the round trip found each address, with paths from `folder`.
    pub landmarks: Landmarks,
}

#[derive(Debug, Clone)]
pub struct OutputFile {
    /// Relative, and never leaving the output folder.
    pub path: String,
    pub content: Content,
}

pub fn convert(workspace: &dyn Workspace, input: &Input, schemas: &Schemas, options: &Options) -> Conversion {
    let mut conversion = convert_unchecked(workspace, input, schemas, options);
    if let Some(output) = &mut conversion.output {
        let (verdict, landmarks) = round_trip::read_back(workspace, input, schemas, options, output);
        output.stacks.iter_mut().zip(landmarks).for_each(|(stack, found)| stack.landmarks = found);
        conversion.round_trip = verdict;
    }
    conversion
}

/// Leaves out the round trip, and with it the readers of code, which are most of a program's size.
pub fn convert_unchecked(workspace: &dyn Workspace, input: &Input, schemas: &Schemas, options: &Options) -> Conversion {
    let (mut output, mut diagnostics) = (Output::default(), input.diagnostics.clone());
    for stack in &input.stacks {
        let writing = Writing {
            base: workspace,
            workspace: &stack.workspace(workspace),
            sources: &input.sources,
            stack,
            schemas,
            options,
        };
        let files = writing.files(&mut diagnostics);
        let folder = if input.stacks.len() > 1 { output.unused_folder(&stack.name) } else { String::new() };
        output.add(&stack.name, folder, files, options.whole_project);
    }
    for diagnostic in &mut diagnostics {
        diagnostic.span = diagnostic.span.map(|span| input.sources.origin(span));
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup();
    let output = (!diagnostics.iter().any(Diagnostic::is_error)).then_some(output);
    let reason = if output.is_some() { "The output has not been read back." } else { "There is no output." };
    Conversion { diagnostics, output, round_trip: RoundTrip::NotChecked(reason.to_owned()) }
}

/// One stack as a folder of HCL, with all that it needs.
pub(crate) fn hcl_folder(
    workspace: &dyn Workspace,
    input: &Input,
    stack: &Stack,
    schemas: &Schemas,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(String, Content)> {
    let options = &Options { target: Target::Hcl, whole_project: true, ..Options::default() };
    let (base, workspace) = (workspace, &stack.workspace(workspace));
    Writing { base, workspace, sources: &input.sources, stack, schemas, options }.files(diagnostics)
}

impl Target {
    pub fn is_code(self) -> bool {
        matches!(self, Self::TypeScript | Self::Python)
    }

    /// The syntax of a source file.
    pub fn of_file(file: &str) -> Option<Self> {
        Layout::of_file(file).map(|layout| match layout {
            Layout::TypeScript => Self::TypeScript,
            Layout::Python => Self::Python,
            _ if file.to_lowercase().ends_with(".json") => Self::Json,
            _ => Self::Hcl,
        })
    }
}

impl Output {
    /// The text of the first stack's main file.
    pub fn main(&self) -> &str {
        self.stacks.first().map_or("", |stack| &stack.main)
    }

    fn add(&mut self, name: &str, folder: String, files: Vec<(String, Content)>, is_whole: bool) {
        let main = if let Some((_, Content::Text(text))) = files.first() { text.clone() } else { String::new() };
        let in_folder = |(place, content): (String, Content)| OutputFile { path: path::join(&folder, &place), content };
        let mut files = files.into_iter().map(in_folder);
        self.files.extend(files.next());
        if is_whole { &mut self.files } else { &mut self.omitted }.extend(files);
        self.stacks.push(OutputStack { name: name.to_owned(), folder, main, landmarks: Landmarks::new() });
    }

    /// Some file systems do not tell upper from lower case.
    fn unused_folder(&self, stack: &str) -> String {
        let name = if path::is_name(stack) { stack } else { "stack" };
        let is_free = |folder: &String| !self.stacks.iter().any(|other| other.folder.eq_ignore_ascii_case(folder));
        numbered(name, "-").find(is_free).unwrap_or_default()
    }
}

/// Each file's path and text, the main one first.
type Texts = Vec<(String, String)>;

/// The conversion of one stack.
struct Writing<'a> {
    base: &'a dyn Workspace,
    /// With the stack's synthesized files.
    workspace: &'a Overlay<'a>,
    sources: &'a Sources,
    stack: &'a Stack,
    schemas: &'a Schemas,
    options: &'a Options,
}

/// What differs between languages, besides their manifests.
struct Printer {
    print: fn(&File) -> String,
    is_reserved: fn(&str) -> bool,
    extension: &'static str,
    test_module: &'static str,
}

impl Writing<'_> {
    /// Each file's path and content, the main one first.
    fn files(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<(String, Content)> {
        let Self { workspace, stack, options, .. } = *self;
        let mut config = stack.config.clone();
        let schemas = self.schemas.for_module(&config);
        schema::conform(&mut config, &schemas);
        // The library has taken these arguments already, perhaps for another version, and they need no types now.
        if stack.synthesis.is_none() || !matches!(options.target, Target::Hcl | Target::Json) {
            schema::check(&config, &schemas, diagnostics);
        }
        let mut carried = if options.target == Target::Json && stack.synthesized_json().is_some() {
            // The text stays the library's, so no path in it can follow a file.
            let mut carried = project::carry(workspace, &stack.folder, &mut config, &mut Vec::new());
            carried.retain(|place, source| path::join(&stack.folder, place) == *source);
            carried
        } else {
            project::carry(workspace, &stack.folder, &mut config, diagnostics)
        };
        if options.target == Target::Hcl && stack.synthesis.is_some() {
            carried.extend(project::variable_files(workspace, &stack.folder));
        }
        if options.target.is_code() && options.shape != Shape::Stack {
            diagnostics.extend(project::root_as_class(&config, workspace, &stack.folder));
        }
        let mut carried = project::copies(workspace, &carried, diagnostics);
        carried.extend(stack.synthesis.iter().flat_map(|synthesis| synthesis.files.clone()));

        let has_files = !carried.is_empty();
        let (texts, files_folder) = match (options.target, stack.synthesized_json()) {
            (Target::Hcl, _) => (self.hcl(config, &schemas, diagnostics), ""),
            (Target::Json, Some(text))
                if stack.is_evaluated() && project::drop_unused_backend(&mut config, self.base, stack) =>
            {
                diagnostics.push(project::backend_is_left_out(stack));
                (vec![(STACK_FILE.to_owned(), json::without_backend(text))], "")
            }
            (Target::Json, Some(text)) => (vec![(STACK_FILE.to_owned(), text.to_owned())], ""),
            (Target::Json, None) => (self.for_library(None, config, &schemas, has_files, diagnostics), ""),
            (Target::TypeScript, _) => {
                (self.for_library(Some(Language::TypeScript), config, &schemas, has_files, diagnostics), FILES_FOLDER)
            }
            (Target::Python, _) => {
                (self.for_library(Some(Language::Python), config, &schemas, has_files, diagnostics), FILES_FOLDER)
            }
        };
        let copies = carried.into_iter().map(|(place, content)| (path::join(files_folder, &place), content));
        texts.into_iter().map(|(path, text)| (path, Content::Text(text))).chain(copies).collect()
    }

    fn hcl(&self, mut config: Config, schemas: &ModuleSchemas<'_>, diagnostics: &mut Vec<Diagnostic>) -> Texts {
        // The backend may be in a part that could not be read.
        if !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.extend(project::state_in_new_folder(&mut config, self.base, self.stack));
        }
        diagnostics.extend(schema::choose_blocks(&mut config, schemas));
        for declaration in config.declarations.iter_mut().filter(|declaration| self.is_from_json(declaration)) {
            json::restore(&mut declaration.body);
            hcl::write::arrange(declaration);
        }
        if self.options.rename {
            config.rename_hashed(diagnostics);
        }
        hcl::write::check(&config, diagnostics);
        hcl::write::files(&config, self.options.whole_project)
    }

    fn is_from_json(&self, declaration: &Declaration) -> bool {
        let file = self.sources.file(declaration.span.file);
        self.stack.synthesis.is_some() || file.is_some_and(|file| file.text.trim_start().starts_with(['{', '[']))
    }

    /// Code in a language, or else the JSON that such code synthesizes. Nothing if there is an error.
    fn for_library(
        &self,
        language: Option<Language>,
        mut config: Config,
        schemas: &ModuleSchemas<'_>,
        has_files: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Texts {
        let options = self.options;
        cdk::check(&config, diagnostics);
        json::check_backend(&config, diagnostics);
        let state = StatePlace::of(&config, self.workspace, &self.stack.folder, diagnostics);
        json::prepare(&mut config, schemas);
        let providers = Providers::choose(&config, schemas, options.library, options.bindings);
        match language {
            _ if diagnostics.iter().any(Diagnostic::is_error) => Vec::new(),
            Some(language) => self.code(language, &config, &providers, has_files, state, diagnostics),
            None => vec![(STACK_FILE.to_owned(), json::write(&config, &providers, options.library))],
        }
    }

    fn code(
        &self,
        language: Language,
        config: &Config,
        providers: &Providers<'_>,
        has_files: bool,
        state: StatePlace,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Texts {
        let options = self.options;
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
        let folder = self.stack.name.as_str();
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
        let files = codegen::generate(config, self.sources, providers, &generating, diagnostics);
        let mut texts: Texts = files
            .iter()
            .map(|file| (format!("{}.{}", file.module, printer.extension), (printer.print)(file)))
            .collect();
        if !files.is_empty() {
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

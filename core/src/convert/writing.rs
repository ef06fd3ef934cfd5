//! One stack as the files of its target.

use super::{Options, Shape, Target};
use crate::cdk::{self, Providers};
use crate::codegen::print::{python, typescript};
use crate::codegen::program::File;
use crate::config::{Config, Declaration};
use crate::input::{STACK_FILE, Stack};
use crate::project::{self, FILES_FOLDER, Project, Relocated, StatePlace};
use crate::schema::{self, ModuleSchemas, Schemas};
use crate::source::{Content, Diagnostic, Sources, path};
use crate::synth::Language;
use crate::{codegen, hcl, json};

/// Each file's path and text, the main one first.
type Texts = Vec<(String, String)>;

/// The conversion of one stack.
pub struct Writing<'a> {
    pub sources: &'a Sources,
    pub stack: &'a Stack,
    pub schemas: &'a Schemas,
    pub options: &'a Options,
    pub manifests: Manifests,
}

/// Gives a project's other files. A caller that needs none keeps their texts out of its program.
pub type Manifests = fn(&Project<'_>) -> Vec<(&'static str, String)>;

/// What code must know about the folder around it.
struct Surroundings {
    has_files: bool,
    state: StatePlace,
    is_root: bool,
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
    pub fn files(&self, relocated: Relocated, diagnostics: &mut Vec<Diagnostic>) -> Vec<(String, Content)> {
        let Self { stack, options, .. } = *self;
        let Relocated { mut config, files, states, state, is_root, has_new_backend, readers, .. } = relocated;
        let schemas = self.schemas.for_module(&config);
        schema::conform(&mut config, &schemas);
        // The library has taken these arguments already, perhaps for another version, and they need no types now.
        if stack.synthesis.is_none() || options.target.is_code() {
            schema::check(&config, &schemas, diagnostics);
        }
        let surroundings = Surroundings { has_files: !files.is_empty(), state, is_root };
        let texts = match (options.target, stack.synthesized_json()) {
            (Target::Hcl, _) => self.hcl(config, &schemas, diagnostics),
            (Target::Json, Some(text)) if has_new_backend || !readers.is_empty() => {
                vec![(STACK_FILE.to_owned(), json::with_local_states(text, project::backend(&config), &readers))]
            }
            (Target::Json, Some(text)) => vec![(STACK_FILE.to_owned(), text.to_owned())],
            _ => self.for_library(config, &schemas, surroundings, diagnostics),
        };
        let files_folder = if options.target.is_code() { FILES_FOLDER } else { "" };
        let copies = files.into_iter().map(|(place, content)| (path::join(files_folder, &place), content));
        let copies =
            copies.filter(|(place, _)| !states.contains_key(place) && texts.iter().all(|(own, _)| own != place));
        let copies = Vec::from_iter(copies);
        texts.into_iter().map(|(path, text)| (path, Content::Text(text))).chain(copies).chain(states).collect()
    }

    fn hcl(&self, mut config: Config, schemas: &ModuleSchemas<'_>, diagnostics: &mut Vec<Diagnostic>) -> Texts {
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
        mut config: Config,
        schemas: &ModuleSchemas<'_>,
        surroundings: Surroundings,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Texts {
        let options = self.options;
        cdk::check(&config, diagnostics);
        json::check_backend(&config, diagnostics);
        json::prepare(&mut config, schemas);
        let providers = Providers::choose(&config, schemas, options.library, options.bindings);
        match options.target.language() {
            _ if diagnostics.iter().any(Diagnostic::is_error) => Vec::new(),
            Some(language) => self.code(language, config, &providers, surroundings, diagnostics),
            None => vec![(STACK_FILE.to_owned(), json::write(&config, &providers, options.library))],
        }
    }

    fn code(
        &self,
        language: Language,
        config: Config,
        providers: &Providers<'_>,
        Surroundings { has_files, state, is_root }: Surroundings,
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
            is_root,
            test_module: options.whole_project.then_some(printer.test_module),
            files_folder: has_files.then_some(FILES_FOLDER),
            is_reserved: printer.is_reserved,
        };
        let files = codegen::generate(&config, self.sources, providers, &generating, diagnostics);
        // Printing takes the most memory.
        drop(config);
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
                is_root,
                has_files,
                has_tests,
            };
            texts.extend((self.manifests)(&project).into_iter().map(|(path, text)| (path.to_owned(), text)));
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

//! Writes one stack in the syntax of its target.
//!
//! The page's first download links this file. So it takes a printer as a value, and leaves the project files to its
//! caller.

use std::collections::BTreeMap;

use super::options::{Options, Shape};
use super::target::Printer;
use crate::cdk::{self, Providers};
use crate::codegen::program::File;
use crate::codegen::{CodeOptions, ConstructOptions};
use crate::config::{Config, Declaration};
use crate::input::{STACK_FILE, Stack};
use crate::project::{self, FILES_FOLDER, Project, ProviderBindings, Relocated, StateLocation};
use crate::schema::{self, ModuleSchemas, Schemas};
use crate::source::{Content, Diagnostic, Sources, path};
use crate::{codegen, hcl, json};

#[derive(Clone, Copy)]
pub enum Syntax {
    Hcl,
    Json,
    Code(Printer, Generator),
}

/// It is a value, so that a program which writes only stacks does not link the generator of reusable classes.
pub type Generator = fn(GeneratorInput<'_>, &mut Vec<Diagnostic>) -> Vec<File>;

pub struct GeneratorInput<'a> {
    config: &'a Config,
    sources: &'a Sources,
    providers: &'a Providers<'a>,
    options: &'a CodeOptions<'a>,
    construct: ConstructOptions<'a>,
}

pub fn generate_stack(input: GeneratorInput<'_>, _: &mut Vec<Diagnostic>) -> Vec<File> {
    codegen::generate_stack(input.config, input.sources, input.providers, input.options)
}

pub fn generate_construct(input: GeneratorInput<'_>, diagnostics: &mut Vec<Diagnostic>) -> Vec<File> {
    codegen::generate_construct(input.config, input.construct, input.providers, input.options, diagnostics)
}

pub struct StackWriter<'a> {
    pub sources: &'a Sources,
    pub stack: &'a Stack,
    pub schemas: &'a Schemas,
    pub options: &'a Options,
    pub syntax: Syntax,
}

/// The files of one stack. The paths are relative to the stack's output folder.
#[derive(Default)]
pub struct StackFiles {
    /// The path and text of each generated file, with the main file first. There may be none after an error.
    pub texts: Vec<(String, String)>,
    /// For code: what its manifests and its README are made from.
    pub project: Option<Project>,
    copies: Vec<(String, Content)>,
    states: BTreeMap<String, Content>,
}

/// What code must know about the folder around it.
struct Surroundings {
    has_files: bool,
    state: StateLocation,
    is_root: bool,
}

impl StackFiles {
    fn of_texts(texts: Vec<(String, String)>) -> Self {
        Self { texts, ..Self::default() }
    }

    fn of_json(text: String) -> Self {
        Self::of_texts(vec![(STACK_FILE.to_owned(), text)])
    }

    /// The main file comes first. A generated file or a state replaces a copied file that has the same path.
    pub fn into_files(self) -> impl Iterator<Item = (String, Content)> {
        let Self { texts, mut copies, states, .. } = self;
        copies.retain(|(file, _)| !states.contains_key(file) && texts.iter().all(|(generated, _)| generated != file));
        texts.into_iter().map(|(file, text)| (file, Content::Text(text))).chain(copies).chain(states)
    }
}

impl StackWriter<'_> {
    pub fn write(&self, relocated: Relocated, diagnostics: &mut Vec<Diagnostic>) -> StackFiles {
        let Relocated { mut config, files, states, state, is_root, has_new_backend, edits, .. } = relocated;
        let is_code = matches!(self.syntax, Syntax::Code(..));
        let schemas = self.schemas.for_module(&config);
        schema::conform(&mut config, &schemas);
        // The library has already accepted the arguments of a synthesized stack, perhaps for another provider version.
        // They are checked again only for code, which needs their types.
        if self.stack.synthesis.is_none() || is_code {
            schema::check(&config, &schemas, diagnostics);
        }
        let written = match (self.syntax, self.stack.synthesized_json()) {
            (Syntax::Hcl, _) => self.hcl(config, &schemas, diagnostics),
            (Syntax::Json, Some(text)) if has_new_backend || !edits.remote_states.is_empty() => {
                StackFiles::of_json(json::with_local_states(text, project::backend(&config), &edits.remote_states))
            }
            (Syntax::Json, Some(text)) => StackFiles::of_json(text.to_owned()),
            (Syntax::Json, None) => match self.prepare_for_library(&mut config, &schemas, diagnostics) {
                Some(providers) => StackFiles::of_json(json::write(&config, &providers, self.options.library)),
                None => StackFiles::default(),
            },
            (Syntax::Code(printer, generate), _) => {
                match self.prepare_for_library(&mut config, &schemas, diagnostics) {
                    Some(providers) => {
                        let surroundings = Surroundings { has_files: !files.is_empty(), state, is_root };
                        self.code(printer, generate, config, &providers, surroundings, diagnostics)
                    }
                    None => StackFiles::default(),
                }
            }
        };
        let files_folder = if is_code { FILES_FOLDER } else { "" };
        let copies = files.into_iter().map(|(file, content)| (path::join(files_folder, &file), content)).collect();
        StackFiles { copies, states, ..written }
    }

    fn hcl(&self, mut config: Config, schemas: &ModuleSchemas<'_>, diagnostics: &mut Vec<Diagnostic>) -> StackFiles {
        diagnostics.extend(schema::choose_blocks(&mut config, schemas));
        for declaration in config.declarations.iter_mut().filter(|declaration| self.is_from_json(declaration)) {
            json::restore(&mut declaration.body);
            hcl::write::arrange(declaration);
        }
        if self.options.rename {
            config.rename_hashed(diagnostics);
        }
        hcl::write::check(&config, diagnostics);
        StackFiles::of_texts(hcl::write::files(&config, self.options.whole_project))
    }

    fn is_from_json(&self, declaration: &Declaration) -> bool {
        let file = self.sources.file(declaration.span.file);
        self.stack.synthesis.is_some() || file.is_some_and(|file| file.text.trim_start().starts_with(['{', '[']))
    }

    /// The steps that code shares with the JSON that it synthesizes. The result is `None` if there is an error.
    fn prepare_for_library<'s>(
        &self,
        config: &mut Config,
        schemas: &'s ModuleSchemas<'s>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Providers<'s>> {
        cdk::check(config, diagnostics);
        json::check_backend(config, diagnostics);
        json::prepare(config, schemas);
        let has_errors = diagnostics.iter().any(Diagnostic::is_error);
        (!has_errors).then(|| Providers::choose(config, schemas, self.options.library, self.options.bindings))
    }

    fn code(
        &self,
        printer: Printer,
        generate: Generator,
        config: Config,
        providers: &Providers<'_>,
        Surroundings { has_files, state, is_root }: Surroundings,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> StackFiles {
        let options = self.options;
        diagnostics.extend(providers.advice());
        let name = match &options.shape {
            Shape::Construct { name: Some(name) } => name.clone(),
            _ => module_name(&self.stack.name),
        };
        let code_options = &CodeOptions {
            library: options.library,
            test_module: options.whole_project.then_some(printer.test_module),
            files_folder: has_files.then_some(FILES_FOLDER),
            is_reserved: printer.is_reserved,
        };
        let construct = ConstructOptions { name: &name, is_root };
        let input =
            GeneratorInput { config: &config, sources: self.sources, providers, options: code_options, construct };
        let files = generate(input, diagnostics);
        // Printing takes the most memory.
        drop(config);
        let texts = files.iter().map(|file| (format!("{}.{}", file.module, printer.extension), (printer.print)(file)));
        let project = (!files.is_empty()).then(|| Project {
            name: project::package_name(&self.stack.name),
            library: options.library,
            bindings: ProviderBindings::of(providers),
            state,
            construct: options.makes_class().then_some(name),
            is_root,
            has_files,
            has_tests: files.iter().any(|file| !file.tests.is_empty()),
        });
        StackFiles { texts: texts.collect(), project, ..StackFiles::default() }
    }
}

/// The likely name of a module block that calls this folder.
fn module_name(folder: &str) -> String {
    let name = folder.replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_");
    let name = name.trim_start_matches(|character: char| !character.is_ascii_alphabetic());
    if name.is_empty() { "component" } else { name }.to_owned()
}

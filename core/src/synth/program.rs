//! A program, and the entry point of its evaluation.

use std::collections::BTreeMap;

use super::environment::Environment;
use super::evaluation::Evaluation;
use super::language::Language;
use super::library::Constructs;
use super::machine::{Assumptions, ModuleReader, RunContext};
use super::project::Project;
use super::runs;
use super::standard::Standard;
use super::syntax::PythonParser;
use crate::schema::Schemas;
use crate::source::{Code, Content, Diagnostic, Overlay, Workspace};

/// A program that waits to be evaluated.
#[derive(Debug, Clone)]
pub struct Program {
    project: Project,
    /// The text of the entry file. It is kept because the file may be a pipe, which cannot be read twice.
    entry: BTreeMap<String, Content>,
    /// The bundled schemas that the program has asked for.
    pub requested: Vec<&'static str>,
}

impl Program {
    pub fn new(project: Project, text: String) -> Self {
        let entry = BTreeMap::from([(project.entry.clone(), Content::Text(text))]);
        Self { project, entry, requested: Vec::new() }
    }

    pub fn language(&self) -> Language {
        self.project.language
    }

    /// Returns `None` if the program needs more schemas. Load those in [`Self::requested`], and call this again.
    pub fn evaluate(
        &mut self,
        base: &dyn Workspace,
        schemas: &Schemas,
        environment: &Environment,
        read_module: ModuleReader,
        python: PythonParser,
    ) -> Option<Evaluation> {
        let workspace = &Overlay::new(base, "", &self.entry);
        let (project, requested, assumptions) = (&self.project, &self.requested, &Assumptions::default());
        let environment = &match project.command.environment(environment, base, &project.folder) {
            Ok(environment) => environment,
            Err(message) => {
                let diagnostics =
                    vec![Diagnostic::error(Code::InvalidEnvironmentFile, None, message, "Correct that line.")];
                return Some(Evaluation { diagnostics, ..Evaluation::default() });
            }
        };
        let context = RunContext {
            workspace,
            project,
            schemas,
            read_module,
            requested,
            environment,
            assumptions,
            python,
            standard: &Standard,
            constructs: &Constructs,
        };
        let mut evaluation = runs::evaluate(&context).map_err(|names| self.requested.extend(names)).ok()?;
        evaluation.dotenv_texts.extend(project.command.dotenv_texts(base, &project.folder));
        Some(evaluation)
    }
}

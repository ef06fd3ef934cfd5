//! Reads construct code without running it, and gives what the library would synthesize.
//!
//! `syntax` parses either language, `machine` evaluates the tree, `standard` is each language's own library, and
//! `library` stands for the CDK and its bindings.

mod command;
mod environment;
mod library;
mod machine;
mod missing;
mod packages;
mod project;
mod runs;
mod standard;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use environment::Environment;
pub use library::Synthesized;
pub use packages::leads_to_version;
pub use project::{Language, Project, SETTINGS_FILE};

use crate::config::Config;
use crate::schema::Schemas;
use crate::source::{Code, Content, Diagnostic, Overlay, Sources, Workspace};
use machine::{Assumptions, JSON_ROUTE, Setting};

/// What becomes of a value from outside the program, unless the user supplies it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Unsupplied {
    LeftToTerraform,
    /// The user has said that all others are not set.
    TakenAsUnset,
    /// The program cannot be followed without it.
    Needed,
}

/// The values that a program has read or asked for, by their names in an [`Environment`].
pub type OutsideValues = BTreeMap<String, Unsupplied>;

/// Reads the Terraform module in a folder, for the names in the class that is generated from it.
pub type ModuleReader = fn(&dyn Workspace, &str) -> Config;

/// A program that waits to be evaluated.
#[derive(Debug, Clone)]
pub struct Program {
    project: Project,
    /// The entry file, which may be a pipe that cannot be read twice.
    entry: BTreeMap<String, Content>,
    /// The bundled schemas that it has asked for.
    pub requested: Vec<&'static str>,
}

#[derive(Default)]
pub struct Evaluation {
    pub stacks: Vec<Synthesized>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub outside_values: OutsideValues,
    /// A given value has decided the structure.
    pub has_taken_values: bool,
    /// The text of each file that was loaded as a dotenv file, whatever its name.
    pub dotenv_texts: Vec<String>,
    /// The environment variables that the program has set itself.
    assigned: BTreeSet<String>,
}

impl Program {
    pub fn new(project: Project, text: String) -> Self {
        let entry = BTreeMap::from([(project.entry.clone(), Content::Text(text))]);
        Self { project, entry, requested: Vec::new() }
    }

    /// `None` if it has asked for more schemas.
    pub fn evaluate(
        &mut self,
        base: &dyn Workspace,
        schemas: &Schemas,
        environment: &Environment,
        read_module: ModuleReader,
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
        let setting = Setting { workspace, project, schemas, read_module, requested, environment, assumptions };
        let mut evaluation = runs::evaluate(&setting).map_err(|names| self.requested.extend(names)).ok()?;
        evaluation.dotenv_texts.extend(project.command.dotenv_texts(base, &project.folder));
        Some(evaluation)
    }
}

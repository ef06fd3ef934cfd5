//! Reads construct code without running it, and gives what the library would synthesize.
//!
//! `syntax` parses either language, `machine` evaluates the tree, `standard` is each language's own library, and
//! `library` stands for the CDK and its bindings.

mod environment;
mod library;
mod machine;
mod packages;
mod project;
mod standard;
mod syntax;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use environment::Environment;
pub use library::Synthesized;
pub use packages::leads_to_version;
pub use project::{Language, Project, SETTINGS_FILE};

use crate::config::Config;
use crate::schema::Schemas;
use crate::source::{Content, Diagnostic, Overlay, Sources, Workspace};
use machine::{Assumption, Fault, Heap, JSON_ROUTE, Machine, Need, Setting};

/// What becomes of a value from outside the program, unless the user supplies it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Unsupplied {
    LeftToTerraform,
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

pub struct Evaluation {
    pub stacks: Vec<Synthesized>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub outside_values: OutsideValues,
}

enum Attempt {
    Ended(Evaluation),
    Needs(Need),
    /// The program failed after it read this variable, which was taken as unset.
    FailedWithout(String),
    /// It made nothing, which is not how anyone deploys it.
    EmptyWithout(String),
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
        let (mut assumptions, mut guesses, mut work) = (BTreeMap::new(), Vec::new(), 0);
        for _ in 0..crate::source::limits::CODE_ATTEMPTS {
            let (project, requested) = (&self.project, &self.requested);
            let setting =
                Setting { workspace, project, schemas, read_module, requested, environment, assumptions: &assumptions };
            match attempt(setting, &mut work) {
                Attempt::Ended(mut evaluation) => {
                    evaluation.diagnostics.append(&mut guesses);
                    return Some(evaluation);
                }
                Attempt::EmptyWithout(name) => {
                    let message = format!(
                        "This program makes nothing without the environment variable {name}. It is taken as set."
                    );
                    let remedy =
                        format!("Supply the value that you deploy with (--env {name}=VALUE, or --unset {name}).");
                    guesses.push(Diagnostic::warning(None, message, remedy));
                    assumptions.insert(name, Assumption::Set);
                }
                Attempt::Needs(Need::Unset(name)) => drop(assumptions.insert(name, Assumption::Unset)),
                Attempt::FailedWithout(name) => drop(assumptions.insert(name, Assumption::Set)),
                Attempt::Needs(Need::Schemas(names)) => {
                    self.requested.extend(names);
                    return None;
                }
            }
        }
        let outside_values = assumptions.keys().map(|name| (name.clone(), Unsupplied::Needed)).collect();
        let names = assumptions.into_keys().collect::<Vec<_>>().join(", ");
        let message = format!("What this program makes depends on too many environment variables: {names}.");
        let diagnostics = vec![Diagnostic::error(None, message, "Supply them (--env NAME=VALUE, or --unset NAME).")];
        Some(Evaluation { stacks: Vec::new(), sources: Sources::default(), diagnostics, outside_values })
    }
}

/// `work` carries over, so that all attempts together keep to the limit.
fn attempt(setting: Setting<'_>, work: &mut usize) -> Attempt {
    let heap = Heap::default();
    let m = Machine::new(Setting { ..setting }, &heap);
    m.work.set(*work);
    let outcome = match m.load(&m.setting.project.entry) {
        Err(Fault::Exit { has_failed: false }) => library::finish(&m, None),
        loaded => loaded.and_then(|entry| library::finish(&m, Some(entry))),
    };
    *work = m.work.get();
    let (stacks, error) = match (outcome, m.outside.last_unset.get()) {
        (Ok(stacks), Some(name)) if stacks.iter().all(Synthesized::is_empty) => {
            return Attempt::EmptyWithout(name.to_owned());
        }
        (Ok(stacks), _) => (stacks, None),
        (Err(Fault::Restart(need)), _) => return Attempt::Needs(*need),
        (Err(Fault::Thrown(..) | Fault::Exit { .. }), Some(name)) => return Attempt::FailedWithout(name.to_owned()),
        (Err(Fault::Thrown(error, span)), None) => (Vec::new(), Some(m.uncaught(error, span))),
        (Err(Fault::Stop(error)), _) => (Vec::new(), Some(*error)),
        (Err(Fault::Exit { .. } | Fault::ShortCircuit), _) => {
            let remedy = format!("If it does not when you run it: {JSON_ROUTE}");
            (Vec::new(), Some(Diagnostic::error(m.span.get(), "The program exits here with a failure.", remedy)))
        }
    };
    let mut diagnostics = m.diagnostics.take();
    diagnostics.extend(m.outside.unordered.get().map(|span| {
        let message = "Python goes through a set in another order on each run. Here it has the order of its making.";
        Diagnostic::warning(span, message, "If the order matters, sort it.")
    }));
    diagnostics.extend(error);
    Attempt::Ended(Evaluation { stacks, sources: m.sources.take(), diagnostics, outside_values: m.outside.met.take() })
}

//! Reads from `plan.json` only what `verify` needs, so that every later release can still read an old file.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::migrate::plan::{Expected, VERSION};
use crate::source::{Code, Diagnostic, closest};

#[derive(Deserialize)]
struct StoredPlan {
    version: u32,
    blue_green: Vec<StoredPhase>,
    in_place: Vec<StoredPhase>,
}

#[derive(Deserialize)]
struct StoredPhase {
    steps: Vec<StoredStep>,
    rollback: Vec<StoredStep>,
}

#[derive(Deserialize)]
struct StoredStep {
    run: Option<String>,
    expected: Vec<Expected>,
}

pub fn expected_operations(plan: &str, run: &str) -> Result<Vec<Expected>, Diagnostic> {
    let Some(stored) = serde_json::from_str::<StoredPlan>(plan).ok().filter(|stored| stored.version <= VERSION) else {
        let message = "The migration's plan.json is damaged, or was written by a later version of Twinform.";
        let remedy = "Give the file that \"twinform migrate\" wrote.";
        return Err(Diagnostic::error(Code::InvalidMigrationPlan, None, message, remedy));
    };
    let phases = stored.blue_green.into_iter().chain(stored.in_place);
    let steps = phases.flat_map(|phase| phase.steps.into_iter().chain(phase.rollback));
    let mut runs = IndexMap::<_, _>::from_iter(steps.filter_map(|step| Some((step.run?, step.expected))));
    runs.swap_remove(run.trim_end_matches('/')).ok_or_else(|| {
        let names = Vec::from_iter(runs.keys().map(String::as_str));
        let (message, remedy) = (format!("There is no run {run}."), format!("The runs are: {}.", names.join(", ")));
        Diagnostic::error(Code::UnknownRun, None, message, remedy).suggesting(closest(run, names))
    })
}

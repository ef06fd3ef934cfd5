//! Checks that a real plan has only the operations that a run of the migration expects.

mod stored_plan;
mod terraform_plan;
mod verification;

use std::collections::BTreeMap;

pub use verification::Verification;

use super::cloudformation::ChangeSet;
use super::plan::{Expected, Operation, Plan};
use crate::graph::{Document, Format};
use crate::source::{Code, Diagnostic, Workspace, limits, path};

/// The plan that is about to be applied.
enum RealPlan {
    Terraform(Box<Document>),
    CloudFormation(ChangeSet),
}

/// `plan` is the text of `plan.json`, and `file` has the output of `show -json` or of `describe-change-set`.
/// With `resumes`, some of the expected operations may have been done already.
pub fn verify(
    plan: &str,
    run: &str,
    workspace: &dyn Workspace,
    file: &str,
    resumes: bool,
) -> Result<Verification, Diagnostic> {
    let expected = stored_plan::expected_operations(plan, run)?;
    Ok(RealPlan::read(workspace, file)?.compare(&expected, resumes))
}

/// Checks the file against every run. The results are keyed by the name of the run.
pub fn verify_each(
    plan: &Plan,
    workspace: &dyn Workspace,
    file: &str,
) -> Result<BTreeMap<String, Verification>, Diagnostic> {
    let real = RealPlan::read(workspace, file)?;
    let phases = plan.blue_green.iter().chain(&plan.in_place);
    let steps = phases.flat_map(|phase| phase.steps.iter().chain(&phase.rollback));
    Ok(steps.filter_map(|step| Some((step.run.clone()?, real.compare(&step.expected, false)))).collect())
}

impl RealPlan {
    fn read(workspace: &dyn Workspace, file: &str) -> Result<Self, Diagnostic> {
        // If the file cannot be read, `Document::read` reports that.
        let bytes = workspace.read(file, limits::RECORD_BYTES).ok();
        if let Some(change_set) = bytes.and_then(|bytes| ChangeSet::read(&bytes)) {
            return Ok(Self::CloudFormation(change_set));
        }
        let document: Document = Document::read(workspace, file)?;
        if document.format != Format::Plan {
            let message = format!("{} is not a plan.", path::file_name(file));
            let remedy = "Give the output of \"terraform show -json tfplan\".";
            return Err(Diagnostic::error(Code::ExpectedPlan, None, message, remedy));
        }
        Ok(Self::Terraform(document.into()))
    }

    fn compare(&self, expected: &[Expected], resumes: bool) -> Verification {
        match self {
            Self::Terraform(plan) => terraform_plan::compare(plan, expected, resumes),
            Self::CloudFormation(change_set) => {
                let logical_ids = |operation| {
                    let matching = expected.iter().filter(|expected| expected.operation == operation);
                    matching.map(|expected| expected.address.as_str()).collect()
                };
                let surprises = change_set.surprises(&logical_ids(Operation::Delete), &logical_ids(Operation::Forget));
                let surprises = surprises.iter().map(|surprise| surprise.sentence()).collect();
                Verification { surprises, operations: change_set.changes().len() }
            }
        }
    }
}

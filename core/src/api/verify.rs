//! Compares a real plan with what a run of a migration expects.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::migrate::read_file;
use super::options::Request;
use super::problem::Problem;
use super::session::Result;
use crate::migrate::{self, Plan, Verification};
use crate::source::{Workspace, decode};

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct VerifyRequest {
    /// The path of the output of `terraform show -json tfplan`, or of `aws cloudformation describe-change-set`.
    pub path: String,
    /// The run, as the runbook names it, such as `02-build-green/green`.
    pub run: String,
    /// The path of the `plan.json` that the migration wrote. By default, it is `plan.json`.
    #[serde(default = "usual_plan_file")]
    pub migration: String,
    /// An earlier apply of this run stopped half-way, so some expected actions may be done.
    #[serde(default)]
    pub resume: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct VerifyResponse {
    /// It is true only if the plan could be read, and has no surprises. Otherwise, do not apply the plan.
    pub as_expected: bool,
    /// What the plan does and should not do, the gravest first. Then what it should do and does not.
    pub surprises: Vec<String>,
    /// The result in one sentence, or `null` after an error.
    pub summary: Option<String>,
    pub problems: Vec<Problem>,
}

pub fn verify(workspace: &dyn Workspace, request: &VerifyRequest) -> Result<VerifyResponse> {
    // A file that is not text is refused below, like any other text that is no plan.
    let plan = decode(&read_file(workspace, &request.migration)?).unwrap_or_default();
    Ok(match migrate::verify(&plan, &request.run, workspace, &request.path, request.resume) {
        Ok(found) => VerifyResponse {
            as_expected: found.surprises.is_empty(),
            summary: Some(found.verdict()),
            surprises: found.surprises,
            problems: Vec::new(),
        },
        Err(error) => {
            let problems = vec![Problem::of_unplaced(error)];
            VerifyResponse { as_expected: false, surprises: Vec::new(), summary: None, problems }
        }
    })
}

/// Compares the plan in `file` with every run, for a user who has not said which run it belongs to.
pub fn verify_each_run(
    workspace: &dyn Workspace,
    migration: &Plan,
    file: &str,
) -> std::result::Result<BTreeMap<String, Verification>, Box<Problem>> {
    migrate::verify_each(migration, workspace, file).map_err(|error| Problem::of_unplaced(error).into())
}

fn usual_plan_file() -> String {
    "plan.json".to_owned()
}

impl Request for VerifyRequest {
    fn paths_mut(&mut self) -> Vec<&mut String> {
        vec![&mut self.path, &mut self.migration]
    }
}

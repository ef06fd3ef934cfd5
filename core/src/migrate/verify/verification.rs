//! The result of checking a real plan.

use serde::{Deserialize, Serialize};

use crate::source::counted;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    /// A sentence for each unexpected operation, with the most serious first. Then one for each missing operation.
    pub surprises: Vec<String>,
    pub operations: usize,
}

impl Verification {
    pub fn verdict(&self) -> String {
        match self.surprises.len() {
            0 => format!("The plan is as expected: it has {}.", counted(self.operations, "operation")),
            count => format!("Do not apply this plan: it differs from the expected one in {}.", counted(count, "way")),
        }
    }
}

//! A row of the list of problems.

use serde::{Deserialize, Serialize};
use twinform_core::api::{Code, Location, Severity};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub remedy: String,
    pub location: Option<Location>,
    /// A migration found this problem in the source. The source's own checks may report it too, with a location.
    pub is_of_green: bool,
}

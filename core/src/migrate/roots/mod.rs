//! The root modules that the phases apply: blue's and green's configuration, edited for each step.

pub mod adoption;
mod backend;
pub mod blue;
mod draft;
pub mod green;
pub mod in_place;
mod switches;
mod syntax;

pub use backend::{has_backend_of_its_own, local_state};
pub use switches::{WEIGHT, blue_address, weight_file};

use super::plan::Variable;
use crate::source::Content;

#[derive(Clone)]
pub struct Root {
    pub files: Vec<(String, Content)>,
    /// The variables that it has no value for.
    pub missing: Vec<Variable>,
    /// What else must be done before it can be applied.
    pub needs: Vec<String>,
    /// Why it must not be applied at all.
    pub obstacles: Vec<String>,
    /// What must be done once, in the first phase.
    pub setup: Option<String>,
}

//! One argument in which green differs from blue.

use crate::eval::Value;
use crate::migrate::values::first_step;

/// Providers change these arguments without affecting how the resource runs.
const LABELS: [&str; 5] = ["tags", "tags_all", "labels", "description", "timeouts"];

#[derive(Clone)]
pub struct Difference {
    pub path: String,
    pub old: Value,
    pub new: Value,
    /// If this is false, one of the values is not known, so they may be equal.
    pub is_certain: bool,
}

impl Difference {
    /// Whether the difference is known to change what the resource does.
    pub fn is_material(&self) -> bool {
        self.is_certain && !LABELS.contains(&first_step(&self.path))
    }
}

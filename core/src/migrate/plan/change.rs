//! What differs between blue and green, as the runbook and the page show it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The address of green's instance, or of blue's if green has none.
    pub address: String,
    /// The address in blue, if that is different.
    pub previous_address: Option<String>,
    pub kind: ChangeKind,
    /// Whether the running resource would be replaced if green's arguments were applied to it.
    pub replacement: Replacement,
    pub summary: String,
    pub arguments: Vec<ArgumentChange>,
}

/// Changes are shown in the order of these variants.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Changed,
    Removed,
    Added,
    /// Only the address or the type differs.
    Moved,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ArgumentChange {
    pub path: String,
    /// The value as HCL, or a note in parentheses, such as `(not set)`.
    pub old: String,
    pub new: String,
    pub forces_replacement: bool,
    /// The argument forces replacement only for some values, or together with another argument.
    pub may_force_replacement: bool,
}

/// How likely a resource is to be replaced. The variants are ordered from the least likely to the most.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replacement {
    #[default]
    No,
    /// The type is not in the table of arguments that force replacement.
    Unknown,
    Possible,
    Likely,
}

impl ArgumentChange {
    pub fn warning(&self) -> Option<&'static str> {
        if self.forces_replacement {
            Some("forces replacement")
        } else {
            self.may_force_replacement.then_some("may force replacement")
        }
    }
}

impl Replacement {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::No => "The resource can be updated in place.",
            Self::Unknown => "Twinform does not know whether this change replaces the resource.",
            Self::Possible => "This change may replace the resource.",
            Self::Likely => "This change would replace the resource.",
        }
    }
}

//! What a plan does to an instance.

use serde::{Deserialize, Serialize};

/// What a plan says of an instance. It holds the names of attributes, and never their values.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub action: Option<Action>,
    pub changed: Vec<String>,
    /// The attributes that force a replacement.
    pub forcing: Vec<String>,
    /// What happened to the object outside Terraform. `drifted` has the attributes that changed there.
    pub drift: Option<Action>,
    pub drifted: Vec<String>,
    pub is_import: bool,
    /// The address before the plan, if the plan moves the instance.
    pub moved_from: Option<String>,
    /// Whether a replacement creates the new object before it deletes the old one.
    pub creates_first: bool,
    /// The number of objects left by earlier replacements that the plan deletes, in addition to `action`.
    pub deposed: usize,
}

/// The variants are in order of severity, the most severe last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Read,
    Forget,
    Create,
    Update,
    Replace,
    Delete,
}

impl Change {
    /// The picture's words for an import, a move and drift, for those that apply.
    pub fn marks(&self) -> impl Iterator<Item = &'static str> {
        let marks = [(self.is_import, "import"), (self.moved_from.is_some(), "move"), (self.drift.is_some(), "drift")];
        marks.into_iter().filter(|(is_on, _)| *is_on).map(|(_, mark)| mark)
    }

    /// The names of the operations that an apply runs, except for deletes.
    pub(super) fn operations(&self) -> Vec<&'static str> {
        let action = self.action.filter(|action| *action != Action::Delete);
        let action = action.map(|action| if action == Action::Replace { Action::Create } else { action }.name());
        [self.moved_from.as_ref().map(|_| "move"), self.is_import.then_some("import"), action]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Forget => "forget",
            Self::Create => "create",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::Delete => "delete",
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::Read => "≤",
            Self::Forget => "·",
            Self::Create => "+",
            Self::Update => "~",
            Self::Replace => "±",
            Self::Delete => "−",
        }
    }
}

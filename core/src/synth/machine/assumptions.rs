//! What one run assumes about outside values, and the questions that it leaves open.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::Span;

/// What one run of the program assumes, besides what the user has given.
#[derive(Default, Clone)]
pub struct Assumptions {
    /// The values to try. `None` means not set.
    pub choices: BTreeMap<String, Option<String>>,
    /// The variables that the program fails without.
    pub required: BTreeSet<String>,
    /// The given values that are written into the result, because they decide the structure.
    pub inlined: BTreeSet<GivenValue>,
    /// Every given value is inlined, as it is for the real library. Such a run is used only for comparison.
    pub inlines_all: bool,
}

/// What the program wanted to know about a value that is not given.
#[derive(Clone)]
pub struct Question {
    /// How a message names the value.
    pub subject: String,
    pub read_at: Span,
    pub asked_at: Span,
    /// False if the program only tested whether the value is set.
    pub needs_content: bool,
    /// The value that would fail the program's test: an empty string, or `None` for not set.
    pub absent: Option<String>,
    /// The strings that the program compared the value with.
    pub candidates: BTreeSet<String>,
    pub can_be_unset: bool,
    /// An argument that a caller may leave out.
    pub is_optional: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct GivenValue {
    pub(super) name: String,
    pub(super) content: String,
    pub(super) is_number: bool,
}

//! What one run assumes about outside values, and the questions that it leaves open.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::Span;

/// What one run of the program takes for granted, besides the user's word.
#[derive(Default, Clone)]
pub struct Assumptions {
    /// Values to try. `None` is not set.
    pub choices: BTreeMap<String, Option<String>>,
    /// The variables that the program fails without.
    pub required: BTreeSet<String>,
    /// The given values that are written out, since they decide the structure.
    pub taken: BTreeSet<GivenValue>,
    /// All given values are, as the real library has them. Such a run is only compared with.
    pub takes_all: bool,
}

/// What the program wanted to know about a value that is not given.
#[derive(Clone)]
pub struct Question {
    /// As a message names the value.
    pub subject: String,
    pub read_at: Span,
    pub asked_at: Span,
    /// Otherwise the program only tested whether it is there.
    pub needs_content: bool,
    /// What the test finds fault with: an empty value, or none.
    pub absent: Option<String>,
    /// The strings that it was compared with.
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

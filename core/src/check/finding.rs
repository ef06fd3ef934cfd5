//! A diagnostic, with the group of checks that has found it.

use crate::source::{Code, Diagnostic};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub rule: Rule,
    pub diagnostic: Diagnostic,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// Syntax, references and modules.
    Language,
    Schema,
    /// Cycles, and blocks that cannot be expanded.
    Graph,
    Portability,
    /// Each hint is a rule of its own, named by its code, so that a user can skip it.
    Hint(Code),
}

impl Rule {
    pub const HINTS: [Self; 4] = [
        Self::Hint(Code::LiteralSecret),
        Self::Hint(Code::ProviderInModule),
        Self::Hint(Code::UnprotectedData),
        Self::Hint(Code::UnlockedState),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Language => "language",
            Self::Schema => "schema",
            Self::Graph => "graph",
            Self::Portability => "portability",
            Self::Hint(code) => code.name(),
        }
    }

    pub(super) fn findings(self, diagnostics: Vec<Diagnostic>) -> Vec<Finding> {
        diagnostics.into_iter().map(|diagnostic| Finding { rule: self, diagnostic }).collect()
    }
}

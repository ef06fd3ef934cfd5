//! How much a difference between the old folder and the new one matters.

use crate::source::{Code, Diagnostic, Severity, Span};

/// What shows that Terraform has run in a folder.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Deployment {
    /// Nothing does, so there is no resource that a plan could change.
    #[default]
    None,
    /// It has a backend, whose state cannot be seen.
    Possible,
    /// It has a local state, and the first plan must be empty.
    Certain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    /// Terraform stops with an error, or does again what it has done.
    Visible,
    /// Terraform makes a plan that changes or destroys something.
    Silent,
}

impl Deployment {
    /// An error wherever something that runs could suffer.
    pub fn risk(
        self,
        code: Code,
        harm: Harm,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Diagnostic {
        let stops = self == Self::Certain || self == Self::Possible && harm == Harm::Silent;
        Diagnostic::new(code, if stops { Severity::Error } else { Severity::Warning }, span, message, remedy)
    }
}

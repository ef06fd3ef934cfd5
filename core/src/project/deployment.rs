//! How much a difference between the old folder and the new one matters.

use crate::source::{Code, Diagnostic, Severity, Span};

/// Whether a module is deployed, as far as its folder shows.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Deployment {
    /// There is no sign of a state, so there is no resource that a plan could change.
    #[default]
    None,
    /// The module has a backend, whose state Twinform cannot see.
    Possible,
    /// The module has a local state, so the first plan must be empty.
    Certain,
}

/// What happens when Terraform runs in the new folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    /// Terraform stops with an error, or repeats a harmless step such as an upload.
    Visible,
    /// Terraform makes a plan that changes or destroys something.
    Silent,
}

impl Deployment {
    /// Gives an error if deployed resources could be harmed, and otherwise a warning.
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

//! The errors, warnings, notices and hints that Twinform reports about its input.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{Code, Span};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// Which problem this is. Logic goes by this, and never by the wording.
    pub code: Code,
    pub severity: Severity,
    /// What is wrong, as a sentence.
    pub message: String,
    /// What to do about it, as one or more sentences.
    pub remedy: String,
    /// It is absent if the subject is a whole file or folder, which the message then names.
    pub span: Option<Span>,
    /// Whether a migration found it in green's configuration. Its place is then part of the message.
    pub is_of_green: bool,
    /// The results for which it becomes an error, if they may be deployed.
    pub(crate) fatal_for: FatalFor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FatalFor {
    Nothing,
    /// Terraform would refuse the same mistake in HCL.
    Json,
    AnyResult,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// There is no output.
    Error,
    /// There is output, and it needs a look.
    Warning,
    #[serde(rename = "note")]
    Notice,
    /// Advice that a team may have its reasons not to follow.
    Hint,
}

impl Severity {
    pub fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Notice => "note",
            Self::Hint => "hint",
        }
    }
}

impl Diagnostic {
    pub fn new(
        code: Code,
        severity: Severity,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self {
            code,
            severity,
            message: message.into(),
            remedy: remedy.into(),
            span: span.into(),
            is_of_green: false,
            fatal_for: FatalFor::Nothing,
        }
    }

    pub fn error(
        code: Code,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self::new(code, Severity::Error, span, message, remedy)
    }

    pub fn warning(
        code: Code,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self::new(code, Severity::Warning, span, message, remedy)
    }

    pub fn notice(
        code: Code,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self::new(code, Severity::Notice, span, message, remedy)
    }

    /// Reports a broken invariant. `what` is a clause, such as "a node has no module".
    pub fn internal(what: impl Display) -> Self {
        Self::error(Code::Internal, None, format!("Twinform has a fault: {what}."), "Please report it.")
    }

    /// Opens the remedy with "Did you mean", if there is a suggestion.
    pub fn suggesting(mut self, suggestion: Option<&str>) -> Self {
        if let Some(name) = suggestion {
            self.remedy = format!("Did you mean \"{name}\"? {}", self.remedy).trim_end().to_owned();
        }
        self
    }

    /// Whether the input could not be read only because of its size.
    pub fn is_limit_error(&self) -> bool {
        matches!(self.code, Code::FileTooLarge | Code::ModuleTooLarge | Code::CodeTooComplex | Code::ProgramLimit)
    }

    /// Makes it an error for any result that may be deployed.
    pub(crate) fn fatal_for_deployment(self) -> Self {
        Self { fatal_for: FatalFor::AnyResult, ..self }
    }

    /// Makes it an error for a result in JSON that may be deployed.
    pub(crate) fn fatal_for_json(self) -> Self {
        Self { fatal_for: FatalFor::Json, ..self }
    }

    /// Turns it into an error if it is fatal for a result that may be deployed.
    pub(crate) fn escalate_for_deployment(&mut self, is_json: bool) {
        if self.fatal_for == FatalFor::AnyResult || self.fatal_for == FatalFor::Json && is_json {
            self.severity = Severity::Error;
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

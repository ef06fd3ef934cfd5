//! One shape for everything Twinform has to say about its input.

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
    /// Absent when the subject is a whole file or folder, which the message then names.
    pub span: Option<Span>,
    /// A migration found it in green's configuration, and has moved its place into the message.
    pub is_of_green: bool,
    /// Where it is an error, if a result is made for a stack that may be deployed.
    pub(crate) harms: Harms,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Harms {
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
            harms: Harms::Nothing,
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

    /// For a broken invariant. `what` is a clause, such as "a node has no module".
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
    pub fn is_of_limit(&self) -> bool {
        matches!(self.code, Code::FileTooLarge | Code::ModuleTooLarge | Code::CodeTooComplex | Code::ProgramLimit)
    }

    pub(crate) fn harming_deployment(self) -> Self {
        Self { harms: Harms::AnyResult, ..self }
    }

    pub(crate) fn harming_json(self) -> Self {
        Self { harms: Harms::Json, ..self }
    }

    pub(crate) fn for_deployment(&mut self, is_json: bool) {
        if self.harms == Harms::AnyResult || self.harms == Harms::Json && is_json {
            self.severity = Severity::Error;
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A comparison takes the square of the length.
const LONGEST_MISSPELLING: usize = 128;

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let tolerance = (name.len() / 3).clamp(1, 3);
    let own = letter_counts(name);
    // An edit changes at most two counts, which rules out most of a provider's thousands of types cheaply.
    let is_near = |other: [u8; 32]| {
        own.iter().zip(other).map(|(a, b)| usize::from(a.abs_diff(b))).sum::<usize>() <= 2 * tolerance
    };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance && name.len() <= LONGEST_MISSPELLING)
        .filter(|candidate| is_near(letter_counts(candidate)))
        .map(|candidate| (strsim::osa_distance(name, candidate), candidate))
        .filter(|&(distance, _)| (1..=tolerance).contains(&distance))
        .min()
        .map(|(_, candidate)| candidate)
}

fn letter_counts(name: &str) -> [u8; 32] {
    let mut counts = [0_u8; 32];
    for letter in name.chars() {
        counts.get_mut(letter as usize % 32).into_iter().for_each(|count| *count = count.saturating_add(1));
    }
    counts
}

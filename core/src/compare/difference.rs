//! One place where two stacks differ.

use serde::{Deserialize, Serialize};

use crate::source::Location;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// An address and the path to the value in it, such as `aws_instance.web.tags.Name`.
    pub subject: String,
    /// An excerpt is `None` if that side has no such value.
    pub first: Option<Excerpt>,
    pub second: Option<Excerpt>,
    pub cause: Cause,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    /// One short line of HCL.
    pub text: String,
    pub location: Option<Location>,
}

/// By itself, the library adds a local backend, and pins each provider to a version that meets the constraint.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Change,
    LibraryAddedToFirst,
    LibraryAddedToSecond,
    /// One side lacks a file, perhaps only because the user did not supply it.
    OneSidedFile,
}

impl Difference {
    /// Puts the name of a stack or a module before the subject.
    pub(crate) fn inside(self, container: &str) -> Self {
        Self { subject: format!("{container}: {}", self.subject), ..self }
    }
}

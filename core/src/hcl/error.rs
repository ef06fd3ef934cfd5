//! The error of the scanner, the parser and the lowering.

use std::ops::Range;

use crate::source::{Code, Diagnostic};

/// An error at a range of the text being read.
#[derive(Debug, Clone)]
pub struct SyntaxError {
    pub code: Code,
    pub range: Range<usize>,
    pub message: String,
    pub remedy: String,
}

impl SyntaxError {
    pub fn new(code: Code, range: Range<usize>, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { code, range, message: message.into(), remedy: remedy.into() }
    }

    pub fn too_deep(offset: usize, limit: usize) -> Self {
        let message = format!("This is nested more than {limit} levels deep.");
        Self::new(Code::ExpressionTooComplex, offset..offset + 1, message, "Move the inner part into a local value.")
    }

    /// For a broken invariant. To go on would leave a part of the source out of the result.
    pub fn internal(range: Range<usize>) -> Self {
        let Diagnostic { code, message, remedy, .. } = Diagnostic::internal("the HCL reader has lost its place");
        Self { code, range, message, remedy }
    }
}

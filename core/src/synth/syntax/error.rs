//! Why a file cannot be parsed.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::source::{Code, Diagnostic, FileId, Span};

/// It names no file and is not a `Diagnostic`, so that a parser in another program can send it.
#[derive(Debug, Serialize, Deserialize)]
pub enum ParseError {
    TooDeep { offset: usize },
    Invalid { range: Range<usize>, message: String },
}

impl ParseError {
    pub fn into_diagnostic(self, file: Option<FileId>, language: &str) -> Diagnostic {
        let span = |range| file.map(|file| Span::new(file, range));
        match self {
            Self::TooDeep { offset } => Diagnostic::error(
                Code::CodeTooComplex,
                span(offset..offset),
                "This expression is too long or too deeply nested.",
                "Move parts of it into variables.",
            ),
            Self::Invalid { range, message } => {
                let message = format!("This is not valid {language}: {}.", message.trim_end_matches('.'));
                Diagnostic::error(Code::ProgramSyntax, span(range), message, "Correct the syntax.")
            }
        }
    }
}

//! Formats a user's file.

use crate::hcl;
use crate::source::{Diagnostic, Sources};

/// Indents, spaces and aligns HCL as `terraform fmt` does. Every line stays, and no token changes.
///
/// The error is a sentence.
pub fn reformat(text: &str) -> Result<String, String> {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    hcl::read(sources.add(String::new(), text.to_owned()), text, &mut diagnostics);
    match diagnostics.into_iter().find(Diagnostic::is_error) {
        Some(error) => {
            let line = error.span.and_then(|span| sources.locate(span)).map_or(1, |at| at.start.line);
            Err(format!("Line {line} has an error: {}", error.message))
        }
        None => Ok(hcl::write::reformat(text)),
    }
}

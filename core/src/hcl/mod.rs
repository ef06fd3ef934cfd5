//! Reads and writes Terraform's native syntax.
//!
//! `hcl-edit` parses blocks and expressions. It misreads or loses parts of templates, comments and line breaks,
//! so [`scan`] finds those first and hides them from it, and they are read from the source text.

mod comments;
mod error;
mod lower;
mod parse;
mod scan;
mod template;
#[cfg(test)]
mod tests;
pub mod write;

use crate::config::{Expr, ParsedFile};
use crate::source::{Diagnostic, FileId, Span};

pub use lower::read_expression;
use lower::{Lowering, Origin};
use scan::Scanner;

/// Reads a file. A block with a syntax error is reported and left out, and the others are still read.
pub fn read(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> ParsedFile {
    let mut parsed = ParsedFile::default();
    let mut scanner = Scanner::new(text);
    let mut lowering = Lowering::new(text, Origin::File(file));
    while let Some(start) = scanner.next_item_start() {
        let result = scanner.item().and_then(|fragment| {
            lowering.comments.add(scanner.take_comments());
            lowering.top_level(&fragment)
        });
        match result {
            Ok(items) => parsed.body.items.extend(items),
            // An unclosed bracket swallows the blocks after it, so this scans again, one block at a time.
            Err(_) if !scanner.is_recovering() => scanner.start_recovery(start),
            Err(error) => {
                parsed.unreadable.push(scan::header_words(text, start));
                diagnostics.push(lowering.diagnostic(error));
                scanner.skip_item(start);
            }
        }
    }
    lowering.comments.add(scanner.take_comments());
    let closing = lowering.comments.before(text.len());
    match parsed.body.items.last_mut() {
        Some(last) => last.comments_mut().below.extend(closing),
        None => parsed.comments = closing,
    }
    diagnostics.append(&mut lowering.notices);
    parsed
}

/// Reads a JSON string as a template. `span` is the string in its file, quotes included.
pub fn read_template(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    if !write::has_sequence_start(text) {
        return Ok(Expr::text(text, span));
    }
    let mut lowering = Lowering::new(text, Origin::String(span));
    let template = Scanner::new(text).bare_template();
    template.and_then(|template| lowering.template(&template)).map_err(|error| lowering.diagnostic(error))
}

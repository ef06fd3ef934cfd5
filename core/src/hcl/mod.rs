//! Terraform's native syntax, read and written.
//!
//! `hcl-edit` parses blocks and expressions. It misreads or loses parts of templates, comments and line breaks,
//! so [`scan`] finds those first and hides them from it, and they are read from the source text.

mod comments;
mod lower;
mod parse;
mod scan;
mod template;
#[cfg(test)]
mod tests;
pub mod write;

use crate::config::{Expr, ParsedFile};
use crate::source::{Code, Diagnostic, FileId, Span};

use lower::Lowering;
use scan::Scanner;

/// Reads a file. A block with a syntax error is reported and left out; the others are still read.
pub fn read(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> ParsedFile {
    let mut parsed = ParsedFile::default();
    let mut scanner = Scanner::new(text);
    let mut lowering = Lowering::new(text, Origin::File(file));
    while let Some(start) = scanner.next_item_start() {
        let result = scanner.item().and_then(|code| {
            lowering.comments.add(scanner.take_comments());
            lowering.top_level(&code)
        });
        match result {
            Ok(items) => parsed.body.items.extend(items),
            // A bracket left open swallows the blocks after it, so look again, one block at a time.
            Err(_) if !scanner.is_cautious() => scanner.restart_cautiously(start),
            Err(fault) => {
                parsed.unreadable.push(scan::header_words(text, start));
                diagnostics.push(lowering.diagnostic(fault));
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
    if !text.contains("${") && !text.contains("%{") {
        return Ok(Expr::text(text, span));
    }
    let mut lowering = Lowering::new(text, Origin::String(span));
    let template = Scanner::new(text).bare_template();
    template.and_then(|template| lowering.template(&template)).map_err(|fault| lowering.diagnostic(fault))
}

/// Reads a string that holds the source of an expression.
pub fn read_expression(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    // Such a string is a name or a type, so this can only be the null provider.
    if text == "null" {
        return Ok(Expr::name(text, [], span));
    }
    let mut lowering = Lowering::new(text, Origin::String(span));
    let code = Scanner::new(text).bare_expression();
    code.and_then(|code| lowering.expression(&code, 0)).map_err(|fault| lowering.diagnostic(fault))
}

/// Where the text being read lies.
#[derive(Debug, Clone, Copy)]
enum Origin {
    File(FileId),
    /// The contents of a quoted string.
    String(Span),
}

/// A syntax error, at a range of the text being read.
#[derive(Debug, Clone)]
struct Fault {
    code: Code,
    range: std::ops::Range<usize>,
    message: String,
    remedy: String,
}

impl Fault {
    fn new(code: Code, range: std::ops::Range<usize>, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { code, range, message: message.into(), remedy: remedy.into() }
    }

    fn too_deep(offset: usize, limit: usize) -> Self {
        let message = format!("This is nested more than {limit} levels deep.");
        Self::new(Code::ExpressionTooComplex, offset..offset + 1, message, "Move the inner part into a local value.")
    }
}

//! String and template literals.

use std::borrow::Cow;

use super::escape::{string_literal, template_run};
use super::printer::{INDENT, Printer};
use super::syntax::uncast;
use crate::codegen::print::document::Document;
use crate::codegen::print::shape::{literal, reads_better_on_lines};
use crate::codegen::program::{Piece, Text, Value};

/// The start of the template's line that holds an interpolation. The code in the interpolation is indented from there.
#[derive(Clone, Copy)]
enum LineStart {
    WithTheCode,
    PastTheCode(usize),
    PastTheMargin(usize),
}

impl<'a> Printer<'a> {
    pub(super) fn text(self, text: &'a Text) -> Document<'a> {
        match self.plain(text) {
            Some(plain) => self.documents.text(string_literal(&plain)),
            None => self.template(text),
        }
    }

    /// The characters of a text that is spelled as a string literal, not as a template.
    pub(super) fn plain(self, text: &'a Text) -> Option<Cow<'a, str>> {
        if self.spans_lines(text) { None } else { literal(text) }
    }

    pub(super) fn spans_lines(self, text: &Text) -> bool {
        !self.place.is_inline && reads_better_on_lines(text)
    }

    fn template(self, text: &'a Text) -> Document<'a> {
        let spans_lines = self.spans_lines(text);
        let mut template = self.documents.text("`");
        let mut line_start = LineStart::WithTheCode;
        // Neighbouring literals are escaped as one, since `$` and `{` may meet where they join.
        let mut run = String::new();
        for piece in &text.pieces {
            match piece {
                Piece::Literal(literal) => run.push_str(literal),
                Piece::Value(value) => {
                    let source = template_run(&std::mem::take(&mut run), spans_lines);
                    line_start = line_start.after(&source, text.indentable);
                    template += self.run(source, text.indentable) + self.interpolation(value, line_start);
                }
            }
        }
        template + self.run(template_run(&run, spans_lines), text.indentable) + "`"
    }

    fn run(self, source: String, indentable: bool) -> Document<'a> {
        let documents = self.documents;
        if indentable {
            documents.join(source.split('\n').map(|line| documents.text(line.to_owned())), documents.hard_line())
        } else {
            documents.verbatim(source)
        }
    }

    /// The width never breaks an interpolation. Only a comment, a table of values or a complex chain does.
    fn interpolation(self, value: &'a Value, line_start: LineStart) -> Document<'a> {
        let documents = self.documents;
        let mut code = self.inline().value(value).flat();
        if code.must_break() && matches!(uncast(value), Value::Member(..)) {
            code = (documents.hard_line() + code).indent(INDENT) + documents.hard_line();
        }
        // A line break takes the indentation of what follows it, so the closing brace is indented too.
        let interpolation = documents.text("${") + code + "}";
        match line_start {
            LineStart::WithTheCode => interpolation,
            LineStart::PastTheCode(columns) => interpolation.indent(columns),
            LineStart::PastTheMargin(columns) => interpolation.indent(columns).unindented(),
        }
    }
}

impl LineStart {
    fn after(self, source: &str, indentable: bool) -> Self {
        let Some((_, line)) = source.rsplit_once('\n') else {
            return if matches!(self, Self::PastTheMargin(0)) { Self::WithTheCode } else { self };
        };
        match line.len() - line.trim_start_matches(' ').len() {
            columns if indentable => Self::PastTheCode(columns),
            0 if !line.is_empty() => Self::WithTheCode,
            columns => Self::PastTheMargin(columns),
        }
    }
}

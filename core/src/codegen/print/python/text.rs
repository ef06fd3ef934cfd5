//! String literals, f-strings, and sums of them.

use super::escape::{Quoting, string_literal};
use super::expression::Expression;
use super::printer::Printer;
use crate::codegen::print::characters::{plainly_quoted, preferred_quote, shows_after};
use crate::codegen::print::document::{Document, Documents};
use crate::codegen::print::shape::{literal, reads_better_on_lines};
use crate::codegen::program::walk;
use crate::codegen::program::{Piece, Text, Value};
use prettyless::Arena;

/// What one literal holds: a run of characters before each field, and one after the last.
#[derive(Default)]
struct Literal<'a> {
    fields: Vec<(String, &'a Value)>,
    last_run: String,
}

impl<'a> Printer<'a> {
    pub(super) fn text(self, text: &'a Text) -> Expression<'a> {
        if let Some(plain) = literal(text).filter(|plain| self.field_quote.is_some() || !plain.contains('\n')) {
            return Expression::atom(self.string(&plain));
        }
        let mut operands = Vec::new();
        self.push_operands(text, &mut operands);
        Expression::operation("+ ", operands).unwrap_or_else(|| Expression::atom(self.string("")))
    }

    /// A literal on one line.
    pub(super) fn string(self, text: &str) -> Document<'a> {
        self.source(match self.field_quote {
            Some(quote) => string_literal(text, quote),
            None => plainly_quoted(text).unwrap_or_else(|| string_literal(text, preferred_quote([text]))),
        })
    }

    /// One line of source that may hold any character.
    pub(super) fn source(self, line: String) -> Document<'a> {
        if line.is_ascii() && !line.is_empty() {
            return self.documents.text(line);
        }
        let width = columns(&line);
        self.documents.measured(line.into(), width)
    }

    /// A value that no replacement field can hold is joined to the literals around it with `+`.
    fn push_operands(self, text: &'a Text, operands: &mut Vec<Expression<'a>>) {
        let spans_lines = reads_better_on_lines(text);
        let mut pending = Literal::default();
        for piece in &text.pieces {
            match piece {
                Piece::Literal(run) => pending.last_run += run,
                Piece::Value(value) if suits_field(value) => {
                    pending.fields.push((std::mem::take(&mut pending.last_run), value));
                }
                Piece::Value(value) => {
                    operands.extend(self.literal(&std::mem::take(&mut pending), spans_lines, text.indentable));
                    match value {
                        Value::Text(inner) => self.push_operands(inner, operands),
                        _ => operands.push(self.expression(value)),
                    }
                }
            }
        }
        operands.extend(self.literal(&pending, spans_lines, text.indentable));
    }

    fn literal(self, literal: &Literal<'a>, may_span_lines: bool, indentable: bool) -> Option<Expression<'a>> {
        let Literal { fields, last_run } = literal;
        if fields.is_empty() && last_run.is_empty() {
            return None;
        }
        let runs = || fields.iter().map(|(run, _)| run.as_str()).chain([last_run.as_str()]);
        let is_triple = may_span_lines && runs().any(|run| run.contains('\n'));
        let quote = if is_triple { '"' } else { preferred_quote(runs()) };
        let quoting = Quoting { quote, is_triple, has_fields: !fields.is_empty() };
        let in_field = Self { field_quote: Some(if quote == '"' && !is_triple { '\'' } else { '"' }), ..self };

        let mut source = quoting.opening();
        if is_triple && !indentable && runs().next().is_some_and(|first| !first.starts_with('\n')) {
            // The first line then starts at the margin, as the others do.
            source += "\\\n";
        }
        for (run, value) in fields {
            let mut code = String::new();
            in_field.value(value).flat().render(0, &mut code);
            source.extend([&quoting.escape(run, false), "{", &code, "}"]);
        }
        source.extend([quoting.escape(last_run, true), quoting.closing()]);
        if !is_triple {
            return Some(Expression::atom(self.source(source)));
        }
        let documents = self.documents;
        let lines = documents.join(source.split('\n').map(|line| self.source(line.to_owned())), documents.hard_line());
        Some(Expression::long_string(if indentable { lines } else { lines.unindented() }))
    }
}

/// The width of a line. The formatter measures each character alone, even if it joins with its neighbours.
pub fn columns(line: &str) -> usize {
    if line.is_ascii() {
        return line.len();
    }
    let arena = Arena::new();
    line.chars().map(|character| Documents::new(&arena).width(character.encode_utf8(&mut [0; 4]))).sum()
}

/// Before Python 3.12, a replacement field takes no backslash, comment or line break, and has one kind of quote left.
fn suits_field(value: &Value) -> bool {
    let is_plain = |run: &str| {
        run.chars().all(|character| !matches!(character, '\\' | '"' | '\'' | '#') && shows_after("", character))
    };
    let is_plain_text = |text: &Text| literal(text).is_some_and(|run| is_plain(&run));
    let suits = |value: &Value| match value {
        Value::Text(text) | Value::Reference(text) => is_plain_text(text),
        Value::Index(_, key) => is_plain(key),
        Value::List(elements) => elements.iter().all(|element| !element.comments.has_text()),
        Value::Map(entries) | Value::Record(_, entries) => {
            entries.iter().all(|entry| !entry.comments.has_text() && is_plain_text(&entry.key))
        }
        Value::Struct(fields) => fields.properties.iter().all(|property| !property.comments.has_text()),
        _ => true,
    };
    // The brace of a dictionary would double that of the field.
    !matches!(value, Value::Map(_) | Value::Struct(_)) && walk::within([value]).all(suits)
}

//! Object and array literals.

use std::borrow::Cow;

use super::assignment::SHORT_KEY;
use super::key::{KeyForm, key_form};
use super::printer::{INDENT, Printer};
use super::syntax::{array_size, object_size, uncast};
use crate::codegen::print::document::Document;
use crate::codegen::print::rows::{Content, Row, rows};
use crate::codegen::print::shape::{expands_entries, literal};
use crate::codegen::program::{Element, Entry, Struct, Value};

impl<'a> Printer<'a> {
    pub(super) fn structure(self, fields: &'a Struct, expands: bool) -> Document<'a> {
        let members = fields
            .properties
            .iter()
            .map(|property| (&property.comments, self.named_member(Cow::Borrowed(&*property.name), &property.value)));
        self.object(&rows(members), expands)
    }

    pub(super) fn map(self, entries: &'a [Entry]) -> Document<'a> {
        let members = entries.iter().map(|entry| {
            let member = match literal(&entry.key) {
                Some(key) => self.named_member(key, &entry.value),
                None => {
                    let key = self.documents.text("[") + self.inline().text(&entry.key) + "]";
                    self.property(key, false, &entry.value)
                }
            };
            (&entry.comments, member)
        });
        self.object(&rows(members), expands_entries(entries))
    }

    pub(super) fn array(self, elements: &'a [Element]) -> Document<'a> {
        let documents = self.documents;
        if elements.is_empty() {
            return documents.text("[]");
        }
        let rows = rows(elements.iter().map(|element| (&element.comments, self.value(&element.value))));
        let inside = if is_number_list(elements) {
            self.filled(&rows)
        } else {
            // An empty line between elements does not break an array that fits.
            self.listed(&rows, documents.soft_line())
        };
        let array = self.bracketed("[", inside, "]");
        if is_table(elements) { array.broken() } else { array.group() }
    }

    pub(super) fn is_shorthand(self, key: &str, value: &Value) -> bool {
        matches!(uncast(value), Value::Variable(variable) if self.variables.get(*variable) == key)
    }

    pub(super) fn braces(self, members: Document<'a>) -> Document<'a> {
        let line = self.documents.line();
        self.documents.text("{") + (line + members).indent(INDENT) + line + "}"
    }

    fn named_member(self, name: Cow<'a, str>, value: &'a Value) -> Document<'a> {
        let key = match key_form(&name) {
            KeyForm::Bare if self.is_shorthand(&name, value) => return self.documents.text(name),
            form => form.write(name),
        };
        let is_short = self.documents.width(&key) < SHORT_KEY;
        self.property(self.documents.text(key), is_short, value)
    }

    fn object(self, rows: &[Row<'a, Document<'a>>], expands: bool) -> Document<'a> {
        let documents = self.documents;
        if rows.is_empty() {
            return documents.text("{}");
        }
        let expands = self.place.ends_long_chain || (expands && !self.place.is_inline);
        let gap = if self.place.is_inline { documents.soft_line() } else { documents.hard_line() };
        let object = self.braces(self.listed(rows, gap));
        if expands { object.broken() } else { object.group() }
    }

    /// Puts all the rows on one line, or each on its own.
    pub(super) fn listed(self, rows: &[Row<'a, Document<'a>>], gap: Document<'a>) -> Document<'a> {
        let spelled = rows.iter().map(|row| if row.after_gap { gap + self.row(row) } else { self.row(row) });
        self.documents.join(spelled, self.documents.line())
    }

    /// Puts as many numbers on each line as fit.
    fn filled(self, rows: &[Row<'a, Document<'a>>]) -> Document<'a> {
        let documents = self.documents;
        let line = documents.hard_line();
        let mut filled = documents.empty();
        // A number with the comments above it.
        let mut unit = documents.empty();
        let mut previous: Option<&Row<Document>> = None;
        for row in rows {
            let line_break = if row.after_gap { line + line } else { line };
            match previous {
                None => {}
                Some(previous) if previous.is_comment() => unit += line_break,
                Some(_) => {
                    filled += if row.after_gap || row.is_comment() {
                        unit + line_break
                    } else if unit.must_break() {
                        // Prettier measures the comment here, in place of the numbers.
                        (unit + " ").or_if_too_wide(unit + line)
                    } else {
                        unit + documents.line().group()
                    };
                    unit = documents.empty();
                }
            }
            unit += self.row(row);
            previous = Some(row);
        }
        filled + unit
    }

    fn row(self, row: &Row<'a, Document<'a>>) -> Document<'a> {
        match row.content {
            Content::Comment(text) => self.comment(text),
            Content::Item { item, beside, is_last } => {
                item + self.documents.comma(is_last) + self.comment_beside(beside)
            }
        }
    }
}

/// Whether the elements fill their lines. Numbers do, unless one has a comment beside it.
pub fn is_number_list(elements: &[Element]) -> bool {
    elements
        .iter()
        .all(|element| matches!(uncast(&element.value), Value::Number(_)) && element.comments.beside.is_none())
}

/// Whether the elements are several objects or several arrays, each with several members.
fn is_table(elements: &[Element]) -> bool {
    let all_have_several =
        |size: fn(&Value) -> Option<usize>| elements.iter().all(|element| size(&element.value) > Some(1));
    elements.len() > 1 && (all_have_several(object_size) || all_have_several(array_size))
}

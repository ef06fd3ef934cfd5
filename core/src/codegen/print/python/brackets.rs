//! Lists, dictionaries and argument lists.

use std::borrow::Cow;

use super::comment::{comment_beside, line_comment, without_empty_comments};
use super::expression::{Expression, Link};
use super::names;
use super::printer::{INDENT, Printer};
use crate::codegen::print::document::Document;
use crate::codegen::print::rows::{Content, NO_COMMENTS, rows};
use crate::codegen::print::shape::{expands_configuration, expands_entries, expands_struct, literal};
use crate::codegen::program::{Element, Entry, Struct, Value, VariableNames};
use crate::source::Comments;

pub type Item<'a> = (&'a Comments, Document<'a>);

impl<'a> Printer<'a> {
    pub(super) fn list(self, elements: &'a [Element]) -> Document<'a> {
        let items = elements.iter().map(|element| (&element.comments, self.value(&element.value)));
        self.listed("[", items.collect(), "]", false)
    }

    pub(super) fn dictionary(self, entries: &'a [Entry]) -> Document<'a> {
        let item = |entry: &'a Entry| {
            let key = match literal(&entry.key) {
                Some(key) => self.string(&key),
                None => self.beside_key(&self.text(&entry.key)),
            };
            (&entry.comments, (key + ": " + self.keyed(&entry.value)).group())
        };
        let expands = expands_entries(entries);
        self.listed("{", entries.iter().map(item).collect(), "}", expands)
    }

    /// A struct that has no class becomes a dictionary, whose keys keep the library's own names.
    pub(super) fn struct_dictionary(self, fields: &'a Struct) -> Document<'a> {
        let items = fields
            .properties
            .iter()
            .map(|property| (&property.comments, self.string(&property.name) + ": " + self.keyed(&property.value)));
        self.listed("{", items.collect(), "}", expands_struct(fields))
    }

    pub(super) fn struct_call(self, class: Expression<'a>, fields: &'a Struct) -> Expression<'a> {
        self.call_with_keywords(class, self.keywords(fields).collect(), expands_struct(fields))
    }

    pub(super) fn record_call(self, record: &'a str, entries: &'a [Entry]) -> Expression<'a> {
        let item = |entry: &'a Entry| {
            // The generator gives a record only literal keys.
            let key = literal(&entry.key).unwrap_or(VariableNames::UNNAMED.into());
            (&entry.comments, self.keyword(self.context.fields.get(record, &key).to_owned().into(), &entry.value))
        };
        let class = Expression::atom(self.documents.text(names::avoid_keyword(record)));
        let expands = expands_entries(entries);
        self.call_with_keywords(class, entries.iter().map(item).collect(), expands)
    }

    pub(super) fn construction(self, class: Expression<'a>, arguments: &'a [Value]) -> Expression<'a> {
        self.call_expanding(class, arguments, expands_configuration)
    }

    pub(super) fn call(self, callee: Expression<'a>, arguments: &'a [Value]) -> Expression<'a> {
        self.call_expanding(callee, arguments, expands_struct)
    }

    /// The arguments go beside the callee, or together on the next line, or one to a line.
    pub(super) fn call_with(self, callee: Expression<'a>, arguments: Vec<Document<'a>>) -> Expression<'a> {
        let inside = match arguments.as_slice() {
            [] => return self.link(callee, Link::EmptyCall, self.documents.text("()")),
            [only] => *only,
            _ => self.items(arguments.into_iter().map(|argument| (&NO_COMMENTS, argument)).collect()).group(),
        };
        self.link(callee, Link::Call, self.around("(", inside, ")").group())
    }

    /// Puts all the items on the line of the brackets, or each on its own line.
    pub(super) fn listed(self, open: &'a str, items: Vec<Item<'a>>, close: &'a str, expands: bool) -> Document<'a> {
        if items.is_empty() {
            return self.documents.text(open) + close;
        }
        let listed = self.around(open, self.items(items), close);
        if expands && self.field_quote.is_none() { listed.broken() } else { listed.group() }
    }

    /// The formatter keeps no empty line inside brackets.
    pub(super) fn items(self, items: Vec<Item<'a>>) -> Document<'a> {
        let documents = self.documents;
        let mut rows = rows(items.into_iter());
        rows.iter_mut().for_each(|row| row.after_gap = false);
        let spelled = without_empty_comments(&rows).map(|row| match row.content {
            Content::Comment(text) => self.source(line_comment(text)).broken(),
            Content::Item { item, beside, is_last } => {
                let item = item + documents.comma(is_last);
                comment_beside(beside).map_or(item, |comment| item + self.source(comment).broken())
            }
        });
        documents.join(spelled, documents.line())
    }

    pub(super) fn around(self, open: &'a str, inside: Document<'a>, close: &'a str) -> Document<'a> {
        self.documents.bracketed(open, inside, close, INDENT)
    }

    /// Adds parentheses unless all of the code fits on the line.
    pub(super) fn parenthesized_if_broken(self, inside: Document<'a>) -> Document<'a> {
        let parenthesized = self.around("(", inside, ")");
        if inside.must_break() { parenthesized } else { parenthesized.or_flat(inside).group() }
    }

    fn call_expanding(
        self,
        callee: Expression<'a>,
        arguments: &'a [Value],
        expands: fn(&Struct) -> bool,
    ) -> Expression<'a> {
        match arguments.split_last() {
            Some((Value::Struct(fields), leading)) if fields.class.is_none() => {
                let leading = leading.iter().map(|argument| (&NO_COMMENTS, self.value(argument)));
                self.call_with_keywords(callee, leading.chain(self.keywords(fields)).collect(), expands(fields))
            }
            _ => self.call_with(callee, arguments.iter().map(|argument| self.value(argument)).collect()),
        }
    }

    fn call_with_keywords(self, callee: Expression<'a>, arguments: Vec<Item<'a>>, expands: bool) -> Expression<'a> {
        if !expands && arguments.len() != 1 && arguments.iter().all(|(comments, _)| !comments.has_text()) {
            return self.call_with(callee, arguments.into_iter().map(|(_, argument)| argument).collect());
        }
        self.link(callee, Link::Call, self.listed("(", arguments, ")", expands))
    }

    fn keywords(self, fields: &'a Struct) -> impl Iterator<Item = Item<'a>> {
        fields
            .properties
            .iter()
            .map(move |property| (&property.comments, self.keyword(names::member(&property.name), &property.value)))
    }

    fn keyword(self, name: Cow<'a, str>, value: &'a Value) -> Document<'a> {
        self.documents.text(name) + "=" + self.keyed(value)
    }

    fn keyed(self, value: &'a Value) -> Document<'a> {
        self.beside_key(&self.expression(value))
    }

    /// Without parentheses, the later lines of a sum or a long chain would look like further items.
    fn beside_key(self, expression: &Expression<'a>) -> Document<'a> {
        match expression {
            Expression::Chain(chain) if !chain.is_long() => self.enclosed(expression),
            _ => self.parenthesized_if_broken(self.enclosed(expression)),
        }
    }
}

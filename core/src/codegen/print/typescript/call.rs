//! Argument lists.

use super::collection::is_number_list;
use super::escape::string_literal;
use super::printer::{INDENT, Printer};
use super::syntax::{array_size, object_size, uncast};
use crate::codegen::print::document::Document;
use crate::codegen::print::shape::expands_configuration;
use crate::codegen::program::{Symbol, Text, Value};

/// The ways to lay out an argument list, parentheses included.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    /// The last argument opens on the line of the call and breaks by itself.
    hugged: Option<Document<'a>>,
    /// The arguments are all on one line, or each on its own.
    listed: Document<'a>,
}

impl<'a> Arguments<'a> {
    pub fn document(self) -> Document<'a> {
        self.hugged.map_or(self.listed, |hugged| hugged.or_if_too_wide(self.listed)).group()
    }

    /// The layout that is tried first, with no fallback.
    pub fn preferred(self) -> Document<'a> {
        self.hugged.unwrap_or(self.listed)
    }
}

impl<'a> Printer<'a> {
    pub(super) fn construction(self, class: &'a Symbol, arguments: &'a [Value]) -> Document<'a> {
        let callee = self.documents.text("new ") + self.imports.name(class);
        if let Some(template) = self.lone_template(arguments) {
            return callee + "(" + self.text(template) + ")";
        }
        let spell_last = |last| match uncast(last) {
            Value::Struct(fields) => self.structure(fields, expands_configuration(fields)),
            _ => self.value(last),
        };
        callee + self.arguments_ending_in(arguments, spell_last).document()
    }

    pub(super) fn folder_copy(self, from: &'a Value, to: &'a Value) -> Document<'a> {
        let options = self.braces(self.documents.text("recursive: true") + self.documents.trailing_comma()).group();
        self.documents.text("cpSync") + self.lay_out([from, to], options, object_size(to).is_none()).document()
    }

    pub(super) fn expectation(self, value: &'a Value) -> Document<'a> {
        self.documents.text(self.imports.free_name("expect")) + self.arguments(std::slice::from_ref(value)).document()
    }

    /// The key is in an array, so that Jest does not take a key with dots for a path.
    pub(super) fn property_matcher(self, key: &str) -> Document<'a> {
        let documents = self.documents;
        let path = self.bracketed("[", documents.text(string_literal(key)) + documents.trailing_comma(), "]").group();
        documents.text(".toHaveProperty") + self.lay_out([], path, true).document()
    }

    pub(super) fn reference(self, text: &'a Text) -> Document<'a> {
        let callee = self.documents.text("ref");
        if self.spans_lines(text) {
            return callee + "(" + self.text(text) + ")";
        }
        callee + self.lay_out([], self.text(text), false).document()
    }

    /// A template of several lines that is the only argument stays next to its parentheses.
    pub(super) fn lone_template(self, arguments: &'a [Value]) -> Option<&'a Text> {
        let [only] = arguments else { return None };
        match uncast(only) {
            Value::Text(text) if self.spans_lines(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn arguments(self, arguments: &'a [Value]) -> Arguments<'a> {
        self.arguments_ending_in(arguments, |last| self.value(last))
    }

    fn arguments_ending_in(
        self,
        arguments: &'a [Value],
        spell_last: impl FnOnce(&'a Value) -> Document<'a>,
    ) -> Arguments<'a> {
        let Some((last, leading)) = arguments.split_last() else {
            return Arguments { hugged: None, listed: self.documents.text("()") };
        };
        self.lay_out(leading, spell_last(last), can_hug(leading.last(), last))
    }

    fn lay_out(self, leading: impl IntoIterator<Item = &'a Value>, last: Document<'a>, hugs: bool) -> Arguments<'a> {
        let documents = self.documents;
        let leading =
            documents.concat(leading.into_iter().map(|argument| self.value(argument) + "," + documents.line()));
        let open = documents.text("(");
        let inside = (documents.soft_line() + leading + last).indent(INDENT);
        Arguments {
            hugged: (hugs && !leading.must_break()).then(|| open + leading.flat() + last + ")"),
            listed: open + inside + documents.trailing_comma() + documents.soft_line() + ")",
        }
    }
}

/// Whether the last argument can open on the line of the call, which Prettier calls hugging. An object or array can,
/// unless it follows another of its kind, or is a list of numbers that follows any argument.
fn can_hug(previous: Option<&Value>, last: &Value) -> bool {
    match uncast(last) {
        Value::List(elements) => {
            !elements.is_empty()
                && previous.is_none_or(|previous| array_size(previous).is_none() && !is_number_list(elements))
        }
        _ => object_size(last) > Some(0) && previous.and_then(object_size).is_none(),
    }
}

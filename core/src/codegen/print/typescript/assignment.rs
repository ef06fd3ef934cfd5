//! What follows `=` or `:`, and whether it moves to the next line.

use super::chain::{Chain, Parent};
use super::escape::string_literal;
use super::printer::{INDENT, Printer, WIDTH};
use super::syntax::uncast;
use crate::codegen::print::document::Document;
use crate::codegen::program::{Text, Value, Variable};

/// Moving a value below a key narrower than this would gain almost no room.
pub const SHORT_KEY: usize = INDENT + 3;

/// A lone argument up to this long is not worth a line of its own.
const SHORT_ARGUMENT: usize = WIDTH / 4;

enum Layout {
    SameLine,
    /// The value moves to the next line unless all of it fits.
    Whole,
    /// The value moves to the next line unless it fits up to its first possible break.
    Fluid,
}

impl<'a> Printer<'a> {
    pub(super) fn declaration(self, variable: Variable, value: &'a Value) -> Document<'a> {
        let left = self.documents.text("const ") + self.variables.get(variable) + " =";
        self.assignment(left, self.value_in(value, Parent::Declaration), self.layout(value))
    }

    pub(super) fn field_assignment(self, name: &'a str, value: &'a Value) -> Document<'a> {
        let left = self.documents.text("this.") + name + " =";
        self.assignment(left, self.value_in(value, Parent::Field), self.layout(value))
    }

    pub(super) fn property(self, key: Document<'a>, is_short: bool, value: &'a Value) -> Document<'a> {
        let layout = if is_short && !matches!(uncast(value), Value::Data { .. }) {
            Layout::SameLine
        } else {
            match self.layout(value) {
                Layout::SameLine if key.must_break() => Layout::Fluid,
                layout => layout,
            }
        };
        self.assignment(key + ":", self.value_in(value, Parent::Property), layout)
    }

    fn assignment(self, left: Document<'a>, right: Document<'a>, layout: Layout) -> Document<'a> {
        let documents = self.documents;
        let beside = || documents.text(" ") + right;
        let below = || (documents.line() + right).indent(INDENT);
        left + match layout {
            Layout::SameLine => beside(),
            Layout::Whole => below().group(),
            Layout::Fluid => beside().or_if_too_wide(below()).group(),
        }
    }

    fn layout(self, value: &'a Value) -> Layout {
        match uncast(value) {
            Value::Text(text) if self.plain(text).is_some() => Layout::Whole,
            Value::Text(_) | Value::Bool(_) => Layout::SameLine,
            Value::Number(digits) if !digits.starts_with('-') => Layout::SameLine,
            Value::Data { .. } => Layout::Whole,
            Value::Member(..) | Value::Call(..) | Value::Index(..) | Value::ParseJson(_) | Value::Reference(_)
                if self.breaks_poorly(value) =>
            {
                Layout::Whole
            }
            _ => Layout::Fluid,
        }
    }

    /// Whether the value is a short chain that starts with a name, and whose calls have nothing worth breaking.
    fn breaks_poorly(self, value: &'a Value) -> bool {
        let chain = Chain::of(value);
        let starts_plainly = match chain.head {
            Value::This => true,
            Value::Reference(text) => self.is_short_text(text),
            head => self.identifier(head).is_some(),
        };
        let has_nothing_to_break = |arguments: &'a [Value]| match arguments {
            [] => true,
            [only] => self.is_short(only),
            _ => false,
        };
        starts_plainly && chain.calls().all(has_nothing_to_break) && !self.is_long(&chain, Parent::Other)
    }

    fn is_short(self, argument: &'a Value) -> bool {
        match uncast(argument) {
            Value::This | Value::Null | Value::Bool(_) | Value::Number(_) => true,
            Value::Text(text) => self.is_short_text(text),
            other => self.identifier(other).is_some_and(fits_short_argument),
        }
    }

    fn is_short_text(self, text: &'a Text) -> bool {
        self.plain(text).is_some_and(|plain| fits_short_argument(&string_literal(&plain)))
    }
}

/// Prettier counts UTF-16 units here, not columns.
fn fits_short_argument(source: &str) -> bool {
    source.encode_utf16().nth(SHORT_ARGUMENT).is_none()
}

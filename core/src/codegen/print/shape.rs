//! The choices of layout that formatters leave to the author. They are the same in every language.

use std::borrow::Cow;

use crate::codegen::program::{Entry, Piece, Struct, Text, Value};

/// An object with more members than this is expanded even if it would fit.
const MEMBERS_ON_ONE_LINE: usize = 3;

/// Whether a map or record takes a line for each entry.
pub fn expands_entries(entries: &[Entry]) -> bool {
    reads_better_expanded(entries.iter().map(|entry| &entry.value))
}

/// Whether a struct takes a line for each property.
pub fn expands_struct(fields: &Struct) -> bool {
    reads_better_expanded(fields.properties.iter().map(|property| &property.value))
}

/// Whether the last argument of a constructor takes a line for each property.
pub fn expands_configuration(fields: &Struct) -> bool {
    fields.properties.len() > 1
}

fn reads_better_expanded<'a>(mut values: impl ExactSizeIterator<Item = &'a Value>) -> bool {
    let has_members = |value: &Value| match value {
        Value::Map(entries) | Value::Record(_, entries) => !entries.is_empty(),
        Value::Struct(fields) => !fields.properties.is_empty(),
        _ => false,
    };
    let holds_object = |value: &Value| match value {
        Value::List(elements) => elements.iter().any(|element| has_members(&element.value)),
        other => has_members(other),
    };
    values.len() > MEMBERS_ON_ONE_LINE || (values.len() > 1 && values.any(holds_object))
}

/// Whether a text is written on several lines. If it has line breaks only at its end, they read better as escapes.
pub fn reads_better_on_lines(text: &Text) -> bool {
    let mut is_at_end = true;
    text.pieces.iter().rev().any(|piece| {
        let Piece::Literal(run) = piece else {
            is_at_end = false;
            return false;
        };
        let run = if is_at_end { run.trim_end_matches('\n') } else { run };
        is_at_end &= run.is_empty();
        run.contains('\n')
    })
}

/// The characters of a text, or `None` if it has interpolated values.
pub fn literal(text: &Text) -> Option<Cow<'_, str>> {
    if let [Piece::Literal(only)] = text.pieces.as_slice() {
        return Some(Cow::Borrowed(only));
    }
    let runs = text.pieces.iter().map(|piece| match piece {
        Piece::Literal(run) => Some(run.as_str()),
        Piece::Value(_) => None,
    });
    runs.collect()
}

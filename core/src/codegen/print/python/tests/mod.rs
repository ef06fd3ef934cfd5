//! `ruff format` leaves every expected text here as it is.

mod comments;
mod files;
mod names;
mod texts;

use super::print;
use crate::codegen::print::trees::*;
use crate::codegen::program::*;
use crate::source::Comments;

/// Compares the body of the entry point. `expected` opens with a line break, and is written at the margin.
#[track_caller]
fn check(main: impl IntoIterator<Item = Statement>, expected: &str) {
    let source = print(&file(main));
    let (_, body) = source.split_once("if __name__ == \"__main__\":").unwrap();
    assert_eq!(body.replace("\n    ", "\n"), expected);
}

/// `expected` opens with a line break.
#[track_caller]
fn check_file(file: &File, expected: &str) {
    assert_eq!(format!("\n{}", print(file)), expected);
}

fn option(name: &str, value: Type, default: Option<Value>) -> Parameter {
    let (description, comments) = Default::default();
    Parameter { variable: find_variable(name), description, comments, value, default }
}

fn record(name: &str, keys: &[&str]) -> Record {
    let field = |&key: &&str| RecordField {
        key: key.to_owned(),
        description: String::new(),
        value: Type::String,
        is_optional: false,
    };
    Record { name: name.to_owned(), fields: keys.iter().map(field).collect() }
}

fn record_value<const N: usize>(name: &str, entries: [(&str, Value); N]) -> Value {
    let Value::Map(entries) = map(entries) else { unreachable!() };
    Value::Record(name.to_owned(), entries)
}

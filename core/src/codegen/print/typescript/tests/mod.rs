//! Prettier leaves every expected text here as it is.

mod files;
mod layout;
mod texts;

use super::print;
use crate::codegen::program::*;
use crate::source::{CommentLine, Comments};

const VARIABLES: &[&str] = &["web", "name", "cluster", "db", "aVariableWithAVeryLongNameThatLeavesLittleRoomOnItsLine"];

/// Compares what follows the imports. `expected` opens with a line break, to start at the margin.
#[track_caller]
fn check(main: impl IntoIterator<Item = Statement>, expected: &str) {
    assert_eq!(format!("\n{}", code(main)), expected);
}

fn code(main: impl IntoIterator<Item = Statement>) -> String {
    let source = print(&file(main));
    match source.split_once("\";\n\n") {
        Some((_, code)) if source.starts_with("import ") => code.to_owned(),
        _ => source,
    }
}

fn file(main: impl IntoIterator<Item = Statement>) -> File {
    let variable_names = VARIABLES.iter().map(|&name| name.to_owned()).collect();
    File { main: main.into_iter().collect(), variable_names, ..File::default() }
}

fn run(value: Value) -> Statement {
    Statement { comments: Comments::default(), kind: StatementKind::Run(value) }
}

fn declare(name: &str, value: Value) -> Statement {
    Statement { comments: Comments::default(), kind: StatementKind::Let(find_variable(name), value) }
}

fn find_variable(name: &str) -> Variable {
    Variable(VARIABLES.iter().position(|known| known.starts_with(name)).unwrap())
}

/// `cluster.kubeConfig`: a variable, or a class of the library, and its members.
fn path(dotted: &str) -> Value {
    let mut names = dotted.split('.');
    let head = match names.next().unwrap() {
        class if class.starts_with(char::is_uppercase) => Value::Class(library(class)),
        name => Value::Variable(find_variable(name)),
    };
    names.fold(head, member)
}

fn library(name: &str) -> Symbol {
    Symbol { package: Package::Library, name: name.to_owned() }
}

fn member(owner: Value, name: &str) -> Value {
    Value::Member(Box::new(owner), name.to_owned())
}

fn method(receiver: Value, name: &str, arguments: impl Into<Vec<Value>>) -> Value {
    Value::Call(Box::new(receiver), name.to_owned(), arguments.into())
}

fn call(dotted: &str, arguments: impl Into<Vec<Value>>) -> Value {
    let (receiver, name) = dotted.rsplit_once('.').unwrap();
    method(path(receiver), name, arguments)
}

fn new(class: &str, id: &str, last: Value) -> Value {
    Value::New(library(class), vec![Value::This, string(id), last])
}

fn number(digits: impl ToString) -> Value {
    Value::Number(digits.to_string())
}

fn literal(characters: &str) -> Piece {
    Piece::Literal(characters.to_owned())
}

fn text(pieces: impl Into<Vec<Piece>>) -> Text {
    Text { pieces: pieces.into(), indentable: false }
}

fn string(characters: &str) -> Value {
    Value::Text(text([literal(characters)]))
}

fn list(values: impl IntoIterator<Item = Value>) -> Value {
    Value::List(values.into_iter().map(|value| Element { comments: Comments::default(), value }).collect())
}

fn map<const N: usize>(entries: [(&str, Value); N]) -> Value {
    let entry = |(key, value)| Entry { comments: Comments::default(), key: text([literal(key)]), value };
    Value::Map(entries.map(entry).into())
}

fn structure<const N: usize>(properties: [(&str, Value); N]) -> Value {
    let property = |(name, value): (&str, _)| Property { comments: Comments::default(), name: name.to_owned(), value };
    Value::Struct(Struct { class: Some(library("NeverSpelled")), properties: properties.map(property).into() })
}

/// An empty string stands for an empty line.
fn comment_lines(lines: &[&str]) -> Vec<CommentLine> {
    lines
        .iter()
        .map(|&line| if line.is_empty() { CommentLine::Blank } else { CommentLine::Text(line.into()) })
        .collect()
}

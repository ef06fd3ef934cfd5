//! Short ways to build the trees that the printers' tests print.

use crate::cdk::Bindings;
use crate::codegen::program::*;
use crate::source::{CommentLine, Comments};

const VARIABLES: &[&str] = &["web", "name", "cluster", "db", "aVariableWithAVeryLongNameThatLeavesLittleRoomOnItsLine"];

pub fn file(main: impl IntoIterator<Item = Statement>) -> File {
    let variable_names = VariableNames::new(VARIABLES.iter().map(|&name| Some(name.to_owned())).collect()).into();
    File { main: main.into_iter().collect(), variable_names, ..File::default() }
}

pub fn run(value: Value) -> Statement {
    Statement { comments: Comments::default(), kind: StatementKind::Run(value) }
}

pub fn declare(name: &str, value: Value) -> Statement {
    Statement { comments: Comments::default(), kind: StatementKind::Let(find_variable(name), value) }
}

pub fn find_variable(name: &str) -> Variable {
    Variable(VARIABLES.iter().position(|known| known.starts_with(name)).unwrap())
}

/// `cluster.kubeConfig`: a variable, or a class of the library, and its members.
pub fn path(dotted: &str) -> Value {
    let mut names = dotted.split('.');
    let head = match names.next().unwrap() {
        class if class.starts_with(char::is_uppercase) => Value::Class(library(class)),
        name => Value::Variable(find_variable(name)),
    };
    names.fold(head, member)
}

pub fn library(name: &str) -> Symbol {
    Symbol::new(Package::Library, name.to_owned())
}

pub fn member(owner: Value, name: &str) -> Value {
    owner.member(name.to_owned())
}

pub fn method(receiver: Value, name: &str, arguments: impl Into<Vec<Value>>) -> Value {
    receiver.call(name.to_owned(), arguments.into())
}

pub fn call(dotted: &str, arguments: impl Into<Vec<Value>>) -> Value {
    let (receiver, name) = dotted.rsplit_once('.').unwrap();
    method(path(receiver), name, arguments)
}

pub fn new(class: &str, id: &str, last: Value) -> Value {
    Value::New(library(class), vec![Value::This, string(id), last])
}

pub fn number(digits: impl ToString) -> Value {
    Value::Number(digits.to_string())
}

pub fn literal(characters: &str) -> Piece {
    Piece::Literal(characters.to_owned())
}

pub fn text(pieces: impl Into<Vec<Piece>>) -> Text {
    Text { pieces: pieces.into(), indentable: false }
}

pub fn string(characters: &str) -> Value {
    Value::Text(text([literal(characters)]))
}

pub fn list(values: impl IntoIterator<Item = Value>) -> Value {
    Value::List(values.into_iter().map(|value| Element { comments: Comments::default(), value }).collect())
}

pub fn map<const N: usize>(entries: [(&str, Value); N]) -> Value {
    let entry = |(key, value)| Entry { comments: Comments::default(), key: text([literal(key)]), value };
    Value::Map(entries.map(entry).into())
}

pub fn structure<const N: usize>(properties: [(&str, Value); N]) -> Value {
    let property = |(name, value): (&str, _)| Property::new(name.to_owned(), value, Comments::default());
    Value::Struct(Struct { class: Some(library("NeverSpelled")), properties: properties.map(property).into() })
}

/// An empty string stands for an empty line.
pub fn comment_lines(lines: &[&str]) -> Vec<CommentLine> {
    lines
        .iter()
        .map(|&line| if line.is_empty() { CommentLine::Blank } else { CommentLine::Text(line.into()) })
        .collect()
}

pub fn binding(provider: &str, module: &str, name: &str, bindings: Bindings) -> Symbol {
    let module = BindingModule { provider: provider.to_owned(), folder: module.to_owned(), bindings };
    Symbol::new(Package::Provider(module.into()), name.to_owned())
}

pub fn stack(name: &str, body: Vec<Statement>) -> Class {
    Class { name: name.to_owned(), base: Some(library("TerraformStack")), body, ..Class::default() }
}

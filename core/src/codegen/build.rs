//! Short ways to build and walk the program tree.

use super::program::{
    Element, Entry, Package, Parameter, Piece, Property, Statement, StatementKind, Struct, Symbol, Text, Type, Value,
    Variable,
};
use crate::source::Comments;

impl Symbol {
    pub fn library(name: &str) -> Self {
        Self { package: Package::Library, name: name.to_owned() }
    }
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(Text::literal(text))
    }

    pub fn list(values: impl IntoIterator<Item = Self>) -> Self {
        Self::List(values.into_iter().map(|value| Element { comments: Comments::default(), value }).collect())
    }

    pub fn map<'k>(entries: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| Entry::new(key, value, Comments::default())).collect())
    }

    /// The last argument of a call.
    pub fn keywords<'k>(properties: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        Self::properties(
            properties.into_iter().map(|(name, value)| Property::new(name, value, Comments::default())).collect(),
        )
    }

    pub fn properties(properties: Vec<Property>) -> Self {
        Self::Struct(Struct { class: None, properties })
    }

    /// A static method of one of the library's classes.
    pub fn library(class: &str, method: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Class(Symbol::library(class)).call(method, arguments)
    }

    pub fn null_token() -> Self {
        Self::library("Token", "nullValue", [])
    }

    pub fn call(self, method: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(Box::new(self), method.to_owned(), arguments.into_iter().collect())
    }

    pub fn member(self, name: &str) -> Self {
        Self::Member(Box::new(self), name.to_owned())
    }

    /// Calls `visit` on every value inside this one, and then on this one.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match self {
            Self::Null
            | Self::Absent
            | Self::Bool(_)
            | Self::Number(_)
            | Self::Variable(_)
            | Self::This
            | Self::Class(_) => {}
            Self::Text(text) | Self::Reference(text) => text.visit(visit),
            Self::List(elements) => elements.iter_mut().for_each(|element| element.value.visit(visit)),
            Self::Map(entries) | Self::Record(_, entries) => {
                for entry in entries {
                    entry.key.visit(visit);
                    entry.value.visit(visit);
                }
            }
            Self::Struct(inner) => inner.properties.iter_mut().for_each(|property| property.value.visit(visit)),
            Self::Member(inner, _)
            | Self::Index(inner, _)
            | Self::ParseJson(inner)
            | Self::Data { value: inner, .. }
            | Self::RuntimeCast(_, inner) => inner.visit(visit),
            Self::Call(receiver, _, arguments) => {
                arguments.iter_mut().chain([&mut **receiver]).for_each(|inner| inner.visit(visit))
            }
            Self::New(_, arguments) => arguments.iter_mut().for_each(|inner| inner.visit(visit)),
        }
        visit(self);
    }
}

impl Statement {
    pub fn new(kind: StatementKind) -> Self {
        Self { comments: Comments::default(), kind }
    }
}

impl Parameter {
    pub fn new(variable: Variable, value: Type) -> Self {
        Self { variable, description: String::new(), comments: Comments::default(), value, default: None }
    }
}

impl StatementKind {
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Value)) {
        match self {
            Self::Let(_, value)
            | Self::Run(value)
            | Self::SetField(_, value)
            | Self::Assert(value)
            | Self::AssertHas(value, _) => value.visit(visit),
            Self::CopyFolder { from, to } => [from, to].into_iter().for_each(|value| value.visit(visit)),
        }
    }
}

impl Text {
    pub fn literal(text: &str) -> Self {
        let mut literal = Self::default();
        literal.push_literal(text);
        literal
    }

    pub fn push_literal(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Literal(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.push(Piece::Literal(text.to_owned())),
        }
    }

    pub fn push_value(&mut self, value: Value) {
        self.push(Piece::Value(value));
    }

    fn push(&mut self, piece: Piece) {
        // Most texts have one piece, and a growing `Vec` would take room for four.
        self.pieces.reserve_exact(usize::from(self.pieces.is_empty()));
        self.pieces.push(piece);
    }

    fn visit(&mut self, visit: &mut impl FnMut(&mut Value)) {
        for piece in &mut self.pieces {
            if let Piece::Value(value) = piece {
                value.visit(visit);
            }
        }
    }
}

impl Entry {
    pub fn new(key: &str, value: Value, comments: Comments) -> Self {
        Self { comments, key: Text::literal(key), value }
    }
}

impl Property {
    pub fn new(name: &str, value: Value, comments: Comments) -> Self {
        Self { comments, name: name.to_owned(), value }
    }
}

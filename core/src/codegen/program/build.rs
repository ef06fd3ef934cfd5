//! Short ways to build the program tree.

use super::{
    Element, Entry, Name, Package, Parameter, Piece, Property, Statement, StatementKind, Struct, Symbol, Text, Type,
    Value, Variable,
};
use crate::source::Comments;

impl Symbol {
    pub fn new(package: Package, name: impl Into<Name>) -> Self {
        Self { package, name: name.into() }
    }

    pub const fn library(name: &'static str) -> Self {
        Self { package: Package::Library, name: Name::Borrowed(name) }
    }
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Text::literal(text))
    }

    pub fn list(values: impl IntoIterator<Item = Self>) -> Self {
        Self::List(values.into_iter().map(|value| Element { comments: Comments::default(), value }).collect())
    }

    pub fn map(entries: impl IntoIterator<Item = (impl Into<String>, Self)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| Entry::new(key, value, Comments::default())).collect())
    }

    pub fn structure(class: Symbol, properties: Vec<Property>) -> Self {
        Self::Struct(Struct { class: Some(class), properties })
    }

    /// The last argument of a call, which some languages write as keywords.
    pub fn properties(properties: Vec<Property>) -> Self {
        Self::Struct(Struct { class: None, properties })
    }

    /// As [`Self::properties`], or `None` if the argument would be empty and is not required.
    pub fn optional_properties(properties: Vec<Property>, is_required: bool) -> Option<Self> {
        (is_required || !properties.is_empty()).then(|| Self::properties(properties))
    }

    /// As [`Self::properties`], for properties without comments.
    pub fn keywords(properties: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        let property = |(name, value)| Property::new(name, value, Comments::default());
        Self::properties(properties.into_iter().map(property).collect())
    }

    /// A new construct in the scope of the object under construction.
    pub fn construct(class: Symbol, id: &str, argument: Option<Self>) -> Self {
        Self::New(class, [Self::This, Self::text(id)].into_iter().chain(argument).collect())
    }

    /// A call of a static method of one of the library's classes.
    pub fn library(class: &'static str, method: impl Into<Name>, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Class(Symbol::library(class)).call(method, arguments)
    }

    pub fn null_token() -> Self {
        Self::library("Token", "nullValue", [])
    }

    /// Wraps the value in a token. The library does not look inside a token before it synthesizes the stack.
    pub fn into_any_token(self) -> Self {
        Self::library("Token", "asAny", [self])
    }

    pub fn call(self, method: impl Into<Name>, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(Box::new(self), method.into(), arguments.into_iter().collect())
    }

    pub fn member(self, name: impl Into<Name>) -> Self {
        Self::Member(Box::new(self), name.into())
    }

    pub fn at_key(self, key: impl Into<Name>) -> Self {
        Self::Index(Box::new(self), key.into())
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

impl Text {
    pub fn literal(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { pieces: if text.is_empty() { Vec::new() } else { vec![Piece::Literal(text)] }, indentable: false }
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
        // Many texts have only one piece, and a growing `Vec` would reserve room for four.
        self.pieces.reserve_exact(usize::from(self.pieces.is_empty()));
        self.pieces.push(piece);
    }
}

impl Element {
    /// The element for one of several blocks. The empty lines between blocks are not kept in a list.
    pub fn of_block(value: Value, comments: Comments) -> Self {
        Self { comments: Comments { blank_line_before: false, ..comments }, value }
    }
}

impl Entry {
    pub fn new(key: impl Into<String>, value: Value, comments: Comments) -> Self {
        Self { comments, key: Text::literal(key), value }
    }
}

impl Property {
    pub fn new(name: impl Into<Name>, value: Value, comments: Comments) -> Self {
        Self { comments, name: name.into(), value }
    }
}

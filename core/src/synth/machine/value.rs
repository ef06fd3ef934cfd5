//! The values of both languages.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::construct::{Node, Token};
use super::object::{Class, Function, Link, Module, Object, Property, Scope, Unknown};
use super::table::Table;
use crate::source::{Diagnostic, Span};
use crate::synth::syntax::{Collection, Comprehension, Loop, Statement};

#[derive(Default, Clone, Copy)]
pub enum Value<'a> {
    /// Python's `None` too, as it is for the library.
    #[default]
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    /// To TypeScript, a number like any other.
    Integer(i64),
    Text(&'a str),
    Bytes(&'a [u8]),
    List(&'a List<'a>),
    Table(&'a Table<'a>),
    Object(&'a Object<'a>),
    Class(&'a Class<'a>),
    Function(&'a Function<'a>),
    Module(&'a Module<'a>),
    Token(&'a Token<'a>),
    Unknown(&'a Unknown<'a>),
    /// Only as a member of a class.
    Property(&'a Property<'a>),
    /// Only as a variable.
    Link(&'a Link<'a>),
}

pub struct List<'a> {
    pub kind: Collection,
    /// Such as the `index` of a match.
    pub members: Cell<Option<&'a Table<'a>>>,
    /// Makes more items of an iterator, when those here are used up.
    pub(super) generator: Cell<Option<&'a Generator<'a>>>,
    items: RefCell<VecDeque<Value<'a>>>,
}

impl<'a> Value<'a> {
    pub fn is_undefined(self) -> bool {
        matches!(self, Self::Undefined)
    }

    pub fn is_nullish(self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    pub fn is_true(self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// `None` for null and undefined.
    pub fn given(self) -> Option<Self> {
        (!self.is_nullish()).then_some(self)
    }

    pub fn as_text(self) -> Option<&'a str> {
        if let Self::Text(text) = self.primitive() { Some(text) } else { None }
    }

    pub fn as_number(self) -> Option<f64> {
        match self.primitive() {
            Self::Number(number) => Some(number),
            Self::Integer(integer) => Some(integer as f64),
            _ => None,
        }
    }

    pub fn as_list(self) -> Option<&'a List<'a>> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    pub fn as_table(self) -> Option<&'a Table<'a>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub fn as_object(self) -> Option<&'a Object<'a>> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn as_class(self) -> Option<&'a Class<'a>> {
        if let Self::Class(class) = self { Some(class) } else { None }
    }

    pub fn as_node(self) -> Option<&'a Node<'a>> {
        self.as_object()?.node.get()
    }

    /// An entry of a table or a field of an object, without running any code.
    pub fn field(self, name: &str) -> Self {
        self.fields().and_then(|fields| fields.get(name)).unwrap_or_default()
    }

    pub fn fields(self) -> Option<&'a Table<'a>> {
        self.as_table().or_else(|| Some(&self.as_object()?.fields))
    }

    /// The string, number or tuple that an object also is, as a member of `class Stage(str, Enum)` does.
    pub fn primitive(self) -> Self {
        self.as_object().and_then(|object| object.primitive.get()).unwrap_or(self)
    }

    /// Tells apart values that are not compared by content.
    pub fn address(self) -> Option<usize> {
        fn of<T>(reference: &T) -> Option<usize> {
            Some(std::ptr::from_ref(reference).addr())
        }
        match self {
            Self::List(it) => of(it),
            Self::Table(it) => of(it),
            Self::Object(it) => of(it),
            Self::Class(it) => of(it),
            Self::Function(it) => of(it),
            Self::Module(it) => of(it),
            Self::Token(it) => of(it),
            Self::Unknown(it) => of(it),
            _ => None,
        }
    }

    /// `===`
    pub fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Undefined, Self::Undefined) | (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Text(left), Self::Text(right)) => left == right,
            (Self::Bytes(left), Self::Bytes(right)) => left == right,
            (Self::Integer(left), Self::Integer(right)) => left == right,
            (Self::Number(_) | Self::Integer(_), Self::Number(_) | Self::Integer(_)) => {
                self.as_number() == other.as_number()
            }
            _ => self.address().is_some() && self.address() == other.address(),
        }
    }
}

impl<'a> List<'a> {
    pub fn new(kind: Collection, items: Vec<Value<'a>>) -> Self {
        Self { kind, members: Cell::default(), generator: Cell::default(), items: RefCell::new(items.into()) }
    }

    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, index: usize) -> Option<Value<'a>> {
        self.items.borrow().get(index).copied()
    }

    pub fn to_vec(&self) -> Vec<Value<'a>> {
        self.items.borrow().iter().copied().collect()
    }

    pub fn push(&self, item: Value<'a>) {
        self.items.borrow_mut().push_back(item);
    }

    pub fn remove(&self, index: usize) -> Option<Value<'a>> {
        self.items.borrow_mut().remove(index)
    }

    /// Past the end, the list grows.
    pub fn set(&self, index: usize, item: Value<'a>) {
        let mut items = self.items.borrow_mut();
        let length = items.len().max(index + 1);
        items.resize(length, Value::Undefined);
        if let Some(slot) = items.get_mut(index) {
            *slot = item;
        }
    }

    /// Swaps `count` items at `start` for others, and gives the old ones.
    pub fn splice(&self, start: usize, count: usize, others: Vec<Value<'a>>) -> Vec<Value<'a>> {
        let mut items = self.items.borrow_mut();
        let start = start.min(items.len());
        let mut tail = items.split_off(start);
        let removed = tail.drain(..count.min(tail.len())).collect();
        items.extend(others);
        items.append(&mut tail);
        removed
    }

    pub fn replace(&self, others: Vec<Value<'a>>) -> Vec<Value<'a>> {
        self.items.replace(others.into()).into()
    }
}

macro_rules! conversions {
    ($($variant:ident($type:ty)),*) => {
        $(impl<'a> From<$type> for Value<'a> {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        })*
    };
}

conversions!(
    Bool(bool),
    Number(f64),
    Integer(i64),
    Text(&'a str),
    List(&'a List<'a>),
    Table(&'a Table<'a>),
    Object(&'a Object<'a>),
    Class(&'a Class<'a>),
    Token(&'a Token<'a>)
);

impl From<usize> for Value<'_> {
    fn from(count: usize) -> Self {
        Self::Integer(count.try_into().unwrap_or(i64::MAX))
    }
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Undefined, Into::into)
    }
}

pub type Result<'a, T> = std::result::Result<T, Fault<'a>>;

pub type Outcome<'a> = Result<'a, Value<'a>>;

pub enum Fault<'a> {
    /// The program can catch it.
    Thrown(Value<'a>, Span),
    /// The program cannot catch it, or a `try` would turn what we cannot follow into a wrong result.
    Stop(Box<Diagnostic>),
    Exit {
        has_failed: bool,
    },
    /// The evaluation must start again, with these bundled schemas.
    NeedsSchemas(Box<[&'static str]>),
    /// `?.` has met null or undefined.
    ShortCircuit,
}

/// What a look for a member or a name gives.
pub type Found<'a> = Result<'a, Option<Value<'a>>>;

/// What is left to do, with the innermost last.
pub struct Generator<'a>(pub(super) RefCell<Vec<Frame<'a>>>);

pub enum Frame<'a> {
    Statements(&'a [Statement], &'a Scope<'a>),
    Loop(Turns<'a>),
    /// `yield from`
    Items(Cursor<'a>),
    Clauses(Clauses<'a>),
}

pub struct Clauses<'a> {
    pub(super) comprehension: &'a Comprehension,
    pub(super) scope: &'a Scope<'a>,
    /// One for each clause that has been entered.
    pub(super) cursors: Vec<Cursor<'a>>,
}

/// A loop under way.
pub struct Turns<'a> {
    pub repetition: &'a Loop,
    pub scope: &'a Scope<'a>,
    pub(super) cursor: Option<Cursor<'a>>,
    pub(super) is_first: bool,
    /// How many closures there were when `scope` was made.
    pub(super) closures: usize,
}

pub enum Cursor<'a> {
    /// A list may grow while it is gone through.
    List(&'a List<'a>, usize),
    /// In JavaScript a map or a set may change too. It has the keys to come, and those that have been.
    Table(&'a Table<'a>, Vec<Value<'a>>, Box<Table<'a>>),
    Items(std::vec::IntoIter<Value<'a>>),
    /// One that the program can hold too.
    Iterator(Value<'a>),
}

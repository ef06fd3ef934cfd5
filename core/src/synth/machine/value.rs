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
    /// This is also Python's `None`, which the construct library receives as `undefined`.
    #[default]
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    /// TypeScript does not tell this apart from a `Number`.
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
    /// A getter and a setter. This occurs only as a member.
    Property(&'a Property<'a>),
    /// An imported name. This occurs only as a variable.
    Link(&'a Link<'a>),
}

pub struct List<'a> {
    pub kind: Collection,
    /// Named members, such as the `index` of a match.
    pub members: Cell<Option<&'a Table<'a>>>,
    /// Makes more items of an iterator when `items` is empty.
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

    /// The string, number or tuple that an object wraps, as a member of `class Stage(str, Enum)` does. Any other value
    /// is returned as it is.
    pub fn primitive(self) -> Self {
        self.as_object().and_then(|object| object.primitive.get()).unwrap_or(self)
    }

    /// The identity of a value that is not compared by its content.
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

    /// The list grows if the index is past its end.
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

pub type Result<'a, T> = std::result::Result<T, Unwind<'a>>;

pub type Outcome<'a> = Result<'a, Value<'a>>;

/// The reasons why evaluation leaves an expression without a value.
pub enum Unwind<'a> {
    /// An exception, which the program can catch.
    Thrown(Value<'a>, Span),
    /// The program cannot catch this. Otherwise a `try` would turn unsupported code into a wrong result.
    Stop(Box<Diagnostic>),
    Exit {
        has_failed: bool,
    },
    /// The evaluation must start again, with these bundled schemas.
    NeedsSchemas(Box<[&'static str]>),
    /// `?.` has met null or undefined.
    ShortCircuit,
}

/// The result of looking up a member or a name.
pub type Found<'a> = Result<'a, Option<Value<'a>>>;

/// The frames that a generator has yet to run, with the innermost last.
pub struct Generator<'a>(pub(super) RefCell<Vec<Frame<'a>>>);

pub enum Frame<'a> {
    Statements(&'a [Statement], &'a Scope<'a>),
    Loop(LoopState<'a>),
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

/// The state of a running loop.
pub struct LoopState<'a> {
    pub repetition: &'a Loop,
    pub scope: &'a Scope<'a>,
    pub(super) cursor: Option<Cursor<'a>>,
    pub(super) is_first: bool,
    /// How many closures there were when `scope` was made.
    pub(super) closures: usize,
}

pub enum Cursor<'a> {
    /// A list and the next index. The list may grow during the iteration.
    List(&'a List<'a>, usize),
    /// A JavaScript map or set, which may change too. This has the keys that are still to come, and the keys already
    /// visited.
    Table(&'a Table<'a>, Vec<Value<'a>>, Box<Table<'a>>),
    Items(std::vec::IntoIter<Value<'a>>),
    /// An iterator that the program can hold too.
    Iterator(Value<'a>),
}

//! The values that the construct library makes: nodes, tokens and bindings.
//!
//! Only their data is here, because a `Value` can point to it. Their behaviour is in `library`.

use std::cell::{Cell, RefCell};

use super::state::Machine;
use super::table::Table;
use super::value::{Outcome, Value};
use crate::cdk::Library;
use crate::config::Mode;
use crate::schema::{Fields, Type};
use crate::source::Span;
use crate::synth::evaluation::Synthesized;
use crate::synth::syntax::Annotation;

/// A construct's place in the tree, and all that the library knows of it.
pub struct Node<'a> {
    pub object: Value<'a>,
    pub kind: NodeKind,
    pub id: &'a str,
    pub path: &'a str,
    pub scope: Option<&'a Node<'a>>,
    /// The place where the program made the construct.
    pub span: Span,
    /// The library's own properties, by their names in TypeScript. A program cannot reach those in `<>`.
    pub settings: Table<'a>,
    /// The arguments of a binding or a module, by TypeScript's names.
    pub inputs: &'a Table<'a>,
    pub overrides: &'a Table<'a>,
    pub context: Table<'a>,
    pub children: Table<'a>,
    /// Set for the kinds of element that write a part of the configuration.
    pub writers: Cell<Option<Writers<'a>>>,
}

/// The library's own versions of the two methods that each kind of element overrides.
#[derive(Clone, Copy)]
pub struct Writers<'a> {
    /// `toTerraform`
    pub fragment: Writer<'a>,
    /// `synthesizeAttributes`
    pub attributes: Writer<'a>,
}

pub type Writer<'a> = fn(&Machine<'a>, &'a Node<'a>) -> Outcome<'a>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    Construct,
    App,
    Stack,
    Asset,
    /// An element whose class the program has derived directly from `TerraformElement`.
    Element,
    Provider,
    Resource(Mode),
    Variable,
    Local,
    Output,
    Module,
    Backend,
    RemoteState,
    Import,
}

impl NodeKind {
    pub fn is_element(self) -> bool {
        !matches!(self, Self::Construct | Self::App | Self::Stack | Self::Asset)
    }
}

/// A value that only Terraform will know.
pub struct Token<'a> {
    pub kind: TokenKind<'a>,
    pub number: Cell<Option<usize>>,
}

pub enum TokenKind<'a> {
    Value(Value<'a>),
    /// `Fn.rawString`
    Raw(&'a str),
    /// An address, and the stack that it belongs to.
    Reference(&'a str, Option<&'a Node<'a>>),
    Access(Value<'a>, Vec<Value<'a>>),
    Conditional([Value<'a>; 3]),
    Operation(&'static str, Value<'a>, Value<'a>),
    Call(&'a str, Vec<Value<'a>>),
    For {
        input: Value<'a>,
        key: Value<'a>,
        value: Value<'a>,
    },
    /// The address of a construct, without braces.
    Dependency(Value<'a>),
    Lazy {
        producer: Value<'a>,
        omits_empty: bool,
    },
    /// An iterator's key or value. The first name is used in a `for` expression, and the second anywhere else.
    IteratorPart(&'static str, &'static str),
    Dynamic {
        iterator: Value<'a>,
        content: Value<'a>,
        place: DynamicPlace,
    },
    Attribute(Attribute<'a>),
    Outside(&'a OutsideValue<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DynamicPlace {
    Expression,
    /// It is the argument for a list of blocks.
    Argument,
    /// It has been moved under `dynamic`.
    Block,
}

/// A reference that has getters of its own.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    /// A resource, or another such reference.
    pub parent: Value<'a>,
    pub path: &'a str,
    /// The name of the attribute among the parent's inputs.
    pub property: &'a str,
    /// The index or the key of one of the objects at `path`.
    pub index: Option<Value<'a>>,
    pub is_in_set: bool,
    /// The attribute's type, and the fields of the objects in that type. This is `None` without a schema.
    pub schema: Option<(&'a Type, &'a Fields)>,
}

/// The class of a provider or of a resource type.
pub struct Binding<'a> {
    pub bindings: Bindings<'a>,
    pub type_name: &'a str,
    /// This is `None` for a provider.
    pub mode: Option<Mode>,
    pub fields: Option<&'a Fields>,
}

/// One provider's classes.
#[derive(Clone, Copy)]
pub struct Bindings<'a> {
    pub provider: &'a str,
    /// The library whose prebuilt package has the classes. This is `None` for generated bindings.
    pub library: Option<Library>,
}

/// A value from outside the program. The program holds a token in its place.
#[derive(Clone, Copy)]
pub struct OutsideValue<'a> {
    /// The name under which the user supplies the value.
    pub name: &'a str,
    pub origin: Origin<'a>,
    /// The text that was given for the value, or that the program has computed from that.
    pub content: Option<&'a str>,
    pub default: Option<Value<'a>>,
    /// The default takes the place of an empty value too.
    pub is_never_empty: bool,
    pub is_number: bool,
    pub is_trimmed: bool,
    /// The value is inside a string of a JSON text.
    pub is_in_json: bool,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Environment,
    /// The result of a call that is not run.
    Call(&'a str),
    /// A private file, such as a key.
    File,
    /// A constructor's argument, for a class that the program defines and never instantiates.
    Argument(&'a Annotation),
}

#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub stack: &'a Node<'a>,
    pub name: &'a str,
    pub outside: &'a OutsideValue<'a>,
    /// The given content, as Terraform would have read it.
    pub value: Option<&'a str>,
    pub is_in_expression: bool,
    pub is_in_json: bool,
}

#[derive(Default)]
pub struct LibraryState<'a> {
    /// The first library that the program has imported.
    pub library: Cell<Option<Library>>,
    /// The tokens that have been encoded, by the number in their encoding.
    pub tokens: RefCell<Vec<&'a Token<'a>>>,
    /// Every construct, in the order in which they were made.
    pub nodes: RefCell<Vec<&'a Node<'a>>>,
    pub synthesized: RefCell<Vec<Synthesized>>,
    /// The variables that stand for outside values, in all stacks.
    pub variables: RefCell<Vec<Variable<'a>>>,
    /// An aspect is running. Aspects test for members on constructs of every type.
    pub is_in_aspect: Cell<bool>,
    /// The program imports classes as bindings had them before 0.13.
    pub has_flat_imports: Cell<bool>,
}

impl LibraryState<'_> {
    pub fn library(&self) -> Library {
        self.library.get().unwrap_or_default()
    }
}

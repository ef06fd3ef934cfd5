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

pub struct Node<'a> {
    pub object: Value<'a>,
    pub kind: NodeKind,
    pub id: &'a str,
    pub path: &'a str,
    pub scope: Option<&'a Node<'a>>,
    /// Where it was made.
    pub span: Span,
    /// The library's own properties, by TypeScript's names. Those in `<>` are out of a program's reach.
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
    /// One that the program has derived from `TerraformElement` itself.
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

pub struct Token<'a> {
    pub meaning: Meaning<'a>,
    pub number: Cell<Option<usize>>,
}

pub enum Meaning<'a> {
    Value(Value<'a>),
    /// `Fn.rawString`
    Raw(&'a str),
    /// With the stack that it belongs to.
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
    /// An iterator's key or value: its names in a `for` expression, and anywhere else.
    Turn(&'static str, &'static str),
    Dynamic {
        iterator: Value<'a>,
        content: Value<'a>,
        place: DynamicPlace,
    },
    Attribute(Attribute<'a>),
    Outside(&'a Outsider<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DynamicPlace {
    Expression,
    /// Given for a list of blocks.
    Argument,
    /// Moved under `dynamic`.
    Block,
}

/// A reference that has getters of its own.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    /// A resource, or another such reference.
    pub parent: Value<'a>,
    pub path: &'a str,
    /// Its name among the parent's inputs.
    pub property: &'a str,
    /// Which of the objects at `path` it is.
    pub index: Option<Value<'a>>,
    pub is_in_set: bool,
    /// Its type, and the fields of the objects in that. Unknown without a schema.
    pub schema: Option<(&'a Type, &'a Fields)>,
}

/// The class of a provider or of a resource type.
pub struct Binding<'a> {
    pub bindings: Bindings<'a>,
    pub type_name: &'a str,
    /// A provider has none.
    pub mode: Option<Mode>,
    pub fields: Option<&'a Fields>,
}

/// One provider's classes.
#[derive(Clone, Copy)]
pub struct Bindings<'a> {
    pub provider: &'a str,
    /// Whose prebuilt package they are from. Generated ones have none.
    pub library: Option<Library>,
}

#[derive(Clone, Copy)]
pub struct Outsider<'a> {
    /// What the user supplies it as.
    pub name: &'a str,
    pub origin: Origin<'a>,
    /// What was given for it, or what the program has made of that.
    pub content: Option<&'a str>,
    pub default: Option<Value<'a>>,
    /// The default takes the place of an empty value too.
    pub is_never_empty: bool,
    pub is_number: bool,
    pub is_trimmed: bool,
    /// It lies in a string of a JSON text.
    pub is_in_json: bool,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Environment,
    /// The result of a call that is not run.
    Call(&'a str),
    /// A file that is made to hold secrets.
    File,
    /// An argument of a class that nothing makes.
    Argument(&'a Annotation),
}

#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub stack: &'a Node<'a>,
    pub name: &'a str,
    pub outsider: &'a Outsider<'a>,
    /// As Terraform would have read the given content.
    pub value: Option<&'a str>,
    pub is_in_expression: bool,
    pub is_in_json: bool,
}

#[derive(Default)]
pub struct LibraryState<'a> {
    /// The first that the program has imported.
    pub library: Cell<Option<Library>>,
    /// Those that have been encoded, by the number in their encoding.
    pub tokens: RefCell<Vec<&'a Token<'a>>>,
    /// Every construct, in the order of its making.
    pub nodes: RefCell<Vec<&'a Node<'a>>>,
    pub synthesized: RefCell<Vec<Synthesized>>,
    /// Those that stand for outside values, in all stacks.
    pub variables: RefCell<Vec<Variable<'a>>>,
    /// Aspects try members on constructs of every type.
    pub is_in_aspect: Cell<bool>,
    /// The program imports classes as bindings had them before 0.13.
    pub has_flat_imports: Cell<bool>,
}

impl LibraryState<'_> {
    pub fn library(&self) -> Library {
        self.library.get().unwrap_or_default()
    }
}

//! The one tree that both languages are parsed into. It keeps only those types that describe a constructor's arguments.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::source::Span;

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Module {
    pub body: Vec<Statement>,
    /// Everything that the module may import by a constant name.
    pub imports: Vec<String>,
    /// The types that the module declares, by their names.
    pub types: BTreeMap<String, Shape>,
}

/// The declared type of a parameter or a field.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    pub shape: Shape,
    pub is_optional: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    #[default]
    Any,
    Text,
    Number,
    Bool,
    List(Box<Shape>),
    Map(Box<Shape>),
    Named(String),
    /// The fields, and the types that this one extends.
    Fields(Vec<(String, Annotation)>, Vec<Shape>),
}

/// A type that is nested more deeply than this counts as `Any`.
pub const ANNOTATION_DEPTH: usize = 8;

impl Shape {
    /// The shape of a union: the one that all its members share, or else `Any`.
    pub(super) fn common(mut shapes: impl Iterator<Item = Self>) -> Self {
        shapes.next().filter(|first| shapes.all(|other| other == *first)).unwrap_or_default()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Statement {
    Evaluate(Expr),
    /// A block has a scope of its own.
    Block(Vec<Statement>),
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    Loop(Box<Loop>),
    Labelled(String, Vec<Statement>),
    Switch(Expr, Vec<(Option<Expr>, Vec<Statement>)>),
    Match(Expr, Vec<Arm>),
    Break(Option<String>),
    Continue(Option<String>),
    Return(Expr),
    /// Without a value, this rethrows the error that is being handled.
    Throw(Option<Expr>, #[serde(with = "super::span_codec")] Span),
    Try(Box<Try>),
    With(Expr, Pattern, Vec<Statement>),
    /// Gives `local` the value of a module's member, whenever it is read.
    Link {
        local: String,
        module: Expr,
        member: String,
    },
    Export {
        name: String,
        local: String,
    },
    /// `export *`, or `from module import *`.
    ImportAll(Expr),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Loop {
    pub kind: LoopKind,
    pub label: Option<String>,
    pub body: Vec<Statement>,
    /// Python's `else`, which runs unless the loop ends with `break`.
    pub otherwise: Vec<Statement>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum LoopKind {
    Items(Pattern, Expr),
    Keys(Pattern, Expr),
    /// `for await`
    Awaited(Pattern, Expr),
    While {
        test: Expr,
        update: Option<Expr>,
        runs_once_first: bool,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Try {
    pub body: Vec<Statement>,
    pub handlers: Vec<Handler>,
    pub otherwise: Vec<Statement>,
    pub finally: Vec<Statement>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Handler {
    pub class: Option<Expr>,
    pub binding: Pattern,
    pub body: Vec<Statement>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Arm {
    pub case: Case,
    pub guard: Option<Expr>,
    pub body: Vec<Statement>,
}

/// A pattern of `match`, which may fail.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Case {
    Equal(Expr),
    /// `None`, `True` or `False`.
    Same(Expr),
    Bind(Option<Box<Case>>, Pattern),
    Any(Vec<Case>),
    Sequence(Vec<Case>),
    Rest(Pattern),
    Mapping(Vec<(Expr, Case)>, Pattern),
    Instance(Expr, Vec<Case>, Vec<(String, Case)>),
}

/// The target of an assignment.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Pattern {
    Nowhere,
    Variable(String, Level),
    /// A member or an item.
    Place(Box<Expr>),
    Sequence(Vec<Pattern>),
    /// In a sequence, whatever the other patterns leave.
    Rest(Box<Pattern>),
    Fields(Vec<(Expr, Pattern)>, Box<Pattern>),
    Defaulted(Box<Pattern>, Box<Expr>),
}

/// The scope that a variable is set in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    Innermost,
    Function,
    Module,
    /// The nearest scope that already has the variable.
    Existing,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Expr {
    pub kind: Kind,
    #[serde(with = "super::span_codec")]
    pub span: Span,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Kind {
    /// This is also Python's `None`.
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
    Template(Vec<Piece>),
    Name(String),
    Member(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Slice(Box<[Expr; 4]>),
    /// The left side of `?.`, which ends the [`Kind::Chain`] around it if it is null or undefined.
    Optional(Box<Expr>),
    Chain(Box<Expr>),
    Call(Box<Expr>, Vec<Argument>),
    New(Box<Expr>, Vec<Argument>),
    Super,
    Collection(Collection, Vec<Argument>),
    Map(Vec<Entry>),
    Comprehension(Box<Comprehension>),
    Function(Box<Function>),
    Class(Box<Class>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// `a < b <= c`
    Comparisons(Box<Expr>, Vec<(Binary, Expr)>),
    Conditional(Box<[Expr; 3]>),
    Assign(Pattern, Box<Expr>),
    Update {
        target: Pattern,
        operator: Binary,
        operand: Box<Expr>,
        gives_old: bool,
    },
    Delete(Box<Expr>),
    /// Evaluates each expression, and gives the value of the last.
    Series(Vec<Expr>),
    /// The exports of these statements, as a TypeScript namespace has them.
    Namespace(Vec<Statement>),
    Yield(Box<Argument>),
    Await(Box<Expr>),
    Import(Box<Expr>),
    /// A global of the language, whatever the program has bound to its name.
    Standard(Cow<'static, str>),
    /// Syntax that the machine cannot evaluate. It is an error only if the program reaches it.
    Unsupported(Cow<'static, str>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Piece {
    Text(String),
    Value { value: Expr, format: Vec<Piece> },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Argument {
    Plain(Expr),
    Spread(Expr),
    Keyword(String, Expr),
    SpreadKeywords(Expr),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Entry {
    Pair(Expr, Expr),
    /// A getter or a setter.
    Accessor(Box<Member>),
    Spread(Expr),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Collection {
    List,
    Tuple,
    Set,
    /// The items of an iterator can be read only once.
    Iterator,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Comprehension {
    pub collection: Collection,
    /// A comprehension with a key makes a dictionary.
    pub key: Option<Expr>,
    pub value: Expr,
    pub clauses: Vec<Clause>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Clause {
    pub binding: Pattern,
    pub items: Expr,
    pub conditions: Vec<Expr>,
}

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Statement>,
    /// An arrow function has the `this` of the code around it.
    pub is_arrow: bool,
    pub is_generator: bool,
    pub is_async: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Parameter {
    pub binding: Pattern,
    pub passing: Passing,
    pub default: Option<Expr>,
    pub annotation: Annotation,
    /// `constructor(private name: string)`
    pub is_field: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passing {
    Position,
    Either,
    Keyword,
    OtherPositions,
    OtherKeywords,
}

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Class {
    pub name: String,
    pub bases: Vec<Expr>,
    /// Only TypeScript uses this.
    pub members: Vec<Member>,
    /// Only Python uses this. The body's variables become the members.
    pub body: Vec<Statement>,
    /// The names that the body annotates, which a dataclass takes for its fields. `InitVar` and `KW_ONLY` follow a
    /// colon.
    pub annotated: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Member {
    pub name: Expr,
    pub role: Role,
    pub is_static: bool,
    pub value: Expr,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Field,
    Method,
    Getter,
    Setter,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unary {
    Not,
    Negate,
    Plus,
    Invert,
    TypeOf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    /// `==` in either language.
    Equal,
    NotEqual,
    /// `===` or `is`.
    Same,
    NotSame,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    InstanceOf,
    And,
    Or,
    Coalesce,
}

impl Kind {
    pub(super) const fn standard(name: &'static str) -> Self {
        Self::Standard(Cow::Borrowed(name))
    }

    pub(super) const fn unsupported(what: &'static str) -> Self {
        Self::Unsupported(Cow::Borrowed(what))
    }

    pub fn at(self, span: Span) -> Expr {
        Expr { kind: self, span }
    }
}

impl Expr {
    pub(super) fn member(self, name: &str) -> Self {
        let span = self.span;
        Kind::Member(Box::new(self), name.to_owned()).at(span)
    }

    pub(super) fn called_with(self, arguments: impl IntoIterator<Item = Self>) -> Self {
        let span = self.span;
        Kind::Call(Box::new(self), arguments.into_iter().map(Argument::Plain).collect()).at(span)
    }

    pub(super) fn assigned_to(self, pattern: Pattern) -> Statement {
        let span = self.span;
        Statement::Evaluate(Kind::Assign(pattern, Box::new(self)).at(span))
    }
}

impl Binary {
    /// The operators that both languages spell alike.
    pub(super) fn spelled(spelling: &str) -> Option<Self> {
        Some(match spelling {
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "%" => Self::Remainder,
            "**" => Self::Power,
            "&" => Self::BitAnd,
            "|" => Self::BitOr,
            "^" => Self::BitXor,
            "<<" => Self::ShiftLeft,
            ">>" => Self::ShiftRight,
            "==" => Self::Equal,
            "!=" => Self::NotEqual,
            "<" => Self::Less,
            "<=" => Self::AtMost,
            ">" => Self::Greater,
            ">=" => Self::AtLeast,
            "in" => Self::In,
            _ => return None,
        })
    }
}

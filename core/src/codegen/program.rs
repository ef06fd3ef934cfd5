//! Construct code as a tree that knows no language. Every decision is already made: a printer only spells it.
//!
//! Members, properties and variables are named in camelCase, as the library's own API is.

use crate::cdk::{Bindings, Library};
use crate::source::{CommentLine, Comments};

/// One source file. Its imports follow from the [`Symbol`]s that the printer spells.
#[derive(Debug, Default, Clone)]
pub struct File {
    pub library: Library,
    /// Comments that open the file, such as a licence.
    pub header: Vec<CommentLine>,
    pub classes: Vec<Class>,
    /// What runs when the file is the program's entry point.
    pub main: Vec<Statement>,
    /// The name of each [`Variable`]. No two are alike, and none is reserved in the language.
    pub variable_names: Vec<String>,
}

/// An exported class whose constructor takes `scope` and `id`, passes them up, and runs `body`.
#[derive(Debug, Clone)]
pub struct Class {
    pub name: String,
    pub base: Symbol,
    pub body: Vec<Statement>,
}

#[derive(Debug, Clone)]
pub struct Statement {
    pub comments: Comments,
    pub kind: StatementKind,
}

#[derive(Debug, Clone)]
pub enum StatementKind {
    Let(Variable, Value),
    Run(Value),
    /// Copies a folder's contents into another folder, over what is there.
    CopyFolder {
        from: Value,
        to: Value,
    },
}

/// An index into [`File::variable_names`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable(pub usize);

/// A class, with the place it is imported from.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    pub package: Package,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Package {
    Constructs,
    Library,
    /// `module` is the folder of the binding, in kebab-case: `s3-bucket`.
    Provider {
        provider: String,
        module: String,
        bindings: Bindings,
    },
    /// Declared in this file.
    Here,
}

#[derive(Debug, Clone)]
pub enum Value {
    /// Terraform's `null`.
    Null,
    /// The language's own "nothing", with which an override deletes an argument.
    Absent,
    Bool(bool),
    /// A decimal that a double holds exactly as written: no exponent, and no needless zero.
    Number(String),
    Text(Text),
    List(Vec<Element>),
    /// Keys are data, and are spelled as they are.
    Map(Vec<Entry>),
    /// Keys are the properties of a struct of the library or a binding.
    Struct(Struct),
    Variable(Variable),
    /// The object under construction.
    This,
    /// A class, as the owner of a static member.
    Class(Symbol),
    Member(Box<Value>, String),
    Call(Box<Value>, String, Vec<Value>),
    New(Symbol, Vec<Value>),
    /// A token for something that Terraform can name and the library has no object for: `path.module`.
    Reference(Text),
    /// `Token.<method>(value)` on a value whose static type is "any". Only a language that checks
    /// arguments at run time needs it; the others spell the value alone.
    RuntimeCast(&'static str, Box<Value>),
}

/// A string, with values interpolated into it.
#[derive(Debug, Default, Clone)]
pub struct Text {
    pub pieces: Vec<Piece>,
    /// The text is HCL source, so its later lines may be indented to suit the code around it.
    /// Otherwise every character counts.
    pub indentable: bool,
}

#[derive(Debug, Clone)]
pub enum Piece {
    Literal(String),
    Value(Value),
}

#[derive(Debug, Clone)]
pub struct Element {
    pub comments: Comments,
    pub value: Value,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub comments: Comments,
    /// No two literal keys of a map are alike.
    pub key: Text,
    pub value: Value,
}

#[derive(Debug, Default, Clone)]
pub struct Struct {
    /// Absent for the last argument of a call, whose properties some languages take as keywords.
    pub class: Option<Symbol>,
    pub properties: Vec<Property>,
}

#[derive(Debug, Clone)]
pub struct Property {
    pub comments: Comments,
    pub name: String,
    pub value: Value,
}

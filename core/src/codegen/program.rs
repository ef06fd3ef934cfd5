//! Construct code as a tree that knows no language. Every decision is already made: a printer only spells it.
//!
//! Members, properties and variables are named in camelCase, as the library's own API is.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::cdk::{Bindings, Library};
use crate::source::{CommentLine, Comments};

/// One source file. Its imports follow from the [`Symbol`]s that the printer spells.
#[derive(Debug, Default, Clone)]
pub struct File {
    pub library: Library,
    /// Its path in the project without an extension, in snake_case: `main`, `stack/network`.
    pub module: String,
    /// Comments that open the file, such as a licence.
    pub header: Vec<CommentLine>,
    /// Each after those that it mentions.
    pub records: Vec<Record>,
    pub classes: Vec<Class>,
    /// What runs when the file is the program's entry point or, in a file of tests, before them.
    pub main: Vec<Statement>,
    pub tests: Vec<Test>,
    /// The name of each [`Variable`]. No two in one scope are alike, and none is reserved in the language.
    pub variable_names: Rc<VariableNames>,
}

/// All the files of a project share them.
#[derive(Debug, Default)]
pub struct VariableNames {
    by_variable: Vec<String>,
    pub all: BTreeSet<String>,
}

impl VariableNames {
    pub fn new(by_variable: Vec<String>) -> Self {
        Self { all: by_variable.iter().cloned().collect(), by_variable }
    }

    pub fn get(&self, variable: usize) -> Option<&String> {
        self.by_variable.get(variable)
    }
}

/// An exported class that has a constructor and nothing else to run.
#[derive(Debug, Default, Clone)]
pub struct Class {
    pub name: String,
    /// Any text. Empty for none.
    pub description: String,
    /// With a base, the constructor first takes `scope` and `id`, and passes them up.
    pub base: Option<Symbol>,
    /// Public and read-only. The body sets each.
    pub fields: Vec<Field>,
    /// Taken by position.
    pub parameters: Vec<Parameter>,
    /// Taken by name: as keywords, or in one object whose interface is called `<name>Config`.
    pub options: Vec<Parameter>,
    pub body: Vec<Statement>,
}

#[derive(Debug, Clone)]
pub struct Field {
    /// Not reserved in the language.
    pub name: String,
    pub description: String,
    pub value: Type,
}

#[derive(Debug, Clone)]
pub struct Parameter {
    /// Callers know an option by this variable's name. The body need not use it.
    pub variable: Variable,
    pub description: String,
    pub comments: Comments,
    pub value: Type,
    /// A literal, or [`Value::Absent`] for an option that may be left out and then has no value.
    pub default: Option<Value>,
}

/// An exported type of plain data, which stands for one of Terraform's object types.
#[derive(Debug, Clone)]
pub struct Record {
    pub name: String,
    pub fields: Vec<RecordField>,
}

#[derive(Debug, Clone)]
pub struct RecordField {
    /// Terraform's own key, which a language may have to spell differently.
    pub key: String,
    pub description: String,
    pub value: Type,
    pub is_optional: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    String,
    Number,
    /// A boolean, or an `IResolvable` that stands for one.
    Bool,
    /// The library's `IResolvable`.
    Resolvable,
    Any,
    List(Box<Type>),
    /// With strings for keys.
    Map(Box<Type>),
    /// A class, or a record of this file.
    Named(Symbol),
}

#[derive(Debug, Clone)]
pub struct Test {
    /// A few words. Any text.
    pub name: String,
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
    /// Sets a field of the object under construction.
    SetField(String, Value),
    /// In a test: the value is truthy.
    Assert(Value),
    /// In a test: the map has this key.
    AssertHas(Value, String),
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
    /// Another file of the project, by its [`File::module`].
    Project(String),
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
    /// A value of a record of this file. The keys are its fields' keys.
    Record(String, Vec<Entry>),
    /// An option as data that the library can take: `null` if it is absent, and maps for the records in it.
    Data {
        value: Box<Value>,
        may_be_absent: bool,
        holds_records: bool,
    },
    /// The value that a string of JSON stands for.
    ParseJson(Box<Value>),
    /// The value under a key of parsed JSON.
    Index(Box<Value>, String),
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
    /// `Token.<method>(value)` that TypeScript's types do not need, mostly because the value's is "any".
    /// A language that checks arguments at run time needs it; the others spell the value alone.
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

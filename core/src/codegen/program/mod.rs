//! Construct code as a tree that knows no language. The generator has made every decision, and a printer only writes
//! the syntax.
//!
//! Members, properties and variables are named in camelCase, as the library's own API is.

mod build;
mod visit;
pub mod walk;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use crate::cdk::{Bindings, Library};
use crate::source::{CommentLine, Comments};

/// The name of a class, member or property. Most names are the library's own, and need no allocation.
pub type Name = Cow<'static, str>;

/// One source file. Its imports follow from the [`Symbol`]s that the printer writes.
#[derive(Debug, Default, Clone)]
pub struct File {
    pub library: Library,
    /// Its path in the project without an extension, in snake_case: `main`, `stack/network`.
    pub module: String,
    /// Comments that open the file, such as a licence.
    pub header: Vec<CommentLine>,
    /// Each record comes after the records that it mentions.
    pub records: Vec<Record>,
    pub classes: Vec<Class>,
    /// The statements that run when the file is the program's entry point. In a file of tests, they run before the tests.
    pub main: Vec<Statement>,
    pub tests: Vec<Test>,
    /// The name of each [`Variable`]. The names in one scope all differ, and the language reserves none of them.
    pub variable_names: Rc<VariableNames>,
}

/// The names of the variables. All the files of a project share them.
#[derive(Debug, Default)]
pub struct VariableNames {
    by_variable: Vec<Option<String>>,
    pub all: BTreeSet<String>,
}

impl VariableNames {
    /// Stands for a variable that the generator failed to name. No compiler accepts it.
    pub const UNNAMED: &str = "<unnamed>";

    pub fn new(by_variable: Vec<Option<String>>) -> Self {
        Self { all: by_variable.iter().flatten().cloned().collect(), by_variable }
    }

    pub fn get(&self, variable: Variable) -> &str {
        self.by_variable.get(variable.0).and_then(Option::as_deref).unwrap_or(Self::UNNAMED)
    }
}

/// An exported class that has a constructor and nothing else to run.
#[derive(Debug, Default, Clone)]
pub struct Class {
    pub name: String,
    /// It may be any text, and is empty if there is no description.
    pub description: String,
    /// With a base, the constructor first takes `scope` and `id`, and passes them up.
    pub base: Option<Symbol>,
    /// The fields are public and read-only. The body sets each of them.
    pub fields: Vec<Field>,
    /// The constructor takes these by position.
    pub parameters: Vec<Parameter>,
    /// The constructor takes these by name: as keywords, or in one object whose interface is called `<name>Config`.
    pub options: Vec<Parameter>,
    pub body: Vec<Statement>,
}

impl Class {
    /// The parameters, and then the options.
    pub fn all_parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().chain(&self.options)
    }
}

#[derive(Debug, Clone)]
pub struct Field {
    /// The language does not reserve this name.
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

impl Parameter {
    pub fn may_be_absent(&self) -> bool {
        matches!(self.default, Some(Value::Absent))
    }

    /// The default, if it is a literal.
    pub fn literal_default(&self) -> Option<&Value> {
        self.default.as_ref().filter(|_| !self.may_be_absent())
    }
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
    /// A map whose keys are strings.
    Map(Box<Type>),
    /// A class, or a record of this file.
    Named(Symbol),
}

#[derive(Debug, Clone)]
pub struct Test {
    /// A few words, which may hold any character.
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
    /// Asserts in a test that the value is true.
    Assert(Value),
    /// Asserts in a test that the map has this key.
    AssertHas(Value, String),
    /// Copies a folder's contents into another folder, and overwrites the files that are there.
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
    pub name: Name,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Package {
    Constructs,
    Library,
    Provider(Arc<BindingModule>),
    /// Another file of the project, by its [`File::module`].
    Project(String),
    /// The class is declared in this file.
    Here,
}

/// The module of a provider's bindings that has the classes for one resource type.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BindingModule {
    pub provider: String,
    /// In kebab-case: `s3-bucket`.
    pub folder: String,
    pub bindings: Bindings,
}

#[derive(Debug, Clone)]
pub enum Value {
    /// Terraform's `null`.
    Null,
    /// The language's own `undefined` or `None`. An override with this value deletes an argument.
    Absent,
    Bool(bool),
    /// A decimal that a double holds exactly. It has no exponent and no needless zero.
    Number(String),
    Text(Text),
    List(Vec<Element>),
    /// The keys are data, so a printer must not change their case.
    Map(Vec<Entry>),
    /// The keys are the properties of a struct of the library or a binding.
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
    Index(Box<Value>, Name),
    Variable(Variable),
    /// The object under construction.
    This,
    /// A class, as the owner of a static member.
    Class(Symbol),
    Member(Box<Value>, Name),
    Call(Box<Value>, Name, Vec<Value>),
    New(Symbol, Vec<Value>),
    /// A token for something that Terraform can name and the library has no object for: `path.module`.
    Reference(Text),
    /// A call of `Token.<method>(value)` that TypeScript does not need, usually because the value's type is "any".
    /// A language that checks arguments at run time needs the call. The others write only the value.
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
    /// The literal keys of one map all differ.
    pub key: Text,
    pub value: Value,
}

#[derive(Debug, Default, Clone)]
pub struct Struct {
    /// `None` for the last argument of a call, whose properties some languages take as keywords.
    pub class: Option<Symbol>,
    pub properties: Vec<Property>,
}

#[derive(Debug, Clone)]
pub struct Property {
    pub comments: Comments,
    pub name: Name,
    pub value: Value,
}

//! The state of one run: its inputs, its heap, and the two libraries that it calls.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use typed_arena::Arena;

use super::assumptions::{Assumptions, GivenValue, Question};
use super::buffer::{Buffer, Joined};
use super::construct::{Binding, LibraryState, Node, Outsider, Token};
use super::folders::Folders;
use super::object::{Class, Function, Link, Module, Object, Property, Scope, Unknown};
use super::table::Table;
use super::value::{Found, Generator, List, Outcome, Result, Value};
use crate::config::Config;
use crate::schema::Schemas;
use crate::source::{Content, Diagnostic, Sources, Span, Workspace, limits};
use crate::synth::environment::{Environment, OutsideValues};
use crate::synth::language::Language;
use crate::synth::project::Project;
use crate::synth::syntax::{self, Pattern, PythonParser, Statement};

/// What one evaluation is given.
pub struct Setting<'a> {
    pub workspace: &'a dyn Workspace,
    pub project: &'a Project,
    pub schemas: &'a Schemas,
    pub read_module: ModuleReader,
    /// The bundled schemas that the caller has been asked for already.
    pub requested: &'a [&'static str],
    pub environment: &'a Environment,
    pub assumptions: &'a Assumptions,
    pub python: PythonParser,
    pub standard: &'a dyn StandardLibrary,
    pub constructs: &'a dyn ConstructLibrary,
}

pub struct Machine<'a> {
    pub setting: Setting<'a>,
    pub heap: &'a Heap<'a>,
    pub library: LibraryState<'a>,
    pub outside: Outside<'a>,
    /// What is being evaluated.
    pub span: Cell<Span>,
    pub sources: RefCell<Sources>,
    pub diagnostics: RefCell<Vec<Diagnostic>>,
    /// The files that the program has written, by workspace path.
    pub written: RefCell<BTreeMap<String, Content>>,
    /// In quarters of a step.
    pub work: Cell<usize>,
    /// Where the error was thrown that last ended an async function.
    pub rejected_at: Cell<Span>,
    /// The first async work that the program goes on without.
    pub unawaited: Cell<Option<Span>>,
    /// What the program has parsed as a dotenv file.
    pub dotenv_texts: RefCell<Vec<&'a str>>,
    /// The syntax of each file that has been loaded.
    pub trees: RefCell<Vec<&'a syntax::Module>>,
    /// How many `try` statements with a handler are under way.
    pub open_handlers: Cell<usize>,
    pub(super) joined: Joined<'a>,
    /// The calls that have awaited something, and that nothing has awaited in turn.
    pub(super) waits: Cell<usize>,
    /// Whether the function that is running has awaited something.
    pub(super) has_awaited: Cell<bool>,
    pub(super) folders: RefCell<Folders>,
    pub(super) depth: Cell<usize>,
    /// Modules, built-in classes and other values that exist once.
    pub(super) singletons: Table<'a>,
    /// The errors whose handlers are running.
    pub(super) handling: RefCell<Vec<(Value<'a>, Span)>>,
    pub(super) suspended: RefCell<Vec<Suspended<'a>>>,
}

/// Reads the Terraform module in a folder, for the names in the class that is generated from it.
pub type ModuleReader = fn(&dyn Workspace, &str) -> Config;

/// What the machine needs from the standard library of the program's language. `standard` implements it.
pub trait StandardLibrary {
    fn global<'a>(&self, m: &Machine<'a>, name: &'a str) -> Found<'a>;
    /// A module that the program imports.
    fn module<'a>(&self, m: &Machine<'a>, name: &'a str) -> Found<'a>;
    /// A module that a built-in module imports. No file of the program can take its place.
    fn internal_module<'a>(&self, m: &Machine<'a>, name: &'a str) -> Outcome<'a>;
    /// A member that a value has because of its type.
    fn member<'a>(&self, m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a>;
    /// A new error of one of the language's own classes.
    fn error<'a>(&self, m: &Machine<'a>, class: &'static str, message: Value<'a>) -> Value<'a>;
    /// Whether a value is of the built-in type of this name.
    fn is_of_type<'a>(&self, m: &Machine<'a>, value: Value<'a>, name: &str) -> bool;
    fn parse_json<'a>(&self, m: &Machine<'a>, text: &str) -> Outcome<'a>;

    /// Python's `format(value, spec)`.
    fn format<'a>(&self, m: &Machine<'a>, value: Value<'a>, spec: &'a str) -> Result<'a, &'a str>;
    /// Python's `template % values`.
    fn percent_format<'a>(&self, m: &Machine<'a>, template: &'a str, values: Value<'a>) -> Outcome<'a>;
    /// Python's `Class[key]`.
    fn class_item<'a>(&self, m: &Machine<'a>, class: &'a Class<'a>, key: Value<'a>) -> Outcome<'a>;

    /// JavaScript's `Number(text)`.
    fn number_in<'a>(&self, m: &Machine<'a>, text: &str) -> Result<'a, f64>;
    /// The promise for the result of an async function that has run to its end.
    fn promise<'a>(&self, m: &Machine<'a>, result: Outcome<'a>) -> Outcome<'a>;
    /// `await value`
    fn awaited<'a>(&self, m: &Machine<'a>, value: Value<'a>) -> Outcome<'a>;
    /// Does what Node does after the program's last statement.
    fn finish<'a>(&self, m: &Machine<'a>) -> Result<'a, ()>;
}

/// What the machine needs from the construct library and its bindings. `library` implements it.
pub trait ConstructLibrary {
    /// The library or a prebuilt package of bindings, by the name that the program imports.
    fn package<'a>(&self, m: &Machine<'a>, name: &str) -> Option<Value<'a>>;
    /// The generated bindings at a workspace path. `exists` says whether a file of code is there.
    fn generated_bindings<'a>(&self, m: &Machine<'a>, place: &str, exists: bool) -> Option<Value<'a>>;
    /// Ends the run if a file's imports need schemas that are not loaded yet.
    fn request_schemas<'a>(&self, m: &Machine<'a>, imports: &[String]) -> Result<'a, ()>;
    /// Whether a name is likely to come from a module that was imported with `*`.
    fn may_export<'a>(&self, m: &Machine<'a>, module: &'a Module<'a>, name: &str) -> bool;
    /// The value of a name that a snippet uses and does not define.
    fn implied_name<'a>(&self, m: &Machine<'a>, name: &'a str) -> Found<'a>;

    /// A member that the schema lacks, but that another version of the provider may have.
    fn member_of_other_version<'a>(&self, m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a>;
    /// A member of a constructor's argument that the program never passes.
    fn member_of_argument<'a>(&self, m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a>;
    /// Sets a member of a construct. Returns false if the member is not the library's.
    fn set_member<'a>(&self, m: &Machine<'a>, node: &'a Node<'a>, name: &'a str, value: Value<'a>) -> Result<'a, bool>;
    fn has_private_field<'a>(&self, m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Result<'a, bool>;

    fn token_member<'a>(&self, m: &Machine<'a>, token: &'a Token<'a>, name: &'a str) -> Found<'a>;
    fn set_token_member<'a>(
        &self,
        m: &Machine<'a>,
        token: &'a Token<'a>,
        name: &'a str,
        value: Value<'a>,
    ) -> Result<'a, ()>;
    /// `name in token`
    fn token_has<'a>(&self, m: &Machine<'a>, token: &'a Token<'a>, name: &'a str) -> Result<'a, bool>;
}

#[derive(Default)]
pub struct Outside<'a> {
    /// The environment variables that the program has set itself.
    pub assigned: Table<'a>,
    /// Where the program first went through a Python set without sorting it.
    pub unordered: Cell<Option<Span>>,
    pub met: RefCell<OutsideValues>,
    /// Where each environment variable that is not given was first read.
    pub reads: RefCell<IndexMap<String, Span>>,
    pub questions: RefCell<IndexMap<String, Question>>,
    pub given: Given<'a>,
    pub(super) tokens: Table<'a>,
    pub(super) names: RefCell<Vec<&'a str>>,
}

#[derive(Default)]
pub struct Given<'a> {
    /// Those that are written out from the next run on.
    pub taken: RefCell<BTreeSet<GivenValue>>,
    /// Numbers and keys, which a token cannot stand for everywhere. They are taken if the result is otherwise not exact.
    pub doubtful: RefCell<BTreeSet<GivenValue>>,
    /// Every content that a token stands for, with its name.
    pub contents: RefCell<indexmap::IndexMap<&'a str, &'a str>>,
    /// The program has made numbers of a value's characters, which cannot be concealed.
    pub character_codes: RefCell<Option<Diagnostic>>,
    /// What has been opened for the expression or the built-in function under way.
    pub(super) opened: Cell<Option<&'a Outsider<'a>>>,
    /// A built-in function is tried on the tokens themselves.
    pub(super) is_blind: Cell<bool>,
    /// Bytes have no tokens. These are concealed, by their first address, with their length.
    pub(super) bytes: RefCell<BTreeMap<usize, (usize, &'a Outsider<'a>)>>,
}

#[derive(Clone, Copy)]
pub enum Flow<'a> {
    Next,
    Break(Option<&'a str>),
    Continue(Option<&'a str>),
    Return(Value<'a>),
}

/// The body of a `with`, which runs when its generator yields.
#[derive(Clone, Copy)]
pub struct Suspended<'a> {
    pub(super) binding: &'a Pattern,
    pub(super) body: &'a [Statement],
    pub(super) scope: &'a Scope<'a>,
    pub(super) flow: Flow<'a>,
}

pub trait Stored<'a>: Sized + 'a {
    fn arena(heap: &'a Heap<'a>) -> &'a Arena<Self>;
}

macro_rules! heap {
    ($($field:ident: $type:ty,)*) => {
        #[derive(Default)]
        pub struct Heap<'a> {
            bytes: Cell<usize>,
            pub(super) data: Arena<u8>,
            $($field: Arena<$type>,)*
        }

        $(impl<'a> Stored<'a> for $type {
            fn arena(heap: &'a Heap<'a>) -> &'a Arena<Self> {
                &heap.$field
            }
        })*
    };
}

heap! {
    bindings: Binding<'a>,
    buffers: Buffer,
    classes: Class<'a>,
    functions: Function<'a>,
    generators: Generator<'a>,
    links: Link<'a>,
    lists: List<'a>,
    modules: Module<'a>,
    nodes: Node<'a>,
    objects: Object<'a>,
    outsiders: Outsider<'a>,
    properties: Property<'a>,
    scopes: Scope<'a>,
    tables: Table<'a>,
    tokens: Token<'a>,
    trees: syntax::Module,
    unknowns: Unknown<'a>,
}

/// About what an entry of a table takes.
pub const ENTRY_BYTES: usize = 96;

impl Heap<'_> {
    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    /// The values that can keep a scope.
    pub fn closures(&self) -> usize {
        self.functions.len() + self.classes.len()
    }

    pub fn count(&self, bytes: usize) {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
    }
}

/// The work of one expression, where that of one item of a collection is 1.
pub const STEP: usize = 4;

impl<'a> Machine<'a> {
    pub fn new(setting: Setting<'a>, heap: &'a Heap<'a>) -> Self {
        Self {
            setting,
            heap,
            library: LibraryState::default(),
            outside: Outside::default(),
            span: Cell::default(),
            sources: RefCell::default(),
            diagnostics: RefCell::default(),
            written: RefCell::default(),
            work: Cell::default(),
            rejected_at: Cell::default(),
            unawaited: Cell::default(),
            dotenv_texts: RefCell::default(),
            trees: RefCell::default(),
            open_handlers: Cell::default(),
            joined: Joined::default(),
            waits: Cell::default(),
            has_awaited: Cell::default(),
            folders: RefCell::default(),
            depth: Cell::default(),
            singletons: Table::default(),
            handling: RefCell::default(),
            suspended: RefCell::default(),
        }
    }

    pub fn standard(&self) -> &'a dyn StandardLibrary {
        self.setting.standard
    }

    pub fn constructs(&self) -> &'a dyn ConstructLibrary {
        self.setting.constructs
    }

    pub fn is_python(&self) -> bool {
        self.setting.project.language == Language::Python
    }

    /// The standard libraries' own code has no place, so what goes wrong in it is shown at the program's call.
    pub(super) fn point_at(&self, span: Span) {
        if span != Span::default() {
            self.span.set(span);
        }
    }

    /// Counts the work on this many items, before it is done.
    #[inline]
    pub fn spend(&self, items: usize) -> Result<'a, ()> {
        self.work.set(self.work.get().saturating_add(items));
        self.has_room_for(0)?;
        // Making a value takes time too.
        if self.work.get().saturating_add(self.heap.bytes() / 16) > limits::CODE_STEPS * STEP {
            return Err(self.past_limit("takes more than", limits::CODE_STEPS / 1_000_000, "million steps"));
        }
        Ok(())
    }

    #[inline]
    pub fn has_room_for(&self, bytes: usize) -> Result<'a, ()> {
        if self.heap.bytes().saturating_add(bytes) > limits::CODE_MEMORY {
            return Err(self.past_limit("needs more than", limits::CODE_MEMORY >> 20, "MiB of memory"));
        }
        Ok(())
    }

    /// Every recursion goes through here.
    pub fn nested<T>(&self, work: impl FnOnce() -> Result<'a, T>) -> Result<'a, T> {
        self.spend(STEP)?;
        let depth = self.depth.get();
        if depth > limits::CODE_DEPTH {
            return Err(self.past_limit("nests calls or values more than", limits::CODE_DEPTH, "deep"));
        }
        self.depth.set(depth + 1);
        let result = stacker::maybe_grow(192 << 10, 2 << 20, work);
        self.depth.set(depth);
        result
    }

    /// The value of this key, made the first time.
    pub fn singleton(&self, key: &str, make: impl FnOnce() -> Value<'a>) -> Value<'a> {
        self.singletons.get(key).unwrap_or_else(|| {
            let value = make();
            self.singletons.set(self.keep(key), value);
            value
        })
    }
}

//! The state of one run: its inputs, its heap, and the two libraries that it calls.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use typed_arena::Arena;

use super::assumptions::{Assumptions, GivenValue, Question};
use super::buffer::{Buffer, Joined};
use super::construct::{Binding, LibraryState, Node, OutsideValue, Token};
use super::folders::Folders;
use super::object::{Class, Function, Link, Module, Object, Property, Scope, Unknown};
use super::table::Table;
use super::value::{Found, Generator, List, Outcome, Result, Value};
use crate::config::Config;
use crate::schema::Schemas;
use crate::source::{Content, Diagnostic, Sources, Span, Workspace, limits};
use crate::synth::environment::{Environment, UnsuppliedValues};
use crate::synth::language::Language;
use crate::synth::project::Project;
use crate::synth::syntax::{self, Pattern, PythonParser, Statement};

/// The inputs of one run.
pub struct RunContext<'a> {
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
    pub context: RunContext<'a>,
    pub heap: &'a Heap<'a>,
    pub library: LibraryState<'a>,
    pub outside: OutsideState<'a>,
    /// The place of the code that is being evaluated.
    pub span: Cell<Span>,
    pub sources: RefCell<Sources>,
    pub diagnostics: RefCell<Vec<Diagnostic>>,
    /// The files that the program has written, by workspace path.
    pub written: RefCell<BTreeMap<String, Content>>,
    /// The work done so far, in quarters of a step.
    pub work: Cell<usize>,
    /// The place of the last error that ended an async function.
    pub rejected_at: Cell<Span>,
    /// The first async call that the program does not wait for.
    pub unawaited: Cell<Option<Span>>,
    /// What the program has parsed as a dotenv file.
    pub dotenv_texts: RefCell<Vec<&'a str>>,
    /// The syntax of each file that has been loaded.
    pub trees: RefCell<Vec<&'a syntax::Module>>,
    /// How many `try` statements with a handler are under way.
    pub open_handlers: Cell<usize>,
    pub(super) joined: Joined<'a>,
    /// The number of calls that have awaited something, and that nothing has awaited in turn.
    pub(super) waits: Cell<usize>,
    /// Whether the function that is running has awaited something.
    pub(super) has_awaited: Cell<bool>,
    pub(super) folders: RefCell<Folders>,
    pub(super) depth: Cell<usize>,
    /// Modules, built-in classes and other values that exist once.
    pub(super) singletons: Table<'a>,
    /// The Python objects that have been used as keys, in a list for each result of `__hash__`.
    pub(super) hash_buckets: Table<'a>,
    /// The errors whose handlers are running.
    pub(super) handling: RefCell<Vec<(Value<'a>, Span)>>,
    pub(super) suspended: RefCell<Vec<Suspended<'a>>>,
}

/// Reads the Terraform module in a folder, to find the names in the class that is generated from it.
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
    /// `hasOwnProperty` for a private field of a binding.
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
pub struct OutsideState<'a> {
    /// The environment variables that the program has set itself.
    pub assigned: Table<'a>,
    /// The first place where the program iterated over a Python set without sorting it.
    pub unordered: Cell<Option<Span>>,
    pub unsupplied: RefCell<UnsuppliedValues>,
    /// Where each environment variable that is not given was first read.
    pub reads: RefCell<IndexMap<String, Span>>,
    pub questions: RefCell<IndexMap<String, Question>>,
    pub given: GivenState<'a>,
    /// The token for each outside value, so that the same value gets the same token.
    pub(super) tokens: Table<'a>,
    /// The names that results of unknown calls have got, so that a repeated one is numbered.
    pub(super) names: RefCell<Vec<&'a str>>,
}

#[derive(Default)]
pub struct GivenState<'a> {
    /// The values that are written into the result from the next run on.
    pub inlined: RefCell<BTreeSet<GivenValue>>,
    /// Numbers and keys, which a token cannot stand for everywhere. They are inlined if the result is otherwise not
    /// exact.
    pub inline_candidates: RefCell<BTreeSet<GivenValue>>,
    /// Every content that a token stands for, with its name.
    pub contents: RefCell<IndexMap<&'a str, &'a str>>,
    /// The error for a program that has converted a value's characters to numbers, which cannot be concealed.
    pub character_codes: RefCell<Option<Diagnostic>>,
    /// The value that the running expression or built-in function has revealed.
    pub(super) revealed: Cell<Option<&'a OutsideValue<'a>>>,
    /// This is set while a built-in function is tried on the tokens themselves.
    pub(super) keeps_tokens: Cell<bool>,
    /// Bytes cannot hold tokens. So each concealed buffer is listed by its address, with its length and its source.
    pub(super) bytes: RefCell<BTreeMap<usize, (usize, &'a OutsideValue<'a>)>>,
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
    outside_values: OutsideValue<'a>,
    properties: Property<'a>,
    scopes: Scope<'a>,
    tables: Table<'a>,
    tokens: Token<'a>,
    trees: syntax::Module,
    unknowns: Unknown<'a>,
}

/// The approximate size of an entry of a table.
pub const ENTRY_BYTES: usize = 96;

impl Heap<'_> {
    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    /// The number of values that can capture a scope.
    pub fn closures(&self) -> usize {
        self.functions.len() + self.classes.len()
    }

    pub fn count(&self, bytes: usize) {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
    }
}

/// The work of one expression. The work of one item of a collection is 1.
pub const STEP: usize = 4;

impl<'a> Machine<'a> {
    pub fn new(context: RunContext<'a>, heap: &'a Heap<'a>) -> Self {
        Self {
            context,
            heap,
            library: LibraryState::default(),
            outside: OutsideState::default(),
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
            hash_buckets: Table::default(),
            handling: RefCell::default(),
            suspended: RefCell::default(),
        }
    }

    pub fn standard(&self) -> &'a dyn StandardLibrary {
        self.context.standard
    }

    pub fn constructs(&self) -> &'a dyn ConstructLibrary {
        self.context.constructs
    }

    pub fn is_python(&self) -> bool {
        self.context.project.language == Language::Python
    }

    /// The code of a built-in module has no place, so an error in it is shown at the program's call.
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

    pub fn find_singleton(&self, key: &str) -> Option<Value<'a>> {
        self.singletons.get(key)
    }

    /// The value for this key. `make` runs only the first time.
    pub fn singleton(&self, key: &str, make: impl FnOnce() -> Value<'a>) -> Value<'a> {
        self.singletons.get(key).unwrap_or_else(|| {
            let value = make();
            self.singletons.set(self.keep(key), value);
            value
        })
    }
}

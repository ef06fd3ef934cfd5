//! The evaluator that both languages share. It has no way out: files are read through the workspace, and nothing is run.

mod append;
mod call;
mod class;
mod compare;
mod expression;
mod fault;
mod files;
mod generator;
mod given;
mod heap;
mod import;
mod item;
mod iterate;
mod member;
mod operator;
mod outside;
mod pattern;
mod scope;
mod statement;
mod table;
mod text;
mod unknown;
mod value;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

pub use call::{Call, Code, Function, Native};
pub use class::{Builtin, Class, Lookup, Object, Property};
pub use fault::{Fault, JSON_ROUTE, Outcome, Result};
pub use given::GivenValue;
pub use heap::Heap;
pub use import::Module;
pub use iterate::Cursor;
pub use outside::{Assumptions, Origin, Outsider, Question, is_library_setting};
pub use table::{Table, TableKind};
pub use text::{float_text, is_printable, number_text};
pub use value::{List, Value};

use super::project::Project;
use super::{Environment, Language, ModuleReader, library, syntax};
use crate::schema::Schemas;
use crate::source::{Content, Diagnostic, Sources, Span, Workspace, limits};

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
}

pub struct Machine<'a> {
    pub setting: Setting<'a>,
    pub heap: &'a Heap<'a>,
    pub library: library::State<'a>,
    pub outside: outside::Outside<'a>,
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
    joined: append::Joined<'a>,
    /// The calls that have awaited something, and that nothing has awaited in turn.
    waits: Cell<usize>,
    /// Whether the function that is running has awaited something.
    has_awaited: Cell<bool>,
    folders: RefCell<files::Folders>,
    depth: Cell<usize>,
    /// Modules, built-in classes and other values that exist once.
    singletons: Table<'a>,
    /// The errors whose handlers are running.
    handling: RefCell<Vec<(Value<'a>, Span)>>,
    suspended: RefCell<Vec<statement::Suspended<'a>>>,
}

/// The work of one expression, where that of one item of a collection is 1.
const STEP: usize = 4;

impl<'a> Machine<'a> {
    pub fn new(setting: Setting<'a>, heap: &'a Heap<'a>) -> Self {
        Self {
            setting,
            heap,
            library: library::State::default(),
            outside: outside::Outside::default(),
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
            joined: append::Joined::default(),
            waits: Cell::default(),
            has_awaited: Cell::default(),
            folders: RefCell::default(),
            depth: Cell::default(),
            singletons: Table::default(),
            handling: RefCell::default(),
            suspended: RefCell::default(),
        }
    }

    pub fn is_python(&self) -> bool {
        self.setting.project.language == Language::Python
    }

    /// The standard libraries' own code has no place, so what goes wrong in it is shown at the program's call.
    fn point_at(&self, span: Span) {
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

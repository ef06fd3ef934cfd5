//! What names mean in one of Terragrunt's files.
//!
//! Terragrunt is another language than Terraform, with includes and without instances, so `instances` does not apply.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::files::{File, Files};
use super::functions::Functions;
use super::merge::{MergeStrategy, object};
use super::paths::locate_from;
use super::workspace::VALUES_FILE;
use crate::config::{Block, Body, Expr, ExprKind, Item, Step};
use crate::eval::{self, EvalError, MappingKind, Scope, Value};
use crate::source::{EntryKind, Span, Workspace, limits, path};

/// Opening a file takes about as long as this many steps of evaluation.
const OPENING_STEPS: usize = 50;

/// One file, as one unit sees it.
pub struct FileScope<'a> {
    pub files: &'a Files<'a>,
    pub file: Rc<File>,
    /// The folder of the file.
    pub folder: String,
    /// Where relative paths start: the file's own folder, or that of the unit that includes it.
    pub unit: String,
    /// The unit on whose behalf the file is read.
    pub original_unit: String,
    pub includes: Vec<Include<'a>>,
    /// In a stack's file, the values of `unit` and `stack`.
    pub components: RefCell<Value>,
    /// The local values that have been evaluated.
    locals: RefCell<BTreeMap<String, Value>>,
    values: RefCell<Option<Value>>,
    exposed: OnceCell<Value>,
}

pub struct Include<'a> {
    /// The label of the block, or the empty string if it has none.
    pub name: String,
    pub span: Span,
    pub strategy: MergeStrategy,
    pub scope: eval::Result<FileScope<'a>>,
}

impl<'a> FileScope<'a> {
    /// Opens a file with its includes. `None` if the file does not exist.
    pub fn open(files: &'a Files<'a>, file: &str, original_unit: &str) -> Option<Self> {
        let mut scope = Self::new(files, file, path::parent(file), original_unit)?;
        scope.includes = scope.file.body.blocks("include").map(|block| scope.include(block)).collect();
        Some(scope)
    }

    fn new(files: &'a Files<'a>, file: &str, unit: &str, original_unit: &str) -> Option<Self> {
        _ = files.evaluator.spend(OPENING_STEPS);
        Some(Self {
            files,
            file: files.parse(file)?,
            folder: path::parent(file).to_owned(),
            unit: unit.to_owned(),
            original_unit: original_unit.to_owned(),
            includes: Vec::new(),
            components: RefCell::default(),
            locals: RefCell::default(),
            values: RefCell::default(),
            exposed: OnceCell::new(),
        })
    }

    fn include(&self, block: &Block) -> Include<'a> {
        let strategy = match self.argument(&block.body, "merge_strategy").and_then(|name| name.ok()?.to_text().ok()) {
            Some(name) if &*name == "no_merge" => MergeStrategy::None,
            Some(name) if &*name == "deep" => MergeStrategy::Deep,
            _ => MergeStrategy::Shallow,
        };
        let place = self.argument(&block.body, "path").unwrap_or_else(|| eval::invalid("it has no path"));
        let scope = place.and_then(|place| locate_from(&self.unit, &place)).and_then(|file| {
            let is_file = self.files.workspace.kind(&file) != Some(EntryKind::Folder);
            let scope = is_file.then(|| Self::new(self.files, &file, &self.unit, &self.original_unit)).flatten();
            scope.map_or_else(|| eval::invalid("there is no file at its path"), Ok)
        });
        Include { name: block.labels.concat(), span: block.span, strategy, scope }
    }

    /// The included files that are merged into this one. Each takes precedence over those after it.
    pub fn merged_includes(&self) -> impl Iterator<Item = (MergeStrategy, &Self)> {
        let merged = self.includes.iter().rev().filter(|include| include.strategy != MergeStrategy::None);
        merged.filter_map(|include| Some((include.strategy, include.scope.as_ref().ok()?)))
    }

    pub fn evaluate(&self, expr: &Expr) -> eval::Result<Value> {
        let depth = self.files.depth.get();
        if depth >= limits::UNIT_VALUE_DEPTH {
            return Err(EvalError::Unknown);
        }
        self.files.depth.set(depth + 1);
        let result = self.first_readable(expr).unwrap_or_else(|| self.files.evaluator.evaluate(expr, self));
        self.files.depth.set(depth);
        result
    }

    /// `try(read_terragrunt_config(...), ...)` takes the file if it is there, even if some of its values are unknown.
    fn first_readable(&self, expr: &Expr) -> Option<eval::Result<Value>> {
        let ExprKind::Call(call) = &expr.kind else { return None };
        let first = &call.arguments.first().filter(|_| call.name == "try")?.value;
        let source = if let ExprKind::Traversal(source, _) = &first.kind { source } else { first };
        matches!(&source.kind, ExprKind::Call(call) if call.name == "read_terragrunt_config")
            .then(|| self.files.evaluator.evaluate(first, self))
            .filter(Result::is_ok)
    }

    /// Evaluates an argument. `None` if the body does not set it.
    pub fn argument(&self, body: &Body, name: &str) -> Option<eval::Result<Value>> {
        body.value(name).map(|expr| self.evaluate(expr))
    }

    /// The folder of the included file. If there are several, the one argument is the name of the include.
    fn included_folder(&self, arguments: &[Value]) -> eval::Result<&str> {
        let include = match (self.includes.as_slice(), arguments) {
            ([], _) => return Ok(&self.folder),
            ([only], _) => Some(only),
            (all, [name]) => name.to_text().map(|name| all.iter().find(|include| include.name == *name))?,
            _ => None,
        };
        let include = include.map_or_else(|| eval::invalid("the name of an include is required"), Ok)?;
        include.scope.as_ref().map(|scope| scope.folder.as_str()).map_err(|_| EvalError::Unknown)
    }

    /// Evaluates a local value after those that it refers to. There is no recursion, so a chain may have any length.
    fn local(&self, name: &str) -> Option<Value> {
        let mut pending = vec![(self.file.locals.get_key_value(name)?, false)];
        while let Some((local @ (name, expr), is_ready)) = pending.pop() {
            if is_ready {
                let value = self.evaluate(expr).unwrap_or(Value::Unknown);
                self.locals.borrow_mut().insert(name.clone(), value);
            } else if !self.locals.borrow().contains_key(name) {
                // If a local value leads back to this one, it sees an unknown value.
                self.locals.borrow_mut().insert(name.clone(), Value::Unknown);
                pending.push((local, true));
                expr.walk(&mut Vec::new(), &mut |inner, _| {
                    if let ExprKind::Name(root, steps) = &inner.kind
                        && let Some(other) = steps.first().and_then(Step::as_key).filter(|_| root == "local")
                    {
                        pending.extend(self.file.locals.get_key_value(other).map(|other| (other, false)));
                    }
                });
            }
        }
        self.locals.borrow().get(name).cloned()
    }

    fn all_locals(&self) -> Value {
        _ = self.files.evaluator.spend(self.file.locals.len());
        object(self.file.locals.keys().map(|name| (name.as_str(), self.local(name).unwrap_or(Value::Unknown))))
    }

    /// The content of the values file beside this file. An included file does not see that of its unit.
    fn values(&self) -> Value {
        if let Some(values) = &*self.values.borrow() {
            return values.clone();
        }
        let values = self.read_config(&path::join(&self.folder, VALUES_FILE)).unwrap_or_else(|| object([]));
        self.values.replace(Some(values.clone()));
        values
    }

    /// Whether the file is a template, which Terragrunt can run only after a stack has copied it and given it values.
    pub fn needs_values(&self) -> bool {
        self.files.find(&path::join(&self.folder, VALUES_FILE)).is_none() && self.file.requires_values()
    }

    /// The feature flags, each with its default. The file's own flag overrides an included one.
    fn features(&self) -> Value {
        let flag = |block: &Block| {
            let default = self.argument(&block.body, "default").and_then(Result::ok).unwrap_or(Value::Unknown);
            object([("name", Value::text(block.labels.concat())), ("value", default)])
        };
        let own = self.labelled("feature", flag);
        self.merged_includes().fold(own, |merged, (strategy, included)| strategy.merge(&included.features(), &merged))
    }

    fn labelled(&self, keyword: &str, value: impl Fn(&Block) -> Value) -> Value {
        let blocks = self.file.body.blocks(keyword);
        Value::mapping(MappingKind::Object, blocks.map(|block| (block.labels.concat().into(), value(block))))
    }

    /// The result of `read_terragrunt_config`. `None` if the file does not exist.
    pub fn read_config(&self, file: &str) -> Option<Value> {
        let generated = self.files.workspace.values_at(file);
        generated.or_else(|| Some(Self::open(self.files, file, &self.original_unit)?.exposed()))
    }

    /// The content of the file as another file sees it.
    fn exposed(&self) -> Value {
        if let Some(exposed) = self.exposed.get() {
            return exposed.clone();
        }
        let mut sections: BTreeMap<&str, Value> = self.attributes(&self.file.body).collect();
        let content = |block: &Block| {
            let outputs = (block.keyword == "dependency").then_some(("outputs", Value::Unknown));
            object(self.attributes(&block.body).chain(outputs))
        };
        for block in self.file.body.all_blocks() {
            sections.entry(&block.keyword).or_insert_with(|| match block.keyword.as_str() {
                "locals" => self.all_locals(),
                "feature" => self.features(),
                "dependencies" => content(block),
                keyword @ ("dependency" | "unit" | "stack") => self.labelled(keyword, content),
                _ => Value::Unknown,
            });
        }
        sections.remove("include");
        // A stack's file reads the local values under the name `local`.
        sections.extend(sections.get("locals").map(|locals| ("local", locals.clone())));
        let exposed = self.merged_includes().fold(object(sections), |own, (strategy, included)| {
            let Ok(inherited) = included.exposed().pairs() else { return Value::Unknown };
            let sections = inherited.into_iter().filter_map(|(name, section)| {
                let name = name.to_text().ok().filter(|name| !matches!(&**name, "locals" | "local"))?;
                let strategy = if &*name == "dependencies" { MergeStrategy::Deep } else { strategy };
                let merged = own.attribute(&name).map(|own| strategy.merge(&section, &own));
                Some((name, merged.unwrap_or(section)))
            });
            MergeStrategy::Shallow.merge(&own, &Value::mapping(MappingKind::Object, sections))
        });
        self.exposed.get_or_init(|| exposed).clone()
    }

    fn attributes<'b>(&self, body: &'b Body) -> impl Iterator<Item = (&'b str, Value)> {
        body.items.iter().filter_map(|item| match item {
            Item::Attribute(entry) => {
                Some((entry.name.as_str(), self.evaluate(&entry.value).unwrap_or(Value::Unknown)))
            }
            Item::Block(_) => None,
        })
    }

    fn exposed_includes(&self) -> Value {
        let exposed = |include: &Include<'_>| include.scope.as_ref().map_or(Value::Unknown, FileScope::exposed);
        match self.includes.as_slice() {
            [only] if only.name.is_empty() => exposed(only),
            all => object(all.iter().map(|include| (include.name.as_str(), exposed(include)))),
        }
    }
}

impl Scope for FileScope<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        let value = match (root, steps) {
            ("local", [first, rest @ ..]) if let Some(name) = first.as_key() => {
                return self.local(name).map_or_else(|| (object([]), steps), |value| (value, rest));
            }
            ("local", _) => self.all_locals(),
            ("values", _) => self.values(),
            ("feature", _) => self.features(),
            ("include", _) => self.exposed_includes(),
            ("unit" | "stack", _) => self.components.borrow().attribute(root).unwrap_or(Value::Unknown),
            _ => Value::Unknown,
        };
        (value, steps)
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<eval::Result<Value>> {
        let functions = Functions {
            files: self.files,
            folder: &self.folder,
            unit: &self.unit,
            original_unit: &self.original_unit,
            included_folder: &|arguments| self.included_folder(arguments),
            read_config: &|file| self.read_config(file),
        };
        functions.call(name, arguments)
    }
}

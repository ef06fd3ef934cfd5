//! Modules: the program's own files, and what is built in.

use std::cell::RefCell;

use super::builtin;
use super::object::{Link, Lookup, MODULE, Module, Scope, ScopeKind};
use super::state::Machine;
use super::table::Table;
use super::value::{Outcome, Result, Unwind, Value};
use crate::source::{Code, Diagnostic, EntryKind, FileId, explain_syntax_error, path, without_fence};
use crate::synth::language::Language;
use crate::synth::syntax::{self, Statement};

/// The folder that holds a Python package's modules.
const PACKAGE_FOLDER: &str = "<folder>";

impl<'a> Machine<'a> {
    pub fn built_in_module(&self, name: &str, lookup: Lookup<'a>) -> Value<'a> {
        self.singleton(&format!("module {name}"), || {
            Value::Module(self.new_module(self.keep(name), None, Some(lookup)))
        })
    }

    /// Loads a built-in module that is written in the program's language. `lookup` finds its native members.
    pub fn standard_module(&self, name: &str, source: &str, lookup: Lookup<'a>) -> Outcome<'a> {
        if let Some(module) = self.imported(name) {
            return Ok(module);
        }
        let tree = self.parse_text(None, source).map_err(|errors| self.stop_with_all(errors))?;
        let module = self.built_in_module(name, lookup);
        if let Value::Module(module) = module {
            self.run(&self.store(tree).body, module.scope)?;
        }
        Ok(module)
    }

    /// A built-in module, if it has been loaded.
    pub fn imported(&self, name: &str) -> Option<Value<'a>> {
        self.singletons.get(&format!("module {name}"))
    }

    fn new_module(&self, name: &'a str, outer: Option<&'a Scope<'a>>, lookup: Option<Lookup<'a>>) -> &'a Module<'a> {
        let scope = self.scope(ScopeKind::Module, outer);
        let module = self.store(Module { name, scope, exports: Table::default(), starred: RefCell::default(), lookup });
        scope.variables.set(MODULE, Value::Module(module));
        module
    }

    pub(super) fn namespace(&self, body: &'a [Statement], outer: &'a Scope<'a>) -> Outcome<'a> {
        let name = if let Some(Value::Module(module)) = outer.find(MODULE) { module.name } else { "" };
        let module = self.new_module(name, Some(outer), None);
        self.run(body, module.scope).map(|_| Value::Module(module))
    }

    /// A variable of the file that the program starts with.
    pub fn entry_variable(&self, name: &'a str) -> Option<Value<'a>> {
        let Value::Module(module) = self.singletons.get(&format!("file {}", self.context.project.entry))? else {
            return None;
        };
        self.find_variable(module.scope, name).ok()?
    }

    /// Gives a file's exports. The file runs only the first time.
    pub fn load(&self, file: &str) -> Outcome<'a> {
        let key = format!("file {file}");
        if let Some(module) = self.singletons.get(&key) {
            return Ok(self.exported(module));
        }
        let text = without_fence(self.read_source(file)?);
        if file.ends_with(".json") {
            let value = self.standard().parse_json(self, &text)?;
            return Ok(self.singleton(&key, || value));
        }
        let (module, tree) = (self.new_module(self.keep(file), None, None), self.parse(file, text)?);
        self.singleton(&key, || Value::Module(module));
        self.define_module_variables(module);
        self.trees.borrow_mut().push(tree);
        self.constructs().request_schemas(self, &tree.imports)?;
        self.run(&tree.body, module.scope)?;
        if file == self.context.project.entry {
            self.standard().finish(self)?;
        }
        Ok(self.exported(Value::Module(module)))
    }

    fn parse(&self, file: &str, text: String) -> Result<'a, &'a syntax::Module> {
        self.heap.count(text.len() * 24);
        self.spend(text.len())?;
        let id = self.sources.borrow_mut().add(file.to_owned(), text.clone());
        let tree = self.parse_text(Some(id), &text).map_err(|errors| {
            self.stop_with_all(errors.into_iter().map(|error| explain_syntax_error(error, &text)).collect())
        })?;
        Ok(self.store(tree))
    }

    /// `file` is `None` for a built-in module.
    fn parse_text(&self, file: Option<FileId>, text: &str) -> std::result::Result<syntax::Module, Vec<Diagnostic>> {
        match self.context.project.language {
            Language::Python => self.context.python.parse(file, text).map_err(|error| vec![error]),
            Language::TypeScript => syntax::parse_typescript(file, text),
        }
    }

    /// Reports all the errors, and ends the run with the last.
    fn stop_with_all(&self, mut errors: Vec<Diagnostic>) -> Unwind<'a> {
        let last = errors.pop().unwrap_or_else(|| Diagnostic::internal("a parser failed without an error"));
        self.diagnostics.borrow_mut().extend(errors);
        Unwind::Stop(Box::new(last))
    }

    fn define_module_variables(&self, module: &'a Module<'a>) {
        let (variables, is_entry) = (&module.scope.variables, module.name == self.context.project.entry);
        let [file, folder] = [module.name, path::parent(module.name)].map(|place| self.keep(format!("/{place}")));
        if self.is_python() {
            let dotted = self
                .shown(module.name)
                .trim_end_matches(".py")
                .trim_end_matches(".PY")
                .trim_end_matches("/__init__")
                .replace('/', ".");
            variables.set("__name__", if is_entry { "__main__" } else { self.keep(dotted) });
            variables.set("__file__", file);
            if path::file_name(module.name) == "__init__.py" {
                variables.set(PACKAGE_FOLDER, path::parent(module.name));
            }
        } else {
            let exports = self.record([]).into();
            let own = self.record([("exports", exports)]).into();
            let meta =
                [("url", self.text(format!("file://{file}"))), ("dirname", folder.into()), ("filename", file.into())];
            let main = self.singleton("main module", || own);
            let given = [
                ("__filename", file.into()),
                ("__dirname", folder.into()),
                ("import.meta", self.record(meta).into()),
                ("exports", exports),
                ("module", own),
                ("<own>", own),
                ("require", self.record([("main", main)]).into()),
            ];
            given.into_iter().for_each(|(name, value)| variables.set(name, value));
        }
    }

    /// A CommonJS module is its `module.exports`.
    fn exported(&self, module: Value<'a>) -> Value<'a> {
        let Value::Module(file) = module else { return module };
        match file.scope.variables.field("<own>").field("exports") {
            Value::Undefined => module,
            Value::Table(table) if table.is_empty() => module,
            exports => exports,
        }
    }

    pub(super) fn import(&self, name: &'a str, scope: &'a Scope<'a>) -> Outcome<'a> {
        if scope.is_standard() {
            return self.standard().internal_module(self, name);
        }
        let from = if let Some(Value::Module(module)) = scope.find(MODULE) { path::parent(module.name) } else { "" };
        let found =
            if self.is_python() { self.import_python(name, from)? } else { self.import_typescript(name, from)? };
        match found {
            Some(module) => Ok(module),
            None if name.starts_with('.') => Err(self.stop(
                Code::MissingImport,
                format!("The imported file {name} is missing."),
                "Give the whole project's folder.",
            )),
            None => Ok(self.unknown(name)),
        }
    }

    fn import_typescript(&self, name: &'a str, from: &str) -> Result<'a, Option<Value<'a>>> {
        let project = self.context.project;
        if let Some(module) = self
            .constructs()
            .package(self, name)
            .map_or_else(|| self.standard().module(self, name), |found| Ok(Some(found)))?
        {
            return Ok(Some(module));
        }
        let places = match name.strip_prefix('/') {
            Some(absolute) => vec![absolute.to_owned()],
            None if name.starts_with('.') => path::resolve(from, name).into_iter().collect(),
            None => project.aliased(name),
        };
        for place in places {
            let stem = place.strip_suffix(".js").unwrap_or(&place);
            let files = [".ts", "", ".js", ".json", ".cjs", ".mjs", "/index.ts", "/index.js"]
                .map(|ending| format!("{stem}{ending}"));
            let file = path::in_either_case(files).find(|file| self.entry_kind(file) == Some(EntryKind::File));
            match (self.constructs().generated_bindings(self, &place, file.is_some()), file) {
                (None, None) => {}
                (None, Some(file)) => return self.load(&file).map(Some),
                (bindings, _) => return Ok(bindings),
            }
        }
        Ok(None)
    }

    fn import_python(&self, name: &'a str, from: &str) -> Result<'a, Option<Value<'a>>> {
        let dotted = name.trim_start_matches('.');
        let mut parts = dotted.split('.').filter(|part| !part.is_empty());
        let top = match name.len() - dotted.len() {
            0 => self.top_module(parts.next().unwrap_or_default())?,
            level => {
                path::resolve(from, &"../".repeat(level - 1)).map(|folder| self.package(&folder)).transpose()?.flatten()
            }
        };
        parts.try_fold(top, |module, part| match module {
            Some(Value::Module(module)) if !module.is_built_in() => self.submodule(module, part),
            other => other.map(|module| self.member(module, part)).transpose(),
        })
    }

    fn top_module(&self, name: &'a str) -> Result<'a, Option<Value<'a>>> {
        if let Some(module) = self.constructs().package(self, name) {
            return Ok(Some(module));
        }
        let built_in = self.standard().module(self, name)?;
        for root in self.items(builtin::search_path(self))? {
            let place = path::join(&self.locate(root)?, name);
            // A plain folder does not hide a package of its name.
            let is_hidden = built_in.is_some()
                && [".py", "/__init__.py"].iter().all(|ending| self.entry_kind(&format!("{place}{ending}")).is_none());
            if let Some(module) = if is_hidden { None } else { self.package(&place)? } {
                return Ok(Some(module));
            }
        }
        Ok(built_in)
    }

    /// The Python module or package at a path that has no extension.
    fn package(&self, place: &str) -> Result<'a, Option<Value<'a>>> {
        let file = path::in_either_case([format!("{place}/__init__.py"), format!("{place}.py")])
            .find(|file| self.entry_kind(file).is_some());
        let is_folder = self.entry_kind(place) == Some(EntryKind::Folder);
        Ok(match (self.constructs().generated_bindings(self, place, file.is_some()), file) {
            (None, Some(file)) => Some(self.load(file.trim_start_matches('/'))?),
            (None, None) if is_folder => Some(self.singleton(&format!("folder {place}"), || {
                let module = self.new_module(self.keep(place), None, None);
                module.scope.variables.set(PACKAGE_FOLDER, module.name);
                Value::Module(module)
            })),
            (bindings, _) => bindings,
        })
    }

    fn submodule(&self, package: &Module<'a>, name: &str) -> Result<'a, Option<Value<'a>>> {
        let folder = package.scope.variables.field(PACKAGE_FOLDER).as_text();
        folder.filter(|_| path::is_name(name)).map_or(Ok(None), |folder| self.package(&path::join(folder, name)))
    }

    pub(super) fn module_member(&self, module: &'a Module<'a>, name: &'a str) -> Result<'a, Option<Value<'a>>> {
        let is_open = self.is_python() || module.is_built_in();
        let variable = module.exports.field(name).as_text().or(is_open.then_some(name));
        match (variable.and_then(|variable| module.scope.variables.get(variable)), module.lookup) {
            (Some(Value::Link(link)), _) => self.follow(link).map(Some),
            (Some(value), _) => Ok(Some(value)),
            (None, Some(_)) if name == "default" => Ok(Some(Value::Module(module))),
            (None, Some(lookup)) => lookup(self, Value::Module(module), name),
            (None, None) => {
                self.submodule(module, name)?.map_or_else(|| self.starred(module.scope, name), |found| Ok(Some(found)))
            }
        }
    }

    pub(super) fn module_entries(&self, module: &'a Module<'a>) -> Result<'a, Vec<(Value<'a>, Value<'a>)>> {
        if module.is_built_in() || !module.starred.borrow().is_empty() {
            return Err(self.unsupported(format!("all the members of {}", module.name)));
        }
        let entry = |(name, _): (&'a str, _)| Ok((name.into(), self.module_member(module, name)?.into()));
        module.exports.fields().into_iter().map(entry).collect()
    }

    pub(super) fn link(&self, module: Value<'a>, member: &'a str) -> Value<'a> {
        Value::Link(self.store(Link { module, member }))
    }

    pub(super) fn follow(&self, link: &Link<'a>) -> Outcome<'a> {
        match link.module {
            Value::Module(_) => self.member(link.module, link.member),
            whole if link.member == "default" => Ok(whole.field("default").given().unwrap_or(whole)),
            other => self.member(other, link.member),
        }
    }

    pub(super) fn import_all(&self, other: Value<'a>, scope: &'a Scope<'a>) -> Result<'a, ()> {
        let Some(Value::Module(module)) = scope.find(MODULE) else { return Ok(()) };
        match other {
            Value::Module(file) if self.is_python() && !file.is_built_in() => {
                let public = self.entries((&file.scope.variables).into())?.into_iter();
                self.extend(
                    &scope.variables,
                    public.filter(|(name, _)| name.as_text().is_some_and(|text| !text.starts_with(['_', '<']))),
                );
                let inherited = file.starred.borrow().clone();
                self.spend(inherited.len() * 8)?;
                module.starred.borrow_mut().extend(inherited);
            }
            _ => module.starred.borrow_mut().push(other),
        }
        Ok(())
    }

    /// Looks for a name in the modules that were imported with `*`. Modules that answer to any name are asked last.
    pub(super) fn starred(&self, scope: &'a Scope<'a>, name: &'a str) -> Result<'a, Option<Value<'a>>> {
        let Some(Value::Module(module)) = scope.find(MODULE) else { return Ok(None) };
        let mut others = module.starred.borrow().clone();
        others.sort_by_key(|other| match other {
            Value::Module(other) => {
                u8::from(other.is_built_in()) + u8::from(!self.constructs().may_export(self, other, name))
            }
            _ => 3,
        });
        others
            .into_iter()
            .try_fold(None, |found, other| found.map_or_else(|| self.find_member(other, name), |found| Ok(Some(found))))
    }
}

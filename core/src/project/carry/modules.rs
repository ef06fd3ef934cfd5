//! The root module, every local module that it may call, and the values that its variable files give.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::pattern::Place;
use super::search::Search;
use super::strings::Strings;
use crate::config::language::is_local_source;
use crate::config::{Address, Body, Config, Declaration, Expr};
use crate::hcl;
use crate::input::{self, holds_module, is_configuration_file, is_variable_file};
use crate::source::{Code, Diagnostic, EntryKind, Span, Workspace, limits, path};

/// A declaration of one of the tree's modules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub module: usize,
    pub declaration: usize,
}

pub struct Tree<'a> {
    /// The root comes first. A folder is here once, however often it is called.
    pub modules: Vec<Module<'a>>,
    /// The modules that each module block may lead to.
    pub calls: BTreeMap<Position, Vec<usize>>,
    /// By the name of a variable of the root.
    pub values: BTreeMap<String, Vec<Expr>>,
}

pub struct Module<'a> {
    pub folder: String,
    pub config: Cow<'a, Config>,
    /// The source, in the root, that first leads here. Messages cannot show a place in another module.
    pub span: Option<Span>,
    index: BTreeMap<Address, usize>,
    calls: Vec<Position>,
    /// How deep the modules below it are nested.
    height: usize,
}

impl<'a> Tree<'a> {
    pub fn read(search: &mut Search<'_>, config: &'a Config, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let root = Module::new(search.root, Cow::Borrowed(config), None);
        let tree = Self { modules: vec![root], calls: BTreeMap::new(), values: values(search.workspace, search.root) };
        let positions = BTreeMap::from([(search.root.to_owned(), 0)]);
        let mut reader = Reader { tree, search, positions, callers: Vec::new(), has_given_up: false, diagnostics };
        reader.add_calls(0);
        reader.tree
    }

    pub fn find(&self, module: usize, address: &Address) -> Option<Position> {
        Some(Position { module, declaration: *self.modules.get(module)?.index.get(address)? })
    }

    pub fn declaration(&self, at: Position) -> Option<&Declaration> {
        self.modules.get(at.module)?.config.declarations.get(at.declaration)
    }

    pub fn declarations(&self) -> impl Iterator<Item = (Position, &Declaration)> {
        self.modules.iter().enumerate().flat_map(|(module, it)| {
            it.config
                .declarations
                .iter()
                .enumerate()
                .map(move |(declaration, it)| (Position { module, declaration }, it))
        })
    }

    /// The module blocks that lead to a module.
    pub fn calls_of(&self, module: usize) -> &[Position] {
        self.modules.get(module).map_or(&[], |it| &it.calls)
    }

    /// The modules that a module's own blocks lead to.
    pub fn called_by(&self, module: usize) -> impl Iterator<Item = usize> {
        let calls = self.calls.range(Position { module, declaration: 0 }..);
        calls.take_while(move |(at, _)| at.module == module).flat_map(|(_, called)| called.iter().copied())
    }

    pub fn folder(&self, module: usize) -> &str {
        self.modules.get(module).map_or("", |it| &it.folder)
    }

    /// Where a message about this place in a module points.
    pub fn span(&self, module: usize, span: Span) -> Span {
        self.modules.get(module).and_then(|it| it.span).unwrap_or(span)
    }
}

impl<'a> Module<'a> {
    fn new(folder: &str, config: Cow<'a, Config>, span: Option<Span>) -> Self {
        let index = config.index().into_iter().map(|(address, position)| (address.clone(), position)).collect();
        Self { folder: folder.to_owned(), config, span, index, calls: Vec::new(), height: 0 }
    }
}

struct Reader<'a, 'r, 's> {
    tree: Tree<'a>,
    search: &'r mut Search<'s>,
    positions: BTreeMap<String, usize>,
    /// The modules that lead to the one being read.
    callers: Vec<usize>,
    has_given_up: bool,
    diagnostics: &'r mut Vec<Diagnostic>,
}

impl Reader<'_, '_, '_> {
    fn add_calls(&mut self, module: usize) {
        self.callers.push(module);
        for declaration in 0..self.tree.modules.get(module).map_or(0, |it| it.config.declarations.len()) {
            let at = Position { module, declaration };
            let call = self.tree.declaration(at).filter(|it| it.keyword() == "module");
            let Some(source) = call.and_then(|it| it.body.value("source")).cloned() else { continue };
            let span = self.tree.span(module, source.span);
            for folder in self.folders(&source, at, span) {
                self.add_call(at, folder, span);
            }
        }
        self.callers.pop();
    }

    /// A source that reads a variable may name any module that fits it.
    fn folders(&mut self, source: &Expr, at: Position, span: Span) -> BTreeSet<String> {
        let values = Strings::new(&self.tree).of(source, at);
        let (workspace, mut folders) = (self.search.workspace, BTreeSet::new());
        for pattern in values.known.iter().chain(&values.open).filter(|it| is_local_source(it.start())) {
            let Some(Place { fixed, glob, is_bounded: true, .. }) = &pattern.place() else { continue };
            let top = path::resolve(self.tree.folder(at.module), fixed);
            match (top.filter(|top| workspace.kind(top) == Some(EntryKind::Folder)), glob) {
                (Some(folder), None) => _ = folders.insert(folder),
                (Some(top), Some(glob)) => {
                    let files = self.search.matching(&top, &format!("{}/*", glob.replace("**/", "")), &top);
                    let own = files.iter().filter(|it| is_configuration_file(path::file_name(&it.file)));
                    folders.extend(own.map(|it| path::parent(&it.file).to_owned()));
                }
                (None, _) if values.known.contains(pattern) => {
                    self.search.absent.insert(path::join(self.tree.folder(at.module), fixed));
                    let message =
                        format!("The module {} was not supplied.", source.as_text().unwrap_or("of this source"));
                    let remedy = "Put it where the source says, as seen from the stack's folder.";
                    self.diagnostics.push(Diagnostic::warning(Code::MissingModule, span, message, remedy));
                }
                (None, _) => {}
            }
        }
        let is_caller = |folder: &String| self.positions.get(folder).is_some_and(|it| self.callers.contains(it));
        folders.retain(|folder| source.as_text().is_some() || holds_module(workspace, folder) && !is_caller(folder));
        folders
    }

    fn add_call(&mut self, call: Position, folder: String, span: Span) {
        let known = self.positions.get(&folder).copied();
        if known.is_some_and(|module| self.callers.contains(&module)) {
            let message = format!("The module in {} includes itself.", path::relative(self.search.root, &folder));
            return self.diagnostics.push(Diagnostic::error(
                Code::ModuleCycle,
                span,
                message,
                "No module can call its caller.",
            ));
        }
        let (many, deep) = (limits::MODULES, limits::MODULE_DEPTH);
        let height = |tree: &Tree<'_>, module: usize| tree.modules.get(module).map_or(0, |it| it.height);
        let depth = self.callers.len() + known.map_or(0, |module| height(&self.tree, module));
        if self.has_given_up || depth > deep || self.tree.modules.len() > many {
            let message =
                format!("This leads to more than {many} local modules, or to ones nested more than {deep} deep.");
            let error = Diagnostic::error(
                Code::TooManyModules,
                span,
                message,
                "Look for a module that includes itself through a link.",
            );
            return self.diagnostics.extend((!std::mem::replace(&mut self.has_given_up, true)).then_some(error));
        }
        let module = known.unwrap_or(self.tree.modules.len());
        if known.is_none() {
            let config = input::read_child(self.search.workspace, &folder);
            self.tree.modules.push(Module::new(&folder, Cow::Owned(config), Some(span)));
            self.positions.insert(folder, module);
        }
        self.tree.modules.get_mut(module).into_iter().for_each(|it| it.calls.push(call));
        self.tree.calls.entry(call).or_default().push(module);
        if known.is_none() {
            self.add_calls(module);
        }
        let below = height(&self.tree, module) + 1;
        self.tree.modules.get_mut(call.module).into_iter().for_each(|it| it.height = it.height.max(below));
    }
}

/// The variable files in a folder and in those just below it, whether or not Terraform reads them unasked.
pub fn variable_files(workspace: &dyn Workspace, root: &str) -> Vec<String> {
    let entries = |folder: &str| {
        let names = workspace.list(folder).unwrap_or_default();
        Vec::from_iter(names.iter().map(|name| path::join(folder, name)))
    };
    let own = entries(root);
    let folders = own.iter().filter(|it| workspace.kind(it) == Some(EntryKind::Folder) && !holds_module(workspace, it));
    let below: Vec<String> = folders.flat_map(|folder| entries(folder)).collect();
    own.into_iter().chain(below).filter(|file| is_variable_file(path::file_name(file))).collect()
}

fn values(workspace: &dyn Workspace, root: &str) -> BTreeMap<String, Vec<Expr>> {
    let (mut values, mut room) = (BTreeMap::<_, Vec<_>>::new(), input::Room::default());
    for file in variable_files(workspace, root) {
        let text = room.read(workspace, &file).unwrap_or_default();
        // A JSON object reads as an expression.
        let is_json = file.to_lowercase().ends_with(".json");
        let object = is_json.then(|| hcl::read_expression(text.trim(), Span::default()).ok()).flatten();
        let body = (!is_json).then(|| hcl::read(Default::default(), &text, &mut Vec::new()).body);
        let entries = object.iter().filter_map(Expr::as_entries).flatten();
        let given = entries.filter_map(|entry| Some((entry.key.as_text()?, &entry.value)));
        for (name, value) in given.chain(body.iter().flat_map(Body::attributes).map(|it| (&*it.name, &it.value))) {
            values.entry(name.to_owned()).or_default().push(value.clone());
        }
    }
    values
}

//! Follows module sources from the root, and reads each local module that they may name.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::pattern::{PathGlob, Pattern};
use super::search::Search;
use super::strings::StringAnalysis;
use super::tree::{Position, ROOT, Tree};
use super::variable_files;
use crate::config::language::is_local_source;
use crate::config::{Config, Expr};
use crate::input::{self, holds_module, is_configuration_file};
use crate::source::{Code, Diagnostic, EntryKind, Span, limits, path};

pub fn read_tree<'a>(search: &mut Search<'_>, config: &'a Config, diagnostics: &mut Vec<Diagnostic>) -> Tree<'a> {
    let (root, sources) = (search.root, module_sources(config));
    let mut reader = Reader {
        tree: Tree::new(root, config, variable_files::values(search.workspace, root)),
        search,
        finished: BTreeMap::new(),
        callers: Vec::new(),
        has_hit_limit: false,
        diagnostics,
    };
    reader.add_calls(ROOT, root, sources);
    reader.tree
}

/// The index and the `source` of each module block.
fn module_sources(config: &Config) -> Vec<(usize, Expr)> {
    let calls = config.declarations.iter().enumerate().filter(|(_, declaration)| declaration.keyword() == "module");
    calls.filter_map(|(index, call)| Some((index, call.body.value("source")?.clone()))).collect()
}

struct Reader<'a, 'r, 's> {
    tree: Tree<'a>,
    search: &'r mut Search<'s>,
    /// The modules whose calls have all been followed, by folder.
    finished: BTreeMap<String, Finished>,
    /// The folders of the modules that lead to the current one, including its own.
    callers: Vec<String>,
    has_hit_limit: bool,
    diagnostics: &'r mut Vec<Diagnostic>,
}

#[derive(Clone, Copy)]
struct Finished {
    module: usize,
    /// How deeply the modules below it are nested.
    height: usize,
}

impl Reader<'_, '_, '_> {
    /// Returns how deeply the modules below this one are nested.
    fn add_calls(&mut self, module: usize, folder: &str, sources: Vec<(usize, Expr)>) -> usize {
        let mut height = 0;
        self.callers.push(folder.to_owned());
        for (declaration, source) in sources {
            let (at, span) = (Position { module, declaration }, self.tree.span(module, source.span));
            for called in self.called_folders(folder, &source, at, span) {
                if self.may_call(&called, span) {
                    height = height.max(1 + self.add_call(at, &source, called, span));
                }
            }
        }
        self.callers.pop();
        height
    }

    /// A source that reads a variable may name any module that matches it.
    fn called_folders(&mut self, own_folder: &str, source: &Expr, at: Position, span: Span) -> BTreeSet<String> {
        let values = StringAnalysis::new(&self.tree).of(source, at);
        let (workspace, mut folders) = (self.search.workspace, BTreeSet::new());
        let is_local = |pattern: &&Pattern| is_local_source(pattern.start());
        for pattern in values.known.iter().chain(&values.open).filter(is_local) {
            let Some(PathGlob { fixed, glob, is_bounded: true, .. }) = &pattern.as_path() else { continue };
            let top = path::resolve(own_folder, fixed);
            match (top.filter(|top| workspace.kind(top) == Some(EntryKind::Folder)), glob) {
                (Some(folder), None) => _ = folders.insert(folder),
                (Some(top), Some(glob)) => {
                    let matches = self.search.matching(&top, &format!("{}/*", glob.replace("**/", "")), &top);
                    let files = matches
                        .iter()
                        .map(|found| &found.file)
                        .filter(|file| is_configuration_file(path::file_name(file)));
                    folders.extend(files.map(|file| path::parent(file).to_owned()));
                }
                (None, _) if values.known.contains(pattern) => {
                    self.search.absent.insert(path::join(own_folder, fixed));
                    let message = format!(
                        "The module {} was not supplied.",
                        source.as_text().unwrap_or("that this source names")
                    );
                    let remedy = "Put it where the source says, starting from the stack's folder.";
                    self.diagnostics.push(Diagnostic::warning(Code::MissingModule, span, message, remedy));
                }
                (None, _) => {}
            }
        }
        if source.as_text().is_none() {
            folders.retain(|folder| holds_module(workspace, folder) && !self.callers.contains(folder));
        }
        folders
    }

    /// Reports a call that makes a cycle or passes a limit.
    fn may_call(&mut self, folder: &String, span: Span) -> bool {
        if self.callers.contains(folder) {
            let message = format!("The module in {} includes itself.", path::relative(self.search.root, folder));
            let remedy = "Remove this call. A module cannot call itself, directly or through other modules.";
            self.diagnostics.push(Diagnostic::error(Code::ModuleCycle, span, message, remedy));
            return false;
        }
        let (max_count, max_depth) = (limits::MODULES, limits::MODULE_DEPTH);
        let depth = self.callers.len() + self.finished.get(folder).map_or(0, |finished| finished.height);
        if !self.has_hit_limit && (depth > max_depth || self.tree.modules.len() > max_count) {
            let message = format!(
                "This leads to more than {max_count} local modules, or to ones nested more than {max_depth} deep."
            );
            let remedy = "Look for a module that includes itself through a link.";
            self.diagnostics.push(Diagnostic::error(Code::TooManyModules, span, message, remedy));
            self.has_hit_limit = true;
        }
        !self.has_hit_limit
    }

    /// Returns how deeply the modules below the called one are nested.
    fn add_call(&mut self, at: Position, source: &Expr, folder: String, span: Span) -> usize {
        if let Some(&Finished { module, height }) = self.finished.get(&folder) {
            self.tree.add_call(at, source, module);
            return height;
        }
        let config = input::read_child(self.search.workspace, &folder);
        let sources = module_sources(&config);
        let module = self.tree.add_module(&folder, Cow::Owned(config), Some(span));
        // The sources in the new module may read the arguments of this call.
        self.tree.add_call(at, source, module);
        let height = self.add_calls(module, &folder, sources);
        self.finished.insert(folder, Finished { module, height });
        height
    }
}

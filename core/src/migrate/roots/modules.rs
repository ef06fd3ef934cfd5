//! The edited copies of a stack's modules, and their files. A module with several calls can be edited for just one.

use std::collections::{BTreeMap, BTreeSet};

use super::syntax::{self, EditError, EditResult};
use crate::config::{Body, Config, Declaration, Kind};
use crate::hcl::write;
use crate::input::is_configuration_file;
use crate::migrate::stack::{DeclarationId, ROOT, Stack};
use crate::migrate::text::quoted;
use crate::source::{Comments, Content, Span, path};

type Files = BTreeMap<String, Content>;

pub struct EditedModules<'a> {
    stack: &'a Stack,
    /// The module of each edited call. Declarations are only appended, so their positions stay valid.
    configs: BTreeMap<usize, Config>,
    dropped: BTreeSet<DeclarationId>,
}

impl<'a> EditedModules<'a> {
    pub fn new(stack: &'a Stack) -> Self {
        Self { stack, configs: BTreeMap::new(), dropped: BTreeSet::new() }
    }

    /// The module of a call, which counts as edited from now on.
    pub fn config(&mut self, call: usize) -> &mut Config {
        self.configs.entry(call).or_insert_with(|| self.stack.calls[call].config().clone())
    }

    pub fn body(&mut self, id: DeclarationId) -> EditResult<&mut Body> {
        self.config(id.call).declarations.get_mut(id.position).map(|declaration| &mut declaration.body).ok_or(EditError)
    }

    pub fn add(&mut self, call: usize, kind: Kind, body: Body) {
        self.config(call).declarations.push(Declaration {
            kind,
            body,
            span: Span::default(),
            comments: Comments::default(),
        });
    }

    pub fn drop_declaration(&mut self, id: DeclarationId) {
        self.config(id.call);
        self.dropped.insert(id);
    }

    /// Drops the `moved` and `import` blocks of the root and of each edited module.
    pub fn drop_moves_and_imports(&mut self) {
        self.config(ROOT);
        for (&call, config) in &self.configs {
            let declarations = config.declarations.iter().enumerate();
            let found = declarations.filter(|(_, declaration)| matches!(declaration.kind, Kind::Moved | Kind::Import));
            self.dropped.extend(found.map(|(position, _)| DeclarationId { call, position }));
        }
    }

    /// All the files of the stack, with each edited module written again.
    pub fn into_files(mut self) -> EditResult<Files> {
        let folders = self.choose_folders();
        self.update_sources(&folders)?;
        let mut files = self.stack.files.clone();
        for (call, folder) in folders {
            let original = &self.stack.calls[call].folder;
            if folder != *original {
                let copies = files_in(&self.stack.files, original)
                    .map(|(file, content)| (path::join(&folder, file), content.clone()));
                files.extend(copies);
            }
            let is_replaced = |file: &&str| !file.contains('/') && is_configuration_file(file);
            let replaced = files_in(&files, &folder).map(|(file, _)| file).filter(is_replaced);
            for file in Vec::from_iter(replaced.map(|file| path::join(&folder, file))) {
                files.remove(&file);
            }
            let (mut config, mut positions) = (std::mem::take(self.config(call)), 0..);
            let is_kept = |position| !self.dropped.contains(&DeclarationId { call, position });
            config.declarations.retain(|_| positions.next().is_some_and(is_kept));
            let written = write::files(&config, true).into_iter();
            files.extend(written.map(|(name, text)| (path::join(&folder, &name), Content::Text(text))));
        }
        Ok(files)
    }

    /// The folder of each call whose module is written again: the root, the edited calls and their callers.
    /// A module with several calls is copied to a sibling folder.
    fn choose_folders(&mut self) -> BTreeMap<usize, String> {
        let (stack, mut folders) = (self.stack, BTreeMap::from([(ROOT, String::new())]));
        // In reverse order, each caller is visited after the calls that it makes.
        for (position, call) in stack.calls.iter().rev() {
            if let Some(caller) = call.caller.filter(|_| self.configs.contains_key(&position)) {
                let folder =
                    if call.shares_module() { format!("{}_call{position}", call.folder) } else { call.folder.clone() };
                folders.insert(position, folder);
                self.config(caller.call);
            }
        }
        folders
    }

    /// Points the `module` blocks of the rewritten modules at the folders of their calls.
    fn update_sources(&mut self, folders: &BTreeMap<usize, String>) -> EditResult {
        let stack = self.stack;
        for (position, call) in stack.calls.iter() {
            if let Some((block, from)) = call.caller.and_then(|block| Some((block, folders.get(&block.call)?))) {
                let relative = path::relative(from, folders.get(&position).unwrap_or(&call.folder));
                let source = if relative.starts_with("../") { relative } else { format!("./{relative}") };
                syntax::set(self.body(block)?, "source", &quoted(&source))?;
            }
        }
        Ok(())
    }
}

/// The files in a folder and its subfolders, by their paths from that folder.
fn files_in<'a>(files: &'a Files, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a Content)> {
    let with_prefix = files.range(folder.to_owned()..).take_while(move |(file, _)| file.starts_with(folder));
    with_prefix.filter_map(move |(file, content)| Some((path::below(file, folder)?, content)))
}

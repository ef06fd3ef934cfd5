//! The workspace as `terragrunt stack generate` would leave it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::eval::Value;
use crate::source::{EntryKind, Workspace, path};

pub const VALUES_FILE: &str = "terragrunt.values.hcl";

/// A generated folder replaces an earlier copy, as it does when Terragrunt runs a stack.
pub struct GeneratedWorkspace<'a> {
    base: &'a dyn Workspace,
    /// For each generated folder, the folder of `base` that is copied there.
    copies: RefCell<BTreeMap<String, String>>,
    /// The content of each generated [`VALUES_FILE`], by its folder.
    values: RefCell<BTreeMap<String, Value>>,
}

impl<'a> GeneratedWorkspace<'a> {
    pub fn new(base: &'a dyn Workspace) -> Self {
        Self { base, copies: RefCell::default(), values: RefCell::default() }
    }

    pub fn copy_folder(&self, source: &str, destination: &str) {
        let source = self.original(source);
        self.copies.borrow_mut().insert(destination.to_owned(), source);
    }

    pub fn write_values(&self, folder: &str, values: Value) {
        self.values.borrow_mut().insert(folder.to_owned(), values);
    }

    /// `None` unless this is the path of a values file that was written here.
    pub fn values_at(&self, file: &str) -> Option<Value> {
        self.values.borrow().get(path::parent(file)).filter(|_| path::file_name(file) == VALUES_FILE).cloned()
    }

    /// Whether something was at this path before anything was generated here.
    pub fn was_there(&self, place: &str) -> bool {
        self.base.kind(place).is_some()
    }

    /// The path in the base workspace that has the content of this one.
    pub fn original(&self, place: &str) -> String {
        self.sources(place)
            .into_iter()
            .find(|source| self.base.kind(source).is_some())
            .unwrap_or_else(|| place.to_owned())
    }

    /// The paths that would be copied to this one, the last to be copied first.
    fn sources(&self, place: &str) -> Vec<String> {
        let copies = self.copies.borrow();
        let source = |folder| Some(path::join(copies.get(folder)?, path::below(place, folder)?));
        path::ancestors(place).filter_map(source).collect()
    }

    /// The names in a folder that lead to generated folders.
    fn generated_names(&self, folder: &str) -> BTreeSet<String> {
        let (copies, prefix) =
            (self.copies.borrow(), if folder.is_empty() { String::new() } else { format!("{folder}/") });
        let inside = copies.range(prefix.clone()..).map_while(|(place, _)| place.strip_prefix(&prefix));
        inside.filter_map(|rest| path::parts(rest).next()).map(str::to_owned).collect()
    }
}

impl Workspace for GeneratedWorkspace<'_> {
    fn kind(&self, place: &str) -> Option<EntryKind> {
        self.base
            .kind(&self.original(place))
            .or_else(|| self.values_at(place).map(|_| EntryKind::File))
            .or_else(|| (!self.generated_names(place).is_empty()).then_some(EntryKind::Folder))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let mut names = self.generated_names(folder);
        names.extend(self.sources(folder).iter().filter_map(|source| self.base.list(source).ok()).flatten());
        match self.base.list(folder) {
            Err(cause) if names.is_empty() => return Err(cause),
            own => names.extend(own.unwrap_or_default()),
        }
        Ok(names.into_iter().collect())
    }

    fn read(&self, file: &str, limit: usize) -> Result<Vec<u8>, String> {
        self.base.read(&self.original(file), limit)
    }

    fn follow_links(&self, place: &str) -> String {
        self.base.follow_links(place)
    }
}

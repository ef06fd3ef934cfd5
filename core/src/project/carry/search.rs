//! Finds the files that a pattern matches, and marks those that must not be copied unless the user asks.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::input::is_configuration_file;
use crate::project::folders::names_in;
use crate::project::overwrite::RECORD_FILE;
use crate::source::private::{self, is_private};
use crate::source::{EntryKind, Workspace, limits, path};

/// How many entries may be looked at. Most of them are not copied.
const MAX_STEPS: usize = 10 * limits::CARRIED_FILES;

pub struct Search<'a> {
    pub workspace: &'a dyn Workspace,
    pub root: &'a str,
    /// The files and folders that the configuration names but that do not exist. A path may contain `..`.
    pub absent: BTreeSet<String>,
    steps: usize,
    /// The results of [`Self::matching`], by its arguments.
    cache: BTreeMap<[String; 3], Rc<[Match]>>,
}

#[derive(Clone)]
pub struct Match {
    /// This is a folder only if there is a caution against searching it.
    pub file: String,
    pub caution: Option<Caution>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caution {
    Private,
    /// Only a link out of the folder leads to it.
    Linked,
    /// It is the `.git` entry of a repository.
    Git,
}

impl<'a> Search<'a> {
    pub fn new(workspace: &'a dyn Workspace, root: &'a str) -> Self {
        Self { workspace, root, absent: BTreeSet::new(), steps: 0, cache: BTreeMap::new() }
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps > MAX_STEPS
    }

    /// A link needs no caution if it leads into the root's folder or into `boundary`.
    pub fn one(&self, file: &str, boundary: &str) -> Match {
        let target = self.workspace.follow_links(file);
        // A file that cannot be read is judged by its name alone.
        let opening = || self.workspace.read(file, private::OPENING_BYTES).unwrap_or_default();
        let caution = if self.is_linked(&target, boundary) {
            Some(Caution::Linked)
        } else {
            let is_checked = !is_configuration_file(path::file_name(file));
            (is_checked && (is_private(file, &opening()) || target != file && is_private(&target, &opening())))
                .then_some(Caution::Private)
        };
        Match { file: file.to_owned(), caution }
    }

    /// The files below `top` whose paths from there match the glob.
    pub fn matching(&mut self, top: &str, glob: &str, boundary: &str) -> Rc<[Match]> {
        let key = [top, glob, boundary].map(str::to_owned);
        if let Some(found) = self.cache.get(&key) {
            self.steps += found.len() / 64;
            return Rc::clone(found);
        }
        let found: Rc<[Match]> = self.walk(top, glob, boundary, false).into();
        self.cache.insert(key, Rc::clone(&found));
        found
    }

    /// Like [`Self::matching`], but it follows every link.
    pub fn through_links(&mut self, top: &str, glob: &str) -> Vec<Match> {
        self.walk(top, glob, top, true)
    }

    fn walk(&mut self, top: &str, glob: &str, boundary: &str, follows_links: bool) -> Vec<Match> {
        let (mut found, mut pending) = (Vec::new(), vec![String::new()]);
        while let Some(relative) = pending.pop().filter(|_| !self.is_exhausted()) {
            // A link to a folder above gives endless new paths, until the file system stops following it.
            self.steps += if path::parts(&relative).count() > limits::MODULE_DEPTH { MAX_STEPS } else { 1 };
            let entry = path::join(top, &relative);
            match self.workspace.kind(&entry) {
                Some(EntryKind::File) if !relative.is_empty() && fast_glob::glob_match(glob, &relative) => {
                    found.push(self.one(&entry, boundary));
                }
                Some(EntryKind::Folder) if may_hold(glob, &relative) => {
                    if !follows_links && self.is_linked(&self.workspace.follow_links(&entry), boundary) {
                        found.push(Match { file: entry, caution: Some(Caution::Linked) });
                        continue;
                    }
                    let names = names_in(self.workspace, &entry);
                    let is_earlier_output = !relative.is_empty() && names.iter().any(|name| name == RECORD_FILE);
                    // The `.git` of the root's own folder is not part of what the module deploys.
                    let is_root = entry == self.root;
                    for name in names.iter().rev() {
                        let inner = path::join(&relative, name);
                        if !is_tool_entry(name) && !is_earlier_output || follows_links && name == ".git" && !is_root {
                            pending.push(inner);
                        } else if name == ".git" && !is_root && (glob.ends_with("**") || glob.ends_with("**/*")) {
                            found.push(Match { file: path::join(top, &inner), caution: Some(Caution::Git) });
                        }
                    }
                }
                _ => {}
            }
        }
        found
    }

    fn is_linked(&self, target: &str, boundary: &str) -> bool {
        let holds = |folder: &str| path::below(target, folder).is_some();
        [self.root, boundary].into_iter().all(|folder| !holds(folder) && !holds(&self.workspace.follow_links(folder)))
    }
}

/// Whether Git, Terraform or a similar tool keeps its own data under this name.
pub fn is_tool_entry(name: &str) -> bool {
    matches!(name, ".git" | ".terraform" | ".terragrunt-cache" | "cdktf.out" | RECORD_FILE)
}

/// Whether a file in this folder, or below it, may match.
fn may_hold(glob: &str, folder: &str) -> bool {
    let mut wanted = glob.split('/');
    for part in path::parts(folder) {
        match wanted.next() {
            // Braces may hold a slash.
            Some(next) if next.contains("**") || next.contains('{') && !next.contains('}') => return true,
            Some(next) if fast_glob::glob_match(next, part) => {}
            _ => return false,
        }
    }
    wanted.next().is_some()
}

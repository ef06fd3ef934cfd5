//! Finds the files that a pattern matches, and tells those that must not go along unasked.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::input::is_configuration_file;
use crate::project::overwrite::RECORD_FILE;
use crate::source::private::{self, is_private};
use crate::source::{EntryKind, Workspace, limits, path};

/// Entries that are looked at. Most are not carried.
const MOST_STEPS: usize = 10 * limits::CARRIED_FILES;

pub struct Search<'a> {
    pub workspace: &'a dyn Workspace,
    pub root: &'a str,
    /// The files and folders that are named and not there. A path may have `..` in it.
    pub absent: BTreeSet<String>,
    steps: usize,
    known: BTreeMap<[String; 3], Rc<[Match]>>,
}

#[derive(Clone)]
pub struct Match {
    /// It is a folder only if that was not searched.
    pub file: String,
    pub caution: Option<Caution>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caution {
    Private,
    /// Only a link out of the folder leads to it.
    Linked,
    /// It is a repository's own.
    OfTools,
}

impl<'a> Search<'a> {
    pub fn new(workspace: &'a dyn Workspace, root: &'a str) -> Self {
        Self { workspace, root, absent: BTreeSet::new(), steps: 0, known: BTreeMap::new() }
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps > MOST_STEPS
    }

    /// A link may lead anywhere in the root's folder or in `home`.
    pub fn one(&self, file: &str, home: &str) -> Match {
        let target = self.workspace.follow_links(file);
        let opening = || self.workspace.read(file, private::OPENING_BYTES).unwrap_or_default();
        let caution = if self.is_linked(&target, home) {
            Some(Caution::Linked)
        } else {
            let is_checked = !is_configuration_file(path::file_name(file));
            (is_checked && (is_private(file, &opening()) || target != file && is_private(&target, &opening())))
                .then_some(Caution::Private)
        };
        Match { file: file.to_owned(), caution }
    }

    /// The files below `top` whose paths from there match.
    pub fn matching(&mut self, top: &str, glob: &str, home: &str) -> Rc<[Match]> {
        let key = [top, glob, home].map(str::to_owned);
        if let Some(found) = self.known.get(&key) {
            self.steps += found.len() / 64;
            return Rc::clone(found);
        }
        let found: Rc<[Match]> = self.walk(top, glob, home, false).into();
        self.known.insert(key, Rc::clone(&found));
        found
    }

    /// As [`Self::matching`], through every link.
    pub fn through_links(&mut self, top: &str, glob: &str) -> Vec<Match> {
        self.walk(top, glob, top, true)
    }

    fn walk(&mut self, top: &str, glob: &str, home: &str, follows_links: bool) -> Vec<Match> {
        let (mut found, mut pending) = (Vec::new(), vec![String::new()]);
        while let Some(place) = pending.pop().filter(|_| !self.is_exhausted()) {
            // A link to a folder above gives ever new paths, until the file system stops following it.
            self.steps += if path::parts(&place).count() > limits::MODULE_DEPTH { MOST_STEPS } else { 1 };
            let entry = path::join(top, &place);
            match self.workspace.kind(&entry) {
                Some(EntryKind::File) if !place.is_empty() && fast_glob::glob_match(glob, &place) => {
                    found.push(self.one(&entry, home));
                }
                Some(EntryKind::Folder) if may_hold(glob, &place) => {
                    if !follows_links && self.is_linked(&self.workspace.follow_links(&entry), home) {
                        found.push(Match { file: entry, caution: Some(Caution::Linked) });
                        continue;
                    }
                    let names = self.workspace.list(&entry).unwrap_or_default();
                    let is_result = !place.is_empty() && names.iter().any(|name| name == RECORD_FILE);
                    // Those of the module's own folder are no part of what it deploys.
                    let is_own = entry == self.root;
                    for name in names.iter().rev() {
                        let inner = path::join(&place, name);
                        if !is_of_tools(name) && !is_result || follows_links && name == ".git" && !is_own {
                            pending.push(inner);
                        } else if name == ".git" && !is_own && (glob.ends_with("**") || glob.ends_with("**/*")) {
                            found.push(Match { file: path::join(top, &inner), caution: Some(Caution::OfTools) });
                        }
                    }
                }
                _ => {}
            }
        }
        found
    }

    fn is_linked(&self, target: &str, home: &str) -> bool {
        let holds = |folder: &str| path::below(target, folder).is_some();
        [self.root, home].into_iter().all(|folder| !holds(folder) && !holds(&self.workspace.follow_links(folder)))
    }
}

pub fn is_of_tools(name: &str) -> bool {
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

//! Decides where opened or dropped files go.

use std::collections::BTreeSet;
use std::rc::Rc;

use twinform_core::api::files::{FileRole, Layout};
use twinform_core::api::path;

use super::step::Writes;
use super::{File, OpenedFiles, Pane, Privacy, Step, Timeline, Workspace, listed};
use crate::protocol::{BlueChoice, Slot, is_reserved};

/// How many levels above the source's folder a missing file may be.
const MOST_LEVELS: usize = 8;

pub enum Received {
    /// The files are a source of their own, and have this new workspace.
    NewWorkspace(Box<Workspace>),
    Added(Rc<Step>),
}

impl Workspace {
    /// `absent` has the paths that the source refers to but that do not exist.
    pub fn receive(&mut self, opened_files: &OpenedFiles, absent: &BTreeSet<String>) -> Received {
        let mut apart = Self::of_files(opened_files.files(), "");
        let is_apart = match opened_files.sole_folder() {
            Some(folder) => apart.select_topmost_folder() && !self.takes_folder(folder, &apart, absent),
            None => opened_files
                .loose_layout()
                .is_some_and(|layout| self.is_spare() || layout != self.layout() || layout == Layout::Synthesized),
        };
        if is_apart {
            return Received::NewWorkspace(apart.with_preferences_of(self).into());
        }

        let mut tops = BTreeSet::new();
        tops.extend(opened_files.0.iter().filter_map(|(path, _)| path::parts(path).next()));
        let mut absent = Vec::from_iter(absent.iter().cloned());
        absent.retain(|path| path::parts(path).any(|part| tops.contains(part)));
        self.make_room_above(&mut absent);
        let absent = Vec::from_iter(absent.iter().filter_map(|path| path::resolve("", path)));
        let mut placement = Placement::default();
        for top in tops {
            let files = Vec::from_iter(apart.tree.below(top));
            let home = match files.as_slice() {
                [(name, file)] if *name == top => self.home_of_file(top, file, &absent),
                _ => self.home_of_folder(top, &apart, &absent),
            };
            placement.add(self, &home, top, &files);
        }

        let (label, writes) = (placement.label(), placement.writes);
        let (earlier, mut blue) = (self.choices.clone(), None);
        for (path, file) in writes.iter().filter(|(path, _)| apart.tree.get(path::file_name(path)).is_some()) {
            let role = match Slot::of(path) {
                Some(Slot::Plan) => Some(FileRole::Plan),
                _ => file.as_ref().and_then(|file| file.role(path)),
            };
            blue = role.and_then(|role| self.select_in_view(path, role)).or(blue);
        }
        Received::Added(match blue {
            Some(blue) => self.change_blue(label, writes, blue, earlier),
            None => self.change_with_choices(label, writes, earlier),
        })
    }

    /// Selects the topmost folder that can be converted. Returns whether there is one.
    fn select_topmost_folder(&mut self) -> bool {
        let topmost = self.tree.inputs().into_keys().min_by_key(|input| path::parts(input).count()).map(str::to_owned);
        topmost
            .inspect(|folder| {
                *self =
                    Self::of_files(self.tree.iter().map(|(path, file)| (path.clone(), file.clone())).collect(), folder)
            })
            .is_some()
    }

    /// Whether a folder that could be converted is really a part of this source, such as `modules` or `lib`.
    fn takes_folder(&self, name: &str, opened: &Self, absent: &BTreeSet<String>) -> bool {
        let is_entry =
            |path: &String| Layout::marks_project(path) || path::file_name(path) == opened.layout().main_file();
        let is_part = match opened.layout() {
            Layout::Module => {
                opened.folder != name && self.tree.below(&path::join(&self.folder, name)).next().is_some()
            }
            Layout::Synthesized | Layout::Units => false,
            code => code == self.layout() && !opened.tree.iter().any(|(path, _)| is_entry(path)),
        };
        is_part && !self.is_spare() || absent.iter().any(|path| home_for(name, opened, path).is_some())
    }

    /// Moves all files into parent folders, until none of these paths leads out of the tree.
    fn make_room_above(&mut self, absent: &mut [String]) {
        let prefixes = (0..MOST_LEVELS).map(|levels| ["parent"].repeat(levels).join("/"));
        let fitting = |prefix: &String| absent.iter().all(|path| path::resolve(prefix, path).is_some());
        let Some(prefix) = prefixes.into_iter().find(fitting).filter(|prefix| !prefix.is_empty()) else { return };
        let prefix = if self.folder.is_empty() { path::join(path::parent(&prefix), "source") } else { prefix };
        absent.iter_mut().for_each(|path| *path = path::join(&prefix, path));
        self.relocate("", &prefix);
    }

    fn home_of_folder(&self, name: &str, opened: &Self, absent: &[String]) -> String {
        let missed = absent.iter().find_map(|path| home_for(name, opened, path));
        missed.unwrap_or_else(|| self.folder.clone())
    }

    /// The folder for a single file that was opened without a folder.
    fn home_of_file(&self, name: &str, file: &File, absent: &[String]) -> String {
        let (role, is_migrating) = (file.role(name), self.pane == Pane::Migration);
        let same_name = self.tree.iter().filter(|(path, _)| path::file_name(path) == name);
        let (missing, present): (Vec<_>, Vec<_>) = same_name.partition(|(_, file)| file.content.is_none());
        let present = Vec::from_iter(present.into_iter().filter(|(path, _)| !is_reserved(path)));
        let here = path::join(&self.folder, name);
        let missed = absent.iter().filter(|path| path::file_name(path) == name).min_by_key(|path| **path != here);
        let slot = match role {
            Some(FileRole::State) if is_migrating => Some(Slot::State),
            Some(FileRole::Plan) if is_migrating => Some(Slot::Plan),
            // Terraform treats a file with this name as the folder's own state, which must go into a download.
            Some(FileRole::State) if name.ends_with(".tfstate") => None,
            Some(FileRole::State | FileRole::Plan) => Some(Slot::Record),
            Some(FileRole::StackResources) => Some(Slot::Listing),
            Some(FileRole::Estimate) if name.contains("blue") => Some(Slot::BlueEstimate),
            Some(FileRole::Estimate) => Some(Slot::GreenEstimate),
            Some(FileRole::Prices) => Some(Slot::Prices),
            Some(FileRole::Verdicts) => Some(Slot::Verdicts),
            Some(FileRole::Template) => None,
            // A failed command leaves an empty or truncated file. It must replace the attachment, or the old one would
            // be taken for it.
            None => Slot::ALL.into_iter().find(|slot| {
                is_migrating != (*slot == Slot::Record)
                    && self.attached(*slot).is_some_and(|(path, _)| path::file_name(path) == name)
            }),
        };
        let path = match (missing.as_slice(), slot, present.as_slice()) {
            _ if self.is_source(&here) => &here,
            (_, Some(Slot::Plan), _) => return Slot::Plan.folder(&self.folder),
            ([(only, _)], ..) if !Slot::has(only) => only,
            (_, Some(slot), _) if is_migrating => return slot.folder(&self.folder),
            _ if let Some(missed) = missed => missed,
            _ if self.tree.get(&here).is_some() => &here,
            (_, Some(slot), _) => return slot.folder(&self.folder),
            (_, _, [(only, _)]) if role.is_none() => only,
            _ => &here,
        };
        path::parent(path).to_owned()
    }

    /// Selects the file in the graph or the migration. Returns the new blue, if the file becomes blue.
    fn select_in_view(&mut self, path: &str, role: FileRole) -> Option<BlueChoice> {
        let (choices, is_migrating) = (&mut self.choices, self.pane == Pane::Migration);
        let is_beside = |other: &str| Slot::has(other) && path::parent(other) == path::parent(path);
        match (role, &choices.migration.blue) {
            (FileRole::Plan, _) if is_migrating => {
                let checked_phase = choices.timeline.phase.clone();
                choices.timeline = Timeline { checked_phase, checked_run: None, ..choices.timeline.clone() };
            }
            (FileRole::State | FileRole::Plan, _) if !is_migrating => {
                (choices.record, self.pane) = (Some(path.to_owned()), Pane::Graph);
            }
            (FileRole::State, Some(BlueChoice::Path(old))) if is_beside(old) => {
                return Some(BlueChoice::Path(path.to_owned()));
            }
            (FileRole::Template, blue) if is_migrating || blue.is_none() => {
                return Some(BlueChoice::Path(path.to_owned()));
            }
            _ => {}
        }
        None
    }
}

/// The writes that add opened files to a workspace, and the names to report to the user.
#[derive(Default)]
struct Placement {
    writes: Writes,
    added: Vec<String>,
    replaced: Vec<String>,
    left_out: Vec<String>,
}

impl Placement {
    /// Puts the opened file or folder `top`, which consists of `files`, into the folder `home`.
    fn add(&mut self, workspace: &Workspace, home: &str, top: &str, files: &[(&String, &File)]) {
        let destination = path::join(home, top);
        let is_slot = Slot::has(&destination);
        if is_slot && self.writes.iter().any(|(other, _)| path::parent(other) == home) {
            return self.left_out.push(top.to_owned());
        }
        let exists = |path: &str| workspace.tree.get(path).is_some_and(|file| file.content.is_some());
        let displaced = workspace.tree.below(home).find(|(old, _)| is_slot && path::parent(old) == home && exists(old));
        if let Some(old) = displaced.map(|(old, _)| path::file_name(old)).filter(|old| *old != top) {
            self.replaced.push(format!("{old} with {top}"));
        } else if files.iter().any(|(path, _)| exists(&path::join(home, path))) {
            self.replaced.push(workspace.name_of(&destination));
        } else {
            self.added.push(workspace.name_of(&destination));
        }
        for &(path, file) in files {
            let path = path::join(home, path);
            // A file in the slot of a state or a plan may be a truncated one, so it is private too.
            let is_record = matches!(Slot::of(&path), Some(Slot::State | Slot::Plan | Slot::Record));
            let privacy = if is_record { Privacy::Private } else { file.privacy };
            // A reload may come before the first result names the state, and the page must still ask for it then.
            let is_own_state = path::parent(&path) == workspace.folder() && file.role(&path) == Some(FileRole::State);
            let file = File { is_needed: is_slot || is_own_state || file.is_needed, privacy, ..file.clone() }
                .classified(&path);
            self.writes.push((path, Some(file)));
        }
    }

    fn label(&self) -> String {
        let sentences = [
            ("Added", &self.added),
            ("Replaced", &self.replaced),
            ("Only one file of each kind can be used, so the page left out", &self.left_out),
        ];
        let sentences = sentences.into_iter().filter(|(_, names)| !names.is_empty());
        Vec::from_iter(sentences.map(|(opening, names)| format!("{opening} {}.", listed(names.clone())))).join(" ")
    }
}

/// The folder that must contain the opened folder `name`, for the path `absent` to exist.
fn home_for(name: &str, opened: &Workspace, absent: &str) -> Option<String> {
    let parts = Vec::from_iter(path::parts(absent));
    (0..parts.len()).rev().filter_map(|at| parts.split_at_checked(at)).find_map(|(home, rest)| {
        (rest.first() == Some(&name) && opened.tree.below(&rest.join("/")).next().is_some()).then(|| home.join("/"))
    })
}

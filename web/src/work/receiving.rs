//! Finds the place for files that the user has opened or dropped.

use std::collections::BTreeSet;
use std::rc::Rc;

use twinform_core::api::files::{FileRole, Layout, role_of_file};
use twinform_core::api::path;

use super::history::Writes;
use super::{Content, File, Origin, Pane, Privacy, Step, Timeline, Workspace};
use crate::protocol::{BlueChoice, Slot};

/// How far above the source's folder a missed file may lie.
const MOST_LEVELS: usize = 8;

/// A path starts with the name of the chosen folder, if the file was in one.
#[derive(Default)]
pub struct Arrival(pub Vec<(String, Content)>);

pub enum Received {
    /// The files are a source of their own.
    Apart(Box<Workspace>),
    Joined(Rc<Step>),
}

impl Arrival {
    /// The name of the folder, if one folder is all that was chosen.
    pub fn sole_folder(&self) -> Option<&str> {
        let mut folders = self.0.iter().map(|(place, _)| place.split_once('/').map(|(folder, _)| folder));
        let first = folders.next()?;
        first.filter(|_| folders.all(|other| other == first))
    }

    pub(super) fn files(&self) -> Vec<(String, File)> {
        let file =
            |(place, content): &(String, Content)| (place.clone(), File::new(place, content.clone(), Origin::Opened));
        self.0.iter().map(file).collect()
    }

    /// The layout of the sources that came in no folder. Code that does not use the library is none.
    fn loose_layout(&self) -> Option<Layout> {
        let loose = self.0.iter().filter(|(place, _)| !place.contains('/'));
        let layouts = loose.filter_map(|(place, content)| {
            Layout::of_file(place).filter(|layout| !layout.is_code() || Layout::uses_library(content.bytes()))
        });
        layouts.min()
    }
}

impl Workspace {
    /// `absent` has the paths that the source names in vain.
    pub fn receive(&mut self, arrival: &Arrival, absent: &BTreeSet<String>) -> Received {
        let mut apart = Self::of_files(arrival.files(), "");
        let is_apart = match arrival.sole_folder() {
            Some(folder) => apart.enter_topmost() && !self.takes_folder(folder, &apart, absent),
            None => arrival
                .loose_layout()
                .is_some_and(|layout| self.is_spare() || layout != self.layout() || layout == Layout::Synthesized),
        };
        if is_apart {
            return Received::Apart(apart.following(self).into());
        }

        let tops = BTreeSet::from_iter(arrival.0.iter().filter_map(|(place, _)| path::parts(place).next()));
        let mut absent = Vec::from_iter(absent.iter().cloned());
        absent.retain(|place| path::parts(place).any(|part| tops.contains(part)));
        self.make_room_above(&mut absent);
        let absent = Vec::from_iter(absent.iter().filter_map(|place| path::resolve("", place)));
        let (mut writes, mut added, mut replaced, mut left_out) = (Writes::new(), Vec::new(), Vec::new(), Vec::new());
        for top in tops {
            let files = Vec::from_iter(apart.tree.below(top));
            let home = match files.as_slice() {
                [(name, file)] if *name == top => self.home_of_file(top, file, &absent),
                _ => self.home_of_folder(top, &apart, &absent),
            };
            let is_slot = Slot::has(&path::join(&home, top));
            if is_slot && writes.iter().any(|(other, _)| path::parent(other) == home) {
                left_out.push(top.to_owned());
                continue;
            }
            let is_there = |place: &str| self.tree.get(place).is_some_and(|file| file.content.is_some());
            let displaced = self.tree.below(&home).find(|(it, _)| is_slot && path::parent(it) == home && is_there(it));
            match displaced.map(|(place, _)| path::file_name(place)).filter(|old| *old != top) {
                Some(old) => replaced.push(format!("{old} with {top}")),
                None => {
                    let has_old = files.iter().any(|(place, _)| is_there(&path::join(&home, place)));
                    if has_old { &mut replaced } else { &mut added }.push(self.name_of(&path::join(&home, top)));
                }
            }
            for (place, file) in files {
                let place = path::join(&home, place);
                let is_needed = is_slot || file.is_needed;
                // What stands in for a state or a plan may be a part of one.
                let is_record = matches!(Slot::of(&place), Some(Slot::State | Slot::Plan | Slot::Record));
                let privacy = if is_record { Privacy::Private } else { file.privacy };
                writes.push((place.clone(), Some(File { is_needed, privacy, ..file.clone() }.at(&place))));
            }
        }
        let sentences = [
            ("Added", added),
            ("Replaced", replaced),
            ("Only one file of a kind is used, so the page left out", left_out),
        ];
        let sentences = sentences.into_iter().filter(|(_, names)| !names.is_empty());
        let label = Vec::from_iter(sentences.map(|(verb, names)| format!("{verb} {}.", listed(names)))).join(" ");
        let (earlier, mut blue) = (self.choices.clone(), None);
        for (place, file) in writes.iter().filter(|(place, _)| apart.tree.get(path::file_name(place)).is_some()) {
            let role =
                if Slot::of(place) == Some(Slot::Plan) { Some(FileRole::Plan) } else { role(place, file.as_ref()) };
            blue = role.and_then(|role| self.put_to_use(place, role)).or(blue);
        }
        Received::Joined(match blue {
            Some(blue) => self.change_blue(label, writes, blue, earlier),
            None => self.change_with_choices(label, writes, earlier),
        })
    }

    /// Returns whether there is anything to convert.
    fn enter_topmost(&mut self) -> bool {
        let topmost = self.tree.inputs().into_keys().min_by_key(|input| path::parts(input).count()).map(str::to_owned);
        topmost
            .inspect(|folder| {
                *self = Self::of_files(self.tree.iter().map(|(at, it)| (at.clone(), it.clone())).collect(), folder)
            })
            .is_some()
    }

    /// Whether a folder with something to convert is a part of this source: `modules`, or `lib` beside typed files.
    fn takes_folder(&self, name: &str, opened: &Self, absent: &BTreeSet<String>) -> bool {
        let is_entry =
            |place: &String| Layout::marks_project(place) || path::file_name(place) == opened.layout().main_file();
        let is_part = match opened.layout() {
            Layout::Module => {
                opened.folder != name && self.tree.below(&path::join(&self.folder, name)).next().is_some()
            }
            Layout::Synthesized | Layout::Units => false,
            code => code == self.layout() && !opened.tree.iter().any(|(place, _)| is_entry(place)),
        };
        is_part && !self.is_spare() || absent.iter().any(|place| home_for(name, opened, place).is_some())
    }

    /// Puts all files deeper, until these paths no longer climb out of the tree.
    fn make_room_above(&mut self, absent: &mut [String]) {
        let prefixes = (0..MOST_LEVELS).map(|levels| ["parent"].repeat(levels).join("/"));
        let fitting = |prefix: &String| absent.iter().all(|place| path::resolve(prefix, place).is_some());
        let Some(prefix) = prefixes.into_iter().find(fitting).filter(|prefix| !prefix.is_empty()) else { return };
        let prefix = if self.folder.is_empty() { path::join(path::parent(&prefix), "source") } else { prefix };
        absent.iter_mut().for_each(|place| *place = path::join(&prefix, place));
        self.relocate("", &prefix);
    }

    fn home_of_folder(&self, name: &str, opened: &Self, absent: &[String]) -> String {
        let missed = absent.iter().find_map(|place| home_for(name, opened, place));
        missed.unwrap_or_else(|| self.folder.clone())
    }

    /// The folder for a file that came in none.
    fn home_of_file(&self, name: &str, file: &File, absent: &[String]) -> String {
        let (role, is_migrating) = (role(name, Some(file)), self.pane == Pane::Migration);
        let namesakes = self.tree.iter().filter(|(place, _)| path::file_name(place) == name);
        let (missing, present): (Vec<_>, Vec<_>) = namesakes.partition(|(_, file)| file.content.is_none());
        let present = Vec::from_iter(present.into_iter().filter(|(place, _)| !crate::protocol::is_reserved(place)));
        let here = path::join(&self.folder, name);
        let missed = absent.iter().filter(|place| path::file_name(place) == name).min_by_key(|place| **place != here);
        let slot = match role {
            Some(FileRole::State) if is_migrating => Some(Slot::State),
            Some(FileRole::Plan) if is_migrating => Some(Slot::Plan),
            // Terraform takes a file of this name for the folder's own state, which must go into a download.
            Some(FileRole::State) if name.ends_with(".tfstate") => None,
            Some(FileRole::State | FileRole::Plan) => Some(Slot::Record),
            Some(FileRole::StackResources) => Some(Slot::Listing),
            Some(FileRole::Estimate) if name.contains("blue") => Some(Slot::BlueEstimate),
            Some(FileRole::Estimate) => Some(Slot::GreenEstimate),
            Some(FileRole::Prices) => Some(Slot::Prices),
            Some(FileRole::Verdicts) => Some(Slot::Verdicts),
            Some(FileRole::Template) => None,
            // A command that fails leaves an empty or cut file, which must not pass for the one that is attached.
            None => Slot::ALL.into_iter().find(|slot| {
                is_migrating != (*slot == Slot::Record)
                    && self.attached(*slot).is_some_and(|(place, _)| path::file_name(place) == name)
            }),
        };
        let place = match (missing.as_slice(), slot, present.as_slice()) {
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
        path::parent(place).to_owned()
    }

    /// The result is the new blue, if the file is that.
    fn put_to_use(&mut self, place: &str, role: FileRole) -> Option<BlueChoice> {
        let (choices, is_migrating) = (&mut self.choices, self.pane == Pane::Migration);
        let is_beside = |other: &str| Slot::has(other) && path::parent(other) == path::parent(place);
        match (role, &choices.proposal.blue) {
            (FileRole::Plan, _) if is_migrating => {
                let checked_phase = choices.timeline.phase.clone();
                choices.timeline = Timeline { checked_phase, checked_run: None, ..choices.timeline.clone() };
            }
            (FileRole::State | FileRole::Plan, _) if !is_migrating => {
                (choices.record, self.pane) = (Some(place.to_owned()), Pane::Graph);
            }
            (FileRole::State, Some(BlueChoice::Path(old))) if is_beside(old) => {
                return Some(BlueChoice::Path(place.to_owned()));
            }
            (FileRole::Template, blue) if is_migrating || blue.is_none() => {
                return Some(BlueChoice::Path(place.to_owned()));
            }
            _ => {}
        }
        None
    }
}

/// Where the opened folder `name` must lie to supply the path `absent`.
fn home_for(name: &str, opened: &Workspace, absent: &str) -> Option<String> {
    let parts = Vec::from_iter(path::parts(absent));
    (0..parts.len()).rev().filter_map(|at| parts.split_at_checked(at)).find_map(|(home, rest)| {
        (rest.first() == Some(&name) && opened.tree.below(&rest.join("/")).next().is_some()).then(|| home.join("/"))
    })
}

fn role(place: &str, file: Option<&File>) -> Option<FileRole> {
    role_of_file(place, file?.content.as_ref()?.bytes())
}

pub fn listed(mut names: Vec<String>) -> String {
    const SHOWN: usize = 4;
    let more = names.len().saturating_sub(SHOWN);
    names.truncate(SHOWN);
    names.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

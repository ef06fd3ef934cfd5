//! Finds the files that a migration can use.

use std::collections::{BTreeMap, BTreeSet};

use twinform_core::api::files::{FileRole, Layout, is_variable_file, is_variable_file_by_default, role_of_file};
use twinform_core::api::{EntryKind, Workspace, path};

use crate::protocol::{
    BLUE_FOLDER, BlueChoice, Job, MigrationOptions, MigrationQuery, Side, Slot, is_reserved, shown_name,
};

#[derive(Default, Clone)]
pub struct FileIndex {
    /// The folders that hold a configuration.
    pub folders: BTreeSet<String>,
    roles: BTreeMap<String, FileRole>,
    variable_files: BTreeSet<String>,
}

impl FileIndex {
    pub fn with(mut self, files: &[(&str, &[u8])]) -> Self {
        let inputs = Layout::find(files.iter().copied()).into_iter().filter(|(_, layout)| *layout != Layout::Units);
        self.folders.extend(inputs.map(|(folder, _)| folder.to_owned()));
        let roles = files.iter().filter_map(|(file, bytes)| Some(((*file).to_owned(), role_of_file(file, bytes)?)));
        self.roles.extend(roles.filter(|(file, _)| !file.ends_with(".backup")));
        self.variable_files
            .extend(files.iter().map(|(file, _)| (*file).to_owned()).filter(|file| is_variable_file(file)));
        self
    }

    /// The user's own files that have this role.
    fn all(&self, role: FileRole) -> Vec<&String> {
        self.roles.iter().filter(|(file, own)| **own == role && !is_reserved(file)).map(|(file, _)| file).collect()
    }

    pub fn candidates(&self, job: &Job, options: &MigrationOptions) -> Vec<String> {
        let is_offered = |path: &&String| {
            let is_in_copy = options.copies.iter().any(|root| path::below(path, root).is_some());
            let is_attached = path::parent(path) == Slot::State.folder(&job.folder);
            ***path != *job.folder && (!is_reserved(path) || is_in_copy || is_attached)
        };
        let files = self.roles.iter().filter(|(_, role)| matches!(role, FileRole::Template | FileRole::State));
        self.folders.iter().chain(files.map(|(file, _)| file)).filter(is_offered).cloned().collect()
    }

    /// Decides what blue is. The error is a question to the user.
    pub fn blue(
        &self,
        workspace: &dyn Workspace,
        job: &Job,
        options: &MigrationOptions,
        candidates: &[String],
    ) -> Result<BlueChoice, String> {
        let usual = path::join(&job.folder, BLUE_FOLDER);
        match (&options.blue, self.all(FileRole::Template).as_slice()) {
            (Some(BlueChoice::Path(path)), _) if !candidates.contains(path) => {
                let name = shown_name(&job.folder, path);
                Err(match workspace.kind(path) {
                    Some(EntryKind::Folder) => format!(
                        "{name} has no configuration of its own. Under Blue, choose the folder that runs today."
                    ),
                    _ => format!(
                        "Blue was {name}, which is not here. The browser never saves a state. Drop it again, or choose something else under Blue."
                    ),
                })
            }
            (Some(choice), _) => Ok(choice.clone()),
            _ if candidates.contains(&usual) => Ok(BlueChoice::Path(usual)),
            (_, []) => Ok(BlueChoice::Same),
            (_, [only]) => Ok(BlueChoice::Path((*only).clone())),
            _ => Err("There are several templates. Under Blue, choose what runs today.".to_owned()),
        }
    }

    /// If `stack` is `None`, a stack is selected only if there is exactly one.
    pub fn side(&self, stacks: Vec<String>, folder: &str, stack: Option<&str>, variable_file: Option<String>) -> Side {
        let first = stacks.first().filter(|_| stack.is_some() || stacks.len() == 1);
        let stack = stacks.iter().find(|name| Some(name.as_str()) == stack).or(first).cloned().unwrap_or_default();
        let top = |path: &str| Vec::from_iter(path::parts(path).take(if is_reserved(path) { 2 } else { 0 })).join("/");
        let is_read_anyway =
            |file: &str| path::parent(file) == folder && is_variable_file_by_default(path::file_name(file));
        let files = self.variable_files.iter().filter(|file| top(file) == top(folder) && !is_read_anyway(file));
        Side {
            stacks,
            stack,
            variable_files: files.cloned().collect(),
            variable_file: variable_file.unwrap_or_default(),
        }
    }

    /// The file for each slot that applies: its attachment, or else the only file of that kind. `home` is blue's path.
    pub fn in_use(&self, query: &MigrationQuery, blue: &BlueChoice, home: &str) -> Result<Vec<(Slot, String)>, String> {
        let mut in_use = Vec::new();
        for slot in Slot::ALL {
            let estimates = |is_blue: bool| {
                let all = self.all(FileRole::Estimate).into_iter();
                all.filter(|file| path::file_name(file).contains(BLUE_FOLDER) == is_blue).collect()
            };
            let found: Vec<&String> = match (slot, self.roles.get(home)) {
                (Slot::State, None) if *blue != BlueChoice::Serving => {
                    let beside = self
                        .roles
                        .iter()
                        .filter(|(file, role)| **role == FileRole::State && path::parent(file) == home);
                    // The core finds the state of a named workspace.
                    beside.map(|(file, _)| file).filter(|_| ["", "default"].contains(&query.workspace.trim())).collect()
                }
                (Slot::Listing, Some(FileRole::Template)) => self.all(FileRole::StackResources),
                (Slot::Record | Slot::State | Slot::Listing, _) => continue,
                (Slot::Plan, _) => Vec::new(),
                (Slot::Prices, _) => self.all(FileRole::Prices),
                (Slot::BlueEstimate, _) => estimates(true),
                (Slot::GreenEstimate, _) => estimates(false),
                (Slot::Verdicts, _) => self.all(FileRole::Verdicts),
            };
            match (query.attachments.iter().find(|(own, _)| *own == slot), found.as_slice()) {
                (Some((_, file)), _) | (None, &[file]) => in_use.push((slot, file.clone())),
                (None, [_, _, ..]) if matches!(slot, Slot::State | Slot::Listing | Slot::Verdicts) => {
                    let names = Vec::from_iter(found.iter().map(|file| path::file_name(file))).join(", ");
                    return Err(format!(
                        "{} may be any of these files: {names}. Drop the right one here.",
                        slot.title()
                    ));
                }
                _ => {}
            }
        }
        Ok(in_use)
    }
}

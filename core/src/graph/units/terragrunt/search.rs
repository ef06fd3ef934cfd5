//! Finds the units below a folder, those of its stacks included.

use std::collections::BTreeSet;

use super::files::Files;
use super::problems;
use super::scope::FileScope;
use super::stacks::Stacks;
use crate::input::{Layout, UNIT_STACK_FILE, is_terragrunt_file};
use crate::source::{Code, Diagnostic, EntryKind, Workspace, limits, path};

/// The folders of the units. Templates are left out: their paths are meant for the places that stacks copy them to.
pub fn units<'a>(files: &'a Files<'a>, stacks: &mut Stacks<'a>, top: &str) -> BTreeSet<String> {
    let mut units = walk(files, stacks, top);
    let is_within = |folder: &str, tops: &BTreeSet<String>| path::ancestors(folder).any(|above| tops.contains(above));
    let needs_values = |folder: &&String| match stacks.stacks.get(*folder) {
        _ if stacks.components.contains_key(*folder) || is_within(folder, &stacks.sources) => false,
        Some(stack) => stack.needs_values,
        None => files
            .unit_file(folder)
            .and_then(|file| FileScope::open(files, &file, folder))
            .is_some_and(|scope| scope.needs_values()),
    };
    let unused: BTreeSet<String> = units.iter().chain(stacks.stacks.keys()).filter(needs_values).cloned().collect();
    let is_template = |folder: &str| {
        let is_generated_by_unused = stacks.components.contains_key(folder) && is_within(folder, &unused);
        is_within(folder, &stacks.sources) || unused.contains(folder) || is_generated_by_unused
    };
    // If the folder holds nothing but templates, they are shown.
    let has_others = !units.iter().all(|folder| is_template(folder));
    if has_others {
        units.retain(|folder| !is_template(folder));
        unused.iter().for_each(|folder| files.report(problems::unused_template(&path::relative(top, folder))));
    }
    let templates = stacks.stacks.keys().filter(|folder| has_others && is_template(folder));
    for folder in Vec::from_iter(templates.cloned()) {
        stacks.stacks.entry(folder).and_modify(|stack| stack.problems.clear());
    }
    units
}

fn walk<'a>(files: &'a Files<'a>, stacks: &mut Stacks<'a>, top: &str) -> BTreeSet<String> {
    let (workspace, mut pending, mut units) = (files.workspace, vec![(top.to_owned(), 0)], BTreeSet::new());
    let mut searched = 0;
    while let Some((folder, depth)) = pending.pop() {
        searched += 1;
        if let Some(error) = past_limit(searched, depth) {
            files.report(error);
            break;
        }
        stacks.generate(&folder);
        let names = workspace.list(&folder).unwrap_or_else(|cause| {
            let message = format!("The folder {} cannot be read: {cause}.", path::relative(top, &folder));
            files.report(Diagnostic::error(
                Code::UnreadableFile,
                None,
                message,
                "It may hold units. Check its permissions.",
            ));
            Vec::new()
        });
        let real_folder = workspace.follow_links(&folder);
        for name in names {
            let place = path::join(&folder, &name);
            if is_terragrunt_file(&name) && !name.eq_ignore_ascii_case(UNIT_STACK_FILE) {
                units.insert(folder.clone());
            } else if Layout::may_hold_units(&name) && workspace.kind(&place) == Some(EntryKind::Folder) {
                // Terragrunt follows no link to a folder.
                match workspace.follow_links(&place) {
                    target if target == place || target == path::join(&real_folder, &name) => {
                        pending.push((place, depth + 1))
                    }
                    target if path::below(&real_folder, &target).is_some() => {
                        let message = format!("{} is a link to a folder above it.", path::relative(top, &place));
                        files.report(Diagnostic::error(Code::LinkCycle, None, message, "Remove the link."));
                    }
                    _ => {}
                }
            }
        }
    }
    let missing = stacks.components.iter().filter(|(_, component)| component.missing_source.is_some());
    units.extend(missing.map(|(folder, _)| folder.clone()));
    units
}

/// Some workspaces cannot recognize links. There, a link to a parent folder gives new paths without end.
fn past_limit(searched: usize, depth: usize) -> Option<Diagnostic> {
    if depth > limits::MODULE_DEPTH {
        let message = format!("Folders are nested more than {} deep here.", limits::MODULE_DEPTH);
        return Some(Diagnostic::error(
            Code::TooManyFolders,
            None,
            message,
            "Look for a symbolic link to a parent folder.",
        ));
    }
    (searched > limits::SEARCHED_FOLDERS).then(|| {
        let message = format!("There are more than {} folders here.", limits::SEARCHED_FOLDERS);
        Diagnostic::error(
            Code::TooManyFolders,
            None,
            message,
            "Give the folder of the units, or look for a symbolic link to a parent folder.",
        )
    })
}

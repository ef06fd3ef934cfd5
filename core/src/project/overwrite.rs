//! What to write and to remove in an output folder, which may hold an earlier result and the user's own files.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use super::OutputFile;
use super::carry::listed;
use crate::input::{Input, Layout, is_configuration_file, is_record, is_variable_file, is_variable_file_by_default};
use crate::source::ignored::IGNORE_FILE;
use crate::source::private::is_private;
use crate::source::{Code, Content, Diagnostic, EntryKind, Workspace, decode, limits, path};

/// Lists each file that was written, with its checksum.
pub const RECORD_FILE: &str = ".twinform-files";

/// Checksums by path.
type Record = BTreeMap<String, String>;

/// Paths are from the output folder.
#[derive(Debug, Default)]
pub struct Changes {
    pub written: Vec<OutputFile>,
    pub removed: Vec<String>,
    pub notices: Vec<Diagnostic>,
}

/// What a result is made from, in the workspace.
#[derive(Debug, Default, Clone)]
pub struct Inputs {
    /// The output folder may hold none of these files and folders.
    pub places: BTreeSet<String>,
    /// Nor may it lie in one of these, of which the configuration reads whatever is in them.
    pub folders: BTreeSet<String>,
}

impl Inputs {
    pub fn of(input: &Input) -> Self {
        let places = input.sources.files().map(|file| &file.path).chain([&input.folder]).cloned().collect();
        Self { places, folders: BTreeSet::new() }
    }
}

pub fn record(workspace: &dyn Workspace, files: &[OutputFile]) -> OutputFile {
    let record: Record = files.iter().map(|file| (file.path.clone(), checksum(workspace, &file.content))).collect();
    OutputFile { path: RECORD_FILE.to_owned(), content: Content::Text(format!("{:#}\n", serde_json::json!(record))) }
}

/// The error says why nothing may be written. `folder` has no link in it.
pub fn changes(
    workspace: &dyn Workspace,
    folder: &str,
    files: &[OutputFile],
    inputs: &Inputs,
    force: bool,
) -> Result<Changes, String> {
    check_overlap(workspace, folder, files, inputs)?;
    let in_folder = |place: &str| path::join(folder, place);
    let exists = |place: &str| workspace.kind(&in_folder(place)).is_some();
    let present = |place: &str| checksum(workspace, &Content::Copy(in_folder(place)));
    let text = |place: &str| decode(&workspace.read(&in_folder(place), limits::MODULE_BYTES).ok()?);
    let earlier: Option<Record> = text(RECORD_FILE).and_then(|text| serde_json::from_str(&text).ok());

    let in_the_way = Vec::from_iter(files.iter().map(|it| &*it.path).filter(|it| exists(it) && *it != IGNORE_FILE));
    let planned = BTreeSet::from_iter(files.iter().map(|file| file.path.as_str()));
    // Terraform would read these together with the result.
    let is_read =
        |name: &String| is_configuration_file(name) || name.ends_with(".tfstate") || name.ends_with(".tfstate.d");
    let tops =
        BTreeSet::from_iter(planned.iter().filter(|it| path::file_name(it) == IGNORE_FILE).map(|it| path::parent(it)));
    let others = Vec::from_iter(tops.iter().flat_map(|top| {
        let names = workspace.list(&in_folder(top)).unwrap_or_default().into_iter().filter(is_read);
        names
            .map(|name| path::join(top, &name))
            .filter(|place| !planned.iter().any(|it| path::below(it, place).is_some()))
    }));
    if let Some(list) =
        listed(&in_the_way.iter().copied().chain(others.iter().map(String::as_str)).collect()).filter(|_| !force)
    {
        return Err(format!("the output folder has {list} already; give --force to write into it all the same"));
    }
    let (mut changes, mut unclear) = (Changes::default(), Vec::new());
    for file in files {
        let place = file.path.as_str();
        let written = earlier.as_ref().and_then(|it| it.get(place));
        let crosses_link = |part: &str| exists(part) && workspace.follow_links(&in_folder(part)) != in_folder(part);
        if let Some(link) = path::ancestors(path::parent(place)).find(|part| crosses_link(part)) {
            return Err(format!("{link} in the output folder is a link, and nothing is written through one"));
        }
        if workspace.kind(&in_folder(place)) == Some(EntryKind::Folder) {
            return Err(format!("{place} in the output folder is a folder, and a file of that name is to be written"));
        }
        match &file.content {
            _ if !exists(place) || written == Some(&present(place)) => changes.written.push(file.clone()),
            Content::Text(new) if path::file_name(place) == IGNORE_FILE => {
                let content = Content::Text(with_lines(text(place).unwrap_or_default(), new));
                changes.written.push(OutputFile { path: file.path.clone(), content });
            }
            content if is_irreplaceable(workspace, &in_folder(place)) => match checksum(workspace, content) {
                new if new == present(place) => {}
                new if written == Some(&new) => {
                    let message = format!("{place} has changed since it was copied, so it stays as it is.");
                    changes.notices.push(Diagnostic::notice(
                        Code::ChangedFileKept,
                        None,
                        message,
                        "To start from the input's, delete it.",
                    ));
                }
                _ => unclear.push(format!("{place} differs from the one that would be written")),
            },
            _ if earlier.is_some() && written.is_none() && place != RECORD_FILE => {
                unclear.push(format!("{place} is your own, and the result has a file of that name"));
            }
            _ => changes.written.push(file.clone()),
        }
    }
    // Each form keeps its state under another name.
    if earlier.as_ref().zip(files.first()).is_some_and(|(earlier, main)| !earlier.contains_key(&main.path)) {
        let is_changed = |place: &&String| earlier.as_ref().and_then(|it| it.get(*place)) != Some(&present(place));
        let states = others.iter().filter(|place| place.contains(".tfstate")).filter(is_changed);
        unclear.extend(states.map(|place| format!("{place} is a state that the new result may not find")));
    }

    let is_obsolete = |place: &String| !planned.contains(place.as_str()) && exists(place);
    for (place, written) in earlier.iter().flatten().filter(|(place, _)| is_obsolete(place)) {
        let is_inside = path::resolve("", place).as_ref() == Some(place)
            && workspace.follow_links(&in_folder(place)) == in_folder(place);
        match () {
            () if !is_inside || is_state(workspace, &in_folder(place)) || path::file_name(place) == IGNORE_FILE => {}
            () if is_irreplaceable(workspace, &in_folder(place))
                && !files.iter().any(|it| {
                    path::file_name(&it.path) == path::file_name(place) && checksum(workspace, &it.content) == *written
                }) =>
            {
                unclear.push(format!("{place} is no longer part of the result, and may be the only copy of a secret"));
            }
            () if present(place) == *written => changes.removed.push(place.clone()),
            () => unclear.push(format!("{place} is no longer part of the result, and has been changed")),
        }
    }
    if earlier.is_none() && !in_the_way.is_empty() {
        let stale = read_by_terraform(workspace, folder).into_iter().filter(is_obsolete);
        unclear
            .extend(stale.map(|place| format!("{place} may be left from an earlier run, and Terraform would read it")));
    }
    match unclear.as_slice() {
        [] => Ok(changes),
        _ => Err(format!(
            "the output folder has files that are not Twinform's to change; move them away, or use another folder:\n{}",
            unclear.join("\n")
        )),
    }
}

fn check_overlap(workspace: &dyn Workspace, folder: &str, files: &[OutputFile], inputs: &Inputs) -> Result<(), String> {
    let copied =
        files.iter().filter_map(|it| if let Content::Copy(source) = &it.content { Some(source) } else { None });
    let mut places = inputs.places.iter().chain(copied).flat_map(|it| [it.clone(), workspace.follow_links(it)]);
    let mut folders = inputs.folders.iter().map(|it| workspace.follow_links(it));
    if places.any(|it| path::below(&it, folder).is_some()) || folders.any(|it| path::below(folder, &it).is_some()) {
        return Err("the output folder overlaps the input; give --out a folder of its own".to_owned());
    }
    Ok(())
}

/// For a folder with no record of what was written.
fn read_by_terraform(workspace: &dyn Workspace, folder: &str) -> Vec<String> {
    let (mut found, mut pending) = (Vec::new(), vec![String::new()]);
    for _ in 0..limits::SEARCHED_FOLDERS {
        let Some(place) = pending.pop() else { break };
        for name in workspace.list(&path::join(folder, &place)).unwrap_or_default() {
            let entry = path::join(&place, &name);
            let is_of_tools = name.starts_with('.') || name == "cdktf.out" || Layout::is_installed(&name);
            match workspace.kind(&path::join(folder, &entry)) {
                Some(EntryKind::Folder) if !is_of_tools => pending.push(entry),
                Some(EntryKind::File) if is_configuration_file(&name) => found.push(entry),
                Some(EntryKind::File) if is_variable_file_by_default(&name) && !place.is_empty() => found.push(entry),
                _ => {}
            }
        }
    }
    found.sort();
    found
}

/// Its content cannot be made again from the input.
fn is_irreplaceable(workspace: &dyn Workspace, file: &str) -> bool {
    let is_selection = path::file_name(path::parent(file)) == ".terraform";
    is_variable_file(file) || is_selection || is_private(file, &workspace.read(file, 4_096).unwrap_or_default())
}

fn is_state(workspace: &dyn Workspace, file: &str) -> bool {
    file.contains(".tfstate") || is_record(file, &workspace.read(file, 4_096).unwrap_or_default())
}

/// The user's lines, and then ours. A later line wins, so none of theirs can undo one of ours.
fn with_lines(mut text: String, wanted: &str) -> String {
    let in_force = BTreeSet::from_iter(text.lines().rev().take_while(|line| !line.starts_with('!')));
    let missing = Vec::from_iter(wanted.lines().filter(|line| !line.is_empty() && !in_force.contains(line)));
    if !missing.is_empty() {
        text += &format!("{}{}\n", if text.ends_with('\n') || text.is_empty() { "" } else { "\n" }, missing.join("\n"));
    }
    text
}

fn checksum(workspace: &dyn Workspace, content: &Content) -> String {
    hex::encode(match content {
        Content::Text(text) => Sha256::digest(text),
        Content::Bytes(bytes) => Sha256::digest(bytes),
        Content::Copy(source) => Sha256::digest(workspace.read(source, limits::ASSET_BYTES).unwrap_or_default()),
    })
}

//! Decides what to write and what to remove in an output folder, which may hold an earlier result and the user's own
//! files.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use super::file_list::file_list;
use super::folders::names_in;
use super::output_file::{OutputFile, copied_file};
use crate::input::{Input, Layout, is_configuration_file, is_record, is_variable_file, is_variable_file_by_default};
use crate::source::ignored::IGNORE_FILE;
use crate::source::private::is_private;
use crate::source::{Code, Content, Diagnostic, EntryKind, Workspace, decode, limits, path};

/// This file lists each file that was written, with its checksum.
pub const RECORD_FILE: &str = ".twinform-files";

/// The start of a file that is searched for the signs of a state or a secret.
const OPENING_BYTES: usize = 4_096;

/// Checksums by path.
type Record = BTreeMap<String, String>;

/// All paths are relative to the output folder.
#[derive(Debug, Default)]
pub struct Changes {
    pub written: Vec<OutputFile>,
    pub removed: Vec<String>,
    pub notices: Vec<Diagnostic>,
}

/// The workspace paths that a result is made from.
#[derive(Debug, Default, Clone)]
pub struct Inputs {
    /// The output folder may hold none of these files and folders.
    pub places: BTreeSet<String>,
    /// The configuration reads everything in these folders, so the output folder may not be inside one.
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

/// The error says why nothing may be written. The path `folder` must not go through a link.
pub fn changes(
    workspace: &dyn Workspace,
    folder: &str,
    files: &[OutputFile],
    inputs: &Inputs,
    force: bool,
) -> Result<Changes, String> {
    check_overlap(workspace, folder, files, inputs)?;
    let folder = OutputFolder { workspace, path: folder };
    let record: Option<Record> = folder.text(RECORD_FILE).and_then(|text| serde_json::from_str(&text).ok());

    let planned = BTreeSet::from_iter(files.iter().map(|file| file.path.as_str()));
    let replaced = Vec::from_iter(planned.iter().copied().filter(|file| folder.has(file) && *file != IGNORE_FILE));
    let neighbours = folder.terraform_files_beside(&planned);
    if !force
        && let Some(list) = file_list(&replaced.iter().copied().chain(neighbours.iter().map(String::as_str)).collect())
    {
        return Err(format!("the output folder has {list} already; give --force to write into it anyway"));
    }

    let (mut changes, mut conflicts) = (Changes::default(), Vec::new());
    for file in files {
        folder.check_writable(&file.path)?;
        match decide_write(&folder, record.as_ref(), file) {
            Write::File(file) => changes.written.push(file),
            Write::Nothing(notice) => changes.notices.extend(notice),
            Write::Conflict(reason) => conflicts.push(format!("{} {reason}", file.path)),
        }
    }
    let is_obsolete = |file: &String| !planned.contains(file.as_str()) && folder.has(file);
    if let Some(record) = &record {
        // A new main file means another target, and each target keeps its state under a different name.
        if files.first().is_some_and(|main| !record.contains_key(&main.path)) {
            let states = neighbours.iter().filter(|file| file.contains(".tfstate"));
            let changed = states.filter(|file| !folder.has_checksum(file, record.get(*file)));
            conflicts.extend(changed.map(|file| format!("{file} is a state that the new result may not find")));
        }
        for (file, recorded) in record.iter().filter(|(file, _)| is_obsolete(file)) {
            match may_remove(&folder, file, recorded, files) {
                Ok(true) => changes.removed.push(file.clone()),
                Ok(false) => {}
                Err(reason) => conflicts.push(format!("{file} is no longer part of the result, and {reason}")),
            }
        }
    } else if !replaced.is_empty() {
        let stale = folder.all_terraform_files().into_iter().filter(is_obsolete);
        conflicts
            .extend(stale.map(|file| format!("{file} may be left from an earlier run, and Terraform would read it")));
    }
    if conflicts.is_empty() {
        return Ok(changes);
    }
    Err(format!(
        "the output folder has files that Twinform must not change; move them away, or use another folder:\n{}",
        conflicts.join("\n")
    ))
}

fn check_overlap(workspace: &dyn Workspace, folder: &str, files: &[OutputFile], inputs: &Inputs) -> Result<(), String> {
    let copied = files.iter().filter_map(|file| copied_file(&file.content));
    let mut sources =
        inputs.places.iter().chain(copied).flat_map(|source| [source.clone(), workspace.follow_links(source)]);
    let mut read_folders = inputs.folders.iter().map(|read| workspace.follow_links(read));
    if sources.any(|source| path::below(&source, folder).is_some())
        || read_folders.any(|read| path::below(folder, &read).is_some())
    {
        return Err("the output folder overlaps the input; give --out a folder of its own".to_owned());
    }
    Ok(())
}

/// What to do with one file of the result.
enum Write {
    File(OutputFile),
    /// The existing file stays.
    Nothing(Option<Diagnostic>),
    /// The reason continues a sentence that starts with the file's path.
    Conflict(&'static str),
}

fn decide_write(folder: &OutputFolder<'_>, record: Option<&Record>, file: &OutputFile) -> Write {
    let path = file.path.as_str();
    let recorded = record.and_then(|record| record.get(path));
    if !folder.has(path) || folder.has_checksum(path, recorded) {
        return Write::File(file.clone());
    }
    match &file.content {
        Content::Text(ours) if path::file_name(path) == IGNORE_FILE => match folder.text(path) {
            Some(theirs) => {
                Write::File(OutputFile { path: path.to_owned(), content: Content::Text(with_lines(theirs, ours)) })
            }
            None => Write::Conflict("cannot be read as text, so no lines can be added to it"),
        },
        content if folder.is_irreplaceable(path) => {
            let new = checksum(folder.workspace, content);
            if folder.has_checksum(path, Some(&new)) {
                Write::Nothing(None)
            } else if recorded == Some(&new) {
                let message = format!("{path} has changed since it was copied, so it stays as it is.");
                let remedy = "To get a new copy from the input, delete it and convert again.";
                Write::Nothing(Some(Diagnostic::notice(Code::ChangedFileKept, None, message, remedy)))
            } else {
                Write::Conflict("differs from the one that would be written")
            }
        }
        _ if record.is_some() && recorded.is_none() && path != RECORD_FILE => {
            Write::Conflict("is your own, and the result has a file of that name")
        }
        _ => Write::File(file.clone()),
    }
}

/// Whether to remove a file that only an earlier result had. The error says why the user must decide.
fn may_remove(
    folder: &OutputFolder<'_>,
    file: &String,
    recorded: &String,
    result: &[OutputFile],
) -> Result<bool, &'static str> {
    // Anyone can edit the record, so its paths may lead anywhere.
    let is_inside = path::resolve("", file).as_ref() == Some(file) && !folder.goes_through_link(file);
    if !is_inside || folder.is_state(file) || path::file_name(file) == IGNORE_FILE {
        return Ok(false);
    }
    let is_same_file = |new: &OutputFile| {
        path::file_name(&new.path) == path::file_name(file) && checksum(folder.workspace, &new.content) == *recorded
    };
    if folder.is_irreplaceable(file) && !result.iter().any(is_same_file) {
        return Err("may be the only copy of a secret");
    }
    if folder.has_checksum(file, Some(recorded)) { Ok(true) } else { Err("has been changed") }
}

/// What the output folder holds now. The methods take and give paths that are relative to it.
struct OutputFolder<'a> {
    workspace: &'a dyn Workspace,
    path: &'a str,
}

impl OutputFolder<'_> {
    fn workspace_path(&self, file: &str) -> String {
        path::join(self.path, file)
    }

    fn kind(&self, file: &str) -> Option<EntryKind> {
        self.workspace.kind(&self.workspace_path(file))
    }

    fn has(&self, file: &str) -> bool {
        self.kind(file).is_some()
    }

    fn read(&self, file: &str, limit: usize) -> Option<Vec<u8>> {
        self.workspace.read(&self.workspace_path(file), limit).ok()
    }

    fn text(&self, file: &str) -> Option<String> {
        decode(&self.read(file, limits::MODULE_BYTES)?)
    }

    /// A file that cannot be read matches no checksum.
    fn has_checksum(&self, file: &str, expected: Option<&String>) -> bool {
        expected.is_some_and(|expected| {
            self.read(file, limits::ASSET_BYTES).is_some_and(|bytes| sha256(&bytes) == *expected)
        })
    }

    fn goes_through_link(&self, file: &str) -> bool {
        let file = self.workspace_path(file);
        self.workspace.follow_links(&file) != file
    }

    fn check_writable(&self, file: &str) -> Result<(), String> {
        let mut folders = path::ancestors(path::parent(file));
        if let Some(link) = folders.find(|folder| self.has(folder) && self.goes_through_link(folder)) {
            return Err(format!("{link} in the output folder is a link, and Twinform does not write through links"));
        }
        if self.kind(file) == Some(EntryKind::Folder) {
            return Err(format!("{file} in the output folder is a folder, but the result has a file of that name"));
        }
        Ok(())
    }

    /// A file that cannot be read is judged by its name alone.
    fn opening(&self, file: &str) -> Vec<u8> {
        self.read(file, OPENING_BYTES).unwrap_or_default()
    }

    /// Whether the file may hold something that cannot be made again from the input.
    fn is_irreplaceable(&self, file: &str) -> bool {
        let full = self.workspace_path(file);
        let selects_workspace = path::file_name(path::parent(&full)) == ".terraform";
        is_variable_file(&full) || selects_workspace || is_private(&full, &self.opening(file))
    }

    fn is_state(&self, file: &str) -> bool {
        let full = self.workspace_path(file);
        full.contains(".tfstate") || is_record(&full, &self.opening(file))
    }

    /// The files that are not part of the result, but that Terraform would read together with it.
    fn terraform_files_beside(&self, planned: &BTreeSet<&str>) -> Vec<String> {
        let is_read =
            |name: &String| is_configuration_file(name) || name.ends_with(".tfstate") || name.ends_with(".tfstate.d");
        // Each stack's folder has a `.gitignore`.
        let ignore_files = planned.iter().filter(|file| path::file_name(file) == IGNORE_FILE);
        let mut found = Vec::new();
        for folder in BTreeSet::from_iter(ignore_files.map(|file| path::parent(file))) {
            let names = names_in(self.workspace, &self.workspace_path(folder)).into_iter().filter(is_read);
            found.extend(names.map(|name| path::join(folder, &name)));
        }
        found.retain(|entry| planned.iter().all(|file| path::below(file, entry).is_none()));
        found
    }

    /// The files at any depth that Terraform would read. They matter if there is no record of what was written.
    fn all_terraform_files(&self) -> Vec<String> {
        let (mut found, mut pending) = (Vec::new(), vec![String::new()]);
        for _ in 0..limits::SEARCHED_FOLDERS {
            let Some(folder) = pending.pop() else { break };
            for name in names_in(self.workspace, &self.workspace_path(&folder)) {
                let entry = path::join(&folder, &name);
                let is_tool_folder = name.starts_with('.') || name == "cdktf.out" || Layout::is_installed(&name);
                match self.kind(&entry) {
                    Some(EntryKind::Folder) if !is_tool_folder => pending.push(entry),
                    Some(EntryKind::File) if is_configuration_file(&name) => found.push(entry),
                    Some(EntryKind::File) if is_variable_file_by_default(&name) && !folder.is_empty() => {
                        found.push(entry)
                    }
                    _ => {}
                }
            }
        }
        found.sort();
        found
    }
}

/// Adds our lines after the user's. A later line wins, so none of theirs can undo one of ours.
fn with_lines(mut text: String, wanted: &str) -> String {
    let in_force = BTreeSet::from_iter(text.lines().rev().take_while(|line| !line.starts_with('!')));
    let missing = Vec::from_iter(wanted.lines().filter(|line| !line.is_empty() && !in_force.contains(line)));
    if !missing.is_empty() {
        text += &format!("{}{}\n", if text.ends_with('\n') || text.is_empty() { "" } else { "\n" }, missing.join("\n"));
    }
    text
}

fn checksum(workspace: &dyn Workspace, content: &Content) -> String {
    match content {
        Content::Text(text) => sha256(text.as_bytes()),
        Content::Bytes(bytes) => sha256(bytes),
        // If the source cannot be read, the front end reports that when it copies the file.
        Content::Copy(source) => sha256(&workspace.read(source, limits::ASSET_BYTES).unwrap_or_default()),
    }
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::{Content, IGNORE_FILE, Inputs, OutputFile, changes};
    use crate::source::MemoryWorkspace;

    #[test]
    fn a_gitignore_that_is_not_text_is_not_replaced() {
        let workspace = MemoryWorkspace::from_iter([("out/.gitignore", b"# caf\xe9\nsecret.txt\n".to_vec())]);
        let files = [OutputFile { path: IGNORE_FILE.to_owned(), content: Content::Text("*.tfstate\n".to_owned()) }];
        assert!(changes(&workspace, "out", &files, &Inputs::default(), true).unwrap_err().contains(IGNORE_FILE));
    }
}

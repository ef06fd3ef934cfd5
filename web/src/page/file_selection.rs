//! What the user picked or dropped, as files with their paths. Nothing is read yet.

use std::collections::BTreeSet;

use js_sys::{Array, Function, Promise, Reflect};
use twinform_core::api::files::Layout;
use twinform_core::api::path;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

/// The number of files is limited, because all of them are held in memory.
const MOST_FILES: usize = 5_000;
/// The most that is opened at once, since all of it is held in memory.
pub const MOST_BYTES: usize = 64 << 20;

/// These folders are large, and are never copied into a project.
const IGNORED_FOLDERS: [&str; 2] = [".git", ".terraform"];
/// This folder is large too, but a module may pack it into an archive, so the user is told that it was skipped.
const REFUSED_FOLDER: &str = "node_modules";

pub const UNREADABLE: &str = "the browser cannot read it";

#[derive(Default)]
pub struct FileSelection {
    pub entries: Vec<Entry>,
    /// The paths that could not be opened, each with the reason.
    pub refusals: Vec<(String, String)>,
    unexplored: Vec<(String, FileSystemEntry)>,
    /// The folders of programs, as far as they have been seen.
    projects: BTreeSet<String>,
}

pub struct Entry {
    /// Starts with the name of the chosen folder, if the file is in one.
    pub path: String,
    pub file: File,
}

impl FileSelection {
    pub fn picked(files: Option<FileList>) -> Self {
        let entry = |file: File| {
            let in_folder = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
            Entry { path: in_folder.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file }
        };
        let files = files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index)));
        let mut entries: Vec<Entry> = files.map(entry).collect();
        let mut selection = Self::default();
        entries.iter().for_each(|entry| selection.note_project(&entry.path));
        entries.retain(|entry| selection.admits(&entry.path));
        Self { entries, ..selection }
    }

    /// The browser empties the transfer when the event ends, so this keeps its folders for [`Self::explore`].
    pub fn dropped(transfer: &DataTransfer) -> Self {
        let (mut selection, items) = (Self::default(), transfer.items());
        for item in (0..items.length()).filter_map(|index| items.get(index)) {
            match (item.webkit_get_as_entry(), item.get_as_file()) {
                (Ok(Some(folder)), _) if folder.is_directory() => selection.unexplored.push((folder.name(), folder)),
                (_, Ok(Some(file))) => selection.entries.push(Entry { path: file.name(), file }),
                _ => {}
            }
        }
        selection
    }

    /// Finds the files in dropped folders, and gives up as soon as there are too many.
    pub async fn explore(&mut self) {
        while let Some((path, entry)) = self.unexplored.pop().filter(|_| self.entries.len() <= MOST_FILES) {
            if self.admits(&path) && self.visit(&path, entry).await.is_err() {
                self.refusals.push((path, UNREADABLE.to_owned()));
            }
        }
    }

    async fn visit(&mut self, path: &str, entry: FileSystemEntry) -> Result<(), JsValue> {
        if entry.is_file() {
            let entry: FileSystemFileEntry = entry.unchecked_into();
            let file = called_back(|done, failed| entry.file_with_callback_and_callback(done, failed)).await?;
            self.entries.push(Entry { path: path.to_owned(), file: file.unchecked_into() });
            return Ok(());
        }
        let reader = entry.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
        // A folder is listed in batches, and an empty one ends the list.
        loop {
            let batch = called_back(|done, failed| {
                if let Err(error) = reader.read_entries_with_callback_and_callback(done, failed) {
                    drop(failed.call1(&JsValue::NULL, &error));
                }
            });
            let batch: Array = batch.await?.unchecked_into();
            if batch.length() == 0 {
                return Ok(());
            }
            for child in batch.iter().map(JsValue::unchecked_into::<FileSystemEntry>) {
                let path = path::join(path, &child.name());
                self.note_project(&path);
                self.unexplored.push((path, child));
            }
        }
    }

    pub fn note_project(&mut self, file: &str) {
        self.projects.extend(Layout::marks_project(file).then(|| path::parent(file).to_owned()));
    }

    /// Whether a file or folder should be opened. The folder that the user chose is opened whatever its name is.
    pub fn admits(&mut self, path: &str) -> bool {
        let mut inside = self.projects.iter().filter_map(|project| path::below(path, project));
        if let Some(rest) = inside.find(|rest| path::parts(rest).next().is_some_and(Layout::is_installed)) {
            return Layout::leads_to_version(rest);
        }
        let is_left_out = |part: &str| part == REFUSED_FOLDER || IGNORED_FOLDERS.contains(&part);
        let Some(depth) = path::parts(path).skip(1).position(is_left_out) else { return true };
        let folder = path::parts(path).take(depth + 2).collect::<Vec<_>>().join("/");
        if path::file_name(&folder) == REFUSED_FOLDER && self.refusals.iter().all(|(other, _)| *other != folder) {
            self.refusals.push((folder, "only the command line copies installed packages".to_owned()));
        }
        false
    }
}

pub fn check_count(files: usize) -> Result<(), String> {
    if files > MOST_FILES { Err(format!("it has more than {MOST_FILES} files")) } else { Ok(()) }
}

async fn called_back(start: impl Fn(&Function, &Function)) -> Result<JsValue, JsValue> {
    JsFuture::from(Promise::new(&mut |done, failed| start(&done, &failed))).await
}

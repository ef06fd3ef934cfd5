//! Reads a selection, and sorts it into sources, other files, possible schemas and what cannot be opened.

use twinform_core::graph::is_record;
use twinform_core::migrate::role_of_file;
use twinform_core::source::{decode, limits};
use twinform_core::{Layout, is_variable_file};
use web_sys::File;

use super::other_files::OtherFiles;
use super::selection::{Entry, MOST_FILES, Selection, UNREADABLE};
use super::unzipping;

/// The most that is opened at once, since all of it is held in memory.
pub const MOST_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Opened {
    /// The name of the folder, if one folder is all that was chosen.
    pub folder: Option<String>,
    /// The names and text of source files that came in no folder.
    pub sources: Vec<(String, String)>,
    /// Whether the sources are of another kind than the open ones, and so take their place.
    pub stands_alone: bool,
    pub others: OtherFiles,
    /// Only the worker can tell whether these are schemas. Until then they are among the others too, if they fit.
    pub possible_schemas: Vec<File>,
    /// A state or plan that came in no folder. It is among the others.
    pub record: Option<String>,
    /// Paths, each with the reason.
    pub refusals: Vec<(String, String)>,
}

/// `open` is the layout of the files that are open.
pub async fn read(mut selection: Selection, open: Layout) -> Opened {
    selection.explore().await;
    let folder = selection.sole_folder().map(str::to_owned);
    if let Err(reason) = check_totals(&selection.entries) {
        let subject = folder.unwrap_or_else(|| "the selection".to_owned());
        return Opened { refusals: vec![(subject, reason)], ..Opened::default() };
    }
    let mut opened = Opened { folder, refusals: selection.refusals, ..Opened::default() };
    for entry in &selection.entries {
        let outcome = opened.take(entry).await;
        opened.refusals.extend(outcome.err().map(|reason| (entry.path.clone(), reason)));
    }
    if let [Entry { path, .. }] = selection.entries.as_slice()
        && let Some(bytes) = opened.others.get(path).filter(|_| path.to_lowercase().ends_with(".zip"))
        && opened.folder.is_none()
    {
        match unzipping::open(path, bytes) {
            Ok(Some(unzipped)) => return unzipped,
            Ok(None) => {}
            Err(reason) => return Opened { refusals: vec![(path.clone(), reason)], ..Opened::default() },
        }
    }
    opened.pick_sources(&selection.entries, open);
    opened
}

impl Opened {
    /// Code that does not use the library is a source only beside code that does.
    fn pick_sources(&mut self, entries: &[Entry], open: Layout) {
        let content = self.others.clone();
        let loose = entries.iter().filter_map(|entry| Some((&entry.path, layout(entry)?, content.get(&entry.path)?)));
        let telling = loose.clone().filter(|(_, layout, bytes)| !layout.is_code() || Layout::uses_library(bytes));
        let layout = telling.map(|(_, layout, _)| layout).min().unwrap_or(open);
        for (name, _, bytes) in loose.filter(|(name, ..)| layout.holds(name)) {
            self.others.remove(name);
            match decode(bytes) {
                Some(text) => self.sources.push((name.clone(), text)),
                None => self.refusals.push((name.clone(), "it is not UTF-8 text".to_owned())),
            }
        }
        self.stands_alone = !self.sources.is_empty() && (layout != open || layout == Layout::Synthesized);
    }

    async fn take(&mut self, entry: &Entry) -> Result<(), String> {
        if layout(entry).is_some() {
            check_size(entry.file.size(), limits::MODULE_BYTES)?;
        }
        if may_be_schema(entry) {
            check_size(entry.file.size(), limits::SCHEMA_BYTES)?;
        }
        if !is_schema_or_nothing(entry) {
            self.others.insert(entry.path.clone(), bytes(entry).await?.into());
        }
        if !entry.path.contains('/') && self.others.get(&entry.path).is_some_and(|bytes| is_record(&entry.path, bytes))
        {
            self.record = Some(entry.path.clone());
        } else if may_be_schema(entry)
            && self.others.get(&entry.path).is_none_or(|it| role_of_file(&entry.path, it).is_none())
        {
            self.possible_schemas.push(entry.file.clone());
        }
        Ok(())
    }
}

/// Of a source file that came in no folder.
fn layout(entry: &Entry) -> Option<Layout> {
    Layout::of_file(&entry.path).filter(|_| !entry.path.contains('/'))
}

fn may_be_schema(entry: &Entry) -> bool {
    !entry.path.contains('/')
        && layout(entry).is_none()
        && !Layout::marks_project(&entry.path)
        && !is_variable_file(&entry.path)
        && entry.path.to_lowercase().ends_with(".json")
}

/// A schema may be larger than other files, since only the worker reads it.
fn is_schema_or_nothing(entry: &Entry) -> bool {
    may_be_schema(entry) && check_size(entry.file.size(), MOST_BYTES).is_err()
}

async fn bytes(entry: &Entry) -> Result<Vec<u8>, &'static str> {
    gloo::file::futures::read_as_bytes(&gloo::file::File::from(entry.file.clone())).await.map_err(|_| UNREADABLE)
}

fn check_totals(entries: &[Entry]) -> Result<(), String> {
    check_count(entries.len())?;
    let held = entries.iter().filter(|entry| !is_schema_or_nothing(entry));
    check_size(held.map(|entry| entry.file.size()).sum(), MOST_BYTES)
}

pub fn check_count(files: usize) -> Result<(), String> {
    if files > MOST_FILES { Err(format!("it has more than {MOST_FILES} files")) } else { Ok(()) }
}

fn check_size(size: f64, limit: usize) -> Result<(), String> {
    if size > limit as f64 { Err(format!("it is larger than {} MiB", limit >> 20)) } else { Ok(()) }
}

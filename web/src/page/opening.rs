//! Reads a selection, and sorts it into sources, other files, possible schemas and what cannot be opened.

use twinform_core::is_configuration_file;
use twinform_core::source::{decode, limits};
use web_sys::File;

use super::other_files::OtherFiles;
use super::selection::{Entry, MOST_FILES, Selection, UNREADABLE};

/// The most that is opened at once, since all of it is held in memory.
const MOST_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Opened {
    /// The name of the folder, if one folder is all that was chosen.
    pub folder: Option<String>,
    /// The names and text of configuration files that came in no folder.
    pub sources: Vec<(String, String)>,
    pub others: OtherFiles,
    /// Only the worker can tell whether these are schemas. Until then they are among the others too, if they fit.
    pub possible_schemas: Vec<File>,
    /// Paths, each with the reason.
    pub refusals: Vec<(String, String)>,
}

pub async fn read(mut selection: Selection) -> Opened {
    selection.explore().await;
    let folder = selection.sole_folder().map(str::to_owned);
    if let Err(reason) = check_totals(&selection.entries) {
        let subject = folder.unwrap_or_else(|| "the selection".to_owned());
        return Opened { refusals: vec![(subject, reason)], ..Opened::default() };
    }
    let mut opened = Opened { folder, refusals: selection.refusals, ..Opened::default() };
    for entry in selection.entries {
        let outcome = opened.take(&entry).await;
        opened.refusals.extend(outcome.err().map(|reason| (entry.path, reason)));
    }
    opened
}

impl Opened {
    async fn take(&mut self, entry: &Entry) -> Result<(), String> {
        if is_source(entry) {
            check_size(entry.file.size(), limits::MODULE_BYTES)?;
            let text = decode(&bytes(entry).await?).ok_or("it is not UTF-8 text")?;
            self.sources.push((entry.path.clone(), text));
            return Ok(());
        }
        if may_be_schema(entry) {
            check_size(entry.file.size(), limits::SCHEMA_BYTES)?;
            self.possible_schemas.push(entry.file.clone());
        }
        if !is_schema_or_nothing(entry) {
            self.others.insert(entry.path.clone(), bytes(entry).await?.into());
        }
        Ok(())
    }
}

fn is_source(entry: &Entry) -> bool {
    !entry.path.contains('/') && is_configuration_file(&entry.path)
}

fn may_be_schema(entry: &Entry) -> bool {
    !entry.path.contains('/') && !is_source(entry) && entry.path.to_lowercase().ends_with(".json")
}

/// A schema may be larger than other files, since only the worker reads it.
fn is_schema_or_nothing(entry: &Entry) -> bool {
    may_be_schema(entry) && check_size(entry.file.size(), MOST_BYTES).is_err()
}

async fn bytes(entry: &Entry) -> Result<Vec<u8>, &'static str> {
    gloo::file::futures::read_as_bytes(&gloo::file::File::from(entry.file.clone())).await.map_err(|_| UNREADABLE)
}

fn check_totals(entries: &[Entry]) -> Result<(), String> {
    if entries.len() > MOST_FILES {
        return Err(format!("it has more than {MOST_FILES} files"));
    }
    let held = entries.iter().filter(|entry| !is_schema_or_nothing(entry));
    check_size(held.map(|entry| entry.file.size()).sum(), MOST_BYTES)
}

fn check_size(size: f64, limit: usize) -> Result<(), String> {
    if size > limit as f64 { Err(format!("it is larger than {} MiB", limit >> 20)) } else { Ok(()) }
}

//! Reads a selection, and sorts it into files, schemas and what cannot be opened.

use gloo::file::Blob;
use gloo::file::futures::read_as_bytes;
use twinform_core::api::files::{Layout, is_record};
use twinform_core::api::limits;
use web_sys::File;

use super::file_selection::{Entry, FileSelection, MOST_BYTES, UNREADABLE, check_count};
use super::unzipping::{self, Unzipped};
use crate::work::{Content, OpenedFiles};

/// A schema has this key at its start.
const SCHEMA_KEY: &[u8] = b"\"provider_schemas\"";

#[derive(Default)]
pub struct Opened {
    pub opened_files: OpenedFiles,
    /// Schemas may be larger than other files, because only the worker reads them.
    pub schemas: Vec<File>,
    /// The paths that could not be opened, each with the reason.
    pub refusals: Vec<(String, String)>,
}

pub async fn read(mut selection: FileSelection) -> Opened {
    selection.explore().await;
    let (mut opened, mut entries) = (Opened { refusals: selection.refusals, ..Opened::default() }, Vec::new());
    for entry in selection.entries {
        match is_schema(&entry).await.then(|| check_size(entry.file.size(), limits::SCHEMA_BYTES)) {
            Some(Ok(())) => opened.schemas.push(entry.file),
            Some(Err(reason)) => opened.refusals.push((entry.path, reason)),
            None => entries.push(entry),
        }
    }
    let size = entries.iter().map(|entry| entry.file.size()).sum();
    if let Err(reason) = check_count(entries.len()).and(check_size(size, MOST_BYTES)) {
        let top = |entry: &Entry| entry.path.split('/').next().map(str::to_owned);
        let subject =
            entries.first().and_then(top).filter(|own| entries.iter().all(|entry| top(entry).as_ref() == Some(own)));
        return Opened { refusals: vec![(subject.unwrap_or_else(|| "the selection".to_owned()), reason)], ..opened };
    }
    for entry in entries {
        match content(&entry).await {
            Ok(content) => opened.opened_files.0.push((entry.path, content)),
            Err(reason) => opened.refusals.push((entry.path, reason)),
        }
    }
    // A binary plan is a zip too.
    if let [(name, content)] = opened.opened_files.0.as_slice()
        && name.to_lowercase().ends_with(".zip")
        && !name.contains('/')
        && !is_record(name, content.bytes())
    {
        match unzipping::open(name, content.bytes()) {
            Ok(Some(Unzipped { files, refusals })) => {
                return Opened { opened_files: files, refusals, schemas: Vec::new() };
            }
            Ok(None) => {}
            Err(reason) => return Opened { refusals: vec![(name.clone(), reason)], ..Opened::default() },
        }
    }
    opened
}

async fn content(entry: &Entry) -> Result<Content, String> {
    let is_loose_source = !entry.path.contains('/') && Layout::of_file(&entry.path).is_some();
    check_size(entry.file.size(), if is_loose_source { limits::MODULE_BYTES } else { MOST_BYTES })?;
    let content = Content::new(read_as_bytes(&blob(entry)).await.map_err(|_| UNREADABLE)?);
    if is_loose_source && content.text().is_none() { Err("it is not UTF-8 text".to_owned()) } else { Ok(content) }
}

async fn is_schema(entry: &Entry) -> bool {
    if entry.path.contains('/') || !entry.path.to_lowercase().ends_with(".json") {
        return false;
    }
    let mut opening = read_as_bytes(&blob(entry).slice(0, 1_024)).await.unwrap_or_default();
    // It may be in UTF-16.
    opening.retain(|byte| *byte != 0);
    opening.windows(SCHEMA_KEY.len()).any(|bytes| bytes == SCHEMA_KEY)
}

fn blob(entry: &Entry) -> Blob {
    web_sys::Blob::from(entry.file.clone()).into()
}

fn check_size(size: f64, limit: usize) -> Result<(), String> {
    if size > limit as f64 { Err(format!("it is larger than {} MiB", limit >> 20)) } else { Ok(()) }
}

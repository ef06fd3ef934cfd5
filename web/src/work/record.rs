//! Version 2 of saved work: a record for each workspace, and each file's content apart, under its checksum.
//!
//! `tests/browser/fixtures/stored/` has a sample of each version, which must open in every later release.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Content, File, StorageError, Workspace};

const VERSION: u32 = 2;

/// What the list of workspaces shows. No later version may change these fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Changed text always gets a new key, so one browser tab cannot overwrite another's text.
    pub key: String,
    /// The workspace's ID. Two records share it if two browser tabs have edited the same workspace.
    pub id: String,
    pub title: String,
    pub preview: String,
    /// When the user last opened or changed it, in milliseconds.
    pub time: f64,
    pub is_spare: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub summary: Summary,
    /// The workspace as JSON.
    pub body: String,
    /// The checksums of its contents. A content that no record names is removed.
    pub checksums: Vec<String>,
}

/// One transaction.
#[derive(Debug, Default, Clone, Serialize)]
pub struct Write {
    pub record: Option<Record>,
    pub contents: Vec<(String, ByteBuf)>,
    /// The keys of the records to delete.
    pub removed: Vec<String>,
}

#[derive(Default, Deserialize)]
pub struct Listing {
    pub summaries: Vec<Summary>,
    pub checksums: Vec<String>,
}

#[derive(Deserialize)]
pub struct Loaded {
    pub record: Record,
    pub contents: Vec<(String, ByteBuf)>,
}

impl Workspace {
    /// The contents to save, by checksum, including those in the history.
    pub(super) fn stored_contents(&self) -> BTreeMap<&str, &Content> {
        let earlier =
            self.done.iter().chain(&self.undone).flat_map(|step| &step.before).flat_map(|before| &before.file);
        let files = self.tree.iter().map(|(_, file)| file).chain(earlier);
        let mut contents = BTreeMap::new();
        files.filter_map(File::stored_content).for_each(|content| _ = contents.insert(content.checksum(), content));
        contents
    }

    /// `is_stored` says which contents the store is sure to have.
    /// The result is `None` if the workspace cannot be serialized, so that no good record is replaced by an empty one.
    pub(super) fn to_write(
        &self,
        key: String,
        id: String,
        time: f64,
        is_stored: &dyn Fn(&str) -> bool,
    ) -> Option<Write> {
        let contents = self.stored_contents();
        let summary =
            Summary { key, id, title: self.title(), preview: self.preview(), time, is_spare: self.is_spare() };
        let body = serde_json::to_string(self).ok()?;
        let checksums = contents.keys().map(|checksum| (*checksum).to_owned());
        let new = contents.iter().filter(|(checksum, _)| !is_stored(checksum));
        Some(Write {
            record: Some(Record { version: VERSION, summary, body, checksums: checksums.collect() }),
            contents: new.map(|(checksum, content)| ((*checksum).to_owned(), ByteBuf::from(content.bytes()))).collect(),
            removed: Vec::new(),
        })
    }

    pub(super) fn of_record(record: &Record, contents: Vec<(String, ByteBuf)>) -> Result<Self, StorageError> {
        if record.version > VERSION {
            return Err(StorageError::Newer);
        }
        let mut workspace: Self = serde_json::from_slice(record.body.as_bytes()).map_err(|_| StorageError::Damaged)?;
        let mut found = BTreeMap::new();
        for (checksum, bytes) in contents {
            found.insert(checksum.clone(), Content::with_checksum(bytes.into_vec(), checksum));
        }
        let steps = workspace.done.iter_mut().chain(&mut workspace.undone);
        let earlier = steps.flat_map(|step| &mut Rc::make_mut(step).before).flat_map(|before| &mut before.file);
        for file in workspace.tree.files_mut().chain(earlier) {
            file.content = file.content.as_ref().and_then(|content| found.get(content.checksum())).cloned();
        }
        workspace.update_layout_and_tabs();
        Ok(workspace)
    }
}

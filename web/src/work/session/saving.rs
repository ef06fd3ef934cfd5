//! Keeps the store in step with a session.
//!
//! A write never waits for a read, so it can start while the page closes. New text goes under a new key, and the record
//! that it came from is removed. So if two browser tabs edit one workspace, the store ends up with both results.

use std::collections::BTreeSet;

use super::{OpenWorkspace, Session};
use crate::work::lists::sorted;
use crate::work::{File, Id, Listing, Summary, Workspace, Write};

/// The number of unchanged examples to keep. They are saved only so that a reload or a swap back finds them.
const MOST_SPARE: usize = 10;

impl Session {
    /// The writes that are due. The caller must report each outcome to [`Self::note_written`].
    pub fn writes(&mut self, now: f64) -> Vec<Write> {
        let mut writes = std::mem::take(&mut self.removals);
        // The workspace on screen gets the newest time.
        for (open, now) in self.others.iter_mut().map(|open| (open, now - 1.0)).chain([(&mut self.current, now)]) {
            let is_listed = |key: &String| self.listed.iter().any(|summary| summary.key == *key);
            writes.extend(open.write(open.keys.last().is_some_and(is_listed), &self.tab, now));
        }
        let spare = sorted(self.unopened().filter(|summary| summary.is_spare), |one, other| one.time <= other.time);
        let mut spare = Vec::from_iter(spare.into_iter().map(|summary| summary.key.clone()));
        spare.truncate(spare.len().saturating_sub(MOST_SPARE));
        if let Some(write) = writes.last_mut() {
            write.removed.extend(spare);
        }
        writes.iter().flat_map(|write| &write.record).for_each(|record| self.note_listed(record.summary.clone()));
        writes
    }

    pub fn note_written(&mut self, write: &Write, has_worked: bool) {
        self.listed.retain(|summary| !has_worked || !write.removed.contains(&summary.key));
        let Some(record) = &write.record else { return };
        let all = self.others.iter_mut().chain([&mut self.current]);
        for open in all.filter(|open| open.keys.contains(&record.summary.key)) {
            open.has_failed = !has_worked;
            open.keys.retain(|key| !has_worked || !write.removed.contains(key));
            if has_worked && open.keys.last() == Some(&record.summary.key) {
                open.stored = record.checksums.iter().cloned().collect();
            }
        }
    }

    /// The listing is only valid if no write has started since it was requested.
    pub fn note_listing(&mut self, Listing { summaries, checksums }: Listing) {
        let present = BTreeSet::from_iter(checksums);
        for open in self.others.iter_mut().chain([&mut self.current]) {
            let is_listed = summaries.iter().any(|summary| open.keys.last() == Some(&summary.key));
            if is_listed && !open.has_failed && !open.stored.is_subset(&present) {
                open.saved = None;
            }
            open.stored.retain(|checksum| is_listed && present.contains(checksum));
        }
        self.listed = summaries;
    }

    pub(super) fn note_listed(&mut self, summary: Summary) {
        self.listed.retain(|other| other.key != summary.key);
        self.listed.push(summary);
    }

    /// The key and the ID of what is on screen, for this browser tab to find after a reload.
    pub fn bookmark(&self) -> Option<(&str, &str)> {
        Some((self.current.keys.last()?, &self.current.id))
    }

    /// The record with this key. If another browser tab has replaced it, the newest record of that workspace.
    pub fn find(&self, key: &str, id: &str) -> Option<&Summary> {
        self.listed.iter().find(|summary| summary.key == key).or(self.newest(Some(id)))
    }

    /// The newest record of the workspace with this ID, or of all workspaces.
    pub fn newest(&self, id: Option<&str>) -> Option<&Summary> {
        let candidates = self.listed.iter().filter(|summary| id.is_none_or(|id| summary.id == id));
        candidates.max_by(|one, other| one.time.total_cmp(&other.time))
    }

    pub fn has_failed(&self) -> bool {
        self.opened().any(|open| open.has_failed)
    }
}

impl OpenWorkspace {
    /// `is_listed` is false if the record was never written, or if another browser tab has replaced it.
    fn write(&mut self, is_listed: bool, tab: &str, now: f64) -> Option<Write> {
        let is_same = |same: fn(&Workspace, &Workspace) -> bool| {
            self.saved.as_ref().is_some_and(|saved| same(saved, &self.workspace))
        };
        if is_same(Workspace::eq) && !self.is_touched {
            return None;
        }
        let is_changed = !is_same(has_same_content);
        // Only viewing older text must not make it the newest.
        if !is_changed && !self.is_touched && !is_listed && !self.keys.is_empty() {
            return None;
        }
        let storable = self.workspace.storable()?;
        let is_renamed = self.saved.as_ref().is_some_and(|saved| saved.name != self.workspace.name);
        if self.is_touched || is_changed && !is_renamed && self.saved.is_some() || self.time == 0.0 {
            self.time = now;
        }
        if is_changed || !is_listed {
            self.keys.push(format!("{tab}-{}", Id::default().0));
        }
        let (key, older) = self.keys.split_last()?;
        let write =
            storable.to_write(key.clone(), self.id.clone(), self.time, &|checksum| self.stored.contains(checksum));
        self.has_failed |= write.is_none();
        let write = write?;
        let mut kept = BTreeSet::new();
        kept.extend(write.record.iter().flat_map(|record| &record.checksums));
        self.stored.retain(|checksum| kept.contains(checksum));
        (self.saved, self.is_touched) = (Some(self.workspace.clone()), false);
        Some(Write { removed: older.to_vec(), ..write })
    }
}

/// Whether two workspaces are equal, apart from what is on screen and which files are known to be needed.
fn has_same_content(one: &Workspace, other: &Workspace) -> bool {
    let is_same_file = |((path, file), (other_place, other_file)): ((&String, &File), (&String, &File))| {
        path == other_place && file.content == other_file.content
    };
    (&one.name, &one.settings, &one.choices.migration) == (&other.name, &other.settings, &other.choices.migration)
        && (one.done.len(), one.undone.len()) == (other.done.len(), other.undone.len())
        && one.tree.iter().count() == other.tree.iter().count()
        && one.tree.iter().zip(other.tree.iter()).all(is_same_file)
}

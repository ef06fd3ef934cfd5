//! Keeps the store in step with a session.
//!
//! A write never waits for a read, so it can start while the page closes. New text goes under a new key, and the record
//! that it came from is removed. So if two browser tabs edit one workspace, the store ends up with both results.

use std::collections::BTreeSet;

use super::{Open, Session};
use crate::work::{Id, Listing, Summary, Workspace, Write};

/// Untouched examples are stored only so that a reload, or a swap back, finds them.
const MOST_SPARE: usize = 10;

impl Session {
    /// Each must be answered with [`Self::note_written`].
    pub fn writes(&mut self, now: f64) -> Vec<Write> {
        let mut writes = std::mem::take(&mut self.removals);
        // What is on screen is the newest.
        for (open, now) in self.others.iter_mut().map(|open| (open, now - 1.0)).chain([(&mut self.current, now)]) {
            let is_listed = |key: &String| self.listed.iter().any(|summary| summary.key == *key);
            writes.extend(open.write(open.keys.last().is_some_and(is_listed), &self.tab, now));
        }
        let mut spare =
            Vec::from_iter(self.unopened().filter(|it| it.is_spare).map(|it| (it.time as u64, it.key.clone())));
        spare.sort();
        spare.truncate(spare.len().saturating_sub(MOST_SPARE));
        if let Some(write) = writes.last_mut() {
            write.removed.extend(spare.into_iter().map(|(_, key)| key));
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

    /// No write may have started since the store was asked.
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

    /// The record of this key. If another browser tab has replaced it, its workspace's newest.
    pub fn find(&self, key: &str, id: &str) -> Option<&Summary> {
        self.listed.iter().find(|summary| summary.key == key).or(self.newest(Some(id)))
    }

    /// Of one workspace, or of all.
    pub fn newest(&self, id: Option<&str>) -> Option<&Summary> {
        let candidates = self.listed.iter().filter(|summary| id.is_none_or(|id| summary.id == id));
        candidates.max_by(|one, other| one.time.total_cmp(&other.time))
    }

    pub fn has_failed(&self) -> bool {
        self.opened().any(|open| open.has_failed)
    }
}

impl Open {
    /// Without `is_listed`, its record was never written, or another browser tab has replaced it.
    fn write(&mut self, is_listed: bool, tab: &str, now: f64) -> Option<Write> {
        let is_same =
            |same: fn(&Workspace, &Workspace) -> bool| self.saved.as_ref().is_some_and(|it| same(it, &self.workspace));
        if is_same(Workspace::eq) && !self.is_touched {
            return None;
        }
        let is_changed = !is_same(has_same_substance);
        let storable = self.workspace.storable()?;
        // A mere look at older text must not make it the newest.
        if !is_changed && !self.is_touched && !is_listed && !self.keys.is_empty() {
            return None;
        }
        let is_renamed = self.saved.as_ref().is_some_and(|it| it.name != self.workspace.name);
        if self.is_touched || is_changed && !is_renamed && self.saved.is_some() || self.time == 0.0 {
            self.time = now;
        }
        if is_changed || !is_listed {
            self.keys.push(format!("{tab}-{}", Id::default().0));
        }
        let (key, older) = self.keys.split_last()?;
        let write = storable.to_write(key.clone(), self.id.clone(), self.time, &|it| self.stored.contains(it));
        let kept = BTreeSet::from_iter(write.record.iter().flat_map(|record| &record.checksums));
        self.stored.retain(|checksum| kept.contains(checksum));
        (self.saved, self.is_touched) = (Some(self.workspace.clone()), false);
        Some(Write { removed: older.to_vec(), ..write })
    }
}

/// Whether they differ at most in what is on screen, and in which files are known to be needed.
fn has_same_substance(one: &Workspace, other: &Workspace) -> bool {
    let files = |workspace: &Workspace| {
        Vec::from_iter(workspace.tree.iter().map(|(place, file)| (place.clone(), file.content.clone())))
    };
    (&one.name, &one.settings, &one.choices.proposal) == (&other.name, &other.settings, &other.choices.proposal)
        && (one.done.len(), one.undone.len()) == (other.done.len(), other.undone.len())
        && files(one) == files(other)
}

//! Moves saved work of version 1 from local storage into the store.

use gloo::utils::window;
use web_sys::Storage;

use super::Store;
use crate::work::{Content, OldWork, Packed, Session, StorageError};

const ENTRY_PREFIX: &str = "twinform.work.";
/// This key holds the name of an entry: this browser tab's in session storage, and the one saved last in local storage.
const POINTER: &str = "twinform.entry";
/// This prefix and an entry's name form a key that holds the entry's checksum at the time that it was moved.
const MOVED_PREFIX: &str = "twinform.moved.";

/// The entries that were moved, but stay in local storage because they hold private files.
#[derive(Default)]
pub struct OldEntries {
    names: Vec<String>,
    work: Vec<OldWork>,
}

impl OldEntries {
    /// An entry is removed only after all its work has been read back. One that cannot be read is left as it is.
    pub async fn move_into(session: &mut Session, store: &Store, error: &mut Option<StorageError>) -> Self {
        let (mut staying, Some(local)) = (Self::default(), local()) else { return Self::default() };
        let mut names = Vec::from_iter((0..local.length().unwrap_or(0)).filter_map(|at| local.key(at).ok()?));
        names.retain(|name| name.starts_with(ENTRY_PREFIX));
        let mut pointers = [window().session_storage().ok().flatten(), Some(local.clone())].into_iter().flatten();
        let last = pointers.find_map(|storage| read(&storage, POINTER).filter(|name| names.contains(name)));
        for name in names {
            let text = read(&local, &name).unwrap_or_default();
            let Ok(packed) = Packed::unpack(&text).map_err(|cause| *error = Some(cause)) else { continue };
            let (work, mark, moved) = (OldWork::all_of(&packed), Content::new(text), format!("{MOVED_PREFIX}{name}"));
            if read(&local, &moved).as_deref() != Some(mark.checksum()) {
                let made = name.split('.').nth(2).and_then(|time| time.parse::<u64>().ok()).unwrap_or(1) as f64;
                let is_last = last.as_ref() == Some(&name);
                if !move_work(&work, session, store, if is_last { js_sys::Date::now() } else { made }, is_last).await {
                    continue;
                }
                drop(local.set_item(&moved, mark.checksum()));
            }
            if work.iter().any(|old| old.private_files().next().is_some()) {
                staying.names.push(name);
                staying.work.extend(work);
            } else {
                remove(&name);
            }
        }
        staying
    }

    pub fn private_files(&self) -> impl Iterator<Item = (&String, &Content)> {
        self.work.iter().flat_map(OldWork::private_files)
    }

    pub fn remove(self) {
        self.names.iter().for_each(|name| remove(name));
    }

    /// Gives the open workspaces the private files that only these entries have.
    pub fn complete(&self, session: &mut Session) {
        self.work.iter().for_each(|old| session.complete_from(old));
    }
}

/// Returns whether all the work could be read back from the store.
async fn move_work(work: &[OldWork], session: &mut Session, store: &Store, time: f64, is_last: bool) -> bool {
    for (age, old) in (0_u32..).zip(work.iter().rev()) {
        if session.newest(Some(&old.id)).is_none() {
            let handle = session.add_old(old, time - f64::from(age));
            if is_last && old.is_current {
                session.resume(handle);
            }
        }
    }
    for write in session.writes(time) {
        let (write, has_worked) = store.write(write).await;
        session.note_written(&write, has_worked);
    }
    for old in work {
        let Some(summary) = session.newest(Some(&old.id)) else { return false };
        if !store.read(&summary.key).await.ok().flatten().is_some_and(|loaded| old.is_read_back(loaded)) {
            return false;
        }
    }
    true
}

fn remove(name: &str) {
    let Some(local) = local() else { return };
    let pointer = (read(&local, POINTER).as_deref() == Some(name)).then_some(POINTER);
    [name, &format!("{MOVED_PREFIX}{name}")].into_iter().chain(pointer).for_each(|key| drop(local.remove_item(key)));
}

fn read(storage: &Storage, name: &str) -> Option<String> {
    storage.get_item(name).ok()?
}

fn local() -> Option<Storage> {
    window().local_storage().ok()?
}

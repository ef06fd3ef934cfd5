//! Saves the session's workspaces in the browser, and loads them.

mod local_storage;
mod store;

use std::cell::Cell;
use std::mem;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use twinform_core::api::path;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::downloading;
use super::notices::{Notice, NoticeAction, Notices, Topic};
use super::workspace_action::WorkspaceAction;
use crate::work::{Id, Listing, Loaded, Session, StorageError, Write, listed};
use local_storage::OldEntries;
use store::Store;

/// The item in session storage that holds the key and the ID of the workspace on screen.
const BOOKMARK: &str = "twinform.workspace";
/// The longest time that an edit waits to be saved. All delays are in milliseconds.
const SAVE_DELAY: u32 = 150;
/// The browser needs about one frame to paint a result.
const PAINT_DELAY: u32 = 20;
/// Other browser tabs must learn of a write before the contents that it has replaced are deleted.
const SWEEP_DELAY: u32 = 1_000;
const LIST_DELAY: u32 = 100;
/// Another browser tab can replace a record between listing and reading it.
const READ_ATTEMPTS: usize = 5;

pub struct Storage {
    store: Store,
    events: Callback<Event>,
    old_entries: OldEntries,
    /// How many writes have started.
    writes: u32,
    timers: Timers,
    /// The user has been told that saving fails.
    has_failed: bool,
    has_unstored_text: Rc<Cell<bool>>,
    _listeners: [EventListener; 3],
}

#[derive(Default)]
struct Timers {
    save: Option<Timeout>,
    early_save: Option<Timeout>,
    list: Option<Timeout>,
    sweep: Option<Timeout>,
}

/// Something that happened in the background, to be passed to [`Storage::handle`].
pub enum Event {
    SessionLoaded(Box<(Session, OldEntries, Option<StorageError>)>),
    SaveDue,
    /// The flag says whether the write succeeded.
    Written(Box<(Write, bool)>),
    OtherTabWrote,
    ListDue {
        sweeps: bool,
    },
    /// The number says how many writes had started when the listing was requested.
    Listed(u32, Listing),
    Read(Box<Result<Loaded, StorageError>>, WorkspaceAction),
}

/// What an [`Event`] means for the rest of the page.
pub enum Outcome {
    Unchanged,
    Changed,
    /// The saved session has been loaded.
    Started,
    /// A workspace has been read, so this action can now be applied to it.
    Opened(Id, WorkspaceAction),
}

impl Storage {
    pub fn start(events: Callback<Event>) -> Self {
        let store = Store::new(events.reform(|()| Event::OtherTabWrote));
        let has_unstored_text = Rc::new(Cell::new(false));
        let (on_due, asks_before_leaving) = (events.reform(|()| Event::SaveDue), has_unstored_text.clone());
        let [on_leaving, on_hiding] = [on_due.clone(), on_due.clone()];
        let options = EventListenerOptions::enable_prevent_default();
        let listeners = [
            // A busy page handles its messages a moment later, which is too late after "pagehide".
            EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
                on_leaving.emit(());
                if asks_before_leaving.get() {
                    event.prevent_default();
                }
            }),
            EventListener::new(&window(), "pagehide", move |_| on_hiding.emit(())),
            EventListener::new(&document(), "visibilitychange", move |_| on_due.emit(())),
        ];
        let (own_store, on_loaded) = (store.clone(), events.clone());
        spawn_local(async move { on_loaded.emit(Event::SessionLoaded(load_session(&own_store).await.into())) });
        let (old_entries, timers) = Default::default();
        Self {
            store,
            events,
            old_entries,
            writes: 0,
            timers,
            has_failed: false,
            has_unstored_text,
            _listeners: listeners,
        }
    }

    pub fn save_soon(&mut self, session: &Session) {
        self.has_unstored_text.set(session.has_unstored_text());
        if self.timers.save.is_none() {
            self.timers.save = Some(self.after(SAVE_DELAY, Event::SaveDue));
        }
    }

    /// Call this when a result has arrived. A save is least likely to delay a key press right after the result is painted.
    pub fn save_before_next_key(&mut self) {
        if self.timers.save.is_some() && self.timers.early_save.is_none() {
            self.timers.early_save = Some(self.after(PAINT_DELAY, Event::SaveDue));
        }
    }

    /// Reads a workspace from the store. The action comes back in [`Outcome::Opened`].
    pub fn read(&self, key: String, id: String, action: WorkspaceAction) {
        let (store, events) = (self.store.clone(), self.events.clone());
        spawn_local(async move {
            let loaded = read(&store, &mut Session::new(String::new()), Some((&key, &id)), false).await;
            events.emit(Event::Read(loaded.and_then(|loaded| loaded.ok_or(StorageError::Deleted)).into(), action));
        });
    }

    pub fn handle(&mut self, event: Event, session: &mut Session, notices: &mut Notices) -> Outcome {
        match event {
            Event::SessionLoaded(loaded) => {
                let error;
                (*session, self.old_entries, error) = *loaded;
                self.old_entries.complete(session);
                error
                    .map(not_loaded)
                    .into_iter()
                    .chain(self.old_files_notice())
                    .for_each(|notice| notices.post(notice));
                return Outcome::Started;
            }
            Event::SaveDue => self.save(session),
            Event::Written(written) => {
                session.note_written(&written.0, written.1);
                self.timers.sweep = Some(self.after(SWEEP_DELAY, Event::ListDue { sweeps: true }));
                return self.report_saving(session, notices);
            }
            Event::OtherTabWrote => self.timers.list = Some(self.after(LIST_DELAY, Event::ListDue { sweeps: false })),
            Event::ListDue { sweeps } => self.list(sweeps),
            Event::Listed(writes, listing) if writes == self.writes => {
                session.note_listing(listing);
                return Outcome::Changed;
            }
            Event::Listed(..) => {}
            Event::Read(loaded, action) => match loaded.and_then(|loaded| session.adopt(loaded)) {
                Ok(handle) => {
                    self.old_entries.complete(session);
                    return Outcome::Opened(handle, action);
                }
                Err(error) => {
                    notices.post(not_loaded(error));
                    return Outcome::Changed;
                }
            },
        }
        Outcome::Unchanged
    }

    pub fn download_old_files(&self) {
        for (path, content) in self.old_entries.private_files() {
            drop(downloading::save_bytes(path::file_name(path), content.bytes(), "application/octet-stream"));
        }
    }

    pub fn remove_old_files(&mut self) {
        mem::take(&mut self.old_entries).remove();
    }

    fn save(&mut self, session: &mut Session) {
        (self.timers.save, self.timers.early_save) = (None, None);
        for write in session.writes(js_sys::Date::now()) {
            let (written, events) = (self.store.write(write), self.events.clone());
            self.writes += 1;
            spawn_local(async move { events.emit(Event::Written(written.await.into())) });
        }
        if let Some((storage, (key, id))) = window().session_storage().ok().flatten().zip(session.bookmark()) {
            drop(storage.set_item(BOOKMARK, &format!("{key} {id}")));
        }
    }

    fn list(&self, sweeps: bool) {
        let (store, events, writes) = (self.store.clone(), self.events.clone(), self.writes);
        spawn_local(async move {
            if let Ok(listing) = store.list(sweeps).await {
                events.emit(Event::Listed(writes, listing));
            }
        });
    }

    /// Tells the user when saving starts to fail, and dismisses that notice when it works again.
    fn report_saving(&mut self, session: &Session, notices: &mut Notices) -> Outcome {
        let has_failed = session.has_failed();
        self.has_unstored_text.set(session.has_unstored_text());
        if mem::replace(&mut self.has_failed, has_failed) == has_failed {
            return Outcome::Unchanged;
        }
        notices.dismiss(&Topic::Saving);
        if has_failed {
            let text = format!("Your latest changes will not survive a reload: {}.", StorageError::Refused);
            notices.post(Notice::failure(Topic::Saving, text));
        }
        Outcome::Changed
    }

    fn old_files_notice(&self) -> Option<Notice> {
        let names = Vec::from_iter(self.old_entries.private_files().map(|(path, _)| path.clone()));
        if names.is_empty() {
            return None;
        }
        let text = format!(
            "This browser has saved {} from your earlier work. Twinform no longer saves such files, because they may hold \
             secrets. Download them if you have no other copy, and then remove them.",
            listed(names)
        );
        let notice = Notice::new(Topic::OldFiles, text).with_button("Download them", NoticeAction::DownloadOldFiles);
        Some(notice.with_button("Remove them", NoticeAction::RemoveOldFiles))
    }

    fn after(&self, milliseconds: u32, event: Event) -> Timeout {
        let events = self.events.clone();
        Timeout::new(milliseconds, move || events.emit(event))
    }
}

fn not_loaded(error: StorageError) -> Notice {
    Notice::failure(Topic::Loading, format!("Could not open your saved work: {error}. Nothing was changed."))
}

async fn load_session(store: &Store) -> (Session, OldEntries, Option<StorageError>) {
    let random = || (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
    let mut session = Session::new(format!("{:x}{:x}", random(), random()));
    let bookmark = window().session_storage().ok().flatten().and_then(|storage| storage.get_item(BOOKMARK).ok()?);
    let loaded =
        read(store, &mut session, bookmark.as_deref().and_then(|bookmark| bookmark.split_once(' ')), true).await;
    let resumed = loaded
        .and_then(|loaded| loaded.map(|loaded| session.adopt(loaded).map(|handle| session.resume(handle))).transpose());
    // If the browser refuses all storage, the first save reports that.
    let mut error = resumed.err().filter(|error| *error != StorageError::Refused);
    let old_entries = OldEntries::move_into(&mut session, store, &mut error).await;
    (session, old_entries, error)
}

/// `wanted` has a key and an ID. If that workspace is gone and `takes_any` is true, the newest workspace is read.
async fn read(
    store: &Store,
    session: &mut Session,
    wanted: Option<(&str, &str)>,
    takes_any: bool,
) -> Result<Option<Loaded>, StorageError> {
    for _ in 0..READ_ATTEMPTS {
        session.note_listing(store.list(false).await?);
        let found = wanted.and_then(|(key, id)| session.find(key, id)).or(session.newest(None).filter(|_| takes_any));
        let Some(summary) = found else { break };
        if let Some(loaded) = store.read(&summary.key).await? {
            return Ok(Some(loaded));
        }
    }
    Ok(None)
}

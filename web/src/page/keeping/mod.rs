//! Saves the session's workspaces, and brings them back.

mod local_storage;
mod store;

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use twinform_core::api::path;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::notices::{Notice, Offer, Topic};
use super::workspaces::Action;
use super::{App, downloading};
use crate::work::{Fault, Handle, Listing, Loaded, Session, Write, listed};
use local_storage::OldEntries;
use store::Store;

/// In session storage, this has the key and the ID of what is on screen.
const BOOKMARK: &str = "twinform.workspace";
/// The longest that an edit waits to be saved, in milliseconds.
const SAVE_DELAY: u32 = 150;
/// Other browser tabs must have heard of a write before the contents that it has replaced go.
const SWEEP_DELAY: u32 = 1_000;
const LIST_DELAY: u32 = 100;
/// Another browser tab can replace a record between the listing and the reading.
const READ_ATTEMPTS: usize = 5;

pub struct Keeper {
    store: Store,
    events: Callback<Event>,
    old_entries: OldEntries,
    /// How many writes have started.
    writes: u32,
    save_timer: Option<Timeout>,
    list_timers: [Option<Timeout>; 2],
    /// The user has been told so.
    has_failed: bool,
    has_unstored_text: Rc<Cell<bool>>,
    _listeners: [EventListener; 3],
}

pub enum Event {
    Recalled(Box<(Session, OldEntries, Option<Fault>)>),
    SaveDue,
    Written(Box<(Write, bool)>),
    /// Another browser tab has written.
    Changed,
    /// With whether to sweep.
    ListDue(bool),
    /// With the number of writes that had started before.
    Listed(u32, Listing),
    Read(Box<Result<Loaded, Fault>>, Action),
}

impl Keeper {
    pub fn start(events: Callback<Event>) -> Self {
        let (store, has_unstored_text) = (Store::new(events.reform(|()| Event::Changed)), Rc::new(Cell::new(false)));
        let (on_due, asks) = (events.reform(|()| Event::SaveDue), has_unstored_text.clone());
        let [on_leaving, on_hiding] = [on_due.clone(), on_due.clone()];
        let options = EventListenerOptions::enable_prevent_default();
        let listeners = [
            // A busy page handles its messages a moment later, and after "pagehide" there is none.
            EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
                on_leaving.emit(());
                asks.get().then(|| event.prevent_default());
            }),
            EventListener::new(&window(), "pagehide", move |_| on_hiding.emit(())),
            EventListener::new(&document(), "visibilitychange", move |_| on_due.emit(())),
        ];
        let (own, on_recalled) = (store.clone(), events.clone());
        spawn_local(async move { on_recalled.emit(Event::Recalled(recall(&own).await.into())) });
        let (old_entries, writes, save_timer, list_timers, has_failed) = Default::default();
        Self {
            store,
            events,
            old_entries,
            writes,
            save_timer,
            list_timers,
            has_failed,
            has_unstored_text,
            _listeners: listeners,
        }
    }

    pub fn save_soon(&mut self, session: &Session) {
        self.has_unstored_text.set(session.has_unstored_text());
        if self.save_timer.is_none() {
            self.save_timer = Some(self.after(SAVE_DELAY, Event::SaveDue));
        }
    }

    pub fn read(&self, key: String, id: String, action: Action) {
        let (store, events) = (self.store.clone(), self.events.clone());
        spawn_local(async move {
            let loaded = read(&store, &mut Session::new(String::new()), Some((&key, &id)), false).await;
            events.emit(Event::Read(loaded.and_then(|loaded| loaded.ok_or(Fault::Deleted)).into(), action));
        });
    }

    fn save(&mut self, session: &mut Session) {
        self.save_timer = None;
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
        spawn_local(async move { _ = store.list(sweeps).await.map(|it| events.emit(Event::Listed(writes, it))) });
    }

    fn after(&self, milliseconds: u32, event: Event) -> Timeout {
        let events = self.events.clone();
        Timeout::new(milliseconds, move || events.emit(event))
    }
}

impl App {
    /// Returns whether the page looks different now.
    pub(super) fn keep(&mut self, event: Event) -> bool {
        let keeper = &mut self.keeper;
        match event {
            Event::Recalled(recalled) => self.begin(*recalled),
            Event::SaveDue => {
                keeper.save(&mut self.session);
                return false;
            }
            Event::Written(written) => {
                self.session.note_written(&written.0, written.1);
                keeper.list_timers[1] = Some(keeper.after(SWEEP_DELAY, Event::ListDue(true)));
                return self.note_failure();
            }
            Event::Changed => {
                keeper.list_timers[0] = Some(keeper.after(LIST_DELAY, Event::ListDue(false)));
                return false;
            }
            Event::ListDue(sweeps) => {
                keeper.list(sweeps);
                return false;
            }
            Event::Listed(writes, listing) if writes == keeper.writes => self.session.note_listing(listing),
            Event::Listed(..) => return false,
            Event::Read(loaded, action) => match loaded.and_then(|loaded| self.session.adopt(loaded)) {
                Ok(handle) => {
                    keeper.old_entries.work.iter().for_each(|old| self.session.complete_from(old));
                    self.manage(Handle::Open(handle), action);
                }
                Err(fault) => self.notices.post(not_recalled(fault)),
            },
        }
        true
    }

    /// Returns whether that is news.
    fn note_failure(&mut self) -> bool {
        let has_failed = self.session.has_failed();
        let is_news = std::mem::replace(&mut self.keeper.has_failed, has_failed) != has_failed;
        self.keeper.has_unstored_text.set(self.session.has_unstored_text());
        if !has_failed {
            self.notices.dismiss(&Topic::Saving);
        } else if is_news {
            let text = format!("Your latest changes will not survive a reload: {}.", Fault::Refused);
            self.notices.post(Notice::failure(Topic::Saving, text));
        }
        is_news
    }

    fn begin(&mut self, (session, old_entries, fault): (Session, OldEntries, Option<Fault>)) {
        (self.session, self.is_ready) = (session, true);
        old_entries.work.iter().for_each(|old| self.session.complete_from(old));
        fault.into_iter().for_each(|fault| self.notices.post(not_recalled(fault)));
        let names = Vec::from_iter(old_entries.private_files().map(|(place, _)| place.clone()));
        if !names.is_empty() {
            let text = format!(
                "This browser has saved {} from your earlier work. Twinform no longer saves such files, since they may hold secrets. \
                 Download them if you have no other copy, and then remove them.",
                listed(names)
            );
            let notice = Notice::new(Topic::OldFiles, text).offering("Download them", Offer::DownloadOldFiles);
            self.notices.post(notice.offering("Remove them", Offer::RemoveOldFiles));
        }
        self.keeper.old_entries = old_entries;
        self.follow_link();
    }

    pub(super) fn download_old_files(&self) {
        for (place, content) in self.keeper.old_entries.private_files() {
            drop(downloading::save_bytes(path::file_name(place), content.bytes(), "application/octet-stream"));
        }
    }

    pub(super) fn remove_old_files(&mut self) {
        std::mem::take(&mut self.keeper.old_entries).remove();
    }
}

fn not_recalled(fault: Fault) -> Notice {
    Notice::failure(Topic::Recall, format!("Could not open your saved work: {fault}. Nothing was changed."))
}

async fn recall(store: &Store) -> (Session, OldEntries, Option<Fault>) {
    let random = || (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
    let mut session = Session::new(format!("{:x}{:x}", random(), random()));
    let bookmark = window().session_storage().ok().flatten().and_then(|storage| storage.get_item(BOOKMARK).ok()?);
    let loaded = read(store, &mut session, bookmark.as_deref().and_then(|it| it.split_once(' ')), true).await;
    let resumed = loaded.and_then(|loaded| loaded.map(|it| session.adopt(it).map(|it| session.resume(it))).transpose());
    // If the browser refuses all storage, the first save says so.
    let mut fault = resumed.err().filter(|fault| *fault != Fault::Refused);
    let old_entries = OldEntries::move_into(&mut session, store, &mut fault).await;
    (session, old_entries, fault)
}

/// `wanted` has a key and an ID. With `takes_any`, the newest of all will do if that workspace is gone.
async fn read(
    store: &Store,
    session: &mut Session,
    wanted: Option<(&str, &str)>,
    takes_any: bool,
) -> Result<Option<Loaded>, Fault> {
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

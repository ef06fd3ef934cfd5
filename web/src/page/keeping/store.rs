//! Each tab's work in local storage.
//!
//! A new tab takes up the work that was saved last, so two tabs may hold one entry. As soon as one of them changes it,
//! the other saves what it has in a new entry.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use web_sys::Storage;
use yew::Callback;

use super::{Fault, Work};

const ENTRY_PREFIX: &str = "twinform.work.";
/// Names an entry: in session storage this tab's, and in local storage the one that was saved last.
const POINTER: &str = "twinform.entry";
const PAUSE_MILLISECONDS: u32 = 400;

pub struct Store {
    /// The name of this tab's entry, and the text that this tab last saw in it.
    entry: Option<(String, String)>,
    /// What needs no saving: the entry's work, or else what the page began with.
    settled: Option<Work>,
    on_cue: Callback<Cue>,
    timer: Option<Timeout>,
    _listeners: [EventListener; 4],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cue {
    /// Typing has paused, or the page is going away.
    Due,
    /// Another tab has changed the storage.
    Elsewhere,
}

impl Store {
    pub fn new(on_cue: Callback<Cue>) -> Self {
        let cue = |cue: Cue| {
            let on_cue = on_cue.clone();
            move |_: &_| on_cue.emit(cue)
        };
        let listeners = [
            // A busy page handles its messages a moment later, and after "pagehide" there is none.
            EventListener::new(&window(), "beforeunload", cue(Cue::Due)),
            EventListener::new(&window(), "pagehide", cue(Cue::Due)),
            EventListener::new(&document(), "visibilitychange", cue(Cue::Due)),
            EventListener::new(&window(), "storage", cue(Cue::Elsewhere)),
        ];
        Self { entry: None, settled: None, on_cue, timer: None, _listeners: listeners }
    }

    /// An entry that cannot be read is left as it is.
    pub fn load(&mut self) -> Option<Result<Work, Fault>> {
        let mut names = [session(), local()].into_iter().filter_map(|storage| read(&storage?, POINTER));
        let (name, text) = names.find_map(|name| read(&local()?, &name).map(|text| (name, text)))?;
        let work = Work::unpack(&text);
        if work.is_ok() {
            session().map(|session| session.set_item(POINTER, &name));
            self.entry = Some((name, text));
        }
        Some(work)
    }

    pub fn settle(&mut self, work: Work) {
        self.settled = Some(work);
    }

    pub fn save_soon(&mut self) {
        let on_cue = self.on_cue.clone();
        self.timer = Some(Timeout::new(PAUSE_MILLISECONDS, move || on_cue.emit(Cue::Due)));
    }

    /// Returns whether anything was written. The same work is not tried twice.
    pub fn save(&mut self, work: Work) -> Result<bool, Fault> {
        let is_taken =
            |(name, text): &mut (String, String)| local().and_then(|it| read(&it, name)).as_ref() != Some(text);
        if self.entry.take_if(is_taken).is_none() && self.settled.as_ref() == Some(&work) {
            return Ok(false);
        }
        let text = self.settled.insert(work).pack()?;
        let name = self.entry.as_ref().map_or_else(new_name, |(name, _)| name.clone());
        local().and_then(|local| local.set_item(&name, &text).ok()).ok_or(Fault::Refused)?;
        for storage in [session(), local()].into_iter().flatten() {
            drop(storage.set_item(POINTER, &name));
        }
        self.entry = Some((name, text));
        Ok(true)
    }

    /// The work of other tabs, open or closed, oldest first.
    pub fn others(&self) -> Vec<(String, Work)> {
        let Some(local) = local() else { return Vec::new() };
        let mut names: Vec<String> = (0..local.length().unwrap_or(0)).filter_map(|at| local.key(at).ok()?).collect();
        names.retain(|name| name.starts_with(ENTRY_PREFIX) && self.entry.as_ref().is_none_or(|own| own.0 != *name));
        names.sort();
        names.into_iter().filter_map(|name| Work::unpack(&read(&local, &name)?).ok().map(|it| (name, it))).collect()
    }

    /// A tab that is still open saves its work again.
    pub fn forget_others(&self) {
        for (name, _) in self.others() {
            local().map(|local| local.remove_item(&name));
        }
    }
}

fn new_name() -> String {
    format!("{ENTRY_PREFIX}{}.{}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e9) as u32)
}

fn read(storage: &Storage, name: &str) -> Option<String> {
    storage.get_item(name).ok()?
}

fn local() -> Option<Storage> {
    window().local_storage().ok()?
}

fn session() -> Option<Storage> {
    window().session_storage().ok()?
}

//! Keeps the worker on the newest job and supplies the schemas it asks for.
//!
//! At most one conversion is under way. Edits made meanwhile collapse into one next job, and the result that they
//! outdated is dropped. An order counts as a conversion, so a project is never of earlier input.
//! A worker that fails is replaced when there is next something to ask.
//!
//! The first worker is small, and only converts. Once it has shown a result, the whole one is loaded and takes over.

mod agenda;
mod connection;
mod supplies;

use std::collections::{BTreeSet, VecDeque};
use std::mem;

use gloo::timers::callback::Timeout;
use twinform_core::api::Target;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, File, Worker};
use yew::Callback;

use super::editor::Question;
use super::notices::{Notice, Topic};
use crate::protocol::{
    Archive, Format, Job, Migrating, Order, Project, Proposed, Query, Report, Request, Response, Survey,
};
use crate::work::listed;
use agenda::Agenda;
use connection::{Connection, Event, Size};
use supplies::{OtherFiles, Parcel, Supplies};

/// Typing has paused once this many milliseconds have passed with no key and no result.
const PAUSE: u32 = 300;

#[derive(Default)]
pub struct Converter {
    signals: Callback<Signal>,
    connection: Option<Connection>,
    size: Size,
    /// The whole worker, while it loads.
    successor: Option<Connection>,
    /// What each unanswered request was for, oldest first.
    awaited: VecDeque<Purpose>,
    agenda: Agenda,
    supplies: Supplies,
    /// Runs while the user types.
    typing: Option<Timeout>,
    /// To be placed as soon as the job is converted.
    order: Option<Order>,
    /// Whether the job, the other files or the schemas have changed since the conversion under way began.
    outdated: bool,
    starts_over: bool,
    downloads: BTreeSet<String>,
}

/// Something that happened in the background, to be handed to [`Converter::hear`].
pub enum Signal {
    Heard(Worker, Event),
    NotSent,
    Paused,
    Downloaded { schema: String, result: Result<Blob, String> },
}

/// What the user should see of a [`Signal`].
pub enum Outcome {
    Converted(Box<Report>),
    Surveyed(Box<Survey>),
    /// With whether it is for the newest choices.
    Proposed(Box<Proposed>, bool),
    Exported(Format, String),
    Packed(Result<Archive, String>),
    Made(Result<Project, String>),
    Stopped,
    Notice(Notice),
}

#[derive(Clone, PartialEq)]
pub enum Activity {
    Idle,
    Converting,
    Checking,
    Packing,
    LoadingWorker,
    Downloading(Vec<String>),
}

#[derive(PartialEq)]
enum Purpose {
    Conversion,
    BundledSchema(String),
    SchemaFile(File),
    Question(Question),
    Housekeeping,
}

impl Converter {
    pub fn new(signals: Callback<Signal>) -> Self {
        Self { signals, ..Self::default() }
    }

    /// Returns whether anything has changed.
    pub fn convert(&mut self, job: Job, other_files: OtherFiles) -> bool {
        let have_others_changed = other_files != self.supplies.other_files;
        let has_changed = have_others_changed | mem::take(&mut self.starts_over) | (job != self.agenda.job);
        (self.agenda.job, self.supplies.other_files) = (job, other_files);
        // A worker that is yet to start gets them then.
        if have_others_changed && self.connection.is_some() {
            self.supplies.other_files_parcels().into_iter().for_each(|parcel| self.send(Purpose::Housekeeping, parcel));
        }
        has_changed.then(|| self.refresh()).is_some()
    }

    /// More edits are likely to follow.
    pub fn expect_typing(&mut self) {
        let signals = self.signals.clone();
        self.typing = Some(Timeout::new(PAUSE, move || signals.emit(Signal::Paused)));
    }

    /// The next job is converted even if it is the same. What was ordered of the earlier source is no longer wanted.
    pub fn start_over(&mut self) {
        (self.order, self.typing, self.starts_over) = (None, None, true);
    }

    /// This view comes first from now on.
    pub fn prefer(&mut self, view: Target) {
        if mem::replace(&mut self.agenda.shown, view) != view && !self.starts_over {
            self.typing = None;
            self.resume();
        }
    }

    pub fn ask(&mut self, query: &Query) {
        if self.agenda.ask(query) {
            self.resume();
        }
    }

    /// Returns whether it is new.
    pub fn propose(&mut self, migrating: Option<Migrating>) -> bool {
        self.agenda.propose(migrating).then(|| self.resume()).is_some()
    }

    pub fn pack_migration(&mut self) {
        self.send(Purpose::Housekeeping, (Request::PackMigration, None));
    }

    pub fn inquire(&mut self, question: Question) {
        let request = question.request(&self.agenda.job);
        self.send(Purpose::Question(question), (request, None));
        self.resume();
    }

    pub fn export(&mut self, format: Format) {
        self.send(Purpose::Housekeeping, (Request::Export(format), None));
    }

    fn resume(&mut self) {
        if !self.awaited.contains(&Purpose::Conversion) && self.downloads.is_empty() && self.connection.is_some() {
            self.convert_next();
        }
    }

    pub fn order(&mut self, order: Order) {
        (self.order, self.typing) = (Some(order), None);
        self.refresh();
    }

    pub fn refresh(&mut self) {
        self.agenda.start_again();
        self.outdated = self.awaited.contains(&Purpose::Conversion);
        if !self.outdated {
            self.convert_next();
        }
    }

    pub fn add_schema_file(&mut self, file: File) {
        self.send(Purpose::SchemaFile(file.clone()), supplies::schema_file_parcel(&file));
        self.refresh();
    }

    pub fn download(&mut self, schema: String) {
        if self.downloads.insert(schema.clone()) {
            let signals = self.signals.clone();
            spawn_local(async move {
                let result = supplies::fetch_schema(&schema).await;
                signals.emit(Signal::Downloaded { schema, result });
            });
        }
    }

    pub fn activity(&self) -> Activity {
        if !self.downloads.is_empty() {
            Activity::Downloading(self.downloads.iter().cloned().collect())
        } else if self.successor.is_some() {
            Activity::LoadingWorker
        } else if self.typing.is_some() {
            Activity::Checking
        } else if self.awaited.is_empty() {
            Activity::Idle
        } else if matches!(self.order, Some(Order::Archive(_))) {
            Activity::Packing
        } else {
            Activity::Converting
        }
    }

    pub fn hear(&mut self, signal: Signal) -> Option<Outcome> {
        match signal {
            // yew queues messages, so a worker's last words can arrive after it was replaced.
            Signal::Heard(worker, _)
                if !self.connection.iter().chain(&self.successor).any(|it| it.leads_to(&worker)) =>
            {
                None
            }
            Signal::Heard(_, Event::Answered(response)) => self.answered(response),
            Signal::Downloaded { schema, result } => self.downloaded(schema, result).map(Outcome::Notice),
            Signal::Paused => {
                self.typing = None;
                self.resume();
                None
            }
            Signal::Heard(_, Event::Ready) => {
                self.promote();
                None
            }
            Signal::Heard(_, Event::Failed) | Signal::NotSent => {
                (self.connection, self.successor, self.size) = (None, None, Size::Whole);
                self.awaited.clear();
                self.order = None;
                // The input that the worker failed on may have been corrected already.
                if mem::take(&mut self.outdated) {
                    self.refresh();
                }
                Some(Outcome::Stopped)
            }
        }
    }

    fn answered(&mut self, response: Response) -> Option<Outcome> {
        if self.typing.is_some() {
            self.expect_typing();
        }
        match (self.awaited.pop_front()?, response) {
            (Purpose::Conversion, _) if self.outdated => {
                self.refresh();
                None
            }
            (_, Response::Converted(report)) => {
                if self.size == Size::First && self.successor.is_none() {
                    self.successor = Connection::open(Size::Whole, &self.signals).ok();
                }
                match self.order {
                    Some(order) => {
                        self.send(Purpose::Conversion, (Request::Deliver(self.agenda.job.clone(), order), None))
                    }
                    None => self.convert_next(),
                }
                Some(Outcome::Converted(report))
            }
            (Purpose::Question(question), response) => {
                question.answer(response);
                None
            }
            (_, Response::NeedsWhole) => {
                self.promote();
                None
            }
            (_, Response::Surveyed(survey)) => {
                self.convert_next();
                Some(Outcome::Surveyed(survey))
            }
            (_, Response::Proposed(proposed)) => {
                let is_current = !self.agenda.is_proposing();
                self.convert_next();
                Some(Outcome::Proposed(proposed, is_current))
            }
            (Purpose::Housekeeping, Response::Packed(archive)) => Some(Outcome::Packed(archive)),
            (_, Response::Exported(format, text)) => text.map(|text| Outcome::Exported(format, text)),
            (_, Response::Packed(archive)) => self.delivered(Outcome::Packed(archive)),
            (_, Response::Made(project)) => self.delivered(Outcome::Made(project)),
            (_, Response::NeedsSchemas(schemas)) => {
                schemas.into_iter().for_each(|schema| self.download(schema));
                None
            }
            (Purpose::SchemaFile(file), Response::SchemaAccepted(providers)) if providers.is_empty() => {
                Some(Outcome::Notice(Notice::not_opened(&[(file.name(), "it holds no provider".to_owned())])))
            }
            (Purpose::SchemaFile(file), Response::SchemaAccepted(providers)) => {
                let text = format!("Using {} as the schema of {}.", file.name(), listed(providers));
                self.supplies.schema_files.push(file);
                Some(Outcome::Notice(Notice::new(Topic::SchemaFile, text)))
            }
            (Purpose::SchemaFile(file), Response::SchemaRefused(reason)) => {
                Some(Outcome::Notice(Notice::not_opened(&[(file.name(), reason)])))
            }
            (Purpose::BundledSchema(schema), Response::SchemaRefused(_)) => {
                Some(Outcome::Notice(Notice::no_schema(schema, "the file is damaged")))
            }
            _ => None,
        }
    }

    fn convert_next(&mut self) {
        if let Some(request) = self.agenda.take_next(self.typing.is_some(), self.size) {
            self.send(Purpose::Conversion, (request, None));
        }
    }

    fn delivered(&mut self, outcome: Outcome) -> Option<Outcome> {
        self.convert_next();
        self.order.take().map(|_| outcome)
    }

    fn downloaded(&mut self, schema: String, result: Result<Blob, String>) -> Option<Notice> {
        self.downloads.remove(&schema);
        let parcel = self.supplies.add_bundled(schema.clone(), result.clone().ok());
        self.send(Purpose::BundledSchema(schema.clone()), parcel);
        self.refresh();
        result.err().map(|reason| Notice::no_schema(schema, &reason))
    }

    fn send(&mut self, purpose: Purpose, parcel: Parcel) {
        if parcel.0.needs_whole_worker() && self.size == Size::First {
            self.replace_first_worker();
        }
        match self.connect().and_then(|connection| connection.send(&parcel)) {
            Ok(()) => self.awaited.push_back(purpose),
            Err(_) => self.signals.emit(Signal::NotSent),
        }
    }

    fn promote(&mut self) {
        if self.size == Size::First {
            self.replace_first_worker();
            self.convert_next();
        }
    }

    /// What the first worker was asked and has not answered is asked again.
    fn replace_first_worker(&mut self) {
        (self.connection, self.size, self.outdated) = (None, Size::Whole, false);
        self.awaited.clear();
        self.agenda.start_again();
    }

    fn connect(&mut self) -> Result<&Connection, JsValue> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.start_worker()?,
        };
        Ok(self.connection.insert(connection))
    }

    fn start_worker(&mut self) -> Result<Connection, JsValue> {
        let connection = self.successor.take().map_or_else(|| Connection::open(self.size, &self.signals), Ok)?;
        for parcel in self.supplies.all() {
            connection.send(&parcel)?;
            self.awaited.push_back(Purpose::Housekeeping);
        }
        Ok(connection)
    }
}

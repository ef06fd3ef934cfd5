//! Keeps the worker on the newest job and supplies the schemas it asks for.
//!
//! At most one conversion is under way: first the view on screen, then the survey, then the views out of sight, so that
//! each has a last good result. Edits made meanwhile collapse into one next job, and the result that they outdated is dropped. An order
//! counts as a conversion, so a project is never of earlier input.
//! While the user types, only the view on screen is made, without its round trip, so that no key waits for the rest.
//! A worker that fails is replaced when there is next something to ask.
//!
//! The first worker is small, and only converts. Once it has shown a result, the whole one is loaded and takes over.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;

use gloo::timers::callback::Timeout;
use twinform_core::Target;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, File, Worker};
use yew::Callback;

use super::connection::{Connection, Event, Size};
use super::editor::Question;
use super::notices::Notice;
use super::other_files::OtherFiles;
use crate::protocol::{
    Archive, Format, Job, Order, Project, Proposal, Proposed, Query, Report, Request, Response, Stock, Survey, VIEWS,
};

/// Typing has paused once this many milliseconds have passed with no key and no result.
const PAUSE: u32 = 300;

pub struct Converter {
    signals: Callback<Signal>,
    connection: Option<Connection>,
    size: Size,
    /// The whole worker, while it loads.
    successor: Option<Connection>,
    /// What each unanswered request was for, oldest first.
    awaited: VecDeque<Purpose>,
    job: Job,
    other_files: OtherFiles,
    query: Query,
    /// While the migration is on screen.
    proposal: Option<Proposal>,
    /// What is yet to be done for the job.
    tasks: Vec<Task>,
    shown: Target,
    /// Runs while the user types.
    typing: Option<Timeout>,
    /// To be placed as soon as the job is converted.
    order: Option<Order>,
    /// Whether the job, the other files or the schemas have changed since the conversion under way began.
    outdated: bool,
    downloads: BTreeSet<String>,
    /// Those that were downloaded or given up on, and the user's own. They are kept for the next worker.
    bundled: BTreeMap<String, Option<Blob>>,
    schema_files: Vec<File>,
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
    Converted(Report),
    Surveyed(Box<Survey>),
    Proposed(Box<Proposed>),
    Exported(Format, String),
    Packed(Result<Archive, String>),
    Made(Result<Project, String>),
    SchemaAdded { file: String, providers: Vec<String> },
    NotSchema { file: String, reason: String },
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

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Sketch,
    Convert(Target),
    Survey,
    Propose,
}

#[derive(PartialEq)]
enum Purpose {
    Conversion,
    BundledSchema(String),
    SchemaFile(File),
    Question(Question),
    Housekeeping,
}

impl Task {
    fn all() -> Vec<Self> {
        VIEWS.map(Self::Convert).into_iter().chain([Self::Sketch, Self::Survey, Self::Propose]).collect()
    }
}

impl Converter {
    pub fn new(signals: Callback<Signal>) -> Self {
        Self {
            signals,
            connection: None,
            size: Size::First,
            successor: None,
            awaited: VecDeque::new(),
            job: Job::default(),
            other_files: OtherFiles::default(),
            query: Query::default(),
            proposal: None,
            tasks: Vec::new(),
            shown: Target::default(),
            typing: None,
            order: None,
            outdated: false,
            downloads: BTreeSet::new(),
            bundled: BTreeMap::new(),
            schema_files: Vec::new(),
        }
    }

    pub fn convert(&mut self, job: Job, other_files: &OtherFiles) {
        if self.take_on(job, other_files) {
            self.refresh();
        }
    }

    /// More edits are likely to follow.
    pub fn expect_typing(&mut self) {
        let signals = self.signals.clone();
        self.typing = Some(Timeout::new(PAUSE, move || signals.emit(Signal::Paused)));
    }

    /// Converts even if nothing changed. What was ordered of the earlier source is no longer wanted.
    pub fn start_over(&mut self, job: Job, other_files: &OtherFiles) {
        (self.order, self.typing) = (None, None);
        self.take_on(job, other_files);
        self.refresh();
    }

    /// Returns whether anything changed.
    fn take_on(&mut self, job: Job, other_files: &OtherFiles) -> bool {
        let others_changed = *other_files != self.other_files;
        let job_changed = job != self.job;
        self.job = job;
        self.other_files = other_files.clone();
        // A worker that is yet to start gets them then.
        if others_changed && self.connection.is_some() {
            let (request, bundle) = self.other_files_request();
            self.send(Purpose::Housekeeping, &request, Some(&bundle));
        }
        others_changed || job_changed
    }

    pub fn prefer(&mut self, view: Target) {
        (self.shown, self.typing) = (view, None);
        self.resume();
    }

    pub fn ask(&mut self, query: &Query) {
        if *query != self.query {
            self.query = query.clone();
            self.tasks.push(Task::Survey);
            self.resume();
        }
    }

    pub fn propose(&mut self, proposal: Option<&Proposal>) {
        if proposal != self.proposal.as_ref() {
            self.proposal = proposal.cloned();
            self.tasks.push(Task::Propose);
            self.resume();
        }
    }

    pub fn pack_migration(&mut self) {
        self.send(Purpose::Housekeeping, &Request::PackMigration, None);
    }

    pub fn inquire(&mut self, question: Question) {
        let request = question.request(&self.job);
        self.send(Purpose::Question(question), &request, None);
        self.resume();
    }

    pub fn export(&mut self, format: Format) {
        self.send(Purpose::Housekeeping, &Request::Export(format), None);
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
        self.tasks = Task::all();
        self.outdated = self.awaited.contains(&Purpose::Conversion);
        if !self.outdated {
            self.convert_next();
        }
    }

    pub fn add_schema_file(&mut self, file: File) {
        self.send(Purpose::SchemaFile(file.clone()), &Request::Store(Stock::SchemaFile), Some(&file));
        self.refresh();
    }

    pub fn download(&mut self, schema: String) {
        if self.downloads.insert(schema.clone()) {
            let signals = self.signals.clone();
            spawn_local(async move {
                let result = fetch(&format!("./schemas/{schema}.bin")).await;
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
                    Some(order) => self.send(Purpose::Conversion, &Request::Deliver(self.job.clone(), order), None),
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
                self.convert_next();
                Some(Outcome::Proposed(proposed))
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
                Some(Outcome::NotSchema { file: file.name(), reason: "it holds no provider".to_owned() })
            }
            (Purpose::SchemaFile(file), Response::SchemaAccepted(providers)) => {
                let outcome = Outcome::SchemaAdded { file: file.name(), providers };
                self.schema_files.push(file);
                Some(outcome)
            }
            (Purpose::SchemaFile(file), Response::SchemaRefused(reason)) => {
                Some(Outcome::NotSchema { file: file.name(), reason })
            }
            (Purpose::BundledSchema(schema), Response::SchemaRefused(_)) => {
                Some(Outcome::Notice(Notice::DownloadFailed { schema, reason: "the file is damaged".to_owned() }))
            }
            _ => None,
        }
    }

    /// While the graph or the migration is on screen, the views out of sight wait, so that no key has to wait for them.
    fn convert_next(&mut self) {
        let (is_typing, shows_text) = (self.typing.is_some(), !self.query.is_drawn && self.proposal.is_none());
        let urgency = |task: &Task| match *task {
            Task::Survey if self.query.is_drawn => Some(0),
            Task::Propose => self.proposal.as_ref().map(|_| 0),
            Task::Sketch => (is_typing && shows_text).then_some(0),
            _ if is_typing => None,
            Task::Survey => (self.size == Size::Whole).then_some(2),
            Task::Convert(view) if view == self.shown => Some(1),
            Task::Convert(_) => shows_text.then_some(3),
        };
        let Some((_, task)) = self.tasks.iter().filter_map(|task| Some((urgency(task)?, *task))).min_by_key(|it| it.0)
        else {
            return;
        };
        // A sketch would replace a result that has been checked.
        self.tasks.retain(|other| *other != task && (*other, task) != (Task::Sketch, Task::Convert(self.shown)));
        let request = match task {
            Task::Sketch => Request::Sketch(self.job.clone(), self.shown),
            Task::Convert(view) => Request::Convert(self.job.clone(), view),
            Task::Survey => Request::Survey(self.job.clone(), self.query.clone().into()),
            Task::Propose => Request::Propose(self.job.clone(), self.proposal.clone().unwrap_or_default().into()),
        };
        self.send(Purpose::Conversion, &request, None);
    }

    fn delivered(&mut self, outcome: Outcome) -> Option<Outcome> {
        self.convert_next();
        self.order.take().map(|_| outcome)
    }

    fn downloaded(&mut self, schema: String, result: Result<Blob, String>) -> Option<Notice> {
        self.downloads.remove(&schema);
        self.bundled.insert(schema.clone(), result.clone().ok());
        let notice = match result {
            Ok(blob) => {
                self.send(
                    Purpose::BundledSchema(schema.clone()),
                    &Request::Store(Stock::BundledSchema(schema)),
                    Some(&blob),
                );
                None
            }
            Err(reason) => {
                self.send(Purpose::Housekeeping, &Request::Store(Stock::NoSchema(schema.clone())), None);
                Some(Notice::DownloadFailed { schema, reason })
            }
        };
        self.refresh();
        notice
    }

    fn send(&mut self, purpose: Purpose, request: &Request, attachment: Option<&Blob>) {
        if request.needs_whole_worker() && self.size == Size::First {
            self.replace_first_worker();
        }
        match self.connect().and_then(|connection| connection.send(request, attachment)) {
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
        self.tasks = Task::all();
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
        for (schema, blob) in &self.bundled {
            let stock = if blob.is_some() { Stock::BundledSchema } else { Stock::NoSchema };
            connection.send(&Request::Store(stock(schema.clone())), blob.as_ref())?;
            self.awaited.push_back(Purpose::Housekeeping);
        }
        for file in &self.schema_files {
            connection.send(&Request::Store(Stock::SchemaFile), Some(file))?;
            self.awaited.push_back(Purpose::Housekeeping);
        }
        let (request, bundle) = self.other_files_request();
        connection.send(&request, Some(&bundle))?;
        self.awaited.push_back(Purpose::Housekeeping);
        Ok(connection)
    }

    fn other_files_request(&self) -> (Request, Blob) {
        let (manifest, bytes) = self.other_files.bundle();
        (Request::Store(Stock::OtherFiles(manifest)), gloo::file::Blob::new(bytes.as_slice()).into())
    }
}

async fn fetch(url: &str) -> Result<Blob, String> {
    let broken = |_| "the connection failed".to_owned();
    let response = gloo::net::http::Request::get(url).send().await.map_err(broken)?;
    if !response.ok() {
        return Err(format!("the server answered {}", response.status()));
    }
    let bytes = response.binary().await.map_err(broken)?;
    Ok(gloo::file::Blob::new(bytes.as_slice()).into())
}

//! Sends the newest job to the worker, and downloads the schemas that it asks for.
//!
//! At most one task runs at a time. Edits made meanwhile are merged into the next job, and the outdated result is
//! dropped. Making a project counts as a task, so a project is never made from earlier input.
//! A worker that fails is replaced at the next request.
//!
//! The first worker is small, and can only convert. After its first result, the full worker loads and takes over.

mod connection;
mod tasks;
mod worker_data;

use std::collections::{BTreeSet, VecDeque};
use std::mem;

use gloo::timers::callback::Timeout;
use twinform_core::api::Target;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, File, Worker};
use yew::Callback;

use super::editor::EditorRequest;
use super::notices::{Notice, Topic};
use crate::protocol::{
    Archive, ConversionReport, Format, GraphQuery, GraphReport, Job, MigrationQuery, MigrationReport, Project,
    ProjectOutput, Request, Response,
};
use crate::work::listed;
use connection::{Connection, Event, WorkerKind};
use tasks::TaskQueue;
use worker_data::{Envelope, OtherFiles, WorkerData};

/// Typing has paused once this many milliseconds have passed with no key and no result.
const PAUSE: u32 = 300;

#[derive(Default)]
pub struct Converter {
    signals: Callback<Signal>,
    connection: Option<Connection>,
    worker_kind: WorkerKind,
    /// The full worker, while it loads.
    successor: Option<Connection>,
    /// What each unanswered request was for, oldest first.
    awaited: VecDeque<Purpose>,
    queue: TaskQueue,
    worker_data: WorkerData,
    /// This timer runs while the user types.
    typing: Option<Timeout>,
    /// The project to make as soon as the job is converted.
    project_output: Option<ProjectOutput>,
    /// Whether the job, the other files or the schemas have changed since the conversion under way began.
    outdated: bool,
    starts_over: bool,
    downloads: BTreeSet<String>,
}

/// Something that happened in the background, to be handed to [`Converter::handle`].
pub enum Signal {
    FromWorker(Worker, Event),
    NotSent,
    Paused,
    Downloaded { schema: String, result: Result<Blob, String> },
}

/// What the user should see of a [`Signal`].
pub enum Outcome {
    Converted(Box<ConversionReport>),
    /// The last good result of a view, for input that now has errors.
    ConvertedEarlier(Box<ConversionReport>),
    Explored(Box<GraphReport>),
    /// The flag says whether the report is for the newest query.
    Planned(Box<MigrationReport>, bool),
    Exported(Format, String),
    Packed(Result<Archive, String>),
    Made(Result<Project, String>),
    WorkerFailed,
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
    /// For the source with this number.
    EarlierConversion(u32),
    BundledSchema(String),
    SchemaFile(File),
    EditorRequest(EditorRequest),
    Other,
}

impl Converter {
    pub fn new(signals: Callback<Signal>) -> Self {
        Self { signals, ..Self::default() }
    }

    /// Returns whether anything has changed.
    pub fn set_job(&mut self, job: Job, other_files: OtherFiles) -> bool {
        let have_others_changed = other_files != self.worker_data.other_files;
        let has_changed = have_others_changed | mem::take(&mut self.starts_over) | (job != self.queue.job);
        (self.queue.job, self.worker_data.other_files) = (job, other_files);
        // A worker that has not started yet gets the files when it starts.
        if have_others_changed && self.connection.is_some() {
            self.worker_data
                .other_files_envelopes()
                .into_iter()
                .for_each(|envelope| self.send(Purpose::Other, envelope));
        }
        if has_changed {
            self.refresh();
        }
        has_changed
    }

    /// Tells the converter that more edits are likely to follow.
    pub fn expect_typing(&mut self) {
        let signals = self.signals.clone();
        self.typing = Some(Timeout::new(PAUSE, move || signals.emit(Signal::Paused)));
    }

    /// Makes the next job run even if it equals the last one, and cancels a requested project.
    pub fn start_over(&mut self) {
        (self.project_output, self.typing, self.starts_over) = (None, None, true);
    }

    /// Converts only this view from now on.
    pub fn set_shown_view(&mut self, view: Target) {
        if mem::replace(&mut self.queue.shown, view) != view && !self.starts_over {
            self.typing = None;
            self.resume();
        }
    }

    pub fn set_graph_query(&mut self, query: &GraphQuery) {
        if self.queue.set_graph_query(query) {
            self.resume();
        }
    }

    /// Returns whether the query has changed.
    pub fn set_migration_query(&mut self, query: Option<MigrationQuery>) -> bool {
        let has_changed = self.queue.set_migration_query(query);
        if has_changed {
            self.resume();
        }
        has_changed
    }

    pub fn pack_migration(&mut self) {
        self.send(Purpose::Other, (Request::PackMigration, None));
    }

    pub fn send_editor_request(&mut self, editor_request: EditorRequest) {
        let request = editor_request.request(&self.queue.job);
        self.send(Purpose::EditorRequest(editor_request), (request, None));
        self.resume();
    }

    pub fn export(&mut self, format: Format) {
        self.send(Purpose::Other, (Request::Export(format), None));
    }

    fn resume(&mut self) {
        if !self.awaited.contains(&Purpose::Conversion) && self.downloads.is_empty() && self.connection.is_some() {
            self.convert_next();
        }
    }

    pub fn make_project(&mut self, project_output: ProjectOutput) {
        (self.project_output, self.typing) = (Some(project_output), None);
        self.refresh();
    }

    pub fn refresh(&mut self) {
        self.queue.start_again();
        self.outdated = self.awaited.contains(&Purpose::Conversion);
        if !self.outdated {
            self.convert_next();
        }
    }

    pub fn add_schema_file(&mut self, file: File) {
        self.send(Purpose::SchemaFile(file.clone()), worker_data::schema_file_envelope(&file));
        self.refresh();
    }

    pub fn download(&mut self, schema: String) {
        if self.downloads.insert(schema.clone()) {
            let signals = self.signals.clone();
            spawn_local(async move {
                let result = worker_data::fetch_schema(&schema).await;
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
        } else if matches!(self.project_output, Some(ProjectOutput::Archive(_))) {
            Activity::Packing
        } else {
            Activity::Converting
        }
    }

    pub fn handle(&mut self, signal: Signal) -> Option<Outcome> {
        match signal {
            // Messages are queued, so a worker's last message can arrive after the worker was replaced.
            Signal::FromWorker(worker, _)
                if !self.connection.iter().chain(&self.successor).any(|connection| connection.is_to(&worker)) =>
            {
                None
            }
            Signal::FromWorker(_, Event::Answered(response)) => self.answered(response),
            Signal::Downloaded { schema, result } => self.downloaded(schema, result).map(Outcome::Notice),
            Signal::Paused => {
                self.typing = None;
                self.resume();
                None
            }
            Signal::FromWorker(_, Event::Ready) => {
                self.promote();
                None
            }
            Signal::FromWorker(_, Event::Failed) | Signal::NotSent => {
                (self.connection, self.successor, self.worker_kind) = (None, None, WorkerKind::Full);
                self.awaited.clear();
                self.project_output = None;
                // The input that the worker failed on may have been corrected already.
                if mem::take(&mut self.outdated) {
                    self.refresh();
                }
                Some(Outcome::WorkerFailed)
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
            (Purpose::EarlierConversion(source), response) => match response {
                Response::Converted(report) if source == self.queue.source() => Some(Outcome::ConvertedEarlier(report)),
                _ => None,
            },
            (_, Response::Converted(report)) => {
                if let Some(request) = self.queue.note_result(report.view, !report.stacks.is_empty()) {
                    self.send(Purpose::EarlierConversion(self.queue.source()), (request, None));
                }
                if self.worker_kind == WorkerKind::First && self.successor.is_none() {
                    self.successor = self.open(WorkerKind::Full).ok();
                }
                match self.project_output {
                    Some(project_output) => self.send(
                        Purpose::Conversion,
                        (Request::MakeProject(self.queue.job.clone(), project_output), None),
                    ),
                    None => self.convert_next(),
                }
                Some(Outcome::Converted(report))
            }
            (Purpose::EditorRequest(editor_request), response) => {
                editor_request.answer(response);
                None
            }
            (_, Response::NeedsFullWorker) => {
                self.promote();
                None
            }
            (_, Response::Explored(report)) => {
                self.convert_next();
                Some(Outcome::Explored(report))
            }
            (_, Response::Planned(report)) => {
                let is_current = !self.queue.has_migration_task();
                self.convert_next();
                Some(Outcome::Planned(report, is_current))
            }
            (Purpose::Other, Response::Packed(archive)) => Some(Outcome::Packed(archive)),
            (_, Response::Exported(format, text)) => text.map(|text| Outcome::Exported(format, text)),
            (_, Response::Packed(archive)) => self.project_done(Outcome::Packed(archive)),
            (_, Response::Made(project)) => self.project_done(Outcome::Made(project)),
            (_, Response::NeedsSchemas(schemas)) => {
                schemas.into_iter().for_each(|schema| self.download(schema));
                None
            }
            (Purpose::SchemaFile(file), Response::SchemaAccepted(providers)) if providers.is_empty() => {
                Some(Outcome::Notice(Notice::not_opened(&[(file.name(), "it holds no provider".to_owned())])))
            }
            (Purpose::SchemaFile(file), Response::SchemaAccepted(providers)) => {
                let text = format!("Using {} as the schema of {}.", file.name(), listed(providers));
                self.worker_data.schema_files.push(file);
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
        if let Some(request) = self.queue.take_next(self.typing.is_some(), self.worker_kind) {
            self.send(Purpose::Conversion, (request, None));
        }
    }

    fn project_done(&mut self, outcome: Outcome) -> Option<Outcome> {
        self.convert_next();
        self.project_output.take().map(|_| outcome)
    }

    fn downloaded(&mut self, schema: String, result: Result<Blob, String>) -> Option<Notice> {
        self.downloads.remove(&schema);
        let envelope = self.worker_data.add_bundled(schema.clone(), result.clone().ok());
        self.send(Purpose::BundledSchema(schema.clone()), envelope);
        self.refresh();
        result.err().map(|reason| Notice::no_schema(schema, &reason))
    }

    fn send(&mut self, purpose: Purpose, envelope: Envelope) {
        if envelope.0.needs_full_worker() && self.worker_kind == WorkerKind::First {
            self.replace_first_worker();
        }
        match self.connect().and_then(|connection| connection.send(&envelope)) {
            Ok(()) => self.awaited.push_back(purpose),
            Err(_) => self.signals.emit(Signal::NotSent),
        }
    }

    fn promote(&mut self) {
        if self.worker_kind == WorkerKind::First {
            self.replace_first_worker();
            self.convert_next();
        }
    }

    /// The requests that the first worker has not answered are sent again.
    fn replace_first_worker(&mut self) {
        (self.connection, self.worker_kind, self.outdated) = (None, WorkerKind::Full, false);
        self.awaited.clear();
        self.queue.start_again();
    }

    fn connect(&mut self) -> Result<&Connection, JsValue> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.start_worker()?,
        };
        Ok(self.connection.insert(connection))
    }

    fn open(&self, worker_kind: WorkerKind) -> Result<Connection, JsValue> {
        Connection::open(worker_kind, &self.signals.reform(|(worker, event)| Signal::FromWorker(worker, event)))
    }

    fn start_worker(&mut self) -> Result<Connection, JsValue> {
        let connection = self.successor.take().map_or_else(|| self.open(self.worker_kind), Ok)?;
        for envelope in self.worker_data.all() {
            connection.send(&envelope)?;
            self.awaited.push_back(Purpose::Other);
        }
        Ok(connection)
    }
}

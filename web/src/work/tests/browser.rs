//! A browser's store and tabs, as far as a session can tell.

use std::collections::BTreeMap;

use serde_bytes::ByteBuf;

use crate::protocol::{ConversionReport, ProjectOutput, Request, Response, Upload};
use crate::work::{Handle, Id, Listing, Loaded, Record, Session, Write};
use crate::worker::Engine;

#[derive(Default)]
pub struct Store {
    pub records: BTreeMap<String, Record>,
    pub contents: BTreeMap<String, ByteBuf>,
    pub writes: usize,
    /// Every write fails.
    pub is_full: bool,
    clock: f64,
}

pub struct Tab {
    pub session: Session,
    /// The writes whose outcome the session has not heard yet.
    unanswered: Vec<(Write, bool)>,
}

impl Store {
    pub fn listing(&self) -> Listing {
        let summaries = self.records.values().map(|record| record.summary.clone()).collect();
        Listing { summaries, checksums: self.contents.keys().cloned().collect() }
    }

    pub fn read(&self, key: &str) -> Loaded {
        let record = self.records[key].clone();
        let contents = record.checksums.iter().filter_map(|it| Some((it.clone(), self.contents.get(it)?.clone())));
        Loaded { contents: contents.collect(), record }
    }

    pub fn sweep(&mut self) {
        self.contents.retain(|checksum, _| self.records.values().any(|record| record.checksums.contains(checksum)));
    }

    pub fn text(&self) -> String {
        let contents = self.contents.values().map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        contents.chain(self.records.values().map(|record| serde_json::to_string(record).unwrap())).collect()
    }
}

impl Tab {
    pub fn open(store: &Store, bookmark: Option<(&str, &str)>) -> Self {
        let mut session = Session::new(format!("tab{}", Id::default().0));
        session.note_listing(store.listing());
        let found = bookmark.and_then(|(key, id)| session.find(key, id)).or(session.newest(None));
        if let Some(loaded) = found.map(|summary| store.read(&summary.key)) {
            let handle = session.adopt(loaded).unwrap();
            session.resume(handle);
        }
        Self { session, unanswered: Vec::new() }
    }

    pub fn save(&mut self, store: &mut Store) {
        store.clock += 10.0;
        for write in self.session.writes(store.clock) {
            if !store.is_full {
                write.removed.iter().for_each(|key| drop(store.records.remove(key)));
                store.records.extend(write.record.clone().map(|record| (record.summary.key.clone(), record)));
                store.contents.extend(write.contents.clone());
            }
            store.writes += 1;
            self.unanswered.push((write, !store.is_full));
        }
    }

    pub fn receive_outcomes(&mut self, store: &Store) {
        self.unanswered.drain(..).for_each(|(write, has_worked)| self.session.note_written(&write, has_worked));
        self.session.note_listing(store.listing());
    }

    pub fn reload(&mut self, store: &mut Store) {
        self.save(store);
        *self = Self::open(store, self.session.bookmark());
    }

    pub fn handle(&mut self, store: &Store, handle: Handle) -> Option<Id> {
        match handle {
            Handle::Open(handle) => Some(handle),
            Handle::Stored(key, id) => {
                self.receive_outcomes(store);
                let key = self.session.find(&key, &id)?.key.clone();
                Some(self.session.adopt(store.read(&key)).unwrap())
            }
        }
    }

    /// Asks the real worker, and marks what it has read.
    pub fn convert(&mut self) -> Box<ConversionReport> {
        let view = self.session.workspace().view;
        let Response::Converted(report) = self.ask(|job| Request::Preview(job, view)) else { unreachable!() };
        self.session.workspace_mut().mark_needed(&mut report.needs.files.iter(), &report.private);
        report
    }

    /// The error is why there was no swap.
    pub fn swap(&mut self, store: &Store) -> Result<(), String> {
        let view = self.session.workspace().view;
        if let Some(handle) = self.session.before_swaps().and_then(|handle| self.handle(store, handle)) {
            self.session.swap_back(handle);
            return Ok(());
        }
        let Response::Made(project) = self.ask(|job| Request::MakeProject(job, ProjectOutput::Project(view))) else {
            unreachable!()
        };
        project.map(|project| self.session.swap(project, ""))
    }

    pub fn ask(&self, request: impl FnOnce(crate::protocol::Job) -> Request) -> Response {
        let ((job, others), mut engine) = (self.session.workspace().job(), Engine::default());
        engine.set_python_parser(twinform_core::api::PythonParser::BUILT_IN);
        let present = others.iter().filter_map(|(path, content)| Some((path.clone(), content.as_ref()?.bytes())));
        let manifest = present.clone().map(|(path, bytes)| (path, bytes.len())).collect();
        engine.answer(Request::Upload(Upload::OtherFiles(manifest)), &Vec::from_iter(present.map(|it| it.1)).concat());
        let missing = others.iter().filter(|(_, content)| content.is_none()).map(|(path, _)| path.clone());
        engine.answer(Request::Upload(Upload::Missing(missing.collect())), &[]);
        for schema in twinform_core::api::BUNDLED_PROVIDERS {
            engine
                .answer(Request::Upload(Upload::NoSchema(twinform_core::api::path::file_name(schema).to_owned())), &[]);
        }
        engine.answer(request(job), &[])
    }
}

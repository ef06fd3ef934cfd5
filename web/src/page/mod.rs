//! The page: its state, the messages that change it, and the layout of its views.

mod connection;
mod converter;
mod editor;
mod files;
mod notices;
mod opening;
mod other_files;
mod results;
mod saving;
mod selection;
mod views;

use std::rc::Rc;

use twinform_core::source::{Location, path};
use yew::prelude::*;

use crate::protocol::{Archive, Settings, View};
use converter::{Converter, Outcome, Signal};
use files::{FileChange, Files};
use notices::{Notice, Notices};
use opening::Opened;
use results::Results;
use selection::Selection;
use views::{Caret, DropZone, Header, NoticeList, OutputPane, ProblemList, SourcePane};

pub struct App {
    files: Files,
    settings: Settings,
    view: View,
    results: Results,
    notices: Notices,
    converter: Converter,
    caret: Option<Caret>,
}

pub enum Message {
    Change(FileChange),
    Pick(Selection),
    Open(Opened),
    Reveal(Location),
    Configure(Settings),
    Show(View),
    Download,
    /// The button that a notice offers was pressed.
    Resolve(Rc<Notice>),
    Dismiss(Rc<Notice>),
    Converter(Signal),
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let (files, settings) = (Files::example(), Settings::default());
        let mut converter = Converter::new(context.link().callback(Message::Converter));
        converter.convert(files.job(&settings), files.others());
        Self {
            files,
            settings,
            view: View::default(),
            converter,
            results: Results::default(),
            notices: Notices::default(),
            caret: None,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Change(change) => self.change(change),
            Message::Pick(picked) => context.link().send_future(async { Message::Open(opening::read(picked).await) }),
            Message::Open(opened) => self.open(opened),
            Message::Reveal(location) => self.reveal(location),
            Message::Configure(settings) => {
                self.settings = settings;
                self.convert();
            }
            Message::Show(view) => self.view = view,
            Message::Download => self.download(),
            Message::Resolve(notice) => self.resolve(&notice),
            Message::Dismiss(notice) => self.notices.dismiss(&notice),
            Message::Converter(signal) => self.hear(signal),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        html! {
            <DropZone on_drop={link.callback(Message::Pick)}>
                <Header
                    activity={self.converter.activity()}
                    obstacle={self.results.obstacle(self.view)}
                    on_pick={link.callback(Message::Pick)}
                    on_download={link.callback(|()| Message::Download)}
                />
                <main class="workbench">
                    <SourcePane
                        files={self.files.clone()}
                        problems={self.results.problems()}
                        caret={self.caret.clone()}
                        on_change={link.callback(Message::Change)}
                    />
                    <OutputPane
                        results={self.results.clone()}
                        view={self.view}
                        settings={self.settings.clone()}
                        on_show={link.callback(Message::Show)}
                        on_configure={link.callback(Message::Configure)}
                    />
                    <NoticeList
                        notices={self.notices.clone()}
                        on_resolve={link.callback(Message::Resolve)}
                        on_dismiss={link.callback(Message::Dismiss)}
                    />
                    <ProblemList problems={self.results.problems()} on_reveal={link.callback(Message::Reveal)} />
                </main>
            </DropZone>
        }
    }
}

impl App {
    fn change(&mut self, change: FileChange) {
        let notice = if matches!(change, FileChange::Close(_)) { Notice::Closed } else { Notice::Replaced };
        if matches!(change, FileChange::Enter(_)) {
            self.notices.leave_module();
        }
        let removed = self.files.apply(change);
        if !removed.is_empty() {
            self.notices.post(notice(removed));
        }
        self.convert();
    }

    fn switch_to(&mut self, module: Files) {
        self.notices.leave_module();
        if let Some(previous) = self.files.switch_to(module) {
            self.notices.post(Notice::Displaced(previous));
        }
        self.convert();
    }

    fn convert(&mut self) {
        self.converter.convert(self.files.job(&self.settings), self.files.others());
    }

    fn download(&mut self) {
        match self.results.obstacle(self.view) {
            Some(reason) => self.notices.post(Notice::NotPacked(reason.to_owned())),
            None => self.converter.pack(self.view),
        }
    }

    fn save(&mut self, archive: Result<Archive, String>) {
        let refused = |_| "The browser refused to save it.".to_owned();
        if let Err(reason) = archive.and_then(|archive| saving::save(&archive).map_err(refused)) {
            self.notices.post(Notice::NotPacked(reason));
        }
    }

    fn open(&mut self, Opened { folder, sources, others, possible_schemas, refusals }: Opened) {
        if !refusals.is_empty() {
            self.notices.post(Notice::NotOpened(refusals));
        }
        if let Some(folder) = folder
            && let Some(successor) = self.files.successor(&folder, &others)
        {
            let module = successor.folder().to_owned();
            self.switch_to(successor);
            if module != folder {
                self.notices.post(Notice::Descended { folder, module });
            }
            return;
        }

        let mut added: Vec<String> = others.paths().flat_map(|file| path::parts(file).next()).map(Into::into).collect();
        added.dedup();
        added.retain(|name| possible_schemas.iter().all(|file| file.name() != *name));
        if !added.is_empty() {
            self.notices.post(Notice::Added(added));
        }
        self.files.apply(FileChange::AddOthers(others));
        self.change(FileChange::Open(sources));
        for file in possible_schemas {
            self.converter.add_schema_file(file);
        }
    }

    fn reveal(&mut self, location: Location) {
        if let Some(id) = self.files.named(&location.path).map(|file| file.id) {
            self.change(FileChange::Select(id));
            self.caret = Some(Caret::new(location.start));
        }
    }

    fn resolve(&mut self, notice: &Rc<Notice>) {
        self.notices.dismiss(notice);
        match &**notice {
            Notice::Closed(files) | Notice::Replaced(files) => self.change(FileChange::Restore(files.clone())),
            Notice::Displaced(module) => self.switch_to(module.clone()),
            Notice::DownloadFailed { schema, .. } => self.converter.download(schema.clone()),
            Notice::Stopped => self.converter.refresh(),
            _ => {}
        }
    }

    fn hear(&mut self, signal: Signal) {
        match self.converter.hear(signal) {
            Some(Outcome::Converted(report)) => {
                self.notices.dismiss(&Notice::Stopped);
                self.results.accept(report);
                if self.results.obstacle(self.view).is_none() {
                    self.notices.dismiss_not_packed();
                }
            }
            Some(Outcome::Packed(archive)) => self.save(archive),
            Some(Outcome::SchemaAdded { file, providers }) => {
                self.change(FileChange::RemoveOther(path::join(self.files.folder(), &file)));
                self.notices.post(Notice::SchemaAdded { file, providers });
            }
            Some(Outcome::NotSchema { file, reason }) => {
                let is_kept = self.files.others().contains(&path::join(self.files.folder(), &file));
                self.notices.post(if is_kept {
                    Notice::NotSchema { file, reason }
                } else {
                    Notice::NotOpened(vec![(file, reason)])
                });
            }
            Some(Outcome::Stopped) => {
                self.notices.post(Notice::Stopped);
                self.results.outdate();
            }
            Some(Outcome::Notice(notice)) => self.notices.post(notice),
            None => {}
        }
    }
}

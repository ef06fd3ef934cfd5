//! The page: its state, the messages that change it, and the layout of its views.

mod connection;
mod converter;
mod editor;
mod files;
mod notices;
mod opening;
mod results;
mod views;

use std::rc::Rc;

use twinform_core::source::Location;
use yew::prelude::*;

use converter::{Converter, Outcome, Signal};
use files::{FileChange, Files};
use notices::{Notice, Notices};
use opening::Opened;
use results::Results;
use views::{Caret, DropZone, Header, NoticeList, OutputPane, ProblemList, SourcePane};

pub struct App {
    files: Files,
    results: Results,
    notices: Notices,
    converter: Converter,
    caret: Option<Caret>,
}

pub enum Message {
    Change(FileChange),
    Pick(Vec<web_sys::File>),
    Open(Opened),
    Reveal(Location),
    /// The button that a notice offers was pressed.
    Resolve(Rc<Notice>),
    Dismiss(Rc<Notice>),
    Converter(Signal),
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let files = Files::example();
        let mut converter = Converter::new(context.link().callback(Message::Converter));
        converter.convert(files.job());
        Self { files, converter, results: Results::default(), notices: Notices::default(), caret: None }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Change(change) => self.change(change),
            Message::Pick(picked) => context.link().send_future(async { Message::Open(opening::read(picked).await) }),
            Message::Open(opened) => self.open(opened),
            Message::Reveal(location) => self.reveal(location),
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
                <Header activity={self.converter.activity()} on_pick={link.callback(Message::Pick)} />
                <main class="workbench">
                    <SourcePane
                        files={self.files.clone()}
                        problems={self.results.problems()}
                        caret={self.caret.clone()}
                        on_change={link.callback(Message::Change)}
                    />
                    <OutputPane results={self.results.clone()} />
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
        let removed = self.files.apply(change);
        if !removed.is_empty() {
            self.notices.post(notice(removed));
        }
        self.converter.convert(self.files.job());
    }

    fn open(&mut self, Opened { sources, schemas, refusals }: Opened) {
        if !refusals.is_empty() {
            self.notices.post(Notice::NotOpened(refusals));
        }
        for schema in schemas {
            self.converter.add_schema_file(schema);
        }
        self.change(FileChange::Open(sources));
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
            Notice::DownloadFailed { schema, .. } => self.converter.download(schema.clone()),
            Notice::Stopped => self.converter.refresh(),
            Notice::NotOpened(_) | Notice::SchemaAdded { .. } => {}
        }
    }

    fn hear(&mut self, signal: Signal) {
        match self.converter.hear(signal) {
            Some(Outcome::Converted(report)) => {
                self.notices.dismiss(&Notice::Stopped);
                self.results.accept(report);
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

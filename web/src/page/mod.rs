//! The page: its state, and the messages that change it.

mod clipboard;
mod converter;
mod delivery;
mod editing;
mod editor;
mod examples;
mod files;
mod keeping;
mod notices;
mod opening;
mod other_files;
mod recall;
mod release;
mod render;
mod results;
mod saving;
mod selection;
mod shelf;
mod spotlight;
mod unzipping;
mod views;

use std::rc::Rc;

use gloo::events::EventListener;
use twinform_core::source::Location;
use twinform_core::{Layout, Target};
use yew::prelude::*;

use crate::protocol::{Format, Proposal, Query, Settings};
use converter::{Converter, Signal};
use examples::Example;
use files::{FileChange, Files};
pub use keeping::link::fragment_for;
use keeping::{Cue, Store};
use notices::{Notice, Notices};
use opening::Opened;
use results::Results;
use selection::Selection;
use shelf::Shelf;
use spotlight::{Side, Spotlight};
use views::{Caret, Pane};

const NOT_SAVED: &str = "The browser refused to save it.";

pub struct App {
    files: Files,
    shelf: Shelf,
    /// The sources that other tabs have saved.
    elsewhere: Vec<Files>,
    store: Store,
    settings: Settings,
    view: Target,
    pane: Pane,
    query: Query,
    proposal: Proposal,
    shows_hints: bool,
    /// The name of the stack that was chosen, where there are several.
    stack: Rc<str>,
    results: Results,
    notices: Notices,
    converter: Converter,
    caret: Option<Caret>,
    spotlight: Option<Spotlight>,
    /// The release is cached only after the whole worker's first result, so that it does not hold that up.
    on_release: Option<Callback<()>>,
    _links: EventListener,
}

pub enum Message {
    Change(FileChange),
    /// With a path in the workspace.
    OpenPath(String),
    Delete(String),
    /// The caret was put on this line.
    Point(Side, usize),
    Inquire(editor::Question),
    Pick(Selection),
    Open(Opened),
    /// With whether the keyboard goes there too.
    Reveal(Location, bool),
    Configure(Settings),
    Show(Target),
    TurnTo(Pane),
    Ask(Query),
    Propose(Proposal),
    PickBlue(Selection),
    /// Without files, the source as it is now becomes blue.
    OpenBlue(Option<Opened>),
    Export(Format),
    ExportFailed,
    ShowHints(bool),
    ShowStack(String),
    ShowExample(&'static Example),
    /// The source at this place under Earlier is wanted back.
    Return(usize),
    Swap,
    Download,
    Share,
    FollowLink,
    Keep(Cue),
    Post(Notice),
    /// The button that a notice offers was pressed.
    Resolve(Rc<Notice>),
    Dismiss(Rc<Notice>),
    Converter(Signal),
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let on_link = link.callback(|()| Message::FollowLink);
        let mut app = Self {
            files: Files::first(),
            elsewhere: Vec::new(),
            store: Store::new(link.callback(Message::Keep)),
            settings: Settings::default(),
            shelf: Shelf::default(),
            view: Target::default(),
            pane: Pane::default(),
            query: Query::default(),
            proposal: Proposal::default(),
            shows_hints: true,
            stack: Rc::default(),
            converter: Converter::new(link.callback(Message::Converter)),
            results: Results::default(),
            notices: Notices::default(),
            caret: None,
            spotlight: None,
            on_release: Some(link.callback(|()| Message::Post(Notice::NewRelease))),
            _links: EventListener::new(&gloo::utils::window(), "hashchange", move |_| on_link.emit(())),
        };
        app.recall();
        app.convert();
        app.align();
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        if !matches!(message, Message::Keep(_) | Message::Converter(_) | Message::Point(..) | Message::Inquire(_)) {
            self.store.save_soon();
        }
        match message {
            Message::Change(change) => self.change(change),
            Message::OpenPath(place) => self.open_path(&place),
            Message::Delete(place) => self.delete(place),
            Message::Point(side, line) => self.point_at(side, line),
            Message::Inquire(question) => self.converter.inquire(question),
            Message::Pick(picked) => {
                let reading = opening::read(picked, self.files.layout());
                context.link().send_future(async { Message::Open(reading.await) });
            }
            Message::Open(opened) => self.open(opened),
            Message::Reveal(location, takes_focus) => self.reveal(location, takes_focus),
            Message::Configure(settings) => {
                self.settings = settings;
                self.convert();
            }
            Message::Show(view) => {
                self.pane = Pane::Conversion;
                self.show(view);
            }
            Message::TurnTo(pane) => self.pane = pane,
            Message::Ask(query) => self.ask(query),
            Message::Propose(proposal) => self.proposal = proposal,
            Message::PickBlue(picked) => {
                let reading = opening::read(picked, self.files.layout());
                context.link().send_future(async { Message::OpenBlue(Some(reading.await)) });
            }
            Message::OpenBlue(opened) => self.open_blue(opened),
            Message::Export(format) => self.converter.export(format),
            Message::ExportFailed => self.notices.post(Notice::NotPacked(NOT_SAVED.to_owned())),
            Message::ShowHints(shows) => self.shows_hints = shows,
            Message::ShowStack(name) => self.show_stack(&name),
            Message::ShowExample(example) => {
                self.displace(self.files.example(example));
                self.pane = if example.pane == Pane::Conversion { self.pane } else { example.pane };
            }
            Message::Return(index) => self.return_to(index),
            Message::Swap => self.swap(),
            Message::Download => self.download(),
            Message::Share => self.share(context, false),
            Message::FollowLink => self.follow_link(),
            Message::Keep(cue) => self.keep(cue),
            Message::Post(notice) => self.notices.post(notice),
            Message::Resolve(notice) => self.resolve(context, &notice),
            Message::Dismiss(notice) => self.notices.dismiss(&notice),
            Message::Converter(signal) => self.hear(context, signal),
        }
        self.align();
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        self.render(context)
    }
}

impl App {
    /// Brings the graph and the migration in line with what is on screen.
    fn align(&mut self) {
        if self.files.layout() == Layout::Units {
            self.pane = Pane::Graph;
        }
        (self.query.is_drawn, self.query.stack) = (self.pane == Pane::Graph, self.shown_stack());
        (self.proposal.stack, self.proposal.workspace) = (self.query.stack.clone(), self.query.workspace.clone());
        self.proposal.variable_file.clone_from(&self.query.variable_file);
        self.converter.propose((self.pane == Pane::Migration).then_some(&self.proposal));
        self.converter.ask(&self.query);
    }

    fn show(&mut self, view: Target) {
        self.view = view;
        self.converter.prefer(view);
    }

    /// It follows the tab, or else an edit could go to a stack that is out of sight.
    fn shown_stack(&self) -> Rc<str> {
        let rendering = self.results.of(self.view);
        let edited = self.files.active().and_then(|file| rendering.stack_of(&file.name));
        edited.map_or(&self.stack, |stack| &stack.name).clone()
    }

    fn show_stack(&mut self, name: &str) {
        self.stack = name.into();
        let rendering = self.results.of(self.view);
        let tab = self.files.iter().find(|file| rendering.stack_of(&file.name).is_some_and(|it| *it.name == *name));
        if let Some(id) = tab.map(|file| file.id) {
            self.change(FileChange::Select(id));
        }
    }

    fn convert(&mut self) {
        self.store.save_soon();
        self.converter.convert(self.files.job(&self.settings), self.files.others());
    }

    /// One source's last good result, and its verdict, must not pass for another's.
    fn convert_afresh(&mut self) {
        self.store.save_soon();
        (self.results, self.spotlight) = Default::default();
        (self.query, self.proposal) = (self.query.for_next_source(), Proposal::default());
        self.converter.start_over(self.files.job(&self.settings), self.files.others());
    }

    fn resolve(&mut self, context: &Context<Self>, notice: &Rc<Notice>) {
        self.notices.dismiss(notice);
        match &**notice {
            Notice::Closed(files) | Notice::Replaced(files) => self.change(FileChange::Restore(files.clone())),
            Notice::Deleted(_, files) => self.change(FileChange::PutBack(files.clone())),
            Notice::Displaced(_) => self.shelf.take_newest().into_iter().for_each(|source| self.displace(source)),
            Notice::DownloadFailed { schema, .. } => self.converter.download(schema.clone()),
            Notice::Stopped => self.converter.refresh(),
            Notice::MayLeak(_) => self.share(context, true),
            Notice::Forgetting => self.forget_earlier(),
            Notice::NewRelease => release::adopt(),
            _ => {}
        }
    }
}

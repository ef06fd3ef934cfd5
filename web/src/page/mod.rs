//! The page: its state, and the messages that change it.

mod clipboard;
mod connection;
mod converter;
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
use twinform_core::source::{Location, path};
use twinform_core::{Layout, Target};
use yew::prelude::*;

use crate::protocol::{Archive, BlueChoice, Format, Order, Project, Proposal, Query, Settings};
use converter::{Converter, Outcome, Signal};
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

    fn open_blue(&mut self, opened: Option<Opened>) {
        let (files, refusals) = opened.map(|opened| (opened.others, opened.refusals)).unzip();
        refusals.into_iter().filter(|all| !all.is_empty()).for_each(|all| self.notices.post(Notice::NotOpened(all)));
        self.proposal.blue = Some(BlueChoice::Path(path::join(self.files.folder(), &self.files.unused_blue_folder())));
        self.change(FileChange::SetBlue(files));
    }

    fn change(&mut self, change: FileChange) {
        if !matches!(change, FileChange::Select(_) | FileChange::Visit(_)) {
            self.notices.dismiss_sharing();
        }
        if let Some(source) = self.files.spin_off(&change) {
            return self.displace(source);
        }
        if matches!(change, FileChange::Edit(..)) {
            self.converter.expect_typing();
        }
        let is_closing = matches!(change, FileChange::Close(_) | FileChange::Edit(..));
        let notice = if is_closing { Notice::Closed } else { Notice::Replaced };
        let is_leaving = matches!(change, FileChange::Enter(_));
        if is_leaving {
            self.notices.leave_source();
        }
        let form = self.files.form();
        let removed = self.files.apply(change);
        if !removed.is_empty() {
            self.notices.post(notice(removed));
        }
        if self.view != form && self.view == self.files.form() {
            self.show(form);
        }
        if is_leaving { self.convert_afresh() } else { self.convert() }
    }

    /// Opens another source, in the view that is most likely wanted of it.
    fn displace(&mut self, source: Files) {
        let title = self.files.title();
        let view = match source.form() {
            form if form == self.files.form() => self.view,
            Target::Hcl => Target::TypeScript,
            _ => Target::Hcl,
        };
        if self.switch_to(source, view) {
            self.notices.post(Notice::Displaced(title));
        }
    }

    /// Returns whether the source that made way went on the shelf.
    fn switch_to(&mut self, source: Files, view: Target) -> bool {
        self.notices.leave_source();
        let previous = self.files.switch_to(source);
        self.show(view);
        self.convert_afresh();
        self.shelf.put(previous)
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

    /// Swapping back gives the user's own files, and not a conversion of their conversion.
    fn swap(&mut self) {
        if let Some(source) = self.files.before_swaps(self.view).cloned() {
            self.shelf.forget(&source);
            self.switch_to(source, self.files.form());
        } else if let Some(reason) = self.results.of(self.view).obstacle() {
            self.notices.post(Notice::NotSwapped(reason.to_owned()));
        } else {
            self.converter.order(Order::Project(self.view));
        }
    }

    fn swap_in(&mut self, project: Result<Project, String>) {
        match project {
            Ok(project) => drop(self.switch_to(self.files.swapped(project, &self.shown_stack()), self.files.form())),
            Err(reason) => self.notices.post(Notice::NotSwapped(reason)),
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

    /// Why there is no project to download, if so.
    fn obstacle(&self) -> Option<&'static str> {
        match self.files.layout() {
            Layout::Units => Some("Units have a graph, and no conversion. Open one of their modules."),
            _ if self.pane == Pane::Migration => {
                let proposed = &self.results.proposed;
                (proposed.is_stale || proposed.planned.is_none()).then_some("Fix the errors under Problems first.")
            }
            _ => self.results.of(self.view).obstacle(),
        }
    }

    fn download(&mut self) {
        match self.obstacle() {
            Some(reason) => self.notices.post(Notice::NotPacked(reason.to_owned())),
            None if self.pane == Pane::Migration => self.converter.pack_migration(),
            None => self.converter.order(Order::Archive(self.view)),
        }
    }

    fn save(&mut self, archive: Result<Archive, String>) {
        if let Err(reason) =
            archive.and_then(|archive| saving::save_archive(&archive).map_err(|_| NOT_SAVED.to_owned()))
        {
            self.notices.post(Notice::NotPacked(reason));
        }
    }

    fn open(&mut self, opened: Opened) {
        let Opened { folder, mut sources, stands_alone, others, possible_schemas, record, refusals } = opened;
        if !refusals.is_empty() {
            self.notices.post(Notice::NotOpened(refusals));
        }
        if let Some(folder) = folder
            && let Some(successor) = self.files.successor(&folder, &others)
        {
            let module = successor.folder().to_owned();
            self.displace(successor);
            if module != folder {
                self.notices.post(Notice::Descended { folder, module });
            }
            return;
        }

        if stands_alone {
            self.displace(self.files.of_texts(std::mem::take(&mut sources)));
        }
        let mut added: Vec<String> = others.paths().flat_map(|file| path::parts(file).next()).map(Into::into).collect();
        added.dedup();
        added.retain(|name| {
            possible_schemas.iter().all(|file| file.name() != *name) && !self.files.layout().holds(name)
        });
        if !added.is_empty() {
            self.notices.post(Notice::Added(added));
        }
        self.change(FileChange::Open(sources));
        self.change(FileChange::AddOthers(others));
        match record.map(|record| path::join(self.files.folder(), &record)) {
            Some(record) if self.pane == Pane::Migration => self.proposal.dropped = Some(record),
            Some(record) => (self.query.record, self.pane) = (Some(record), Pane::Graph),
            None => {}
        }
        for file in possible_schemas {
            self.converter.add_schema_file(file);
        }
    }

    fn open_path(&mut self, place: &str) {
        let name = path::relative(self.files.folder(), place);
        self.change(FileChange::Visit(name.clone()));
        match self.files.named(&name).map(|file| file.id) {
            Some(id) => self.change(FileChange::Select(id)),
            None => self.notices.post(Notice::NotOpened(vec![(name, "it is not UTF-8 text".to_owned())])),
        }
    }

    fn delete(&mut self, place: String) {
        let files = self.files.delete(&place);
        self.notices.dismiss_sharing();
        self.notices.post(Notice::Deleted(place, files));
        self.convert();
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

    fn hear(&mut self, context: &Context<Self>, signal: Signal) {
        match self.converter.hear(signal) {
            Some(Outcome::Converted(report)) => {
                self.on_release.take_if(|_| report.round_trip.is_some()).into_iter().for_each(release::watch);
                self.notices.dismiss(&Notice::Stopped);
                self.results.accept(report);
                if self.results.of(self.view).obstacle().is_none() {
                    self.notices.dismiss_obstacles();
                }
            }
            Some(Outcome::Surveyed(survey)) => self.results.survey = survey.into(),
            Some(Outcome::Proposed(proposed)) => self.results.accept_migration(*proposed),
            Some(Outcome::Exported(format, text)) => context.link().send_future_batch(async move {
                saving::save_picture(format, &text).await.err().map(|_| Message::ExportFailed)
            }),
            Some(Outcome::Packed(archive)) => self.save(archive),
            Some(Outcome::Made(project)) => self.swap_in(project),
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

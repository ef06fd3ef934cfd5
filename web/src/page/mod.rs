//! The page: the user's work, what is made of it, and the messages that change them.

mod clipboard;
mod converter;
mod delivery;
mod downloading;
mod editing;
mod editor;
mod keeping;
mod notices;
mod opening;
mod release;
mod render;
mod results;
mod selection;
mod sharing;
mod spotlight;
mod unzipping;
mod views;
mod workspaces;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use twinform_core::api::files::Layout;
use twinform_core::api::{Location, Target, path};
use yew::html::Scope;
use yew::prelude::*;

use crate::protocol::{Format, Query, Settings};
use crate::work::examples::Example;
use crate::work::{Choices, Handle, Id, Pane, Session, Sharing, Workspace};
use converter::{Converter, Signal};
use editing::Change;
use keeping::Keeper;
use notices::{Notice, Notices, Offer, Topic};
use opening::Opened;
use results::Results;
use selection::Selection;
use spotlight::{Side, Spotlight};
use views::Caret;
use workspaces::Action;

/// Such a screen shows one pane at a time.
const COMPACT: &str = "(max-width: 759px), (max-height: 479px)";

pub struct App {
    link: Scope<Self>,
    session: Session,
    /// The saved work has been looked for.
    is_ready: bool,
    keeper: Keeper,
    /// The workspace and the folder that the results are of.
    source: Option<(Id, String)>,
    results: Results,
    converter: Converter,
    /// What the user has asked for, and what waits for a result.
    pending: Option<Pending>,
    /// The parts that are saved come from the workspace's choices.
    query: Query,
    notices: Notices,
    dialog: Option<Dialog>,
    shows_hints: bool,
    /// Whether the source is hidden, if the user has said so for this view.
    is_wide: Option<bool>,
    /// On a compact screen, the source is the pane in sight.
    shows_source: bool,
    caret: Option<Caret>,
    spotlight: Option<Spotlight>,
    /// The release is cached only after the whole worker's first result, so that it does not hold that up.
    on_release: Option<Callback<()>>,
    _listeners: Vec<EventListener>,
}

enum Pending {
    Share,
    Download,
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Workspaces,
    History,
    Share(Sharing),
}

pub enum Message {
    Change(Change),
    /// The caret was put on this line.
    Point(Side, usize),
    Inquire(editor::Question),
    /// With whether the files are blue.
    Pick(Selection, bool),
    Open(Opened, bool),
    /// With whether the keyboard goes there too.
    Reveal(Location, bool),
    Configure(Settings),
    Choose(Box<Choices>),
    Show(Target),
    TurnTo(Pane),
    ShowSource,
    Widen(bool),
    Resized,
    Ask(Box<Query>),
    Export(Format),
    ShowHints(bool),
    ShowStack(String),
    ShowExample(&'static Example),
    ShowDialog(Option<Dialog>),
    Manage(Handle, Action),
    Swap,
    Download,
    Share,
    CopyLink(Sharing),
    FollowLink,
    Keep(keeping::Event),
    Post(Notice),
    /// A button of the notice with this topic was pressed.
    Accept(Topic, Offer),
    Dismiss(Topic),
    Converter(Signal),
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let (on_link, on_resize) = (link.callback(|()| Message::FollowLink), link.callback(|()| Message::Resized));
        let mut listeners = vec![EventListener::new(&window(), "hashchange", move |_| on_link.emit(()))];
        listeners.extend(compact().map(|media| EventListener::new(&media, "change", move |_| on_resize.emit(()))));
        let release =
            || Notice::new(Topic::Release, "A new release of Twinform is ready.").offering("Reload", Offer::Reload);
        Self {
            link: link.clone(),
            session: Session::new(String::new()),
            is_ready: false,
            keeper: Keeper::start(link.callback(Message::Keep)),
            source: None,
            results: Results::default(),
            converter: Converter::new(link.callback(Message::Converter)),
            pending: None,
            query: Query::default(),
            notices: Notices::default(),
            dialog: None,
            shows_hints: true,
            is_wide: None,
            shows_source: true,
            caret: None,
            spotlight: None,
            on_release: Some(link.callback(move |()| Message::Post(release()))),
            _listeners: listeners,
        }
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        let workspace = self.session.workspace_mut();
        match message {
            Message::Keep(event) => {
                if !self.keep(event) {
                    return false;
                }
            }
            _ if !self.is_ready => {}
            Message::Change(change) => self.change(change),
            Message::Point(side, line) => self.point_at(side, line),
            Message::Inquire(question) => self.converter.inquire(question),
            Message::Pick(picked, is_blue) => {
                self.link.send_future(async move { Message::Open(opening::read(picked).await, is_blue) });
            }
            Message::Open(opened, is_blue) => self.open(opened, is_blue),
            Message::Reveal(location, takes_focus) => self.reveal(location, takes_focus),
            Message::Configure(settings) => workspace.settings = settings,
            Message::Choose(choices) => workspace.choices = *choices,
            Message::Show(view) => {
                workspace.view = view;
                self.turn_to(Pane::Conversion);
            }
            Message::TurnTo(pane) => self.turn_to(pane),
            Message::ShowSource => self.shows_source = true,
            Message::Widen(is_wide) => self.is_wide = Some(is_wide),
            Message::Resized => {}
            Message::Ask(query) => self.ask(*query),
            Message::Export(format) => self.converter.export(format),
            Message::ShowHints(shows) => self.shows_hints = shows,
            Message::ShowStack(name) => self.show_stack(&name),
            Message::ShowExample(example) => {
                let mut example_workspace = Workspace::example(example).following(workspace);
                example_workspace.pane = example.pane;
                self.add_workspace(example_workspace);
            }
            Message::ShowDialog(dialog) => self.dialog = dialog,
            Message::Manage(handle, action) => self.manage(handle, action),
            Message::Swap => self.swap(),
            Message::Download => self.download(),
            Message::Share => self.share(),
            Message::CopyLink(sharing) => self.copy_link(&sharing),
            Message::FollowLink => self.follow_link(),
            Message::Post(notice) => self.notices.post(notice),
            Message::Accept(topic, offer) => self.accept_offer(&topic, offer),
            Message::Dismiss(topic) => self.notices.dismiss(&topic),
            Message::Converter(signal) => self.hear(signal),
        }
        if self.is_ready {
            self.align();
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        if self.is_ready {
            self.render()
        } else {
            html! { <p class="loading">{"Loading Twinform…"}</p> }
        }
    }
}

impl App {
    /// Brings the worker and the store in line with the workspace.
    fn align(&mut self) {
        self.follow_workspace();
        let (stack, workspace) = (self.shown_stack(), self.session.workspace_mut());
        if workspace.layout() == Layout::Units {
            workspace.pane = Pane::Graph;
        }
        let (job, other_files) = workspace.job();
        self.converter.prefer(workspace.view);
        if self.converter.convert(job, other_files) {
            self.results.retract();
            self.notices.dismiss(&Topic::Sharing);
            // Consent to share was asked for the files as they were.
            self.dialog.take_if(|dialog| matches!(dialog, Dialog::Share(_)));
        }
        let migrating = (workspace.pane == Pane::Migration).then(|| workspace.migrating(stack.clone()));
        self.results.migration.is_current &= !self.converter.propose(migrating);
        let Choices { variable_file, workspace: name, record, graph: view, .. } = workspace.choices.clone();
        let is_drawn = workspace.pane == Pane::Graph;
        self.query = Query { is_drawn, stack, variable_file, workspace: name, record, view, ..self.query.clone() };
        self.converter.ask(&self.query);
        self.keeper.save_soon(&self.session);
    }

    fn forget_results(&mut self) {
        (self.results, self.spotlight) = Default::default();
        self.query = self.query.for_next_source();
        self.converter.start_over();
    }

    fn turn_to(&mut self, pane: Pane) {
        let is_other = std::mem::replace(&mut self.session.workspace_mut().pane, pane) != pane;
        (self.shows_source, self.is_wide) = (false, self.is_wide.filter(|_| !is_other));
    }

    /// It follows the tab, or else an edit could go to a stack that is out of sight.
    fn shown_stack(&self) -> Rc<str> {
        let workspace = self.session.workspace();
        let rendering = self.results.of(workspace.view);
        let edited = workspace.active().and_then(|(place, _)| rendering.stack_of(&workspace.name_of(place)));
        edited.map_or(&workspace.choices.stack, |stack| &stack.name).clone()
    }

    fn show_stack(&mut self, name: &str) {
        let workspace = self.session.workspace_mut();
        workspace.choices.stack = name.into();
        let rendering = self.results.of(workspace.view);
        let is_of_stack = |place: &&String| {
            rendering.stack_of(&path::relative(workspace.folder(), place)).is_some_and(|it| *it.name == *name)
        };
        let tab = workspace.tree().own().map(|(place, _)| place).filter(|it| workspace.is_source(it)).find(is_of_stack);
        tab.cloned().map(|place| workspace.open_tab(&place));
    }

    fn accept_offer(&mut self, topic: &Topic, offer: Offer) {
        if offer != Offer::DownloadOldFiles {
            self.notices.dismiss(topic);
        }
        match offer {
            Offer::Revert(step, direction) => self.change(Change::Revert(step, direction)),
            Offer::ShowWorkspace(handle) => self.manage(Handle::Open(handle), Action::Show),
            Offer::Delete(places) => self.change(Change::Delete(places)),
            Offer::DownloadSchema(schema) => self.converter.download(schema),
            Offer::RestartWorker => self.converter.refresh(),
            Offer::DownloadOldFiles => self.download_old_files(),
            Offer::RemoveOldFiles => self.remove_old_files(),
            Offer::Reload => release::adopt(),
        }
    }
}

fn compact() -> Option<web_sys::MediaQueryList> {
    window().match_media(COMPACT).ok()?
}

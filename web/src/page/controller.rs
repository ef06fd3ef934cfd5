//! Applies each message to the state, and keeps the worker and the browser's storage up to date with it.

use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::changes::Change;
use super::converter::{Activity, Converter, Outcome, Signal};
use super::message::{Dialog, Message};
use super::notices::{Notice, NoticeAction, Topic};
use super::opening::{self, Opened};
use super::state::State;
use super::storage::{self, Storage};
use super::workspace_action::WorkspaceAction;
use super::{downloading, panes, release, sharing};
use crate::protocol::ProjectOutput;
use crate::work::{Handle, Pane, Sharing, Workspace};

const DOWNLOAD_REFUSED: &str = "The browser refused to save the file.";

pub struct Controller {
    state: State,
    converter: Converter,
    storage: Storage,
    on_message: Callback<Message>,
    /// The saved work has been loaded.
    is_ready: bool,
    /// What the user has asked for, while it waits for the worker's next result.
    pending: Option<Pending>,
    is_watching_releases: bool,
}

enum Pending {
    Share,
    Download,
}

impl Controller {
    pub fn start(on_message: Callback<Message>) -> Self {
        Self {
            state: State::new(panes::is_screen_compact()),
            converter: Converter::new(on_message.reform(Message::Converter)),
            storage: Storage::start(on_message.reform(Message::Storage)),
            on_message,
            is_ready: false,
            pending: None,
            is_watching_releases: false,
        }
    }

    /// `None` until the saved work has been loaded.
    pub fn state(&self) -> Option<&State> {
        self.is_ready.then_some(&self.state)
    }

    pub fn activity(&self) -> Activity {
        self.converter.activity()
    }

    /// Returns whether the page must be drawn again.
    pub fn handle(&mut self, message: Message) -> bool {
        let state = &mut self.state;
        let workspace = state.session.workspace_mut();
        if message.can_displace_blue(workspace.pane) {
            workspace.pin_blue(state.results.migration.report.blue.as_ref());
        }
        match message {
            Message::Storage(event) => match self.storage.handle(event, &mut state.session, &mut state.notices) {
                storage::Outcome::Unchanged => return false,
                storage::Outcome::Changed => {}
                storage::Outcome::Started => {
                    self.is_ready = true;
                    self.follow_link();
                }
                storage::Outcome::Opened(handle, action) => self.manage(Handle::Open(handle), action),
            },
            Message::Resized => state.panes.is_compact = panes::is_screen_compact(),
            _ if !self.is_ready => {}
            Message::Change(change) => {
                if matches!(change, Change::Edit(_)) {
                    self.converter.expect_typing();
                }
                state.change(change);
            }
            Message::CaretMoved(side, line) => state.select_line(side, line),
            Message::EditorRequest(request) => self.converter.send_editor_request(request),
            Message::Pick(picked, is_blue) => {
                let on_message = self.on_message.clone();
                spawn_local(async move { on_message.emit(Message::Open(opening::read(picked).await, is_blue)) });
            }
            Message::Open(opened, is_blue) => self.open(opened, is_blue),
            Message::Reveal(location, takes_focus) => state.reveal(location, takes_focus),
            Message::SetSettings(settings) => workspace.settings = settings,
            Message::SetChoices(choices) => workspace.choices = *choices,
            Message::SetGraphQuery(query) => state.set_graph_query(*query),
            Message::SetWide(is_wide) => state.panes.is_wide = Some(is_wide),
            Message::ShowView(view) => {
                workspace.view = view;
                state.show_pane(Pane::Conversion);
            }
            Message::ShowPane(pane) => state.show_pane(pane),
            Message::ShowSource => state.panes.shows_source = true,
            Message::ShowHints(shows) => state.shows_hints = shows,
            Message::ShowStack(name) => state.show_stack(&name),
            Message::ShowExample(example) => {
                let mut example_workspace = Workspace::example(example).with_preferences_of(workspace);
                example_workspace.pane = example.pane;
                state.add_workspace(example_workspace);
            }
            Message::ShowDialog(dialog) => state.dialog = dialog,
            Message::Export(format) => self.converter.export(format),
            Message::Manage(handle, action) => self.manage(handle, action),
            Message::Swap => self.swap(),
            Message::Download => self.download(),
            Message::Share => self.share(),
            Message::CopyLink(sharing) => self.copy_link(&sharing),
            Message::FollowLink => self.follow_link(),
            Message::Post(notice) => state.notices.post(notice),
            Message::NoticeAction(topic, action) => self.run_notice_action(&topic, action),
            Message::Dismiss(topic) => state.notices.dismiss(&topic),
            Message::Converter(signal) => self.receive(signal),
        }
        if self.is_ready {
            self.synchronize();
        }
        true
    }

    /// Compares the workspace with what the worker has, sends what has changed, and schedules a save.
    fn synchronize(&mut self) {
        let (state, converter) = (&mut self.state, &mut self.converter);
        if state.refresh() {
            self.pending = None;
            converter.start_over();
        }
        let workspace = state.session.workspace();
        let (job, other_files) = workspace.job();
        converter.set_shown_view(workspace.view);
        if converter.set_job(job, other_files) {
            state.results.invalidate();
            state.notices.dismiss(&Topic::Sharing);
            // The Share dialog lists the files as they were, so its consent would not cover the new ones.
            state.dialog.take_if(|dialog| matches!(dialog, Dialog::Share(_)));
        }
        let stack = state.graph_query.stack.clone();
        let migration_query = (workspace.pane == Pane::Migration).then(|| workspace.migration_query(stack));
        if converter.set_migration_query(migration_query) {
            state.results.migration.is_current = false;
        }
        converter.set_graph_query(&state.graph_query);
        self.storage.save_soon(&state.session);
    }

    fn receive(&mut self, signal: Signal) {
        if let Some(outcome) = self.converter.handle(signal) {
            self.show_outcome(outcome);
        }
        match self.pending.take() {
            Some(Pending::Share) => self.share(),
            Some(Pending::Download) => self.download(),
            None => {}
        }
    }

    fn show_outcome(&mut self, outcome: Outcome) {
        let state = &mut self.state;
        match outcome {
            Outcome::Converted(report) => {
                // Caching the release would delay the full worker's first result, so it starts afterwards.
                if report.round_trip.is_some() && !self.is_watching_releases {
                    self.is_watching_releases = true;
                    release::watch(self.on_message.reform(|()| Message::Post(Notice::new_release())));
                }
                state.accept_conversion(*report);
                self.storage.save_before_next_key();
            }
            Outcome::ConvertedEarlier(report) => state.results.accept_earlier(*report),
            Outcome::Explored(report) => state.results.graph = report.into(),
            Outcome::Planned(report, is_current) => state.accept_migration(*report, is_current),
            Outcome::Exported(format, text) => {
                let on_message = self.on_message.clone();
                spawn_local(async move {
                    if downloading::save_picture(format, &text).await.is_err() {
                        on_message.emit(Message::Post(Notice::not_downloaded(DOWNLOAD_REFUSED)));
                    }
                });
            }
            Outcome::Packed(Ok(archive)) => {
                if downloading::save_bytes(&archive.name, &archive.bytes, "application/zip").is_err() {
                    state.notices.post(Notice::not_downloaded(DOWNLOAD_REFUSED));
                }
            }
            Outcome::Packed(Err(reason)) => state.notices.post(Notice::not_downloaded(&reason)),
            Outcome::Made(Ok(project)) => {
                self.pending = None;
                state.swap_in(project);
            }
            Outcome::Made(Err(reason)) => state.notices.post(Notice::not_swapped(&reason)),
            Outcome::WorkerFailed => {
                state.notices.post(Notice::worker_failed());
                state.results.mark_stale();
            }
            Outcome::Notice(notice) => state.notices.post(notice),
        }
    }

    fn open(&mut self, Opened { opened_files, schemas, refusals }: Opened, is_blue: bool) {
        if !opened_files.0.is_empty() {
            self.state.open_files(&opened_files, is_blue);
        }
        if !refusals.is_empty() {
            self.state.notices.post(Notice::not_opened(&refusals));
        }
        schemas.into_iter().for_each(|file| self.converter.add_schema_file(file));
    }

    fn manage(&mut self, handle: Handle, action: WorkspaceAction) {
        match handle {
            Handle::Stored(key, id) => self.storage.read(key, id, action),
            Handle::Open(handle) => {
                self.state.dialog.take_if(|_| action == WorkspaceAction::Show);
                action.apply(&mut self.state.session, handle);
            }
        }
    }

    /// Swapping back restores the user's own files, and does not convert their conversion again.
    fn swap(&mut self) {
        let view = self.state.workspace().view;
        if let Some(handle) = self.state.session.before_swaps() {
            self.manage(handle, WorkspaceAction::SwapBack);
        } else if let Some(reason) = self.state.results.of(view).blocker() {
            self.state.notices.post(Notice::not_swapped(reason));
        } else {
            self.converter.make_project(ProjectOutput::Project(view));
        }
    }

    fn download(&mut self) {
        let workspace = self.state.workspace();
        match (workspace.pane, self.state.download_blocker()) {
            (Pane::Migration, _) if !self.state.results.migration.is_current => self.pending = Some(Pending::Download),
            (_, Some(reason)) => self.state.notices.post(Notice::not_downloaded(reason)),
            (Pane::Migration, _) => self.converter.pack_migration(),
            _ => self.converter.make_project(ProjectOutput::Archive(workspace.view)),
        }
    }

    fn share(&mut self) {
        let workspace = self.state.workspace();
        let Some(needed) = self.state.results.needed(workspace.pane == Pane::Migration) else {
            return self.pending = Some(Pending::Share);
        };
        let sharing = workspace.sharing(&needed);
        if sharing.files.is_empty() {
            self.state.notices.post(Notice::nothing_to_share());
        } else if sharing.needs_consent() {
            self.state.dialog = Some(Dialog::Share(sharing));
        } else {
            self.copy_link(&sharing);
        }
    }

    fn copy_link(&mut self, sharing: &Sharing) {
        self.state.dialog = None;
        sharing::copy_link(self.state.workspace(), sharing, self.on_message.reform(Message::Post));
    }

    fn follow_link(&mut self) {
        match sharing::take_link() {
            Some(Ok(packed)) => self.state.open_link(packed),
            Some(Err(error)) => {
                self.state.notices.post(Notice::failure(Topic::Loading, format!("Could not open the link: {error}.")));
            }
            None => {}
        }
    }

    fn run_notice_action(&mut self, topic: &Topic, action: NoticeAction) {
        if action != NoticeAction::DownloadOldFiles {
            self.state.notices.dismiss(topic);
        }
        match action {
            NoticeAction::Revert(step, direction) => self.state.change(Change::Revert(step, direction)),
            NoticeAction::ShowWorkspace(handle) => self.manage(Handle::Open(handle), WorkspaceAction::Show),
            NoticeAction::Delete(paths) => self.state.change(Change::Delete(paths)),
            NoticeAction::DownloadSchema(schema) => self.converter.download(schema),
            NoticeAction::RestartWorker => self.converter.refresh(),
            NoticeAction::DownloadOldFiles => self.storage.download_old_files(),
            NoticeAction::RemoveOldFiles => self.storage.remove_old_files(),
            NoticeAction::Reload => release::adopt(),
        }
    }
}

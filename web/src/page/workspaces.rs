//! What the page does when another workspace comes on screen, or one is renamed or deleted.

use super::App;
use super::notices::{Notice, Offer, Topic};
use crate::protocol::{Order, Project};
use crate::work::{Handle, Id, Pane, Privacy, Workspace, listed};

#[derive(Clone, PartialEq)]
pub enum Action {
    Show,
    SwapBack,
    Rename(String),
    Delete,
    Restore,
}

impl App {
    pub(super) fn manage(&mut self, handle: Handle, action: Action) {
        let handle = match handle {
            Handle::Open(handle) => handle,
            Handle::Stored(key, id) => return self.keeper.read(key, id, action),
        };
        match action {
            Action::Show => {
                self.dialog = None;
                self.session.show(handle);
            }
            Action::SwapBack => self.session.swap_back(handle),
            Action::Rename(name) => self.session.rename(handle, &name),
            Action::Delete => self.session.delete(handle),
            Action::Restore => self.session.restore(handle),
        }
    }

    pub(super) fn add_workspace(&mut self, workspace: Workspace) {
        let left = self.session.handle();
        self.session.add(workspace);
        self.offer_way_back(left);
    }

    /// `left` is the workspace that was on screen until now.
    pub(super) fn offer_way_back(&mut self, left: Id) {
        self.follow_workspace();
        if let Some(entry) = self.session.entries().into_iter().find(|entry| entry.handle == Handle::Open(left)) {
            let text = format!("This is another workspace. {} is kept under Earlier.", entry.title);
            self.notices.post(Notice::new(Topic::Switch, text).offering("Undo", Offer::ShowWorkspace(left)));
        }
    }

    /// Nothing that is shown of one source may pass for another's.
    pub(super) fn follow_workspace(&mut self) {
        let workspace = self.session.workspace();
        let source = (self.session.handle(), workspace.folder().to_owned());
        if self.source.replace(source.clone()) == Some(source) {
            return;
        }
        (self.pending, self.caret, self.is_wide) = (None, None, None);
        self.shows_source = workspace.pane == Pane::Conversion && self.shows_source;
        self.notices.leave_workspace();
        self.note_missing();
        self.forget_results();
    }

    pub(super) fn note_missing(&mut self) {
        let workspace = self.session.workspace();
        let missing = workspace.missing();
        let names = listed(missing.iter().map(|place| workspace.name_of(place)).collect());
        let text = format!(
            "Missing: {names}. The browser never saves a state, a plan, a key, a dotenv file or what is made from one. Drop them again."
        );
        match missing.is_empty() {
            true => self.notices.dismiss(&Topic::Missing),
            false => {
                self.notices.post(Notice::new(Topic::Missing, text).offering("Go on without", Offer::Delete(missing)))
            }
        }
    }

    /// Swapping back gives the user's own files, and not a conversion of their conversion.
    pub(super) fn swap(&mut self) {
        let view = self.session.workspace().view;
        if let Some(handle) = self.session.before_swaps() {
            self.manage(handle, Action::SwapBack);
        } else if let Some(reason) = self.results.of(view).obstacle() {
            self.notices.post(Notice::not_swapped(reason));
        } else {
            self.converter.order(Order::Project(view));
        }
    }

    pub(super) fn swap_in(&mut self, project: Project) {
        self.session.swap(project, &self.shown_stack());
        self.follow_workspace();
        let workspace = self.session.workspace();
        let derived = workspace.tree().own().filter(|(_, file)| file.privacy == Privacy::Derived);
        let names = Vec::from_iter(derived.map(|(place, _)| workspace.name_of(place)));
        if !names.is_empty() {
            let text = format!(
                "These files are made from private values, so they are neither saved nor shared: {}.",
                listed(names)
            );
            self.notices.post(Notice::new(Topic::Missing, text));
        }
    }
}

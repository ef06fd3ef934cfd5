//! What the page does when the files of its workspace change.

use twinform_core::api::{Environment, path};

use super::App;
use super::notices::{Notice, Offer, Topic};
use super::opening::Opened;
use crate::protocol::{BlueChoice, Side};
use crate::work::{Direction, Edit, Edited, Id, Pane, Received, Step};

/// Paths are those of the workspace.
pub enum Change {
    Edit(Edit),
    OpenTab(String),
    CloseTab(String),
    /// A new file in this folder.
    AddFile(String),
    Move(String, String),
    Delete(Vec<String>),
    Revert(Id, Direction),
    /// This folder is converted from now on.
    Enter(String),
    /// Gives an environment variable a value, or says that it is not set.
    Supply(String, Option<String>),
    /// Takes back what was supplied.
    Withdraw(String),
    SetEnvironment(Environment),
    KeepAsBlue,
    ChooseBlue(BlueChoice),
}

impl App {
    pub(super) fn change(&mut self, change: Change) {
        let (left, form) = (self.session.handle(), self.session.workspace().form());
        let (workspace, proposed) = (self.session.workspace_mut(), &self.results.migration.proposed);
        if matches!(change, Change::Move(..) | Change::Delete(_) | Change::KeepAsBlue | Change::ChooseBlue(_)) {
            workspace.pin_blue(proposed.blue.as_ref());
        }
        match change {
            Change::Edit(edit) => self.edit(edit),
            Change::OpenTab(place) if !workspace.open_tab(&place) => {
                let is_missing = workspace.tree().get(&place).is_some_and(|file| file.content.is_none());
                let reason = if is_missing { "the browser has not saved it" } else { "it is not UTF-8 text" };
                self.notices.post(Notice::not_opened(&[(workspace.name_of(&place), reason.to_owned())]));
            }
            Change::OpenTab(_) => {}
            Change::CloseTab(place) => workspace.close_tab(&place),
            Change::AddFile(folder) => workspace.add_file(&folder),
            Change::Move(from, to) => workspace.move_file(&from, &to).into_iter().for_each(|it| self.session.add(it)),
            Change::Delete(places) => {
                let step = workspace.delete(&places);
                self.report(&step);
            }
            Change::Revert(id, direction) => self.revert(id, direction),
            Change::Enter(folder) => workspace.enter(&folder),
            Change::Supply(name, value) => workspace.change_environment(|it| it.insert(name, value)),
            Change::Withdraw(name) => workspace.change_environment(|it| drop(it.given.remove(&name))),
            Change::SetEnvironment(environment) => workspace.change_environment(|it| *it = environment),
            Change::KeepAsBlue => {
                let Side { stacks, stack, .. } = &proposed.green_side;
                let step = workspace.keep_as_blue((stacks.len() > 1).then(|| stack.clone()));
                self.report(&step);
                self.is_wide = Some(false);
            }
            Change::ChooseBlue(choice) => {
                let step = workspace.choose_blue(choice);
                self.report(&step);
            }
        }
        if self.session.handle() != left {
            return self.offer_way_back(left);
        }
        let workspace = self.session.workspace_mut();
        if workspace.view != form && workspace.view == workspace.form() {
            workspace.view = form;
        }
    }

    fn edit(&mut self, edit: Edit) {
        self.converter.expect_typing();
        if let Some(Edited::Replaced { step, is_unrelated }) = self.session.edit(edit) {
            is_unrelated.then(|| self.forget_outputs());
            step.into_iter().for_each(|step| self.report(&step));
        }
    }

    fn forget_outputs(&mut self) {
        self.results.forget_outputs();
        self.query.source += 1;
    }

    fn revert(&mut self, id: Id, direction: Direction) {
        self.notices.dismiss(&Topic::Change(id));
        let Some((text, inverse)) = self.session.workspace_mut().revert(id, direction) else { return };
        let (label, back) =
            if direction == Direction::Undo { ("Redo", Direction::Redo) } else { ("Undo", Direction::Undo) };
        self.notices.post(match inverse {
            Some(inverse) => Notice::new(Topic::Change(inverse), text).offering(label, Offer::Revert(inverse, back)),
            None => Notice::failure(Topic::Obstacle, text),
        });
        self.note_missing();
    }

    fn report(&mut self, step: &Step) {
        let notice = Notice::new(Topic::Change(step.id), step.label.clone());
        self.notices.post(notice.offering("Undo", Offer::Revert(step.id, Direction::Undo)));
        if self.notices.iter().any(|notice| notice.topic == Topic::Missing) {
            self.note_missing();
        }
    }

    pub(super) fn open(&mut self, Opened { arrival, schemas, refusals }: Opened, is_blue: bool) {
        let workspace = self.session.workspace_mut();
        let pane = workspace.pane;
        if pane == Pane::Migration && is_blue {
            workspace.pin_blue(self.results.migration.proposed.blue.as_ref());
        }
        let received = match () {
            () if arrival.0.is_empty() => None,
            () if is_blue => Some(Received::Joined(workspace.open_blue(&arrival))),
            () => Some(workspace.receive(&arrival, &self.results.needs.absent)),
        };
        match received {
            Some(Received::Apart(workspace)) => {
                let folder = workspace.folder().to_owned();
                self.add_workspace(*workspace);
                if let Some(top) = arrival.sole_folder().filter(|top| *top != folder) {
                    let text = format!("{top} has no configuration of its own, so {folder} is open.");
                    self.notices.post(Notice::new(Topic::Folder, text));
                }
            }
            Some(Received::Joined(step)) => {
                self.follow_workspace();
                self.report(&step);
                if arrival.0.iter().any(|(name, _)| {
                    self.session.workspace().is_source(&path::join(self.session.workspace().folder(), name))
                }) {
                    self.forget_outputs();
                }
                self.shows_source &= pane == self.session.workspace().pane && pane != Pane::Migration;
            }
            None => {}
        }
        if !refusals.is_empty() {
            self.notices.post(Notice::not_opened(&refusals));
        }
        schemas.into_iter().for_each(|file| self.converter.add_schema_file(file));
    }
}

//! Applies a change to the current workspace's files, and tells the user what happened.

use twinform_core::api::Environment;

use super::notices::{Notice, NoticeAction, Notices, Topic};
use crate::protocol::{BlueChoice, Side};
use crate::work::{Direction, Edit, Edited, Id, Session, Workspace};

/// All paths are workspace paths.
pub enum Change {
    Edit(Edit),
    OpenTab(String),
    CloseTab(String),
    /// Adds a new file to this folder.
    AddFile(String),
    Move(String, String),
    Delete(Vec<String>),
    Revert(Id, Direction),
    /// Converts this folder from now on.
    SelectFolder(String),
    /// Gives an environment variable a value, or says that it is not set.
    SetVariable(String, Option<String>),
    /// Forgets what the user has said about an environment variable.
    ClearVariable(String),
    SetEnvironment(Environment),
    KeepAsBlue,
    ChooseBlue(BlueChoice),
}

impl Change {
    /// `green` has the source's stacks. Returns whether a text was replaced with an unrelated one.
    pub fn apply(self, session: &mut Session, green: &Side, notices: &mut Notices) -> bool {
        let (workspace, mut step, mut is_text_replaced) = (session.workspace_mut(), None, false);
        match self {
            Self::Edit(edit) => {
                if let Some(Edited::Replaced { step: replacement, is_unrelated }) = session.edit(edit) {
                    (step, is_text_replaced) = (replacement, is_unrelated);
                }
            }
            Self::OpenTab(path) => open_tab(workspace, &path, notices),
            Self::CloseTab(path) => workspace.close_tab(&path),
            Self::AddFile(folder) => workspace.add_file(&folder),
            Self::Move(from, to) => {
                if let Some(split_off) = workspace.move_file(&from, &to) {
                    session.add(split_off);
                }
            }
            Self::Delete(paths) => step = Some(workspace.delete(&paths)),
            Self::Revert(id, direction) => revert(workspace, id, direction, notices),
            Self::SelectFolder(folder) => workspace.select_folder(&folder),
            Self::SetVariable(name, value) => workspace.change_environment(|values| values.insert(name, value)),
            Self::ClearVariable(name) => workspace.change_environment(|values| drop(values.given.remove(&name))),
            Self::SetEnvironment(environment) => workspace.change_environment(|values| *values = environment),
            Self::KeepAsBlue => {
                step = Some(workspace.keep_as_blue((green.stacks.len() > 1).then(|| green.stack.clone())))
            }
            Self::ChooseBlue(choice) => step = Some(workspace.choose_blue(choice)),
        }
        if let Some(step) = step {
            notices.post_step(&step, session.workspace());
        }
        is_text_replaced
    }
}

fn open_tab(workspace: &mut Workspace, path: &str, notices: &mut Notices) {
    if !workspace.open_tab(path) {
        let is_missing = workspace.tree().get(path).is_some_and(|file| file.content.is_none());
        let reason = if is_missing { "the browser has not saved it" } else { "it is not UTF-8 text" };
        notices.post(Notice::not_opened(&[(workspace.name_of(path), reason.to_owned())]));
    }
}

fn revert(workspace: &mut Workspace, id: Id, direction: Direction, notices: &mut Notices) {
    notices.dismiss(&Topic::Change(id));
    let Some((text, inverse)) = workspace.revert(id, direction) else { return };
    let (label, back) = match direction {
        Direction::Undo => ("Redo", Direction::Redo),
        Direction::Redo => ("Undo", Direction::Undo),
    };
    notices.post(match inverse {
        Some(step) => Notice::new(Topic::Change(step), text).with_button(label, NoticeAction::Revert(step, back)),
        None => Notice::failure(Topic::Blocked, text),
    });
    notices.update_missing(workspace);
}

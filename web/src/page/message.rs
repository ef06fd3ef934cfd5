//! Everything that can change the page: what the user does, and what finishes in the background.

use twinform_core::api::{Location, Target};

use super::changes::Change;
use super::converter::Signal;
use super::editor::EditorRequest;
use super::file_selection::FileSelection;
use super::highlight::Side;
use super::notices::{Notice, NoticeAction, Topic};
use super::opening::Opened;
use super::storage;
use super::workspace_action::WorkspaceAction;
use crate::protocol::{Format, GraphQuery, Settings};
use crate::work::examples::Example;
use crate::work::{Choices, Handle, Pane, Sharing};

pub enum Message {
    Change(Change),
    /// The user has moved the caret to this line.
    CaretMoved(Side, usize),
    EditorRequest(EditorRequest),
    /// The user has picked or dropped files. The flag says whether they are to be blue.
    Pick(FileSelection, bool),
    /// The picked files have been read. The flag is that of `Pick`.
    Open(Opened, bool),
    /// Shows a location in the source. The flag says whether the editor also takes the keyboard focus.
    Reveal(Location, bool),
    SetSettings(Settings),
    SetChoices(Box<Choices>),
    SetGraphQuery(Box<GraphQuery>),
    SetWide(bool),
    ShowView(Target),
    ShowPane(Pane),
    ShowSource,
    ShowHints(bool),
    ShowStack(String),
    ShowExample(&'static Example),
    ShowDialog(Option<Dialog>),
    /// The screen has become compact, or is no longer compact.
    Resized,
    Export(Format),
    Manage(Handle, WorkspaceAction),
    Swap,
    Download,
    Share,
    CopyLink(Sharing),
    FollowLink,
    Post(Notice),
    /// The user has pressed a button of the notice with this topic.
    NoticeAction(Topic, NoticeAction),
    Dismiss(Topic),
    Storage(storage::Event),
    Converter(Signal),
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Workspaces,
    History,
    Share(Sharing),
}

impl Message {
    /// Whether this could remove or replace the default blue, which must then be pinned first.
    pub fn can_displace_blue(&self, pane: Pane) -> bool {
        match self {
            Self::Change(Change::Move(..) | Change::Delete(_) | Change::KeepAsBlue | Change::ChooseBlue(_))
            | Self::NoticeAction(_, NoticeAction::Delete(_)) => true,
            Self::Open(_, is_blue) => *is_blue && pane == Pane::Migration,
            _ => false,
        }
    }
}

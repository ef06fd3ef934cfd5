//! The page's own messages. A message from the core about the files is a problem, not a notice.

use std::rc::Rc;

use crate::work::{Direction, Id, Step, Workspace, listed};

/// How many notices about changes are shown. Older changes are listed under History.
const MOST_CHANGES: usize = 3;

#[derive(Default, Clone, PartialEq)]
pub struct Notices(Vec<Rc<Notice>>);

#[derive(PartialEq)]
pub struct Notice {
    pub topic: Topic,
    pub text: String,
    pub is_failure: bool,
    /// The buttons, each with its label.
    pub buttons: Vec<(&'static str, NoticeAction)>,
    /// An address that the browser has refused to copy.
    pub link: Option<String>,
}

/// A notice replaces an older one with the same topic.
#[derive(Clone, PartialEq)]
pub enum Topic {
    /// A change to the files, with the history step that undoes it.
    Change(Id),
    Opening,
    /// Another workspace has come on screen.
    Switch,
    /// Which subfolder of an opened folder has become the source.
    Folder,
    Missing,
    Verdicts,
    Sharing,
    /// Why a download, a swap or formatting is not possible.
    Blocked,
    SchemaFile,
    Schema(String),
    Worker,
    Saving,
    Loading,
    OldFiles,
    Release,
}

#[derive(Clone, PartialEq)]
pub enum NoticeAction {
    Revert(Id, Direction),
    ShowWorkspace(Id),
    Delete(Vec<String>),
    DownloadSchema(String),
    RestartWorker,
    DownloadOldFiles,
    RemoveOldFiles,
    Reload,
}

impl Notice {
    pub fn new(topic: Topic, text: impl Into<String>) -> Self {
        Self { topic, text: text.into(), is_failure: false, buttons: Vec::new(), link: None }
    }

    pub fn failure(topic: Topic, text: impl Into<String>) -> Self {
        Self { is_failure: true, ..Self::new(topic, text) }
    }

    pub fn with_button(mut self, label: &'static str, action: NoticeAction) -> Self {
        self.buttons.push((label, action));
        self
    }

    pub fn of_step(step: &Step) -> Self {
        Self::new(Topic::Change(step.id), step.label.clone())
            .with_button("Undo", NoticeAction::Revert(step.id, Direction::Undo))
    }

    pub fn not_downloaded(reason: &str) -> Self {
        Self::failure(Topic::Blocked, format!("Nothing was downloaded. {reason}"))
    }

    pub fn nothing_to_share() -> Self {
        let text = "No link was made. A link never includes a state, a plan, a key, a dotenv file or a file that is made from one.";
        Self::failure(Topic::Sharing, text)
    }

    pub fn worker_failed() -> Self {
        let text = "The converter could not load, or failed on this input. Your files are unchanged.";
        Self::failure(Topic::Worker, text).with_button("Try again", NoticeAction::RestartWorker)
    }

    pub fn new_release() -> Self {
        Self::new(Topic::Release, "A new release of Twinform is ready.").with_button("Reload", NoticeAction::Reload)
    }

    pub fn not_swapped(reason: &str) -> Self {
        Self::failure(Topic::Blocked, format!("The sides were not swapped. {reason}"))
    }

    /// `refusals` has paths, each with the reason.
    pub fn not_opened(refusals: &[(String, String)]) -> Self {
        let lines = refusals.iter().take(4).map(|(file, reason)| format!("Could not open {file}: {reason}."));
        let rest = (refusals.len() > 4).then(|| format!("{} more could not be opened.", refusals.len() - 4));
        Self::failure(Topic::Opening, Vec::from_iter(lines.chain(rest)).join("\n"))
    }

    pub fn no_schema(schema: String, reason: &str) -> Self {
        let text =
            format!("Could not download the {schema} schema: {reason}. Until it loads, its resources have no types.");
        Self::failure(Topic::Schema(schema.clone()), text)
            .with_button("Try again", NoticeAction::DownloadSchema(schema))
    }
}

impl Notices {
    pub fn post(&mut self, notice: Notice) {
        self.dismiss(&notice.topic);
        self.0.push(Rc::new(notice));
        let mut changes =
            self.0.iter().rev().map(|notice| &notice.topic).filter(|topic| matches!(topic, Topic::Change(_)));
        if let Some(oldest) = changes.nth(MOST_CHANGES).cloned() {
            self.dismiss(&oldest);
        }
    }

    pub fn dismiss(&mut self, topic: &Topic) {
        self.0.retain(|notice| notice.topic != *topic);
    }

    /// Reports a change to the files, which may have supplied or deleted some that were missing.
    pub fn post_step(&mut self, step: &Step, workspace: &Workspace) {
        self.post(Notice::of_step(step));
        if self.iter().any(|notice| notice.topic == Topic::Missing) {
            self.update_missing(workspace);
        }
    }

    /// Asks for the files that the browser has not saved, or dismisses that notice if there are none.
    pub fn update_missing(&mut self, workspace: &Workspace) {
        let missing = workspace.missing();
        if missing.is_empty() {
            return self.dismiss(&Topic::Missing);
        }
        let text = format!(
            "Missing: {}. The browser never saves a state, a plan, a key, a dotenv file or a file that is made from one. \
             Drop the missing files on the page again.",
            listed(missing.iter().map(|path| workspace.name_of(path)).collect())
        );
        self.post(Notice::new(Topic::Missing, text).with_button("Go on without", NoticeAction::Delete(missing)));
    }

    /// Dismisses the notices about the workspace that was on screen.
    pub fn leave_workspace(&mut self) {
        use Topic::*;
        self.0.retain(|notice| {
            !matches!(notice.topic, Change(_) | Opening | Switch | Folder | Missing | Verdicts | Sharing | Blocked)
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Notice>> {
        self.0.iter()
    }
}

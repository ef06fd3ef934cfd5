//! What the page has to say about itself. What the core says about the files is a problem, not a notice.

use std::rc::Rc;

use crate::work::{Direction, Id};

/// Older changes are under History.
const MOST_CHANGES: usize = 3;

#[derive(Default, Clone, PartialEq)]
pub struct Notices(Vec<Rc<Notice>>);

#[derive(PartialEq)]
pub struct Notice {
    pub topic: Topic,
    pub text: String,
    pub is_failure: bool,
    /// The buttons, each with its label.
    pub offers: Vec<(&'static str, Offer)>,
    /// An address that the browser has refused to copy.
    pub link: Option<String>,
}

/// A notice takes the place of an older one with the same topic.
#[derive(Clone, PartialEq)]
pub enum Topic {
    /// The step that undoes it.
    Change(Id),
    Opening,
    /// Another workspace has come on screen.
    Switch,
    /// Where the opened folder's source is.
    Folder,
    Missing,
    Verdicts,
    Sharing,
    /// What stands in the way of a download, a swap or formatting.
    Obstacle,
    SchemaFile,
    Schema(String),
    Worker,
    Saving,
    Recall,
    OldFiles,
    Release,
}

#[derive(Clone, PartialEq)]
pub enum Offer {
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
        Self { topic, text: text.into(), is_failure: false, offers: Vec::new(), link: None }
    }

    pub fn failure(topic: Topic, text: impl Into<String>) -> Self {
        Self { is_failure: true, ..Self::new(topic, text) }
    }

    pub fn offering(mut self, label: &'static str, offer: Offer) -> Self {
        self.offers.push((label, offer));
        self
    }

    pub fn not_downloaded(reason: &str) -> Self {
        Self::failure(Topic::Obstacle, format!("Nothing was downloaded. {reason}"))
    }

    pub fn not_swapped(reason: &str) -> Self {
        Self::failure(Topic::Obstacle, format!("The sides were not swapped. {reason}"))
    }

    /// Paths, each with the reason.
    pub fn not_opened(refusals: &[(String, String)]) -> Self {
        let lines = refusals.iter().take(4).map(|(file, reason)| format!("Could not open {file}: {reason}."));
        let rest = (refusals.len() > 4).then(|| format!("{} more could not be opened.", refusals.len() - 4));
        Self::failure(Topic::Opening, Vec::from_iter(lines.chain(rest)).join("\n"))
    }

    pub fn no_schema(schema: String, reason: &str) -> Self {
        let text =
            format!("Could not download the {schema} schema: {reason}. Until it loads, its resources have no types.");
        Self::failure(Topic::Schema(schema.clone()), text).offering("Try again", Offer::DownloadSchema(schema))
    }
}

impl Notices {
    pub fn post(&mut self, notice: Notice) {
        self.dismiss(&notice.topic);
        self.0.push(Rc::new(notice));
        let mut changes = self.0.iter().rev().map(|it| &it.topic).filter(|it| matches!(it, Topic::Change(_)));
        if let Some(oldest) = changes.nth(MOST_CHANGES).cloned() {
            self.dismiss(&oldest);
        }
    }

    pub fn dismiss(&mut self, topic: &Topic) {
        self.0.retain(|notice| notice.topic != *topic);
    }

    pub fn leave_workspace(&mut self) {
        use Topic::*;
        self.0.retain(|it| {
            !matches!(it.topic, Change(_) | Opening | Switch | Folder | Missing | Verdicts | Sharing | Obstacle)
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Notice>> {
        self.0.iter()
    }
}

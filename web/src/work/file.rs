//! One file, and whether it may be stored or shared.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use twinform_core::api::files::{FileRole, Layout, is_hcl_file, is_private, is_record, is_variable_file, role_of_file};
use twinform_core::api::path;

use super::Content;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", from = "Stored")]
pub struct File {
    /// An editor keeps the file's own undo history under it.
    pub id: Id,
    /// `None` if it was not stored. Its name stays, so that nothing is made without it unawares.
    pub content: Option<Content>,
    pub origin: Origin,
    pub privacy: Privacy,
    /// It is a source, or a conversion has read it.
    pub is_needed: bool,
    /// What it held before an edit or a new name made it private.
    pub(super) last_open: Option<Content>,
}

/// Each new one differs from all others of this page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Id(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Example,
    Opened,
    /// The user has made or edited it on the page.
    Made,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Privacy {
    Open,
    /// A dotenv file, a key, a state or a plan.
    Private,
    /// It is made from a private file or from a value of the environment. Its text does not show that.
    Derived,
}

/// A file as a record has it. The content lies apart, under its checksum.
#[derive(Serialize, Deserialize)]
struct Stored(Option<String>, Origin, Privacy, bool);

impl File {
    pub fn new(place: &str, content: Content, origin: Origin) -> Self {
        let file = Self { content: Some(content), origin, ..Self::missing() };
        Self { is_needed: false, privacy: Privacy::Open, ..file }.at(place)
    }

    /// A private file of which only the name is left.
    pub fn missing() -> Self {
        Stored(None, Origin::Opened, Privacy::Private, true).into()
    }

    /// With this path and content. A file that was private by mistake is open again once it has its old text and an open name.
    pub(super) fn revised(self, place: &str, content: Option<Content>) -> Self {
        let last_open = self.open_content().or(self.last_open.as_ref()).cloned();
        let privacy = if last_open.is_some() && last_open == content { Privacy::Open } else { self.privacy };
        let file = Self { content, privacy, ..self }.at(place);
        Self { last_open: last_open.filter(|_| file.privacy == Privacy::Private), ..file }
    }

    pub(super) fn moved(self, place: &str) -> Self {
        let content = self.content.clone();
        self.revised(place, content)
    }

    /// The file under this path. No new name or text makes a private file an open one.
    pub fn at(mut self, place: &str) -> Self {
        let is_source = Layout::of_file(place).is_some() || is_hcl_file(place) || is_variable_file(place);
        let (name, bytes) = (path::file_name(place), self.content.as_ref().map_or(&[][..], Content::bytes));
        // A source may have a key among its lines, and is no key for that.
        let may_be_key = !is_source || bytes.trim_ascii_start().starts_with(b"-----BEGIN");
        if self.origin != Origin::Example && (is_record(name, bytes) || may_be_key && is_private(name, bytes)) {
            self.privacy = self.privacy.max(Privacy::Private);
        }
        // A template may be blue, though no result has named it yet.
        self.is_needed = self.is_needed
            || is_source
            || Layout::marks_project(place)
            || role_of_file(place, bytes) == Some(FileRole::Template);
        self
    }

    pub fn text(&self) -> Option<&Rc<str>> {
        self.content.as_ref()?.text()
    }

    /// What may leave the page.
    pub fn open_content(&self) -> Option<&Content> {
        self.content.as_ref().filter(|_| self.privacy == Privacy::Open)
    }

    pub fn stored_content(&self) -> Option<&Content> {
        self.open_content().filter(|_| self.is_needed || self.origin != Origin::Opened)
    }

    /// For an editor, it is another file.
    pub fn renewed(self) -> Self {
        Self { id: Id::default(), ..self }
    }
}

impl Default for Id {
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl From<File> for Stored {
    fn from(file: File) -> Self {
        Self(file.stored_content().map(|it| it.checksum().to_owned()), file.origin, file.privacy, file.is_needed)
    }
}

/// The content is empty until `record` fills it in.
impl From<Stored> for File {
    fn from(Stored(checksum, origin, privacy, is_needed): Stored) -> Self {
        let content = checksum.map(|checksum| Content::with_checksum(Vec::new(), checksum));
        Self { id: Id::default(), content, origin, privacy, is_needed, last_open: None }
    }
}

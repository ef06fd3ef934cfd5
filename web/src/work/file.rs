//! One file, and whether it may be stored or shared.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use twinform_core::api::files::{FileRole, Layout, is_hcl_file, is_private, is_record, is_variable_file};
use twinform_core::api::path;

use super::Content;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", from = "Stored")]
pub struct File {
    /// The editor keeps the file's undo history under this ID.
    pub id: Id,
    /// `None` if the content was not saved. The file's name is kept, so that nothing is silently generated without it.
    pub content: Option<Content>,
    pub origin: Origin,
    pub privacy: Privacy,
    /// The file is a source file, or a conversion has read it.
    pub is_needed: bool,
    /// The content from before an edit or a new name made the file private.
    pub(super) last_public: Option<Content>,
}

/// An ID that is unique within this browser tab. `default` gives a new one each time.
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
    #[serde(rename = "Open")]
    Public,
    /// A dotenv file, a key, a state or a plan.
    Private,
    /// The file is made from a private file or from an environment value, although its text does not show that.
    Derived,
}

/// A file in a saved record. The content is saved separately, under its checksum.
#[derive(Serialize, Deserialize)]
struct Stored(Option<String>, Origin, Privacy, bool);

impl File {
    pub fn new(path: &str, content: Content, origin: Origin) -> Self {
        let file = Self { content: Some(content), origin, ..Self::missing() };
        Self { is_needed: false, privacy: Privacy::Public, ..file }.classified(path)
    }

    /// A private file of which only the name is left.
    pub fn missing() -> Self {
        Stored(None, Origin::Opened, Privacy::Private, true).into()
    }

    /// Gives the file a new path and content. A file that became private by mistake stops being private when it has its
    /// old text again, and a name that is not private.
    pub(super) fn revised(self, path: &str, content: Option<Content>) -> Self {
        let last_public = self.public_content().or(self.last_public.as_ref()).cloned();
        let privacy = if last_public.is_some() && last_public == content { Privacy::Public } else { self.privacy };
        let file = Self { content, privacy, ..self }.classified(path);
        Self { last_public: last_public.filter(|_| file.privacy == Privacy::Private), ..file }
    }

    pub(super) fn moved(self, path: &str) -> Self {
        let content = self.content.clone();
        self.revised(path, content)
    }

    /// Updates `privacy` and `is_needed` for this path and the current content. It never makes a private file public.
    pub fn classified(mut self, path: &str) -> Self {
        let is_source = Layout::of_file(path).is_some() || is_hcl_file(path) || is_variable_file(path);
        let (name, bytes) = (path::file_name(path), self.content.as_ref().map_or(&[][..], Content::bytes));
        // A source file that merely contains a key does not count as a key file.
        let may_be_key = !is_source || bytes.trim_ascii_start().starts_with(b"-----BEGIN");
        if self.origin != Origin::Example && (is_record(name, bytes) || may_be_key && is_private(name, bytes)) {
            self.privacy = self.privacy.max(Privacy::Private);
        }
        // A CloudFormation template may be blue, even if no result has named it yet.
        self.is_needed =
            self.is_needed || is_source || Layout::marks_project(path) || self.role(path) == Some(FileRole::Template);
        self
    }

    pub(super) fn role(&self, path: &str) -> Option<FileRole> {
        self.content.as_ref()?.role(path)
    }

    pub fn text(&self) -> Option<&Rc<str>> {
        self.content.as_ref()?.text()
    }

    /// The content, if it may be saved or shared.
    pub fn public_content(&self) -> Option<&Content> {
        self.content.as_ref().filter(|_| self.privacy == Privacy::Public)
    }

    pub fn stored_content(&self) -> Option<&Content> {
        self.public_content().filter(|_| self.is_needed || self.origin != Origin::Opened)
    }

    /// Gives the file a new ID, so that the editor loads it again.
    pub fn with_new_id(self) -> Self {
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
        Self(
            file.stored_content().map(|content| content.checksum().to_owned()),
            file.origin,
            file.privacy,
            file.is_needed,
        )
    }
}

/// The content is empty until `record` fills it in.
impl From<Stored> for File {
    fn from(Stored(checksum, origin, privacy, is_needed): Stored) -> Self {
        let content = checksum.map(|checksum| Content::with_checksum(Vec::new(), checksum));
        Self { id: Id::default(), content, origin, privacy, is_needed, last_public: None }
    }
}

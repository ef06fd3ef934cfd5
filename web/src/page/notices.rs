//! What the page has to say about itself. What the core says about the files is a problem, not a notice.

use std::mem::discriminant;
use std::rc::Rc;

use super::files::File;

#[derive(Default, Clone, PartialEq)]
pub struct Notices(Vec<Rc<Notice>>);

#[derive(PartialEq)]
pub enum Notice {
    Closed(Vec<File>),
    Replaced(Vec<File>),
    /// Names of files, each with the reason.
    NotOpened(Vec<(String, String)>),
    SchemaAdded {
        file: String,
        providers: Vec<String>,
    },
    DownloadFailed {
        schema: String,
        reason: String,
    },
    Stopped,
}

impl Notices {
    pub fn post(&mut self, notice: Notice) {
        self.0.retain(|older| !notice.supersedes(older));
        self.0.push(Rc::new(notice));
    }

    pub fn dismiss(&mut self, notice: &Notice) {
        self.0.retain(|other| **other != *notice);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Notice>> {
        self.0.iter()
    }
}

impl Notice {
    pub fn text(&self) -> String {
        match self {
            Self::Closed(files) => format!("Closed {}.", names(files)),
            Self::Replaced(files) => format!("Replaced {}.", names(files)),
            Self::NotOpened(refusals) => {
                list(refusals.iter().map(|(file, reason)| format!("Could not open {file}: {reason}.")), "\n")
            }
            Self::SchemaAdded { file, providers } if providers.is_empty() => format!("{file} holds no provider."),
            Self::SchemaAdded { file, providers } => {
                format!("Using {file} as the schema of {}.", list(providers.iter().cloned(), ", "))
            }
            Self::DownloadFailed { schema, reason } => {
                format!(
                    "Could not download the {schema} schema: {reason}. Until it loads, its resources have no types."
                )
            }
            Self::Stopped => "The converter could not load, or failed on this input. Your files are unchanged.".into(),
        }
    }

    /// The label of the button that sets things right, if there is one.
    pub fn offer(&self) -> Option<&'static str> {
        match self {
            Self::Closed(_) | Self::Replaced(_) => Some("Undo"),
            Self::DownloadFailed { .. } | Self::Stopped => Some("Try again"),
            Self::NotOpened(_) | Self::SchemaAdded { .. } => None,
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self, Self::NotOpened(_) | Self::DownloadFailed { .. } | Self::Stopped)
    }

    fn supersedes(&self, older: &Self) -> bool {
        match (self, older) {
            (Self::DownloadFailed { schema, .. }, Self::DownloadFailed { schema: other, .. }) => schema == other,
            _ => discriminant(self) == discriminant(older),
        }
    }
}

fn names(files: &[File]) -> String {
    list(files.iter().map(|file| file.name.to_string()), ", ")
}

fn list(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    const SHOWN: usize = 4;
    let rest = (items.len() > SHOWN).then(|| format!("and {} more", items.len() - SHOWN));
    items.take(SHOWN).chain(rest).collect::<Vec<_>>().join(separator)
}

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
    /// The title of the source that made way for another, and is the newest on the shelf.
    Displaced(String),
    /// The opened folder is no input, so one below it got the tabs.
    Descended {
        folder: String,
        module: String,
    },
    /// Names of files and folders that got no tab.
    Added(Vec<String>),
    NotSchema {
        file: String,
        reason: String,
    },
    /// With the reason.
    NotPacked(String),
    /// With the reason.
    NotSwapped(String),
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

    pub fn dismiss_obstacles(&mut self) {
        self.0.retain(|notice| !matches!(**notice, Notice::NotPacked(_) | Notice::NotSwapped(_)));
    }

    /// Above all, Undo must not put one source's files into another.
    pub fn leave_source(&mut self) {
        self.0.retain(|notice| {
            let is_about_files = matches!(**notice, Notice::Closed(_) | Notice::Replaced(_) | Notice::Added(_));
            !is_about_files && !matches!(**notice, Notice::Displaced(_) | Notice::Descended { .. })
        });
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
            Self::Displaced(title) => format!("Set aside {title}. It is kept under Earlier."),
            Self::Descended { folder, module } => {
                format!("{folder} has no configuration of its own, so {module} is open.")
            }
            Self::Added(names) => format!("Added {} to the other files.", list(names.iter().cloned(), ", ")),
            Self::NotSchema { file, reason } => {
                format!("Added {file} to the other files. It was not taken as a provider schema: {reason}.")
            }
            Self::NotPacked(reason) => format!("Nothing was downloaded. {reason}"),
            Self::NotSwapped(reason) => format!("The sides were not swapped. {reason}"),
            Self::NotOpened(refusals) => {
                list(refusals.iter().map(|(file, reason)| format!("Could not open {file}: {reason}.")), "\n")
            }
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
            Self::Closed(_) | Self::Replaced(_) | Self::Displaced(_) => Some("Undo"),
            Self::DownloadFailed { .. } | Self::Stopped => Some("Try again"),
            _ => None,
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(
            self,
            Self::NotOpened(_) | Self::NotPacked(_) | Self::NotSwapped(_) | Self::DownloadFailed { .. } | Self::Stopped
        )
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

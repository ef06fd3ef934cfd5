//! What the page has to say about itself. What the core says about the files is a problem, not a notice.

use std::mem::discriminant;
use std::rc::Rc;

use super::files::File;
use super::keeping::Fault;
use super::other_files::OtherFiles;

#[derive(Default, Clone, PartialEq)]
pub struct Notices(Vec<Rc<Notice>>);

#[derive(PartialEq)]
pub enum Notice {
    Closed(Vec<File>),
    Replaced(Vec<File>),
    /// The path of a file or folder, and what was there.
    Deleted(String, OtherFiles),
    /// With the reason.
    NotFormatted(String),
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
    NotKept(Fault),
    NotRecalled(Fault),
    NotFollowed(Fault),
    NotShared(Fault),
    /// The names of the states and plans that saved work or a link came without.
    LeftOut(Vec<String>),
    /// The places that seem to hold a secret.
    MayLeak(Vec<String>),
    Shared {
        /// The link, if the browser refused to copy it.
        uncopied: Option<String>,
        left_out: Vec<String>,
    },
    Forgetting,
    NewRelease,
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
        self.0.retain(|notice| {
            !matches!(**notice, Notice::NotPacked(_) | Notice::NotSwapped(_) | Notice::NotFormatted(_))
        });
    }

    pub fn dismiss_unkept(&mut self) {
        self.0.retain(|notice| !matches!(**notice, Notice::NotKept(_)));
    }

    /// Consent to share was asked for the files as they were.
    pub fn dismiss_sharing(&mut self) {
        self.0.retain(|notice| !matches!(**notice, Notice::MayLeak(_) | Notice::Shared { .. } | Notice::NotShared(_)));
    }

    /// Above all, Undo must not put one source's files into another.
    pub fn leave_source(&mut self) {
        self.dismiss_sharing();
        self.0.retain(|notice| {
            let is_about_files =
                matches!(**notice, Notice::Closed(_) | Notice::Replaced(_) | Notice::Added(_) | Notice::Deleted(..));
            !is_about_files && !matches!(**notice, Notice::Displaced(_) | Notice::Descended { .. } | Notice::LeftOut(_))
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
            Self::Deleted(place, _) => format!("Deleted {place}."),
            Self::NotFormatted(reason) => format!("Nothing was formatted. {reason}"),
            Self::Displaced(title) => format!("Set aside {title}. It is kept under Earlier."),
            Self::Descended { folder, module } => {
                format!("{folder} has no configuration of its own, so {module} is open.")
            }
            Self::Added(names) => format!("Added {} to the files.", list(names.iter().cloned(), ", ")),
            Self::NotSchema { file, reason } => {
                format!("Added {file} to the files. It was not taken as a provider schema: {reason}.")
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
            Self::NotKept(fault) => format!("Your latest changes will not survive a reload: {fault}."),
            Self::NotRecalled(fault) => format!("Could not open your saved work: {fault}. It is left as it is."),
            Self::NotFollowed(fault) => format!("Could not open the link: {fault}."),
            Self::NotShared(fault) => format!("No link was made: {fault}."),
            Self::LeftOut(files) => {
                format!("States and plans are never saved or shared. Missing: {}.", list(files.iter().cloned(), ", "))
            }
            Self::MayLeak(places) => format!(
                "Anyone with the link can read every file, and there may be a secret at {}.",
                list(places.iter().cloned(), ", ")
            ),
            Self::Shared { uncopied, left_out } => {
                let outcome = if uncopied.is_some() { "Copy this link." } else { "Copied a link." };
                let but = if left_out.is_empty() { "" } else { " but " };
                format!("{outcome} It holds every file of this source{but}{}.", list(left_out.iter().cloned(), ", "))
            }
            Self::Forgetting => "Forget every source under Earlier? This cannot be undone.".into(),
            Self::NewRelease => "A new release of Twinform is ready.".into(),
        }
    }

    /// The label of the button that sets things right, if there is one.
    pub fn offer(&self) -> Option<&'static str> {
        match self {
            Self::Closed(_) | Self::Replaced(_) | Self::Deleted(..) | Self::Displaced(_) => Some("Undo"),
            Self::DownloadFailed { .. } | Self::Stopped => Some("Try again"),
            Self::MayLeak(_) => Some("Share anyway"),
            Self::Forgetting => Some("Forget"),
            Self::NewRelease => Some("Reload"),
            _ => None,
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(
            self,
            Self::NotOpened(_)
                | Self::NotFormatted(_)
                | Self::NotPacked(_)
                | Self::NotSwapped(_)
                | Self::DownloadFailed { .. }
                | Self::Stopped
                | Self::NotKept(_)
                | Self::NotRecalled(_)
                | Self::NotFollowed(_)
                | Self::NotShared(_)
                | Self::MayLeak(_)
        )
    }

    fn supersedes(&self, older: &Self) -> bool {
        match (self, older) {
            (Self::DownloadFailed { schema, .. }, Self::DownloadFailed { schema: other, .. }) => schema == other,
            (Self::Deleted(place, _), Self::Deleted(other, _)) => place == other,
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

//! Files that belong to a source but are not part of it. They are in a folder that the core's listings do not show.

use serde::{Deserialize, Serialize};
use twinform_core::api::path;

pub const RESERVED_FOLDER: &str = ".twinform";

/// A kind of attachment. Each folder that is converted has one slot of each kind, and a slot holds one file.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Slot {
    /// The state or plan that the graph shows.
    Record,
    State,
    Listing,
    /// The plan that is checked against a run.
    Plan,
    Prices,
    BlueEstimate,
    GreenEstimate,
    Verdicts,
}

impl Slot {
    pub const ALL: [Self; 8] = [
        Self::Record,
        Self::State,
        Self::Listing,
        Self::Plan,
        Self::Prices,
        Self::BlueEstimate,
        Self::GreenEstimate,
        Self::Verdicts,
    ];

    /// The name of the slot's folder, and its title. Saved work contains the folder's name, so it must not change.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Record => ("record", "The graph's state or plan"),
            Self::State => ("state", "Blue's state"),
            Self::Listing => ("listing", "Blue's listing"),
            Self::Plan => ("plan", "Checked plan"),
            Self::Prices => ("prices", "Prices"),
            Self::BlueEstimate => ("estimate-blue", "Blue's estimate"),
            Self::GreenEstimate => ("estimate-green", "Green's estimate"),
            Self::Verdicts => ("verdicts", "Verdict file"),
        }
    }

    pub fn title(self) -> &'static str {
        self.names().1
    }

    pub fn folder(self, source_folder: &str) -> String {
        path::join(&path::join(RESERVED_FOLDER, self.names().0), source_folder)
    }

    /// The slot of the file at this path.
    pub fn of(path: &str) -> Option<Self> {
        let name = path::parts(path::below(path, RESERVED_FOLDER)?).next()?;
        Self::ALL.into_iter().find(|slot| slot.names().0 == name)
    }

    pub fn has(path: &str) -> bool {
        Self::of(path).is_some()
    }

    /// Where an attachment goes when its source's folder, or one above that, moves.
    pub fn moved(path: &str, from: &str, to: &str) -> Option<String> {
        let slot = Self::of(path)?;
        let rest = path::below(path, &slot.folder(from)).filter(|rest| !rest.is_empty())?;
        Some(path::join(&slot.folder(to), rest))
    }
}

pub fn is_reserved(path: &str) -> bool {
    path::below(path, RESERVED_FOLDER).is_some()
}

/// Formats a workspace path for the user.
pub fn shown_name(source_folder: &str, path: &str) -> String {
    match path::below(path, RESERVED_FOLDER).map(|rest| rest.split_once('/').map_or("the source", |(_, own)| own)) {
        None => path::relative(source_folder, path),
        Some(_) if Slot::has(path) => path::file_name(path).to_owned(),
        Some(own) => format!("{own} (blue's copy)"),
    }
}

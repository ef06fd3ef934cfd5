//! Files that go with a source and are no part of it. They lie in a folder of the workspace that no listing shows.

use serde::{Deserialize, Serialize};
use twinform_core::api::path;

pub const RESERVED_FOLDER: &str = ".twinform";

/// Each folder that is converted has these, and each holds one file.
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

    /// The name of its folder, which saved work has too, and its title.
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
    pub fn of(place: &str) -> Option<Self> {
        let name = path::parts(path::below(place, RESERVED_FOLDER)?).next()?;
        Self::ALL.into_iter().find(|slot| slot.names().0 == name)
    }

    pub fn has(place: &str) -> bool {
        Self::of(place).is_some()
    }

    /// Where an attachment goes when its source's folder, or one above that, moves.
    pub fn moved(place: &str, from: &str, to: &str) -> Option<String> {
        let slot = Self::of(place)?;
        let rest = path::below(place, &slot.folder(from)).filter(|rest| !rest.is_empty())?;
        Some(path::join(&slot.folder(to), rest))
    }
}

pub fn is_reserved(place: &str) -> bool {
    path::below(place, RESERVED_FOLDER).is_some()
}

/// A path of the workspace, as the user knows it.
pub fn shown_name(source_folder: &str, place: &str) -> String {
    match path::below(place, RESERVED_FOLDER).map(|rest| rest.split_once('/').map_or("the source", |(_, own)| own)) {
        None => path::relative(source_folder, place),
        Some(_) if Slot::has(place) => path::file_name(place).to_owned(),
        Some(own) => format!("{own} (blue's copy)"),
    }
}

//! What the migration does with each resource.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Verdict {
    Keep,
    Share,
    Duplicate,
    Copy,
    New,
    Retire,
    #[default]
    Unknown,
}

/// One row of the table of verdicts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// The address in green, or in blue if green lacks the resource. It names a block, unless the instances of that
    /// block have different verdicts.
    pub address: String,
    pub blue: Vec<String>,
    pub green: Vec<String>,
    pub verdict: Verdict,
    pub reason: String,
    /// The user chose the verdict.
    pub is_chosen: bool,
    pub choices: Vec<Verdict>,
    /// Twinform's own rehearsal migrates this type on a mock cloud.
    pub is_rehearsed: bool,
    /// The expression for the name of green's resource, if the migration changes that name.
    pub new_name: Option<String>,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Keep => "keep",
            Self::Share => "share",
            Self::Duplicate => "duplicate",
            Self::Copy => "copy",
            Self::New => "new",
            Self::Retire => "retire",
            Self::Unknown => "unknown",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Keep => "Blue's resource keeps running, and green does not manage it.",
            Self::Share => "Green takes over blue's resource. No second one is built.",
            Self::Duplicate => {
                "Green gets a new resource, without blue's data. Blue's resource is destroyed at the end."
            }
            Self::Copy => {
                "Green gets a new resource with a copy of blue's data. Blue's resource is destroyed at the end."
            }
            Self::New => "Green creates the resource.",
            Self::Retire => "Blue's resource is destroyed.",
            Self::Unknown => "Blue's resource keeps running. Blue-green retires nothing until you choose a verdict.",
        }
    }

    /// Whether blue-green destroys blue's resource.
    pub fn retires_blue(self) -> bool {
        matches!(self, Self::Duplicate | Self::Copy | Self::Retire)
    }
}

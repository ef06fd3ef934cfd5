//! The types of `plan.json`. Their fields are a stored format.
//!
//! In every sentence of a plan, text between backticks is the user's text or a literal name. All other text is ours.

mod change;
mod cost;
mod phase;
mod risk;
mod verdict;

use serde::{Deserialize, Serialize};

pub use change::{ArgumentChange, Change, ChangeKind, Replacement};
pub use cost::{Cost, CostLine};
pub use phase::{Expected, Operation, Phase, Step, Variable};
pub use risk::{Risk, RiskCode};
pub use verdict::{Decision, Verdict};

use super::text::code;

pub const FILE: &str = "plan.json";
pub const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub version: u32,
    pub recommended: Strategy,
    pub reasons: Vec<String>,
    pub changes: Vec<Change>,
    pub resources: Vec<Decision>,
    pub switches: Vec<Switch>,
    pub risks: Vec<Risk>,
    pub cost: Cost,
    pub blue_green: Vec<Phase>,
    pub in_place: Vec<Phase>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    BlueGreen,
    InPlace,
}

/// A shared resource that directs traffic, such as a listener or a DNS record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub address: String,
    pub argument: String,
    pub weight: Weight,
}

/// How a switch follows the variable `green_weight`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weight {
    Gradual,
    AtOnce,
    Manual,
}

impl Plan {
    pub fn phases(&self, strategy: Strategy) -> &[Phase] {
        match strategy {
            Strategy::BlueGreen => &self.blue_green,
            Strategy::InPlace => &self.in_place,
        }
    }

    pub fn json(&self) -> String {
        // Serializing fails only for a map whose keys are not text, and a plan has no map.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

impl Strategy {
    pub fn title(self) -> &'static str {
        match self {
            Self::BlueGreen => "Blue-green",
            Self::InPlace => "In place",
        }
    }
}

impl Switch {
    pub fn sentence(&self) -> String {
        let (address, argument) = (code(&self.address), code(&self.argument));
        match self.weight {
            Weight::Gradual => format!("{address}: Its {argument} sends green the percentage that each shift sets."),
            Weight::AtOnce => format!("{address}: Its {argument} moves all traffic at once, in the shift to 100%."),
            Weight::Manual => format!("{address}: You must change its {argument} by hand."),
        }
    }
}

//! The plan, as `plan.json` has it. In a sentence, all between backticks is the user's text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::advice::recommend;
use super::cost::Cost;
use super::phases::Fate;
use super::text::code;
use super::verdicts::Verdict;
use super::{Survey, traffic};

pub const FILE: &str = "plan.json";
pub const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub version: u32,
    pub recommended: Strategy,
    pub reasons: Vec<String>,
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// Green's address, or else blue's.
    pub address: String,
    pub blue: Vec<String>,
    pub green: Vec<String>,
    pub verdict: Verdict,
    pub reason: String,
    pub is_chosen: bool,
    pub choices: Vec<Verdict>,
    /// Twinform's own rehearsal migrates this type on a mock cloud.
    pub is_rehearsed: bool,
    /// The expression that names green's, if it is changed.
    pub new_name: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub address: String,
    pub argument: String,
    pub weight: Weight,
}

/// How the weight variable moves a switch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weight {
    Gradual,
    AtOnce,
    Manual,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Risk {
    pub address: Option<String>,
    pub text: String,
    /// Green cannot be built until it is settled.
    pub blocks_build: bool,
    pub blocks_retirement: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    /// Also its folder.
    pub id: String,
    pub title: String,
    pub summary: String,
    /// Green's share of the traffic afterwards, in per cent.
    pub green_weight: u8,
    /// Its commands are all there is to do.
    pub is_runnable: bool,
    /// What must be settled first.
    pub needs: Vec<String>,
    pub missing: Vec<Variable>,
    pub steps: Vec<Step>,
    pub checks: Vec<String>,
    /// Rolling it back loses nothing.
    pub is_rollback_free: bool,
    pub rollback: Vec<Step>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub text: String,
    /// For a POSIX shell in the plan's folder. Without it, the step is done by hand.
    pub command: Option<String>,
    /// The name of its Terraform plan, for `twinform migrate verify`.
    pub run: Option<String>,
    pub expected: Vec<Expected>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Expected {
    pub operation: Operation,
    /// Of an instance. If it is optional, it may be of a block or a module, and is then for all in that.
    pub address: String,
    pub is_optional: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Import,
    Move,
    Create,
    Update,
    Replace,
    Forget,
    Delete,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub description: String,
}

impl Plan {
    pub(super) fn new(
        survey: &Survey<'_>,
        fate: &Fate,
        risks: Vec<Risk>,
        cost: Cost,
        [blue_green, in_place]: [Vec<Phase>; 2],
    ) -> Self {
        let (recommended, reasons) = recommend(survey, fate);
        let switch = |switch: &traffic::Switch| Switch {
            address: survey.matching.green[switch.resource].address.clone(),
            argument: switch.argument.clone(),
            weight: switch.kind.map_or(Weight::Manual, |it| {
                if it == traffic::Kind::Selector { Weight::AtOnce } else { Weight::Gradual }
            }),
        };
        let (resources, switches) = (decisions(survey), survey.traffic.switches.iter().map(switch).collect());
        Self { version: VERSION, recommended, reasons, resources, switches, risks, cost, blue_green, in_place }
    }

    pub fn phases(&self, strategy: Strategy) -> &[Phase] {
        if strategy == Strategy::BlueGreen { &self.blue_green } else { &self.in_place }
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

impl Strategy {
    pub fn title(self) -> &'static str {
        if self == Self::BlueGreen { "Blue-green" } else { "In place" }
    }
}

impl Switch {
    pub fn sentence(&self) -> String {
        let how = match self.weight {
            Weight::Gradual => "by the weight",
            Weight::AtOnce => "at once, at a weight of 100",
            Weight::Manual => "by hand",
        };
        format!("{}: its {} moves {how}.", code(&self.address), code(&self.argument))
    }
}

impl Risk {
    pub fn sentence(&self) -> String {
        self.address.as_ref().map_or(self.text.clone(), |address| format!("{}: {}", code(address), self.text))
    }

    pub fn blocking(&self) -> Option<&'static str> {
        self.blocks_build.then_some("Blocks the build").or(self.blocks_retirement.then_some("Blocks retirement"))
    }
}

impl Phase {
    /// What it needs, and the variables that it lacks.
    pub fn obstacles(&self) -> impl Iterator<Item = String> {
        let variables =
            self.missing.iter().map(|it| format!("Set {}. {}", code(&format!("TF_VAR_{}", it.name)), it.description));
        self.needs.iter().cloned().chain(variables)
    }
}

impl Step {
    /// "import 3, create 2, perhaps update 1"
    pub fn tally(&self) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        self.expected.iter().for_each(|it| *counts.entry((it.is_optional, it.operation, it.words())).or_default() += 1);
        Vec::from_iter(counts.into_iter().map(|((.., words), count)| format!("{words} {count}"))).join(", ")
    }
}

impl Expected {
    pub fn words(&self) -> String {
        format!("{}{}", if self.is_optional { "perhaps " } else { "" }, self.operation.name())
    }
}

impl Operation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Import => "import",
            Self::Move => "move",
            Self::Create => "create",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::Forget => "forget",
            Self::Delete => "delete",
        }
    }
}

fn decisions(Survey { matching, renames, .. }: &Survey<'_>) -> Vec<Decision> {
    let names = BTreeMap::from_iter(renames.iter().map(|rename| (rename.resource, &rename.expression)));
    let decisions = matching.entries.iter().filter_map(|entry| {
        let first = matching.first(entry)?;
        Some(Decision {
            address: first.address.clone(),
            blue: entry.blue.iter().map(|at| matching.blue[*at].address.clone()).collect(),
            green: entry.green.iter().map(|at| matching.green[*at].address.clone()).collect(),
            verdict: entry.verdict,
            reason: entry.reason.clone(),
            is_chosen: entry.is_chosen,
            choices: matching.choices(entry),
            is_rehearsed: first.has("rehearsed"),
            new_name: entry.green.iter().find_map(|at| names.get(at)).map(|name| (*name).clone()),
        })
    });
    decisions.collect()
}

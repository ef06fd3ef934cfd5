//! The plan, as `plan.json` has it. In a sentence, all between backticks is the user's text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::changes::Change;
use super::cost::Cost;
use super::inventory::Instance;
use super::moves::without_keys;
use super::text::{code, listed};
use super::verdicts::Verdict;
use crate::graph::Key;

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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// Green's address, or else blue's. It is that of an instance where those of a block have different verdicts.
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

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Risk {
    pub address: Option<String>,
    pub text: String,
    /// Green cannot be built until it is settled.
    pub blocks_build: bool,
    pub blocks_retirement: bool,
    pub blocks_in_place: bool,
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
    /// The attributes that an update may change. Without this list, it may change any.
    #[serde(default)]
    pub attributes: Option<Vec<String>>,
    /// An import cannot read every attribute, so an update may also set those that have no value.
    #[serde(default)]
    pub is_imported: bool,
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
    /// What [`Self::blocking`] can give, the gravest first.
    pub const BLOCKING: [&str; 3] = ["Blocks in place too", "Blocks the build", "Blocks retirement"];

    pub fn sentence(&self) -> String {
        self.address.as_ref().map_or(self.text.clone(), |address| format!("{}: {}", code(address), self.text))
    }

    pub fn blocking(&self) -> Option<&'static str> {
        let holds = [self.blocks_in_place, self.blocks_build, self.blocks_retirement];
        holds.into_iter().zip(Self::BLOCKING).find_map(|(holds, words)| holds.then_some(words))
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
    pub(super) fn required(operation: Operation, address: &str) -> Self {
        Self { operation, address: address.to_owned(), is_optional: false, attributes: None, is_imported: false }
    }

    pub(super) fn optional(operation: Operation, address: &str) -> Self {
        Self { is_optional: true, ..Self::required(operation, address) }
    }

    /// For an instance at `address`. If that stands for any number of objects, it is for any of them.
    pub(super) fn of(operation: Operation, address: &str, instance: &Instance) -> Self {
        let has_unknown_module = instance.keys.iter().rev().skip(1).any(|key| *key == Key::Unknown);
        let address = if has_unknown_module { &without_keys(address) } else { address };
        Self { is_optional: !instance.is_single(), ..Self::required(operation, address) }
    }

    pub(super) fn perhaps(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub(super) fn changing(self, attributes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { attributes: Some(attributes.into_iter().map(Into::into).collect()), ..self }
    }

    /// "perhaps update `aws_instance.web`: `instance_type`"
    pub fn sentence(&self) -> String {
        let attributes = self.attributes.iter().filter(|all| !all.is_empty()).map(|all| format!(": {}", listed(all)));
        format!("{} {}{}", self.words(), code(&self.address), String::from_iter(attributes))
    }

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

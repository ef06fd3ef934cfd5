//! The phases of a strategy, their steps, and the operations that each step expects.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::migrate::text::{code, listed};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    /// This is also the name of the phase's folder.
    pub id: String,
    pub title: String,
    pub summary: String,
    /// The percentage of the traffic that green has after this phase.
    pub green_weight: u8,
    /// The user only has to run the commands.
    pub is_runnable: bool,
    /// What the user must do or decide before this phase.
    pub needs: Vec<String>,
    pub missing: Vec<Variable>,
    pub steps: Vec<Step>,
    pub checks: Vec<String>,
    /// A rollback from this phase loses nothing.
    pub is_rollback_free: bool,
    pub rollback: Vec<Step>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub text: String,
    /// A POSIX shell command, to be run in the plan's folder. A step without a command is done by hand.
    pub command: Option<String>,
    /// The name by which `twinform migrate verify` finds this step.
    pub run: Option<String>,
    pub expected: Vec<Expected>,
}

/// An operation that `verify` accepts in the Terraform plan of a step.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Expected {
    pub operation: Operation,
    /// The address of an instance. An optional operation may name a block or a module, and then covers all in it.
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

/// A Terraform variable that the user must set.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub description: String,
}

impl Phase {
    /// A sentence for each need, and for each missing variable.
    pub fn obstacles(&self) -> impl Iterator<Item = String> {
        let variables = self.missing.iter().map(|Variable { name, description }| {
            format!("Set the environment variable {}. {description}", code(&format!("TF_VAR_{name}")))
        });
        self.needs.iter().cloned().chain(variables)
    }
}

impl Step {
    pub(crate) fn by_hand(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn with_command(text: impl Into<String>, command: String) -> Self {
        Self { command: Some(command), ..Self::by_hand(text) }
    }

    /// Counts the expected operations, as in "import 3, create 2, may update 1".
    pub fn tally(&self) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        for expected in &self.expected {
            *counts.entry((expected.is_optional, expected.operation, expected.words())).or_default() += 1;
        }
        Vec::from_iter(counts.into_iter().map(|((.., words), count)| format!("{words} {count}"))).join(", ")
    }
}

impl Expected {
    pub(crate) fn required(operation: Operation, address: &str) -> Self {
        Self { operation, address: address.to_owned(), is_optional: false, attributes: None, is_imported: false }
    }

    pub(crate) fn optional(operation: Operation, address: &str) -> Self {
        Self::required(operation, address).into_optional()
    }

    pub(crate) fn into_optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    /// Limits an update to these attributes.
    pub(crate) fn changing(self, attributes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { attributes: Some(attributes.into_iter().map(Into::into).collect()), ..self }
    }

    /// For example: "may update `aws_instance.web`: `instance_type`".
    pub fn sentence(&self) -> String {
        let operation = format!("{} {}", self.words(), code(&self.address));
        match self.attributes.as_deref() {
            None | Some([]) => operation,
            Some(attributes) => format!("{operation}: {}", listed(attributes)),
        }
    }

    /// For example: "update", or "may update".
    pub fn words(&self) -> String {
        format!("{}{}", if self.is_optional { "may " } else { "" }, self.operation.name())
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

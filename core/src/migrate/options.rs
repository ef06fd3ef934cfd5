//! What a caller gives to plan a migration: the two sides, and the options.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::plan::Verdict;
use crate::config::language::is_identifier;
use crate::input::{self, Input};
use crate::source::{Code, Diagnostic};

#[derive(Clone, Copy)]
pub struct Configuration<'a> {
    /// The input must have no errors.
    pub input: &'a Input,
    pub stack: &'a input::Stack,
}

#[derive(Clone, Copy)]
pub enum Blue<'a> {
    Configuration(Configuration<'a>),
    /// The path of a state, of its `show -json` output, or of a CloudFormation template.
    File(&'a str),
    /// The DNS name, or the IP addresses, that serve the traffic today.
    Serving(&'a [String]),
}

/// Every path here is a path of the workspace.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Blue's state. For a template, this is the output of `describe-stack-resources`.
    pub blue_state: Option<String>,
    pub variable_files: Vec<String>,
    /// If this is `None`, blue uses `variable_files` too.
    pub blue_variable_files: Option<Vec<String>>,
    pub workspace: Option<String>,
    /// Globs for more files to copy from the folder of each configuration.
    pub include: Vec<String>,
    /// The user's verdicts, by the address of an instance, a block or a module.
    pub verdicts: BTreeMap<String, Verdict>,
    /// Green is blue's own configuration, and its compute is built again although nothing differs.
    pub copies: bool,
    /// The percentages of the traffic that green gets, step by step. If it is empty, the default steps are used.
    pub steps: Vec<u8>,
    /// The number of days for which blue and green both run.
    pub days: u32,
    pub suffix: String,
    pub uses_terraform: bool,
    /// Infracost's JSON for blue and for green.
    pub estimates: [Option<String>; 2],
    /// A price table that replaces the built-in one.
    pub prices: Option<String>,
    /// The prefix that makes a workspace path absolute, if the workspace is on the disk where the commands will run.
    pub disk_root: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            blue_state: None,
            variable_files: Vec::new(),
            blue_variable_files: None,
            workspace: None,
            include: Vec::new(),
            verdicts: BTreeMap::new(),
            copies: false,
            steps: Vec::new(),
            days: 7,
            suffix: "green".to_owned(),
            uses_terraform: false,
            estimates: [None, None],
            prices: None,
            disk_root: None,
        }
    }
}

impl Options {
    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        let error = |code, message: &str, remedy: &str| Err(Diagnostic::error(code, None, message, remedy));
        let is_percentage = |step: &u8| (1..=100).contains(step);
        if !self.steps.is_sorted_by(|step, next| step < next) || !self.steps.iter().all(is_percentage) {
            let message = "The traffic steps must rise, and each must be from 1 to 100.";
            return error(Code::InvalidTrafficSteps, message, "Write them as: 10,50,100");
        }
        let is_plain = |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
        if !(1..=8).contains(&self.suffix.len()) || !self.suffix.chars().all(is_plain) {
            let message = "The suffix would not be valid in every kind of resource name.";
            return error(Code::InvalidSuffix, message, "Use up to 8 lower-case letters and digits.");
        }
        if self.workspace.as_ref().is_some_and(|name| !is_identifier(&format!("_{}", name.replace('.', "_")))) {
            let remedy = "Use letters, digits, dots, dashes and underscores.";
            return error(Code::InvalidWorkspaceName, "The name of the workspace is not valid.", remedy);
        }
        Ok(())
    }

    /// Terraform's workspace, unless that is the default one.
    pub(super) fn named_workspace(&self) -> Option<&str> {
        self.workspace.as_deref().filter(|name| *name != "default")
    }
}

//! Writes the commands that plan, verify and apply a root.

use super::script::{chain, removing_afterwards};
use crate::migrate::options::Options;
use crate::migrate::plan::{Expected, Step};
use crate::migrate::text::shell;

/// How the runbook calls Terraform or OpenTofu.
#[derive(Clone, Copy)]
pub struct Terraform<'a> {
    program: &'static str,
    workspace: Option<&'a str>,
}

/// One plan, and its apply.
#[derive(Default)]
pub struct Run {
    /// The name by which `verify` finds the run. By default, it is the folder of the root.
    pub name: Option<String>,
    /// More options for `plan`, each after a space.
    pub options: String,
    pub expected: Vec<Expected>,
    /// The commands that run between `verify` and the apply. If one fails, nothing is applied.
    pub before_apply: Vec<String>,
}

impl Run {
    pub fn expecting(expected: Vec<Expected>) -> Self {
        Self { expected, ..Self::default() }
    }
}

impl<'a> Terraform<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            program: if options.uses_terraform { "terraform" } else { "tofu" },
            workspace: options.workspace.as_deref(),
        }
    }

    /// The start of a command that works in a folder.
    pub fn at(self, folder: &str) -> String {
        format!("{} -chdir={folder}", self.program)
    }

    /// The commands that connect a root to its state.
    pub fn init(self, folder: &str) -> Vec<String> {
        let tool = self.at(folder);
        let select = self.workspace.map(|name| format!("{tool} workspace select -or-create {}", shell(name)));
        [format!("{tool} init -input=false")].into_iter().chain(select).collect()
    }

    pub fn after_init(self, folder: &str, commands: impl IntoIterator<Item = String>) -> String {
        chain(self.init(folder).into_iter().chain(commands))
    }

    /// Plans, and applies the plan only if it is as expected. An empty plan is applied too, to update the outputs.
    pub fn apply(self, text: impl Into<String>, folder: &str, run: Run) -> Step {
        self.verified_plan(text.into(), folder, run, Some(format!("{} apply tfplan", self.at(folder))))
    }

    /// Plans, and fails unless the plan is empty. It applies nothing.
    pub fn expect_no_change(self, text: &str, folder: &str) -> Step {
        self.verified_plan(text.to_owned(), folder, Run::default(), None)
    }

    fn verified_plan(self, text: String, folder: &str, run: Run, apply: Option<String>) -> Step {
        let Run { name, options, mut expected, before_apply } = run;
        let (tool, name) = (self.at(folder), name.unwrap_or_else(|| folder.to_owned()));
        let verify = [
            format!("{tool} plan -input=false -out=tfplan{options}"),
            format!("{tool} show -json tfplan | twinform migrate verify - --run {name}"),
        ];
        let commands = self.after_init(folder, verify.into_iter().chain(before_apply).chain(apply));
        // A saved plan holds a copy of the state. Also, a plan that was refused or lacks its backups must not be
        // applied later.
        let command = removing_afterwards(&format!("{folder}/tfplan"), &commands);
        expected.sort();
        expected.dedup();
        Step { text, command: Some(command), run: Some(name), expected }
    }
}

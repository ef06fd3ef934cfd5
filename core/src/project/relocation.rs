//! Decides what must change and what must be copied, so that the stacks of an input can run in new folders.

use serde::{Deserialize, Serialize};

use super::carry::CarryOptions;
use super::deployment::Deployment;
use super::folders::{OutputKind, names_in, source_folder};
use super::relocated::{ConfigEdits, Relocated};
use super::state::{self, StateMove, States};
use crate::input::{Input, STACK_FILE, Stack, is_variable_file_by_default};
use crate::source::{Code, Content, Diagnostic, Workspace, path};

/// Where a result goes, if the workspace is the user's own disk.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Destination {
    /// The caller gets the files, and decides where to put them.
    #[default]
    Unknown,
    /// The workspace path of the output folder.
    Folder(String),
    /// The main file is printed. `disk_root` is the prefix that turns a workspace path into an absolute path.
    Printed { disk_root: String },
}

pub struct Relocation<'a> {
    pub workspace: &'a dyn Workspace,
    pub input: &'a Input,
    pub output_kind: OutputKind,
    pub is_class: bool,
    pub is_whole_project: bool,
    pub include: &'a [String],
    pub destination: &'a Destination,
}

/// Where one stack and its states go.
pub struct StackPlan<'a> {
    pub stack: &'a Stack,
    /// The stack's folder, relative to the output folder.
    pub folder: String,
    states: States,
    state_move: StateMove,
}

impl<'a> Relocation<'a> {
    /// `folders` has the output folder of each stack. All stacks are planned first, because one may read another's
    /// state.
    pub fn plan(&self, folders: Vec<String>) -> Vec<StackPlan<'a>> {
        let plan_stack = |(stack, folder)| {
            let mut states = self.find_states(stack);
            let state_move = self.move_states(stack, &mut states);
            StackPlan { stack, folder, states, state_move }
        };
        self.input.stacks.iter().zip(folders).map(plan_stack).collect()
    }

    pub fn relocate(
        &self,
        plan: &StackPlan<'_>,
        all: &[StackPlan<'_>],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Relocated {
        let StackPlan { stack, folder, states, state_move } = plan;
        let mut config = stack.config.clone();
        diagnostics.extend(states.diagnostics.iter().cloned());
        let has_new_backend = state_move.backend.apply(&mut config);
        let state_notice = state::notice(state_move, &config, stack, states, self.output_kind);

        let is_root = self.is_root(stack, states);
        let may_be_deployed =
            states.has_files() || states.is_elsewhere || states.is_of_project && state::backend(&config).is_some();
        let deployment = match self.destination {
            // Nothing is copied, and the user may well run the printed HCL in the same folder.
            Destination::Printed { .. } if !self.is_class => Deployment::None,
            _ if states.has_files() => Deployment::Certain,
            _ if may_be_deployed => Deployment::Possible,
            _ => Deployment::None,
        };

        let new_path = |written: &str, file: Option<&str>| self.remote_state_path(plan, all, written, file);
        let remote_states =
            state::remote_state_paths(self.workspace, &stack.folder, &config, new_path, deployment, diagnostics);
        state::set_remote_state_paths(&mut config, &remote_states);

        let working_folder = self.working_folder_in_workspace(folder);
        let options = CarryOptions {
            include: self.include,
            deployment,
            working_folder: working_folder.as_deref(),
            main_file: if self.output_kind == OutputKind::Hcl { "main.tf" } else { STACK_FILE },
            is_called: self.is_class && !is_root,
            is_verbatim: self.output_kind.is_verbatim(stack),
            may_lack_files: self.is_whole_project && *self.destination == Destination::Unknown,
        };
        let mut relocated = Relocated::with_files(self.workspace, stack, config, options, diagnostics);
        if may_be_deployed {
            let is_json = self.output_kind == OutputKind::Json;
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.escalate_for_deployment(is_json));
        }
        relocated.ignored.extend(state_move.files.values().cloned());
        Relocated {
            edits: ConfigEdits { backend: state_move.backend.clone(), remote_states, ..relocated.edits },
            states: state_move.files.iter().map(|(new, old)| (new.clone(), Content::Copy(old.clone()))).collect(),
            future_state: state::future_file(&relocated.config, &self.working_folder(folder))
                .filter(|_| !states.exists),
            state: state_move.location(&relocated.config, states),
            state_notice,
            is_root,
            has_new_backend,
            ..relocated
        }
    }

    fn find_states(&self, stack: &Stack) -> States {
        let mut states = States::find(self.workspace, stack);
        if (states.is_elsewhere || states.has_files())
            && let Some(block) = state::missing_block(self.workspace, self.input, stack)
        {
            states = States { is_elsewhere: states.is_elsewhere, ..States::default() };
            if self.is_whole_project {
                let message = format!(
                    "This is only a part of its module. With the module's state, a plan would destroy {block}."
                );
                let remedy = "Convert the module's folder.";
                states.diagnostics.push(Diagnostic::error(Code::PartialModule, None, message, remedy));
            }
        }
        if self.output_kind == OutputKind::Code
            && self.is_whole_project
            && let Some(file) = states.unclaimed.first()
        {
            let message = format!("{} is a state that the module's backend does not name.", path::file_name(file));
            let remedy =
                "If it is this module's state, write its path into a local backend. If it is not, move it away.";
            states.diagnostics.push(Diagnostic::error(Code::UnclaimedState, None, message, remedy));
        }
        states
    }

    fn move_states(&self, stack: &Stack, states: &mut States) -> StateMove {
        let disk_root = match self.destination {
            Destination::Printed { disk_root } if states.has_files() => disk_root,
            _ => {
                return StateMove::to_folder(
                    self.workspace,
                    stack,
                    states,
                    self.output_kind,
                    self.is_shared(stack, states),
                );
            }
        };
        StateMove::in_place(stack, states, self.output_kind, disk_root).unwrap_or_else(|| {
            let message = "The printed result finds the local state only in the folder that Terraform runs in today.";
            let remedy = "To run it in any other folder, convert with --out.";
            states.diagnostics.push(Diagnostic::warning(Code::StateNeedsSameFolder, None, message, remedy));
            StateMove::default()
        })
    }

    /// Whether another stack will go on reading this stack's state at its old path.
    fn is_shared(&self, stack: &Stack, states: &States) -> bool {
        let mut addresses = stack.config.declarations.iter().filter_map(|declaration| declaration.address());
        if !addresses.any(|address| address.name().starts_with("cross-stack-output-")) {
            return false;
        }
        let has_converted_reader = |path: &String| self.input.stacks.iter().any(|other| state::is_read_by(other, path));
        // The library's own JSON is changed only for a state that exists.
        !states.path.iter().any(has_converted_reader) || self.output_kind == OutputKind::Json && !states.exists
    }

    fn is_root(&self, stack: &Stack, states: &States) -> bool {
        let names = names_in(self.workspace, source_folder(self.workspace, stack));
        states.has_files()
            || stack.synthesis.is_some()
            || state::backend(&stack.config).is_some()
            || names.iter().any(|name| is_variable_file_by_default(name))
    }

    /// The path from the new folder of `reader` to a state that it reads. `written` is the path in its configuration,
    /// and `file` is the workspace path, if a state is there.
    fn remote_state_path(
        &self,
        reader: &StackPlan<'_>,
        all: &[StackPlan<'_>],
        written: &str,
        file: Option<&str>,
    ) -> Option<String> {
        let mut owners = all.iter().filter(|owner| owner.states.path.as_deref() == Some(written));
        let moved = owners.find_map(|owner| Some(path::join(&owner.folder, owner.state_move.default_state.as_ref()?)));
        match (moved.filter(|_| reader.stack.synthesis.is_some()), self.destination) {
            (Some(moved), _) => Some(path::relative(&self.working_folder(&reader.folder), &moved)),
            (None, Destination::Printed { disk_root }) => Some(format!("{disk_root}{}", file?)),
            (None, _) => Some(path::relative(&self.working_folder_in_workspace(&reader.folder)?, file?)),
        }
    }

    /// The folder that Terraform will run in, relative to the output folder.
    fn working_folder(&self, stack_folder: &str) -> String {
        path::join(stack_folder, self.output_kind.working_folder())
    }

    fn working_folder_in_workspace(&self, stack_folder: &str) -> Option<String> {
        let Destination::Folder(output_folder) = self.destination else { return None };
        Some(path::join(output_folder, &self.working_folder(stack_folder)))
    }
}

//! What must change, and what must go along, when the stacks of an input are to run in new folders.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::carry::{self, Carried, Setting};
use super::deployment::Deployment;
use super::state::{self, StateMove, StatePlace, States};
use super::{Form, home};
use crate::config::Config;
use crate::input::{Input, STACK_FILE, Stack, is_variable_file_by_default};
use crate::source::{Code, Content, Diagnostic, Workspace, path};

/// Where a result goes, if the workspace is the user's own disk.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Destination {
    /// The caller gets the files, and puts them somewhere.
    #[default]
    Unknown,
    /// The workspace's path of the output folder.
    Folder(String),
    /// The main file is printed. This is what makes a path of the workspace an absolute one.
    Printed { disk_root: String },
}

pub struct Relocation<'a> {
    pub workspace: &'a dyn Workspace,
    pub input: &'a Input,
    /// Each stack's own, from the output folder.
    pub folders: Vec<String>,
    pub form: Form,
    pub is_class: bool,
    pub is_whole_project: bool,
    pub include: &'a [String],
    pub destination: &'a Destination,
}

/// One stack, ready for its new folder.
#[derive(Default)]
pub struct Relocated {
    pub config: Config,
    /// By their paths from the folder that Terraform runs in.
    pub files: BTreeMap<String, Content>,
    /// By their paths from the stack's output folder.
    pub states: BTreeMap<String, Content>,
    pub state: StatePlace,
    /// About the state, for when there is a result.
    pub notice: Option<Diagnostic>,
    /// Terraform runs in this module's folder, which a module that is only called never sees.
    pub is_root: bool,
    pub has_new_backend: bool,
    /// The new path in each `terraform_remote_state` that has one, by its name.
    pub readers: Vec<(String, String)>,
    /// The workspace's files that Git must not add, whatever they hold.
    pub ignored: BTreeSet<String>,
    /// Where the first apply will make a state, from the output folder.
    pub future_state: Option<String>,
    /// As in [`Carried`].
    pub folders: BTreeSet<String>,
    /// As in [`Carried`].
    pub absent: BTreeSet<String>,
    /// The workspace's paths of the files that are carried.
    pub carried: Vec<String>,
}

impl Relocation<'_> {
    /// The result gives each stack by its position, since all at once would take much memory.
    pub fn stacks(&self) -> impl Fn(usize, &Stack, &mut Vec<Diagnostic>) -> Relocated {
        let states = Vec::from_iter(self.input.stacks.iter().map(|stack| self.states(stack)));
        move |position, stack, diagnostics| self.relocate(position, stack, &states, diagnostics)
    }

    fn states(&self, stack: &Stack) -> (States, StateMove) {
        let (workspace, mut states) = (self.workspace, States::find(self.workspace, stack));
        let is_deployed = states.is_elsewhere || states.files().next().is_some();
        if let Some(block) = is_deployed.then(|| state::missing_block(workspace, self.input, stack)).flatten() {
            let message =
                format!("This is only a part of its module. With the module's state, a plan would destroy {block}.");
            let error = self
                .is_whole_project
                .then(|| Diagnostic::error(Code::PartialModule, None, message, "Convert the module's folder."));
            states =
                States { diagnostics: Vec::from_iter(error), is_elsewhere: states.is_elsewhere, ..States::default() };
        }
        if let Some(file) = states.unclaimed.first().filter(|_| self.form == Form::Code && self.is_whole_project) {
            let message = format!("{} is a state that the module's backend does not name.", path::file_name(file));
            let remedy = "If it is this module's, write its path into a local backend. If not, move it away.";
            states.diagnostics.push(Diagnostic::error(Code::UnclaimedState, None, message, remedy));
        }
        let has_readers = stack.config.index().keys().any(|address| address.name().starts_with("cross-stack-output-"));
        let is_read_along = |path: &String| self.input.stacks.iter().any(|other| state::is_read_by(other, path));
        // The library's own JSON changes only for a state that exists.
        let is_shared =
            has_readers && (!states.path.iter().any(is_read_along) || self.form == Form::Json && !states.exists);
        let moved = match self.destination {
            Destination::Printed { disk_root } if states.files().next().is_some() => {
                StateMove::in_place(&states, self.form, disk_root)
                    .filter(|_| states.computed.is_empty())
                    .unwrap_or_else(|| {
                        let message =
                            "This text finds the local state only in the folder that Terraform runs in today.";
                        states.diagnostics.push(Diagnostic::warning(
                            Code::StateNeedsSameFolder,
                            None,
                            message,
                            "For any other folder, give --out.",
                        ));
                        StateMove::default()
                    })
            }
            _ => StateMove::to_folder(workspace, stack, &states, self.form, is_shared),
        };
        (states, moved)
    }

    fn relocate(
        &self,
        position: usize,
        stack: &Stack,
        all: &[(States, StateMove)],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Relocated {
        let (Some((states, moved)), Some(folder)) = (all.get(position), self.folders.get(position)) else {
            return Relocated::default();
        };
        let mut config = stack.config.clone();
        diagnostics.extend(states.diagnostics.iter().cloned());
        let has_new_backend = moved.apply(&mut config, stack);
        let notice = moved.notice(&config, stack, states, self.form);

        let has_state = states.files().next().is_some();
        let names = self.workspace.list(home(self.workspace, stack)).unwrap_or_default();
        let is_root = has_state
            || stack.synthesis.is_some()
            || state::backend(&stack.config).is_some()
            || names.iter().any(|name| is_variable_file_by_default(name));
        let is_called = self.is_class && !is_root;
        let may_be_deployed =
            has_state || states.is_elsewhere || states.is_of_project && state::backend(&config).is_some();
        let deployment = match self.destination {
            // Nothing is copied, and printed HCL may well run in the same folder.
            Destination::Printed { .. } if !self.is_class => Deployment::None,
            _ if has_state => Deployment::Certain,
            _ if may_be_deployed => Deployment::Possible,
            _ => Deployment::None,
        };

        let own_folder = path::join(folder, self.form.working_folder());
        let working_folder = match self.destination {
            Destination::Folder(top) => Some(path::join(top, &own_folder)),
            _ => None,
        };
        let new_path = |written: &str, file: Option<&str>| {
            let mut others = all.iter().zip(&self.folders).filter(|((it, _), _)| it.path.as_deref() == Some(written));
            let along = others.find_map(|((_, moved), folder)| Some(path::join(folder, moved.default.as_ref()?)));
            match (along.filter(|_| stack.synthesis.is_some()), self.destination) {
                (Some(new), _) => Some(path::relative(&own_folder, &new)),
                (None, Destination::Printed { disk_root }) => Some(format!("{disk_root}{}", file?)),
                (None, _) => Some(path::relative(working_folder.as_ref()?, file?)),
            }
        };
        let readers =
            state::point_readers(self.workspace, &stack.folder, &mut config, new_path, deployment, diagnostics);

        let setting = Setting {
            include: self.include,
            deployment,
            working_folder: working_folder.as_deref(),
            main_file: if self.form == Form::Hcl { "main.tf" } else { STACK_FILE },
            is_called,
            may_lack_files: self.is_whole_project && *self.destination == Destination::Unknown,
        };
        let is_verbatim = self.form == Form::Json && stack.synthesized_json().is_some();
        let mut relocated = with_files(self.workspace, stack, config, setting, is_verbatim, diagnostics);
        if may_be_deployed {
            diagnostics.iter_mut().for_each(|it| it.for_deployment(self.form == Form::Json));
        }
        relocated.ignored.extend(moved.files.values().cloned());
        Relocated {
            states: moved.files.iter().map(|(place, file)| (place.clone(), Content::Copy(file.clone()))).collect(),
            future_state: state::future_file(&relocated.config, &own_folder).filter(|_| !states.exists),
            state: moved.place(&relocated.config, states),
            notice,
            is_root,
            has_new_backend,
            readers,
            ..relocated
        }
    }
}

/// For a caller that sees to the state itself. `is_verbatim`: the text stays the library's, so no path can follow a file.
pub fn with_files(
    workspace: &dyn Workspace,
    stack: &Stack,
    mut config: Config,
    setting: Setting<'_>,
    is_verbatim: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Relocated {
    let (workspace, unchanged) = (&stack.workspace(workspace), is_verbatim.then(|| config.clone()));
    let mut carried = carry::carry(workspace, stack, &mut config, setting, diagnostics);
    if is_verbatim && carried.has_moved {
        let message = "This stack reads files from outside its folder, and the library's JSON cannot follow them.";
        diagnostics.push(setting.deployment.risk(
            Code::OutsideFileInJson,
            super::Harm::Visible,
            None,
            message,
            "Convert it with --to hcl.",
        ));
        carried.files.retain(|place, _| path::below(place, carry::OUTSIDE).is_none());
    }
    let mut files = carry::copies(workspace, &carried.files, diagnostics);
    files.extend(stack.synthesis.iter().flat_map(|synthesis| synthesis.files.clone()));
    let config = unchanged.unwrap_or(config);
    let Carried { files: carried, ignored, folders, absent, .. } = carried;
    Relocated {
        config,
        files,
        ignored,
        folders,
        absent,
        carried: carried.into_values().collect(),
        ..Relocated::default()
    }
}

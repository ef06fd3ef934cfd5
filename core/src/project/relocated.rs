//! A stack that is ready to run in its new folder.

use std::collections::{BTreeMap, BTreeSet};

use super::carry::{self, Carried, CarryOptions, EXTERNAL_FOLDER, Redirections};
use super::deployment::Harm;
use super::state::{self, BackendEdit, StateLocation};
use crate::config::Config;
use crate::input::Stack;
use crate::source::{Code, Content, Diagnostic, Workspace, path};

#[derive(Default)]
pub struct Relocated {
    /// The stack's configuration after `edits`.
    pub config: Config,
    pub edits: ConfigEdits,
    /// The files to copy, by their paths from the folder that Terraform runs in.
    pub files: BTreeMap<String, Content>,
    /// The states to copy, by their paths from the stack's output folder.
    pub states: BTreeMap<String, Content>,
    pub state: StateLocation,
    /// Tells the user where the state is. It is shown only if there is a result.
    pub state_notice: Option<Diagnostic>,
    /// Whether Terraform runs in this module's folder. Otherwise the module is only called by others.
    pub is_root: bool,
    pub has_new_backend: bool,
    /// The workspace paths of the files that Git must not add, whatever they hold.
    pub ignored: BTreeSet<String>,
    /// Where the first apply will create a state, relative to the output folder.
    pub future_state: Option<String>,
    /// See [`Carried::folders`].
    pub folders: BTreeSet<String>,
    /// See [`Carried::absent`].
    pub absent: BTreeSet<String>,
    /// The workspace paths of the files that are copied.
    pub carried: Vec<String>,
}

/// Every change that a relocation makes to a configuration.
///
/// The round trip applies these to the source again. So it neither searches the files a second time, nor keeps a second
/// copy of the configuration while the output is written.
#[derive(Debug, Default, Clone)]
pub struct ConfigEdits {
    pub(super) backend: BackendEdit,
    /// The name and the new path of each `terraform_remote_state` that changes.
    pub remote_states: Vec<(String, String)>,
    pub(super) redirections: Redirections,
}

impl ConfigEdits {
    pub fn applied_to(&self, mut config: Config) -> Config {
        self.backend.apply(&mut config);
        state::set_remote_state_paths(&mut config, &self.remote_states);
        self.redirections.apply(&mut config);
        config
    }
}

impl Relocated {
    /// Gathers the files that `config` needs, and points its paths at their copies. The caller handles the state.
    pub fn with_files(
        workspace: &dyn Workspace,
        stack: &Stack,
        mut config: Config,
        options: CarryOptions<'_>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let workspace = &stack.workspace(workspace);
        let Carried { files: mut carried, mut redirections, ignored, folders, absent, has_external_files } =
            carry::carry(workspace, stack, &config, options, diagnostics);
        if options.is_verbatim {
            redirections = Redirections::default();
        }
        if options.is_verbatim && has_external_files {
            let message = "This stack reads files from outside its folder. The library's JSON is kept unchanged, so its \
                           paths cannot be pointed at copies of them.";
            let remedy = "Convert it with --to hcl.";
            diagnostics.push(options.deployment.risk(Code::OutsideFileInJson, Harm::Visible, None, message, remedy));
            carried.retain(|file, _| path::below(file, EXTERNAL_FOLDER).is_none());
        }
        redirections.apply(&mut config);
        let mut files = carry::copies(workspace, &carried, diagnostics);
        files.extend(stack.synthesis.iter().flat_map(|synthesis| synthesis.files.clone()));
        let (edits, carried) =
            (ConfigEdits { redirections, ..ConfigEdits::default() }, carried.into_values().collect());
        Self { config, edits, files, ignored, folders, absent, carried, ..Self::default() }
    }
}

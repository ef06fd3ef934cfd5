//! Takes a stack's local states along to the folder where Terraform will run, so that the first plan is empty.

mod edit;
mod find;
mod readers;

use std::collections::BTreeMap;

pub use find::{States, backend, is_absolute, missing_block};
pub use readers::{is_read_by, point_readers};

use super::Form;
use crate::cdk::STACK_NAME;
use crate::config::Config;
use crate::input::Stack;
use crate::source::{Code, Diagnostic, Workspace, path};
use find::{DEFAULT_FILE, DEFAULT_WORKSPACES, SELECTED_WORKSPACE};

/// From the folder that Terraform runs in to a project's own. `cdktf.out` may be deleted at any time.
const TO_PROJECT: &str = "../../../";

const OWN_WORKSPACES: &str = "workspaces.tfstate.d";

/// What a project's README says about the state.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub enum StatePlace {
    /// A backend that does not care where Terraform runs.
    Elsewhere,
    /// The states are at these paths of the project.
    Copied(Vec<String>),
    /// There is no backend and no state. The library keeps one in the project's folder, under a name of its own.
    #[default]
    Default,
    /// There is a local backend with a path from where Terraform runs, and no state.
    Relative,
}

/// The new places of one stack's states.
#[derive(Debug, Default)]
pub struct StateMove {
    /// The workspace path of each file to copy, by its path in the stack's output folder.
    pub files: BTreeMap<String, String>,
    /// The path there of the default workspace's state, even if there is none yet. `None` if it stays where it is.
    pub default: Option<String>,
    /// The backend's settings that change. `None` takes one out.
    settings: Vec<(&'static str, Option<String>)>,
    /// The backend's computed path gets this before it.
    prefix: Option<&'static str>,
}

impl StateMove {
    /// `is_shared`: a stack that is not converted along reads the state at its old path.
    pub fn to_folder(workspace: &dyn Workspace, stack: &Stack, states: &States, form: Form, is_shared: bool) -> Self {
        let mut moved = Self::default();
        let inside = |file: &str| path::below(file, &stack.folder).map(str::to_owned);
        let is_absolute = states.path.as_deref().is_some_and(is_absolute);
        // A synthesized file may come from another machine, whose state cannot be seen from here.
        let is_unused =
            states.is_of_project && !is_shared && (stack.is_evaluated() || form != Form::Json && !is_absolute);
        let is_moved = states.exists || is_unused || !is_absolute && states.workspaces.is_some();
        let file = states.file.as_ref().filter(|_| is_moved && !(is_shared && is_absolute));
        // As for HCL, where `None` is Terraform's default.
        let mut place = file.map(|file| inside(file).filter(|it| !states.is_of_project && it != DEFAULT_FILE));
        let mut folder =
            states.workspaces.as_ref().map(|(folder, _)| inside(folder).filter(|it| it != DEFAULT_WORKSPACES));

        let own = backend(&stack.config);
        let keeps_backend = place.iter().chain(&folder).any(Option::is_some)
            || own.is_some() && (stack.synthesis.is_none() || place.is_none());
        let is_verbatim = form == Form::Json && stack.synthesized_json().is_some();
        let by_library = !keeps_backend && form != Form::Hcl && !is_verbatim;
        let default = if by_library { format!("terraform.{STACK_NAME}.tfstate") } else { DEFAULT_FILE.to_owned() };
        // If there is a backend and the usual folder has states, `init` asks whether to move them.
        if form != Form::Code && (keeps_backend || by_library) {
            folder = folder.map(|it| it.or(Some(OWN_WORKSPACES.to_owned())));
        }
        moved.default = place.clone().map(|it| it.unwrap_or(default));
        moved.files.extend(moved.default.clone().zip(file.filter(|_| states.exists).cloned()));
        if let Some(((old, files), new)) = states.workspaces.as_ref().zip(folder.clone()) {
            let new = new.unwrap_or_else(|| DEFAULT_WORKSPACES.to_owned());
            moved.files.extend(files.iter().map(|file| (path::join(&new, &path::relative(old, file)), file.clone())));
        }
        moved.files.extend(
            states
                .computed
                .iter()
                .chain(states.unclaimed.iter().filter(|_| form != Form::Code))
                .filter_map(|file| Some((inside(file)?, file.clone()))),
        );

        if form == Form::Code && !moved.files.is_empty() && (!by_library || folder.is_some()) {
            place = moved.default.as_ref().map(|it| Some(format!("{TO_PROJECT}{it}")));
            folder = folder.map(|it| Some(format!("{TO_PROJECT}{}", it.as_deref().unwrap_or(DEFAULT_WORKSPACES))));
            moved.prefix = (!states.computed.is_empty()).then_some(TO_PROJECT);
        }
        // `init` empties the default state if the backend names it in any other way than by its plain name.
        let is_written = |name: &str, new: &Option<String>, default: &str| {
            let old = own.and_then(|it| it.body.text(name)).filter(|_| stack.synthesis.is_none());
            old.is_some_and(|old| {
                old == default && new.is_none() || Some(old.trim_start_matches("./")) == new.as_deref()
            })
        };
        // The library's own backend would go with any other.
        if by_library && form == Form::Json && folder.is_some() {
            place = moved.default.clone().map(Some);
        }
        let settings = [("path", place, DEFAULT_FILE), ("workspace_dir", folder, DEFAULT_WORKSPACES)];
        let changed = |(name, new, default): (&'static str, Option<Option<String>>, &str)| {
            new.filter(|new| !is_written(name, new, default)).map(|new| (name, new))
        };
        moved.settings = settings.into_iter().filter_map(changed).collect();
        if states.files().next().is_none() && moved.settings.is_empty() && !is_shared {
            moved.place_first_state(stack, states, form);
        }

        let selection = path::join(&stack.folder, SELECTED_WORKSPACE);
        if workspace.read(&selection, 256).is_ok_and(|name| !matches!(name.trim_ascii(), b"" | b"default")) {
            moved.files.insert(path::join(form.working_folder(), SELECTED_WORKSPACE), selection);
        }
        moved
    }

    /// A relative path starts in the result's own folder, also while there is no state. In `cdktf.out`, it would get lost.
    fn place_first_state(&mut self, stack: &Stack, states: &States, form: Form) {
        let Some(block) = backend(&stack.config).filter(|block| block.labels == ["local"]) else { return };
        let moved = |old: &str| match old.strip_prefix(TO_PROJECT).filter(|_| stack.synthesis.is_some()) {
            Some(inside) => (form == Form::Hcl).then(|| inside.to_owned()),
            None if form != Form::Code || is_absolute(old) => None,
            None => Some(format!("{TO_PROJECT}{}", old.trim_start_matches("./"))),
        };
        let written = [("path", states.path.as_deref()), ("workspace_dir", block.body.text("workspace_dir"))];
        self.settings.extend(written.into_iter().filter_map(|(name, old)| Some((name, Some(moved(old?)?)))));
        let is_computed = states.path.is_none() && !states.is_elsewhere;
        self.prefix = (is_computed && form == Form::Code).then_some(TO_PROJECT);
    }

    /// For text that is printed, and so has no folder: the states stay, and the backend gets their absolute paths.
    /// `None` if the text may be saved beside a state of the default name. `init` would then empty that file.
    pub fn in_place(states: &States, form: Form, disk_root: &str) -> Option<Self> {
        if form != Form::Code && states.files().any(|file| path::file_name(file) == DEFAULT_FILE) {
            return None;
        }
        let file = states.file.iter().filter(|_| states.exists).map(|file| ("path", file));
        let found = file.chain(states.workspaces.iter().map(|(folder, _)| ("workspace_dir", folder)));
        let settings = found.map(|(name, it)| (name, Some(format!("{disk_root}{it}")))).collect();
        Some(Self { settings, ..Self::default() })
    }

    /// `true` if the backend has changed.
    pub fn apply(&self, config: &mut Config, stack: &Stack) -> bool {
        edit::set_local_backend(config, &self.settings, self.prefix, stack.synthesis.is_some())
    }

    pub fn place(&self, config: &Config, states: &States) -> StatePlace {
        match Vec::from_iter(self.states().cloned()) {
            copied if !copied.is_empty() => StatePlace::Copied(copied),
            _ if backend(config).is_none() => StatePlace::Default,
            _ if states.is_elsewhere || states.path.as_deref().is_some_and(is_absolute) => StatePlace::Elsewhere,
            _ => StatePlace::Relative,
        }
    }

    /// What there is to say about the states, once `config` is the result's.
    pub fn notice(&self, config: &Config, stack: &Stack, states: &States, form: Form) -> Option<Diagnostic> {
        let block = backend(config).filter(|block| block.labels == ["local"]);
        let span = backend(&stack.config).map(|block| block.span).filter(|_| stack.synthesis.is_none());
        let copied = Vec::from_iter(self.states().map(String::as_str));
        let of_stack = if stack.synthesis.is_some() { format!(" of {}", stack.name) } else { String::new() };
        let (code, message, remedy) = match block.map(|block| block.body.text("path").unwrap_or(DEFAULT_FILE)) {
            _ if !copied.is_empty() => (
                Code::StateCopied,
                format!("The result has a copy of the local state{of_stack}: {}.", copied.join(", ")),
                "From now on, run Terraform only in the new folder. Git ignores the state, so keep a backup."
                    .to_owned(),
            ),
            Some(file) if is_absolute(file) && (stack.synthesis.is_some() || !self.settings.is_empty()) => (
                Code::StateStaysInPlace,
                format!("The state stays in the local file {file}."),
                "To move it, change the path and run \"terraform init -migrate-state\".".to_owned(),
            ),
            Some(file) if file.starts_with(TO_PROJECT) && form == Form::Code && !self.settings.is_empty() => (
                Code::NoState,
                format!("There is no state yet. The backend's path is {file}, so that it lies outside cdktf.out."),
                "If the module is deployed, convert its folder with the state in it.".to_owned(),
            ),
            None if stack.synthesis.is_some() && backend(config).is_none() && states.files().next().is_none() => {
                // Pasted text has no folder to be named after.
                let name = if stack.name.is_empty() { "<stack>" } else { &stack.name };
                (
                    Code::NoState,
                    format!("There is no terraform.{name}.tfstate here, so the result starts with no state."),
                    "If the stack is deployed, convert the project's folder with that file in it.".to_owned(),
                )
            }
            _ => return None,
        };
        Some(Diagnostic::notice(code, span, message, remedy))
    }

    fn states(&self) -> impl Iterator<Item = &String> {
        self.files.keys().filter(|place| !place.ends_with(SELECTED_WORKSPACE))
    }
}

/// The file that a local backend names, or a glob if its path is computed. Terraform runs in `folder`.
pub fn future_file(config: &Config, folder: &str) -> Option<String> {
    let place = backend(config).filter(|block| block.labels == ["local"])?.body.value("path")?;
    let glob = find::as_glob(place).filter(|glob| !is_absolute(glob) && glob.contains(char::is_alphanumeric))?;
    path::resolve(folder, &glob)
}

impl StatePlace {
    /// In Markdown.
    pub fn advice(&self) -> String {
        let own = format!("terraform.{STACK_NAME}.tfstate");
        match self {
            Self::Elsewhere => "The backend is the module's own, so the state stays where it is.".to_owned(),
            Self::Copied(files) => {
                let plain = |file: &String| file.replace(|letter: char| letter == '`' || letter.is_control(), "?");
                let files = Vec::from_iter(files.iter().map(|file| format!("`{}`", plain(file)))).join(", ");
                format!(
                    "The module's local state was copied here: {files}. Git ignores it, so keep a backup.\n\
                     Run Terraform only here from now on, or the two copies will differ."
                )
            }
            Self::Default => format!(
                "The module had no state. The first apply makes one, as `{own}`. Git ignores it, so keep a backup.\n\
                 If the module is deployed from another folder, copy that state here under this name before the first plan."
            ),
            Self::Relative => format!(
                "The module had no state. The first apply makes one at the backend's path, in which `{TO_PROJECT}` is this folder.\n\
                 Git ignores it, so keep a backup. If the module is deployed from another folder, copy that state there first."
            ),
        }
    }
}

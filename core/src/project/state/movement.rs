//! Decides where the states of a stack go, and how its backend must change to find them there.

use std::collections::BTreeMap;

use super::edit::BackendEdit;
use super::find::States;
use super::paths::{
    DEFAULT_FILE, DEFAULT_WORKSPACES, SELECTED_WORKSPACE, TO_PROJECT, backend, is_absolute, library_state_file,
    local_backend,
};
use crate::config::Config;
use crate::input::Stack;
use crate::project::folders::OutputKind;
use crate::source::{Workspace, path};

/// The folder for named workspaces where Terraform's default folder cannot be used.
const RENAMED_WORKSPACES: &str = "workspaces.tfstate.d";

/// Where the state of a result is. The project's README explains it.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub enum StateLocation {
    /// The backend finds the state wherever Terraform runs.
    Elsewhere,
    /// The states are at these paths of the project.
    Copied(Vec<String>),
    /// There is no backend and no state. The library will keep one in the project's folder, under its own name.
    #[default]
    LibraryDefault,
    /// There is no state, and a local backend has a path that is relative to where Terraform runs.
    Relative,
}

#[derive(Debug, Default)]
pub struct StateMove {
    /// The workspace path of each file to copy, by its path in the stack's output folder.
    pub files: BTreeMap<String, String>,
    /// The path of the default workspace's state in that folder, even if it does not exist yet. It is `None` if the
    /// state stays where it is.
    pub default_state: Option<String>,
    pub backend: BackendEdit,
}

/// What becomes of the `path` or the `workspace_dir` of a local backend.
#[derive(PartialEq)]
enum Setting {
    Unchanged,
    /// The setting is left out, so its default applies.
    Default,
    Path(String),
}

impl StateMove {
    /// Plans to copy the states into the output folder. `is_shared` says that another stack will go on reading the
    /// state at its old path.
    pub fn to_folder(
        workspace: &dyn Workspace,
        stack: &Stack,
        states: &States,
        output: OutputKind,
        is_shared: bool,
    ) -> Self {
        let old_state = state_to_move(stack, states, output, is_shared);
        let (mut state_setting, mut workspaces_setting) = settings_as_hcl(stack, states, old_state);

        let has_own_path = matches!(state_setting, Setting::Path(_)) || matches!(workspaces_setting, Setting::Path(_));
        let keeps_backend = has_own_path
            || backend(&stack.config).is_some() && (stack.synthesis.is_none() || state_setting == Setting::Unchanged);
        let library_adds_backend = !keeps_backend && output != OutputKind::Hcl && !output.is_verbatim(stack);
        // If there is a backend and the default folder has states, `init` asks whether to move them.
        if output != OutputKind::Code
            && (keeps_backend || library_adds_backend)
            && workspaces_setting == Setting::Default
        {
            workspaces_setting = Setting::Path(RENAMED_WORKSPACES.to_owned());
        }

        let default_file = if library_adds_backend { library_state_file() } else { DEFAULT_FILE.to_owned() };
        let new_state = state_setting.new_path(&default_file);
        let new_workspaces = workspaces_setting.new_path(DEFAULT_WORKSPACES);
        let mut files = BTreeMap::from_iter(new_state.clone().zip(old_state.filter(|_| states.exists).cloned()));
        files.extend(other_copies(stack, states, output, new_workspaces.as_deref()));

        // A backend for the named workspaces replaces the library's backend, so it must name the default state too.
        let needs_backend = !library_adds_backend || new_workspaces.is_some();
        let mut edit = BackendEdit { removes_empty_backend: stack.synthesis.is_some(), ..BackendEdit::default() };
        if output == OutputKind::Code && !files.is_empty() && needs_backend {
            state_setting = Setting::with_prefix(TO_PROJECT, new_state.as_deref());
            workspaces_setting = Setting::with_prefix(TO_PROJECT, new_workspaces.as_deref());
            edit.path_prefix = (!states.computed.is_empty()).then_some(TO_PROJECT);
        } else if output == OutputKind::Json && library_adds_backend && needs_backend {
            state_setting = Setting::with_prefix("", new_state.as_deref());
        }
        edit.settings.extend(state_setting.edit(stack, "path", DEFAULT_FILE));
        edit.settings.extend(workspaces_setting.edit(stack, "workspace_dir", DEFAULT_WORKSPACES));
        if !states.has_files() && edit.settings.is_empty() && !is_shared {
            place_first_state(&mut edit, stack, states, output);
        }

        let selection = path::join(&stack.folder, SELECTED_WORKSPACE);
        if workspace.read(&selection, 256).is_ok_and(|name| !matches!(name.trim_ascii(), b"" | b"default")) {
            files.insert(path::join(output.working_folder(), SELECTED_WORKSPACE), selection);
        }
        Self { files, default_state: new_state, backend: edit }
    }

    /// Printed text has no folder. So the states stay where they are, and the backend gets their absolute paths.
    ///
    /// The result is `None` if the path is computed. It is also `None` if the user may save the text beside a state
    /// that has the default name, because `init` would then empty that file.
    pub fn in_place(stack: &Stack, states: &States, output: OutputKind, disk_root: &str) -> Option<Self> {
        let has_default_name = states.files().any(|file| path::file_name(file) == DEFAULT_FILE);
        if !states.computed.is_empty() || output != OutputKind::Code && has_default_name {
            return None;
        }
        let file = states.file.iter().filter(|_| states.exists).map(|file| ("path", file));
        let found = file.chain(states.workspaces.iter().map(|(folder, _)| ("workspace_dir", folder)));
        let settings = found.map(|(name, path)| (name, Some(format!("{disk_root}{path}")))).collect();
        let backend = BackendEdit { settings, path_prefix: None, removes_empty_backend: stack.synthesis.is_some() };
        Some(Self { backend, ..Self::default() })
    }

    /// `config` is the configuration of the result.
    pub fn location(&self, config: &Config, states: &States) -> StateLocation {
        match Vec::from_iter(self.copied_states().cloned()) {
            copied if !copied.is_empty() => StateLocation::Copied(copied),
            _ if backend(config).is_none() => StateLocation::LibraryDefault,
            _ if states.is_elsewhere || states.has_absolute_path() => StateLocation::Elsewhere,
            _ => StateLocation::Relative,
        }
    }

    /// The paths of the copied states in the stack's output folder.
    pub fn copied_states(&self) -> impl Iterator<Item = &String> {
        self.files.keys().filter(|file| !file.ends_with(SELECTED_WORKSPACE))
    }
}

impl Setting {
    fn with_prefix(prefix: &str, new_path: Option<&str>) -> Self {
        new_path.map_or(Self::Unchanged, |path| Self::Path(format!("{prefix}{path}")))
    }

    fn new_path(&self, default: &str) -> Option<String> {
        match self {
            Self::Unchanged => None,
            Self::Default => Some(default.to_owned()),
            Self::Path(path) => Some(path.clone()),
        }
    }

    /// The entry for [`BackendEdit::settings`], unless the author has already written the same.
    fn edit(self, stack: &Stack, name: &'static str, default: &str) -> Option<(&'static str, Option<String>)> {
        let written =
            backend(&stack.config).and_then(|block| block.body.text(name)).filter(|_| stack.synthesis.is_none());
        match self {
            Self::Unchanged => None,
            // `init` empties the default state if the backend names it in any other way than by its plain name.
            Self::Default => (written != Some(default)).then_some((name, None)),
            Self::Path(path) if written.is_some_and(|written| written.trim_start_matches("./") == path) => None,
            Self::Path(path) => Some((name, Some(path))),
        }
    }
}

/// The workspace path of the default workspace's state, if the result gets its own. The file need not exist.
fn state_to_move<'a>(stack: &Stack, states: &'a States, output: OutputKind, is_shared: bool) -> Option<&'a String> {
    let is_absolute = states.has_absolute_path();
    // A synthesized file may come from another machine, whose state cannot be seen from here.
    let is_unused =
        states.is_of_project && !is_shared && (stack.is_evaluated() || output != OutputKind::Json && !is_absolute);
    let is_moved = states.exists || is_unused || !is_absolute && states.workspaces.is_some();
    states.file.as_ref().filter(|_| is_moved && !(is_shared && is_absolute))
}

/// The `path` and the `workspace_dir` for a result in HCL. A path that the author chose inside the module's folder is
/// kept.
fn settings_as_hcl(stack: &Stack, states: &States, old_state: Option<&String>) -> (Setting, Setting) {
    let kept = |old: &str, default: &str| match path::below(old, &stack.folder) {
        Some(inside) if inside != default => Setting::Path(inside.to_owned()),
        _ => Setting::Default,
    };
    let state = match old_state {
        None => Setting::Unchanged,
        Some(_) if states.is_of_project => Setting::Default,
        Some(file) => kept(file, DEFAULT_FILE),
    };
    (state, states.workspaces.as_ref().map_or(Setting::Unchanged, |(folder, _)| kept(folder, DEFAULT_WORKSPACES)))
}

/// The new path and the workspace path of each state besides the default workspace's.
fn other_copies(
    stack: &Stack,
    states: &States,
    output: OutputKind,
    new_workspaces: Option<&str>,
) -> Vec<(String, String)> {
    let mut copies = Vec::new();
    if let Some(((old, files), new)) = states.workspaces.as_ref().zip(new_workspaces) {
        copies.extend(files.iter().map(|file| (path::join(new, &path::relative(old, file)), file.clone())));
    }
    // These were all found inside the stack's folder, and they keep their paths.
    let unclaimed = states.unclaimed.iter().filter(|_| output != OutputKind::Code);
    copies.extend(
        states.computed.iter().chain(unclaimed).map(|file| (path::relative(&stack.folder, file), file.clone())),
    );
    copies
}

/// Makes a relative path start in the result's own folder even though there is no state yet. A state that the first
/// apply created in `cdktf.out` would get lost.
fn place_first_state(edit: &mut BackendEdit, stack: &Stack, states: &States, output: OutputKind) {
    let Some(block) = local_backend(&stack.config) else { return };
    let new_path = |old: &str| match old.strip_prefix(TO_PROJECT).filter(|_| stack.synthesis.is_some()) {
        Some(inside) => (output == OutputKind::Hcl).then(|| inside.to_owned()),
        None if output != OutputKind::Code || is_absolute(old) => None,
        None => Some(format!("{TO_PROJECT}{}", old.trim_start_matches("./"))),
    };
    for (name, old) in [("path", states.path.as_deref()), ("workspace_dir", block.body.text("workspace_dir"))] {
        edit.settings.extend(old.and_then(new_path).map(|new| (name, Some(new))));
    }
    let is_computed = states.path.is_none() && !states.is_elsewhere;
    edit.path_prefix = (is_computed && output == OutputKind::Code).then_some(TO_PROJECT);
}

//! Finds where the states of a stack are today.

use serde_json::Value;

use super::paths::{
    DEFAULT_FILE, DEFAULT_WORKSPACES, as_glob, backend, holds_state, is_absolute, local_backend, resolve,
};
use super::remote::is_read_by;
use crate::config::{Block, Expr, ExprKind, Part};
use crate::input::{Stack, read_text};
use crate::project::folders::{names_in, source_folder};
use crate::source::{Code, Diagnostic, Workspace, limits, path};

/// `init` keeps the backend's settings in this file.
const INITIALIZED: &str = ".terraform/terraform.tfstate";

/// All paths except `path` are workspace paths.
#[derive(Debug, Default, Clone)]
pub struct States {
    /// The `path` that the local backend uses, unless it is computed.
    pub path: Option<String>,
    /// The file of the default workspace, unless the backend is remote or has an absolute path outside the project.
    pub file: Option<String>,
    /// Whether `file` holds a state.
    pub exists: bool,
    /// Whether the library chose the path, or the program made it from its own folder.
    pub is_of_project: bool,
    /// The states that a path with a variable in it may name.
    pub computed: Vec<String>,
    /// The folder of the named workspaces and the states in it, if there are any.
    pub workspaces: Option<(String, Vec<String>)>,
    /// Other states in the module's folder. The user may name them with `-state` or `-backend-config`.
    pub unclaimed: Vec<String>,
    /// Whether the state is in a place that does not depend on where Terraform runs.
    pub is_elsewhere: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// The value of a local backend's setting.
enum SettingValue<'a> {
    Known(String),
    Computed(&'a Expr),
}

impl States {
    pub fn find(workspace: &dyn Workspace, stack: &Stack) -> Self {
        let initialized = read_json(workspace, &path::join(&stack.folder, INITIALIZED));
        let initialized = initialized.as_ref().and_then(|file| file.get("backend"));
        if let Some(block) = backend(&stack.config).filter(|_| local_backend(&stack.config).is_none()) {
            return Self::of_remote_backend(workspace, stack, block, initialized);
        }
        let mut states = Self::default();
        match setting(stack, initialized, "path", DEFAULT_FILE) {
            SettingValue::Known(written) => states.add_file(workspace, stack, written),
            SettingValue::Computed(path) if starts_absolute(path) => states.is_elsewhere = true,
            SettingValue::Computed(path) => states.add_computed(workspace, stack, path),
        }
        match setting(stack, initialized, "workspace_dir", DEFAULT_WORKSPACES) {
            SettingValue::Known(written) if is_absolute(&written) => states.is_elsewhere = true,
            SettingValue::Known(written) => {
                states.workspaces =
                    path::resolve(&stack.folder, &written).and_then(|folder| named_workspaces(workspace, folder));
            }
            SettingValue::Computed(path) if starts_absolute(path) => states.is_elsewhere = true,
            SettingValue::Computed(path) => states.diagnostics.push(computed_path_error(path)),
        }
        if stack.synthesis.is_none() {
            states.unclaimed = states.find_unclaimed(workspace, stack);
        }
        let locked = Vec::from_iter(states.files().filter_map(|file| check_lock(workspace, stack, file)));
        states.diagnostics.extend(locked);
        states
    }

    /// Every local state that the backend may use.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        let named = self.workspaces.iter().flat_map(|(_, files)| files);
        self.file.iter().filter(|_| self.exists).chain(&self.computed).chain(named)
    }

    pub fn has_files(&self) -> bool {
        self.files().next().is_some()
    }

    pub fn has_absolute_path(&self) -> bool {
        self.path.as_deref().is_some_and(is_absolute)
    }

    fn of_remote_backend(workspace: &dyn Workspace, stack: &Stack, block: &Block, initialized: Option<&Value>) -> Self {
        let mut states = Self { is_elsewhere: true, ..Self::default() };
        if backend_type(initialized).is_none() && has_resources(workspace, &path::join(&stack.folder, DEFAULT_FILE)) {
            let message =
                format!("This module has a backend, and also resources in {DEFAULT_FILE}. Either may be its state.");
            let remedy =
                "Run \"terraform init\" to move that file into the backend. If it is out of date, move it away.";
            states.diagnostics.push(Diagnostic::error(Code::StateBesideBackend, block.span, message, remedy));
        }
        states
    }

    fn add_file(&mut self, workspace: &dyn Workspace, stack: &Stack, written: String) {
        let (project, library_name) = (source_folder(workspace, stack), format!("terraform.{}.tfstate", stack.name));
        let (is_synthesized, is_absolute) = (stack.synthesis.is_some(), is_absolute(&written));
        let named = resolve(&stack.folder, &written);
        let is_chosen_by_library = is_synthesized && written.rsplit(['/', '\\']).next() == Some(&library_name);
        let is_in_project = |file: &String| {
            let is_evaluated = stack.is_evaluated() && !project.is_empty();
            is_synthesized && path::below(file, project).is_some() && (is_evaluated || holds_state(workspace, file))
        };
        self.is_of_project = is_chosen_by_library || is_absolute && named.as_ref().is_some_and(is_in_project);
        self.is_elsewhere = is_absolute && !self.is_of_project;

        let mut candidates = Vec::from_iter(named.filter(|_| !self.is_elsewhere));
        if is_synthesized && backend(&stack.config).is_none() {
            // Early releases of the library wrote no backend, and passed the file's name to Terraform.
            candidates.extend([path::join(project, &library_name), path::join(project, DEFAULT_FILE)]);
        } else if is_chosen_by_library && is_absolute {
            // The project may have moved since it was synthesized.
            candidates.push(path::join(project, &library_name));
        }
        let found = Vec::from_iter(candidates.iter().filter(|file| holds_state(workspace, file)));
        self.diagnostics.extend(check_agreement(workspace, stack, &found));
        self.exists = !found.is_empty();
        self.file = found.first().copied().or(candidates.first()).cloned();
        self.path = Some(written);
    }

    /// OpenTofu allows variables in the path.
    fn add_computed(&mut self, workspace: &dyn Workspace, stack: &Stack, computed: &Expr) {
        let uses_path = computed.contains(|expr| expr.dotted_name().is_some_and(|name| name.starts_with("path.")));
        let stays_inside = |glob: &String| glob.contains(char::is_alphanumeric) && !glob.contains("..") && !uses_path;
        let Some(glob) = as_glob(computed).filter(stays_inside) else {
            return self.diagnostics.push(computed_path_error(computed));
        };
        let mut found = vec![stack.folder.clone()];
        for part in path::parts(&glob).filter(|part| *part != ".") {
            let matching = |folder: &String| {
                let names = names_in(workspace, folder).into_iter().filter(|name| fast_glob::glob_match(part, name));
                Vec::from_iter(names.map(|name| path::join(folder, &name)))
            };
            found = found.iter().flat_map(matching).take(limits::CARRIED_FILES).collect();
        }
        found.retain(|file| holds_state(workspace, file) && json_has(workspace, file, "/lineage"));
        self.computed = found;
    }

    fn find_unclaimed(&self, workspace: &dyn Workspace, stack: &Stack) -> Vec<String> {
        let is_of_other_root = |name: &str| is_read_by(stack, name) || is_read_by(stack, &format!("./{name}"));
        let names = names_in(workspace, &stack.folder).into_iter();
        let names = names.filter(|name| name.ends_with(".tfstate") && name != DEFAULT_FILE && !is_of_other_root(name));
        let files = names.map(|name| path::join(&stack.folder, &name));
        files.filter(|file| has_resources(workspace, file) && self.files().all(|claimed| claimed != file)).collect()
    }
}

/// `initialized` is the backend that `init` has stored. It wins over the written value, as `-backend-config` does.
fn setting<'a>(stack: &'a Stack, initialized: Option<&Value>, name: &str, default: &str) -> SettingValue<'a> {
    let Some(block) = backend(&stack.config) else { return SettingValue::Known(default.to_owned()) };
    let stored = initialized.filter(|_| stack.synthesis.is_none() && backend_type(initialized) == Some("local"));
    let stored = stored.and_then(|backend| backend.get("config")?.get(name)?.as_str());
    match block.body.value(name).filter(|value| !value.is_null()) {
        Some(value) if value.as_text().is_none() => SettingValue::Computed(value),
        written => SettingValue::Known(stored.or(written.and_then(Expr::as_text)).unwrap_or(default).to_owned()),
    }
}

fn backend_type(initialized: Option<&Value>) -> Option<&str> {
    initialized?.get("type")?.as_str()
}

fn named_workspaces(workspace: &dyn Workspace, folder: String) -> Option<(String, Vec<String>)> {
    let names = names_in(workspace, &folder);
    let files = names.iter().map(|name| path::join(&folder, &format!("{name}/{DEFAULT_FILE}")));
    let files = Vec::from_iter(files.filter(|file| holds_state(workspace, file)));
    (!files.is_empty()).then_some((folder, files))
}

/// Gives an error if the files that could be the stack's state differ.
fn check_agreement(workspace: &dyn Workspace, stack: &Stack, found: &[&String]) -> Option<Diagnostic> {
    let content = |file: &str| workspace.read(file, limits::RECORD_BYTES).ok();
    let (first, others) = found.split_first()?;
    let other = others.iter().find(|other| *other != first && content(other) != content(first))?;
    let message = format!("The stack {} has two states that differ: /{first} and /{other}.", stack.name);
    Some(Diagnostic::error(Code::ConflictingStates, None, message, "Move away the one that is out of date."))
}

fn check_lock(workspace: &dyn Workspace, stack: &Stack, file: &str) -> Option<Diagnostic> {
    workspace.kind(&path::join(path::parent(file), &format!(".{}.lock.info", path::file_name(file))))?;
    let message = format!("{} is locked, so it may be changing.", path::relative(&stack.folder, file));
    let remedy = "Wait until Terraform has finished. If it is not running, run \"terraform force-unlock\".";
    Some(Diagnostic::error(Code::StateLocked, None, message, remedy))
}

fn has_resources(workspace: &dyn Workspace, file: &str) -> bool {
    json_has(workspace, file, "/resources/0")
}

fn json_has(workspace: &dyn Workspace, file: &str, pointer: &str) -> bool {
    read_json(workspace, file).is_some_and(|json| json.pointer(pointer).is_some())
}

fn read_json(workspace: &dyn Workspace, file: &str) -> Option<Value> {
    workspace.kind(file)?;
    serde_json::from_str(&read_text(workspace, file, limits::RECORD_BYTES).ok()?).ok()
}

fn starts_absolute(path: &Expr) -> bool {
    matches!(&path.kind, ExprKind::Template(parts) if matches!(parts.first(), Some(Part::Text(text)) if is_absolute(text)))
}

fn computed_path_error(path: &Expr) -> Diagnostic {
    let message = "This path is computed, so Twinform cannot find and copy the states that it leads to.";
    let remedy =
        "Make it absolute, or write out a part of it that stays in this folder, as in \"${var.stage}.tfstate\".";
    Diagnostic::error(Code::ComputedStatePath, path.span, message, remedy)
}

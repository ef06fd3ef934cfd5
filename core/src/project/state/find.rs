//! Where the states of a stack are today.

use super::readers::is_read_by;
use crate::config::{Address, Block, Config, Expr, ExprKind, Mode, Part};
use crate::input::{Input, Stack, is_configuration_file, read_text};
use crate::project::home;
use crate::source::{Code, Diagnostic, EntryKind, Workspace, limits, path};

pub const DEFAULT_FILE: &str = "terraform.tfstate";
pub const DEFAULT_WORKSPACES: &str = "terraform.tfstate.d";
/// Where `init` keeps the backend's settings, and `workspace select` its choice.
const INITIALIZED: &str = ".terraform/terraform.tfstate";
pub const SELECTED_WORKSPACE: &str = ".terraform/environment";

/// Paths are those of the workspace.
#[derive(Debug, Default, Clone)]
pub struct States {
    /// The backend's `path`, or what stands for it.
    pub path: Option<String>,
    /// The file of the default workspace, unless the backend is remote or names it by an absolute path.
    pub file: Option<String>,
    /// Whether that holds a state.
    pub exists: bool,
    /// The library chose the path, or the program made it from its own folder.
    pub is_of_project: bool,
    /// The states that a path with a variable in it may name.
    pub computed: Vec<String>,
    /// The folder of the named workspaces, and the states in it, if there are any.
    pub workspaces: Option<(String, Vec<String>)>,
    /// Other states in the module's folder, which `-state` or `-backend-config` may lead to.
    pub unclaimed: Vec<String>,
    /// The state is in a place that does not depend on where Terraform runs.
    pub is_elsewhere: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl States {
    pub fn find(workspace: &dyn Workspace, stack: &Stack) -> Self {
        let block = backend(&stack.config);
        let initialized = read_json(workspace, &path::join(&stack.folder, INITIALIZED));
        let initialized = |name: &str| initialized.pointer(&format!("/backend/{name}"))?.as_str().map(str::to_owned);
        if let Some(block) = block.filter(|block| block.labels != ["local"]) {
            let is_unmoved =
                initialized("type").is_none() && has_resources(workspace, &path::join(&stack.folder, DEFAULT_FILE));
            let message =
                format!("This module has a backend, and also resources in {DEFAULT_FILE}. Either may be its state.");
            let remedy =
                "Run \"terraform init\" to move that file into the backend. If it is out of date, move it away.";
            let diagnostics = Vec::from_iter(
                is_unmoved.then(|| Diagnostic::error(Code::StateBesideBackend, block.span, message, remedy)),
            );
            return Self { is_elsewhere: true, diagnostics, ..Self::default() };
        }
        // `-backend-config` wins over what is written.
        let setting = |name: &str, default: &str| {
            let given =
                block.and(initialized("type")).filter(|it| it == "local").and(initialized(&format!("config/{name}")));
            match block.and_then(|block| block.body.value(name)).filter(|it| !it.is_null()) {
                Some(value) if value.as_text().is_none() => Err(value),
                _ if stack.synthesis.is_none() && given.is_some() => Ok(given.unwrap_or_default()),
                value => Ok(value.and_then(Expr::as_text).unwrap_or(default).to_owned()),
            }
        };
        let mut states = Self::default();
        match setting("path", DEFAULT_FILE) {
            Ok(place) => states.add_file(workspace, stack, block, place),
            Err(computed) => states.add_computed(workspace, stack, computed),
        }
        match setting("workspace_dir", DEFAULT_WORKSPACES) {
            Ok(place) if is_absolute(&place) => states.is_elsewhere = true,
            Ok(place) => states.add_workspaces(workspace, path::resolve(&stack.folder, &place)),
            Err(computed) if is_absolute(start(computed)) => states.is_elsewhere = true,
            Err(computed) => states.diagnostics.push(cannot_follow(computed)),
        }
        let names = workspace.list(&stack.folder).unwrap_or_default().into_iter();
        let others = names.filter(|name| stack.synthesis.is_none() && name.ends_with(".tfstate"));
        let others = others.filter(|name| [name.clone(), format!("./{name}")].iter().all(|it| !is_read_by(stack, it)));
        let others = others.map(|name| path::join(&stack.folder, &name)).filter(|file| has_resources(workspace, file));
        states.unclaimed = others
            .filter(|file| path::file_name(file) != DEFAULT_FILE && states.files().all(|it| it != file))
            .collect();
        for file in Vec::from_iter(states.files().cloned()) {
            let lock = path::join(path::parent(&file), &format!(".{}.lock.info", path::file_name(&file)));
            let message = format!("{} is locked, so it may be changing.", path::relative(&stack.folder, &file));
            let remedy = "Wait until Terraform has finished. If it is not running, run \"terraform force-unlock\".";
            states
                .diagnostics
                .extend(workspace.kind(&lock).map(|_| Diagnostic::error(Code::StateLocked, None, message, remedy)));
        }
        states
    }

    /// Every state that there is.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        let named = self.workspaces.iter().flat_map(|(_, files)| files);
        self.file.iter().filter(|_| self.exists).chain(&self.computed).chain(named)
    }

    fn add_file(&mut self, workspace: &dyn Workspace, stack: &Stack, block: Option<&Block>, place: String) {
        let (project, own_name) = (home(workspace, stack), format!("terraform.{}.tfstate", stack.name));
        let named = resolve(&stack.folder, &place);
        let is_librarys = stack.synthesis.is_some() && place.rsplit(['/', '\\']).next() == Some(&own_name);
        let is_in_project = |file: &String| {
            let is_evaluated = stack.is_evaluated() && !project.is_empty();
            stack.synthesis.is_some()
                && path::below(file, project).is_some()
                && (is_evaluated || holds_state(workspace, file))
        };
        self.is_of_project = is_librarys || is_absolute(&place) && named.as_ref().is_some_and(is_in_project);
        let mut candidates = Vec::from_iter(named.filter(|_| self.is_of_project || !is_absolute(&place)));
        // The project may have moved since its synth. Early releases wrote no backend, and named the file to Terraform.
        if stack.synthesis.is_some() && (block.is_none() || is_librarys && is_absolute(&place)) {
            candidates.push(path::join(project, &own_name));
            candidates.extend(block.is_none().then(|| path::join(project, DEFAULT_FILE)));
        }
        let found = Vec::from_iter(candidates.iter().filter(|file| holds_state(workspace, file)));
        let content = |file: &String| workspace.read(file, limits::RECORD_BYTES).ok();
        if let [first, others @ ..] = found.as_slice()
            && let Some(other) = others.iter().find(|other| other != &first && content(other) != content(first))
        {
            let message = format!("The stack {} has two states that differ: /{first} and /{other}.", stack.name);
            self.diagnostics.push(Diagnostic::error(
                Code::ConflictingStates,
                None,
                message,
                "Move away the one that is out of date.",
            ));
        }
        self.exists = !found.is_empty();
        self.is_elsewhere = is_absolute(&place) && !self.is_of_project;
        self.file = found.first().copied().or(candidates.first()).cloned();
        self.path = Some(place);
    }

    /// OpenTofu allows variables here.
    fn add_computed(&mut self, workspace: &dyn Workspace, stack: &Stack, place: &Expr) {
        if is_absolute(start(place)) {
            return self.is_elsewhere = true;
        }
        let glob = as_glob(place).unwrap_or_default();
        let is_inside = glob.contains(char::is_alphanumeric) && !glob.contains("..");
        if !is_inside || place.contains(|it| it.dotted_name().is_some_and(|name| name.starts_with("path."))) {
            return self.diagnostics.push(cannot_follow(place));
        }
        let matching = |folders: Vec<String>, part: &str| {
            let below = |folder: &String| {
                let names = workspace.list(folder).unwrap_or_default();
                Vec::from_iter(
                    names.iter().filter(|it| fast_glob::glob_match(part, it)).map(|it| path::join(folder, it)),
                )
            };
            folders.iter().flat_map(below).take(limits::CARRIED_FILES).collect()
        };
        self.computed = path::parts(&glob).filter(|part| *part != ".").fold(vec![stack.folder.clone()], matching);
        self.computed
            .retain(|file| holds_state(workspace, file) && read_json(workspace, file).get("lineage").is_some());
    }

    fn add_workspaces(&mut self, workspace: &dyn Workspace, folder: Option<String>) {
        let Some(folder) = folder else { return };
        let names = workspace.list(&folder).unwrap_or_default();
        let files = names.iter().map(|name| path::join(&folder, &format!("{name}/{DEFAULT_FILE}")));
        let files = Vec::from_iter(files.filter(|file| holds_state(workspace, file)));
        self.workspaces = (!files.is_empty()).then_some((folder, files));
    }
}

/// With the state of the whole module, a part of it would plan to destroy the rest. This is a block of that rest.
pub fn missing_block(workspace: &dyn Workspace, input: &Input, stack: &Stack) -> Option<Address> {
    let is_read = |name: &String| input.sources.files().any(|file| file.path == path::join(&stack.folder, name));
    let names = workspace.list(&stack.folder).ok().filter(|_| stack.synthesis.is_none())?;
    names.iter().find(|name| is_configuration_file(name) && !is_read(name))?;
    let mut whole = Input::of_module(workspace, &stack.folder);
    // Files that do not fit together are no module.
    let whole = whole.stacks.pop().filter(|_| !whole.diagnostics.iter().any(Diagnostic::is_error))?;
    let index = stack.config.index();
    let is_stored = |address: &&Address| match address {
        Address::Resource(resource) => resource.mode == Mode::Managed,
        other => matches!(other, Address::Module(_)),
    };
    whole.config.index().into_keys().filter(is_stored).find(|address| !index.contains_key(address)).cloned()
}

pub fn backend(config: &Config) -> Option<&Block> {
    config.settings()?.body.all_blocks().find(|block| matches!(block.keyword.as_str(), "backend" | "cloud"))
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.contains(':')
}

/// The workspace's path for one that Terraform is given in `folder`.
pub fn resolve(folder: &str, place: &str) -> Option<String> {
    let without_drive = place.split_once(':').map_or(place, |(_, rest)| rest);
    path::resolve(if is_absolute(place) { "" } else { folder }, without_drive)
}

/// Terraform leaves an empty file behind when it moves a state.
pub fn holds_state(workspace: &dyn Workspace, file: &str) -> bool {
    workspace.kind(file) == Some(EntryKind::File) && !workspace.read(file, 1).is_ok_and(|bytes| bytes.is_empty())
}

fn has_resources(workspace: &dyn Workspace, file: &str) -> bool {
    read_json(workspace, file).pointer("/resources/0").is_some()
}

/// Null if there is none.
fn read_json(workspace: &dyn Workspace, file: &str) -> serde_json::Value {
    let text = workspace.kind(file).and_then(|_| read_text(workspace, file, limits::RECORD_BYTES).ok());
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

/// With a `*` for each computed part.
pub fn as_glob(place: &Expr) -> Option<String> {
    let ExprKind::Template(parts) = &place.kind else { return place.as_text().map(str::to_owned) };
    Some(parts.iter().map(|it| if let Part::Text(text) = it { text } else { "*" }).collect())
}

fn start(place: &Expr) -> &str {
    match &place.kind {
        ExprKind::Template(parts) if let Some(Part::Text(text)) = parts.first() => text,
        _ => "",
    }
}

fn cannot_follow(place: &Expr) -> Diagnostic {
    let message = "This path is computed, so the states that it leads to cannot be found and taken along.";
    let remedy =
        "Make it absolute, or write out a part of it that stays in this folder, as in \"${var.stage}.tfstate\".";
    Diagnostic::error(Code::ComputedStatePath, place.span, message, remedy)
}

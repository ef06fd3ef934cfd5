//! Gathers the local modules and files that a configuration needs beside it.
//!
//! Terraform will run in the stack's folder. What lay in the module's folder keeps its place there, so no path
//! changes. What lay above it goes under [`OUTSIDE`], and the module source or file function that names it follows.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::mentions::{self, Anchor, Kind, Mention};
use super::redirect::redirect;
use crate::cdk::ASSETS_FOLDER;
use crate::config::Config;
use crate::input::{self, LOCK_FILE, is_configuration_file, is_variable_file_by_default};
use crate::source::{Diagnostic, EntryKind, Span, Workspace, limits, path};
use crate::synth::SETTINGS_FILE;
use crate::{hcl, json};

const OUTSIDE: &str = "external";

/// The workspace path of each file to copy, by its path in the stack's folder.
pub type Carried = BTreeMap<String, String>;

pub fn carry(workspace: &dyn Workspace, root: &str, config: &mut Config, diagnostics: &mut Vec<Diagnostic>) -> Carried {
    let mut carrier = Carrier {
        workspace,
        root,
        in_place: BTreeSet::new(),
        moved: BTreeSet::new(),
        followed: BTreeMap::new(),
        walked: BTreeSet::new(),
        children: BTreeMap::new(),
        steps: 0,
        callers: Vec::new(),
        has_given_up: false,
        computes_paths: false,
        diagnostics,
    };
    let mut mentions: Vec<Mention> = config.declarations.iter().flat_map(mentions::in_declaration).collect();
    carrier.read_by_terraform(&mut mentions);
    for mention in &mentions {
        carrier.follow(mention, true);
    }
    if carrier.computes_paths {
        carrier.follow_folders(&mentions);
    }
    if carrier.steps > limits::CARRIED_FILES {
        let message = format!("This module refers to more than {} files.", limits::CARRIED_FILES);
        carrier.diagnostics.push(Diagnostic::error(
            None,
            message,
            "Look for a folder that holds far more than it should, or a link to its own parent.",
        ));
    }

    let top = carrier.moved.iter().fold(root, |top, file| {
        path::ancestors(top).find(|folder| path::below(file, folder).is_some()).unwrap_or_default()
    });
    let new_place = |target: &str| path::join(OUTSIDE, path::below(target, top).unwrap_or_default());
    let is_moved = |target: &String| carrier.followed.get(target) == Some(&true);
    if !carrier.moved.is_empty() {
        redirect(config, |relative| path::resolve(root, relative).filter(is_moved).map(|target| new_place(&target)));
    }
    let in_place = carrier.in_place.iter().filter_map(|file| Some((path::below(file, root)?.to_owned(), file.clone())));
    in_place.chain(carrier.moved.iter().map(|file| (new_place(file), file.clone()))).collect()
}

/// The variable files in the project that synthesized a stack. The library's command line passes them to Terraform.
pub fn variable_files(workspace: &dyn Workspace, stack_folder: &str) -> Carried {
    let is_project = |folder: &&str| workspace.kind(&path::join(folder, SETTINGS_FILE)).is_some();
    // The stack is at most in `cdktf.out/stacks/NAME`.
    let Some(project) = path::ancestors(stack_folder).take(4).find(is_project) else { return Carried::new() };
    let names = workspace.list(project).into_iter().flatten().filter(|name| is_variable_file_by_default(name));
    names.map(|name| (name.clone(), path::join(project, &name))).collect()
}

/// The library copies an asset to `assets/<logical ID>/<MD5>`.
fn is_asset(place: &str) -> bool {
    let is_hash = |part: &str| part.len() == 32 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    matches!(path::parts(place).collect::<Vec<_>>().as_slice(), [ASSETS_FOLDER, _, hash, ..] if is_hash(hash))
}

struct Carrier<'a> {
    workspace: &'a dyn Workspace,
    root: &'a str,
    in_place: BTreeSet<String>,
    moved: BTreeSet<String>,
    /// Whether each path that the root module names has moved.
    followed: BTreeMap<String, bool>,
    /// The paths that only may be files, and so are not among `followed`.
    walked: BTreeSet<(String, Kind)>,
    /// What each local module mentions.
    children: BTreeMap<String, Rc<[Mention]>>,
    steps: usize,
    /// The local modules that lead to the one being gathered.
    callers: Vec<String>,
    has_given_up: bool,
    computes_paths: bool,
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// All that one mention in the root module leads to.
struct Closure {
    files: BTreeSet<String>,
    modules: BTreeSet<String>,
    /// The root module's mention. Those of other modules are in files that messages cannot show.
    span: Span,
}

impl Carrier<'_> {
    fn is_exhausted(&self) -> bool {
        self.steps > limits::CARRIED_FILES || self.has_given_up
    }

    /// Terraform reads these from its folder without being asked.
    fn read_by_terraform(&mut self, mentions: &mut Vec<Mention>) {
        for name in self.workspace.list(self.root).unwrap_or_default() {
            let file = path::join(self.root, &name);
            if is_variable_file_by_default(&name) {
                let text = input::Room::default().read(self.workspace, &file).unwrap_or_default();
                let read = if name.to_lowercase().ends_with(".json") { json::read } else { hcl::read };
                let mut found = Vec::new();
                mentions::in_body(&read(Default::default(), &text, &mut Vec::new()).body, &mut found);
                mentions.extend(
                    found
                        .into_iter()
                        .filter(|mention| !mention.path.contains(".."))
                        .map(|mention| Mention { kind: Kind::MaybeFile, ..mention }),
                );
                self.in_place.insert(file);
            } else if name == LOCK_FILE {
                self.in_place.insert(file);
            }
        }
    }

    /// A computed path is likely to start with a string that is written somewhere else, such as a variable's default.
    fn follow_folders(&mut self, mentions: &[Mention]) {
        for mention in mentions.iter().filter(|it| it.kind == Kind::MaybeFile && !it.path.contains("..")) {
            let target = path::resolve(self.root, &mention.path);
            if target.is_some_and(|target| self.workspace.kind(&target) == Some(EntryKind::Folder)) {
                self.follow(&Mention { kind: Kind::Path, ..mention.clone() }, false);
            }
        }
    }

    /// `may_move`: the mention is in the root module, where it can be pointed elsewhere.
    fn follow(&mut self, mention: &Mention, may_move: bool) {
        if let Kind::Computed { may_be_absent } = mention.kind {
            self.computes_paths = true;
            if may_be_absent {
                let message = "A path is computed here, and Terraform will not mind if nothing is there: it plans without those files.";
                let remedy = "What the module and its variable files name is copied. Check that this is among it.";
                self.warn(mention.span, message.to_owned(), remedy);
            }
            return;
        }
        if mention.kind == Kind::WorkingFolder {
            let message =
                "A value here is made of the path of the folder that Terraform runs in, and that will be another.";
            let remedy =
                "If it ends up in a resource, the plan changes or replaces that. Write out the value that it has now.";
            return self.warn(mention.span, message.to_owned(), remedy);
        }
        let may_move = may_move && matches!(mention.kind, Kind::ModuleSource | Kind::Read { .. });
        let target = path::resolve(self.root, &mention.path);
        let is_inside = |file: &String| path::below(file, self.root).is_some();
        // State is never copied. `StatePlace` says what to do with it.
        if mention.path.contains(".tfstate") {
            return;
        }
        if !may_move && !target.as_ref().is_some_and(is_inside) {
            if mention.kind != Kind::MaybeFile {
                let message = format!(
                    "{} lies outside the module's folder, and Terraform will run in another folder.",
                    mention.path
                );
                self.warn(
                    mention.span,
                    message,
                    "The path is kept as it is. Make it absolute, or move the files into the module.",
                );
            }
            return;
        }
        let is_loose = matches!(mention.kind, Kind::Path | Kind::MaybeFile);
        if target.as_ref().is_some_and(|target| self.followed.contains_key(target))
            || is_loose && !self.walked.insert((mention.path.clone(), mention.kind))
        {
            return;
        }

        let mut closure = Closure { files: BTreeSet::new(), modules: BTreeSet::new(), span: mention.span };
        self.gather(self.root, mention, &mut closure);
        let moves = !closure.files.iter().all(is_inside);
        if moves {
            let message = format!(
                "{} needs files from outside the module's folder. They are copied to {OUTSIDE}/, and the path follows.",
                mention.path
            );
            let remedy = "If a path.module in there ends up in a resource's argument, the plan will show the new path.";
            self.diagnostics.push(Diagnostic::notice(
                mention.span,
                message,
                if mention.kind == Kind::ModuleSource { remedy } else { "What is read stays the same." },
            ));
        } else {
            // In the stack's folder, Terraform would read the old configuration beside the new one.
            let count = closure.files.len();
            closure
                .files
                .retain(|file| path::parent(file) != self.root || !is_configuration_file(path::file_name(file)));
            if closure.files.len() < count && !mention.path.is_empty() && mention.kind != Kind::MaybeFile {
                self.warn(
                    mention.span,
                    format!("{} is part of this configuration, so it is not copied.", mention.path),
                    "Keep a copy under another name, and refer to that.",
                );
            }
        }
        self.followed.extend(
            target.filter(|_| !closure.files.is_empty() && mention.kind != Kind::Path).map(|target| (target, moves)),
        );
        if moves { &mut self.moved } else { &mut self.in_place }.append(&mut closure.files);
    }

    fn gather(&mut self, folder: &str, mention: &Mention, closure: &mut Closure) {
        let target = path::resolve(folder, &mention.path);
        let found = target.and_then(|target| Some((self.workspace.kind(&target)?, target)));
        match (mention.kind, found) {
            (Kind::ModuleSource, Some((EntryKind::Folder, module))) => self.gather_module(module, closure),
            (Kind::ModuleSource, _) => {
                self.warn(
                    closure.span,
                    format!("The module {} was not supplied.", mention.path),
                    "Put it where the source says, as seen from the stack's folder.",
                );
            }
            (Kind::Path | Kind::MaybeFile, None) if is_asset(&mention.path) => {
                self.warn(
                    closure.span,
                    format!("The asset {} was not supplied.", mention.path),
                    "Synthesize again and convert the stack's whole folder, or put it where the path says.",
                );
            }
            (Kind::Read { must_exist: true }, None) => {
                self.warn(
                    closure.span,
                    format!("The file {} was not supplied.", mention.path),
                    "Put it where the path says, as seen from the stack's folder.",
                );
            }
            (_, None) | (Kind::MaybeFile, Some((EntryKind::Folder, _))) => {}
            (_, Some((_, target))) => self.gather_tree(&target, closure),
        }
    }

    fn gather_module(&mut self, module: String, closure: &mut Closure) {
        if module == self.root || self.callers.contains(&module) {
            let message = format!("The module in {} includes itself.", path::relative(self.root, &module));
            return self.diagnostics.push(Diagnostic::error(closure.span, message, "No module can call its caller."));
        }
        if self.is_exhausted() || !closure.modules.insert(module.clone()) {
            return;
        }
        if self.callers.len() >= limits::MODULE_DEPTH || self.children.len() >= limits::MODULES {
            let (many, deep) = (limits::MODULES, limits::MODULE_DEPTH);
            let message =
                format!("This leads to more than {many} local modules, or to ones nested more than {deep} deep.");
            let remedy = "Look for a module that includes itself through a link.";
            self.diagnostics.push(Diagnostic::error(closure.span, message, remedy));
            self.has_given_up = true;
            return;
        }
        let names =
            self.workspace.list(&module).unwrap_or_default().into_iter().filter(|name| is_configuration_file(name));
        closure.files.extend(names.map(|name| path::join(&module, &name)));
        let read = || {
            input::read_child(self.workspace, &module).declarations.iter().flat_map(mentions::in_declaration).collect()
        };
        self.callers.push(module.clone());
        for mention in Rc::clone(self.children.entry(module.clone()).or_insert_with(read)).iter() {
            match mention.anchor {
                Anchor::Module => self.gather(&module, mention, closure),
                Anchor::Root => self.follow(&Mention { span: closure.span, ..mention.clone() }, false),
            }
        }
        self.callers.pop();
    }

    fn gather_tree(&mut self, top: &str, closure: &mut Closure) {
        let mut pending = vec![top.to_owned()];
        while let Some(entry) = pending.pop().filter(|_| !self.is_exhausted()) {
            // A link to a folder above gives ever new paths, until the file system stops following it.
            let is_endless = path::parts(path::below(&entry, top).unwrap_or_default()).count() > limits::MODULE_DEPTH;
            self.steps += if is_endless { limits::CARRIED_FILES } else { 1 };
            match self.workspace.kind(&entry) {
                Some(EntryKind::File) => drop(closure.files.insert(entry)),
                Some(EntryKind::Folder) => {
                    let names = self.workspace.list(&entry).unwrap_or_default();
                    let is_generated_project = entry != self.root && names.iter().any(|name| name == SETTINGS_FILE);
                    let is_kept = |name: &&String| {
                        !is_generated_project
                            && !matches!(name.as_str(), ".git" | ".terraform" | "cdktf.out")
                            && !name.contains(".tfstate")
                    };
                    pending.extend(names.iter().filter(is_kept).map(|name| path::join(&entry, name)));
                }
                None => {}
            }
        }
    }

    fn warn(&mut self, span: Span, message: String, remedy: &str) {
        self.diagnostics.push(Diagnostic::warning(span, message, remedy));
    }
}

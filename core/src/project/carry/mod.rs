//! Gathers the local modules and files that a configuration needs beside it.
//!
//! Terraform will run in the stack's folder. What lay in the module's folder keeps its place there, so no path
//! changes. What lay above it goes under [`OUTSIDE`], and the module source or file function that names it follows.

mod copies;
mod gather;
mod include;
mod left;
mod mentions;
mod modules;
mod pattern;
mod redirect;
mod search;
mod stored_paths;
mod strings;

use std::collections::{BTreeMap, BTreeSet};

pub use copies::copies;
pub use left::listed;

use super::deployment::{Deployment, Harm};
use crate::config::Config;
use crate::input::{LOCK_FILE, Stack, is_configuration_file, is_variable_file_by_default};
use crate::source::ignored::is_ignored;
use crate::source::{Code, Content, Diagnostic, Workspace, limits, path};
use gather::{Gathered, Moved};
use include::Included;
use modules::Tree;
use redirect::{Redirections, written_source};
use search::Search;

pub const OUTSIDE: &str = "external";

#[derive(Default)]
pub struct Carried {
    /// The workspace path of each file to copy, by its path in the stack's folder.
    pub files: BTreeMap<String, String>,
    /// The workspace paths of those that Git must not add: it does not today, or only a link out of the folder leads to them.
    pub ignored: BTreeSet<String>,
    /// The workspace's folders of which the configuration reads whatever is in them.
    pub folders: BTreeSet<String>,
    /// The workspace's files and folders that are named and not there. A path may have `..` in it.
    pub absent: BTreeSet<String>,
    /// Whether a path now leads to [`OUTSIDE`].
    pub has_moved: bool,
}

/// What a conversion knows about the place where the configuration will run.
#[derive(Clone, Copy, Default)]
pub struct Setting<'a> {
    /// The user's globs. One that starts with `!` says to leave its files.
    pub include: &'a [String],
    pub deployment: Deployment,
    /// The workspace's folder that Terraform will run in, if that is known.
    pub working_folder: Option<&'a str>,
    /// The name of the file that the configuration will be in.
    pub main_file: &'a str,
    /// The module is one that is called, and its `path.module` will be the stack's folder.
    pub is_called: bool,
    /// The workspace is not the user's disk, so a folder that is not in it may exist all the same.
    pub may_lack_files: bool,
}

pub fn carry(
    workspace: &dyn Workspace,
    stack: &Stack,
    config: &mut Config,
    setting: Setting<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Carried {
    let (root, home) = (stack.folder.as_str(), super::home(workspace, stack));
    let mut search = Search::new(workspace, root);
    let tree = Tree::read(&mut search, config, diagnostics);
    let mut gathered = gather::gather(&mut search, &tree, setting, diagnostics);
    let (in_place, moved_modules) = place_modules(workspace, &tree, &mut gathered, setting, diagnostics);
    // A class takes the place of a call, which is in its caller's state.
    let deployment = if setting.is_called { Deployment::Possible } else { setting.deployment };
    diagnostics.extend(stored_paths::find(&tree, &moved_modules, deployment));

    let Gathered { moved, left, mut ignored, folders, .. } = gathered;
    let (mut files, redirections) = place_outside(root, &moved);
    redirections.apply(config);
    files.extend(in_place.into_iter().filter_map(|file| Some((path::below(&file, root)?.to_owned(), file))));
    // Terraform reads these from its folder unasked. The library's command line passes it those of the project.
    for folder in [root, home] {
        let is_read = |name: &String| is_variable_file_by_default(name) || name == LOCK_FILE && folder == root;
        let names = workspace.list(folder).unwrap_or_default().into_iter().filter(is_read);
        files.extend(names.map(|name| (name.clone(), path::join(folder, &name))));
    }
    let included = Included::find(&mut search, home, setting.include, diagnostics);
    ignored.extend(included.linked.iter().cloned());
    files.extend(included.files.iter().map(|place| (place.clone(), path::join(home, place))));

    let sources = BTreeSet::from_iter(files.values().map(String::as_str));
    let is_settled = |place: &str| {
        let is_asset = stack.synthesis.as_ref().is_some_and(|it| it.files.contains_key(place));
        is_asset || included.settles(place) || path::resolve(root, place).is_some_and(|file| sources.contains(&*file))
    };
    diagnostics.extend(left.report(setting.deployment, is_settled));
    // What the user keeps out of Git stays out. The library's own folder is ignored as a whole.
    let assets = stack.synthesis.iter().filter(|it| it.is_evaluated).flat_map(|it| it.files.values());
    let assets = assets.filter_map(|it| if let Content::Copy(source) = it { Some(source) } else { None });
    let own = files.values().filter(|file| stack.synthesis.is_none() || path::below(file, root).is_none());
    let own = own.chain(assets).filter(|file| path::file_name(file) != LOCK_FILE);
    ignored.extend(own.filter(|file| is_ignored(workspace, file, home)).cloned());
    diagnostics.extend(other_variable_files(workspace, home, |file| {
        let is_synthesized =
            file.strip_prefix("files/").is_some_and(|it| stack.synthesis.is_some() && files.contains_key(it));
        is_synthesized || sources.contains(file) || included.settles(file)
    }));
    if search.is_exhausted() || files.len() > limits::CARRIED_FILES {
        let message = format!("This module refers to more than {} files.", limits::CARRIED_FILES);
        let remedy = "Look for a folder that holds far more than it should, or a link to its own parent.";
        diagnostics.push(Diagnostic::error(Code::TooManyFiles, None, message, remedy));
    }
    Carried { files, ignored, folders, absent: search.absent, has_moved: !moved.files.is_empty() }
}

/// The files that keep their places, and the modules whose `path.module` changes. A module goes under [`OUTSIDE`] if it,
/// or anything that it needs, lies outside the root's folder.
fn place_modules(
    workspace: &dyn Workspace,
    tree: &Tree<'_>,
    gathered: &mut Gathered,
    setting: Setting<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> (BTreeSet<String>, BTreeSet<usize>) {
    let root = tree.folder(0);
    for (position, module) in tree.modules.iter().enumerate().skip(1) {
        let names = workspace.list(&module.folder).unwrap_or_default();
        let own = names.iter().filter(|name| is_configuration_file(name)).map(|name| path::join(&module.folder, name));
        gathered.files.entry(position).or_default().extend(own);
    }
    let is_outside = |file: &String| path::below(file, root).is_none();
    let outside = gathered.files.iter().filter(|(module, files)| **module > 0 && files.iter().any(is_outside));
    let callers = |module: usize| Vec::from_iter(tree.calls_of(module).iter().map(|call| call.module));
    let leads_outside = reached(outside.map(|(module, _)| *module), callers);

    let (mut staying, mut moving) = (Vec::new(), Vec::new());
    for (at, called) in tree.calls.iter().take_while(|(at, _)| at.module == 0) {
        let Some(source) = tree.declaration(*at).and_then(|it| it.body.value("source")) else { continue };
        match (called.iter().any(|module| leads_outside.contains(module)), written_source(source)) {
            (false, _) => staying.extend(called),
            (true, Some(written)) => {
                diagnostics.push(gather::is_copied_outside(&written, source.span));
                gathered.moved.sources.insert(written);
                moving.extend(called);
            }
            (true, None) => {
                let message = "This module needs files from outside the folder, and its source cannot follow them.";
                let remedy =
                    "Start the source with the folder that the module is in, as in \"../modules/${var.name}\".";
                diagnostics.push(setting.deployment.risk(
                    Code::ComputedSourceOutsideModule,
                    Harm::Visible,
                    source.span,
                    message,
                    remedy,
                ));
            }
        }
    }
    let [staying, mut moving] = [staying, moving].map(|it| reached(it, |module| tree.called_by(module).collect()));
    let files = |modules: &BTreeSet<usize>| {
        BTreeSet::from_iter(modules.iter().filter_map(|module| gathered.files.get(module)).flatten().cloned())
    };
    let (moved, in_place) = (files(&moving), &files(&staying) | &files(&[0].into()));
    gathered.moved.files.extend(moved);
    moving.extend((0..tree.modules.len()).filter(|_| setting.is_called));
    (in_place, moving)
}

/// These modules, and all that `next` leads to from them.
fn reached(starts: impl IntoIterator<Item = usize>, next: impl Fn(usize) -> Vec<usize>) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(module) = pending.pop() {
        if found.insert(module) {
            pending.extend(next(module));
        }
    }
    found
}

/// Under [`OUTSIDE`], files keep their paths from the one folder that holds them all.
fn place_outside(root: &str, moved: &Moved) -> (BTreeMap<String, String>, Redirections) {
    let targets = Vec::from_iter(moved.sources.iter().chain(&moved.paths).filter_map(|it| path::resolve(root, it)));
    let top = moved.files.iter().chain(&targets).fold(root, |top, file| {
        path::ancestors(top).find(|folder| path::below(file, folder).is_some()).unwrap_or_default()
    });
    let new_place = |target: &str| path::join(OUTSIDE, path::below(target, top).unwrap_or_default());
    let redirected = |written: &BTreeSet<String>| {
        written.iter().filter_map(|it| Some((it.clone(), new_place(&path::resolve(root, it)?)))).collect()
    };
    let redirections = Redirections { sources: redirected(&moved.sources), files: redirected(&moved.paths) };
    (moved.files.iter().map(|file| (new_place(file), file.clone())).collect(), redirections)
}

/// The globs that include each variable file of a stack's own folder, and of the folders just below it.
/// Those that match a glob of `left` are left out.
pub fn variable_file_globs(workspace: &dyn Workspace, stack: &Stack, left: &[String]) -> Vec<String> {
    let home = super::home(workspace, stack);
    // A synthesized stack has those of this folder already.
    let is_carried = |place: &str| {
        is_variable_file_by_default(place) && !place.contains('/')
            || stack.synthesis.is_some() && place.starts_with("files/")
    };
    let places = modules::variable_files(workspace, home).into_iter().map(|file| path::relative(home, &file));
    let is_left = |place: &str| left.iter().any(|glob| fast_glob::glob_match(glob, place));
    places
        .filter(|place| !is_carried(place) && !is_left(place) && !place.contains(['*', '?', '[', '{', '!', '\\']))
        .collect()
}

fn other_variable_files(
    workspace: &dyn Workspace,
    home: &str,
    is_settled: impl Fn(&str) -> bool,
) -> Option<Diagnostic> {
    let is_of_backend =
        |name: &String| name.ends_with(".tfbackend") || name.contains("backend") && name.ends_with(".hcl");
    let names = workspace.list(home).unwrap_or_default();
    let backend_files = names.into_iter().filter(is_of_backend).map(|name| path::join(home, &name));
    let files = modules::variable_files(workspace, home)
        .into_iter()
        .chain(backend_files)
        .map(|file| (path::relative(home, &file), file));
    let left = files.filter(|(place, file)| !is_settled(file) && !is_settled(place)).map(|(place, _)| place);
    let message = format!("These files of settings are not copied: {}.", listed(&BTreeSet::from_iter(left))?);
    let remedy = "Terraform reads them only with -var-file or -backend-config. Give it their paths, or copy them with --include GLOB.";
    Some(Diagnostic::notice(Code::SettingsFileNotCopied, None, message, remedy))
}

//! Decides which modules and files keep their paths, and which go into [`EXTERNAL_FOLDER`].

use std::collections::{BTreeMap, BTreeSet};

use super::file_calls::written_source;
use super::gather::{External, Gathered, external_notice};
use super::options::CarryOptions;
use super::redirect::{EXTERNAL_FOLDER, Redirections};
use super::tree::{ROOT, Tree};
use crate::input::is_configuration_file;
use crate::project::deployment::Harm;
use crate::project::folders::names_in;
use crate::source::{Code, Diagnostic, Workspace, path};

pub struct Placement {
    /// The workspace paths of the files that keep their paths from the root's folder.
    pub staying_files: BTreeSet<String>,
    /// The modules whose `path.module` changes.
    pub moved_modules: BTreeSet<usize>,
}

/// A module is added to `gathered.external` if it, or anything that it needs, is outside the root's folder.
pub fn place_modules(
    workspace: &dyn Workspace,
    root: &str,
    tree: &Tree<'_>,
    gathered: &mut Gathered,
    options: CarryOptions<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Placement {
    for (index, module) in tree.modules.iter().enumerate().skip(1) {
        let names = names_in(workspace, &module.folder).into_iter().filter(|name| is_configuration_file(name));
        gathered.files.entry(index).or_default().extend(names.map(|name| path::join(&module.folder, &name)));
    }
    let is_outside = |file: &String| path::below(file, root).is_none();
    let outside = gathered.files.iter().filter(|(module, files)| **module != ROOT && files.iter().any(is_outside));
    let callers = |module: usize| Vec::from_iter(tree.calls_of(module).iter().map(|call| call.module));
    let leads_outside = reachable(outside.map(|(module, _)| *module), callers);

    let (mut staying, mut moving) = (Vec::new(), Vec::new());
    for (_, call) in tree.calls.iter().take_while(|(at, _)| at.module == ROOT) {
        if !call.modules.iter().any(|module| leads_outside.contains(module)) {
            staying.extend(&call.modules);
        } else if let Some(written) = written_source(&call.source) {
            diagnostics.push(external_notice(&written, call.source.span));
            gathered.external.sources.insert(written);
            moving.extend(&call.modules);
        } else {
            let message = "This module needs files from outside the folder, but its source is computed and cannot be \
                           pointed at the copies.";
            let remedy = "Start the source with the folder that the module is in, as in \"../modules/${var.name}\".";
            let code = Code::ComputedSourceOutsideModule;
            diagnostics.push(options.deployment.risk(code, Harm::Visible, call.source.span, message, remedy));
        }
    }
    let with_descendants = |modules: Vec<usize>| reachable(modules, |module| tree.called_by(module).collect());
    let (mut staying, mut moved_modules) = (with_descendants(staying), with_descendants(moving));
    staying.insert(ROOT);
    let files_of = |modules: &BTreeSet<usize>| {
        BTreeSet::from_iter(modules.iter().filter_map(|module| gathered.files.get(module)).flatten().cloned())
    };
    gathered.external.files.extend(files_of(&moved_modules));
    if options.is_called {
        moved_modules.extend(0..tree.modules.len());
    }
    Placement { staying_files: files_of(&staying), moved_modules }
}

/// These modules, and all modules that `next` leads to from them.
fn reachable(starts: impl IntoIterator<Item = usize>, next: impl Fn(usize) -> Vec<usize>) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(module) = pending.pop() {
        if found.insert(module) {
            pending.extend(next(module));
        }
    }
    found
}

/// Gives the workspace path of each external file by its new path, and the changes that lead there.
///
/// The files keep their paths from the deepest folder that holds them all, so relative paths between them still work.
pub fn place_external(root: &str, external: &External) -> (BTreeMap<String, String>, Redirections) {
    let targets = external.sources.iter().chain(&external.paths).filter_map(|written| path::resolve(root, written));
    let mut common = root;
    for file in external.files.iter().chain(&Vec::from_iter(targets)) {
        // This ends at the top of the workspace, which holds every file.
        while path::below(file, common).is_none() {
            common = path::parent(common);
        }
    }
    let depth = path::parts(common).count();
    let new_path =
        |file: &str| Vec::from_iter([EXTERNAL_FOLDER].into_iter().chain(path::parts(file).skip(depth))).join("/");
    let redirect = |paths: &BTreeSet<String>| {
        paths.iter().filter_map(|written| Some((written.clone(), new_path(&path::resolve(root, written)?)))).collect()
    };
    let redirections = Redirections { sources: redirect(&external.sources), files: redirect(&external.paths) };
    (external.files.iter().map(|file| (new_path(file), file.clone())).collect(), redirections)
}

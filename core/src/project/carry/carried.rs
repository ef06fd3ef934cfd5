//! The steps that find the files to copy for one stack.

use std::collections::{BTreeMap, BTreeSet};

use super::gather::{Gathered, gather};
use super::include::Included;
use super::options::CarryOptions;
use super::placement::{place_external, place_modules};
use super::read_tree::read_tree;
use super::redirect::Redirections;
use super::search::Search;
use super::{stored_paths, variable_files};
use crate::config::Config;
use crate::input::{LOCK_FILE, Stack, is_variable_file_by_default};
use crate::project::deployment::Deployment;
use crate::project::folders::{names_in, source_folder};
use crate::project::output_file::copied_file;
use crate::source::ignored::is_ignored;
use crate::source::{Code, Diagnostic, Workspace, limits, path};

pub struct Carried {
    /// The workspace path of each file to copy, by its path in the stack's folder.
    pub files: BTreeMap<String, String>,
    /// The changes that make the configuration find the files from outside its folder.
    pub redirections: Redirections,
    /// The workspace paths of the files that Git must not add. Git ignores such a file today, or a resource writes it,
    /// or only a link out of the folder leads to it.
    pub ignored: BTreeSet<String>,
    /// The workspace's folders in which the configuration reads everything.
    pub folders: BTreeSet<String>,
    /// The files and folders that the configuration names but that the workspace lacks. A path may contain `..`.
    pub absent: BTreeSet<String>,
    /// Whether any file goes into the folder for external files.
    pub has_external_files: bool,
}

pub fn carry(
    workspace: &dyn Workspace,
    stack: &Stack,
    config: &Config,
    options: CarryOptions<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Carried {
    let (root, source_folder) = (stack.folder.as_str(), source_folder(workspace, stack));
    let mut search = Search::new(workspace, root);
    let tree = read_tree(&mut search, config, diagnostics);
    let mut gathered = gather(&mut search, &tree, options, diagnostics);
    let placement = place_modules(workspace, root, &tree, &mut gathered, options, diagnostics);
    // A class replaces a module call, whose resources may be in the state of the caller.
    let deployment = if options.is_called { Deployment::Possible } else { options.deployment };
    diagnostics.extend(stored_paths::find(&tree, &placement.moved_modules, deployment));

    let Gathered { external, omitted, mut ignored, folders, .. } = gathered;
    let (mut files, redirections) = place_external(root, &external);
    // A module that keeps its place has only files inside the root's folder.
    files.extend(
        placement.staying_files.into_iter().filter_map(|file| Some((path::below(&file, root)?.to_owned(), file))),
    );
    files.extend(implicit_files(workspace, root, source_folder));
    let included = Included::find(&mut search, source_folder, options.include, diagnostics);
    ignored.extend(included.linked.iter().cloned());
    files.extend(included.files.iter().map(|file| (file.clone(), path::join(source_folder, file))));
    ignored.extend(ignored_today(workspace, stack, source_folder, &files).cloned());

    let copied = BTreeSet::from_iter(files.values().map(String::as_str));
    diagnostics.extend(omitted.report(options.deployment, |relative| {
        let is_asset = stack.synthesis.as_ref().is_some_and(|synthesis| synthesis.files.contains_key(relative));
        is_asset
            || included.covers(relative)
            || path::resolve(root, relative).is_some_and(|file| copied.contains(&*file))
    }));
    diagnostics.extend(variable_files::report_omitted(workspace, source_folder, |file| {
        let is_synthesized =
            stack.synthesis.is_some() && file.strip_prefix("files/").is_some_and(|rest| files.contains_key(rest));
        is_synthesized || copied.contains(file) || included.covers(file)
    }));
    if search.is_exhausted() || files.len() > limits::CARRIED_FILES {
        let message = format!("This module refers to more than {} files.", limits::CARRIED_FILES);
        let remedy = "Look for a folder that holds far more than it should, or a link to its own parent.";
        diagnostics.push(Diagnostic::error(Code::TooManyFiles, None, message, remedy));
    }
    let has_external_files = !external.files.is_empty();
    Carried { files, redirections, ignored, folders, absent: search.absent, has_external_files }
}

/// The name and the workspace path of each file that Terraform reads although nothing names it. The library's command
/// line also passes it the variable files of the project.
fn implicit_files(workspace: &dyn Workspace, root: &str, source_folder: &str) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for folder in [root, source_folder] {
        let is_read = |name: &String| is_variable_file_by_default(name) || name == LOCK_FILE && folder == root;
        let names = names_in(workspace, folder).into_iter().filter(is_read);
        files.extend(names.map(|name| (name.clone(), path::join(folder, &name))));
    }
    files
}

/// The copied files that the user keeps out of Git. A synthesized stack's folder does not count, since all of it is
/// ignored.
fn ignored_today<'a>(
    workspace: &'a dyn Workspace,
    stack: &'a Stack,
    source_folder: &'a str,
    files: &'a BTreeMap<String, String>,
) -> impl Iterator<Item = &'a String> {
    let evaluated = stack.synthesis.iter().filter(|synthesis| synthesis.is_evaluated);
    let assets = evaluated.flat_map(|synthesis| synthesis.files.values()).filter_map(copied_file);
    let own = files.values().filter(|file| stack.synthesis.is_none() || path::below(file, &stack.folder).is_none());
    own.chain(assets)
        .filter(move |file| path::file_name(file) != LOCK_FILE && is_ignored(workspace, file, source_folder))
}

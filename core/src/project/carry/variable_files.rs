//! The variable files and backend settings of a stack, whether or not Terraform reads them by default.

use std::collections::{BTreeMap, BTreeSet};

use crate::config::Expr;
use crate::hcl;
use crate::input::{self, Stack, holds_module, is_variable_file, is_variable_file_by_default};
use crate::project::file_list::file_list;
use crate::project::folders::{names_in, source_folder};
use crate::source::{Code, Diagnostic, EntryKind, Span, Workspace, path};

/// The globs that include each variable file in a stack's source folder, and in the folders directly below it.
/// A file that matches a glob in `excluded` is left out.
pub fn variable_file_globs(workspace: &dyn Workspace, stack: &Stack, excluded: &[String]) -> Vec<String> {
    let folder = source_folder(workspace, stack);
    // A synthesized stack already has the files of `files/`.
    let is_copied_anyway = |file: &str| {
        is_variable_file_by_default(file) && !file.contains('/')
            || stack.synthesis.is_some() && file.starts_with("files/")
    };
    let is_excluded = |file: &str| excluded.iter().any(|glob| fast_glob::glob_match(glob, file));
    let files = find(workspace, folder).into_iter().map(|file| path::relative(folder, &file));
    files
        .filter(|file| !is_copied_anyway(file) && !is_excluded(file) && !file.contains(['*', '?', '[', '{', '!', '\\']))
        .collect()
}

/// Names the files that are not copied. `is_handled` is asked with a file's workspace path, and with its path from
/// `folder`.
pub fn report_omitted(
    workspace: &dyn Workspace,
    folder: &str,
    is_handled: impl Fn(&str) -> bool,
) -> Option<Diagnostic> {
    let configures_backend =
        |name: &String| name.ends_with(".tfbackend") || name.contains("backend") && name.ends_with(".hcl");
    let backend_files =
        names_in(workspace, folder).into_iter().filter(configures_backend).map(|name| path::join(folder, &name));
    let files = find(workspace, folder).into_iter().chain(backend_files).filter(|file| !is_handled(file));
    let omitted = files.map(|file| path::relative(folder, &file)).filter(|relative| !is_handled(relative));
    let message = format!(
        "These variable files or backend settings are not copied: {}.",
        file_list(&BTreeSet::from_iter(omitted))?
    );
    let remedy = "Terraform reads them only with -var-file or -backend-config. Give it their paths, or copy them with --include GLOB.";
    Some(Diagnostic::notice(Code::SettingsFileNotCopied, None, message, remedy))
}

/// Every value that a variable file gives, by the variable's name. A file that cannot be read gives none.
pub fn values(workspace: &dyn Workspace, root: &str) -> BTreeMap<String, Vec<Expr>> {
    let (mut values, mut room) = (BTreeMap::<_, Vec<_>>::new(), input::ModuleBudget::default());
    let mut add = |name: &str, value: &Expr| values.entry(name.to_owned()).or_default().push(value.clone());
    for file in find(workspace, root) {
        let Ok(text) = room.read(workspace, &file) else { continue };
        if !file.to_lowercase().ends_with(".json") {
            let body = hcl::read(Default::default(), &text, &mut Vec::new()).body;
            body.attributes().for_each(|attribute| add(&attribute.name, &attribute.value));
        } else if let Ok(object) = hcl::read_expression(text.trim(), Span::default()) {
            // A JSON object is also an HCL expression.
            let entries = object.as_entries().into_iter().flatten();
            entries
                .filter_map(|entry| Some((entry.key.as_text()?, &entry.value)))
                .for_each(|(name, value)| add(name, value));
        }
    }
    values
}

/// The variable files in a folder, and in the folders directly below it that hold no module.
fn find(workspace: &dyn Workspace, root: &str) -> Vec<String> {
    let entries =
        |folder: &str| Vec::from_iter(names_in(workspace, folder).iter().map(|name| path::join(folder, name)));
    let own = entries(root);
    let folders =
        own.iter().filter(|entry| workspace.kind(entry) == Some(EntryKind::Folder) && !holds_module(workspace, entry));
    let below: Vec<String> = folders.flat_map(|folder| entries(folder)).collect();
    own.into_iter().chain(below).filter(|file| is_variable_file(path::file_name(file))).collect()
}

//! The `.gitignore` of an output folder.

use std::collections::BTreeSet;

use super::archive::{is_archive, is_archive_with_secrets};
use super::file_list::file_list;
use super::output_file::OutputFile;
use super::overwrite::RECORD_FILE;
use crate::input::{is_configuration_file, is_variable_file};
use crate::source::ignored::IGNORE_FILE;
use crate::source::private::{self, is_private, is_state_name};
use crate::source::{Code, Content, Diagnostic, Workspace, limits, path};

const SECRETS: &str = "\
# States, plans and variable files often hold secrets.
*.tfstate
*.tfstate.*
*.backup
*.tfvars
*.tfvars.json
tfplan
.terraform/
";

/// Gives the `.gitignore` for one folder of a result, and a notice if it ignores files that the configuration needs.
///
/// The file starts with `extra_lines`. `ignored` has the workspace paths of files that Git must not add, whatever they
/// hold.
pub fn gitignore(
    workspace: &dyn Workspace,
    folder: &str,
    files: &[OutputFile],
    extra_lines: &str,
    ignored: &BTreeSet<String>,
) -> (OutputFile, Option<Diagnostic>) {
    let private = private_paths(workspace, folder, files, ignored);
    let notice = file_list(&private).map(|list| {
        let message = format!("These files are copied, but Git ignores them because they may hold secrets: {list}.");
        let remedy = "If Terraform also runs on another machine, copy them there yourself.";
        Diagnostic::notice(Code::SecretFileCopied, None, message, remedy)
    });
    let content = Content::Text(text(extra_lines, &private));
    (OutputFile { path: path::join(folder, IGNORE_FILE), content }, notice)
}

/// The files and folders that need a line of their own, relative to `folder`.
fn private_paths<'a>(
    workspace: &dyn Workspace,
    folder: &str,
    files: &'a [OutputFile],
    ignored: &BTreeSet<String>,
) -> BTreeSet<&'a str> {
    let needs_line = |file: &OutputFile| !is_always_ignored(&file.path) && holds_secrets(file, workspace, ignored);
    let own_line = |file: &'a OutputFile| path::below(&file.path, folder).filter(|_| needs_line(file));
    let mut private = BTreeSet::from_iter(files.iter().filter_map(own_line));
    // A line with "!" in a copied .gitignore overrides our lines, unless we ignore its whole folder.
    for copied in files.iter().filter(|file| path::file_name(&file.path) == IGNORE_FILE) {
        let (subfolder, Content::Copy(source)) = (path::parent(&copied.path), &copied.content) else { continue };
        let Some(relative) = path::below(subfolder, folder).filter(|relative| !relative.is_empty()) else { continue };
        let may_override = workspace.read(source, limits::MODULE_BYTES).is_ok_and(|bytes| bytes.contains(&b'!'));
        let mut inside = files.iter().filter(|file| path::below(&file.path, subfolder).is_some());
        if may_override && inside.any(|file| holds_secrets(file, workspace, ignored)) {
            private.insert(relative);
        }
    }
    private
}

fn text(extra_lines: &str, private: &BTreeSet<&str>) -> String {
    let mut text = format!("{extra_lines}/{RECORD_FILE}\n\n{SECRETS}");
    text +=
        if private.is_empty() { "" } else { "\n# The configuration needs these files, and they may hold secrets.\n" };
    text.extend(private.iter().map(|file| format!("/{}\n", escaped(file))));
    text
}

/// The line for a state that does not exist yet, unless another line covers it. `glob` may contain `*`.
pub fn state_line(glob: &str) -> Option<String> {
    let is_covered = is_always_ignored(glob) || glob.starts_with("cdktf.out/");
    (!is_covered).then(|| format!("/{}\n", Vec::from_iter(glob.split('*').map(escaped)).join("*")))
}

fn escaped(file: &str) -> String {
    let escape = |character: char| match character {
        '\n' | '\r' => "?".to_owned(),
        '*' | '?' | '[' | ']' | '\\' | ' ' => format!("\\{character}"),
        _ => character.to_string(),
    };
    file.chars().map(escape).collect()
}

/// Whether one of the usual lines covers the file.
fn is_always_ignored(file: &str) -> bool {
    let endings = [".tfstate", ".tfvars", ".tfvars.json"];
    endings.iter().any(|ending| file.ends_with(ending))
        || path::parts(file).any(|part| part.contains(".tfstate.") || part == ".terraform")
}

fn holds_secrets(file: &OutputFile, workspace: &dyn Workspace, ignored: &BTreeSet<String>) -> bool {
    let name = path::file_name(&file.path);
    let read = |source: &str| {
        let opening = workspace.read(source, private::OPENING_BYTES).unwrap_or_default();
        if is_archive(&opening) { workspace.read(source, limits::ASSET_BYTES).unwrap_or(opening) } else { opening }
    };
    let is_secret = |bytes: &[u8]| is_private(name, bytes) || is_archive_with_secrets(bytes);
    match &file.content {
        _ if is_configuration_file(name) => false,
        _ if is_variable_file(name) || is_state_name(name) => true,
        Content::Text(text) => is_secret(text.as_bytes()),
        Content::Bytes(bytes) => is_secret(bytes),
        Content::Copy(source) => {
            ignored.contains(source)
                || is_private(&workspace.follow_links(source), b"PUBLIC KEY")
                || is_secret(&read(source))
        }
    }
}

//! The `.gitignore` of an output folder.

use std::collections::BTreeSet;

use super::OutputFile;
use super::archive::{is_archive, is_archive_with_secrets};
use super::overwrite::RECORD_FILE;
use crate::input::{is_configuration_file, is_variable_file};
use crate::source::private::{self, is_private, is_state_name};
use crate::source::{Content, Workspace, limits, path};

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

/// `own` has more lines. `private` has the paths of more files that Git must not add.
pub fn text(own: &str, private: &BTreeSet<&str>) -> String {
    let mut text = format!("{own}/{RECORD_FILE}\n\n{SECRETS}");
    text +=
        if private.is_empty() { "" } else { "\n# The configuration needs these files, and they may hold secrets.\n" };
    text.extend(private.iter().map(|file| format!("/{}\n", escaped(file))));
    text
}

/// The line for a state that does not exist yet, unless another covers it. `glob` may have `*` in it.
pub fn state_line(glob: &str) -> Option<String> {
    let is_covered = is_always_ignored(glob) || glob.starts_with("cdktf.out/");
    (!is_covered).then(|| format!("/{}\n", Vec::from_iter(glob.split('*').map(escaped)).join("*")))
}

fn escaped(file: &str) -> String {
    let escape = |letter: char| match letter {
        '\n' | '\r' => "?".to_owned(),
        '*' | '?' | '[' | ']' | '\\' | ' ' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    file.chars().map(escape).collect()
}

/// Whether one of the usual lines covers the file.
pub fn is_always_ignored(file: &str) -> bool {
    let endings = [".tfstate", ".tfvars", ".tfvars.json"];
    endings.iter().any(|it| file.ends_with(it))
        || path::parts(file).any(|it| it.contains(".tfstate.") || it == ".terraform")
}

/// `ignored` has the workspace's files that Git must not add, whatever they hold.
pub fn holds_secrets(file: &OutputFile, workspace: &dyn Workspace, ignored: &BTreeSet<String>) -> bool {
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

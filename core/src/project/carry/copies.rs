//! Turns the files to copy into files of the output.

use std::collections::{BTreeMap, BTreeSet};

use crate::input::{is_configuration_file, is_variable_file_by_default, unusual_case, usual_name};
use crate::source::{Content, Diagnostic, Overlay, Workspace, decode, limits, path, without_fence};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// `carried` has the workspace path of each file by its new path. A file that Terraform must parse gets a name and an
/// encoding that Terraform accepts.
pub fn copies(
    workspace: &Overlay<'_>,
    carried: &BTreeMap<String, String>,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<String, Content> {
    let module_folders =
        BTreeSet::from_iter(carried.keys().filter(|file| is_usual_configuration(file)).map(|file| path::parent(file)));
    let copy = |(file, source): (&String, &String)| {
        let (folder, name) = (path::parent(file), path::file_name(file));
        if !is_configuration_file(name) && !is_variable_file_by_default(name) {
            return (file.clone(), workspace.content(source));
        }
        let renamed = Some(path::join(folder, &usual_name(name))).filter(|usual| !carried.contains_key(usual));
        if renamed.is_some() && (is_variable_file_by_default(name) || module_folders.contains(folder)) {
            diagnostics.push(unusual_case(file).fatal_for_deployment());
        }
        let content = cleaned_text(workspace, source).map_or_else(|| workspace.content(source), Content::Text);
        (renamed.unwrap_or_else(|| file.clone()), content)
    };
    carried.iter().map(copy).collect()
}

/// The file's text in UTF-8 and without a Markdown fence, if that differs from the file.
fn cleaned_text(workspace: &Overlay<'_>, file: &str) -> Option<String> {
    let bytes = workspace.read(file, limits::MODULE_BYTES).ok().filter(|bytes| bytes.len() <= limits::MODULE_BYTES)?;
    // Terraform accepts a byte order mark.
    let original = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
    decode(&bytes).map(without_fence).filter(|text| text.as_bytes() != original)
}

fn is_usual_configuration(file: &str) -> bool {
    let name = path::file_name(file);
    is_configuration_file(name) && usual_name(name) == name
}

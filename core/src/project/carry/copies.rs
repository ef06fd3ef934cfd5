//! What the carried files become in the output.

use std::collections::{BTreeMap, BTreeSet};

use crate::input::{is_configuration_file, is_variable_file_by_default, unusual_case, usual_name};
use crate::source::{Content, Diagnostic, Overlay, Workspace, decode, limits, path, without_fence};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A file that Terraform is to read gets a name and a text that it can read.
pub fn copies(
    workspace: &Overlay<'_>,
    carried: &BTreeMap<String, String>,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<String, Content> {
    let folders =
        BTreeSet::from_iter(carried.keys().filter(|it| is_usual_configuration(it)).map(|it| path::parent(it)));
    let copy = |(place, source): (&String, &String)| {
        let name = path::file_name(place);
        if !is_configuration_file(name) && !is_variable_file_by_default(name) {
            return (place.clone(), workspace.content(source));
        }
        let bytes = workspace.read(source, limits::MODULE_BYTES).unwrap_or_default();
        // Terraform does not mind a byte order mark.
        let is_new = |text: &String| {
            bytes.len() <= limits::MODULE_BYTES
                && text.as_bytes() != bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes)
        };
        let cleaned = decode(&bytes).map(without_fence).filter(is_new);
        let usual = Some(path::join(path::parent(place), &usual_name(name))).filter(|it| !carried.contains_key(it));
        if usual.is_some() && (is_variable_file_by_default(name) || folders.contains(path::parent(place))) {
            diagnostics.push(unusual_case(place).harming_deployment());
        }
        (usual.unwrap_or_else(|| place.clone()), cleaned.map_or_else(|| workspace.content(source), Content::Text))
    };
    carried.iter().map(copy).collect()
}

fn is_usual_configuration(file: &str) -> bool {
    let name = path::file_name(file);
    is_configuration_file(name) && usual_name(name) == name
}

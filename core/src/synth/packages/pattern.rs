//! Small patterns for the paths of manifests.

use crate::source::{Workspace, path};

/// The paths below a folder that match a pattern.
pub fn matching(workspace: &dyn Workspace, folder: &str, pattern: &str) -> Vec<String> {
    path::parts(pattern).fold(vec![folder.to_owned()], |folders, wanted| {
        let inside = |folder: String| {
            let names = match wanted.contains('*') {
                true => workspace.list(&folder).unwrap_or_default(),
                false => wanted.split('|').map(str::to_owned).collect(),
            };
            let places = names.into_iter().filter(|name| is_match(wanted, name));
            places.map(move |name| path::join(&folder, &name)).filter(|place| workspace.kind(place).is_some())
        };
        folders.into_iter().flat_map(inside).collect()
    })
}

/// Matches one part of a pattern: names with `|` between them, each with at most one `*`. A glob library would add to
/// the page's first download.
pub fn is_match(wanted: &str, name: &str) -> bool {
    wanted.split('|').any(|wanted| match wanted.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == wanted,
    })
}

//! The files that the user keeps out of Git.

use super::{Workspace, decode, limits, path};

pub const IGNORE_FILE: &str = ".gitignore";

/// Only the part of the path below `folder` counts, since all of an input may lie in a folder that is ignored.
pub fn is_ignored(workspace: &dyn Workspace, file: &str, folder: &str) -> bool {
    let is_top = |place: &str| workspace.kind(&path::join(place, ".git")).is_some();
    let above = Vec::from_iter(path::ancestors(path::parent(file)));
    // Outside a repository, the rules start in `folder`.
    let top = above
        .iter()
        .position(|it| is_top(it))
        .or_else(|| above.iter().position(|it| path::below(folder, it).is_some()));
    let rules_of = |place: &&str| {
        let rules = path::join(place, IGNORE_FILE);
        let bytes = workspace.kind(&rules).and_then(|_| workspace.read(&rules, limits::MODULE_BYTES).ok())?;
        Some(((*place).to_owned(), decode(&bytes)?))
    };
    let lists = Vec::from_iter(above.iter().take(top.unwrap_or_default() + 1).filter_map(rules_of));
    path::ancestors(file).take_while(|place| path::below(folder, place).is_none()).any(|place| {
        // The nearest list wins, and in it the last line.
        let verdict = |(home, text): &(String, String)| {
            let rest = path::below(place, home).filter(|rest| !rest.is_empty())?;
            text.lines().rev().find_map(|line| verdict(line, rest, place != file))
        };
        lists.iter().find_map(verdict) == Some(true)
    })
}

/// `None` if the line says nothing about this path.
fn verdict(line: &str, place: &str, is_folder: bool) -> Option<bool> {
    let line = Some(line.trim_end()).filter(|line| !line.is_empty() && !line.starts_with('#'))?;
    let (pattern, ignores) = line.strip_prefix('!').map_or((line, true), |rest| (rest, false));
    let pattern = pattern.strip_suffix('/').map_or(Some(pattern), |rest| is_folder.then_some(rest))?;
    let subject = if pattern.contains('/') { place } else { path::file_name(place) };
    fast_glob::glob_match(pattern.trim_start_matches('/').replace('{', "\\{"), subject).then_some(ignores)
}

#[cfg(test)]
mod tests {
    use super::is_ignored;
    use crate::source::MemoryWorkspace;

    #[test]
    fn the_rules_of_the_repository_hold_below_the_folder() {
        let workspace = MemoryWorkspace::from_iter([
            ("repo/.git/HEAD", ""),
            ("repo/.gitignore", "work/\r\n# a.txt\r\n*.yaml\r\nkeys/\r\n/token"),
            ("repo/work/.gitignore", "!public.yaml\n/own"),
        ]);
        let is = |file: &&str| is_ignored(&workspace, &format!("repo/work/{file}"), "repo/work");
        assert!(["a.yaml", "b/keys/a", "own"].iter().all(is));
        assert!(!["a.txt", "public.yaml", "keys", "token", "b/own"].iter().any(is));
    }
}

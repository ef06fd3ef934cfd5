//! The files that the user keeps out of Git.

use super::{Workspace, decode, limits, path};

pub const IGNORE_FILE: &str = ".gitignore";

/// Only the part of the path below `folder` counts, because the whole input may lie in a folder that Git ignores.
pub fn is_ignored(workspace: &dyn Workspace, file: &str, folder: &str) -> bool {
    let lists = ignore_files(workspace, file, folder);
    path::ancestors(file).take_while(|place| path::below(folder, place).is_none()).any(|place| {
        // The nearest file wins, and within it the last line.
        let decision = |(home, text): &(&str, String)| {
            let rest = path::below(place, home).filter(|rest| !rest.is_empty())?;
            text.lines().rev().find_map(|line| rule_ignores(line, rest, place != file))
        };
        lists.iter().find_map(decision) == Some(true)
    })
}

/// The folder and the text of each ignore file that applies to `file`, the nearest first.
fn ignore_files<'a>(workspace: &dyn Workspace, file: &'a str, folder: &str) -> Vec<(&'a str, String)> {
    let above = Vec::from_iter(path::ancestors(path::parent(file)));
    let repository = above.iter().position(|place| workspace.kind(&path::join(place, ".git")).is_some());
    // Outside a repository, the rules start in `folder`.
    let top = repository.or_else(|| above.iter().position(|place| path::below(folder, place).is_some()));
    let read = |place: &'a str| {
        let rules = path::join(place, IGNORE_FILE);
        let bytes = workspace.kind(&rules).and_then(|_| workspace.read(&rules, limits::MODULE_BYTES).ok())?;
        Some((place, decode(&bytes)?))
    };
    above.into_iter().take(top.map_or(usize::MAX, |top| top + 1)).filter_map(read).collect()
}

/// Whether a line ignores the path or includes it again. It is `None` if the line does not match.
fn rule_ignores(line: &str, place: &str, is_folder: bool) -> Option<bool> {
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

//! The files that the user includes or excludes with `--include`.

use std::collections::BTreeSet;

use super::search::{Caution, Search};
use crate::input::is_configuration_file;
use crate::source::private::is_state_name;
use crate::source::{Code, Diagnostic, path};

#[derive(Default)]
pub struct Included {
    /// The paths are relative to the folder that is converted.
    pub files: BTreeSet<String>,
    /// The workspace paths of the files that only a link out of the folder leads to.
    pub linked: BTreeSet<String>,
    excluded: Vec<String>,
}

impl Included {
    pub fn find(search: &mut Search<'_>, folder: &str, globs: &[String], diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut included = Self::default();
        for given in globs {
            if let Some(glob) = given.strip_prefix('!') {
                included.excluded.extend(with_contents(glob));
                continue;
            }
            let found = with_contents(given).map(|glob| search.through_links(folder, &glob)).concat();
            let mut is_used = false;
            for file in found {
                let relative = path::relative(folder, &file.file);
                // The new configuration replaces the old one, and `project::state` handles the states.
                if !is_state_name(&relative) && (relative.contains('/') || !is_configuration_file(&relative)) {
                    included.linked.extend((file.caution == Some(Caution::Linked)).then_some(file.file));
                    included.files.insert(relative);
                    is_used = true;
                }
            }
            if !is_used {
                let message = format!("There is no file to include for {given:?}.");
                let remedy = "Write the path relative to the folder that is converted. A state cannot be included.";
                diagnostics.push(Diagnostic::warning(Code::UnmatchedInclude, None, message, remedy));
            }
        }
        // An exclusion wins, unless another glob is the file's exact path.
        let is_named = |relative: &String| globs.iter().any(|glob| glob.trim_start_matches("./") == relative);
        let Self { files, excluded, .. } = &mut included;
        files.retain(|relative| {
            is_named(relative) || !excluded.iter().any(|glob| *glob != "**" && fast_glob::glob_match(glob, relative))
        });
        included
    }

    /// Whether the user has included or excluded this file or folder.
    pub fn covers(&self, relative: &str) -> bool {
        let relative = relative.trim_end_matches('/');
        let first_below = self.files.range(format!("{relative}/")..).next();
        self.files.contains(relative)
            || first_below.is_some_and(|file| path::below(file, relative).is_some())
            || self.excluded.iter().any(|glob| fast_glob::glob_match(glob, relative))
    }
}

/// A glob that matches a folder stands for all that is in it.
fn with_contents(glob: &str) -> [String; 2] {
    let glob = glob.trim_start_matches("./").trim_end_matches('/');
    [glob.to_owned(), if glob.ends_with("**") { glob.to_owned() } else { format!("{glob}/**") }]
}

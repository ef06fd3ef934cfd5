//! The files that the user names, to be copied or to be left.

use std::collections::BTreeSet;

use super::search::{Caution, Search};
use crate::input::is_configuration_file;
use crate::source::private::is_state_name;
use crate::source::{Code, Diagnostic, path};

#[derive(Default)]
pub struct Included {
    /// Paths from the folder that was converted.
    pub files: BTreeSet<String>,
    /// The workspace paths of those that only a link out of the folder leads to.
    pub linked: BTreeSet<String>,
    left: Vec<String>,
}

impl Included {
    pub fn find(search: &mut Search<'_>, home: &str, globs: &[String], diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut included = Self::default();
        for given in globs {
            if let Some(glob) = given.strip_prefix('!') {
                included.left.extend(with_contents(glob));
                continue;
            }
            let found = with_contents(given).map(|glob| search.through_links(home, &glob)).concat();
            let mut is_used = false;
            for file in found {
                let place = path::relative(home, &file.file);
                // The new configuration takes the place of the old one, and `state` sees to the states.
                if !is_state_name(&place) && (place.contains('/') || !is_configuration_file(&place)) {
                    included.linked.extend((file.caution == Some(Caution::Linked)).then_some(file.file));
                    included.files.insert(place);
                    is_used = true;
                }
            }
            if !is_used {
                let message = format!("There is no file to include for {given:?}.");
                let remedy = "Write the path from the folder that is converted. A state cannot be included.";
                diagnostics.push(Diagnostic::warning(Code::UnmatchedInclude, None, message, remedy));
            }
        }
        // `!` wins, unless the file is named in full.
        let is_named = |place: &String| globs.iter().any(|it| it.trim_start_matches("./") == place);
        let Self { files, left, .. } = &mut included;
        files.retain(|place| {
            is_named(place) || !left.iter().any(|glob| *glob != "**" && fast_glob::glob_match(glob, place))
        });
        included
    }

    /// Whether the user has said what to do with this file or folder.
    pub fn settles(&self, place: &str) -> bool {
        let place = place.trim_end_matches('/');
        let first_below = self.files.range(format!("{place}/")..).next();
        self.files.contains(place)
            || first_below.is_some_and(|file| path::below(file, place).is_some())
            || self.left.iter().any(|glob| fast_glob::glob_match(glob, place))
    }
}

/// A glob that matches a folder stands for all that is in it.
fn with_contents(glob: &str) -> [String; 2] {
    let glob = glob.trim_start_matches("./").trim_end_matches('/');
    [glob.to_owned(), if glob.ends_with("**") { glob.to_owned() } else { format!("{glob}/**") }]
}

//! What applying green's arguments does to one running resource.

use std::collections::BTreeSet;

use crate::catalog::{self, Forcing};
use crate::migrate::inventory::{Instance, PerInstance};
use crate::migrate::plan::Replacement;
use crate::migrate::values::first_step;

/// The effect on each instance of green.
pub type Effects = PerInstance<Effect>;

#[derive(Default, Clone)]
pub struct Effect {
    /// The paths of the arguments that may change.
    pub arguments: BTreeSet<String>,
    /// The paths among them that may force a replacement.
    pub forcing: BTreeSet<String>,
    /// The instances of green whose own replacement changes one of the forcing arguments.
    pub causes: BTreeSet<usize>,
    pub replacement: Replacement,
    /// The user chose to keep the running resource, so the forcing arguments are ignored.
    pub is_ignored: bool,
}

impl Effect {
    /// Records that an argument may change. `likelihood` is how likely that change is, and limits the replacement.
    pub(super) fn add(&mut self, instance: &Instance, path: &str, likelihood: Replacement) {
        let if_changed = match catalog::forcing(&instance.type_name, path) {
            _ if path == "lifecycle.replace_triggered_by" => Replacement::Likely,
            _ if path.starts_with("tags") || path == "count" => Replacement::No,
            Some(Forcing::Always) => Replacement::Likely,
            Some(Forcing::Sometimes) => Replacement::Possible,
            Some(Forcing::Never) => Replacement::No,
            None if instance.setting("name") == Some(path) => Replacement::Possible,
            None => Replacement::Unknown,
        };
        let replacement = if_changed.min(likelihood);
        self.arguments.insert(path.to_owned());
        if replacement > Replacement::Unknown {
            self.forcing.insert(path.to_owned());
        }
        self.replacement = self.replacement.max(replacement);
    }

    /// The top-level arguments that may change. `verify` and `ignore_changes` use these names.
    pub fn attributes(&self) -> Vec<String> {
        BTreeSet::from_iter(self.arguments.iter().map(|path| first_step(path).to_owned())).into_iter().collect()
    }
}

/// Whether the change at `path` removes a replica, which deletes that copy of the data.
pub fn drops_replica(blue: &Instance, green: &Instance, path: &str) -> bool {
    let Some(block) = green.setting("replicas").filter(|block| *block == first_step(path)) else { return false };
    let [old, new] = [blue, green].map(|side| BTreeSet::from_iter(side.texts(&format!("{block}.region_name"))));
    !old.is_subset(&new)
}

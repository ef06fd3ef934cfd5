//! A stack name, an address or a path may contain an environment value. Such names are never saved or shared.

use twinform_core::api::{Environment, path};

use super::{Choices, File, Origin, Workspace};
use crate::protocol::is_reserved;

/// A shorter value appears in many names by chance, and is not a secret.
const SHORTEST_VALUE: usize = 4;

impl Workspace {
    pub fn change_environment(&mut self, change: impl FnOnce(&mut Environment)) {
        let mut names = Vec::new();
        let earlier =
            self.done.iter().chain(&self.undone).flat_map(|step| &step.choices).map(|earlier| &earlier.choices);
        for choices in self.other_choices.values().map(|(choices, _)| choices).chain(earlier).chain([&self.choices]) {
            choices.clone().drop_names(&mut |name| {
                names.extend(self.is_private_name(name).then(|| name.to_owned()));
                false
            });
        }
        self.private_names = names;
        change(&mut self.environment);
    }

    /// Programs often change the case of a value and its separators, so those do not count.
    pub(super) fn is_private_name(&self, name: &str) -> bool {
        let plain = |text: &str| text.to_ascii_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
        let mut values = self.environment.given.values().flatten().map(|value| plain(value));
        self.private_names.iter().any(|private| private == name)
            || values.any(|value| value.len() >= SHORTEST_VALUE && plain(name).contains(&value))
    }

    pub(super) fn public_choices(&self, choices: &Choices) -> Choices {
        let mut choices = choices.clone();
        choices.drop_names(&mut |name| self.is_private_name(name));
        choices
    }

    /// A copy without private names, or `None` if there is nothing that can be saved.
    pub(super) fn storable(&self) -> Option<Self> {
        if self.has_private_paths {
            return self.public_files_only();
        }
        let mut stored = Self { choices: self.public_choices(&self.choices), ..self.clone() };
        stored.other_choices.values_mut().for_each(|(choices, _)| *choices = self.public_choices(choices));
        for step in stored.done.iter_mut().chain(&mut stored.undone).filter(|step| step.choices.is_some()) {
            let earlier = std::rc::Rc::make_mut(step).choices.iter_mut();
            earlier.for_each(|earlier| earlier.choices = self.public_choices(&earlier.choices));
        }
        Some(stored)
    }

    /// A workspace with only the files that are not private, including those in the history, without their folders.
    /// `None` if the user has added or changed none.
    fn public_files_only(&self) -> Option<Self> {
        let steps = self.done.iter().chain(&self.undone);
        let earlier =
            steps.flat_map(|step| &step.before).filter_map(|before| Some((&before.path, before.file.as_ref()?)));
        let mut alone = Self::default();
        for (path, file) in self.tree.iter().chain(earlier) {
            if file.stored_content().is_some() && !is_reserved(path) {
                let file = File { origin: Origin::Made, ..file.clone() };
                alone.tree.set(&alone.free_path(path::file_name(path), ""), Some(file));
            }
        }
        let is_changed = !self.done.is_empty() || !self.undone.is_empty();
        let has_own = is_changed || self.tree.own().any(|(_, file)| file.origin == Origin::Made);
        alone.open_sources();
        Some(alone).filter(|alone| has_own && alone.tree.iter().next().is_some())
    }
}

impl Choices {
    /// Removes each stack name and address for which `is_private` returns true.
    fn drop_names(&mut self, is_private: &mut dyn FnMut(&str) -> bool) {
        if is_private(&self.stack) {
            self.stack = Default::default();
        }
        let (graph, options) = (&mut self.graph, &mut self.migration);
        let earlier = options.earlier_blues.iter_mut().map(|(_, stack, _)| stack);
        for name in earlier.chain([&mut graph.focus, &mut options.blue_stack]) {
            name.take_if(|name| is_private(name));
        }
        for addresses in [&mut graph.fold_exceptions, &mut graph.unfolded] {
            addresses.retain(|address| !is_private(address));
        }
        options.verdicts.retain(|address, _| !is_private(address));
    }
}

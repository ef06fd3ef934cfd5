//! What applying green's arguments does to the instances that run: which arguments change, and what is replaced.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::inventory::{Instance, Reading};
use super::pairing::Pairing;
use super::values::first_step;
use super::verdicts::Verdict;
use crate::catalog::{self, Forcing};

/// The least likely comes first.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replacement {
    #[default]
    No,
    /// The type is not in the table of arguments that force replacement.
    Unknown,
    Possible,
    Likely,
}

#[derive(Default, Clone)]
pub struct Effect {
    /// The paths of the arguments that may change.
    pub arguments: BTreeSet<String>,
    /// Those that may force its replacement.
    pub forcing: BTreeSet<String>,
    /// The instances whose replacement changes one of those.
    pub causes: BTreeSet<usize>,
    pub replacement: Replacement,
    /// The user chose to keep the running resource, so the arguments that would replace it are ignored.
    pub is_ignored: bool,
}

/// For each instance of green, if it is applied to what runs.
pub fn in_place(pairing: &Pairing<'_>) -> Vec<Effect> {
    find(pairing, |_| false)
}

/// For each instance of green, when blue-green ends and what is shared is no longer frozen.
pub fn after_blue_green(pairing: &Pairing<'_>) -> Vec<Effect> {
    find(pairing, |at| !pairing.is_shared(at))
}

/// An instance for which `is_rebuilt` holds has been made from green's arguments, and is another object than blue's.
fn find(pairing: &Pairing<'_>, is_rebuilt: impl Fn(usize) -> bool) -> Vec<Effect> {
    let (green, mut effects) = (pairing.green, vec![Effect::default(); pairing.green.instances.len()]);
    // An update of such an argument could undo a rule or a policy that is to be kept, so it is not announced.
    let kept = pairing.blue.indices().filter(|at| pairing.of_blue(*at).verdict == Verdict::Keep);
    let kept = kept.filter_map(|at| Some((pairing.blue.owner(at)?, &pairing.blue[at])));
    let kept_inside =
        BTreeSet::from_iter(kept.flat_map(|(owner, part)| part.settings("inline").map(move |it| (owner, it))));
    for at in green.in_order() {
        let (instance, pair, mut effect) = (&green[at], &pairing[at], Effect::default());
        for difference in pair.differences.iter().filter(|_| !is_rebuilt(at)) {
            if !difference.is_certain
                && pair.blue.is_some_and(|blue| kept_inside.contains(&(blue, first_step(&difference.path))))
            {
                continue;
            }
            effect.add(
                instance,
                &difference.path,
                if difference.is_certain { Replacement::Likely } else { Replacement::No },
            );
            // A replica that goes is deleted with its data, so it is treated as a replacement.
            if pairing.twin(at).is_some_and(|twin| drops_replica(twin, instance, &difference.path)) {
                effect.forcing.insert(difference.path.clone());
                effect.replacement = Replacement::Likely;
            }
        }
        for need in instance.needs.iter().filter(|_| pair.blue.is_some() || is_rebuilt(at)) {
            let Some(other) = effects.get(need.instance) else { continue };
            let is_trigger = &*need.argument == "lifecycle.replace_triggered_by";
            let is_other_object = is_rebuilt(need.instance) && !is_rebuilt(at) && pairing[need.instance].blue.is_some();
            let replaced = if is_other_object {
                Replacement::Likely
            } else {
                other.replaced(&green[need.instance], &pairing[need.instance].verdict)
            };
            let changes = is_other_object || !other.arguments.is_empty();
            let likelihood = match need.reading {
                _ if is_trigger && changes => Replacement::Likely,
                _ if !instance.sets(first_step(&need.argument)) => continue,
                Reading::Stable | Reading::Computed if replaced > Replacement::No => replaced,
                Reading::Name if is_other_object => replaced,
                Reading::Computed if changes => Replacement::No,
                // It was built with the values that the frozen instance had.
                _ if changes && is_rebuilt(at) => Replacement::No,
                _ => continue,
            };
            let before = effect.replacement;
            effect.add(instance, &need.argument, if is_rebuilt(at) { Replacement::No } else { likelihood });
            effect.causes.extend((effect.replacement > before.max(Replacement::Unknown)).then_some(need.instance));
        }
        if pair.is_chosen
            && pair.verdict == Verdict::Share
            && effect.replacement == Replacement::Likely
            && instance.is_protected()
        {
            (effect.is_ignored, effect.replacement) = (true, Replacement::No);
        }
        effects.get_mut(at).into_iter().for_each(|slot| *slot = std::mem::take(&mut effect));
    }
    effects
}

pub fn drops_replica(blue: &Instance, green: &Instance, path: &str) -> bool {
    let Some(block) = green.setting("replicas").filter(|block| *block == first_step(path)) else { return false };
    let [old, new] = [blue, green].map(|it| BTreeSet::from_iter(it.texts(&format!("{block}.region_name"))));
    !old.is_subset(&new)
}

impl Effect {
    /// `likelihood` is that of a change of the argument.
    fn add(&mut self, instance: &Instance, path: &str, likelihood: Replacement) {
        let forcing = match catalog::forcing(&instance.type_name, path) {
            _ if path == "lifecycle.replace_triggered_by" => Replacement::Likely,
            _ if path.starts_with("tags") || path == "count" => Replacement::No,
            Some(Forcing::Always) => Replacement::Likely,
            Some(Forcing::Sometimes) => Replacement::Possible,
            Some(Forcing::Never) => Replacement::No,
            None if instance.setting("name") == Some(path) => Replacement::Possible,
            None => Replacement::Unknown,
        };
        let replacement = forcing.min(likelihood);
        self.arguments.insert(path.to_owned());
        self.forcing.extend((replacement > Replacement::Unknown).then(|| path.to_owned()));
        self.replacement = self.replacement.max(replacement);
    }

    /// How likely a plan that `verify` passes is to replace it.
    fn replaced(&self, instance: &Instance, verdict: &Verdict) -> Replacement {
        let is_refused =
            instance.is_protected() && *verdict != Verdict::Duplicate && self.replacement < Replacement::Likely;
        if is_refused { Replacement::No } else { self.replacement }
    }

    /// The arguments of the block itself, as `verify` and `ignore_changes` name them.
    pub fn attributes(&self) -> Vec<String> {
        BTreeSet::from_iter(self.arguments.iter().map(|path| first_step(path).to_owned())).into_iter().collect()
    }
}

impl Replacement {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::No => "It can be updated where it is.",
            Self::Unknown => "It is not known whether this replaces it.",
            Self::Possible => "It may be replaced.",
            Self::Likely => "It would be replaced.",
        }
    }
}

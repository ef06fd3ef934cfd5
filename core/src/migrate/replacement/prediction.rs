//! Predicts which arguments change and which resources are replaced, following each replacement to its dependents.

use std::collections::BTreeSet;

use super::effect::{Effect, Effects, drops_replica};
use super::policy;
use crate::migrate::inventory::{Dependency, Reading};
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Replacement, Verdict};
use crate::migrate::values::first_step;

/// The effects of applying green to the running resources.
pub fn in_place(pairing: &Pairing<'_>) -> Effects {
    predict(pairing, &|_| false)
}

/// The effects of the last apply of blue-green, when the shared resources are no longer frozen.
pub fn after_blue_green(pairing: &Pairing<'_>) -> Effects {
    predict(pairing, &|at| !pairing.is_shared(at))
}

struct Predictor<'a> {
    pairing: &'a Pairing<'a>,
    /// Whether an instance has already been created from green's arguments, as another object than blue's.
    is_rebuilt: &'a dyn Fn(usize) -> bool,
    /// Each instance of blue that has a kept part, with an argument in which it can hold that part inline.
    kept_inline: BTreeSet<(usize, &'a str)>,
}

fn predict(pairing: &Pairing<'_>, is_rebuilt: &dyn Fn(usize) -> bool) -> Effects {
    let (blue, green) = (pairing.blue, pairing.green);
    let kept = blue.indices().filter(|at| pairing.of_blue(*at).verdict == Verdict::Keep);
    let kept_parts = kept.filter_map(|at| Some((blue.owner(at)?, &blue[at])));
    let kept_inline = kept_parts.flat_map(|(owner, part)| part.settings("inline").map(move |inline| (owner, inline)));
    let predictor = Predictor { pairing, is_rebuilt, kept_inline: kept_inline.collect() };

    let mut effects = green.per_instance(|_| Effect::default());
    for at in green.in_order() {
        let mut effect = if is_rebuilt(at) { Effect::default() } else { predictor.of_differences(at) };
        if pairing[at].blue().is_some() || is_rebuilt(at) {
            predictor.add_dependencies(at, &mut effect, &effects);
        }
        if policy::ignores_forcing_changes(pairing, at, &effect) {
            (effect.is_ignored, effect.replacement) = (true, Replacement::No);
        }
        effects[at] = effect;
    }
    effects
}

impl Predictor<'_> {
    /// The effect of the instance's own changed arguments.
    fn of_differences(&self, at: usize) -> Effect {
        let (instance, pair, mut effect) = (&self.pairing.green[at], &self.pairing[at], Effect::default());
        for difference in &pair.differences {
            let path = &difference.path;
            // An update of such an argument could undo a rule or a policy that must be kept, so it is not expected.
            let holds_kept_part = pair.blue().is_some_and(|blue| self.kept_inline.contains(&(blue, first_step(path))));
            if holds_kept_part && !difference.is_certain {
                continue;
            }
            effect.add(instance, path, if difference.is_certain { Replacement::Likely } else { Replacement::No });
            // A dropped replica is deleted with its data, so this counts as a replacement.
            if self.pairing.counterpart(at).is_some_and(|blue| drops_replica(blue, instance, path)) {
                effect.forcing.insert(path.clone());
                effect.replacement = Replacement::Likely;
            }
        }
        effect
    }

    /// Adds the arguments that change because they read an instance that changes.
    fn add_dependencies(&self, at: usize, effect: &mut Effect, effects: &Effects) {
        let instance = &self.pairing.green[at];
        for dependency in &instance.dependencies {
            let Some(likelihood) = self.likelihood_of_change(at, dependency, &effects[dependency.instance]) else {
                continue;
            };
            let before = effect.replacement;
            effect.add(
                instance,
                &dependency.argument,
                if (self.is_rebuilt)(at) { Replacement::No } else { likelihood },
            );
            if effect.replacement > before.max(Replacement::Unknown) {
                effect.causes.insert(dependency.instance);
            }
        }
    }

    /// How likely the argument of a dependency is to change in a way that replaces the instance. `None` if the argument
    /// does not change at all. `upstream` is the effect on the instance that the argument reads.
    fn likelihood_of_change(&self, at: usize, dependency: &Dependency, upstream: &Effect) -> Option<Replacement> {
        let (pairing, is_rebuilt, other) = (self.pairing, self.is_rebuilt, dependency.instance);
        let reads_new_object = is_rebuilt(other) && !is_rebuilt(at) && pairing[other].blue().is_some();
        let replaced = match reads_new_object {
            true => Replacement::Likely,
            false => policy::replacement_seen_by_dependents(pairing, other, upstream),
        };
        let upstream_changes = reads_new_object || !upstream.arguments.is_empty();
        match dependency.reading {
            _ if &*dependency.argument == "lifecycle.replace_triggered_by" && upstream_changes => {
                Some(Replacement::Likely)
            }
            _ if !pairing.green[at].sets(first_step(&dependency.argument)) => None,
            Reading::Stable | Reading::Computed if replaced > Replacement::No => Some(replaced),
            Reading::Name if reads_new_object => Some(replaced),
            Reading::Computed if upstream_changes => Some(Replacement::No),
            // The instance was built with the old values of the frozen instance that it reads.
            _ if upstream_changes && is_rebuilt(at) => Some(Replacement::No),
            _ => None,
        }
    }
}

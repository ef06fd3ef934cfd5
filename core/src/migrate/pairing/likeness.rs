//! Pairs the remaining instances of a type by how alike they are. It guesses only where a wrong guess loses nothing.

use std::collections::BTreeSet;

use super::ambiguity::{Ambiguity, Cause};
use super::matching::{Chosen, Group, MAX_COMPARED, Matching, is_of_template};
use crate::catalog::Role;
use crate::migrate::comparison::Comparison;
use crate::migrate::inventory::Instance;
use crate::migrate::values::first_step;

/// With fewer arguments than this, it is common for two different stores to differ only in their names.
const MIN_ARGUMENTS_FOR_RENAME: usize = 4;

/// Returns the instances that are alike, but must not be paired by a guess.
pub fn pair_by_likeness(matching: &mut Matching<'_>, chosen: &Chosen) -> Vec<Ambiguity> {
    let (green, mut ambiguities) = (matching.green, Vec::new());
    let is_unnamed_and_valuable = |at: &usize| !is_disposable(&green[*at]) && green[*at].name().is_none();
    let types = matching
        .split(&matching.all_open(), |_, candidate| (candidate.instance.role() != Some(Role::Part)).then_some(0));
    for group in types {
        if group.blue.len().max(group.green.len()) <= MAX_COMPARED {
            ambiguities.extend(pair_within_type(matching, &group, chosen));
        } else if group.green.iter().any(is_unnamed_and_valuable) {
            ambiguities.push(group.into_ambiguity(Cause::Similar));
        }
    }
    ambiguities
}

fn pair_within_type(matching: &mut Matching<'_>, group: &Group, chosen: &Chosen) -> Vec<Ambiguity> {
    let all = group.blue.iter().flat_map(|old| group.green.iter().map(|new| (*old, *new)));
    let alike =
        Vec::from_iter(all.filter(|(old, new)| matching.are_compatible(*old, *new) && are_alike(matching, *old, *new)));
    let mut ambiguities = Vec::new();
    for &(old, new) in &alike {
        let competing = alike.iter().copied().filter(|(blue, green)| *blue == old || *green == new);
        let (blue, green): (Vec<_>, Vec<_>) = competing.unzip();
        let instance = &matching.green[new];
        // A template gives few arguments, so being the last one of its type is the best evidence that can be had.
        let is_last_of_template =
            group.blue.len() == 1 && group.green.len() == 1 && is_of_template(&matching.blue[old]);
        let may_guess = is_disposable(instance) || is_last_of_template && !instance.may_hold_data();
        if blue.len() == 1 && (may_guess || matching.is_paired_by_verdict(old, new, chosen)) {
            matching.join(old, new);
        } else if !is_disposable(instance) {
            ambiguities.push(Ambiguity { blue, green, cause: Cause::Similar });
        }
    }
    ambiguities
}

/// Whether at least half of their arguments agree, and no name tells them apart.
fn are_alike(matching: &Matching<'_>, blue: usize, green: usize) -> bool {
    let (old, new) = (&matching.blue[blue], &matching.green[green]);
    let differences = Comparison::new(matching.blue, matching.green, &matching.counterparts).differences(blue, green);
    let certain = differences.iter().filter(|difference| difference.is_certain);
    let differing = BTreeSet::from_iter(certain.map(|difference| first_step(&difference.path))).len();
    let count = BTreeSet::from_iter(old.argument_names().chain(new.argument_names())).len();
    match have_different_names(old, new) {
        // A store that differs only in its name has probably been renamed, and green's would start empty.
        true => new.may_hold_data() && differing == 1 && count >= MIN_ARGUMENTS_FOR_RENAME,
        false => 2 * differing <= count,
    }
}

/// Whether nothing is lost if the instance is destroyed and created again.
fn is_disposable(instance: &Instance) -> bool {
    matches!(instance.role(), Some(Role::Compute | Role::Support)) && !instance.has("disks")
}

/// Instances with equal names are paired already, so two names must differ. A store that only one side names counts as
/// a different store too.
fn have_different_names(old: &Instance, new: &Instance) -> bool {
    let is_named = |side: &Instance| side.name().or_else(|| side.identity()).is_some();
    let sets_name = |side: &Instance| new.setting("name").is_some_and(|name| !side.configured(name).is_empty());
    match (is_named(old), is_named(new)) {
        (true, true) => true,
        (false, false) => false,
        // A stack's listing has a name even where the template gives none.
        _ => new.may_hold_data() && !is_of_template(old) && sets_name(old) != sets_name(new),
    }
}

//! Pairs what is left of a type by how alike it is. It guesses only where nothing is lost with either answer.

use std::collections::{BTreeMap, BTreeSet};

use super::matching::{MOST_COMPARED, Matching, is_of_template};
use super::{Cause, chosen_for};
use crate::catalog::Role;
use crate::migrate::comparison::Comparison;
use crate::migrate::inventory::Instance;
use crate::migrate::values::first_step;
use crate::migrate::verdicts::Verdict;

/// With fewer arguments than this, two stores that differ only in their names are common.
const FEWEST_TELLING: usize = 4;

impl Matching<'_> {
    pub(super) fn by_likeness(&mut self, chosen: &BTreeMap<String, Verdict>) {
        let types = self.groups(&self.all_open(), |_, it| (it.instance.role() != Some(Role::Part)).then_some(0));
        for [blue, green] in types {
            let is_unnamed = |at: &usize| !is_disposable(&self.green[*at]) && self.green[*at].name().is_none();
            if blue.len().max(green.len()) <= MOST_COMPARED {
                self.pair_alike(&blue, &green, chosen);
            } else if green.iter().any(is_unnamed) {
                self.note(blue, green, Cause::Similar);
            }
        }
    }

    /// Whether the user has given one of them a verdict that only a pair can have.
    pub(super) fn is_said_to_be_paired(&self, blue: usize, green: usize, chosen: &BTreeMap<String, Verdict>) -> bool {
        // A verdict on an address that green has is for green's instance.
        let of_blue =
            chosen_for(self.blue, blue, chosen).filter(|_| self.green.find(&self.blue[blue].address).is_none());
        let verdicts = [of_blue, chosen_for(self.green, green, chosen)];
        verdicts.iter().any(|it| matches!(it, Some(Verdict::Share | Verdict::Duplicate | Verdict::Copy)))
    }

    fn pair_alike(&mut self, blue: &[usize], green: &[usize], chosen: &BTreeMap<String, Verdict>) {
        let all = blue.iter().flat_map(|old| green.iter().map(|new| (*old, *new)));
        let alike = Vec::from_iter(all.filter(|(old, new)| self.are_near(*old, *new) && self.are_alike(*old, *new)));
        for &(old, new) in &alike {
            let (olds, news): (Vec<_>, Vec<_>) = alike.iter().copied().filter(|it| it.0 == old || it.1 == new).unzip();
            let instance = &self.green[new];
            // A template tells too few arguments to expect more than that it is the last of its type.
            let is_last_of_template = blue.len() == 1 && green.len() == 1 && is_of_template(&self.blue[old]);
            let may_guess = is_disposable(instance) || is_last_of_template && !instance.may_hold_data();
            if olds.len() == 1 && (may_guess || self.is_said_to_be_paired(old, new, chosen)) {
                self.join(old, new);
            } else if !is_disposable(instance) {
                self.note(olds, news, Cause::Similar);
            }
        }
    }

    /// At least half of their arguments agree, and no name tells them apart.
    fn are_alike(&self, blue: usize, green: usize) -> bool {
        let (old, new) = (&self.blue[blue], &self.green[green]);
        let differences = Comparison::new(self.blue, self.green, &self.twins).differences(blue, green);
        let differing =
            BTreeSet::from_iter(differences.iter().filter(|it| it.is_certain).map(|it| first_step(&it.path)));
        let count = BTreeSet::from_iter(old.argument_names().chain(new.argument_names())).len();
        match are_named_apart(old, new) {
            // A store that differs in its name alone has probably been renamed, and green's would start empty.
            true => new.may_hold_data() && differing.len() == 1 && count >= FEWEST_TELLING,
            false => 2 * differing.len() <= count,
        }
    }
}

fn is_disposable(instance: &Instance) -> bool {
    matches!(instance.role(), Some(Role::Compute | Role::Support)) && !instance.has("disks")
}

/// Equal names have been paired by now. A store that only one side names is another store too.
fn are_named_apart(old: &Instance, new: &Instance) -> bool {
    let is_named = |it: &Instance| it.name().or_else(|| it.identity()).is_some();
    let sets_name = |it: &Instance| new.setting("name").is_some_and(|name| !it.configured(name).is_empty());
    match (is_named(old), is_named(new)) {
        (true, true) => true,
        (false, false) => false,
        // A stack's listing has a name even where the template gives none.
        _ => new.may_hold_data() && !is_of_template(old) && sets_name(old) != sets_name(new),
    }
}

//! Data that would be lost with something else: a claim in a namespace, a database on a server, a disk under a key.
//! A verdict on the outer resource is no verdict on the data.

use std::collections::{BTreeMap, BTreeSet};

use super::Risks;
use crate::migrate::effects::{self, Replacement};
use crate::migrate::inventory::Instance;
use crate::migrate::pairing::Pairing;
use crate::migrate::text::{code, listed};
use crate::migrate::verdicts::Verdict;

/// An argument with such a name refers to the key with which the data is encrypted.
const KEY_WORDS: [&str; 3] = ["kms", "encryption", "key_vault_key"];

pub fn find(pairing: &Pairing<'_>, risks: &mut Risks) {
    let (blue, is_retired) = (pairing.blue, |at: usize| pairing.of_blue(at).verdict.retires_blue());
    let retired = BTreeSet::from_iter(blue.indices().filter(|at| is_retired(*at) && blue[*at].is_protected()));
    if retired.is_empty() {
        return;
    }
    let mut by_name = BTreeMap::<String, Vec<usize>>::new();
    for (name, at) in retired.iter().filter_map(|at| Some((blue[*at].name()?, *at))) {
        by_name.entry(name).or_default().push(at);
    }
    let effects = effects::in_place(pairing);
    let goes_in_place = |at: usize| {
        let pair = pairing.of_blue(at);
        let effect = pair.green.and_then(|green| effects.get(green));
        let is_replaced = effect.is_some_and(|it| it.replacement > Replacement::No);
        pair.verdict == Verdict::Retire || pair.verdict == Verdict::Duplicate && pair.is_chosen && is_replaced
    };
    for at in blue.indices().filter(|at| blue[*at].may_hold_data()) {
        let it = &blue[at];
        let read = it.inputs().filter(|need| is_needed(it, &need.argument)).map(|need| need.instance);
        let named = homes(it).flat_map(|argument| {
            let others = it.text(argument).and_then(|name| by_name.get(&name)).into_iter().flatten().copied();
            others.filter(move |other| may_be_home(argument, &blue[*other]))
        });
        let around = BTreeSet::from_iter(read.chain(named).filter(|other| *other != at && retired.contains(other)));
        // The backup of an owner has what its parts store.
        let goes_with = |other: usize| is_retired(at) && blue.is_part_of(at, other);
        let is_lost_in_place = !goes_in_place(at) && around.iter().any(|it| goes_in_place(*it) && !goes_with(*it));
        if is_lost_in_place || !is_retired(at) && !around.is_empty() {
            let text = format!(
                "Its data would be lost with {}. Keep that, or give {} the verdict `retire` or `duplicate` too.",
                listed(around.iter().map(|other| &blue[*other].address)),
                code(&it.address)
            );
            let risk = risks.note(it, text);
            (risk.blocks_retirement, risk.blocks_in_place) = (!is_retired(at), is_lost_in_place);
        }
    }
}

/// The arguments that say what an instance lies in.
fn homes(instance: &Instance) -> impl Iterator<Item = &'static str> {
    instance.settings("scope").chain(instance.settings("owner")).chain(["resource_group_name"])
}

/// Whether its data needs what this argument names.
fn is_needed(instance: &Instance, argument: &str) -> bool {
    homes(instance).any(|home| home == argument) || KEY_WORDS.iter().any(|word| argument.contains(word))
}

/// A name that is written out may be of any type, so the argument must be called after the type.
fn may_be_home(argument: &str, other: &Instance) -> bool {
    let kind = argument.rsplit('.').next().unwrap_or_default().trim_end_matches("_name");
    other.type_name.contains(kind)
}

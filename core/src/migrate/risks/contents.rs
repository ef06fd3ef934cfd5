//! Finds data that would be lost together with another resource: a claim in a namespace, a database on a server, or a
//! disk that is encrypted with a key. A verdict on that other resource is not a verdict on the data.

use std::collections::{BTreeMap, BTreeSet};

use crate::migrate::inventory::Instance;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Replacement, Risk, RiskCode, Verdict};
use crate::migrate::replacement::{Effects, policy};
use crate::migrate::text::{code, listed};

/// An argument whose name has one of these words refers to the key with which the data is encrypted.
const KEY_WORDS: [&str; 3] = ["kms", "encryption", "key_vault_key"];

/// `effects` are those of the in-place strategy.
pub fn find(pairing: &Pairing<'_>, effects: &Effects) -> Vec<Risk> {
    let (blue, mut risks) = (pairing.blue, Vec::new());
    let retired = BTreeSet::from_iter(blue.indices().filter(|at| pairing.is_retired(*at) && blue[*at].is_protected()));
    if retired.is_empty() {
        return risks;
    }
    let mut retired_by_name = BTreeMap::<String, Vec<usize>>::new();
    for (name, at) in retired.iter().filter_map(|at| Some((blue[*at].name()?, *at))) {
        retired_by_name.entry(name).or_default().push(at);
    }
    let is_destroyed_in_place = |at: usize| {
        let pair = pairing.of_blue(at);
        let may_be_replaced = pair.green().is_some_and(|green| effects[green].replacement > Replacement::No);
        pair.verdict == Verdict::Retire || policy::is_chosen_for_replacement(pair) && may_be_replaced
    };
    for at in blue.indices().filter(|at| blue[*at].may_hold_data()) {
        let store = &blue[at];
        let referenced =
            store.inputs().filter(|input| is_needed_by_data(store, &input.argument)).map(|input| input.instance);
        let named = parent_arguments(store).flat_map(|argument| {
            let others =
                store.text(argument).and_then(|name| retired_by_name.get(&name)).into_iter().flatten().copied();
            others.filter(move |other| may_refer_to(argument, &blue[*other]))
        });
        let parents =
            BTreeSet::from_iter(referenced.chain(named).filter(|other| *other != at && retired.contains(other)));
        // The backup of an owner includes the data of its parts.
        let is_backed_up_with = |parent: usize| pairing.is_retired(at) && blue.is_part_of(at, parent);
        let blocks_in_place = !is_destroyed_in_place(at)
            && parents.iter().any(|parent| is_destroyed_in_place(*parent) && !is_backed_up_with(*parent));
        let blocks_retirement = !pairing.is_retired(at) && !parents.is_empty();
        if blocks_in_place || blocks_retirement {
            let parents = listed(parents.iter().map(|parent| &blue[*parent].address));
            let text = format!(
                "Its data would be lost when the migration destroys {parents}. Keep {parents}, or give {} the verdict \
                 `retire` or `duplicate` too.",
                code(&store.address)
            );
            let risk = Risk::at(&store.address, RiskCode::DataLostWithParent, text);
            risks.push(Risk { blocks_in_place, blocks_retirement, ..risk });
        }
    }
    risks
}

/// The arguments that name the resource which an instance is in.
fn parent_arguments(instance: &Instance) -> impl Iterator<Item = &'static str> {
    instance.settings("scope").chain(instance.settings("owner")).chain(["resource_group_name"])
}

/// Whether the instance's data depends on the resource that this argument names.
fn is_needed_by_data(instance: &Instance, argument: &str) -> bool {
    parent_arguments(instance).any(|parent| parent == argument) || KEY_WORDS.iter().any(|word| argument.contains(word))
}

/// A literal name could belong to a resource of any type, so the argument must be named after the type.
fn may_refer_to(argument: &str, other: &Instance) -> bool {
    let last_step = argument.rsplit_once('.').map_or(argument, |(_, last)| last);
    other.type_name.contains(last_step.trim_end_matches("_name"))
}

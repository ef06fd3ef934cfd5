//! Pairs instances in rounds, from the strongest evidence to the weakest.

use std::collections::BTreeSet;

use super::matching::{Chosen, Matching, chosen_for, is_of_template, local_name};
use super::{Pairing, addresses, arguments, doubts, likeness, predecessors};
use crate::catalog::Role;
use crate::migrate::comparison::hash;
use crate::migrate::inventory::{Instance, Inventory};
use crate::migrate::plan::Verdict;
use crate::migrate::stack::Stack;

/// `stack` is green's configuration. The pairs do not have their verdicts yet.
pub fn find_pairs<'a>(blue: &'a Inventory, green: &'a Inventory, stack: &Stack, chosen: &Chosen) -> Pairing<'a> {
    let mut matching = Matching::new(blue, green, &stack.calls.moves);
    pair_by_moved_blocks(&mut matching);
    pair_by_name(&mut matching);
    let swapped = addresses::pair_by_address(&mut matching, chosen);
    close_by_verdict(&mut matching, chosen);
    // The arguments of an instance can be compared only after all that it reads is paired. So these rounds repeat, and
    // what is still ambiguous in them does not count yet.
    for _ in 0..2 {
        arguments::pair_by_arguments(&mut matching);
        pair_by_weaker_evidence(&mut matching);
    }
    let mut ambiguities = arguments::pair_by_arguments(&mut matching);
    ambiguities.extend(likeness::pair_by_likeness(&mut matching, chosen));
    pair_by_owner(&mut matching);
    ambiguities.extend(arguments::pair_by_arguments(&mut matching));

    // An `import` block already says which resource green means.
    matching.open_green.retain(|at| !stack.calls.imports(&green.block_of(*at).address));
    ambiguities.extend(doubts::find(&matching));
    doubts::drop_answered(&mut ambiguities, &matching);
    ambiguities.extend(swapped);

    let mut pairing = Pairing::new(blue, green, matching.counterparts, ambiguities, &stack.calls.moves);
    predecessors::find(&mut pairing, chosen);
    pairing
}

/// Nothing overrules the user's own `moved` block, which may also lead to another type.
fn pair_by_moved_blocks(matching: &mut Matching<'_>) {
    for blue in matching.blue.indices() {
        let address = &matching.moved_addresses[blue];
        if *address != matching.blue[blue].address
            && let Some(green) = matching.green.find(address)
            && matching.open_green.contains(&green)
            && matching.are_in_one_place(blue, green)
        {
            matching.join(blue, green);
        }
    }
}

fn pair_by_name(matching: &mut Matching<'_>) {
    let name = |instance: &Instance| Some(instance.name()?.to_lowercase());
    matching.round(|matching, candidate| Some(hash((matching.address(candidate), name(candidate.instance)?))));
    matching.round(|matching, candidate| Some(hash((name(candidate.instance)?, matching.scope(candidate)))));
    matching.round(|_, candidate| name(candidate.instance).map(hash));
}

/// The verdicts `retire` and `new` say that the other side does not have the resource.
fn close_by_verdict(matching: &mut Matching<'_>, chosen: &Chosen) {
    let Matching { blue, green, open_blue, open_green, .. } = matching;
    for (open, side, other, verdict) in
        [(open_blue, *blue, *green, Verdict::Retire), (open_green, *green, *blue, Verdict::New)]
    {
        let other_blocks = BTreeSet::from_iter(other.blocks.iter().map(|block| &block.address));
        // On a block that both sides have, the verdict is only for the instances that find no counterpart.
        let applies =
            |at: usize| chosen.contains_key(&side[at].address) || !other_blocks.contains(&side.block_of(at).address);
        open.retain(|at| !(chosen_for(side, *at, chosen) == Some(verdict) && applies(*at)));
    }
}

fn pair_by_weaker_evidence(matching: &mut Matching<'_>) {
    matching.round(|matching, candidate| Some(hash((candidate.instance.identity()?, matching.owner(candidate)))));
    matching.round(|_, candidate| name_tag(candidate.instance).map(hash));
    addresses::pair_by_index(matching);
    matching.round(|_, candidate| candidate.instance.identity().filter(|_| !is_part(candidate.instance)).map(hash));
    // A logical ID of CloudFormation corresponds to the name of a block.
    if matching.blue.instances.iter().any(is_of_template) {
        matching.round(|_, candidate| Some(hash(local_name(candidate.instance).replace('_', "").to_lowercase())));
    }
    pair_by_owner(matching);
}

fn pair_by_owner(matching: &mut Matching<'_>) {
    // It runs twice, because an owner may itself be a part.
    for _ in 0..2 {
        matching.round(|matching, candidate| {
            let part = Some(candidate.instance).filter(|instance| is_part(instance))?;
            let is_one_of_many = part.has("additive") || part.has("joins");
            let owner = matching.owner(candidate)?;
            Some(hash((owner, part.identity(), part.name(), is_one_of_many.then(|| local_name(part)))))
        });
    }
}

fn is_part(instance: &Instance) -> bool {
    instance.role() == Some(Role::Part)
}

/// On AWS, this tag names a machine or a disk, which has no name of its own.
fn name_tag(instance: &Instance) -> Option<String> {
    instance.text("tags.Name").filter(|_| !instance.has("name"))
}

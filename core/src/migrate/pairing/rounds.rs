//! Pairs instances in rounds, from the surest evidence to the weakest.

use std::collections::{BTreeMap, BTreeSet};

use super::matching::{Matching, is_of_template, local_name};
use super::{Ambiguity, chosen_for};
use crate::catalog::Role;
use crate::migrate::comparison::hash;
use crate::migrate::inventory::{Instance, Inventory};
use crate::migrate::stack::Stack;
use crate::migrate::verdicts::Verdict;

/// Blue's instance for each of green's, and what could not be decided.
pub fn pair(
    blue: &Inventory,
    green: &Inventory,
    stack: &Stack,
    chosen: &BTreeMap<String, Verdict>,
) -> (Vec<Option<usize>>, Vec<Ambiguity>) {
    let mut matching = Matching::new(blue, green, &stack.moves);
    matching.by_moves_and_names();
    let crossed = matching.by_address(chosen);
    matching.close_chosen(chosen);
    // The arguments of an instance can be compared only once all that it reads is paired.
    for _ in 0..2 {
        matching.by_arguments(false);
        matching.by_weaker_evidence();
    }
    matching.by_arguments(true);
    matching.by_likeness(chosen);
    matching.by_owner();
    matching.by_arguments(true);
    matching.open[1].retain(|at| !stack.imports(&green.block_of(*at).address));
    matching.find_doubts();
    matching.ambiguities.extend(crossed);
    (matching.twins, matching.ambiguities)
}

impl Matching<'_> {
    fn by_moves_and_names(&mut self) {
        // Nothing overrules the user's own `moved` block, which may also lead to another type.
        for blue in self.blue.indices() {
            let moved = self.addresses.get(blue).filter(|address| **address != self.blue[blue].address);
            let green = moved.and_then(|address| self.green.find(address));
            if let Some(green) =
                green.filter(|green| self.open[1].contains(green) && self.are_in_one_place(blue, *green))
            {
                self.join(blue, green);
            }
        }
        self.round(|all, it| Some(hash((all.address(it), it.instance.name()?.to_lowercase()))));
        self.round(|all, it| Some(hash((it.instance.name()?.to_lowercase(), all.scope(it)))));
        self.round(|_, it| Some(hash(it.instance.name()?.to_lowercase())));
    }

    /// A verdict of `retire` or `new` says that the other side does not have it.
    fn close_chosen(&mut self, chosen: &BTreeMap<String, Verdict>) {
        let (blue, green) = (self.blue, self.green);
        let blocks = [blue, green].map(|side| BTreeSet::from_iter(side.blocks.iter().map(|it| it.address.as_str())));
        let [of_blue, of_green] = &mut self.open;
        for (open, side, verdict) in [(of_blue, blue, Verdict::Retire), (of_green, green, Verdict::New)] {
            // On a block that both sides have, it is for the instances that are left over.
            let is_on_both = |at: usize| blocks.iter().all(|all| all.contains(side.block_of(at).address.as_str()));
            let is_for_it = |at: usize| chosen.contains_key(&side[at].address) || !is_on_both(at);
            open.retain(|at| !(chosen_for(side, *at, chosen) == Some(verdict) && is_for_it(*at)));
        }
    }

    fn by_weaker_evidence(&mut self) {
        self.round(|all, it| Some(hash((it.instance.identity()?, all.owner(it)))));
        self.round(|_, it| name_tag(it.instance).map(hash));
        self.by_index();
        self.round(|_, it| it.instance.identity().filter(|_| it.instance.role() != Some(Role::Part)).map(hash));
        // A logical ID of CloudFormation is like the name of a block.
        if self.blue.instances.iter().any(is_of_template) {
            self.round(|_, it| Some(hash(local_name(it.instance).replace('_', "").to_lowercase())));
        }
        self.by_owner();
    }

    fn by_owner(&mut self) {
        // An owner may itself be a part.
        for _ in 0..2 {
            self.round(|all, it| {
                let (part, owner) = (it.instance, all.owner(it).filter(|_| it.instance.role() == Some(Role::Part))?);
                let is_one_of_many = part.has("additive") || part.has("joins");
                Some(hash((owner, part.identity(), part.name(), is_one_of_many.then(|| local_name(part)))))
            });
        }
    }
}

/// On AWS, this tag names a machine or a disk, which has no name of its own.
fn name_tag(instance: &Instance) -> Option<String> {
    instance.text("tags.Name").filter(|_| !instance.has("name"))
}

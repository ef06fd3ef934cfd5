//! The pairs that have been found so far, and the round that finds more.
//!
//! A round groups the open instances by their type and a key. It pairs two only if each is alone on its side.

use std::collections::{BTreeMap, BTreeSet};

use super::ambiguity::{Ambiguity, Cause};
use crate::catalog;
use crate::instances::Key;
use crate::migrate::inventory::{Distance, Instance, Inventory, PerInstance, Place};
use crate::migrate::moves::Moves;
use crate::migrate::plan::Verdict;

/// The most instances of one type that are compared pairwise.
pub const MAX_COMPARED: usize = 40;

/// The user's verdicts, by address.
pub type Chosen = BTreeMap<String, Verdict>;

/// An instance of either side, as a round sees it.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub is_blue: bool,
    pub at: usize,
    pub instance: &'a Instance,
}

/// Some instances of each side.
#[derive(Default)]
pub struct Group {
    pub blue: Vec<usize>,
    pub green: Vec<usize>,
}

pub struct Matching<'a> {
    pub blue: &'a Inventory,
    pub green: &'a Inventory,
    /// The address of each instance of blue, after green's `moved` blocks.
    pub moved_addresses: PerInstance<String>,
    /// The instance of blue for each instance of green.
    pub counterparts: PerInstance<Option<usize>>,
    /// The instances of blue that a round may still pair.
    pub open_blue: BTreeSet<usize>,
    pub open_green: BTreeSet<usize>,
}

impl Group {
    pub fn push(&mut self, candidate: Candidate<'_>) {
        if candidate.is_blue { &mut self.blue } else { &mut self.green }.push(candidate.at);
    }

    pub fn has_both_sides(&self) -> bool {
        !self.blue.is_empty() && !self.green.is_empty()
    }

    pub fn into_ambiguity(self, cause: Cause) -> Ambiguity {
        Ambiguity { blue: self.blue, green: self.green, cause }
    }
}

impl<'a> Matching<'a> {
    pub fn new(blue: &'a Inventory, green: &'a Inventory, moves: &Moves) -> Self {
        Self {
            blue,
            green,
            moved_addresses: blue.per_instance(|at| moves.follow(&blue[at].address)),
            counterparts: green.per_instance(|_| None),
            open_blue: blue.indices().collect(),
            open_green: green.indices().collect(),
        }
    }

    /// Runs a round on all open instances. An instance whose key is `None` takes no part.
    pub fn round(&mut self, key: impl Fn(&Self, Candidate<'a>) -> Option<u64>) {
        self.round_among(&self.all_open(), key);
    }

    pub fn round_among(&mut self, group: &Group, key: impl Fn(&Self, Candidate<'a>) -> Option<u64>) {
        for (blue, green) in self.proposals(group, key) {
            self.join(blue, green);
        }
    }

    /// The pairs that a round would make.
    pub fn proposals(&self, group: &Group, key: impl Fn(&Self, Candidate<'a>) -> Option<u64>) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        for group in self.split(&self.still_open(group), key) {
            let (blue, green) = (by_place(self.blue, &group.blue), by_place(self.green, &group.green));
            let olds = BTreeSet::from_iter(green.keys().filter_map(|place| only_one_at(place, &blue)));
            let pairs = olds.into_iter().filter_map(|old| Some((old, only_one_at(&self.blue[old].place, &green)?)));
            found.extend(pairs.filter(|(old, new)| self.are_compatible(*old, *new)));
        }
        found
    }

    /// Splits a group by type and key. It returns only the groups that have an instance on each side.
    pub fn split(&self, group: &Group, key: impl Fn(&Self, Candidate<'a>) -> Option<u64>) -> Vec<Group> {
        if !group.has_both_sides() {
            return Vec::new();
        }
        let mut groups = BTreeMap::<_, Group>::new();
        for candidate in self.candidates(group) {
            if let Some(key) = key(self, candidate) {
                groups.entry((catalog::family(&candidate.instance.type_name), key)).or_default().push(candidate);
            }
        }
        groups.into_values().filter(Group::has_both_sides).collect()
    }

    pub fn candidates(&self, group: &Group) -> impl Iterator<Item = Candidate<'a>> {
        let blue = group.blue.iter().map(|at| self.candidate(true, *at));
        blue.chain(group.green.iter().map(|at| self.candidate(false, *at)))
    }

    fn candidate(&self, is_blue: bool, at: usize) -> Candidate<'a> {
        Candidate { is_blue, at, instance: if is_blue { &self.blue[at] } else { &self.green[at] } }
    }

    pub fn all_open(&self) -> Group {
        Group { blue: self.open_blue.iter().copied().collect(), green: self.open_green.iter().copied().collect() }
    }

    pub fn still_open(&self, group: &Group) -> Group {
        Group {
            blue: group.blue.iter().copied().filter(|at| self.open_blue.contains(at)).collect(),
            green: group.green.iter().copied().filter(|at| self.open_green.contains(at)).collect(),
        }
    }

    pub fn join(&mut self, blue: usize, green: usize) {
        self.counterparts[green] = Some(blue);
        self.close(blue, green);
    }

    /// Keeps every later round from pairing either instance.
    pub fn close(&mut self, blue: usize, green: usize) {
        self.open_blue.remove(&blue);
        self.open_green.remove(&green);
    }

    pub fn inventory(&self, candidate: Candidate<'_>) -> &'a Inventory {
        if candidate.is_blue { self.blue } else { self.green }
    }

    /// The candidate's address after green's `moved` blocks.
    pub fn address(&self, candidate: Candidate<'a>) -> &str {
        if candidate.is_blue { &self.moved_addresses[candidate.at] } else { &candidate.instance.address }
    }

    /// The candidate's owner, as an instance of blue.
    pub fn owner(&self, candidate: Candidate<'_>) -> Option<usize> {
        let owner = self.inventory(candidate).owner(candidate.at)?;
        if candidate.is_blue { Some(owner) } else { self.counterparts[owner] }
    }

    /// The namespace, server or zone in which the candidate's name is unique.
    pub fn scope(&self, candidate: Candidate<'_>) -> Option<Scope> {
        let (instance, argument) = (candidate.instance, candidate.instance.setting("scope")?);
        let container = instance.inputs().find(|input| &*input.argument == argument);
        let container = container.map(|input| &self.inventory(candidate)[input.instance]);
        match container.and_then(|container| container.name().or_else(|| container.identity())) {
            Some(name) => Some(Scope { is_id: false, value: name }),
            None => Some(Scope { is_id: argument.ends_with("_id"), value: instance.text(argument)? }),
        }
    }

    /// Whether their types and places allow two instances to be the same resource.
    pub fn are_compatible(&self, blue: usize, green: usize) -> bool {
        let (old, new) = (&self.blue[blue], &self.green[green]);
        // Two types that replace the same older type, such as a Linux and a Windows machine, are different types.
        (old.type_name == new.type_name || !old.has("was") || !new.has("was")) && self.are_in_one_place(blue, green)
    }

    pub fn are_in_one_place(&self, blue: usize, green: usize) -> bool {
        let (old, new) = (&self.blue[blue], &self.green[green]);
        old.place.distance(&new.place) == Distance::Same
            && old.keys.contains(&Key::Unknown) == new.keys.contains(&Key::Unknown)
            && !self.have_different_scopes(blue, green)
    }

    fn have_different_scopes(&self, blue: usize, green: usize) -> bool {
        let scopes = self.scope(self.candidate(true, blue)).zip(self.scope(self.candidate(false, green)));
        // An ID cannot be compared with a name.
        scopes.is_some_and(|(old, new)| old.is_id == new.is_id && old.value != new.value)
    }

    /// Whether the user has given one of two instances a verdict that only a paired instance can have.
    pub fn is_paired_by_verdict(&self, blue: usize, green: usize, chosen: &Chosen) -> bool {
        // A verdict on an address that green also has is meant for green's instance.
        let of_blue =
            chosen_for(self.blue, blue, chosen).filter(|_| self.green.find(&self.blue[blue].address).is_none());
        let verdicts = [of_blue, chosen_for(self.green, green, chosen)];
        verdicts.iter().any(|verdict| matches!(verdict, Some(Verdict::Share | Verdict::Duplicate | Verdict::Copy)))
    }
}

#[derive(Hash)]
pub struct Scope {
    is_id: bool,
    value: String,
}

/// The user's verdict on an instance, or else on its block.
pub fn chosen_for(inventory: &Inventory, at: usize, chosen: &Chosen) -> Option<Verdict> {
    chosen.get(&inventory[at].address).or(chosen.get(&inventory.block_of(at).address)).copied()
}

fn by_place<'a>(inventory: &'a Inventory, instances: &[usize]) -> BTreeMap<&'a Place, Vec<usize>> {
    let mut places = BTreeMap::<_, Vec<usize>>::new();
    instances.iter().for_each(|at| places.entry(&*inventory[*at].place).or_default().push(*at));
    places
}

fn only_one_at(place: &Place, others: &BTreeMap<&Place, Vec<usize>>) -> Option<usize> {
    let same_place = others.iter().filter(|(other, _)| place.distance(other) == Distance::Same);
    let mut instances = same_place.flat_map(|(_, instances)| instances);
    instances.next().copied().filter(|_| instances.next().is_none())
}

/// The name of the block: `web` for `module.a.aws_instance.web["x"]`.
pub fn local_name(instance: &Instance) -> &str {
    let without_key = instance.keys.last().and_then(|key| instance.address.strip_suffix(&key.to_string()));
    let block = without_key.unwrap_or(&instance.address);
    block.rsplit_once('.').map_or(block, |(_, name)| name)
}

/// Whether the instance is from CloudFormation, whose logical IDs have no dots.
pub fn is_of_template(instance: &Instance) -> bool {
    !instance.address.contains('.')
}

//! The pairs that are found so far, and the round that finds more. A round pairs only what it finds once on each side.

use std::collections::{BTreeMap, BTreeSet};

use super::{Ambiguity, Cause};
use crate::catalog;
use crate::graph::Key;
use crate::migrate::inventory::{Distance, Instance, Inventory, Place};
use crate::migrate::moves::Moves;

/// Of one type, no more than this many are compared each with each.
pub const MOST_COMPARED: usize = 40;

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub is_blue: bool,
    pub at: usize,
    pub instance: &'a Instance,
}

/// Instances of one type with one key: blue's, and green's.
pub type Group = [Vec<usize>; 2];

pub struct Matching<'a> {
    pub blue: &'a Inventory,
    pub green: &'a Inventory,
    /// Blue's addresses, after green's `moved` blocks.
    pub addresses: Vec<String>,
    /// Blue's instance for each of green's.
    pub twins: Vec<Option<usize>>,
    /// The instances that may still be paired: blue's, and green's.
    pub open: [BTreeSet<usize>; 2],
    pub ambiguities: Vec<Ambiguity>,
}

impl<'a> Matching<'a> {
    pub fn new(blue: &'a Inventory, green: &'a Inventory, moves: &Moves) -> Self {
        Self {
            blue,
            green,
            addresses: blue.instances.iter().map(|it| moves.follow(&it.address)).collect(),
            twins: vec![None; green.instances.len()],
            open: [blue, green].map(|it| it.indices().collect()),
            ambiguities: Vec::new(),
        }
    }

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
        for [blue, green] in self.groups(&self.still_open(group), key) {
            let (blue, green) = (by_place(self.blue, &blue), by_place(self.green, &green));
            let olds = BTreeSet::from_iter(green.keys().filter_map(|place| only_one_at(place, &blue)));
            let pairs = olds.into_iter().filter_map(|old| Some((old, only_one_at(&self.blue[old].place, &green)?)));
            found.extend(pairs.filter(|(old, new)| self.are_near(*old, *new)));
        }
        found
    }

    /// Those with an instance on each side.
    pub fn groups(&self, [blue, green]: &Group, key: impl Fn(&Self, Candidate<'a>) -> Option<u64>) -> Vec<Group> {
        let mut groups = BTreeMap::<_, Group>::new();
        for (is_blue, inventory, all) in [(true, self.blue, blue), (false, self.green, green)] {
            for at in all.iter().copied().filter(|_| !blue.is_empty() && !green.is_empty()) {
                let Some(key) = key(self, Candidate { is_blue, at, instance: &inventory[at] }) else { continue };
                let [blue, green] = groups.entry((catalog::family(&inventory[at].type_name), key)).or_default();
                if is_blue { blue } else { green }.push(at);
            }
        }
        groups.into_values().filter(|group| group.iter().all(|side| !side.is_empty())).collect()
    }

    pub fn all_open(&self) -> Group {
        self.open.each_ref().map(|open| open.iter().copied().collect())
    }

    pub fn still_open(&self, [blue, green]: &Group) -> Group {
        let [of_blue, of_green] = &self.open;
        [(blue, of_blue), (green, of_green)]
            .map(|(all, open)| all.iter().copied().filter(|at| open.contains(at)).collect())
    }

    pub fn join(&mut self, blue: usize, green: usize) {
        self.twins.get_mut(green).into_iter().for_each(|twin| *twin = Some(blue));
        self.close(blue, green);
    }

    /// No later round pairs either of them.
    pub fn close(&mut self, blue: usize, green: usize) {
        self.open[0].remove(&blue);
        self.open[1].remove(&green);
    }

    pub fn note(&mut self, blue: Vec<usize>, green: Vec<usize>, cause: Cause) {
        self.ambiguities.push(Ambiguity { blue, green, cause });
    }

    pub fn address(&self, it: Candidate<'a>) -> &str {
        self.addresses.get(it.at).filter(|_| it.is_blue).unwrap_or(&it.instance.address)
    }

    /// The instance of blue that owns it.
    pub fn owner(&self, it: Candidate<'_>) -> Option<usize> {
        if it.is_blue { self.blue.owner(it.at) } else { *self.twins.get(self.green.owner(it.at)?)? }
    }

    pub fn are_near(&self, blue: usize, green: usize) -> bool {
        let (old, new) = (&self.blue[blue], &self.green[green]);
        // Two types that replace one older type, such as a Linux and a Windows machine, are not each other.
        (old.type_name == new.type_name || !old.has("was") || !new.has("was")) && self.are_in_one_place(blue, green)
    }

    pub fn are_in_one_place(&self, blue: usize, green: usize) -> bool {
        let (old, new) = (&self.blue[blue], &self.green[green]);
        let has_unknown_keys = |it: &Instance| it.keys.contains(&Key::Unknown);
        old.place.distance(&new.place) == Distance::Same
            && has_unknown_keys(old) == has_unknown_keys(new)
            && !self.have_other_scopes(blue, green)
    }

    /// The namespace, server or zone in which its name holds, and whether that is given by an ID.
    pub fn scope(&self, it: Candidate<'_>) -> Option<(bool, String)> {
        let (inventory, argument) = (if it.is_blue { self.blue } else { self.green }, it.instance.setting("scope")?);
        let around =
            it.instance.inputs().find(|need| &*need.argument == argument).map(|need| &inventory[need.instance]);
        match around.and_then(|around| around.name().or_else(|| around.identity())) {
            Some(name) => Some((false, name)),
            None => Some((argument.ends_with("_id"), it.instance.text(argument)?)),
        }
    }

    fn have_other_scopes(&self, blue: usize, green: usize) -> bool {
        let old = self.scope(Candidate { is_blue: true, at: blue, instance: &self.blue[blue] });
        let new = self.scope(Candidate { is_blue: false, at: green, instance: &self.green[green] });
        // An ID cannot be compared with a name.
        old.zip(new).is_some_and(|(old, new)| old.0 == new.0 && old.1 != new.1)
    }
}

fn by_place<'a>(inventory: &'a Inventory, all: &[usize]) -> BTreeMap<&'a Place, Vec<usize>> {
    let mut places = BTreeMap::<_, Vec<usize>>::new();
    all.iter().for_each(|at| places.entry(&*inventory[*at].place).or_default().push(*at));
    places
}

fn only_one_at(place: &Place, others: &BTreeMap<&Place, Vec<usize>>) -> Option<usize> {
    let mut near = others.iter().filter(|(other, _)| place.distance(other) == Distance::Same).flat_map(|it| it.1);
    near.next().copied().filter(|_| near.next().is_none())
}

/// `web` of `module.a.aws_instance.web["x"]`.
pub fn local_name(instance: &Instance) -> &str {
    let key = instance.keys.last().map(ToString::to_string).unwrap_or_default();
    instance.address.strip_suffix(&key).unwrap_or(&instance.address).rsplit('.').next().unwrap_or_default()
}

/// A logical ID of CloudFormation has no dot.
pub fn is_of_template(instance: &Instance) -> bool {
    !instance.address.contains('.')
}

//! Finds which of blue's instances each of green's stands for.

mod addresses;
mod arguments;
mod doubts;
mod likeness;
mod matching;
mod rounds;
mod succession;

use std::collections::{BTreeMap, BTreeSet};

pub use succession::import_id;

use super::comparison::{Comparison, Difference};
use super::inventory::{Instance, Inventory};
use super::stack::Stack;
use super::verdicts::Verdict;

pub struct Pairing<'a> {
    pub blue: &'a Inventory,
    pub green: &'a Inventory,
    /// One for each of green's instances, in their order. Then one for each instance that only blue has.
    pub pairs: Vec<Pair>,
    /// The pair of each of blue's instances.
    pair_of_blue: Vec<usize>,
    /// Blue's instance for each of green's.
    pub twins: Vec<Option<usize>>,
    pub ambiguities: Vec<Ambiguity>,
}

/// An instance of either side, or of both.
#[derive(Default)]
pub struct Pair {
    pub blue: Option<usize>,
    pub green: Option<usize>,
    /// If only green declares it: blue's instance that has the same thing as another type, or in an argument.
    pub predecessor: Option<usize>,
    /// A `moved` block of green's leads from the one to the other.
    is_moved: bool,
    pub differences: Vec<Difference>,
    pub verdict: Verdict,
    pub reason: String,
    pub is_chosen: bool,
}

/// Instances that may or may not be the same things.
pub struct Ambiguity {
    pub blue: Vec<usize>,
    pub green: Vec<usize>,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// Their arguments are equal, and there are several.
    Equal,
    /// Their arguments are much alike, and no name tells them apart.
    Similar,
    /// Each has the address of one instance of the other side, and the arguments of another.
    Crossed,
    /// Their providers differ in this setting, which may or may not lead to another account.
    Place(&'static str),
    /// Blue's has a CloudFormation type that is not in the table.
    UnknownType,
    /// They are of one block, whose `count` or `for_each` is known on one side only.
    UnknownKeys,
}

impl<'a> Pairing<'a> {
    pub fn new(blue: &'a Inventory, green: &'a Inventory, stack: &Stack, chosen: &BTreeMap<String, Verdict>) -> Self {
        let (twins, ambiguities) = rounds::pair(blue, green, stack, chosen);
        let comparison = Comparison::new(blue, green, &twins);
        let pair = |(position, twin): (usize, &Option<usize>)| Pair {
            blue: *twin,
            green: Some(position),
            is_moved: twin.is_some_and(|at| {
                blue[at].address != green[position].address
                    && stack.moves.follow(&blue[at].address) == green[position].address
            }),
            differences: twin.map(|blue| comparison.differences(blue, position)).unwrap_or_default(),
            ..Pair::default()
        };
        let mut pairs = Vec::from_iter(twins.iter().enumerate().map(pair));
        let paired = BTreeSet::from_iter(twins.iter().flatten());
        pairs.extend(
            blue.indices().filter(|at| !paired.contains(at)).map(|at| Pair { blue: Some(at), ..Pair::default() }),
        );
        let positions = BTreeMap::from_iter(pairs.iter().enumerate().filter_map(|(at, pair)| Some((pair.blue?, at))));
        let mut pairing =
            Self { blue, green, pairs, pair_of_blue: positions.into_values().collect(), twins, ambiguities };
        succession::find(&mut pairing, chosen);
        pairing
    }

    pub fn position_of_blue(&self, instance: usize) -> usize {
        self.pair_of_blue.get(instance).copied().unwrap_or_default()
    }

    pub fn of_blue(&self, instance: usize) -> &Pair {
        &self[self.position_of_blue(instance)]
    }

    pub fn twin(&self, green: usize) -> Option<&'a Instance> {
        self.blue.instances.get(self[green].blue?)
    }

    /// Green's instance if there is one, or else blue's.
    pub fn instance(&self, pair: &Pair) -> &'a Instance {
        let (blue, green) = (self.blue, self.green);
        pair.green.map_or_else(|| &blue[pair.blue.unwrap_or_default()], |at| &green[at])
    }

    pub fn is_shared(&self, green: usize) -> bool {
        self[green].verdict == Verdict::Share
    }

    pub fn shared(&self) -> impl Iterator<Item = usize> {
        self.green.indices().filter(|at| self.is_shared(*at))
    }

    /// The instances that green makes for itself in blue-green.
    pub fn own(&self) -> impl Iterator<Item = usize> {
        self.green.indices().filter(|at| !self.is_shared(*at))
    }

    /// Whether an argument of an instance of green reads something that green has for itself.
    pub fn reads_own(&self, green: usize, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.green[green].inputs().any(|need| !self.is_shared(need.instance) && is_wanted(&need.argument))
    }

    /// Whether the object goes on in the state as it is. Not every provider can move one to another type,
    /// so only a `moved` block of the user's does that.
    pub fn can_carry(&self, pair: &Pair) -> bool {
        pair.is_moved
            || pair
                .blue
                .zip(pair.green)
                .is_some_and(|(blue, green)| self.blue[blue].type_name == self.green[green].type_name)
    }
}

/// The position of an instance of green is also that of its pair.
impl std::ops::Index<usize> for Pairing<'_> {
    type Output = Pair;

    #[expect(clippy::indexing_slicing, reason = "every instance is given a pair")]
    fn index(&self, pair: usize) -> &Pair {
        &self.pairs[pair]
    }
}

/// The user's verdict on an instance, or on its block.
fn chosen_for(inventory: &Inventory, at: usize, chosen: &BTreeMap<String, Verdict>) -> Option<Verdict> {
    chosen.get(&inventory[at].address).or(chosen.get(&inventory.block_of(at).address)).copied()
}

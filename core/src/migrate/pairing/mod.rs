//! Finds which instance of blue each instance of green stands for. That instance is its counterpart.

mod addresses;
mod ambiguity;
mod arguments;
mod doubts;
mod import_id;
mod likeness;
mod matching;
mod pair;
mod predecessors;
mod rounds;
mod security_rule;

pub use ambiguity::{Ambiguity, Cause};
pub use import_id::import_id;
pub use pair::{Members, Pair};
pub use rounds::find_pairs;

use super::comparison::Comparison;
use super::inventory::{Instance, Inventory, PerInstance};
use super::moves::Moves;
use super::plan::Verdict;

pub struct Pairing<'a> {
    pub blue: &'a Inventory,
    pub green: &'a Inventory,
    /// First one pair for each instance of green, in their order. Then one for each instance that only blue has.
    pub pairs: Vec<Pair>,
    /// The position of the pair of each instance of blue.
    pair_of_blue: PerInstance<usize>,
    /// The instance of blue for each instance of green.
    counterparts: PerInstance<Option<usize>>,
    pub ambiguities: Vec<Ambiguity>,
}

impl<'a> Pairing<'a> {
    /// Compares each instance of green with its counterpart. `moves` are green's `moved` blocks.
    fn new(
        blue: &'a Inventory,
        green: &'a Inventory,
        counterparts: PerInstance<Option<usize>>,
        ambiguities: Vec<Ambiguity>,
        moves: &Moves,
    ) -> Self {
        let comparison = Comparison::new(blue, green, &counterparts);
        let (mut pairs, mut paired) = (Vec::new(), blue.per_instance(|_| None));
        for new in green.indices() {
            let Some(old) = counterparts[new] else {
                pairs.push(Pair::new(Members::Green(new)));
                continue;
            };
            let (from, to) = (&blue[old].address, &green[new].address);
            paired[old] = Some(new);
            pairs.push(Pair {
                has_moved_block: from != to && moves.follow(from) == *to,
                differences: comparison.differences(old, new),
                ..Pair::new(Members::Both { blue: old, green: new })
            });
        }
        let pair_of_blue = blue.per_instance(|old| {
            paired[old].unwrap_or_else(|| {
                pairs.push(Pair::new(Members::Blue(old)));
                pairs.len() - 1
            })
        });
        Self { blue, green, pairs, pair_of_blue, counterparts, ambiguities }
    }

    fn comparison(&self) -> Comparison<'_> {
        Comparison::new(self.blue, self.green, &self.counterparts)
    }

    /// The position of the pair that an instance of blue is in.
    pub fn position_of_blue(&self, blue: usize) -> usize {
        self.pair_of_blue[blue]
    }

    pub fn of_blue(&self, blue: usize) -> &Pair {
        &self[self.position_of_blue(blue)]
    }

    pub fn counterpart(&self, green: usize) -> Option<&'a Instance> {
        self.counterparts[green].map(|at| &self.blue[at])
    }

    /// The pair's instance of green, or its instance of blue if green has none.
    pub fn instance(&self, pair: &Pair) -> &'a Instance {
        match pair.members {
            Members::Both { green, .. } | Members::Green(green) => &self.green[green],
            Members::Blue(blue) => &self.blue[blue],
        }
    }

    pub fn is_shared(&self, green: usize) -> bool {
        self[green].verdict == Verdict::Share
    }

    /// Whether blue-green destroys an instance of blue.
    pub fn is_retired(&self, blue: usize) -> bool {
        self.of_blue(blue).verdict.retires_blue()
    }

    pub fn shared(&self) -> impl Iterator<Item = usize> {
        self.green.indices().filter(|at| self.is_shared(*at))
    }

    /// Green's own instances: those that it creates in blue-green, and does not share with blue.
    pub fn own(&self) -> impl Iterator<Item = usize> {
        self.green.indices().filter(|at| !self.is_shared(*at))
    }

    /// Whether an instance of green reads one of green's own instances, in an argument for which `is_wanted` is true.
    pub fn reads_own(&self, green: usize, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.green[green].inputs().any(|input| !self.is_shared(input.instance) && is_wanted(&input.argument))
    }

    /// Whether either side of the pair has `prevent_destroy`.
    pub fn prevents_destroy(&self, pair: &Pair) -> bool {
        pair.blue().is_some_and(|at| self.blue[at].prevents_destroy) || self.instance(pair).prevents_destroy
    }

    /// Whether green can use blue's object in a state as it is. Not every provider can move an object to another type,
    /// so that happens only if the user has written a `moved` block.
    pub fn can_reuse_state(&self, pair: &Pair) -> bool {
        let Members::Both { blue, green } = pair.members else { return false };
        pair.has_moved_block || self.blue[blue].type_name == self.green[green].type_name
    }
}

/// The position of an instance of green is also the position of its pair.
impl std::ops::Index<usize> for Pairing<'_> {
    type Output = Pair;

    #[expect(clippy::indexing_slicing, reason = "every instance is given a pair")]
    fn index(&self, pair: usize) -> &Pair {
        &self.pairs[pair]
    }
}

impl std::ops::IndexMut<usize> for Pairing<'_> {
    #[expect(clippy::indexing_slicing, reason = "every instance is given a pair")]
    fn index_mut(&mut self, pair: usize) -> &mut Pair {
        &mut self.pairs[pair]
    }
}

//! Pairs instances by their addresses, unless their arguments show that an address has passed to another object.

use std::collections::BTreeMap;

use super::matching::Matching;
use super::{Ambiguity, Cause};
use crate::catalog::{self, Role};
use crate::graph::Key;
use crate::migrate::comparison::hash;
use crate::migrate::inventory::{Instance, Inventory};
use crate::migrate::values::walk;
use crate::migrate::verdicts::Verdict;

/// For each open instance of blue, and then of green: with each instance of the other side, the number of values that
/// only these two have.
struct Evidence([BTreeMap<usize, BTreeMap<usize, usize>>; 2]);

impl Matching<'_> {
    /// It leaves out what has an index, which shifts with the counted list, and parts, which follow their owners.
    /// Gives the stores and machines whose arguments have changed places, which stay without a pair.
    pub(super) fn by_address(&mut self, chosen: &BTreeMap<String, Verdict>) -> Option<Ambiguity> {
        let pairs = self.proposals(&self.all_open(), |all, it| {
            let side = if it.is_blue { all.blue } else { all.green };
            (!is_indexed(side, it.at) && it.instance.role() != Some(Role::Part)).then(|| hash(all.address(it)))
        });
        let evidence = self.evidence(|_, _| 0);
        let mut crossed = Ambiguity { blue: Vec::new(), green: Vec::new(), cause: Cause::Crossed };
        for (blue, green) in pairs {
            let (own, rivals) = evidence.weigh(blue, green);
            if rivals.iter().any(|rival| *rival <= own) || self.is_said_to_be_paired(blue, green, chosen) {
                self.join(blue, green);
            } else if must_not_be_mistaken(&self.green[green]) {
                self.close(blue, green);
                crossed.blue.push(blue);
                crossed.green.push(green);
            }
        }
        crossed.blue.sort_unstable();
        (!crossed.blue.is_empty()).then_some(crossed)
    }

    /// Pairs the addresses that are left, unless another instance of the block has as much in common with either.
    pub(super) fn by_index(&mut self) {
        // Terraform itself moves an instance that gains or loses `count`.
        let pairs = self.proposals(&self.all_open(), |all, it| Some(hash(all.address(it).trim_end_matches("[0]"))));
        let evidence = self.evidence(|side, at| hash(&side.block_of(at).address));
        for (blue, green) in pairs {
            let (own, rivals) = evidence.weigh(blue, green);
            if rivals.iter().all(|rival| *rival < own.max(1)) {
                self.join(blue, green);
            }
        }
    }

    /// Only instances of one type and with one `key` are compared.
    fn evidence(&self, key: impl Fn(&Inventory, usize) -> u64) -> Evidence {
        let mut holders = BTreeMap::<u64, [Vec<usize>; 2]>::new();
        for (is_blue, side, open) in [(true, self.blue, &self.open[0]), (false, self.green, &self.open[1])] {
            for (at, key) in open.iter().map(|at| (*at, key(side, *at))) {
                let (instance, family) = (&side[at], hash(catalog::family(&side[at].type_name)));
                let configured = instance.arguments.as_ref().map(|it| &it.values);
                let Some(values) = configured.or(instance.object().map(|it| &it.values)) else { continue };
                walk(values, &mut String::new(), &mut |path, value| {
                    if let Ok(text) = value.to_text() {
                        let [blue, green] = holders.entry(hash((family, key, path, text))).or_default();
                        if is_blue { blue } else { green }.push(at);
                    }
                });
            }
        }
        let [mut of_blue, mut of_green] = [(); 2].map(|()| BTreeMap::<usize, BTreeMap<usize, usize>>::new());
        for [blue, green] in holders.values() {
            if let ([blue], [green]) = (blue.as_slice(), green.as_slice()) {
                *of_blue.entry(*blue).or_default().entry(*green).or_default() += 1;
                *of_green.entry(*green).or_default().entry(*blue).or_default() += 1;
            }
        }
        Evidence([of_blue, of_green])
    }
}

impl Evidence {
    /// What two instances have in common, and the most that each of them has in common with any other.
    fn weigh(&self, blue: usize, green: usize) -> (usize, [usize; 2]) {
        let Self([of_blue, of_green]) = self;
        let own = of_blue.get(&blue).and_then(|counts| counts.get(&green)).copied().unwrap_or_default();
        let rivals = [(of_blue.get(&blue), green), (of_green.get(&green), blue)].map(|(counts, partner)| {
            let others = counts.into_iter().flatten().filter(|(other, _)| **other != partner);
            others.map(|(_, count)| *count).max().unwrap_or_default()
        });
        (own, rivals)
    }
}

fn is_indexed(inventory: &Inventory, at: usize) -> bool {
    inventory[at].keys.iter().any(|key| matches!(key, Key::Index(_))) && inventory.block_of(at).instances.len() > 1
}

/// What holds data is never paired against its address without the user's word.
fn must_not_be_mistaken(instance: &Instance) -> bool {
    instance.may_hold_data() || instance.has("disks")
}

//! Pairs instances by their addresses, unless their arguments show that an address now belongs to another resource.

use std::collections::BTreeMap;

use super::ambiguity::{Ambiguity, Cause};
use super::matching::{Candidate, Chosen, Group, Matching};
use crate::catalog::{self, Role};
use crate::instances::Key;
use crate::migrate::comparison::hash;
use crate::migrate::inventory::Instance;
use crate::migrate::values::walk;

/// For each instance, and each instance of the other side: the number of values that only those two have.
type Scores = BTreeMap<usize, BTreeMap<usize, usize>>;

/// How much the open instances of the two sides have in common.
struct Evidence {
    of_blue: Scores,
    of_green: Scores,
}

/// It leaves out parts, which follow their owners, and instances with an index, which shifts when a list changes.
/// It returns the stores and machines that seem to have swapped addresses. Those stay unpaired.
pub fn pair_by_address(matching: &mut Matching<'_>, chosen: &Chosen) -> Option<Ambiguity> {
    let proposals = matching.proposals(&matching.all_open(), |matching, candidate| {
        let takes_part = !is_indexed(matching, candidate) && candidate.instance.role() != Some(Role::Part);
        takes_part.then(|| hash(matching.address(candidate)))
    });
    let (evidence, mut swapped) = (Evidence::gather(matching, |_| 0), Group::default());
    for (blue, green) in proposals {
        let (score, rivals) = evidence.weigh(blue, green);
        if rivals.iter().any(|rival| *rival <= score) || matching.is_paired_by_verdict(blue, green, chosen) {
            matching.join(blue, green);
        } else if must_not_be_mistaken(&matching.green[green]) {
            matching.close(blue, green);
            swapped.blue.push(blue);
            swapped.green.push(green);
        }
    }
    swapped.blue.sort_unstable();
    swapped.has_both_sides().then(|| swapped.into_ambiguity(Cause::Swapped))
}

/// Pairs the remaining equal addresses, unless another instance of the block has as much in common with either one.
pub fn pair_by_index(matching: &mut Matching<'_>) {
    // Terraform itself moves an instance that gains or loses `count`.
    let proposals = matching.proposals(&matching.all_open(), |matching, candidate| {
        Some(hash(matching.address(candidate).trim_end_matches("[0]")))
    });
    let evidence =
        Evidence::gather(matching, |candidate| hash(&matching.inventory(candidate).block_of(candidate.at).address));
    for (blue, green) in proposals {
        let (score, rivals) = evidence.weigh(blue, green);
        if rivals.iter().all(|rival| *rival < score.max(1)) {
            matching.join(blue, green);
        }
    }
}

impl Evidence {
    /// Only instances with the same type and the same `key` are compared.
    fn gather(matching: &Matching<'_>, key: impl Fn(Candidate<'_>) -> u64) -> Self {
        let mut holders = BTreeMap::<u64, Group>::new();
        for candidate in matching.candidates(&matching.all_open()) {
            let instance = candidate.instance;
            let configured = instance.arguments.as_ref().map(|arguments| &arguments.values);
            let Some(values) = configured.or(instance.object().map(|object| &object.values)) else { continue };
            let (family, key) = (hash(catalog::family(&instance.type_name)), key(candidate));
            walk(values, &mut String::new(), &mut |path, value| {
                if let Ok(text) = value.to_text() {
                    holders.entry(hash((family, key, path, text))).or_default().push(candidate);
                }
            });
        }
        let mut evidence = Self { of_blue: Scores::new(), of_green: Scores::new() };
        for group in holders.values() {
            if let ([blue], [green]) = (group.blue.as_slice(), group.green.as_slice()) {
                *evidence.of_blue.entry(*blue).or_default().entry(*green).or_default() += 1;
                *evidence.of_green.entry(*green).or_default().entry(*blue).or_default() += 1;
            }
        }
        evidence
    }

    /// Returns the score of two instances, and the best score that each of them has with any other instance.
    fn weigh(&self, blue: usize, green: usize) -> (usize, [usize; 2]) {
        let score = self.of_blue.get(&blue).and_then(|scores| scores.get(&green)).copied().unwrap_or(0);
        let rivals = [(self.of_blue.get(&blue), green), (self.of_green.get(&green), blue)].map(|(scores, partner)| {
            let others = scores.into_iter().flatten().filter(|(other, _)| **other != partner);
            others.fold(0, |best, (_, score)| best.max(*score))
        });
        (score, rivals)
    }
}

fn is_indexed(matching: &Matching<'_>, candidate: Candidate<'_>) -> bool {
    candidate.instance.keys.iter().any(|key| matches!(key, Key::Index(_)))
        && matching.inventory(candidate).block_of(candidate.at).instances.len() > 1
}

/// A resource with data is paired with one at another address only if the user says so.
fn must_not_be_mistaken(instance: &Instance) -> bool {
    instance.may_hold_data() || instance.has("disks")
}

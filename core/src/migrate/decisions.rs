//! The table of verdicts. It has a row for each block, or for each instance if the instances of a block differ.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::names::Names;
use super::origin::Origin;
use super::pairing::{Members, Pair, Pairing};
use super::plan::Decision;
use super::verdicts;

pub fn find(pairing: &Pairing<'_>, names: &Names, blue: &Origin) -> Vec<Decision> {
    let mut blocks = IndexMap::<&str, Vec<&Pair>>::new();
    for pair in &pairing.pairs {
        let block = match pair.members {
            Members::Both { green, .. } | Members::Green(green) => pairing.green.block_of(green),
            Members::Blue(blue) => pairing.blue.block_of(blue),
        };
        blocks.entry(&block.address).or_default().push(pair);
    }
    let row = |address: &str, shown: &Pair, pairs: &[&Pair]| {
        let blue_blocks = pairs.iter().filter_map(|pair| Some(&pairing.blue.block_of(pair.blue()?).address));
        let own = shown.green().filter(|at| !pairing.is_shared(*at));
        let rename = own.and_then(|at| names.renames.get(&pairing.green[at].block));
        Decision {
            address: address.to_owned(),
            blue: BTreeSet::from_iter(blue_blocks).into_iter().cloned().collect(),
            green: Vec::from_iter(shown.green().map(|at| pairing.green.block_of(at).address.clone())),
            verdict: shown.verdict,
            reason: shown.reason.clone(),
            is_chosen: shown.is_chosen,
            choices: verdicts::choices(pairing, shown, blue),
            is_rehearsed: pairing.instance(shown).has("rehearsed"),
            new_name: rename.map(|rename| rename.expression.clone()),
        }
    };
    let mut rows = Vec::new();
    for (address, pairs) in blocks {
        match representative(pairing, &pairs) {
            Some(shown) => rows.push(row(address, shown, &pairs)),
            None => rows.extend(pairs.iter().map(|pair| row(&pairing.instance(pair).address, pair, &[pair]))),
        }
    }
    rows
}

/// The pair whose verdict and reason stand for a whole block. `None` if each instance needs a row of its own.
fn representative<'a>(pairing: &Pairing<'_>, pairs: &[&'a Pair]) -> Option<&'a Pair> {
    let (first, kind) = (*pairs.first()?, |pair: &Pair| (pair.verdict, pair.blue().is_some(), pair.green().is_some()));
    let is_whole_block = match first.members {
        Members::Blue(blue) => pairing.blue.block_of(blue).instances.len() == pairs.len(),
        _ => true,
    };
    let differing = pairs.iter().copied().find(|pair| !pair.differences.is_empty());
    (is_whole_block && pairs.iter().all(|pair| kind(pair) == kind(first))).then(|| differing.unwrap_or(first))
}

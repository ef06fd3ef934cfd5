//! The verdicts as the user sees them: a row for each block, or for each instance where those of a block differ.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::Analysis;
use super::pairing::Pair;
use super::plan::Decision;

pub fn find(analysis: &Analysis<'_>) -> Vec<Decision> {
    let pairing = &analysis.pairing;
    let block = |pair: &Pair| match pair.green {
        Some(green) => &pairing.green.block_of(green).address,
        None => &pairing.blue.block_of(pair.blue.unwrap_or_default()).address,
    };
    let mut blocks = IndexMap::<&str, Vec<&Pair>>::new();
    pairing.pairs.iter().for_each(|pair| blocks.entry(block(pair)).or_default().push(pair));
    let rows = |(address, pairs): (&str, Vec<&Pair>)| {
        let kinds = BTreeSet::from_iter(pairs.iter().map(|it| (it.verdict, it.blue.is_some(), it.green.is_some())));
        let is_whole = |pair: &&Pair| {
            pair.green.is_some() || pair.blue.is_some_and(|at| pairing.blue.block_of(at).instances.len() == pairs.len())
        };
        match kinds.len() == 1 && pairs.first().is_some_and(is_whole) {
            true => Vec::from_iter(decision(analysis, address, &pairs)),
            false => {
                pairs.iter().filter_map(|pair| decision(analysis, &pairing.instance(pair).address, &[pair])).collect()
            }
        }
    };
    blocks.into_iter().flat_map(rows).collect()
}

fn decision(Analysis { pairing, names, blue, .. }: &Analysis<'_>, address: &str, pairs: &[&Pair]) -> Option<Decision> {
    let first = pairs.iter().find(|pair| !pair.differences.is_empty()).or(pairs.first())?;
    let blocks = BTreeSet::from_iter(pairs.iter().filter_map(|it| Some(&pairing.blue.block_of(it.blue?).address)));
    let own = first.green.filter(|at| !pairing.is_shared(*at));
    Some(Decision {
        address: address.to_owned(),
        blue: blocks.into_iter().cloned().collect(),
        green: first.green.iter().map(|at| pairing.green.block_of(*at).address.clone()).collect(),
        verdict: first.verdict,
        reason: first.reason.clone(),
        is_chosen: first.is_chosen,
        choices: pairing.choices(first, blue),
        is_rehearsed: pairing.instance(first).has("rehearsed"),
        new_name: own.and_then(|at| names.renames.get(&pairing.green[at].block)).map(|it| it.expression.clone()),
    })
}

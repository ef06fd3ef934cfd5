//! Where green's own `moved` blocks lead an address of blue.

use std::collections::{BTreeMap, BTreeSet};

use super::stack::source;
use crate::config::{Config, Kind};
pub use crate::graph::without_keys;

/// For each module, by the start of its addresses without keys: `to` by `from`.
#[derive(Default)]
pub struct Moves(BTreeMap<String, BTreeMap<String, String>>);

impl Moves {
    pub fn add(&mut self, prefix: &str, module: &Config) {
        let blocks = module.declarations.iter().filter(|it| it.kind == Kind::Moved);
        for (from, to) in blocks.filter_map(|it| it.body.value("from").zip(it.body.value("to"))) {
            self.0.entry(prefix.to_owned()).or_default().insert(source(from), source(to));
        }
    }

    /// As in Terraform, moves form chains, and each is made once.
    pub fn follow(&self, address: &str) -> String {
        let (mut address, mut made) = (address.to_owned(), BTreeSet::new());
        while let Some(next) = self.step(&address, &mut made) {
            address = next;
        }
        address
    }

    /// The address of a block, where its instances are not known.
    pub fn follow_block(&self, address: &str) -> String {
        without_keys(&self.follow(address))
    }

    /// A thing leaves its module before that moves, so the longest match is taken.
    fn step<'a>(&'a self, address: &str, made: &mut BTreeSet<(&'a str, &'a str)>) -> Option<String> {
        let ends = Vec::from_iter(address.match_indices(['.', '[']).map(|(end, _)| end).chain([address.len()]));
        let starts = std::iter::once(0).chain(address.match_indices('.').map(|(dot, _)| dot + 1));
        let modules = Vec::from_iter(
            starts
                .filter(|_| !self.0.is_empty())
                .filter_map(|start| Some((start, self.0.get_key_value(&without_keys(address.get(..start)?))?))),
        );
        let mut spans = ends.iter().rev().flat_map(|end| modules.iter().map(move |module| (module, *end)));
        spans.find_map(|(&(start, (prefix, moves)), end)| {
            let ((from, to), rest) = (moves.get_key_value(address.get(start..end)?)?, address.get(end..)?);
            // With a key at either end it is about one instance, and an end without a key is the instance that has none.
            let is_other_instance = to.ends_with(']') && rest.starts_with('[');
            (!is_other_instance && made.insert((prefix, from)))
                .then(|| format!("{}{to}{rest}", address.get(..start).unwrap_or_default()))
        })
    }
}

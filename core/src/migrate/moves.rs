//! Follows an address of blue through green's own `moved` blocks.

use std::collections::{BTreeMap, BTreeSet};

use super::expressions::source;
use crate::config::{Config, Kind};
pub use crate::instances::without_keys;

/// For each module, the `to` of each `from`. A module's key is the prefix of its addresses, without instance keys.
#[derive(Default)]
pub struct Moves(BTreeMap<String, BTreeMap<String, String>>);

impl Moves {
    pub fn add(&mut self, prefix: &str, module: &Config) {
        let blocks = module.declarations.iter().filter(|declaration| declaration.kind == Kind::Moved);
        for (from, to) in blocks.filter_map(|block| block.body.value("from").zip(block.body.value("to"))) {
            self.0.entry(prefix.to_owned()).or_default().insert(source(from), source(to));
        }
    }

    /// As in Terraform, moves can form a chain, and each move is made only once.
    pub fn follow(&self, address: &str) -> String {
        let (mut address, mut made) = (address.to_owned(), BTreeSet::new());
        while let Some(next) = self.step(&address, &mut made) {
            address = next;
        }
        address
    }

    /// Follows the address of a block whose instances are not known.
    pub fn follow_block(&self, address: &str) -> String {
        without_keys(&self.follow(address))
    }

    /// Makes one move. A resource leaves its module before that module moves, so the longest match wins.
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
            // A move with a key at either end is about one instance. Its end without a key then means the instance that
            // has no key.
            let is_other_instance = to.ends_with(']') && rest.starts_with('[');
            let module = address.get(..start)?;
            (!is_other_instance && made.insert((prefix, from))).then(|| format!("{module}{to}{rest}"))
        })
    }
}

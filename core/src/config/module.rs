//! A whole module.

use std::collections::BTreeMap;

use super::{Address, Body, Declaration, Kind, ProviderSource, ResourceAddress, Version};
use crate::source::{CommentLine, Span, with_number};

#[derive(Debug, Default, Clone)]
pub struct Config {
    /// Comments about the module as a whole, such as its licence.
    pub header: Vec<CommentLine>,
    /// They are in source order, and override files are merged in.
    pub declarations: Vec<Declaration>,
    /// The provider versions in the module's lock file.
    pub locked: BTreeMap<ProviderSource, Version>,
    /// For a synthesized stack: the construct IDs, below the stack's, that lead to each resource and module.
    pub construct_paths: BTreeMap<Address, Vec<String>>,
    /// The keyword and labels of each block that could not be read, so that references to it are not reported too.
    pub unreadable: Vec<Vec<String>>,
}

impl Config {
    pub fn settings(&self) -> Option<&Declaration> {
        self.declarations.iter().find(|declaration| declaration.kind == Kind::Settings)
    }

    /// The position in `declarations` of everything that has an address.
    pub fn index(&self) -> BTreeMap<&Address, usize> {
        let positions = self.declarations.iter().enumerate();
        positions.filter_map(|(position, declaration)| Some((declaration.address()?, position))).collect()
    }

    /// `name`, with a number after it if another declaration of this kind has that name already.
    pub fn unused_name(&self, name: &str, kind: fn(String) -> Address) -> String {
        let mut number = 1;
        loop {
            let candidate = with_number(name, "_", number);
            let address = kind(candidate.clone());
            if self.declarations.iter().all(|declaration| declaration.address() != Some(&address)) {
                return candidate;
            }
            number += 1;
        }
    }

    /// Moves the declarations at these positions to the front, in this order. Any others follow them.
    pub(crate) fn reorder(&mut self, positions: Vec<usize>) {
        let mut remaining = Vec::from_iter(std::mem::take(&mut self.declarations).into_iter().map(Some));
        self.declarations.reserve_exact(remaining.len());
        self.declarations.extend(positions.into_iter().filter_map(|position| remaining.get_mut(position)?.take()));
        self.declarations.extend(remaining.into_iter().flatten());
    }

    /// Every resource, data source and ephemeral resource, including those inside `check` blocks.
    pub fn resources(&self) -> impl Iterator<Item = (ResourceAddress, &Body, Span)> {
        self.declarations.iter().flat_map(|declaration| {
            let own = declaration.resource().map(|address| (address.clone(), &declaration.body, declaration.span));
            let scoped = declaration.scoped_data().map(|(address, block)| (address, &block.body, block.span));
            own.into_iter().chain(scoped)
        })
    }
}

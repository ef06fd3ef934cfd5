//! Keeps items in their places from one picture to the next.

use std::collections::BTreeMap;

use super::geometry::Flow;
use super::level::{Place, Slot};
use crate::graph::Graph;
use crate::graph::picture::outline::Outline;

/// Where everything was in the last picture.
#[derive(Debug, Default, Clone)]
pub struct Memory {
    pub(super) flow: Option<Flow>,
    /// Each item's address, the number that it has kept through renames, and that of its box.
    items: Vec<(String, usize, Option<usize>)>,
    pub(super) places: BTreeMap<Option<usize>, BTreeMap<Slot, Place>>,
}

impl Memory {
    /// An empty memory for a picture with this flow.
    pub(super) fn new(flow: Flow) -> Self {
        Self { flow: Some(flow), ..Self::default() }
    }

    /// The flow of the last picture.
    pub fn flow(&self) -> Flow {
        self.flow.unwrap_or_default()
    }

    /// Gives each item its number. If a box has as many new items as it has lost, they are taken to have been renamed.
    pub(super) fn recognize(&mut self, graph: &Graph, outline: &Outline) -> Vec<usize> {
        let mut next_number = self.items.iter().map(|(_, number, _)| number + 1).max().unwrap_or(0);
        let mut gone: BTreeMap<&str, (usize, Option<usize>)> =
            self.items.iter().map(|(address, number, parent)| (address.as_str(), (*number, *parent))).collect();
        let known: Vec<_> =
            outline.entries.iter().map(|entry| gone.remove(graph[entry.node].address.as_str())).collect();

        let (mut vacant, mut new_items) = (BTreeMap::<_, Vec<usize>>::new(), BTreeMap::<_, usize>::new());
        for (_, number, parent) in self.items.iter().rev().filter(|(address, ..)| gone.contains_key(address.as_str())) {
            vacant.entry(*parent).or_default().push(*number);
        }
        for (entry, _) in outline.entries.iter().zip(&known).filter(|(_, known)| known.is_none()) {
            *new_items.entry(entry.parent).or_default() += 1;
        }
        let mut numbers: Vec<usize> = Vec::new();
        for (entry, known) in outline.entries.iter().zip(known) {
            let number = known.map(|(number, _)| number).or_else(|| {
                let (left, vacant) =
                    (new_items.get_mut(&entry.parent)?, vacant.get_mut(&entry.parent.map(|item| numbers[item]))?);
                let number = (*left == vacant.len()).then(|| vacant.pop())??;
                *left -= 1;
                Some(number)
            });
            numbers.push(number.unwrap_or(next_number));
            next_number += usize::from(number.is_none());
        }
        let items = outline.entries.iter().zip(&numbers);
        self.items = items
            .map(|(entry, number)| (graph[entry.node].address.clone(), *number, entry.parent.map(|item| numbers[item])))
            .collect();
        numbers
    }
}

//! Draws both sides in one picture. Each phase of blue-green shows and colours its nodes differently.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::NodeIndex;
use serde::{Deserialize, Serialize};

use super::inventory::{Block, Instance, Inventory};
use super::pairing::Pairing;
use super::plan::{Phase, Verdict};
use super::retirement::Retirement;
use super::schedule::Schedule;
use crate::graph::{Graph, Kind, Memory, Picture, View};

/// The position of a phase that the plan does not have.
const NEVER: usize = usize::MAX;

pub struct Scene {
    graph: Graph,
    /// One figure for each node.
    figures: Vec<Figure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub address: String,
    /// The colour after each phase of blue-green. It is `None` while the resource does not exist.
    pub colours: Vec<Option<Colour>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Colour {
    Blue,
    Green,
    Shared,
}

impl Scene {
    pub(super) fn new(pairing: &Pairing<'_>, schedule: &Schedule, retirement: &Retirement, phases: &[Phase]) -> Self {
        let position = |name: &str| phases.iter().position(|phase| phase.id.ends_with(name)).unwrap_or(NEVER);
        let colours = |before, change: usize, after| {
            Vec::from_iter((0..phases.len()).map(|phase| if phase < change { before } else { after }))
        };
        let (blue, green) = (pairing.blue, pairing.green);
        let mut scene = Self { graph: Graph::default(), figures: Vec::new() };
        let (mut blue_nodes, mut green_nodes) = (BTreeMap::new(), BTreeMap::new());

        let unshared = blue.indices().filter(|at| pairing.of_blue(*at).verdict != Verdict::Share);
        for (block, instance) in BTreeMap::from_iter(unshared.rev().map(|at| (blue[at].block, &blue[at]))) {
            let destroyed = if retirement.after_data.contains(&block) {
                NEVER
            } else if retirement.after_compute.contains(&block) {
                position("retire-data")
            } else {
                position("retire-compute")
            };
            let colours = colours(Some(Colour::Blue), destroyed, None);
            blue_nodes.insert(block, scene.add(blue.block(block), instance, colours));
        }
        for (block, instance) in green.first_instances() {
            let created = position(if schedule.at_retirement.contains(&instance.block) {
                "retire-compute"
            } else if schedule.at_shift.contains(&instance.block) {
                "shift-100"
            } else {
                "build-green"
            });
            let colours = match block.instances.iter().all(|at| pairing.is_shared(*at)) {
                true => colours(Some(Colour::Blue), created, Some(Colour::Shared)),
                false => colours(None, created, Some(Colour::Green)),
            };
            let node = scene.add(block, instance, colours);
            green_nodes.insert(instance.block, node);
            for counterpart in block.instances.iter().filter_map(|at| pairing.counterpart(*at)) {
                blue_nodes.entry(counterpart.block).or_insert(node);
            }
        }
        for (from, to) in &edges(blue, &blue_nodes) | &edges(green, &green_nodes) {
            scene.graph.connect(from, to, "", None);
        }
        scene
    }

    fn add(&mut self, block: &Block, instance: &Instance, colours: Vec<Option<Colour>>) -> NodeIndex {
        let address = block.address.clone();
        // A logical ID of CloudFormation does not show its type.
        let label = if address.contains('.') { address.clone() } else { format!("{}.{address}", instance.type_name) };
        self.figures.push(Figure { address, colours });
        self.graph.add(None, label, if instance.is_module() { Kind::RemoteModule } else { Kind::Resource }, None)
    }

    /// Returns the SVG, and the figure of each of its items.
    pub fn draw(self) -> (String, Vec<Figure>) {
        let (svg, items) = Picture::new(self.graph.into(), &View::default()).draw(&mut Memory::default());
        (svg, self.figures.into_iter().take(items.len()).collect())
    }
}

/// `nodes` has the node of each block of `side` that is drawn.
fn edges(side: &Inventory, nodes: &BTreeMap<usize, NodeIndex>) -> BTreeSet<(NodeIndex, NodeIndex)> {
    let mut edges = BTreeSet::new();
    for (block, from) in nodes {
        let targets = side.block(*block).dependencies.iter().filter_map(|(needed, _)| nodes.get(needed));
        edges.extend(targets.filter(|to| *to != from).map(|to| (*from, *to)));
    }
    edges
}

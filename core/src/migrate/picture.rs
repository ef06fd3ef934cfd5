//! One picture of both sides, in which each phase shows other nodes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::inventory::Inventory;
use super::plan::Phase;
use super::retirement::Retirement;
use super::verdicts::Verdict;
use crate::graph::{Graph, Kind, Memory, Picture, View};

pub struct Scene {
    graph: Graph,
    /// For each node.
    figures: Vec<Figure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub address: String,
    /// After each phase of blue-green. `None` while it does not exist.
    pub colours: Vec<Option<Colour>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Colour {
    Blue,
    Green,
    Shared,
}

impl Scene {
    pub(super) fn new(
        Analysis { pairing, schedule, .. }: &Analysis<'_>,
        retirement: &Retirement,
        phases: &[Phase],
    ) -> Self {
        let position = |name: &str| phases.iter().position(|phase| phase.id.ends_with(name)).unwrap_or(usize::MAX);
        let (built, compute_gone, data_gone) =
            (position("build-green"), position("retire-compute"), position("retire-data"));
        let (mut scene, mut nodes) = (Self { graph: Graph::default(), figures: Vec::new() }, BTreeMap::new());
        let mut add = |side: &Inventory, block: usize, colour: &dyn Fn(usize) -> Option<Colour>| {
            let (address, first) = (&side.block(block).address, &side[*side.block(block).instances.first()?]);
            scene.figures.push(Figure { address: address.clone(), colours: (0..phases.len()).map(colour).collect() });
            let label = if address.contains('.') { address.clone() } else { format!("{}.{address}", first.type_name) };
            Some(scene.graph.add(
                None,
                label,
                if first.is_module() { Kind::RemoteModule } else { Kind::Resource },
                None,
            ))
        };
        let (blue, green) = (pairing.blue, pairing.green);
        for block in BTreeSet::from_iter(
            blue.indices().filter(|at| pairing.of_blue(*at).verdict != Verdict::Share).map(|at| blue[at].block),
        ) {
            let gone = if retirement.without_data.contains(&block) {
                usize::MAX
            } else if retirement.without_compute.contains(&block) {
                data_gone
            } else {
                compute_gone
            };
            nodes.extend(
                add(blue, block, &|phase| (phase < gone).then_some(Colour::Blue)).map(|node| ((true, block), node)),
            );
        }
        for (block, instances) in green.blocks.iter().map(|it| &it.instances).enumerate() {
            let is_shared = instances.iter().all(|at| pairing.is_shared(*at));
            let (before, after) = if is_shared { (Some(Colour::Blue), Colour::Shared) } else { (None, Colour::Green) };
            let made = if schedule.at_retirement.contains(&block) {
                compute_gone
            } else if schedule.at_shift.contains(&block) {
                position("shift-100")
            } else {
                built
            };
            let Some(node) = add(green, block, &|phase| if phase < made { before } else { Some(after) }) else {
                continue;
            };
            nodes.insert((false, block), node);
            instances
                .iter()
                .filter_map(|at| pairing.twin(*at))
                .for_each(|twin| _ = nodes.entry((true, twin.block)).or_insert(node));
        }
        let mut edges = BTreeSet::new();
        for (&(is_blue, block), from) in &nodes {
            let needs = &if is_blue { blue } else { green }.block(block).needs;
            edges.extend(needs.iter().filter_map(|(needed, _)| Some((*from, *nodes.get(&(is_blue, *needed))?))));
        }
        edges
            .into_iter()
            .filter(|(from, to)| from != to)
            .for_each(|(from, to)| _ = scene.graph.connect(from, to, "", None));
        scene
    }

    /// The SVG, and the figure of each of its items.
    pub fn draw(self) -> (String, Vec<Figure>) {
        let (svg, items) = Picture::new(self.graph.into(), &View::default()).draw(&mut Memory::default());
        (svg, self.figures.into_iter().take(items.len()).collect())
    }
}

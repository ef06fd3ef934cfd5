//! One picture of both sides, in which each phase shows other nodes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Survey;
use super::inventory::Resource;
use super::phases::Fate;
use super::plan::Phase;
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
    pub(super) fn new(Survey { matching, .. }: &Survey<'_>, fate: &Fate, phases: &[Phase]) -> Self {
        let position = |name: &str| phases.iter().position(|phase| phase.id.ends_with(name)).unwrap_or(usize::MAX);
        let (built, compute_gone, data_gone) =
            (position("build-green"), position("retire-compute"), position("retire-data"));
        let (mut scene, mut nodes) = (Self { graph: Graph::default(), figures: Vec::new() }, BTreeMap::new());
        let mut add = |resource: &Resource, colour: &dyn Fn(usize) -> Option<Colour>| {
            scene
                .figures
                .push(Figure { address: resource.address.clone(), colours: (0..phases.len()).map(colour).collect() });
            let (label, kind) = match resource.address.contains('.') {
                true => {
                    (resource.address.clone(), if resource.is_module() { Kind::RemoteModule } else { Kind::Resource })
                }
                false => (format!("{}.{}", resource.type_name, resource.address), Kind::Resource),
            };
            scene.graph.add(None, label, kind, None)
        };
        for at in matching.blue.indices().filter(|at| matching.of_blue(*at).verdict != Verdict::Share) {
            let gone = if fate.without_data.contains(&at) {
                usize::MAX
            } else if fate.without_compute.contains(&at) {
                data_gone
            } else {
                compute_gone
            };
            nodes.insert((true, at), add(&matching.blue[at], &|phase| (phase < gone).then_some(Colour::Blue)));
        }
        for at in matching.green.indices() {
            let (before, after) =
                if matching.is_shared(at) { (Some(Colour::Blue), Colour::Shared) } else { (None, Colour::Green) };
            let node = add(&matching.green[at], &|phase| if phase < built { before } else { Some(after) });
            nodes.insert((false, at), node);
            matching.of_green(at).blue.iter().for_each(|twin| _ = nodes.entry((true, *twin)).or_insert(node));
        }
        let mut edges = BTreeSet::new();
        for (&(is_blue, at), from) in &nodes {
            let needs = &if is_blue { matching.blue } else { matching.green }[at].needs;
            edges.extend(needs.iter().filter_map(|need| Some((*from, *nodes.get(&(is_blue, need.resource))?))));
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

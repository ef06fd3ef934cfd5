//! A graph as it is drawn in an editor, and the answers to questions about it.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::api::graph::{GraphFormat, write};
use crate::api::problem::{Problem, gravest_first, problems};
use crate::graph::{Cause, Flow, Graph, Inspection, Item, Memory, Picture, Step, View};
use crate::source::{Location, Workspace};

#[derive(Debug, Clone)]
pub struct DrawOptions {
    pub view: View,
    /// When this number changes, the picture gets a new layout.
    pub arrangement: u32,
    pub parallelism: NonZeroUsize,
    /// The address of the selected node.
    pub selected: Option<String>,
    pub search: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    pub svg: Rc<str>,
    pub items: Vec<Item>,
    /// This number stays the same for as long as the nodes keep their places.
    pub layout: u32,
    pub flow: Flow,
    pub is_plan: bool,
    /// The view's focus names a node of this graph.
    pub has_focus: bool,
    pub is_folded_for_size: bool,
    /// The item to show at first, if the whole picture would be too small to read.
    pub start: usize,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answers {
    pub apply: Vec<Wave>,
    pub destroy: Vec<Wave>,
    pub longest_chain: Wave,
    pub cycles: Vec<Vec<Cause>>,
}

/// The operations that can run at the same time.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wave {
    pub addresses: Vec<String>,
    /// For a plan: what is done at each address.
    pub operations: Vec<String>,
    pub items: Vec<usize>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Selected {
    pub inspection: Inspection,
    pub item: Option<usize>,
    /// The items that it needs.
    pub needed: BTreeSet<usize>,
    /// The items that need it.
    pub affected: BTreeSet<usize>,
}

/// The nodes keep their places for as long as this stays the same.
#[derive(PartialEq)]
pub struct Frame {
    source: u32,
    stack: String,
    plan: Option<String>,
    arrangement: u32,
    view: View,
}

pub struct Drawn {
    pub picture: Picture,
    pub drawing: Rc<Drawing>,
    graph: Rc<Graph>,
    frame: Frame,
    search: String,
    memory: Memory,
    parallelism: NonZeroUsize,
}

impl Frame {
    pub fn new(source: u32, stack: &str, plan: Option<&str>, options: &DrawOptions) -> Self {
        let (arrangement, view) = (options.arrangement, options.view.clone());
        Self { source, stack: stack.to_owned(), plan: plan.map(str::to_owned), arrangement, view }
    }
}

impl Drawn {
    pub fn new(earlier: Option<Self>, graph: Rc<Graph>, frame: Frame, options: &DrawOptions) -> Self {
        let DrawOptions { view, search, parallelism, .. } = options;
        let (mut memory, layout) = match earlier {
            Some(earlier) if earlier.frame != frame => (Memory::default(), earlier.drawing.layout + 1),
            Some(earlier) if Rc::ptr_eq(&earlier.graph, &graph) && earlier.search == *search => {
                return Self { parallelism: *parallelism, ..earlier };
            }
            Some(earlier) => (earlier.memory, earlier.drawing.layout),
            None => (Memory::default(), 0),
        };
        let picture = Picture::with_search(graph.clone(), view, search);
        let (svg, items) = picture.draw(&mut memory);
        let flow = memory.flow();
        let drawing = Rc::new(Drawing {
            svg: svg.into(),
            start: start(&items, flow),
            items,
            layout,
            flow,
            is_plan: graph.is_plan,
            has_focus: picture.focus().is_some(),
            is_folded_for_size: picture.is_folded_for_size(),
        });
        let (picture, search, parallelism) = (picture.with_flow(flow), search.clone(), *parallelism);
        Self { picture, drawing, graph, frame, search, memory, parallelism }
    }

    /// The limits that the picture has reached.
    pub fn problems(&self, workspace: &dyn Workspace) -> Vec<Problem> {
        gravest_first(problems(&self.picture.diagnostics, &self.picture.blocks().sources, workspace))
    }

    pub fn answers(&self, workspace: &dyn Workspace) -> Answers {
        let blocks = self.picture.blocks();
        let order = blocks.order(self.parallelism);
        let mut apply = self.waves(&order.apply);
        for (wave, operations) in apply.iter_mut().zip(&order.operations) {
            wave.operations = operations.iter().map(|words| words.join(" ")).collect();
        }
        let chain = order.longest_chain.iter();
        let steps = chain.clone().flat_map(|node| (0..blocks[*node].instances.len()).map(|position| (*node, position)));
        let longest_chain = Wave {
            addresses: chain.map(|node| blocks[*node].address.clone()).collect(),
            operations: Vec::new(),
            items: self.picture.wave_items(&[steps.collect()]).concat(),
        };
        let certain = blocks.cycles.iter().filter(|cycle| cycle.is_certain);
        let mut cycles: Vec<Vec<Cause>> =
            certain.map(|cycle| cycle.edges.iter().filter_map(|edge| blocks.cause(*edge)).collect()).collect();
        display_paths(cycles.iter_mut().flatten().flat_map(|cause| &mut cause.location), workspace);
        Answers { apply, destroy: self.waves(&order.destroy), longest_chain, cycles }
    }

    pub fn select(&self, address: &str, workspace: &dyn Workspace) -> Option<Selected> {
        let node = self.picture.find(address)?;
        let mut inspection = self.picture.graph().inspect(node);
        let causes = inspection.outgoing.iter_mut().chain(&mut inspection.incoming).map(|cause| &mut cause.location);
        display_paths(causes.chain([&mut inspection.location]).flatten(), workspace);
        let [needed, affected] = self.picture.related_items(node);
        Some(Selected { inspection, item: self.picture.item_of(node), needed, affected })
    }

    pub fn export(&self, format: GraphFormat, workspace: &dyn Workspace) -> String {
        write(&self.picture, format, self.memory.clone(), self.parallelism, workspace)
    }

    fn waves(&self, waves: &[Vec<Step>]) -> Vec<Wave> {
        let wave = |(steps, items): (&Vec<Step>, Vec<usize>)| Wave {
            addresses: steps.iter().map(|step| self.picture.blocks().step_address(*step)).collect(),
            operations: Vec::new(),
            items,
        };
        waves.iter().zip(self.picture.wave_items(waves)).map(wave).collect()
    }
}

fn display_paths<'a>(locations: impl Iterator<Item = &'a mut Location>, workspace: &dyn Workspace) {
    locations.for_each(|location| location.path = workspace.display_path(&location.path));
}

/// Among the items that come first in the order, this is the one nearest to the middle of all items.
fn start(items: &[Item], flow: Flow) -> usize {
    let place = |Item { area, .. }: &Item| if flow == Flow::Down { (area.y, area.x) } else { (area.x, area.y) };
    let middle = items.iter().map(|item| place(item).1).sum::<f32>() / items.len() as f32;
    let cost = |(_, item): &(usize, &Item)| (place(item).0 + (place(item).1 - middle).abs()) as u32;
    items.iter().enumerate().filter(|(_, item)| item.is_folded != Some(false)).min_by_key(cost).map_or(0, |(at, _)| at)
}

//! A layered layout, in which a node is to the right of what it needs. A picture that runs down is laid out in the same
//! way, and then mirrored.
//!
//! The inside of each box is laid out first, and the box is then one vertex of the level around it. An edge crosses a
//! box's border at a port, and a column in a lane. Edges to one target share both.

#![expect(clippy::indexing_slicing, reason = "each index is a position that this module has made in the same vector")]

mod arrange;
mod cell;
mod columns;
mod geometry;
mod heights;
mod level;
mod memory;
mod ordering;

use std::collections::BTreeMap;

pub use geometry::{Flow, HEADER, Point, Rectangle};
pub use memory::Memory;

use super::outline::Outline;
use crate::graph::Graph;
use arrange::arrange;
use geometry::{HEIGHT, PADDING, VALUE_HEIGHT, WIDTH};
use level::{End, Level, Slot};

/// Half of a laptop's screen. A picture takes the flow in which it can be shown larger in this space.
const SCREEN: Point = Point { x: 720.0, y: 520.0 };
/// A picture with more items than this is not laid out both ways to see which fits better.
const MOST_COMPARED: usize = 200;

pub struct Drawing {
    pub flow: Flow,
    pub size: Point,
    /// The area of each item.
    pub areas: Vec<Rectangle>,
    /// The route of each link, from the dependent to what it needs. The routes are not mirrored.
    pub routes: Vec<Vec<Point>>,
}

/// If no flow is requested, a picture keeps its earlier flow, and a first picture takes the one that fits better.
pub fn lay_out(graph: &Graph, outline: &Outline, requested: Option<Flow>, memory: &mut Memory) -> Drawing {
    let flow = requested.or(memory.flow).unwrap_or_else(|| best_flow(graph, outline));
    if memory.flow != Some(flow) {
        *memory = Memory::new(flow);
    }
    lay_out_towards(flow, graph, outline, memory)
}

pub fn best_flow(graph: &Graph, outline: &Outline) -> Flow {
    let scale = |flow: Flow| {
        let size = lay_out_towards(flow, graph, outline, &mut Memory::default()).size;
        (SCREEN.x / size.x).min(SCREEN.y / size.y).min(1.0)
    };
    let fits_down = outline.entries.len() <= MOST_COMPARED && scale(Flow::Down) >= scale(Flow::Right);
    if fits_down { Flow::Down } else { Flow::Right }
}

fn lay_out_towards(flow: Flow, graph: &Graph, outline: &Outline, memory: &mut Memory) -> Drawing {
    let inset = |owner: Option<usize>| flow.mirror(Point { x: PADDING, y: owner.map_or(PADDING, |_| HEADER) });
    let numbers = memory.recognize(graph, outline);
    let mut levels: BTreeMap<Option<usize>, Level> = BTreeMap::from([(None, Level::default())]);
    for (item, entry) in outline.entries.iter().enumerate() {
        let is_tall = graph[entry.node].kind.is_work() || graph[entry.node].kind.is_container();
        let size = flow.mirror(Point { x: WIDTH, y: if is_tall { HEIGHT } else { VALUE_HEIGHT } });
        levels.entry(entry.parent).or_default().vertex(Slot::Item(numbers[item])).size = size;
    }
    let legs: Vec<_> =
        outline.links.iter().map(|link| add_wires(outline, &numbers, link.from, link.to, &mut levels)).collect();

    // A box comes before its content. So in reverse order, each box gets its size before the level around it is
    // arranged.
    let mut earlier = std::mem::take(&mut memory.places);
    let mut size = Point::default();
    for owner in levels.keys().rev().copied().collect::<Vec<_>>() {
        let number = owner.map(|owner| numbers[owner]);
        let level = levels.entry(owner).or_default();
        memory.places.insert(number, arrange(level, flow, &earlier.remove(&number).unwrap_or_default()));
        let inset = inset(owner);
        size = Point { x: inset.x + level.size.x + PADDING, y: inset.y + level.size.y + PADDING };
        if let Some(owner) = owner {
            let ports = level.ports().map(|(slot, y)| (slot, y + inset.y)).collect();
            let vertex = levels.entry(outline.entries[owner].parent).or_default().vertex(Slot::Item(numbers[owner]));
            (vertex.size, vertex.ports) = (size, Some(ports));
        }
    }

    let mut areas: Vec<Rectangle> = Vec::new();
    let origin = |owner: Option<usize>, areas: &[Rectangle]| {
        let corner = owner.map(|owner| areas[owner]).unwrap_or_default();
        Point { x: corner.x + inset(owner).x, y: corner.y + inset(owner).y }
    };
    for (item, entry) in outline.entries.iter().enumerate() {
        let (origin, vertex) =
            (origin(entry.parent, &areas), levels.entry(entry.parent).or_default().vertex(Slot::Item(numbers[item])));
        let (x, y) = (origin.x + vertex.at.x, origin.y + vertex.at.y);
        areas.push(Rectangle { x, y, width: vertex.size.x, height: vertex.size.y });
    }
    let points = |&(owner, wire): &(Option<usize>, usize)| {
        let origin = origin(owner, &areas);
        levels[&owner].routes[wire].iter().map(move |point| Point { x: origin.x + point.x, y: origin.y + point.y })
    };
    let routes = legs.iter().map(|legs| legs.iter().flat_map(points).collect()).collect();
    for area in &mut areas {
        let [at, size] = [(area.x, area.y), (area.width, area.height)].map(|(x, y)| flow.mirror(Point { x, y }));
        *area = Rectangle { x: at.x, y: at.y, width: size.x, height: size.y };
    }
    Drawing { flow, size: flow.mirror(size), areas, routes }
}

/// A link runs out of the boxes around its source, and into those around its target. Gives its wire in each level.
fn add_wires(
    outline: &Outline,
    numbers: &[usize],
    from: usize,
    to: usize,
    levels: &mut BTreeMap<Option<usize>, Level>,
) -> Vec<(Option<usize>, usize)> {
    let parent = |item: usize| outline.entries[item].parent;
    let [mut outwards, mut inwards] =
        [from, to].map(|end| Vec::from_iter(std::iter::successors(Some(end), |item| parent(*item))));
    while outwards.len() > 1 && inwards.len() > 1 && outwards.last() == inwards.last() {
        outwards.pop();
        inwards.pop();
    }
    let (exit, entrance) = (Slot::Exit(numbers[to]), Slot::Entrance(numbers[to]));
    let source = |item: usize| End { slot: Slot::Item(numbers[item]), port: (item != from).then_some(exit) };
    let target = |item: usize| End { slot: Slot::Item(numbers[item]), port: (item != to).then_some(entrance) };
    let (Some(outermost_source), Some(outermost_target)) = (outwards.pop(), inwards.pop()) else { return Vec::new() };

    let leaving = outwards.iter().map(|item| (parent(*item), source(*item), End { slot: exit, port: None }));
    let between = (parent(outermost_source), source(outermost_source), target(outermost_target));
    let entering = inwards.iter().rev().map(|item| (parent(*item), End { slot: entrance, port: None }, target(*item)));
    let legs = leaving.chain([between]).chain(entering);
    legs.map(|(owner, from, to_end)| (owner, levels.entry(owner).or_default().wire(from, to_end, numbers[to])))
        .collect()
}

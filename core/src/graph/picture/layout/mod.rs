//! A layered layout: what is needed lies to the left. A picture that runs down is laid out so too, and then mirrored.
//!
//! The inside of each box is laid out first, and the box is then one vertex of the level around it. An edge crosses a
//! box's border at a port, and a column in a lane. Edges to one target share both.

#![expect(clippy::indexing_slicing, reason = "each index is a position that this module has made in the same vector")]

mod columns;
mod heights;
mod level;
mod ordering;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::outline::Outline;
use crate::graph::Graph;
use crate::source::OptionValue;
use level::{End, Level, Place, Slot};

/// Every node is as wide as every other, so that typing a name moves nothing.
const WIDTH: f32 = 212.0;
const HEIGHT: f32 = 42.0;
const VALUE_HEIGHT: f32 = 26.0;
pub const HEADER: f32 = 32.0;
const PADDING: f32 = 18.0;

/// Half of a laptop's screen. A picture runs in the direction in which it is larger there.
const ROOM: Point = Point { x: 720.0, y: 520.0 };
/// A picture of more items is not laid out both ways to see which fits better.
const MOST_COMPARED: usize = 200;

/// In which way the order of an apply runs.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Flow {
    #[default]
    Right,
    Down,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rectangle {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

pub struct Drawing {
    pub flow: Flow,
    pub size: Point,
    /// For each item.
    pub areas: Vec<Rectangle>,
    /// For each link, from the dependent to what it needs. They are not mirrored.
    pub routes: Vec<Vec<Point>>,
}

/// Where everything was in the last picture.
#[derive(Debug, Default, Clone)]
pub struct Memory {
    flow: Option<Flow>,
    /// Each item's address, the number that it has kept through renames, and that of its box.
    items: Vec<(String, usize, Option<usize>)>,
    places: BTreeMap<Option<usize>, BTreeMap<Slot, Place>>,
}

/// Without a wish, a picture keeps its flow, or a first one takes the one that fits better.
pub fn lay_out(graph: &Graph, outline: &Outline, wish: Option<Flow>, memory: &mut Memory) -> Drawing {
    let flow = wish.or(memory.flow).unwrap_or_else(|| best_flow(graph, outline));
    if memory.flow != Some(flow) {
        *memory = Memory { flow: Some(flow), ..Memory::default() };
    }
    lay_out_towards(flow, graph, outline, memory)
}

pub fn best_flow(graph: &Graph, outline: &Outline) -> Flow {
    let scale = |flow: Flow| {
        let size = lay_out_towards(flow, graph, outline, &mut Memory::default()).size;
        (ROOM.x / size.x).min(ROOM.y / size.y).min(1.0)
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
        outline.links.iter().map(|it| add_wires(outline, &numbers, it.from, it.to, &mut levels)).collect();

    // A box comes before what it holds, so backwards, its size is known in time.
    let mut earlier = std::mem::take(&mut memory.places);
    let mut size = Point::default();
    for owner in levels.keys().rev().copied().collect::<Vec<_>>() {
        let number = owner.map(|owner| numbers[owner]);
        let level = levels.entry(owner).or_default();
        memory.places.insert(number, level.arrange(flow, &earlier.remove(&number).unwrap_or_default()));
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

impl Flow {
    /// From the layout's axes to the picture's, and back.
    pub(super) fn mirror(self, point: Point) -> Point {
        if self == Self::Down { Point { x: point.y, y: point.x } } else { point }
    }

    /// The least between two columns.
    fn gap(self) -> f32 {
        if self == Self::Down { 34.0 } else { 56.0 }
    }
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
        [from, to].map(|end| Vec::from_iter(std::iter::successors(Some(end), |it| parent(*it))));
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

impl Memory {
    /// That of the last picture.
    pub fn flow(&self) -> Flow {
        self.flow.unwrap_or_default()
    }

    /// The number of each item. Where as many items of a box are new as are gone, they have been renamed.
    fn recognize(&mut self, graph: &Graph, outline: &Outline) -> Vec<usize> {
        let mut unused = self.items.iter().map(|(_, number, _)| number + 1).max().unwrap_or_default()..;
        let mut gone: BTreeMap<&str, (usize, Option<usize>)> =
            self.items.iter().map(|(address, number, parent)| (address.as_str(), (*number, *parent))).collect();
        let known: Vec<_> =
            outline.entries.iter().map(|entry| gone.remove(graph[entry.node].address.as_str())).collect();

        let (mut vacant, mut newcomers) = (BTreeMap::<_, Vec<usize>>::new(), BTreeMap::<_, usize>::new());
        for (_, number, parent) in self.items.iter().rev().filter(|(address, ..)| gone.contains_key(address.as_str())) {
            vacant.entry(*parent).or_default().push(*number);
        }
        for (entry, _) in outline.entries.iter().zip(&known).filter(|(_, known)| known.is_none()) {
            *newcomers.entry(entry.parent).or_default() += 1;
        }
        let mut numbers: Vec<usize> = Vec::new();
        for (entry, known) in outline.entries.iter().zip(known) {
            let number = known.map(|(number, _)| number).or_else(|| {
                let (left, vacant) =
                    (newcomers.get_mut(&entry.parent)?, vacant.get_mut(&entry.parent.map(|it| numbers[it]))?);
                let number = (*left == vacant.len()).then(|| vacant.pop())??;
                *left -= 1;
                Some(number)
            });
            numbers.push(number.or_else(|| unused.next()).unwrap_or_default());
        }
        let items = outline.entries.iter().zip(&numbers);
        self.items = items
            .map(|(it, number)| (graph[it.node].address.clone(), *number, it.parent.map(|it| numbers[it])))
            .collect();
        numbers
    }
}

impl OptionValue for Flow {
    const ALL: &[Self] = &[Self::Right, Self::Down];

    fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Down => "down",
        }
    }
}

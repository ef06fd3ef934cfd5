//! One connected group: the column of each vertex, the lanes between them, and the routes of its wires.

use std::collections::BTreeMap;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use super::cell::{Cell, Segment};
use super::geometry::{Flow, HEIGHT, Point, Rectangle, WIDTH};
use super::level::{Connection, Level, Place, Slot};
use super::{heights, ordering};

const WIDEST_GAP: f32 = 220.0;
/// The straight end of a wire, where its arrowhead is.
const TIP: f32 = 7.0;
/// If wires would cross columns more often than this, long wires get no lanes, and pass behind the nodes.
const MOST_LANES: usize = 200_000;

pub struct Group {
    cells: Vec<Cell>,
    wires: Vec<Wire>,
    /// The left and right side of each column.
    sides: Vec<(f32, f32)>,
    extent: Rectangle,
    pub has_ports: bool,
    pub is_remembered: bool,
    pub shift: Point,
}

struct Wire {
    index: usize,
    target: usize,
    /// The cells that the wire passes, with its anchor in each, starting at the dependent.
    stops: Vec<(usize, f32)>,
}

impl Group {
    pub fn new(
        level: &Level,
        flow: Flow,
        vertices: &[usize],
        wires: &[usize],
        earlier: &BTreeMap<Slot, Place>,
    ) -> Self {
        let vertices = || vertices.iter().filter_map(|vertex| level.vertices.get_index(*vertex));
        // If several earlier groups have been joined, the largest stays where it is.
        let mut sizes: BTreeMap<usize, usize> = BTreeMap::new();
        vertices()
            .filter_map(|(slot, _)| earlier.get(slot))
            .for_each(|place| *sizes.entry(place.group).or_default() += 1);
        let largest = sizes.into_iter().rev().max_by_key(|(_, size)| *size).map(|(group, _)| group);
        let place = |slot: &Slot| earlier.get(slot).filter(|place| Some(place.group) == largest).map(|place| place.at);

        let cells: Vec<Cell> = vertices().map(|(slot, vertex)| Cell::new(*slot, vertex.size, 0, place(slot))).collect();
        let positions: BTreeMap<Slot, usize> = cells.iter().enumerate().map(|(at, cell)| (cell.slot, at)).collect();
        let wires = wires.iter().filter_map(|&index| {
            let (&(from, to), &Connection { target, .. }) = level.wires.get_index(index)?;
            Some(Wire { index, target, stops: [from, to].map(|end| (positions[&end.slot], level.anchor(end))).into() })
        });
        let mut group = Self {
            has_ports: cells.iter().any(|cell| cell.slot.is_port()),
            is_remembered: largest.is_some(),
            wires: wires.collect(),
            cells,
            sides: Vec::new(),
            extent: Rectangle::default(),
            shift: Point::default(),
        };
        let earlier_sides = group.assign_columns(flow);
        group.add_lanes(place);
        let mut columns = ordering::first_order(&group.cells);
        if group.is_remembered {
            heights::keep(&mut group.cells, &mut columns);
        } else {
            ordering::reduce_crossings(&group.cells, &mut columns);
            heights::straighten(&mut group.cells, &columns);
        }
        group.measure(flow, &columns, &earlier_sides);
        group
    }

    /// Gives each cell its column. Returns the left side that each column had in the last picture.
    fn assign_columns(&mut self, flow: Flow) -> BTreeMap<usize, f32> {
        let mut needs: DiGraph<(), ()> = DiGraph::new();
        self.cells.iter().for_each(|_| _ = needs.add_node(()));
        needs.extend_with_edges(self.wires.iter().map(|wire| (wire.stops[0].0 as u32, wire.stops[1].0 as u32)));
        // What is needed comes first. An edge against this order closes a cycle, and runs backwards.
        let (mut search, mut order, mut turn) = (DfsPostOrder::empty(&needs), Vec::new(), vec![0; self.cells.len()]);
        for start in needs.node_indices().rev() {
            search.move_to(start);
            while let Some(done) = search.next(&needs) {
                turn[done.index()] = order.len();
                order.push(done.index());
            }
        }
        let turn = &turn;
        let needed = |cell: usize| {
            needs.neighbors(NodeIndex::new(cell)).map(NodeIndex::index).filter(move |other| turn[*other] < turn[cell])
        };
        let dependents = |cell: usize| {
            let all = needs.neighbors_directed(NodeIndex::new(cell), petgraph::Direction::Incoming);
            all.map(NodeIndex::index).filter(move |other| turn[*other] > turn[cell])
        };

        let earlier_x = |cell: &Cell| cell.earlier.filter(|_| !cell.slot.is_port()).map(|at| at.x as i32);
        let mut sides: Vec<i32> = self.cells.iter().filter_map(earlier_x).collect();
        sides.sort_unstable();
        sides.dedup();
        let first = usize::from(self.cells.iter().any(|cell| matches!(cell.slot, Slot::Exit(_))));
        let cells = &mut self.cells;
        for &cell in order.iter().filter(|cell| !cells[**cell].slot.is_port()).collect::<Vec<_>>() {
            let remembered = earlier_x(&cells[cell]).and_then(|x| sides.binary_search(&x).ok());
            let earliest = needed(cell).map(|other| cells[other].column + 1).max().unwrap_or(first);
            cells[cell].column = earliest.max(first + remembered.unwrap_or(0));
        }
        let last = cells.iter().map(|cell| cell.column).max().unwrap_or(0);
        for &cell in order.iter().rev() {
            match cells[cell].slot {
                Slot::Entrance(_) => cells[cell].column = last + 1,
                // Moving it towards the greater number of its neighbours makes the wires shorter.
                Slot::Item(_) if cells[cell].earlier.is_none() && dependents(cell).count() > needed(cell).count() => {
                    let latest = dependents(cell).map(|other| cells[other].column - 1).min();
                    cells[cell].column = latest.unwrap_or(cells[cell].column);
                }
                _ => {}
            }
        }
        if !self.is_remembered {
            // A cell that nothing needs stays near what it needs. When a column is full, the others move towards their
            // dependents.
            order.sort_by_key(|cell| {
                (cells[*cell].column, dependents(*cell).next().is_some(), needed(*cell).min(), *cell)
            });
            let capacity = column_capacity(flow, cells);
            let mut filled: Vec<f32> = Vec::new();
            for cell in order.into_iter().filter(|cell| !matches!(cells[*cell].slot, Slot::Exit(_))).collect::<Vec<_>>()
            {
                let earliest = needed(cell).map(|other| cells[other].column + 1).fold(cells[cell].column, usize::max);
                let height = cells[cell].size.y;
                let fits =
                    |column: &usize| filled.get(*column).is_none_or(|used| *used == 0.0 || used + height <= capacity);
                let column = (earliest..).find(fits).unwrap_or(earliest);
                filled.resize(filled.len().max(column + 1), 0.0);
                filled[column] += height;
                cells[cell].column = column;
            }
            let last = cells.iter().filter(|cell| !cell.slot.is_port()).map(|cell| cell.column).max().unwrap_or(last);
            cells
                .iter_mut()
                .filter(|cell| matches!(cell.slot, Slot::Entrance(_)))
                .for_each(|cell| cell.column = last + 1);
        }
        (first..).zip(sides.into_iter().map(|x| x as f32)).collect()
    }

    fn add_lanes(&mut self, place: impl Fn(&Slot) -> Option<Point>) {
        let Self { cells, wires, .. } = self;
        let ends = |wire: &Wire, cells: &[Cell]| (cells[wire.stops[0].0].column, cells[wire.stops[1].0].column);
        let total: usize = wires.iter().map(|wire| ends(wire, cells)).map(|(from, to)| from.abs_diff(to)).sum();
        let longest = if total <= MOST_LANES { usize::MAX } else { MOST_LANES / wires.len() };
        let mut lanes: BTreeMap<Slot, usize> = BTreeMap::new();
        for wire in wires {
            let (from, to) = ends(wire, cells);
            let columns: Vec<usize> = match from.abs_diff(to) {
                span if span > longest => continue,
                _ if from > to => (to + 1..from).rev().collect(),
                _ => (from..=to).collect(),
            };
            let first_new = cells.len();
            let lane = |column: usize| {
                let slot = Slot::Lane { target: wire.target, distance: column.abs_diff(to), is_backwards: from <= to };
                let add = || {
                    cells.push(Cell::new(slot, Point::default(), column, place(&slot)));
                    cells.len() - 1
                };
                (*lanes.entry(slot).or_insert_with(add), 0.0)
            };
            wire.stops.splice(1..1, columns.into_iter().map(lane).collect::<Vec<_>>());
            for (step, &[(one, anchor), (other, other_anchor)]) in wire.stops.array_windows().enumerate() {
                // A lane that existed before this wire is connected to the next cell already.
                if step == 0 || one >= first_new {
                    cells[one].segments.push(Segment { other, anchor, other_anchor });
                    cells[other].segments.push(Segment { other: one, anchor: other_anchor, other_anchor: anchor });
                }
            }
        }
    }

    /// Finds the sides of each column, and the extent of the group.
    fn measure(&mut self, flow: Flow, columns: &[Vec<usize>], earlier_sides: &BTreeMap<usize, f32>) {
        let cells = &self.cells;
        // A wire that climbs further needs a wider gap.
        let level_reach = if flow == Flow::Down { 240.0 } else { 120.0 };
        let has_ports = |column: &[usize]| column.iter().any(|cell| cells[*cell].slot.is_port());
        for (at, column) in columns.iter().enumerate() {
            let climbs = column.iter().map(|cell| &cells[*cell]).flat_map(|cell| {
                let leftwards = cell.segments.iter().filter(move |segment| cells[segment.other].column < at);
                leftwards
                    .map(move |segment| (cell.y + segment.anchor - cells[segment.other].y - segment.other_anchor).abs())
            });
            let extra =
                if self.is_remembered { 0.0 } else { (climbs.fold(0.0, f32::max) - level_reach).max(0.0) / 6.0 };
            let earliest = self.sides.last().map_or(0.0, |(_, right)| {
                let gap = if has_ports(column) || has_ports(&columns[at - 1]) { flow.gap() / 2.0 } else { flow.gap() };
                right + (gap + extra).min(WIDEST_GAP).round()
            });
            let earlier_port = column
                .iter()
                .filter(|cell| at > 0 && cells[**cell].slot.is_port())
                .find_map(|cell| cells[*cell].earlier);
            let left = earliest.max(earlier_sides.get(&at).copied().or(earlier_port.map(|port| port.x)).unwrap_or(0.0));
            self.sides.push((left, left + column.iter().map(|cell| cells[*cell].size.x).fold(0.0, f32::max)));
        }
        let x = self.sides.first().map_or(0.0, |(left, _)| *left);
        let y = cells.iter().map(|cell| cell.y).fold(f32::MAX, f32::min);
        let bottom = cells.iter().map(|cell| cell.y + cell.size.y).fold(y, f32::max);
        self.extent =
            Rectangle { x, y, width: self.sides.last().map_or(0.0, |(_, right)| right - x), height: bottom - y };
    }

    pub fn bounds(&self) -> Rectangle {
        Rectangle { x: self.extent.x + self.shift.x, y: self.extent.y + self.shift.y, ..self.extent }
    }

    pub fn places(&self) -> impl Iterator<Item = (Slot, Point)> {
        self.cells.iter().map(|cell| (cell.slot, self.point(self.sides[cell.column].0, cell.y)))
    }

    pub fn routes(&self) -> impl Iterator<Item = (usize, Vec<Point>)> {
        self.wires.iter().map(|wire| {
            let mut route = Vec::new();
            for (step, &(cell, anchor)) in wire.stops.iter().enumerate() {
                let Cell { slot, size, column, y, .. } = &self.cells[cell];
                let (left, right) = self.sides[*column];
                let xs = match slot {
                    _ if step == 0 => vec![left],
                    Slot::Lane { is_backwards: true, distance: 0, .. } => vec![left, right + TIP],
                    Slot::Lane { is_backwards: true, .. } => vec![left, right],
                    Slot::Lane { .. } | Slot::Exit(_) => vec![right, left],
                    _ => vec![right + TIP, left + size.x],
                };
                route.extend(xs.into_iter().map(|x| self.point(x, y + anchor)));
            }
            (wire.index, route)
        })
    }

    fn point(&self, x: f32, y: f32) -> Point {
        Point { x: x + self.shift.x, y: y + self.shift.y }
    }
}

/// The greatest total height of the cells in one column. More siblings than that continue in the next columns.
fn column_capacity(flow: Flow, cells: &[Cell]) -> f32 {
    let area: f32 = cells.iter().map(|cell| (cell.size.x + flow.gap()) * cell.size.y).sum();
    let (least, shape) = if flow == Flow::Down { (5.0 * WIDTH, 1.4) } else { (12.0 * HEIGHT, 0.55) };
    cells.iter().map(|cell| cell.size.y).fold((area * shape).sqrt().max(least), f32::max)
}

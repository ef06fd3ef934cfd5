//! The order within each column, chosen for few crossings.

use std::collections::BTreeMap;

use super::cell::{Cell, Segment};

/// The approximate number of segments that may be examined in all. A small picture can afford more sweeps.
const EFFORT: usize = 400_000;
/// To judge a swap of two cells, all pairs of their segments are compared. With more pairs than this, there is no swap.
const MOST_PAIRS: usize = 2_500;

/// A lane runs through the middle of a row of siblings if there are at least this many.
const FEWEST_PARTED: usize = 5;

/// The cells of each column in the order of a depth-first walk, which draws a tree without a crossing.
pub fn first_order(cells: &[Cell]) -> Vec<Vec<usize>> {
    let mut columns = vec![Vec::new(); cells.iter().map(|cell| cell.column + 1).max().unwrap_or(0)];
    let (mut is_seen, mut pending) = (vec![false; cells.len()], Vec::from_iter((0..cells.len()).rev()));
    pending.sort_by_key(|cell| std::cmp::Reverse(cells[*cell].column));
    while let Some(cell) = pending.pop() {
        if !std::mem::replace(&mut is_seen[cell], true) {
            columns[cells[cell].column].push(cell);
            pending.extend(cells[cell].segments.iter().rev().map(|segment| segment.other));
        }
    }
    columns.iter_mut().for_each(|column| centre_lanes(cells, column));
    columns
}

/// Moves the lane that leads to the rest of a wrapped row into the row's middle. If the lane were at the end, each
/// further part of the row would be lower than the one before.
fn centre_lanes(cells: &[Cell], column: &mut Vec<usize>) {
    let needed = |cell: usize| {
        cells[cell]
            .segments
            .iter()
            .map(|segment| segment.other)
            .filter(move |other| cells[*other].column < cells[cell].column)
    };
    let mut siblings: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (at, &cell) in column.iter().enumerate().filter(|(_, cell)| !cells[**cell].is_thin()) {
        needed(cell).for_each(|other| siblings.entry(other).or_default().push(at));
    }
    let place = |(at, &cell): (usize, &usize)| {
        let parted = needed(cell).filter(|_| cells[cell].is_thin()).find_map(|other| siblings.get(&other));
        (parted.filter(|row| row.len() >= FEWEST_PARTED).map_or((at, true), |row| (row[row.len() / 2], false)), cell)
    };
    let mut places = Vec::from_iter(column.iter().enumerate().map(place));
    places.sort_by_key(|(place, _)| *place);
    *column = places.into_iter().map(|(_, cell)| cell).collect();
}

/// Sweeps back and forth, sorts each column by the positions of its cells' neighbours, and keeps the best order found.
pub fn reduce_crossings(cells: &[Cell], columns: &mut Vec<Vec<usize>>) {
    let mut order = Order { cells, positions: vec![0.0; cells.len()] };
    columns.iter().for_each(|column| order.update_positions(column));
    let mut best = (order.crossings(columns), columns.clone());
    let segments: usize = cells.iter().map(|cell| cell.segments.len()).sum();
    let sweeps = (EFFORT / segments.max(1)).clamp(2, 40);
    for sweep in 0..sweeps {
        if best.0 == 0 {
            break;
        }
        let is_rightwards = sweep % 2 == 0;
        for step in 1..columns.len() {
            let at = if is_rightwards { step } else { columns.len() - 1 - step };
            order.sort(&mut columns[at], is_rightwards);
        }
        if sweeps > 8 {
            // Swaps that gain nothing can lead out of a local minimum.
            columns.iter_mut().for_each(|column| order.swap_neighbours(column, sweep % 4 >= 2));
            (0..3).for_each(|_| columns.iter_mut().for_each(|column| order.swap_neighbours(column, false)));
        }
        let crossings = order.crossings(columns);
        if crossings < best.0 {
            best = (crossings, columns.clone());
        }
    }
    *columns = best.1;
}

struct Order<'a> {
    cells: &'a [Cell],
    /// How far down each cell would be if its column were stacked around the middle.
    positions: Vec<f32>,
}

impl Order<'_> {
    fn update_positions(&mut self, column: &[usize]) {
        let mut y = -column.iter().map(|cell| self.pitch(*cell)).sum::<f32>() / 2.0;
        for &cell in column {
            self.positions[cell] = y;
            y += self.pitch(cell);
        }
    }

    fn pitch(&self, cell: usize) -> f32 {
        self.cells[cell].size.y + 10.0
    }

    fn far_end(&self, segment: &Segment) -> f32 {
        self.positions[segment.other] + segment.other_anchor
    }

    /// A cell with no neighbour on that side keeps its place.
    fn sort(&mut self, column: &mut [usize], by_left: bool) {
        let centre = |cell: usize| {
            let own = self.cells[cell].column;
            let is_fixed = |segment: &&Segment| {
                self.cells[segment.other].column == own || (self.cells[segment.other].column < own) == by_left
            };
            let ends = self.cells[cell].segments.iter().filter(is_fixed).map(|segment| self.far_end(segment));
            let (sum, count) = ends.fold((0.0, 0.0), |(sum, count), end| (sum + end, count + 1.0));
            (count > 0.0).then(|| sum / count)
        };
        let (places, mut movers): (Vec<usize>, Vec<(f32, usize)>) =
            column.iter().enumerate().filter_map(|(at, cell)| Some((at, (centre(*cell)?, *cell)))).unzip();
        movers.sort_by(|left, right| left.0.total_cmp(&right.0));
        places.into_iter().zip(movers).for_each(|(at, (_, cell))| column[at] = cell);
        self.update_positions(column);
    }

    fn swap_neighbours(&mut self, column: &mut [usize], swaps_equals: bool) {
        for at in 1..column.len() {
            let (upper, lower) = (&self.cells[column[at - 1]], &self.cells[column[at]]);
            if upper.segments.len() * lower.segments.len() > MOST_PAIRS {
                continue;
            }
            let (mut now, mut swapped) = (0, 0);
            for (one, other) in
                upper.segments.iter().flat_map(|one| lower.segments.iter().map(move |other| (one, other)))
            {
                if self.cells[one.other].column == self.cells[other.other].column
                    && self.cells[one.other].column != upper.column
                {
                    now += usize::from(self.far_end(one) > self.far_end(other));
                    swapped += usize::from(self.far_end(one) < self.far_end(other));
                }
            }
            if swapped < now || swaps_equals && swapped == now && now > 0 {
                column.swap(at - 1, at);
            }
        }
        self.update_positions(column);
    }

    fn crossings(&self, columns: &[Vec<usize>]) -> usize {
        let in_gap = |column: &Vec<usize>| {
            let wires = column.iter().flat_map(|&cell| {
                let rightwards = self.cells[cell]
                    .segments
                    .iter()
                    .filter(move |segment| self.cells[segment.other].column > self.cells[cell].column);
                rightwards.map(move |segment| (self.positions[cell] + segment.anchor, self.far_end(segment)))
            });
            let mut wires: Vec<(f32, f32)> = wires.collect();
            wires.sort_by(|left, right| left.0.total_cmp(&right.0).then(left.1.total_cmp(&right.1)));
            inversions(&mut wires.into_iter().map(|(_, end)| end).collect::<Vec<_>>())
        };
        columns.iter().map(in_gap).sum()
    }
}

/// Counts the pairs that are out of order. As a side effect, it sorts the values.
fn inversions(values: &mut [f32]) -> usize {
    if values.len() < 2 {
        return 0;
    }
    let (first, second) = values.split_at_mut(values.len() / 2);
    let within = inversions(first) + inversions(second);
    let across: usize = second.iter().map(|value| first.len() - first.partition_point(|other| other <= value)).sum();
    values.sort_by(f32::total_cmp);
    within + across
}

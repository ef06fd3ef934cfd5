//! The order within each column, chosen for few crossings.

use std::collections::BTreeMap;

use super::columns::{Cell, Tie};

/// About how many ties may be looked at in all. A small picture can afford more sweeps.
const EFFORT: usize = 400_000;
/// Swapping two cells is weighed by all pairs of their ties.
const MOST_PAIRS: usize = 2_500;

/// A lane runs through the middle of so many siblings or more.
const FEWEST_PARTED: usize = 5;

/// In the order of a depth-first walk, which draws a tree without a crossing.
pub fn first_order(cells: &[Cell]) -> Vec<Vec<usize>> {
    let mut columns = vec![Vec::new(); cells.iter().map(|cell| cell.column + 1).max().unwrap_or(0)];
    let (mut is_seen, mut pending) = (vec![false; cells.len()], Vec::from_iter((0..cells.len()).rev()));
    pending.sort_by_key(|cell| std::cmp::Reverse(cells[*cell].column));
    while let Some(cell) = pending.pop() {
        if !std::mem::replace(&mut is_seen[cell], true) {
            columns[cells[cell].column].push(cell);
            pending.extend(cells[cell].ties.iter().rev().map(|tie| tie.other));
        }
    }
    columns.iter_mut().for_each(|column| centre_lanes(cells, column));
    columns
}

/// With the lane to the rest of a wrapped row at its end, each further part would lie lower than the one before.
fn centre_lanes(cells: &[Cell], column: &mut Vec<usize>) {
    let needed = |cell: usize| {
        cells[cell].ties.iter().map(|tie| tie.other).filter(move |it| cells[*it].column < cells[cell].column)
    };
    let mut siblings: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (at, &cell) in column.iter().enumerate().filter(|(_, cell)| !cells[**cell].is_thin()) {
        needed(cell).for_each(|other| siblings.entry(other).or_default().push(at));
    }
    let place = |(at, &cell): (usize, &usize)| {
        let parted = needed(cell).filter(|_| cells[cell].is_thin()).find_map(|other| siblings.get(&other));
        (parted.filter(|it| it.len() >= FEWEST_PARTED).map_or((at, true), |it| (it[it.len() / 2], false)), cell)
    };
    let mut places = Vec::from_iter(column.iter().enumerate().map(place));
    places.sort_by_key(|(place, _)| *place);
    *column = places.into_iter().map(|(_, cell)| cell).collect();
}

/// Sweeps to and fro, sorting each column by where its cells' neighbours are, and keeps the best order that it sees.
pub fn untangle(cells: &[Cell], columns: &mut Vec<Vec<usize>>) {
    let mut order = Order { cells, positions: vec![0.0; cells.len()] };
    columns.iter().for_each(|column| order.note(column));
    let mut best = (order.crossings(columns), columns.clone());
    let ties: usize = cells.iter().map(|cell| cell.ties.len()).sum();
    let sweeps = (EFFORT / ties.max(1)).clamp(2, 40);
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
            // Swaps that gain nothing lead out of a dead end.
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
    /// How far down each cell would be, were its column stacked about the middle.
    positions: Vec<f32>,
}

impl Order<'_> {
    fn note(&mut self, column: &[usize]) {
        let mut y = -column.iter().map(|cell| self.pitch(*cell)).sum::<f32>() / 2.0;
        for &cell in column {
            self.positions[cell] = y;
            y += self.pitch(cell);
        }
    }

    fn pitch(&self, cell: usize) -> f32 {
        self.cells[cell].size.y + 10.0
    }

    fn far_end(&self, tie: &Tie) -> f32 {
        self.positions[tie.other] + tie.other_anchor
    }

    /// A cell with no neighbour on that side keeps its place.
    fn sort(&mut self, column: &mut [usize], by_left: bool) {
        let centre = |cell: usize| {
            let own = self.cells[cell].column;
            let is_fixed =
                |tie: &&Tie| self.cells[tie.other].column == own || (self.cells[tie.other].column < own) == by_left;
            let ends = self.cells[cell].ties.iter().filter(is_fixed).map(|tie| self.far_end(tie));
            let (sum, count) = ends.fold((0.0, 0.0), |(sum, count), end| (sum + end, count + 1.0));
            (count > 0.0).then(|| sum / count)
        };
        let (places, mut movers): (Vec<usize>, Vec<(f32, usize)>) =
            column.iter().enumerate().filter_map(|(at, cell)| Some((at, (centre(*cell)?, *cell)))).unzip();
        movers.sort_by(|left, right| left.0.total_cmp(&right.0));
        places.into_iter().zip(movers).for_each(|(at, (_, cell))| column[at] = cell);
        self.note(column);
    }

    fn swap_neighbours(&mut self, column: &mut [usize], swaps_equals: bool) {
        for at in 1..column.len() {
            let (upper, lower) = (&self.cells[column[at - 1]], &self.cells[column[at]]);
            if upper.ties.len() * lower.ties.len() > MOST_PAIRS {
                continue;
            }
            let (mut now, mut swapped) = (0, 0);
            for (one, other) in upper.ties.iter().flat_map(|one| lower.ties.iter().map(move |other| (one, other))) {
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
        self.note(column);
    }

    fn crossings(&self, columns: &[Vec<usize>]) -> usize {
        let in_gap = |column: &Vec<usize>| {
            let wires = column.iter().flat_map(|&cell| {
                let rightwards = self.cells[cell]
                    .ties
                    .iter()
                    .filter(move |it| self.cells[it.other].column > self.cells[cell].column);
                rightwards.map(move |tie| (self.positions[cell] + tie.anchor, self.far_end(tie)))
            });
            let mut wires: Vec<(f32, f32)> = wires.collect();
            wires.sort_by(|left, right| left.0.total_cmp(&right.0).then(left.1.total_cmp(&right.1)));
            inversions(&mut wires.into_iter().map(|(_, end)| end).collect::<Vec<_>>())
        };
        columns.iter().map(in_gap).sum()
    }
}

/// The pairs that are out of order. It sorts the values on the way.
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

//! How far down its column each cell lies.

use super::cell::{Cell, Segment};

const NODE_GAP: f32 = 14.0;
const LANE_GAP: f32 = 9.0;
const SNAP: f32 = 10.0;

/// Moves each cell towards its neighbours, in the given order, so that wires are short and lanes are level.
pub fn straighten(cells: &mut [Cell], columns: &[Vec<usize>]) {
    columns.iter().for_each(|column| settle(cells, column, |_, _| (0.0, 1.0)));
    let sweeps = (600_000 / cells.len().max(1)).clamp(8, 48);
    for sweep in 0..sweeps {
        // A mean centres a cell among its neighbours. A median then makes one of its wires level.
        let preferred = if sweep < sweeps * 3 / 4 { mean } else { median };
        match sweep % 2 {
            0 => columns.iter().for_each(|column| settle(cells, column, preferred)),
            _ => columns.iter().rev().for_each(|column| settle(cells, column, preferred)),
        }
    }
    columns.iter().for_each(|column| snap(cells, column));
}

/// A wire that is nearly level looks like a mistake, so a cell moves a little to make the wire on its left level.
fn snap(cells: &mut [Cell], column: &[usize]) {
    for (at, &cell) in column.iter().enumerate() {
        let own = &cells[cell];
        let top =
            at.checked_sub(1).map_or(f32::MIN, |above| cells[column[above]].y + distance(&cells[column[above]], own));
        let leftwards = own.segments.iter().filter(|segment| cells[segment.other].column < own.column);
        let reach = if column.len() == 1 && own.segments.len() == 1 { f32::MAX } else { SNAP.max(own.size.y / 8.0) };
        let near = leftwards.map(|segment| level_with(cells, segment)).find(|y| (y - own.y).abs() <= reach);
        cells[cell].y = near.unwrap_or(own.y).max(top);
    }
}

/// Leaves each remembered cell at its earlier height, and gives each other cell the nearest gap. Sorts the columns to
/// match.
pub fn keep(cells: &mut [Cell], columns: &mut [Vec<usize>]) {
    let mut is_placed = vec![false; cells.len()];
    let mut unplaced = Vec::new();
    for column in columns.iter_mut() {
        column.iter().for_each(|cell| cells[*cell].y = cells[*cell].earlier.map_or(0.0, |at| at.y));
        // Cells that have moved here from another column give way to those that were here before.
        let side = column.iter().filter_map(|cell| cells[*cell].earlier).map(|at| at.x).fold(0.0, f32::max);
        unplaced.extend(column.extract_if(.., |cell| cells[*cell].earlier.is_none_or(|at| at.x != side)));
        column.sort_by(|left, right| cells[*left].y.total_cmp(&cells[*right].y));
        for &[upper, lower] in column.array_windows() {
            cells[lower].y = cells[lower].y.max(cells[upper].y + distance(&cells[upper], &cells[lower]));
        }
        column.iter().for_each(|cell| is_placed[*cell] = true);
    }
    for cell in unplaced {
        let ends = cells[cell]
            .segments
            .iter()
            .filter(|segment| is_placed[segment.other])
            .map(|segment| level_with(cells, segment));
        let (sum, count) = ends.fold((0.0, 0.0), |(sum, count), end| (sum + end, count + 1.0));
        let preferred =
            if cells[cell].earlier.is_some() || count == 0.0 { cells[cell].y } else { (sum / count).round() };
        let column = &mut columns[cells[cell].column];
        let gaps = (0..=column.len()).filter_map(|at| {
            let above = at.checked_sub(1).map(|above| &cells[column[above]]);
            let top = above.map_or(0.0, |above| above.y + distance(above, &cells[cell]));
            let bottom =
                column.get(at).map_or(f32::MAX, |below| cells[*below].y - distance(&cells[cell], &cells[*below]));
            (top <= bottom).then(|| (at, preferred.clamp(top, bottom)))
        });
        if let Some((at, y)) =
            gaps.min_by(|left, right| (left.1 - preferred).abs().total_cmp(&(right.1 - preferred).abs()))
        {
            column.insert(at, cell);
            (cells[cell].y, is_placed[cell]) = (y, true);
        }
    }
}

/// The smallest distance from the top of one cell to the top of the next.
fn distance(upper: &Cell, lower: &Cell) -> f32 {
    upper.size.y + if upper.is_thin() || lower.is_thin() { LANE_GAP } else { NODE_GAP }
}

/// The height at which this wire would be level.
fn level_with(cells: &[Cell], segment: &Segment) -> f32 {
    cells[segment.other].y + segment.other_anchor - segment.anchor
}

fn stiffness(cells: &[Cell], cell: &Cell, segment: &Segment) -> f32 {
    match (cell.is_thin(), cells[segment.other].is_thin()) {
        _ if cells[segment.other].column == cell.column => 0.5,
        (true, true) => 4.0,
        _ => 1.0,
    }
}

/// The height that a cell prefers, and the weight of that preference.
fn mean(cells: &[Cell], cell: &Cell) -> (f32, f32) {
    let weighed = cell.segments.iter().map(|segment| (level_with(cells, segment), stiffness(cells, cell, segment)));
    let (sum, weight) = weighed.fold((0.0, 0.0), |(sum, total), (end, weight)| (sum + end * weight, total + weight));
    if weight > 0.0 { (sum / weight, weight) } else { (cell.y, 0.01) }
}

/// Any height between the two middle wires is equally good, so the cell takes the nearer wire's height only if that is
/// close.
fn median(cells: &[Cell], cell: &Cell) -> (f32, f32) {
    let mut ends: Vec<(f32, f32)> =
        cell.segments.iter().map(|segment| (level_with(cells, segment), stiffness(cells, cell, segment))).collect();
    ends.sort_by(|left, right| left.0.total_cmp(&right.0));
    let (centre, weight) = mean(cells, cell);
    let middle = |ends: &[(f32, f32)]| {
        let mut passed = 0.0;
        let is_half = |(_, stiffness): &&(f32, f32)| {
            passed += stiffness;
            passed * 2.0 >= weight
        };
        ends.iter().find(is_half).map_or(centre, |(end, _)| *end)
    };
    let upper = middle(&ends);
    ends.reverse();
    let lower = middle(&ends);
    let nearer = if (upper - cell.y).abs() <= (lower - cell.y).abs() { upper } else { lower };
    (if cell.is_thin() || (nearer - centre).abs() < 24.0 || upper == lower { nearer } else { centre }, weight)
}

/// Moves the cells as near to their preferred heights as they can be while apart and in order. Cells that collide move
/// as one run.
fn settle(cells: &mut [Cell], column: &[usize], preferred: fn(&[Cell], &Cell) -> (f32, f32)) {
    // Each run has the height that it prefers for the top of the column, its weight, and its length.
    let (mut runs, mut offsets) = (Vec::<(f32, f32, usize)>::new(), Vec::<f32>::new());
    for (at, &cell) in column.iter().enumerate() {
        offsets.push(offsets.last().map_or(0.0, |last| last + distance(&cells[column[at - 1]], &cells[cell])));
        let (height, weight) = preferred(cells, &cells[cell]);
        let mut run = (height - offsets[at], weight, 1);
        while let Some(above) = runs.pop_if(|above| above.0 > run.0) {
            run = ((above.0 * above.1 + run.0 * run.1) / (above.1 + run.1), above.1 + run.1, above.2 + run.2);
        }
        runs.push(run);
    }
    let tops = runs.into_iter().flat_map(|(top, _, length)| std::iter::repeat_n(top.round(), length));
    column.iter().zip(offsets).zip(tops).for_each(|((cell, offset), top)| cells[*cell].y = top + offset);
}

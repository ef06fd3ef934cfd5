//! The things that a column holds.

use super::geometry::Point;
use super::level::Slot;

/// A vertex, or a lane.
pub struct Cell {
    pub slot: Slot,
    pub size: Point,
    pub column: usize,
    pub y: f32,
    pub earlier: Option<Point>,
    pub segments: Vec<Segment>,
}

/// The part of a wire between two cells, as one of those cells sees it.
#[derive(Clone, Copy)]
pub struct Segment {
    pub other: usize,
    /// How far down this cell the wire meets it. `other_anchor` is the same for the other cell.
    pub anchor: f32,
    pub other_anchor: f32,
}

impl Cell {
    pub fn new(slot: Slot, size: Point, column: usize, earlier: Option<Point>) -> Self {
        Self { slot, size, column, y: 0.0, earlier, segments: Vec::new() }
    }

    /// Whether it is a lane or a port, which have no height.
    pub fn is_thin(&self) -> bool {
        self.size.y == 0.0
    }
}

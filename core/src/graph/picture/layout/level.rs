//! A level: the vertices and wires inside one box, or at the top of the picture.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::geometry::{HEADER, Point};

/// Identifies a vertex in a way that lasts from one picture to the next. Each number is the number of an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Item(usize),
    /// The port on the left, for the edges to this target outside.
    Exit(usize),
    /// The port on the right, for the edges to this target inside.
    Entrance(usize),
    /// A lane that is `distance` columns to the right of the target, or to its left for an edge that runs backwards.
    Lane {
        target: usize,
        distance: usize,
        is_backwards: bool,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub at: Point,
    pub group: usize,
}

#[derive(Default)]
pub struct Level {
    pub vertices: IndexMap<Slot, Vertex, FxBuildHasher>,
    /// The wires by their ends, from the dependent to what it needs.
    pub wires: IndexMap<(End, End), Connection, FxBuildHasher>,
    pub routes: Vec<Vec<Point>>,
    pub size: Point,
}

pub struct Connection {
    /// The positions of the two ends among the vertices.
    pub from_vertex: usize,
    pub to_vertex: usize,
    /// The number of the item that the whole link leads to.
    pub target: usize,
}

#[derive(Default)]
pub struct Vertex {
    pub size: Point,
    pub at: Point,
    /// For an open box, how far down each of its ports is.
    pub ports: Option<BTreeMap<Slot, f32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct End {
    pub slot: Slot,
    pub port: Option<Slot>,
}

impl Level {
    pub fn vertex(&mut self, slot: Slot) -> &mut Vertex {
        self.vertices.entry(slot).or_default()
    }

    /// Adds a wire unless it is there already, and gives its position.
    pub fn wire(&mut self, from: End, to: End, target: usize) -> usize {
        let [from_vertex, to_vertex] = [from, to].map(|end| {
            let entry = self.vertices.entry(end.slot);
            let position = entry.index();
            entry.or_default();
            position
        });
        self.wires.insert_full((from, to), Connection { from_vertex, to_vertex, target }).0
    }

    pub fn ports(&self) -> impl Iterator<Item = (Slot, f32)> {
        self.vertices.iter().filter(|(slot, _)| slot.is_port()).map(|(slot, vertex)| (*slot, vertex.at.y))
    }

    /// How far down a vertex a wire meets it.
    pub fn anchor(&self, end: End) -> f32 {
        let vertex = &self.vertices[&end.slot];
        match (&vertex.ports, end.port) {
            (Some(ports), Some(port)) => ports.get(&port).copied().unwrap_or(0.0),
            (Some(_), None) => HEADER / 2.0,
            (None, _) => vertex.size.y / 2.0,
        }
    }
}

impl Slot {
    pub fn is_port(self) -> bool {
        matches!(self, Self::Exit(_) | Self::Entrance(_))
    }
}

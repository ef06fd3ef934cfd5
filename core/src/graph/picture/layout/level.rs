//! The inside of one box, or the whole picture. Each connected group is laid out alone, and the groups are then packed.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;

use super::columns::Group;
use super::{Flow, HEADER, HEIGHT, Point, WIDTH};

const GROUP_GAP: f32 = 18.0;
/// Width to height.
const WANTED_SHAPE: f32 = 1.2;

/// What a vertex is, in terms that last from one picture to the next. Each number is an item's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Item(usize),
    /// The port on the left, for the edges to this target outside.
    Exit(usize),
    /// The port on the right, for the edges to this target inside.
    Entrance(usize),
    /// So many columns to the right of the target, or to its left for an edge that runs backwards.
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
    /// From the dependent to what it needs, each with the number of its final target.
    pub wires: IndexMap<(End, End), usize, FxBuildHasher>,
    pub routes: Vec<Vec<Point>>,
    pub size: Point,
}

#[derive(Default)]
pub struct Vertex {
    pub size: Point,
    pub at: Point,
    /// Of an open box: how far down each of its ports is.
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

    pub fn wire(&mut self, from: End, to: End, target: usize) -> usize {
        self.vertex(from.slot);
        self.vertex(to.slot);
        self.wires.insert_full((from, to), target).0
    }

    pub fn ports(&self) -> impl Iterator<Item = (Slot, f32)> {
        self.vertices.iter().filter(|(slot, _)| slot.is_port()).map(|(slot, vertex)| (*slot, vertex.at.y))
    }

    /// How far down a vertex a wire meets it.
    pub fn anchor(&self, end: End) -> f32 {
        let vertex = &self.vertices[&end.slot];
        match (&vertex.ports, end.port) {
            (Some(ports), Some(port)) => ports.get(&port).copied().unwrap_or_default(),
            (Some(_), None) => HEADER / 2.0,
            (None, _) => vertex.size.y / 2.0,
        }
    }

    /// Keeps to the earlier places, unless too little is left of them. Gives the new ones.
    pub fn arrange(&mut self, flow: Flow, earlier: &BTreeMap<Slot, Place>) -> BTreeMap<Slot, Place> {
        let kept = self.vertices.keys().filter(|slot| earlier.contains_key(slot)).count();
        let (none, is_afresh) = (BTreeMap::new(), kept * 3 < self.vertices.len() * 2);
        let earlier = if is_afresh { &none } else { earlier };
        let mut groups: Vec<Group> =
            self.groups(earlier).iter().map(|it| Group::new(self, flow, &it.0, &it.1, earlier)).collect();
        pack(&mut groups, flow);

        let mut places = BTreeMap::new();
        self.routes = vec![Vec::new(); self.wires.len()];
        for (number, group) in groups.iter().enumerate() {
            for (slot, at) in group.places() {
                self.vertices.get_mut(&slot).into_iter().for_each(|vertex| vertex.at = at);
                places.insert(slot, Place { at, group: number });
            }
            group.routes().for_each(|(wire, route)| self.routes[wire] = route);
            let bounds = group.bounds();
            self.size =
                Point { x: self.size.x.max(bounds.x + bounds.width), y: self.size.y.max(bounds.y + bounds.height) };
        }
        places
    }

    /// The vertices and wires of each group. All ports are in one, and what was one group before stays one.
    fn groups(&self, earlier: &BTreeMap<Slot, Place>) -> Vec<(Vec<usize>, Vec<usize>)> {
        let index = |end: &End| self.vertices.get_index_of(&end.slot).unwrap_or_default();
        let (mut sets, mut firsts) = (UnionFind::new(self.vertices.len()), BTreeMap::new());
        for (from, to) in self.wires.keys() {
            sets.union(index(from), index(to));
        }
        for (vertex, slot) in self.vertices.keys().enumerate() {
            let family = if slot.is_port() { Some(None) } else { earlier.get(slot).map(|place| Some(place.group)) };
            family.map(|family| sets.union(*firsts.entry(family).or_insert(vertex), vertex));
        }
        let mut groups: IndexMap<usize, (Vec<usize>, Vec<usize>), FxBuildHasher> = IndexMap::default();
        (0..self.vertices.len()).for_each(|vertex| groups.entry(sets.find_mut(vertex)).or_default().0.push(vertex));
        for (wire, (from, _)) in self.wires.keys().enumerate() {
            groups.entry(sets.find_mut(index(from))).or_default().1.push(wire);
        }
        groups.into_values().collect()
    }
}

impl Slot {
    pub fn is_port(self) -> bool {
        matches!(self, Self::Exit(_) | Self::Entrance(_))
    }
}

/// A remembered group only moves down, out of another's way. The rest, the largest first, drop into the highest room.
fn pack(groups: &mut [Group], flow: Flow) {
    // The width of a place.
    let pitch = flow.mirror(Point { x: WIDTH, y: HEIGHT }).x + flow.gap();
    let shape = if flow == Flow::Down { WANTED_SHAPE.recip() } else { WANTED_SHAPE };
    let span = |group: &Group| ((group.bounds().width + flow.gap()) / pitch).ceil().max(1.0) as usize;
    let area = |group: &Group| span(group) as f32 * pitch * (group.bounds().height + GROUP_GAP);
    let start = |group: &Group| if group.is_remembered { (group.bounds().x / pitch) as usize } else { 0 };
    let end = |group: &Group| span(group).max(((group.bounds().x + group.bounds().width) / pitch) as usize + 1);
    let wanted = (groups.iter().map(area).sum::<f32>() * shape).sqrt() / pitch;
    let mut skyline = vec![0.0_f32; groups.iter().map(end).max().unwrap_or(1).max(wanted.round() as usize)];

    let rank = |group: &Group| if group.is_remembered { (0, group.bounds().y) } else { (1, -area(group)) };
    groups.sort_by(|left, right| {
        let ((left_class, left_value), (right_class, right_value)) = (rank(left), rank(right));
        left_class.cmp(&right_class).then(left_value.total_cmp(&right_value))
    });
    for group in groups {
        let floor = |places: &[f32]| places.iter().copied().fold(0.0, f32::max);
        let places = match group {
            // Its edges run on to both borders.
            _ if group.has_ports => 0..skyline.len(),
            _ if group.is_remembered => start(group)..end(group),
            _ => {
                let rooms = skyline.windows(span(group)).map(floor).enumerate();
                let first = rooms.min_by(|left, right| left.1.total_cmp(&right.1)).map_or(0, |(first, _)| first);
                first..first + span(group)
            }
        };
        let (bounds, top) = (group.bounds(), floor(&skyline[places.clone()]));
        group.shift = match group.is_remembered {
            true => Point { x: 0.0, y: (top - bounds.y).max(0.0) },
            false => Point { x: places.start as f32 * pitch, y: top - bounds.y },
        };
        skyline[places].fill(bounds.y + group.shift.y + bounds.height + GROUP_GAP);
    }
}

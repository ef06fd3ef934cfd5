//! Arranges one level. Each connected group is laid out alone, and the groups are then packed.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;

use super::columns::Group;
use super::geometry::{Flow, HEIGHT, Point, WIDTH};
use super::level::{Level, Place, Slot};

const GROUP_GAP: f32 = 18.0;
/// The preferred ratio of width to height.
const WANTED_SHAPE: f32 = 1.2;

/// Keeps the earlier places, unless too few of the vertices have one. Gives the new places.
pub fn arrange(level: &mut Level, flow: Flow, earlier: &BTreeMap<Slot, Place>) -> BTreeMap<Slot, Place> {
    let kept = level.vertices.keys().filter(|slot| earlier.contains_key(slot)).count();
    let (none, is_afresh) = (BTreeMap::new(), kept * 3 < level.vertices.len() * 2);
    let earlier = if is_afresh { &none } else { earlier };
    let mut groups: Vec<Group> = connected_groups(level, earlier)
        .iter()
        .map(|(vertices, wires)| Group::new(level, flow, vertices, wires, earlier))
        .collect();
    pack(&mut groups, flow);

    let mut places = BTreeMap::new();
    level.routes = vec![Vec::new(); level.wires.len()];
    for (number, group) in groups.iter().enumerate() {
        for (slot, at) in group.places() {
            // A lane has a place, but is not a vertex.
            if let Some(vertex) = level.vertices.get_mut(&slot) {
                vertex.at = at;
            }
            places.insert(slot, Place { at, group: number });
        }
        group.routes().for_each(|(wire, route)| level.routes[wire] = route);
        let bounds = group.bounds();
        level.size =
            Point { x: level.size.x.max(bounds.x + bounds.width), y: level.size.y.max(bounds.y + bounds.height) };
    }
    places
}

/// The vertices and wires of each group. All ports are in one, and what was one group before stays one.
fn connected_groups(level: &Level, earlier: &BTreeMap<Slot, Place>) -> Vec<(Vec<usize>, Vec<usize>)> {
    let (mut sets, mut firsts) = (UnionFind::new(level.vertices.len()), BTreeMap::new());
    for wire in level.wires.values() {
        sets.union(wire.from_vertex, wire.to_vertex);
    }
    for (vertex, slot) in level.vertices.keys().enumerate() {
        let family = if slot.is_port() { Some(None) } else { earlier.get(slot).map(|place| Some(place.group)) };
        if let Some(family) = family {
            sets.union(*firsts.entry(family).or_insert(vertex), vertex);
        }
    }
    let mut groups: IndexMap<usize, (Vec<usize>, Vec<usize>), FxBuildHasher> = IndexMap::default();
    (0..level.vertices.len()).for_each(|vertex| groups.entry(sets.find_mut(vertex)).or_default().0.push(vertex));
    for (index, wire) in level.wires.values().enumerate() {
        groups.entry(sets.find_mut(wire.from_vertex)).or_default().1.push(index);
    }
    groups.into_values().collect()
}

/// A remembered group only moves down, to avoid another. The other groups, the largest first, each take the highest
/// free space.
fn pack(groups: &mut [Group], flow: Flow) {
    // The skyline is divided into strips of this width.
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
            // The wires of its ports run to both borders, so it takes the whole width.
            _ if group.has_ports => 0..skyline.len(),
            _ if group.is_remembered => start(group)..end(group),
            _ => {
                let floors = skyline.windows(span(group)).map(floor).enumerate();
                let first = floors.min_by(|left, right| left.1.total_cmp(&right.1)).map_or(0, |(first, _)| first);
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

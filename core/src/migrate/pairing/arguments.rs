//! Pairs instances whose evaluated arguments are equal.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::ambiguity::{Ambiguity, Cause};
use super::matching::{Candidate, Group, MAX_COMPARED, Matching, local_name};
use crate::catalog;
use crate::eval::Value;
use crate::instances::Key;
use crate::migrate::comparison::{Comparison, Side, hash};
use crate::migrate::inventory::{Instance, Reading};

/// Returns the groups of equal instances that it could not tell apart.
pub fn pair_by_arguments(matching: &mut Matching<'_>) -> Vec<Ambiguity> {
    let (of_blue, mut ambiguities) = (by_digest(&Side::blue(matching.blue), &matching.open_blue), Vec::new());
    for level in levels(matching) {
        let of_green = by_digest(&Side::green(matching.green, &matching.counterparts), &level).into_iter();
        let equal = of_green.filter_map(|(key, green)| Some(Group { blue: of_blue.get(&key)?.clone(), green }));
        for group in Vec::from_iter(equal.chain(equal_to_recorded(matching, &level))) {
            ambiguities.extend(pair_equal(matching, &group));
        }
    }
    ambiguities
}

/// Green's open instances, in levels. Each instance is on a later level than all the open ones that it reads.
fn levels(matching: &Matching<'_>) -> Vec<Vec<usize>> {
    if matching.open_blue.is_empty() {
        return Vec::new();
    }
    let (mut depths, mut levels) = (BTreeMap::new(), BTreeMap::<usize, Vec<usize>>::new());
    for at in matching.green.in_order().filter(|at| matching.open_green.contains(at)) {
        let inputs = matching.green[at].inputs().filter(|input| input.reading >= Reading::Stable);
        let depth = inputs.filter_map(|input| depths.get(&input.instance)).max().map_or(0, |depth| depth + 1);
        depths.insert(at, depth);
        levels.entry(depth).or_default().push(at);
    }
    levels.into_values().collect()
}

/// For a blue without a configuration, this looks green's known arguments up among the recorded attributes.
fn equal_to_recorded(matching: &Matching<'_>, level: &[usize]) -> Vec<Group> {
    let (blue, green) = (matching.blue, matching.green);
    if blue.instances.first().is_none_or(|first| first.arguments.is_some()) {
        return Vec::new();
    }
    let comparison = Comparison::new(blue, green, &matching.counterparts);
    let is_comparable = |value: &Value| value.is_known() && value.items().is_err();
    // The outer key is the type and the names of the known arguments. The inner key is the digests of their values.
    let mut shapes = BTreeMap::<_, BTreeMap<Vec<Option<u64>>, Group>>::new();
    for at in level {
        let entries = green[*at].arguments.iter().flat_map(|arguments| arguments.values.entries()).flatten();
        let resolved = entries.map(|(name, value)| (name, comparison.resolved(value)));
        let known = resolved.filter(|(_, value)| is_comparable(value));
        let (names, digests): (Vec<_>, _) = known.map(|(name, value)| (name, comparison.blue.digest(&value))).unzip();
        if !names.is_empty() {
            let shape = shapes.entry((catalog::family(&green[*at].type_name), names)).or_default();
            shape.entry(digests).or_default().green.push(*at);
        }
    }
    for ((family, names), groups) in shapes.iter_mut().take(MAX_COMPARED) {
        for at in matching.open_blue.iter().filter(|at| catalog::family(&blue[**at].type_name) == *family) {
            let digest = |name: &&Rc<str>| comparison.blue.digest(&blue[*at].object()?.values.get(name).ok()??);
            if let Some(group) = groups.get_mut(&Vec::from_iter(names.iter().map(digest))) {
                group.blue.push(*at);
            }
        }
    }
    shapes.into_values().flat_map(BTreeMap::into_values).collect()
}

/// Among instances with equal arguments, only the addresses can say which is which.
fn pair_equal<'a>(matching: &mut Matching<'a>, group: &Group) -> Option<Ambiguity> {
    let hints: [fn(&Matching<'a>, Candidate<'a>) -> Option<u64>; 5] = [
        |matching, candidate| Some(hash(matching.address(candidate))),
        |_, Candidate { instance, .. }| Some(hash((local_name(instance), instance.keys.last()?.to_string()))),
        |_, Candidate { instance, .. }| Some(hash(label(instance))),
        |_, Candidate { instance, .. }| Some(hash(String::from_iter(instance.keys.iter().map(ToString::to_string)))),
        // Without any hint, the last instance of each side is paired.
        |_, _| Some(0),
    ];
    hints.into_iter().for_each(|hint| matching.round_among(group, hint));
    let rest = matching.still_open(group);
    let green = *rest.green.first()?;
    rest.blue.iter().any(|blue| matching.are_compatible(*blue, green)).then(|| rest.into_ambiguity(Cause::Equal))
}

/// Groups instances by their type and the digest of their arguments.
fn by_digest<'a>(side: &Side<'_>, all: impl IntoIterator<Item = &'a usize>) -> BTreeMap<(String, u64), Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for at in all {
        let instance = &side.inventory[*at];
        if let Some(digest) = instance.arguments.as_ref().and_then(|it| side.digest(&it.values)) {
            groups.entry((catalog::family(&instance.type_name), digest)).or_default().push(*at);
        }
    }
    groups
}

/// The most telling word of the address: a `for_each` key, or else the name of its module, or else the name of its
/// block.
fn label(instance: &Instance) -> &str {
    let key = instance.keys.iter().rev().find_map(|key| if let Key::Name(name) = key { Some(&**name) } else { None });
    let module = || instance.address.rsplit_once("module.")?.1.split(['.', '[']).next();
    key.or_else(module).unwrap_or_else(|| local_name(instance))
}

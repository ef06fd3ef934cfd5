//! Pairs instances whose evaluated arguments are equal.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Cause;
use super::matching::{Candidate, Group, MOST_COMPARED, Matching, local_name};
use crate::catalog;
use crate::eval::Value;
use crate::graph::Key;
use crate::migrate::comparison::{Comparison, Side, hash};
use crate::migrate::inventory::{Instance, Reading};

impl<'a> Matching<'a> {
    /// With `is_last`, what stays ambiguous is noted.
    pub(super) fn by_arguments(&mut self, is_last: bool) {
        let of_blue = by_digest(&Side::blue(self.blue), &self.open[0]);
        for level in self.levels() {
            let of_green = by_digest(&Side::green(self.green, &self.twins), &level).into_iter();
            let mut groups =
                Vec::from_iter(of_green.filter_map(|(key, green)| Some([of_blue.get(&key)?.clone(), green])));
            groups.extend(self.equal_to_recorded(&level));
            groups.into_iter().for_each(|group| self.pair_equal(group, is_last));
        }
    }

    /// Green's open instances, each after all that it reads.
    fn levels(&self) -> Vec<Vec<usize>> {
        let (mut depths, mut levels) = (BTreeMap::new(), BTreeMap::<usize, Vec<usize>>::new());
        for at in self.green.in_order().filter(|at| self.open[1].contains(at) && !self.open[0].is_empty()) {
            let read = self.green[at].needs.iter().filter(|need| need.reading >= Reading::Stable);
            let depth = read.filter_map(|need| depths.get(&need.instance)).max().map_or(0, |depth| depth + 1);
            depths.insert(at, depth);
            levels.entry(depth).or_default().push(at);
        }
        levels.into_values().collect()
    }

    /// Where blue is known only by its state, green's known arguments are looked up among the attributes.
    fn equal_to_recorded(&self, level: &[usize]) -> Vec<Group> {
        let (blue, comparison) = (self.blue, Comparison::new(self.blue, self.green, &self.twins));
        if blue.instances.first().is_none_or(|first| first.arguments.is_some()) {
            return Vec::new();
        }
        let is_plain = |value: &Value| value.is_known() && value.items().is_err();
        // By the type and the names of the known arguments, and then by their values.
        let mut shapes = BTreeMap::<_, BTreeMap<Vec<Option<u64>>, Group>>::new();
        for at in level {
            let entries = self.green[*at].arguments.iter().flat_map(|it| it.values.entries()).flatten();
            let known = entries.map(|(name, it)| (name, comparison.resolved(it))).filter(|(_, it)| is_plain(it));
            let (names, digests): (Vec<_>, _) = known.map(|(name, it)| (name, comparison.blue.digest(&it))).unzip();
            if !names.is_empty() {
                let shape = shapes.entry((catalog::family(&self.green[*at].type_name), names)).or_default();
                shape.entry(digests).or_default()[1].push(*at);
            }
        }
        for ((family, names), groups) in shapes.iter_mut().take(MOST_COMPARED) {
            for at in self.open[0].iter().filter(|at| catalog::family(&blue[**at].type_name) == *family) {
                let digest = |name: &&Rc<str>| comparison.blue.digest(&blue[*at].object()?.values.get(name).ok()??);
                if let Some([of_blue, _]) = groups.get_mut(&Vec::from_iter(names.iter().map(digest))) {
                    of_blue.push(*at);
                }
            }
        }
        shapes.into_values().flat_map(BTreeMap::into_values).collect()
    }

    /// Among instances with equal arguments, only their addresses can say which is which.
    fn pair_equal(&mut self, group: Group, is_last: bool) {
        let hints: [fn(&Self, Candidate<'a>) -> Option<u64>; 5] = [
            |all, it| Some(hash(all.address(it))),
            |_, it| Some(hash((local_name(it.instance), it.instance.keys.last()?.to_string()))),
            |_, it| Some(hash(label(it.instance))),
            |_, it| Some(hash(String::from_iter(it.instance.keys.iter().map(ToString::to_string)))),
            |_, _| Some(0),
        ];
        hints.into_iter().for_each(|hint| self.round_among(&group, hint));
        let [blue, green] = self.still_open(&group);
        let is_near = |at: &usize| green.first().is_some_and(|green| self.are_near(*at, *green));
        if is_last && blue.iter().any(is_near) {
            self.note(blue, green, Cause::Equal);
        }
    }
}

/// By their types and the digests of their arguments.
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

/// The word of its address that tells most: a key, or else its module's name, or else its own.
fn label(instance: &Instance) -> &str {
    let key = instance.keys.iter().rev().find_map(|key| if let Key::Name(name) = key { Some(&**name) } else { None });
    let module = || instance.address.rsplit_once("module.")?.1.split(['.', '[']).next();
    key.or_else(module).unwrap_or_else(|| local_name(instance))
}

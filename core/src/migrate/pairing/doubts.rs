//! Finds the instances that would be paired if their place, their keys or blue's type were known.

use std::collections::BTreeSet;

use super::Cause;
use super::matching::Matching;
use crate::graph::Key;
use crate::migrate::cloudformation::may_be;
use crate::migrate::comparison::hash;
use crate::migrate::inventory::Distance;
use crate::migrate::moves::without_keys;

impl Matching<'_> {
    pub(super) fn find_doubts(&mut self) {
        self.doubt_places();
        self.doubt_keys();
        self.doubt_types();
        self.drop_settled();
    }

    /// An instance may have another address too, so all that is left of a type is compared if it has no name.
    fn doubt_places(&mut self) {
        let by_name = self.groups(&self.all_open(), |_, it| Some(hash(it.instance.name().map(|it| it.to_lowercase()))));
        let by_address = self.groups(&self.all_open(), |all, it| Some(hash(all.address(it))));
        for [blue, green] in by_name.into_iter().chain(by_address) {
            let olds = BTreeSet::from_iter(blue.iter().map(|at| &*self.blue[*at].place));
            let news = BTreeSet::from_iter(green.iter().map(|at| &*self.green[*at].place));
            for (old, new) in olds.iter().flat_map(|old| news.iter().map(move |new| (*old, *new))) {
                if let Distance::Unsure(part) = old.distance(new) {
                    let blue = blue.iter().copied().filter(|at| *self.blue[*at].place == *old).collect();
                    let green = green.iter().copied().filter(|at| *self.green[*at].place == *new).collect();
                    self.note(blue, green, Cause::Place(part));
                }
            }
        }
    }

    fn doubt_keys(&mut self) {
        for [blue, green] in self.groups(&self.all_open(), |all, it| Some(hash(without_keys(all.address(it))))) {
            let mut instances = blue.iter().map(|at| &self.blue[*at]).chain(green.iter().map(|at| &self.green[*at]));
            if instances.any(|it| it.keys.contains(&Key::Unknown)) {
                self.note(blue, green, Cause::UnknownKeys);
            }
        }
    }

    fn doubt_types(&mut self) {
        let [blue, green] = self.all_open();
        for at in blue.into_iter().filter(|at| self.blue[*at].type_name.contains("::")) {
            let is_possible = |other: &&usize| may_be(&self.blue[at].type_name, &self.green[**other].type_name);
            self.note(vec![at], green.iter().filter(is_possible).copied().collect(), Cause::UnknownType);
        }
    }

    /// Leaves out what a later round has paired, and a question that asks about no further instance of green.
    fn drop_settled(&mut self) {
        let (open, mut asked) = (&self.open, BTreeSet::new());
        self.ambiguities.retain_mut(|it| {
            for (all, open) in [&mut it.blue, &mut it.green].into_iter().zip(open) {
                *all = BTreeSet::from_iter(all.iter().copied().filter(|at| open.contains(at))).into_iter().collect();
            }
            !it.blue.is_empty() && it.green.iter().filter(|at| asked.insert(**at)).count() > 0
        });
    }
}

//! Finds the open instances that might be paired if their place, their keys or blue's type were known.

use std::collections::BTreeSet;

use super::ambiguity::{Ambiguity, Cause};
use super::matching::{Group, Matching};
use crate::instances::Key;
use crate::migrate::cloudformation::may_be_same_type;
use crate::migrate::comparison::hash;
use crate::migrate::inventory::Distance;
use crate::migrate::moves::without_keys;

pub fn find(matching: &Matching<'_>) -> Vec<Ambiguity> {
    let open = matching.all_open();
    let mut found = about_places(matching, &open);
    found.extend(about_keys(matching, &open));
    found.extend(about_types(matching, &open));
    found
}

/// The address may have changed too, so all the open instances of a type are compared if they have no name.
fn about_places(matching: &Matching<'_>, open: &Group) -> Vec<Ambiguity> {
    let by_name =
        matching.split(open, |_, candidate| Some(hash(candidate.instance.name().map(|name| name.to_lowercase()))));
    let by_address = matching.split(open, |matching, candidate| Some(hash(matching.address(candidate))));
    let mut found = Vec::new();
    for Group { blue, green } in by_name.into_iter().chain(by_address) {
        let old_places = BTreeSet::from_iter(blue.iter().map(|at| &*matching.blue[*at].place));
        let new_places = BTreeSet::from_iter(green.iter().map(|at| &*matching.green[*at].place));
        for (old, new) in old_places.iter().flat_map(|old| new_places.iter().map(move |new| (*old, *new))) {
            if let Distance::Unsure(part) = old.distance(new) {
                let blue = blue.iter().copied().filter(|at| *matching.blue[*at].place == *old).collect();
                let green = green.iter().copied().filter(|at| *matching.green[*at].place == *new).collect();
                found.push(Ambiguity { blue, green, cause: Cause::Place(part) });
            }
        }
    }
    found
}

fn about_keys(matching: &Matching<'_>, open: &Group) -> Vec<Ambiguity> {
    let mut blocks = matching.split(open, |matching, candidate| Some(hash(without_keys(matching.address(candidate)))));
    blocks.retain(|block| matching.candidates(block).any(|candidate| candidate.instance.keys.contains(&Key::Unknown)));
    blocks.into_iter().map(|block| block.into_ambiguity(Cause::UnknownKeys)).collect()
}

/// A CloudFormation type that is not in the table keeps its own name, such as `AWS::IoT::Thing`.
fn about_types(matching: &Matching<'_>, open: &Group) -> Vec<Ambiguity> {
    let ambiguity = |blue: &usize| {
        let may_be_same =
            |green: &usize| may_be_same_type(&matching.blue[*blue].type_name, &matching.green[*green].type_name);
        let green = open.green.iter().copied().filter(may_be_same).collect();
        Ambiguity { blue: vec![*blue], green, cause: Cause::UnknownType }
    };
    open.blue.iter().filter(|at| matching.blue[**at].type_name.contains("::")).map(ambiguity).collect()
}

/// Removes the instances that a later round has paired. It then drops each ambiguity that has no instance of blue left,
/// or whose instances of green are all in earlier ambiguities.
pub fn drop_answered(ambiguities: &mut Vec<Ambiguity>, matching: &Matching<'_>) {
    let mut asked = BTreeSet::new();
    ambiguities.retain_mut(|ambiguity| {
        for (instances, open) in
            [(&mut ambiguity.blue, &matching.open_blue), (&mut ambiguity.green, &matching.open_green)]
        {
            instances.retain(|at| open.contains(at));
            instances.sort_unstable();
            instances.dedup();
        }
        if ambiguity.blue.is_empty() {
            return false;
        }
        let asked_before = asked.len();
        asked.extend(ambiguity.green.iter().copied());
        asked.len() > asked_before
    });
}

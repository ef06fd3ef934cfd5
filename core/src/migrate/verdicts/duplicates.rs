//! Which instances green builds anew along with the compute that changes, and where that would be of no use.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;

use super::Verdict;
use super::defaults::{is_changed, prevents_destroy};
use crate::catalog::{self, Forcing, Role};
use crate::migrate::inventory::Need;
use crate::migrate::pairing::Pairing;
use crate::migrate::text::code;
use crate::migrate::traffic::{POD_LABELS, labels, may_select};

/// What green's own instances cannot work without is duplicated with them.
pub fn spread(pairing: &mut Pairing<'_>) {
    let (green, readers) = (pairing.green, pairing.green.readers());
    let readers_of = |at: usize| readers.get(at).into_iter().flatten().copied();
    // For each support: whether compute uses it, and whether anything uses it that must not be duplicated.
    let mut uses = vec![(false, false); green.instances.len()];
    for at in Vec::from_iter(green.in_order()).into_iter().rev() {
        let by_reader = |reader: usize| match green[reader].role() {
            Some(Role::Compute) => (true, pairing[reader].is_chosen && pairing.is_shared(reader)),
            Some(Role::Support) => uses.get(reader).copied().unwrap_or_default(),
            Some(Role::Part) => (false, !green.is_part_of(reader, at) && !green[reader].has("additive")),
            _ => (false, true),
        };
        let found = readers_of(at).map(by_reader).fold((false, false), |all, it| (all.0 || it.0, all.1 || it.1));
        uses.get_mut(at).into_iter().for_each(|it| *it = found);
    }
    let serves_compute = |at: usize| green[at].role() == Some(Role::Support) && uses.get(at) == Some(&(true, false));
    for at in green.indices().filter(|at| serves_compute(*at)) {
        if needs_new_compute(pairing, at)
            && !prevents_destroy(pairing, &pairing[at])
            && pairing.is_open(at, Verdict::Share)
        {
            pairing.set(at, Verdict::Duplicate, "It changes, and only compute uses it.".to_owned());
        }
    }

    let mut pending = Vec::from_iter(pairing.own());
    while let Some(own) = pending.pop() {
        let follows = |reader: &usize| match green[*reader].role() {
            Some(Role::Compute) => !green[*reader].has("pool") || green[own].is_protected(),
            Some(Role::Support) => serves_compute(*reader),
            Some(Role::Part) if green.is_part_of(*reader, own) => true,
            Some(Role::Part) => {
                (green[*reader].has("additive") || green[*reader].has("joins")) && !green[*reader].has("switch")
            }
            // What lies in a duplicated network is duplicated too.
            Some(Role::Anchor) => {
                green[own].role() == Some(Role::Anchor) && pairing[own].blue.is_some() && !green[*reader].has("switch")
            }
            _ => false,
        };
        // A pool of green's own is of use only if a switch can lead to it.
        let is_switched =
            |pool: &usize| green[*pool].has("pool") && readers_of(*pool).any(|it| green[it].has("switch"));
        let is_joined = |argument: &str| green[own].settings("joins").any(|path| path == argument);
        let pools =
            green[own].inputs().filter(|need| is_joined(&need.argument)).map(|need| need.instance).filter(is_switched);
        // A network interface belongs to one machine.
        let is_exclusive = |need: &&Need| green[own].settings("exclusive").any(|path| path == &*need.argument);
        let taken = green[own].inputs().filter(is_exclusive).map(|need| need.instance);
        let taken = taken.filter(|at| green[*at].role() == Some(Role::Compute) && pairing[own].blue.is_some());
        let found = Vec::from_iter(
            readers_of(own)
                .filter(follows)
                .map(|it| (it, "It uses"))
                .chain(pools.map(|it| (it, "It leads traffic to")))
                .chain(taken.map(|it| (it, "It belongs to"))),
        );
        for (other, relation) in found {
            if pairing[other].blue.is_some()
                && !prevents_destroy(pairing, &pairing[other])
                && pairing.is_open(other, Verdict::Share)
            {
                let reason = format!("{relation} {}, which green has for itself.", code(&green[own].address));
                pairing.set(other, Verdict::Duplicate, reason);
                pending.push(other);
            }
        }
    }
}

/// A template changes only the machines that start after it. Any other support is updated unless that replaces it.
fn needs_new_compute(pairing: &Pairing<'_>, at: usize) -> bool {
    let (type_name, pair) = (&pairing.green[at].type_name, &pairing[at]);
    let is_forcing = |path: &str| catalog::forcing(type_name, path) == Some(Forcing::Always);
    is_changed(pair)
        && (type_name.ends_with("_template") || pair.differences.iter().any(|it| it.is_certain && is_forcing(&it.path)))
}

/// If a switch leads to some of green's own instances, those that none leads to are changed where they are.
/// Their clients know blue's names and addresses, and would lose them with blue.
pub fn share_unswitched(pairing: &mut Pairing<'_>) {
    let (green, own) = (pairing.green, Vec::from_iter(pairing.own()));
    let mut groups = UnionFind::new(green.instances.len());
    for at in own.iter().copied() {
        green[at]
            .inputs()
            .filter(|need| !pairing.is_shared(need.instance))
            .for_each(|need| _ = groups.union(at, need.instance));
    }
    let switches = Vec::from_iter(pairing.shared().map(|at| &green[at]).filter(|it| it.has("switch")));
    let services = Vec::from_iter(switches.iter().filter(|it| it.setting("weights") == Some("selector")));
    let is_selected = |at: &usize| {
        green[*at].has("pods") && services.iter().any(|it| may_select(it, labels(&green[*at], POD_LABELS).as_ref()))
    };
    let targets =
        switches.iter().flat_map(|it| it.inputs()).map(|need| need.instance).filter(|at| !pairing.is_shared(*at));
    let targets = Vec::from_iter(targets.chain(own.iter().copied().filter(is_selected)));
    let chosen = own.iter().copied().filter(|at| pairing[*at].is_chosen && pairing[*at].blue.is_some());
    let wanted = BTreeSet::from_iter(targets.iter().copied().chain(chosen).map(|at| groups.find(at)));
    for at in own.into_iter().filter(|at| !targets.is_empty() && !wanted.contains(&groups.find(*at))) {
        if pairing.is_open(at, Verdict::Duplicate) {
            pairing.set(at, Verdict::Share, "No switch leads to it, so it is changed where it is.".to_owned());
        }
    }
}

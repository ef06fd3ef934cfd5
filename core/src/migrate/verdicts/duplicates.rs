//! The rules that decide which resources green builds again, together with the compute that changes.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;

use crate::catalog::{self, Forcing, Role};
use crate::migrate::inventory::{Dependency, Inventory, PerInstance};
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::Verdict;
use crate::migrate::text::code;
use crate::migrate::traffic::{POD_LABELS, labels, may_select};

/// What uses an instance, directly or through support resources.
#[derive(Default, Clone, Copy)]
struct Users {
    has_compute: bool,
    /// One of them must not be duplicated.
    has_permanent: bool,
}

/// Duplicates the compute's support resources whose change needs new compute. Then it duplicates all that green's own
/// instances cannot work without.
pub fn spread(pairing: &mut Pairing<'_>) {
    let (green, readers) = (pairing.green, pairing.green.readers());
    let serves_only_compute = support_of_compute(pairing, &readers);
    for at in green.indices().filter(|at| serves_only_compute[*at]) {
        if needs_new_compute(pairing, at) && can_be_duplicated(pairing, at) {
            pairing[at].set_verdict(Verdict::Duplicate, "It changes, and only compute uses it.");
        }
    }

    let mut pending = Vec::from_iter(pairing.own());
    while let Some(own) = pending.pop() {
        let dependents =
            readers[own].iter().copied().filter(|at| must_follow(pairing, *at, own, serves_only_compute[*at]));
        let related = dependents.map(|at| (at, "It uses"));
        let related = related.chain(switched_pools(green, own, &readers).map(|at| (at, "It gets its members from")));
        let related = related.chain(exclusive_compute(pairing, own).map(|at| (at, "It belongs to")));
        for (other, relation) in Vec::from_iter(related) {
            if pairing[other].blue().is_some() && can_be_duplicated(pairing, other) {
                let reason = format!("{relation} {}, which green builds for itself.", code(&green[own].address));
                pairing[other].set_verdict(Verdict::Duplicate, reason);
                pending.push(other);
            }
        }
    }
}

fn can_be_duplicated(pairing: &Pairing<'_>, at: usize) -> bool {
    pairing[at].has_default(Verdict::Share) && !pairing.prevents_destroy(&pairing[at])
}

/// For each instance, whether it is a support resource that compute uses, and that nothing permanent uses.
fn support_of_compute(pairing: &Pairing<'_>, readers: &PerInstance<Vec<usize>>) -> PerInstance<bool> {
    let green = pairing.green;
    let mut users = green.per_instance(|_| Users::default());
    for at in Vec::from_iter(green.in_order()).into_iter().rev() {
        for &reader in &readers[at] {
            let (has_compute, has_permanent) = match green[reader].role() {
                Some(Role::Compute) => (true, pairing[reader].is_chosen && pairing.is_shared(reader)),
                Some(Role::Support) => (users[reader].has_compute, users[reader].has_permanent),
                Some(Role::Part) => (false, !green.is_part_of(reader, at) && !green[reader].has("additive")),
                _ => (false, true),
            };
            users[at].has_compute |= has_compute;
            users[at].has_permanent |= has_permanent;
        }
    }
    green
        .per_instance(|at| green[at].role() == Some(Role::Support) && users[at].has_compute && !users[at].has_permanent)
}

/// A changed template affects only the machines that start later. Any other support resource is updated in place,
/// unless the change replaces it.
fn needs_new_compute(pairing: &Pairing<'_>, at: usize) -> bool {
    let (type_name, pair) = (&pairing.green[at].type_name, &pairing[at]);
    let is_forcing = |path: &str| catalog::forcing(type_name, path) == Some(Forcing::Always);
    let is_replaced =
        || pair.differences.iter().any(|difference| difference.is_certain && is_forcing(&difference.path));
    pair.is_changed() && (type_name.ends_with("_template") || is_replaced())
}

/// Whether `reader` must be duplicated because it reads green's own instance `own`.
fn must_follow(pairing: &Pairing<'_>, reader: usize, own: usize, serves_only_compute: bool) -> bool {
    let (green, instance) = (pairing.green, &pairing.green[reader]);
    match instance.role() {
        Some(Role::Compute) => !instance.has("pool") || green[own].is_protected(),
        Some(Role::Support) => serves_only_compute,
        Some(Role::Part) if green.is_part_of(reader, own) => true,
        Some(Role::Part) => (instance.has("additive") || instance.has("joins")) && !instance.has("switch"),
        // A subnet of a duplicated network is duplicated too.
        Some(Role::Anchor) => {
            green[own].role() == Some(Role::Anchor) && pairing[own].blue().is_some() && !instance.has("switch")
        }
        _ => false,
    }
}

/// The pools that `own` joins and that a switch sends traffic to. A second pool without a switch would be of no use.
fn switched_pools(green: &Inventory, own: usize, readers: &PerInstance<Vec<usize>>) -> impl Iterator<Item = usize> {
    let is_switched =
        |pool: &usize| green[*pool].has("pool") && readers[*pool].iter().any(|at| green[*at].has("switch"));
    inputs_under(green, own, "joins").filter(is_switched)
}

/// The compute that only one resource can use, such as a machine's network interface.
fn exclusive_compute(pairing: &Pairing<'_>, own: usize) -> impl Iterator<Item = usize> {
    let (green, is_duplicate) = (pairing.green, pairing[own].blue().is_some());
    inputs_under(green, own, "exclusive").filter(move |at| is_duplicate && green[*at].role() == Some(Role::Compute))
}

/// The instances that are read by the arguments which the table of types lists under `key`.
fn inputs_under(green: &Inventory, at: usize, key: &'static str) -> impl Iterator<Item = usize> {
    let is_listed = move |input: &&Dependency| green[at].settings(key).any(|path| path == &*input.argument);
    green[at].inputs().filter(is_listed).map(|input| input.instance)
}

/// If a switch leads to some of green's own instances, then those that no switch leads to are shared instead. Their
/// clients know blue's names and addresses, which would disappear with blue.
pub fn share_unswitched(pairing: &mut Pairing<'_>) {
    let (green, own, targets) = (pairing.green, Vec::from_iter(pairing.own()), switch_targets(pairing));
    if targets.is_empty() {
        return;
    }
    let mut groups = UnionFind::new(green.instances.len());
    for at in own.iter().copied() {
        for input in green[at].inputs().filter(|input| !pairing.is_shared(input.instance)) {
            groups.union(at, input.instance);
        }
    }
    let chosen = own.iter().copied().filter(|at| pairing[*at].is_chosen && pairing[*at].blue().is_some());
    let wanted = BTreeSet::from_iter(targets.into_iter().chain(chosen).map(|at| groups.find(at)));
    for at in own.into_iter().filter(|at| !wanted.contains(&groups.find(*at))) {
        if pairing[at].has_default(Verdict::Duplicate) {
            let reason =
                "No switch could send traffic to a second one, so any change is applied to the running resource.";
            pairing[at].set_verdict(Verdict::Share, reason);
        }
    }
}

/// Green's own instances that a shared switch refers to or selects.
fn switch_targets(pairing: &Pairing<'_>) -> Vec<usize> {
    let green = pairing.green;
    let switches = Vec::from_iter(pairing.shared().map(|at| &green[at]).filter(|instance| instance.has("switch")));
    let services = Vec::from_iter(switches.iter().filter(|switch| switch.setting("weights") == Some("selector")));
    let is_selected = |at: &usize| {
        green[*at].has("pods")
            && services.iter().any(|service| may_select(service, labels(&green[*at], POD_LABELS).as_ref()))
    };
    let referenced = switches.iter().flat_map(|switch| switch.inputs()).map(|input| input.instance);
    referenced.filter(|at| !pairing.is_shared(*at)).chain(pairing.own().filter(is_selected)).collect()
}

//! The verdicts that the user has not given. An instance is left alone unless acting is both needed and safe.

use std::collections::BTreeSet;

use super::Verdict;
use crate::catalog::Role;
use crate::migrate::cloudformation::Template;
use crate::migrate::pairing::{Pair, Pairing};
use crate::migrate::stack::Stack;
use crate::migrate::text::code;

/// `copies` asks for compute to be built anew even where it is the same.
pub fn of_pair(pairing: &Pairing<'_>, pair: &Pair, stack: &Stack, copies: bool) -> (Verdict, &'static str) {
    let instance = pairing.instance(pair);
    match (pair.blue, pair.green) {
        (None, _) if pair.predecessor.is_some() => {
            (Verdict::Share, "It exists already, as a part of another resource of blue.")
        }
        (None, Some(green)) if stack.imports(&pairing.green.block_of(green).address) => {
            (Verdict::Share, "Green imports it.")
        }
        (None, _) => (Verdict::New, "Only green has it."),
        (Some(blue), None) if stack.forgets(&pairing.blue.block_of(blue).address) => {
            (Verdict::Keep, "Green has a `removed` block that keeps it.")
        }
        (Some(blue), None) => match instance.role() {
            None => (Verdict::Unknown, "Only blue has it, and Twinform does not know what it is."),
            _ if instance.may_hold_data() => (Verdict::Keep, "Only blue has it, and it holds data."),
            _ if instance.prevents_destroy => (Verdict::Keep, "Only blue has it, and it has `prevent_destroy`."),
            Some(Role::Anchor) => (Verdict::Keep, "Only blue has it, and others may rely on it."),
            Some(Role::Part) if pairing.blue.owner(blue).is_none() => {
                (Verdict::Keep, "Only blue has it, and it belongs to something outside blue.")
            }
            Some(_) => (Verdict::Retire, "Only blue has it."),
        },
        _ if is_changed(pair) && prevents_destroy(pairing, pair) => {
            (Verdict::Share, "It has `prevent_destroy`, so it is changed where it is.")
        }
        _ if instance.role() == Some(Role::Compute) && is_changed(pair) => {
            (Verdict::Duplicate, "It changes, so green runs its own beside blue's.")
        }
        _ if instance.role() == Some(Role::Compute) && copies && !prevents_destroy(pairing, pair) => {
            (Verdict::Duplicate, "Green is a copy of blue, so it runs its own.")
        }
        _ if pair.differences.is_empty() => (Verdict::Share, "It is the same on both sides."),
        _ if !pair.differences.iter().any(|it| it.is_certain) => (Verdict::Share, "No difference is known."),
        _ if instance.may_hold_data() && instance.role().is_some() => {
            (Verdict::Share, "It holds data, so it is changed where it is.")
        }
        _ => (Verdict::Share, "It is changed where it is."),
    }
}

pub fn prevents_destroy(pairing: &Pairing<'_>, pair: &Pair) -> bool {
    pair.blue.is_some_and(|at| pairing.blue[at].prevents_destroy) || pairing.instance(pair).prevents_destroy
}

pub fn is_changed(pair: &Pair) -> bool {
    pair.differences.iter().any(|difference| difference.is_material())
}

/// An attachment cannot outlast the compute that it attaches. A switch is none, since it decides where traffic goes.
fn attaches_retired(pairing: &Pairing<'_>, part: usize) -> bool {
    let blue = pairing.blue;
    let is_retired = |at: usize| blue[at].role() == Some(Role::Compute) && pairing.of_blue(at).verdict.retires_blue();
    !blue[part].has("switch") && blue[part].inputs().any(|need| is_retired(need.instance))
}

/// What green imports under another type must outlast blue.
pub fn share_predecessors(pairing: &mut Pairing<'_>) {
    for at in pairing.green.indices() {
        let Some(older) = pairing[at].predecessor.map(|older| pairing.position_of_blue(older)) else { continue };
        // It cannot be imported into an owner that green builds anew.
        if pairing.green.owner(at).is_some_and(|owner| !pairing.is_shared(owner)) {
            pairing.set(at, Verdict::New, "It belongs to something that green has for itself.".to_owned());
        }
        if pairing[older].green.is_none() && pairing.is_shared(at) {
            pairing.set(older, Verdict::Share, format!("Green has it as {}.", code(&pairing.green[at].address)));
        }
    }
}

/// A part that holds data is retired only by a verdict on it, or on its owner.
pub fn keep_stores(pairing: &mut Pairing<'_>) {
    let blue = pairing.blue;
    for at in blue.indices().filter(|at| blue[*at].has("stores") && !pairing.of_blue(*at).is_chosen).collect::<Vec<_>>()
    {
        let (owner, pair) = (blue.owner(at).map(|owner| pairing.of_blue(owner)), pairing.of_blue(at));
        let goes_with_owner = owner.is_some_and(|it| it.is_chosen && it.verdict.retires_blue());
        if pair.verdict.retires_blue() && !goes_with_owner {
            pairing.set(pairing.position_of_blue(at), Verdict::Keep, "It holds data.".to_owned());
        } else if pair.green.is_none() && goes_with_owner {
            pairing.set(pairing.position_of_blue(at), Verdict::Retire, "It goes with its owner.".to_owned());
        }
    }
}

/// Of what only blue has, all that something which stays owns or uses is kept.
pub fn spread_keeps(pairing: &mut Pairing<'_>) {
    let (blue, readers) = (pairing.blue, pairing.blue.readers());
    let mut pending = Vec::from_iter(blue.indices().filter(|at| !pairing.of_blue(*at).verdict.retires_blue()));
    while let Some(staying) = pending.pop() {
        // An attachment is looked at again when what it attaches turns out to stay.
        let has_staying_owner =
            |at: usize| blue.owner(at).is_some_and(|it| !pairing.of_blue(it).verdict.retires_blue());
        let is_part = |at: &usize| {
            blue[*at].role() == Some(Role::Part) && has_staying_owner(*at) && !attaches_retired(pairing, *at)
        };
        let parts = readers.get(staying).into_iter().flatten().copied().filter(is_part);
        // Green's configuration says what a shared instance uses from now on.
        let is_configured = pairing.of_blue(staying).verdict == Verdict::Share;
        let is_known = blue[staying].arguments.is_some();
        let is_kept = |at: &usize| !is_configured || !is_known && blue[*at].role() != Some(Role::Compute);
        let used = blue[staying].inputs().map(|it| it.instance).filter(is_kept);
        let parts = parts.filter_map(|part| Some((part, "belongs to", blue.owner(part)?)));
        for (other, relation, cause) in Vec::from_iter(parts.chain(used.map(|it| (it, "is used by", staying)))) {
            let position = pairing.position_of_blue(other);
            if pairing.is_open(position, Verdict::Retire) {
                let reason = format!("It {relation} {}, which stays.", code(&blue[cause].address));
                pairing.set(position, Verdict::Keep, reason);
                pending.push(other);
            }
        }
    }
}

/// CloudFormation undoes a rule, a policy or an attachment as it deletes it, and so would change what stays.
/// Gives whether it has kept any.
pub fn keep_touching(pairing: &mut Pairing<'_>, template: &Template) -> bool {
    let (blue, mut has_kept) = (pairing.blue, false);
    let staying = blue.indices().filter(|at| !pairing.of_blue(*at).verdict.retires_blue());
    for (id, touched) in template.touching(&BTreeSet::from_iter(staying.map(|at| blue[at].address.as_str()))) {
        let position = blue.find(&id).map(|at| pairing.position_of_blue(at));
        if let Some(position) = position.filter(|position| pairing.is_open(*position, Verdict::Retire)) {
            pairing.set(position, Verdict::Keep, format!("Deleting it would change {}, which stays.", code(&touched)));
            has_kept = true;
        }
    }
    has_kept
}

/// Nothing is deleted while it is not known whether green has it.
pub fn hold_ambiguous(pairing: &mut Pairing<'_>) {
    let mut ambiguities = std::mem::take(&mut pairing.ambiguities);
    // Verdicts on all the instances of either side answer the question.
    ambiguities.retain(|it| {
        it.blue.iter().any(|at| !pairing.of_blue(*at).is_chosen) && it.green.iter().any(|at| !pairing[*at].is_chosen)
    });
    pairing.ambiguities = ambiguities;
    for blue in Vec::from_iter(pairing.ambiguities.iter().flat_map(|it| it.blue.clone())) {
        let position = pairing.position_of_blue(blue);
        if !pairing[position].is_chosen {
            pairing.set(position, Verdict::Unknown, "It is not known whether green has it.".to_owned());
        }
    }
}

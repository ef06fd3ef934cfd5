//! The rules that save a resource of blue from being destroyed by default.

use std::collections::BTreeSet;

use crate::catalog::Role;
use crate::migrate::cloudformation::DeployedStack;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::Verdict;
use crate::migrate::text::code;

/// Nothing is destroyed while it is not known whether green has it.
pub fn keep_ambiguous(pairing: &mut Pairing<'_>) {
    let mut ambiguities = std::mem::take(&mut pairing.ambiguities);
    // The user answers the question by choosing a verdict for all the instances of either side.
    ambiguities.retain(|ambiguity| {
        ambiguity.blue.iter().any(|at| !pairing.of_blue(*at).is_chosen)
            && ambiguity.green.iter().any(|at| !pairing[*at].is_chosen)
    });
    for blue in ambiguities.iter().flat_map(|ambiguity| &ambiguity.blue) {
        let position = pairing.position_of_blue(*blue);
        if !pairing[position].is_chosen {
            pairing[position].set_verdict(Verdict::Unknown, "Twinform cannot tell whether green has this resource.");
        }
    }
    pairing.ambiguities = ambiguities;
}

/// A resource that green imports under another type must not be destroyed with blue.
pub fn share_predecessors(pairing: &mut Pairing<'_>) {
    let green = pairing.green;
    for at in green.indices() {
        let Some(older) = pairing[at].predecessor.map(|older| pairing.position_of_blue(older)) else { continue };
        // A part cannot be imported into an owner that green builds again.
        if green.owner(at).is_some_and(|owner| !pairing.is_shared(owner)) {
            pairing[at].set_verdict(Verdict::New, "It is a part of a resource that green builds for itself.");
        }
        if pairing[older].green().is_none() && pairing.is_shared(at) {
            pairing[older].set_verdict(Verdict::Share, format!("Green manages it as {}.", code(&green[at].address)));
        }
    }
}

/// A part that holds data is retired only by the user's verdict on that part or on its owner.
pub fn keep_parts_with_data(pairing: &mut Pairing<'_>) {
    let blue = pairing.blue;
    for at in blue.indices().filter(|at| blue[*at].has("stores")) {
        let goes_with_owner =
            blue.owner(at).is_some_and(|owner| pairing.of_blue(owner).is_chosen && pairing.is_retired(owner));
        let position = pairing.position_of_blue(at);
        let pair = &mut pairing[position];
        if pair.is_chosen {
            continue;
        }
        if pair.verdict.retires_blue() && !goes_with_owner {
            pair.set_verdict(Verdict::Keep, "It holds data.");
        } else if pair.green().is_none() && goes_with_owner {
            pair.set_verdict(Verdict::Retire, "It is a part of a resource that you chose to destroy.");
        }
    }
}

/// A resource that only blue has is kept if a resource that stays owns it or uses it.
pub fn keep_what_is_needed(pairing: &mut Pairing<'_>) {
    let (blue, readers) = (pairing.blue, pairing.blue.readers());
    let mut pending = Vec::from_iter(blue.indices().filter(|at| !pairing.is_retired(*at)));
    while let Some(staying) = pending.pop() {
        // These include the attachments of this instance to other owners, which can stay now that it does.
        let parts =
            readers[staying].iter().filter_map(|part| Some((*part, "is a part of", staying_owner(pairing, *part)?)));
        // For a shared instance, green's configuration says what it uses from now on. If blue has no configuration to
        // compare that with, all that it uses is kept, except for compute.
        let is_shared = pairing.of_blue(staying).verdict == Verdict::Share;
        let is_still_used =
            |at: &usize| !is_shared || blue[staying].arguments.is_none() && blue[*at].role() != Some(Role::Compute);
        let used = blue[staying].inputs().map(|input| input.instance).filter(is_still_used);
        for (needed, relation, cause) in Vec::from_iter(parts.chain(used.map(|at| (at, "is used by", staying)))) {
            let position = pairing.position_of_blue(needed);
            if pairing[position].has_default(Verdict::Retire) {
                let reason = format!("It {relation} {}, which keeps running.", code(&blue[cause].address));
                pairing[position].set_verdict(Verdict::Keep, reason);
                pending.push(needed);
            }
        }
    }
}

/// The owner of a part, if that owner stays and the part can stay with it. An attachment cannot stay without the
/// compute that it attaches. A switch can, because it only decides where traffic goes.
fn staying_owner(pairing: &Pairing<'_>, part: usize) -> Option<usize> {
    let blue = pairing.blue;
    if blue[part].role() != Some(Role::Part) {
        return None;
    }
    let owner = blue.owner(part).filter(|owner| !pairing.is_retired(*owner))?;
    let is_retired_compute = |at: usize| blue[at].role() == Some(Role::Compute) && pairing.is_retired(at);
    (blue[part].has("switch") || !blue[part].inputs().any(|input| is_retired_compute(input.instance))).then_some(owner)
}

/// When CloudFormation deletes a rule, a policy or an attachment, it changes the resource that this belongs to. So
/// those of a resource that stays are kept. Returns whether it has changed any verdict.
pub fn keep_what_would_change_others(pairing: &mut Pairing<'_>, stack: &DeployedStack) -> bool {
    let (blue, mut has_changed) = (pairing.blue, false);
    let staying = blue.indices().filter(|at| !pairing.is_retired(*at)).map(|at| blue[at].address.as_str());
    for (logical_id, affected) in stack.deletions_affecting(&BTreeSet::from_iter(staying)) {
        let position = blue.find(&logical_id).map(|at| pairing.position_of_blue(at));
        if let Some(position) = position.filter(|position| pairing[*position].has_default(Verdict::Retire)) {
            let reason = format!("Deleting it would change {}, which keeps running.", code(&affected));
            pairing[position].set_verdict(Verdict::Keep, reason);
            has_changed = true;
        }
    }
    has_changed
}

//! What only the user can decide. Neither strategy goes on without the answers.

use std::collections::BTreeMap;

use super::Risks;
use crate::migrate::Analysis;
use crate::migrate::effects::{Effect, Replacement, drops_replica};
use crate::migrate::inventory::{Distance, Instance, Origin};
use crate::migrate::pairing::{Cause, Pairing};
use crate::migrate::text::{code, listed};
use crate::migrate::values::is_within;
use crate::migrate::verdicts::Verdict;

pub fn find(Analysis { pairing, blue, .. }: &Analysis<'_>, risks: &mut Risks) {
    let mut questions = Vec::new();
    if let Origin::Template(template) = blue {
        questions.extend(template.obstacles().into_iter().map(|text| (None, text)));
    }
    for ambiguity in &pairing.ambiguities {
        let old = listed(ambiguity.blue.iter().map(|at| &pairing.blue[*at].address));
        let new = listed(ambiguity.green.iter().map(|at| &pairing.green[*at].address));
        let if_same = match blue {
            Origin::Template(_) => "If it is the same thing, name green's block after the logical ID.",
            _ => "If it is the same thing, add a `moved` block to green.",
        };
        let text = match ambiguity.cause {
            Cause::Equal => format!(
                "Blue's {old} and green's {new} have equal arguments, so it is not known which is which. {if_same}"
            ),
            Cause::Similar => format!("Green's {new} may be blue's {old} with other arguments. {if_same}"),
            Cause::Crossed => format!(
                "Green's {new} has the arguments of another resource of blue, so it may be that one under a new address. If it is, give it an address that blue does not use."
            ),
            Cause::Place(part) => format!(
                "Blue's {old} and green's {new} are reached with a different {}, so they may lie in one place or in two. If it is one, use the same on both sides.",
                code(part)
            ),
            Cause::UnknownType => format!(
                "Twinform does not know the type of the stack's {old}, and green's {new} may be the same thing. If it is, add an `import` block to green."
            ),
            Cause::UnknownKeys => format!(
                "The instances of {old} are not known on both sides. Give blue's state, or the values of the variables."
            ),
        };
        let if_not = match ambiguity.cause {
            Cause::UnknownKeys => "",
            Cause::Crossed => " If not, give it the verdict `share` or `duplicate`.",
            _ => " If not, give green's the verdict `new`.",
        };
        questions.push((ambiguity.green.first().map(|at| &pairing.green[*at]), text + if_not));
    }
    for (subject, text) in questions {
        let risk = risks.note(subject, text);
        (risk.blocks_build, risk.blocks_retirement, risk.blocks_in_place) = (true, true, true);
    }
    of_taken_names(pairing, risks);
    if matches!(blue, Origin::State(_)) {
        of_unreachable(pairing, risks);
    }
}

/// In place gives no suffix, and outside AWS's regional services a name holds in every region.
fn of_taken_names(pairing: &Pairing<'_>, risks: &mut Risks) {
    let (blue, green) = (pairing.blue, pairing.green);
    let key = |it: &Instance| {
        Some((it.type_name.clone(), it.name()?))
            .filter(|_| !it.type_name.starts_with("aws_") || it.type_name.ends_with("_bucket"))
    };
    let taken = BTreeMap::from_iter(
        blue.indices()
            .filter(|at| pairing.of_blue(*at).green.is_none())
            .filter_map(|at| Some((key(&blue[at])?, &blue[at]))),
    );
    for new in green.indices().filter(|at| pairing[*at].blue.is_none()).map(|at| &green[at]) {
        let Some(old) = key(new).and_then(|key| taken.get(&key)) else { continue };
        let differs = |part| old.place.get(part).zip(new.place.get(part)).is_some_and(|(one, other)| one != other);
        if differs("region") && !differs("account") && !differs("project") {
            let text = format!(
                "It has the name of blue's {} in another region, and that name is taken. Give it another name, or blue's region.",
                code(&old.address)
            );
            let risk = risks.note(new, text);
            (risk.blocks_build, risk.blocks_in_place) = (true, true);
        }
    }
}

/// Without blue's configuration, only green's providers can destroy what blue has.
fn of_unreachable(pairing: &Pairing<'_>, risks: &mut Risks) {
    for old in
        pairing.blue.indices().filter(|at| pairing.of_blue(*at).verdict == Verdict::Retire).map(|at| &pairing.blue[at])
    {
        let provider = format!("provider.{}", old.type_name.split('_').next().unwrap_or_default());
        let mut places = pairing.green.providers.iter().filter(|(address, _)| is_within(address, &provider)).peekable();
        if places.peek().is_some()
            && places.all(|(_, place)| place.distance(&old.place) == Distance::Apart)
            && old.type_name.starts_with("aws_")
        {
            let text = "No provider of green leads to its region and account, so it cannot be destroyed. Give blue's configuration, or the verdict `keep`.";
            let risk = risks.note(old, text);
            (risk.blocks_retirement, risk.blocks_in_place) = (true, true);
        }
    }
}

/// A replacement is a deletion, so what is protected is replaced only by the user's verdict.
/// A switch gets another target without loss, even if that replaces it.
pub fn replacement_question(pairing: &Pairing<'_>, at: usize, effect: &Effect, is_switch: bool) -> Option<String> {
    let (instance, pair) = (&pairing.green[at], &pairing[at]);
    if pair.verdict == Verdict::Keep && !instance.is_protected() && effect.replacement > Replacement::No {
        return Some(
            "You chose to keep blue's, and in place may replace it. Choose blue-green, or another verdict.".to_owned(),
        );
    }
    let is_allowed = pair.is_chosen && pair.verdict == Verdict::Duplicate
        || is_switch && !instance.may_hold_data() && !effect.causes.is_empty();
    (effect.replacement == Replacement::Likely && instance.is_protected() && !is_allowed).then(|| {
        let twin = pairing.twin(at);
        if effect.forcing.iter().all(|path| twin.is_some_and(|twin| drops_replica(twin, instance, path))) {
            return "Green drops one of its replicas, which deletes that copy of the data. Undo that change, or give it a verdict: `share` keeps the replica, and `duplicate` lets in place delete it.".to_owned();
        }
        let (arguments, causes) = (listed(&effect.forcing), listed(effect.causes.iter().map(|at| &pairing.green[*at].address)));
        let cause = if causes.is_empty() { format!("Green changes its {arguments}") } else { format!("Its {arguments} changes with {causes}") };
        let loss = if instance.may_hold_data() { "deletes its data" } else { "others may notice" };
        format!(
            "{cause}, so it would be replaced, which {loss}. Give it a verdict: `share` keeps it as it is, and `duplicate` replaces it."
        )
    })
}

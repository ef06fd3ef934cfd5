//! Chooses between blue-green and in place, and says why.

use super::Analysis;
use super::changes::{Change, ChangeKind};
use super::plan::{Risk, Strategy};
use super::text::listed;
use super::verdicts::Verdict;
use crate::catalog::Role;
use crate::source::counted;

pub fn recommend(analysis: &Analysis<'_>, changes: &[Change], risks: &[Risk]) -> (Strategy, Vec<String>) {
    let Analysis { pairing, traffic, options, .. } = analysis;
    let green = pairing.green;
    let compute = Vec::from_iter(pairing.own().filter(|at| green[*at].role() == Some(Role::Compute)));
    let blocked = Vec::from_iter(risks.iter().filter(|it| it.blocks_build).filter_map(|it| it.address.as_ref()));
    let in_place = |reason: String| (Strategy::InPlace, vec![reason]);
    if !pairing.ambiguities.is_empty() {
        return in_place(
            "It is not known yet which resources are the same on both sides. The risks ask about each.".to_owned(),
        );
    } else if pairing.own().next().is_none() && changes.iter().all(|it| it.kind == ChangeKind::Moved) {
        let is_compared = pairing.pairs.iter().all(|pair| pair.differences.is_empty() && pair.predecessor.is_none());
        let opening = if is_compared { "Nothing that runs changes." } else { "Nothing that runs is known to change." };
        return in_place(match changes.len() {
            0 => opening.to_owned(),
            count => format!("{opening} Green only has another address for {}.", counted(count, "resource")),
        });
    } else if compute.is_empty() {
        return in_place("No compute resource changes, so green has nothing to run beside blue.".to_owned());
    } else if traffic.switches.is_empty() {
        return in_place("Nothing shared leads traffic to green, so blue-green would gain no way back.".to_owned());
    } else if !blocked.is_empty() {
        return in_place(format!(
            "Green cannot be built safely beside blue, because of {}. The risks say why.",
            listed(blocked)
        ));
    }

    let changed = changes.iter().filter(|it| green.find(&it.address).is_some_and(|at| !pairing.is_shared(at)));
    let changed = Vec::from_iter(changed.filter(|it| it.kind != ChangeKind::Moved).map(|it| &it.address));
    let copied =
        Vec::from_iter(green.indices().filter(|at| pairing[*at].verdict == Verdict::Copy).map(|at| &green[at].address));
    let retired = pairing.blue.indices().filter(|at| pairing.of_blue(*at).verdict.retires_blue()).count();
    let reasons = [
        (!changed.is_empty()).then(|| {
            format!("Green differs from blue in {}, and can prove itself before it gets traffic.", listed(&changed))
        }),
        options.copies.then(|| "Green is a copy of blue, so only blue-green builds anything anew.".to_owned()),
        Some(match traffic.has_weights() {
            true => "Traffic moves in steps, and one variable takes it back.".to_owned(),
            false => "Traffic moves at once, and blue stays to take it back.".to_owned(),
        }),
        Some(format!("Blue-green builds {}, and retires {retired}.", counted(pairing.own().count(), "resource"))),
        (!copied.is_empty())
            .then(|| format!("It needs a write freeze to copy {}, which in place does not.", listed(&copied))),
    ];
    (Strategy::BlueGreen, reasons.into_iter().flatten().collect())
}

//! The risks of destroying blue's resources, and of leaving them running.

use std::collections::BTreeSet;

use crate::catalog::Role;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Risk, RiskCode, Verdict};
use crate::migrate::text::listed;

pub fn find(pairing: &Pairing<'_>) -> Vec<Risk> {
    let mut risks = Vec::new();
    for at in pairing.blue.indices() {
        let (instance, verdict) = (&pairing.blue[at], pairing.of_blue(at).verdict);
        let risk = |code, text: &str| Risk::at(&instance.address, code, text);
        if verdict == Verdict::Duplicate && instance.role() == Some(Role::Data) {
            let text =
                "Green's new resource starts empty. Blue's resource is backed up, and then destroyed with its data.";
            risks.push(risk(RiskCode::StartsEmpty, text));
        }
        if verdict == Verdict::Duplicate && instance.has("disks") {
            let text = "Green's machine does not get the data on blue's disks. Before blue's machine is destroyed, a \
                        snapshot of its disks is taken and kept.";
            risks.push(risk(RiskCode::DisksNotCopied, text));
        }
        // An ambiguous instance already has its own question.
        let is_ambiguous = || pairing.ambiguities.iter().any(|ambiguity| ambiguity.blue.binary_search(&at).is_ok());
        if verdict == Verdict::Unknown && !is_ambiguous() {
            let text = "Twinform does not know whether it is safe to destroy. Give it the verdict `keep` or `retire`.";
            risks.push(risk(RiskCode::VerdictNeeded, text).stopping_retirement());
        }
        if verdict == Verdict::Keep {
            risks.extend(of_kept(pairing, at));
        }
    }
    risks
}

/// A kept resource would break if something that it uses were destroyed.
fn of_kept(pairing: &Pairing<'_>, at: usize) -> Option<Risk> {
    let blue = pairing.blue;
    let retired =
        BTreeSet::from_iter(blue[at].inputs().map(|input| input.instance).filter(|at| pairing.is_retired(*at)));
    if retired.is_empty() {
        return None;
    }
    let text = format!(
        "It keeps running, but it uses blue's {}, which would be destroyed. Add it to green, give it the verdict \
         `retire`, or give what it uses the verdict `keep`.",
        listed(retired.iter().map(|other| &blue[*other].address))
    );
    let blocks_in_place = retired.iter().any(|other| pairing.of_blue(*other).verdict == Verdict::Retire);
    Some(Risk { blocks_in_place, ..Risk::at(&blue[at].address, RiskCode::KeptUsesRetired, text).stopping_retirement() })
}

//! The risks of building a second resource beside blue's.

use crate::migrate::names::Names;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Risk, RiskCode, Verdict};
use crate::migrate::stack::Stack;

pub fn find(pairing: &Pairing<'_>, names: &Names, green: &Stack) -> Vec<Risk> {
    let mut risks = Vec::new();
    for at in pairing.own() {
        let (instance, verdict) = (&pairing.green[at], pairing[at].verdict);
        let risk = |code, text: &str| Risk::at(&instance.address, code, text);
        if names.renames.contains_key(&instance.block) && instance.has("takeover") {
            let text = "Green's resource gets a new name. With blue's name, it would silently take over blue's \
                        resource, and then be destroyed with blue.";
            risks.push(risk(RiskCode::NameTakeover, text));
        }
        if verdict == Verdict::Copy {
            let text = "You must stop all writes to it, from the start of the copy until green has all the traffic.";
            risks.push(risk(RiskCode::WriteFreeze, text));
        }
        if instance.info.is_none() && verdict != Verdict::New {
            let text =
                "Twinform does not know which names in it must be unique. Check that green uses none of blue's names.";
            risks.push(risk(RiskCode::NotRenamed, text));
        }
        if verdict != Verdict::New && green.has_provisioner(&pairing.green.block_of(at).address) {
            risks.push(risk(
                RiskCode::ProvisionerRunsAgain,
                "Its provisioners run again when green builds the new resource.",
            ));
        }
        if names.unresolved.contains(&at) {
            let text = "Green's resource needs a name that blue does not use, and Twinform cannot generate one. Give \
                        it another name in green.";
            risks.push(risk(RiskCode::NoFreeName, text).stopping_build());
        }
    }
    risks
}

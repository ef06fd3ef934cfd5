//! The risks of moving the traffic.

use crate::catalog::Role;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Risk, RiskCode};
use crate::migrate::stack::Stack;
use crate::migrate::text::code;
use crate::migrate::traffic::{Traffic, WEIGHT};

pub fn find(pairing: &Pairing<'_>, traffic: &Traffic, green: &Stack) -> Vec<Risk> {
    let mut risks = Vec::new();
    if traffic.switches.is_empty() && pairing.own().any(|at| pairing.green[at].role() == Some(Role::Compute)) {
        let text = "Twinform cannot move the traffic, because no shared listener, record or service leads to green's \
                    own resources. In blue-green, you must point the clients at green yourself.";
        risks.push(Risk::general(RiskCode::NoSwitch, text));
    }
    for switch in &traffic.switches {
        if let Err(cause) = switch.kind {
            let text = format!("You must point its {} at green by hand, because {cause}.", code(switch.argument));
            risks.push(Risk::at(&pairing.green.block(switch.block).address, RiskCode::ManualSwitch, text));
        }
    }
    if green.declaration(&format!("var.{WEIGHT}")).is_some() {
        let text = format!("Green declares `var.{WEIGHT}`, but the migration needs that name. Rename your variable.");
        risks.push(Risk::general(RiskCode::WeightVariableTaken, text).stopping_build());
    }
    risks
}

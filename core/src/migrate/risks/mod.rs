//! Finds what could go wrong, and which phases must stop because of it.

mod collisions;
mod contents;
mod live;
mod own;
mod questions;
mod references;
mod retired;
mod shared;
mod switches;

pub use shared::UNKNOWN_INSTANCES;

use super::analysis::Analysis;
use super::plan::Risk;
use super::replacement::Effects;

/// The risks that stop a phase come first. `final_effects` are those of the last apply of blue-green.
pub fn find(analysis: &Analysis<'_>, in_place_effects: &Effects, final_effects: &Effects) -> Vec<Risk> {
    let Analysis { pairing, blue, green, names, traffic, .. } = analysis;
    let mut risks = questions::find(pairing, blue);
    risks.extend(switches::find(pairing, traffic, green));
    risks.extend(collisions::find(pairing, blue));
    risks.extend(live::find(analysis));
    risks.extend(own::find(pairing, names, green));
    risks.extend(shared::find(analysis, final_effects));
    risks.extend(retired::find(pairing));
    risks.extend(contents::find(pairing, in_place_effects));
    risks.extend(references::find(pairing, names, green, blue));
    risks.sort_by_key(|risk| risk.blocking().is_none());
    risks
}

//! The phases of both strategies, each with its roots, its commands and its expected operations.
//!
//! Each phase has a file of its own, which adds that phase to a [`Sequence`].

mod adopt;
mod backup;
mod build;
mod change_backend;
mod cloudformation;
mod copy_data;
mod expectations;
mod hand_over;
mod prepare;
mod procedure;
mod reduce_blue;
mod release;
mod retire;
mod script;
mod sequence;
mod shift;
mod states;
mod terraform;

use super::analysis::Analysis;
use super::origin::Origin;
use super::plan::{Phase, Risk, Strategy};
use super::replacement::Effects;
use super::retirement::Retirement;
use crate::project::OutputFile;
use sequence::Sequence;

/// `effects` are those of the last apply, when the shared resources get green's arguments.
pub fn blue_green(
    analysis: &Analysis<'_>,
    retirement: &Retirement,
    effects: &Effects,
    risks: &[Risk],
) -> (Vec<Phase>, Vec<OutputFile>) {
    let mut sequence = Sequence::new("");
    let blue_folder = prepare::add(&mut sequence, analysis, Strategy::BlueGreen);
    build::add(&mut sequence, analysis, &blue_folder, sentences(risks, |risk| risk.blocks_build));
    hand_over::add(&mut sequence, analysis, retirement);
    if analysis.pairing.own().next().is_some() {
        let has_copies = copy_data::add(&mut sequence, &analysis.pairing, &analysis.names);
        shift::add_shifts_and_soak(&mut sequence, analysis, has_copies);
    }
    retire::add_compute(&mut sequence, analysis, retirement, effects, sentences(risks, |risk| risk.blocks_retirement));
    retire::add_data(&mut sequence, analysis, retirement);
    sequence.finish()
}

pub fn in_place(analysis: &Analysis<'_>, effects: &Effects, risks: &[Risk]) -> (Vec<Phase>, Vec<OutputFile>) {
    let mut sequence = Sequence::new("in-place-");
    let blue_folder = prepare::add(&mut sequence, analysis, Strategy::InPlace);
    let obstacles = sentences(risks, |risk| risk.blocks_in_place);
    let green_folder = adopt::add(&mut sequence, analysis, effects, &blue_folder, obstacles);
    if let Origin::CloudFormation(stack) = analysis.blue {
        release::add(&mut sequence, &analysis.pairing, &stack.template);
    } else if analysis.has_separate_backend() {
        change_backend::add(&mut sequence, analysis, effects, &green_folder);
    }
    sequence.finish()
}

fn sentences(risks: &[Risk], stops_phase: fn(&Risk) -> bool) -> Vec<String> {
    risks.iter().filter(|risk| stops_phase(risk)).map(Risk::sentence).collect()
}

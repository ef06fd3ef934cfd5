//! What would go wrong, and what the plan does about it.

mod collisions;
mod contents;
mod live;
mod questions;
mod references;

use std::collections::BTreeSet;

pub use questions::replacement_question;

use super::Analysis;
use super::effects::Effect;
use super::inventory::{Instance, Origin};
use super::plan::Risk;
use super::roots::WEIGHT;
use super::text::{code, listed};
use super::verdicts::Verdict;
use crate::catalog::Role;

#[derive(Default)]
struct Risks(Vec<Risk>);

/// Those that block come first. `effects` are those at the end of blue-green.
pub fn find(analysis: &Analysis<'_>, effects: &[Effect]) -> Vec<Risk> {
    let (mut risks, pairing) = (Risks::default(), &analysis.pairing);
    questions::find(analysis, &mut risks);
    risks.of_traffic(analysis);
    collisions::find(pairing, &mut risks);
    live::find(analysis, &mut risks);
    pairing.own().for_each(|at| risks.of_own(analysis, at));
    effects
        .iter()
        .enumerate()
        .filter(|(at, _)| pairing.is_shared(*at))
        .for_each(|(at, effect)| risks.of_shared(analysis, at, effect));
    pairing.blue.indices().for_each(|at| risks.of_blue(analysis, at));
    contents::find(pairing, &mut risks);
    references::find(analysis, &mut risks);
    risks.0.sort_by_key(|risk| risk.blocking().is_none());
    risks.0
}

impl Risks {
    fn note<'a>(&mut self, subject: impl Into<Option<&'a Instance>>, text: impl Into<String>) -> &mut Risk {
        self.0.push_mut(Risk {
            address: subject.into().map(|it| it.address.clone()),
            text: text.into(),
            ..Risk::default()
        })
    }

    fn note_if(&mut self, holds: bool, subject: &Instance, text: &str) {
        holds.then(|| self.note(subject, text));
    }

    fn of_traffic(&mut self, Analysis { pairing, traffic, green, blue, .. }: &Analysis<'_>) {
        if traffic.switches.is_empty() && pairing.own().any(|at| pairing.green[at].role() == Some(Role::Compute)) {
            let text =
                "There is no way to switch traffic: no shared listener, record or service leads to green's resources.";
            self.note(None, text);
        }
        for (switch, cause) in traffic.switches.iter().filter_map(|switch| Some((switch, switch.kind.err()?))) {
            let text = format!("Its {} must be moved by hand, since {cause}.", code(switch.argument));
            self.note(None, text).address = Some(pairing.green.block(switch.block).address.clone());
        }
        if green.declaration(&format!("var.{WEIGHT}")).is_some() {
            self.note(None, format!("Green declares `var.{WEIGHT}`, which the migration needs. Rename it."))
                .blocks_build = true;
        }
        if matches!(blue, Origin::Nothing) {
            self.note(None, "Only blue's address is known, so no collision with its names can be found.");
        }
    }

    fn of_own(&mut self, Analysis { pairing, names, green, .. }: &Analysis<'_>, at: usize) {
        let (it, verdict) = (&pairing.green[at], pairing[at].verdict);
        let text =
            "Under blue's name, green would take it over silently, and lose it with blue. It gets a name of its own.";
        self.note_if(names.renames.contains_key(&it.block) && it.has("takeover"), it, text);
        let text = "Its data needs a write freeze, from the copy until all traffic has moved.";
        self.note_if(verdict == Verdict::Copy, it, text);
        let text = "Twinform cannot rename it, or what is in it. Check that no name is blue's.";
        self.note_if(it.info.is_none() && verdict != Verdict::New, it, text);
        let has_provisioner =
            green.declaration(&pairing.green.block_of(at).address).is_some_and(|it| it.body.sets("provisioner"));
        self.note_if(
            has_provisioner && verdict != Verdict::New,
            it,
            "Its provisioners run again as green builds its own.",
        );
        if names.unresolved.contains(&at) {
            let text =
                "It needs a name that blue does not have, and Twinform cannot write one. Name it differently in green.";
            self.note(it, text).blocks_build = true;
        }
    }

    fn of_shared(&mut self, Analysis { pairing, traffic, blue, .. }: &Analysis<'_>, at: usize, effect: &Effect) {
        let (it, green) = (&pairing.green[at], pairing.green);
        let is_imported = !blue.has_state() || !pairing.can_carry(&pairing[at]);
        if is_imported && pairing[at].blue.is_some() && !it.is_single() {
            let text = "Its instances are not known, so they cannot be imported. Give the values of the variables.";
            self.note(it, text).blocks_build = true;
        }
        if !it.is_single() && effect.arguments.iter().any(|path| it.is_module() || path == "count") {
            let text = format!(
                "Green changes its {}, and Twinform cannot freeze that. Make this change in blue first.",
                listed(&effect.arguments)
            );
            self.note(it, text).blocks_build = true;
        }
        let is_written = traffic.kind_of(it.block).is_some();
        if let Some(text) = replacement_question(pairing, at, effect, is_written) {
            self.note(it, text).blocks_retirement = true;
        }

        let own = BTreeSet::from_iter(it.inputs().map(|need| need.instance).filter(|other| !pairing.is_shared(*other)));
        let is_home = |other: &usize| green[*other].role() == Some(Role::Anchor) && pairing[*other].blue.is_some();
        let names = listed(own.iter().map(|other| &green[*other].address));
        match own.first() {
            _ if is_written => {}
            Some(_) if own.iter().any(is_home) => {
                self.note(it, format!("It cannot move to green's own {names}. Share both, or neither."))
                    .blocks_retirement = true;
            }
            Some(_) => {
                let text = format!("It is frozen, and starts to use green's {names} only when blue is retired.");
                self.note(it, text + " If green needs that sooner, change it in blue first.");
            }
            None => {
                let text = "It is frozen, and gets green's arguments only when blue is retired. If green needs them sooner, change it in blue first.";
                self.note_if(
                    pairing.own().next().is_some() && pairing[at].differences.iter().any(|it| it.is_material()),
                    it,
                    text,
                );
            }
        }
    }

    fn of_blue(&mut self, Analysis { pairing, .. }: &Analysis<'_>, at: usize) {
        let (blue, it, pair) = (pairing.blue, &pairing.blue[at], pairing.of_blue(at));
        let text = "Green's starts empty, and blue's is deleted in the end, after a backup.";
        self.note_if(pair.verdict == Verdict::Duplicate && it.role() == Some(Role::Data), it, text);
        let text = "Green's machine does not get what is on its disks. A snapshot of them is taken and kept before blue's machine is destroyed.";
        self.note_if(pair.verdict == Verdict::Duplicate && it.has("disks"), it, text);

        let is_retired = |other: &usize| pairing.of_blue(*other).verdict.retires_blue();
        let used = BTreeSet::from_iter(it.inputs().map(|need| need.instance).filter(is_retired));
        match pair.verdict {
            Verdict::Unknown if !pairing.ambiguities.iter().any(|it| it.blue.binary_search(&at).is_ok()) => {
                self.note(it, "Blue is not retired until you give it a verdict.").blocks_retirement = true;
            }
            Verdict::Keep if !used.is_empty() => {
                let names = listed(used.iter().map(|other| &blue[*other].address));
                let text =
                    format!("It is kept, and leads to blue's {names}. Add it to green, retire it, or keep those.");
                let risk = self.note(it, text);
                risk.blocks_retirement = true;
                risk.blocks_in_place = used.iter().any(|other| pairing.of_blue(*other).verdict == Verdict::Retire);
            }
            _ => {}
        }
    }
}

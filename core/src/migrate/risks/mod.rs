//! What would go wrong, and what the plan does about it.

mod collisions;
mod references;

use std::collections::BTreeSet;

use super::Survey;
use super::inventory::{Instance, Origin, Resource};
use super::plan::Risk;
use super::roots::WEIGHT;
use super::text::{code, listed};
use super::verdicts::Verdict;
use crate::catalog::Role;

#[derive(Default)]
struct Risks(Vec<Risk>);

/// Those that block come first.
pub fn find(survey: &Survey<'_>) -> Vec<Risk> {
    let (mut risks, matching) = (Risks::default(), &survey.matching);
    risks.of_traffic(survey);
    collisions::find(matching, &mut risks);
    matching.own().for_each(|at| risks.of_own(survey, at));
    matching.shared().for_each(|at| risks.of_shared(survey, at));
    matching.blue.indices().for_each(|at| risks.of_blue(survey, at));
    references::find(survey, &mut risks);
    risks.0.sort_by_key(|risk| risk.blocking().is_none());
    risks.0
}

impl Risks {
    fn note<'a>(&mut self, subject: impl Into<Option<&'a Resource>>, text: impl Into<String>) -> &mut Risk {
        let address = subject.into().map(|it| it.address.clone());
        self.0.push_mut(Risk { address, text: text.into(), blocks_build: false, blocks_retirement: false })
    }

    fn note_if(&mut self, holds: bool, subject: &Resource, text: &str) {
        holds.then(|| self.note(subject, text));
    }

    fn of_traffic(&mut self, Survey { matching, traffic, green, blue, .. }: &Survey<'_>) {
        if traffic.switches.is_empty() && matching.own().any(|at| matching.green[at].role() == Some(Role::Compute)) {
            self.note(
                None,
                "There is no way to switch traffic: no shared listener, record or service leads to green's resources.",
            );
        }
        for (switch, cause) in traffic.switches.iter().filter_map(|switch| Some((switch, switch.kind.err()?))) {
            let text = format!("Its {} must be moved by hand, since {cause}.", code(&switch.argument));
            self.note(&matching.green[switch.resource], text);
        }
        if green.declaration(&format!("var.{WEIGHT}")).is_some() {
            self.note(None, format!("Green declares `var.{WEIGHT}`, which the migration needs. Rename it."))
                .blocks_build = true;
        }
        if matches!(blue, Origin::Nothing) {
            self.note(None, "Only blue's address is known, so no collision with its names can be found.");
        }
    }

    fn of_own(&mut self, Survey { matching, renames, .. }: &Survey<'_>, at: usize) {
        let (it, verdict) = (&matching.green[at], matching.of_green(at).verdict);
        let is_renamed = renames.binary_search_by_key(&at, |rename| rename.resource).is_ok();
        let text =
            "Under blue's name, green would take it over silently, and lose it with blue. It gets a name of its own.";
        self.note_if(is_renamed && it.has("takeover"), it, text);
        let text = "It works as soon as green is built, beside blue's and on live data. Disable it until then if that does harm.";
        self.note_if(it.has("works"), it, text);
        let text = "Its data needs a write freeze, from the copy until all traffic has moved.";
        self.note_if(verdict == Verdict::Copy, it, text);
        let text = "Twinform cannot rename it, or what is in it. Check that no name is blue's.";
        self.note_if(it.info.is_none() && !matches!(verdict, Verdict::New | Verdict::Unknown), it, text);

        let is_exclusive =
            |argument: &str| it.info.is_some_and(|it| it.list("exclusive").any(|name| argument.ends_with(name)));
        for need in it
            .inputs()
            .filter(|need| matching.is_shared(need.resource) && need.argument.as_deref().is_some_and(is_exclusive))
        {
            let taken = code(&matching.green[need.resource].address);
            self.note(it, format!("It takes {taken}, which only one side can have. Duplicate that too."))
                .blocks_build = true;
        }
        if let Some(argument) = it.setting("joins") {
            let is_set = |it: &Instance| {
                it.attributes.get(argument).is_some_and(|value| value.as_array().is_none_or(|all| !all.is_empty()))
            };
            let is_own = it
                .inputs()
                .any(|need| need.argument.as_deref() == Some(argument) && !matching.is_shared(need.resource));
            if it.instances.iter().any(is_set) && !is_own {
                let text = format!(
                    "Its {} is a target group that serves today, so it would get traffic at once.",
                    code(argument)
                );
                self.note(it, text + " Give green a group of its own.").blocks_build = true;
            }
        }
        if let Some(owner) =
            matching.green.owner(at).filter(|owner| it.role() == Some(Role::Part) && matching.is_shared(*owner))
        {
            let owner = code(&matching.green[owner].address);
            self.note(it, format!("It changes {owner}, which blue uses, as soon as green is built."));
        }
    }

    fn of_shared(&mut self, Survey { matching, traffic, .. }: &Survey<'_>, at: usize) {
        let it = &matching.green[at];
        let is_open = !it.is_counted && matching.counterparts(at).is_empty();
        if is_open || matching.of_green(at).blue.iter().any(|twin| !matching.blue[*twin].is_counted) {
            let text = "Its instances are not known, so they cannot be imported. Give blue's state, or the variables.";
            self.note(it, text).blocks_build = true;
        }
        self.note_if(it.is_module(), it, "A remote module cannot be frozen, so green's inputs must be blue's.");
        let is_renamed = |(position, own): (usize, &Instance)| {
            own.name().zip(matching.twin(at, position).and_then(Instance::name)).is_some_and(|(own, blue)| own != blue)
        };
        let text = "Green names it differently. It keeps blue's name; for a new one, choose `duplicate` or `copy`.";
        self.note_if(it.instances.iter().enumerate().any(is_renamed), it, text);
        let text = "Its import ID is its value, which Terraform prints. Build green where no log is kept.";
        self.note_if(it.setting("id") == Some("secret"), it, text);

        let own =
            BTreeSet::from_iter(it.inputs().map(|need| need.resource).filter(|other| !matching.is_shared(*other)));
        if own.is_empty() || traffic.switches.iter().any(|switch| switch.resource == at) {
            return;
        }
        let is_home = |other: &usize| {
            matching.green[*other].role() == Some(Role::Anchor) && !matching.of_green(*other).blue.is_empty()
        };
        let names = listed(own.iter().map(|other| &matching.green[*other].address));
        if own.iter().any(is_home) {
            self.note(it, format!("It cannot move to green's own {names}. Share both, or neither."))
                .blocks_retirement = true;
        } else {
            let text = format!("It is frozen, and takes up green's {names} only when blue is retired.");
            self.note(it, text + " If green needs it sooner, change it in blue first.");
        }
    }

    fn of_blue(&mut self, Survey { matching, .. }: &Survey<'_>, at: usize) {
        let (it, entry) = (&matching.blue[at], matching.of_blue(at));
        let (is_lost, is_data) =
            (matches!(entry.verdict, Verdict::Duplicate | Verdict::Retire), it.role() == Some(Role::Data));
        self.note_if(
            entry.verdict == Verdict::Duplicate && is_data,
            it,
            "Green's starts empty, and blue's is deleted in the end.",
        );
        self.note_if(
            is_lost && it.has("disks"),
            it,
            "What is on its own disks is lost with blue. If that matters, choose otherwise.",
        );
        self.note_if(
            is_lost && it.has("logs"),
            it,
            "Its logs are lost with blue. If they matter, choose `share` or `keep`.",
        );
        let text = "Outside senders must learn green's name, and blue's must be drained before it is retired.";
        self.note_if(is_lost && it.has("queue"), it, text);

        let is_retired_compute = |other: &usize| {
            matching.blue[*other].role() == Some(Role::Compute) && matching.of_blue(*other).verdict.retires_blue()
        };
        let served = Vec::from_iter(
            it.inputs().map(|need| need.resource).filter(is_retired_compute).map(|other| &matching.blue[other].address),
        );
        match entry.verdict {
            Verdict::Unknown if entry.green.is_empty() => {
                self.note(it, "Blue is not retired until you give it a verdict.").blocks_retirement = true
            }
            Verdict::Unknown => {
                let risk = self.note(
                    it,
                    "Give it a verdict. Green's might overwrite blue's, and a rollback would then delete that.",
                );
                (risk.blocks_build, risk.blocks_retirement) = (true, true);
            }
            Verdict::Keep if !served.is_empty() => {
                let text = format!(
                    "It is kept, and leads to blue's {}. Add it to green, retire it, or keep those.",
                    listed(served)
                );
                self.note(it, text).blocks_retirement = true;
            }
            Verdict::Share if it.is_counted => {
                let left = Vec::from_iter(matching.left_over(at).into_iter().map(|instance| &instance.address));
                self.note_if(
                    !left.is_empty(),
                    it,
                    &format!("Green lacks {}, which is left running with no owner.", listed(&left)),
                );
            }
            _ => {}
        }
    }
}

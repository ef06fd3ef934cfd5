//! What would go wrong, and what the plan does about it.

use std::collections::{BTreeMap, BTreeSet};

use super::Survey;
use super::inventory::{Instance, Origin, Resource};
use super::plan::Risk;
use super::roots::WEIGHT;
use super::text::{code, listed};
use super::verdicts::Verdict;
use crate::catalog::{self, Role};
use crate::config::{Reference, Step};
use crate::eval::ranges_overlap;

struct Finder<'a> {
    survey: &'a Survey<'a>,
    risks: Vec<Risk>,
    /// Blue's instances with their blocks, by family.
    blue: BTreeMap<String, Vec<(usize, &'a Instance)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Blocks {
    Build,
    Retirement,
    Nothing,
}

/// Those that block come first.
pub fn find(survey: &Survey<'_>) -> Vec<Risk> {
    let (mut finder, matching) = (Finder { survey, risks: Vec::new(), blue: BTreeMap::new() }, &survey.matching);
    for (at, resource) in matching.blue.resources.iter().enumerate() {
        finder
            .blue
            .entry(catalog::family(&resource.type_name))
            .or_default()
            .extend(resource.instances.iter().map(|it| (at, it)));
    }
    finder.traffic();
    for at in matching.green.indices() {
        finder.collisions(at);
        if matching.is_shared(at) { finder.shared(at) } else { finder.own(at) }
    }
    finder.blue_side();
    finder.old_names();
    finder.unread_arguments();
    finder.risks.sort_by_key(|risk| !risk.blocks_build && !risk.blocks_retirement);
    finder.risks
}

impl Finder<'_> {
    fn note(&mut self, blocks: Blocks, subject: Option<&Resource>, text: String) {
        let (address, blocks_build) = (subject.map(|it| it.address.clone()), blocks == Blocks::Build);
        self.risks.push(Risk { address, text, blocks_build, blocks_retirement: blocks == Blocks::Retirement });
    }

    fn traffic(&mut self) {
        let Survey { matching, traffic, green, blue, .. } = self.survey;
        if traffic.switches.is_empty() && matching.own().any(|at| matching.green[at].role() == Some(Role::Compute)) {
            let text =
                "There is no way to switch traffic: no shared listener, record or service leads to green's resources.";
            self.note(Blocks::Nothing, None, text.to_owned());
        }
        for (switch, cause) in traffic.switches.iter().filter_map(|switch| Some((switch, switch.kind.err()?))) {
            let text = format!("Its {} must be moved by hand, since {cause}.", code(&switch.argument));
            self.note(Blocks::Nothing, Some(&matching.green[switch.resource]), text);
        }
        if green.declaration(&format!("var.{WEIGHT}")).is_some() {
            self.note(
                Blocks::Build,
                None,
                format!("Green declares `var.{WEIGHT}`, which the migration needs. Rename it."),
            );
        }
        if matches!(blue, Origin::Nothing) {
            self.note(
                Blocks::Nothing,
                None,
                "Only blue's address is known, so no collision with its names can be found.".to_owned(),
            );
        }
    }

    /// Ranges and addresses, which no suffix can set apart.
    fn collisions(&mut self, at: usize) {
        let (matching, resource) = (&self.survey.matching, &self.survey.matching.green[at]);
        let is_added = |position: &usize| !matching.is_shared(at) || matching.twin(at, *position).is_none();
        let added =
            Vec::from_iter((0..resource.instances.len()).filter(is_added).filter_map(|it| resource.instances.get(it)));
        let owner = matching.green.owner(at);
        // Inside an owner that green has for itself, nothing of blue's is in the way.
        if owner.is_some_and(|owner| !matching.is_shared(owner)) {
            return;
        }
        let is_beside = |blue: usize| {
            owner
                .zip(matching.blue.owner(blue))
                .is_none_or(|(own, other)| matching.position_of_green(own) == matching.position_of_blue(other))
        };
        let mut found = Vec::new();
        for (key, argument) in ["range", "fixed"]
            .into_iter()
            .flat_map(|key| resource.info.into_iter().flat_map(move |it| it.list(key).map(move |it| (key, it))))
        {
            let meet = |one: &String, other: &String| {
                if key == "range" { ranges_overlap(one, other) } else { one == other && !one.contains("dhcp") }
            };
            let others = self
                .blue
                .get(&catalog::family(&resource.type_name))
                .into_iter()
                .flatten()
                .filter(|(blue, _)| is_beside(*blue));
            let clash = |own: String| {
                let (_, other) =
                    others.clone().find(|(_, other)| other.texts(argument).iter().any(|it| meet(&own, it)))?;
                Some(format!("Its {} {} collides with {}", code(argument), code(&own), code(&other.address)))
            };
            found.extend(added.iter().flat_map(|it| it.texts(argument)).find_map(clash).map(|text| (key, text)));
        }
        for (key, text) in found {
            match key == "range" && !resource.has("owner") {
                true => self.note(
                    Blocks::Nothing,
                    Some(resource),
                    format!("{text}, so the two networks can never be joined."),
                ),
                false => self.note(
                    Blocks::Build,
                    Some(resource),
                    format!("{text} while both exist. Give green another, or share it."),
                ),
            }
        }
    }

    fn own(&mut self, at: usize) {
        let (matching, resource) = (&self.survey.matching, &self.survey.matching.green[at]);
        let (entry, subject) = (matching.of_green(at), Some(resource));
        let is_renamed = self.survey.renames.binary_search_by_key(&at, |rename| rename.resource).is_ok();
        let shared_inputs = || resource.inputs().filter(|need| matching.is_shared(need.resource));
        if is_renamed && resource.has("takeover") {
            let text = "Under blue's name, green would take it over silently, and lose it with blue. It gets a name of its own.";
            self.note(Blocks::Nothing, subject, text.to_owned());
        }
        if resource.has("queue") && entry.verdict.retires_blue() {
            self.note(
                Blocks::Nothing,
                subject,
                "Outside senders must learn green's name, and blue's must be drained before it is retired.".to_owned(),
            );
        }
        match entry.verdict {
            Verdict::Copy => self.note(
                Blocks::Nothing,
                subject,
                "Its data needs a write freeze, from the copy until all traffic has moved.".to_owned(),
            ),
            Verdict::Duplicate if resource.role() == Some(Role::Data) => self.note(
                Blocks::Nothing,
                subject,
                "Green's starts empty, and blue's is deleted in the end.".to_owned(),
            ),
            Verdict::Duplicate if resource.has("disks") => self.note(
                Blocks::Nothing,
                subject,
                "What is on its own disks is not copied. If that matters, choose `copy`.".to_owned(),
            ),
            Verdict::Duplicate if resource.is_module() => self.note(
                Blocks::Nothing,
                subject,
                "Twinform cannot rename what is in a remote module. Check that no name is blue's.".to_owned(),
            ),
            _ => {}
        }
        let is_exclusive =
            |argument: &str| resource.info.is_some_and(|it| it.list("exclusive").any(|name| argument.ends_with(name)));
        for need in shared_inputs().filter(|need| need.argument.as_deref().is_some_and(is_exclusive)) {
            let text = format!(
                "It takes {}, which only one side can have. Duplicate that too.",
                code(&matching.green[need.resource].address)
            );
            self.note(Blocks::Build, subject, text);
        }
        let owner =
            matching.green.owner(at).filter(|owner| resource.role() == Some(Role::Part) && matching.is_shared(*owner));
        if let Some(owner) = owner {
            self.note(
                Blocks::Nothing,
                subject,
                format!(
                    "It changes {}, which blue uses, as soon as green is built.",
                    code(&matching.green[owner].address)
                ),
            );
        }
    }

    fn shared(&mut self, at: usize) {
        let (matching, resource) = (&self.survey.matching, &self.survey.matching.green[at]);
        let subject = Some(resource);
        if !resource.is_counted && matching.counterparts(at).is_empty()
            || matching.of_green(at).blue.iter().any(|it| !matching.blue[*it].is_counted)
        {
            self.note(
                Blocks::Build,
                subject,
                "Its instances are not known, so they cannot be imported. Give blue's state, or the variables."
                    .to_owned(),
            );
        } else if resource.is_module() {
            self.note(
                Blocks::Nothing,
                subject,
                "A remote module cannot be frozen, so green's inputs must be blue's.".to_owned(),
            );
        }
        let is_renamed = |(position, own): (usize, &Instance)| {
            own.name().zip(matching.twin(at, position).and_then(Instance::name)).is_some_and(|(own, blue)| own != blue)
        };
        if resource.instances.iter().enumerate().any(is_renamed) {
            self.note(
                Blocks::Nothing,
                subject,
                "Green names it differently. It keeps blue's name; for a new one, choose `duplicate` or `copy`."
                    .to_owned(),
            );
        }
        if resource.setting("id") == Some("secret") {
            self.note(
                Blocks::Nothing,
                subject,
                "Its import ID is its value, which Terraform prints. Build green where no log is kept.".to_owned(),
            );
        }
        if self.survey.traffic.switches.iter().any(|switch| switch.resource == at) {
            return;
        }
        let own =
            BTreeSet::from_iter(resource.inputs().map(|need| need.resource).filter(|it| !matching.is_shared(*it)));
        let is_second_home =
            |it: &usize| matching.green[*it].role() == Some(Role::Anchor) && !matching.of_green(*it).blue.is_empty();
        let names = listed(own.iter().map(|it| &matching.green[*it].address));
        if own.iter().any(is_second_home) {
            self.note(
                Blocks::Retirement,
                subject,
                format!("It cannot move to green's own {names}. Share both, or neither."),
            );
        } else if !own.is_empty() {
            self.note(
                Blocks::Nothing,
                subject,
                format!("It is frozen while both run, and takes up green's {names} only when blue is retired."),
            );
        }
    }

    fn blue_side(&mut self) {
        let matching = &self.survey.matching;
        for (at, resource) in matching.blue.resources.iter().enumerate() {
            let entry = matching.of_blue(at);
            if entry.verdict == Verdict::Unknown {
                let meanwhile =
                    if entry.green.is_empty() { "" } else { " Meanwhile green makes its own, under the same name." };
                self.note(
                    Blocks::Retirement,
                    Some(resource),
                    format!("Blue is not retired until you give it a verdict.{meanwhile}"),
                );
            }
            let left = if entry.verdict == Verdict::Share { matching.left_over(at) } else { Vec::new() };
            if !left.is_empty() && resource.is_counted {
                let text = format!(
                    "Green lacks {}, which is left running with no owner.",
                    listed(left.iter().map(|it| &it.address))
                );
                self.note(Blocks::Nothing, Some(resource), text);
            }
        }
    }

    /// A name that is written out elsewhere does not follow a rename.
    fn old_names(&mut self) {
        let Survey { matching, renames, green, .. } = self.survey;
        let old = BTreeSet::from_iter(renames.iter().flat_map(|rename| &rename.old_names).map(String::as_str));
        for resource in matching.own().map(|at| &matching.green[at]) {
            let (Some(block), mut found) = (green.declaration(&resource.address), BTreeSet::new()) else { continue };
            block.body.walk_arguments(&mut vec!["resource"], &mut Vec::new(), &mut Vec::new(), &mut |path, expr, _| {
                let is_label = path
                    .iter()
                    .any(|name| ["tag", "label", "description", "container"].iter().any(|it| name.contains(it)));
                let text = expr.as_text().filter(|_| {
                    !is_label && path.last() != Some(&"name") && resource.setting("name") != Some(&path.join("."))
                });
                found.extend(
                    text.and_then(|text| old.get(text.rsplit([':', '/']).next()?)).map(|name| (path.join("."), *name)),
                );
            });
            for (argument, name) in found {
                self.note(
                    Blocks::Nothing,
                    Some(resource),
                    format!("Its {} has {} written out, which stays blue's name.", code(&argument), code(name)),
                );
            }
        }
    }

    /// An import cannot read a password back.
    fn unread_arguments(&mut self) {
        let Survey { matching, green, .. } = self.survey;
        for resource in matching.shared().map(|at| &matching.green[at]) {
            let (Some(argument), Some(own)) = (resource.setting("unread"), green.declaration(&resource.address)) else {
                continue;
            };
            let module = green.places.get(&resource.address).and_then(|(call, _)| green.config(*call));
            let mut is_read = false;
            module.into_iter().flat_map(|module| &module.declarations).for_each(|block| block.walk(&mut |expr, bound| {
                is_read |= matches!(expr.reference(bound), Some(Reference::Declared(address, steps)) if Some(&address) == own.address() && steps.last().and_then(Step::as_attribute) == Some(argument));
            }));
            if is_read {
                let text = format!(
                    "Green reads its {}, which is empty after an import. Refer to where the value comes from.",
                    code(argument)
                );
                self.note(Blocks::Build, Some(resource), text);
            }
        }
    }
}

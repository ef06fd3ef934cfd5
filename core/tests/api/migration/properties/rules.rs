//! Runs a plan in the simulation, and holds each apply against what the model knows.

use std::collections::BTreeMap;

use twinform_core::internals::migrate::{Migration, Operation, Phase, Step, Strategy, Verdict};

use super::model::{Object, Stack, reference};
use super::printer::attribute;
use super::root::{self, Root, argument};
use super::simulation::{Applied, Checked, Thing, World, block_of, require};

pub struct Sample {
    pub blue: Stack,
    pub green: Stack,
    pub verdicts: BTreeMap<String, Verdict>,
}

struct Checker<'a> {
    sample: &'a Sample,
    roots: BTreeMap<String, Root>,
}

/// A phase that is stopped has no steps, so it breaks no rule.
pub fn check(sample: &Sample, migration: &Migration) -> Checked {
    let checker = Checker { sample, roots: root::read_all(migration) };
    [Strategy::BlueGreen, Strategy::InPlace].into_iter().try_for_each(|it| checker.strategy(migration.plan.phases(it)))
}

impl Checker<'_> {
    fn strategy(&self, phases: &[Phase]) -> Checked {
        let (mut world, mut stops) = (World::of(&self.sample.blue), Vec::new());
        for (position, phase) in phases.iter().enumerate() {
            for step in &phase.steps {
                self.step(&mut world, phase, step).map_err(|fault| format!("{}: {fault}", phase.id))?;
                // A phase may be given up after any of its steps.
                stops.extend(phase.is_rollback_free.then(|| (position, world.clone())));
            }
        }
        for (position, world) in stops {
            let undone = self.roll_back(world, &phases[..=position]);
            undone.map_err(|fault| format!("the rollback from {}: {fault}", phases[position].id))?;
        }
        if phases.iter().all(|phase| !phase.steps.is_empty()) { self.end(&world) } else { Ok(()) }
    }

    fn step(&self, world: &mut World, phase: &Phase, step: &Step) -> Checked {
        let Some(applied) = self.run(world, step)? else { return Ok(()) };
        let announced = step.expected.iter().filter_map(|it| {
            let thing = applied
                .state
                .get(&it.address)
                .filter(|_| matches!(it.operation, Operation::Update | Operation::Replace));
            Some((it.operation, it.address.clone(), *thing?))
        });
        for (operation, address, thing) in applied.operations.iter().cloned().chain(announced) {
            self.same_is_left_alone(operation, thing)
                .and_then(|()| self.data_is_saved(operation, thing, step))
                .and_then(|()| match phase.green_weight {
                    100 => Ok(()),
                    _ => self.nothing_live_changes(operation, &address, thing, &applied),
                })
                .map_err(|fault| format!("{} {address}: {fault}", operation.name()))?;
        }
        self.objects_keep_their_places(&applied)?;
        if phase.green_weight < 100 && applied.root.has_state_of_green {
            self.shared_is_frozen(&applied, phase.green_weight)?;
        }
        let mut managed = world.green.values();
        require(managed.all(|it| !world.deleted.contains(it)), || "blue deletes something that green has".to_owned())?;
        is_announced(step, &applied)
    }

    fn run(&self, world: &mut World, step: &Step) -> Checked<Option<Applied<'_>>> {
        world.run(step, &self.roots, [&self.sample.blue, &self.sample.green])
    }

    fn roll_back(&self, mut world: World, phases: &[Phase]) -> Checked {
        for step in phases.iter().rev().flat_map(|phase| &phase.rollback) {
            let Some(applied) = self.run(&mut world, step)? else { continue };
            let lost = world.deleted.iter().find(|it| matches!(it, Thing::Old(_)));
            require(lost.is_none(), || format!("it deletes {lost:?}, which existed before"))?;
            is_announced(step, &applied)?;
        }
        require(world.green.is_empty(), || format!("green still has {:?}", world.green))?;
        require(world.blue == World::of(&self.sample.blue).blue, || "blue's state is not as it was".to_owned())
    }

    fn end(&self, world: &World) -> Checked {
        let Sample { blue, green, .. } = self.sample;
        let state = if world.green.is_empty() { &world.blue } else { &world.green };
        for address in green.objects.keys().filter_map(|number| green.address(*number)) {
            require(state.contains_key(&address), || format!("in the end, there is no {address}"))?;
        }
        let is_deleted = |number: &usize| world.deleted.contains(&Thing::Old(*number));
        let is_left = |number: &usize| !is_deleted(number) && !state.values().any(|it| *it == Thing::Old(*number));
        for (number, object) in blue.objects.iter().filter(|(number, _)| is_left(number)) {
            let fault = || format!("{:?} is left running, and needs something that is deleted", blue.address(*number));
            require(!object.references().iter().any(is_deleted), fault)?;
        }
        Ok(())
    }

    /// Rule 1. Only what works together with something that changes may be built again with it.
    fn same_is_left_alone(&self, operation: Operation, thing: Thing) -> Checked {
        let (Sample { blue, green, verdicts }, Thing::Old(number) | Thing::Built(number)) = (self.sample, thing);
        if !self.is_same(number) || !verdicts.is_empty() || matches!(operation, Operation::Move | Operation::Forget) {
            return Ok(());
        }
        let object = &blue.objects[&number];
        let mut service = blue.objects.iter().chain(&green.objects).filter(|(_, it)| it.service == object.service);
        let may_follow = match object.type_name {
            _ if object.holds_data() => false,
            "aws_instance" => !object.references().into_iter().all(|other| self.is_same(other)),
            _ => !service.all(|(other, _)| self.is_same(*other)),
        };
        require(may_follow, || "rule 1: it is the same on both sides".to_owned())
    }

    /// Rule 1. An object that is dropped cannot be told from a change of it, if a new one takes its place.
    fn objects_keep_their_places(&self, applied: &Applied<'_>) -> Checked {
        let Sample { blue, green, verdicts } = self.sample;
        for (address, wanted) in &applied.declared {
            let Some(Thing::Old(found)) = applied.state.get(address).filter(|it| **it != Thing::Old(*wanted)) else {
                continue;
            };
            let (old, new) = (&blue.objects[found], &green.objects[wanted]);
            let matters = self.is_same(*found) || self.is_same(*wanted) || old.holds_data();
            let is_known = green.objects.contains_key(found) || blue.objects.contains_key(wanted);
            let is_wrong = old.is_west != new.is_west || matters && is_known && verdicts.is_empty();
            require(!is_wrong, || format!("rule 1: {address} gets the object of {:?}", blue.address(*found)))?;
        }
        Ok(())
    }

    /// Rule 4, for one operation before green has all the traffic.
    fn nothing_live_changes(
        &self,
        operation: Operation,
        address: &str,
        thing: Thing,
        applied: &Applied<'_>,
    ) -> Checked {
        let Sample { blue, green, verdicts } = self.sample;
        let number = match (operation, thing) {
            (Operation::Create, Thing::Built(number)) => number,
            (Operation::Update, Thing::Old(number)) if moving_arguments(&blue.objects[&number]).is_some() => {
                return Ok(());
            }
            (Operation::Move | Operation::Forget, _) | (_, Thing::Built(_)) => return Ok(()),
            _ => return Err("rule 4: it is live".to_owned()),
        };
        let object = &green.objects[&number];
        let is_built = |text: &&str| {
            let other = reference(text).and_then(|(other, _)| green.address(other));
            match other {
                Some(other) => matches!(applied.state.get(&other), Some(Thing::Built(_))),
                None => !text.starts_with("arn:") && blue.objects.values().all(|it| it.name() != Some(text)),
            }
        };
        let pools = object.texts(|name| name.contains("target_group_arn") && object.type_name != "aws_lb_listener");
        require(pools.iter().all(is_built), || "rule 4: it joins a live target group".to_owned())?;

        // A service mounts what its task definition names.
        let tasks = object.texts(|name| name == "task_definition").into_iter().filter_map(reference);
        let mounting = tasks.map(|(task, _)| &green.objects[&task]).chain([object]);
        let mut volumes = mounting.flat_map(|it| it.texts(|name| matches!(name, "claim_name" | "file_system_id")));
        let is_allowed = verdicts.values().any(|it| *it == Verdict::New) && !blue.objects.contains_key(&number);
        require(is_allowed || volumes.all(|it| is_built(&it)), || "rule 4: it is a second writer".to_owned())?;

        let labels = argument(&applied.root.resources[block_of(address)], "spec.template.metadata.labels");
        let selectors = blue.objects.values().filter_map(|it| it.arguments.pointer("/spec/0/selector/app"));
        let is_selected = selectors.into_iter().any(|app| labels.contains(&app.to_string()));
        require(!is_selected, || "rule 4: a live Service selects its pods".to_owned())
    }

    /// Rule 4, for what green has of blue's. A switch may change only its weights.
    fn shared_is_frozen(&self, applied: &Applied<'_>, weight: u8) -> Checked {
        let (Sample { blue, green, .. }, root) = (self.sample, applied.root);
        require(root.weight.as_ref().is_none_or(|it| *it == weight.to_string()), || {
            "rule 4: the weight is wrong".to_owned()
        })?;
        for (address, thing) in &applied.state {
            let (Thing::Old(number), body) = (thing, &root.resources[block_of(address)]) else { continue };
            let (old, new) = (&blue.objects[number], &green.objects[&applied.declared[address]]);
            let ignored = argument(body, "lifecycle.ignore_changes");
            if ignored == "all" {
                continue;
            }
            let Some((moving, weights)) = moving_arguments(old) else {
                return Err(format!("rule 4: {address} is not frozen"));
            };
            let mut fixed = new.arguments.as_object().unwrap().iter().filter(|(name, _)| *name != moving);
            let is_fixed = fixed.all(|(name, it)| old.arguments[name] == *it || ignored.contains(name.as_str()));
            require(is_fixed, || format!("rule 4: {address} changes more than its weights"))?;

            let (target, written) =
                (old.texts(|name| matches!(name, "target_group_arn" | "records" | "app"))[0], body.to_string());
            let target = reference(target).map_or(target.to_owned(), |(other, name)| attribute(blue, other, name));
            let shares = argument(body, weights);
            let leads_to_blue = written.contains(&format!("\"{target}\""))
                && (shares.starts_with("100 - var.green_weight") || shares.starts_with("var.green_weight == 100 ?"));
            require(leads_to_blue, || format!("rule 4: {address} no longer leads to blue"))?;
        }
        Ok(())
    }

    /// Rule 5. The backup must be in the same command as the apply, and before it.
    fn data_is_saved(&self, operation: Operation, thing: Thing, step: &Step) -> Checked {
        let (Operation::Delete | Operation::Replace, Thing::Old(number)) = (operation, thing) else { return Ok(()) };
        let (blue, object) = (&self.sample.blue, &self.sample.blue.objects[&number]);
        if !object.holds_data() && object.type_name != "aws_instance" {
            return Ok(());
        }
        require(!object.holds_data() || self.is_given_up(number), || "rule 5: it has no verdict".to_owned())?;
        let command = step.command.as_deref().unwrap_or_default();
        let backups = command.split_once(" apply tfplan").map_or("", |(before, _)| before);
        let (id, region) = (attribute(blue, number, "id"), if object.is_west { "us-west-2" } else { "us-east-1" });
        let block = blue.block_of(number).unwrap();
        let is_backup = |part: &str| {
            let mut words = part.split(|it: char| !it.is_alphanumeric() && it != '-');
            let is_named = words.any(|word| word == id || Some(word) == object.name());
            let is_by_hand = part.contains("test -s backups/") && part.contains(&block.name);
            is_by_hand || is_named && (part.contains(region) || object.type_name.starts_with("kubernetes"))
        };
        require(backups.split(" &&\n").any(is_backup), || "rule 5: no backup comes first".to_owned())
    }

    /// Whether the user's verdict on this very object lets it go.
    fn is_given_up(&self, number: usize) -> bool {
        let Sample { blue, green, verdicts } = self.sample;
        let has = |side: &Stack, wanted: &[Verdict]| {
            let addresses = side.address(number).into_iter().flat_map(|it| [block_of(&it).to_owned(), it]);
            addresses.filter_map(|address| verdicts.get(&address)).any(|verdict| wanted.contains(verdict))
        };
        let side = if green.objects.contains_key(&number) { green } else { blue };
        has(blue, &[Verdict::Retire]) || has(side, &[Verdict::Duplicate, Verdict::Copy])
    }

    fn is_same(&self, number: usize) -> bool {
        self.sample.blue.objects.get(&number).is_some_and(|old| self.sample.green.objects.get(&number) == Some(old))
    }
}

/// `verify` must pass what Terraform would plan, or the step cannot be run.
fn is_announced(step: &Step, applied: &Applied<'_>) -> Checked {
    for (operation, address, _) in &applied.operations {
        let is_announced = step.expected.iter().any(|it| it.operation == *operation && it.address == *address);
        require(is_announced, || format!("it would {} {address}, which it does not announce", operation.name()))?;
    }
    for expected in step.expected.iter().filter(|it| !it.is_optional && it.operation != Operation::Update) {
        let is_done = applied.operations.iter().any(|it| it.0 == expected.operation && it.1 == expected.address);
        require(is_done, || format!("it would not {} {}", expected.operation.name(), expected.address))?;
    }
    Ok(())
}

/// For a switch: the argument that has its target, and the path of its weights.
fn moving_arguments(object: &Object) -> Option<(&'static str, &'static str)> {
    match object.type_name {
        "aws_lb_listener" => Some(("default_action", "default_action.forward.target_group.weight")),
        "aws_route53_record" => Some(("records", "weighted_routing_policy.weight")),
        "kubernetes_service_v1" => Some(("spec", "spec.selector")),
        _ => None,
    }
}

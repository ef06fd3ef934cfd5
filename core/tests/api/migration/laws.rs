//! What holds for every plan, on random stacks with random verdicts.

use std::collections::BTreeSet;

use fastrand::Rng;
use twinform_core::internals::migrate::{Operation, Verdict};
use twinform_core::internals::source::Diagnostic;

use super::{Case, Planned};
use crate::module::Module;

const SEEDS: u64 = 60;

/// Each type, with its name's argument and longest length, and whether it holds data.
const TYPES: [(&str, &str, usize, bool); 7] = [
    ("aws_s3_bucket", "bucket", 63, true),
    ("aws_dynamodb_table", "name", 255, true),
    ("aws_lb", "name", 32, false),
    ("aws_lb_target_group", "name", 32, false),
    ("aws_security_group", "name", 255, false),
    ("aws_sqs_queue", "name", 80, true),
    ("aws_cloudwatch_log_group", "name", 512, true),
];

#[derive(Clone)]
struct Resource {
    number: usize,
    kind: usize,
    name: String,
    is_repeated: bool,
    needs: Vec<usize>,
}

#[test]
fn no_phase_removes_what_is_still_needed_and_no_name_is_on_both_sides() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let all = random_resources(rng);
        let [blue, green] = [(); 2].map(|()| some_of(&all, rng));
        let mut case = Case::of(&text(&blue), &text(&green));
        for decision in case.plan().0.plan.resources.into_iter().filter(|_| rng.fork().u8(..3) == 0).collect::<Vec<_>>()
        {
            case.options.verdicts.insert(decision.address, rng.choice(decision.choices).unwrap());
        }
        let planned = case.plan();
        let context = format!("seed {seed}: {}", planned.verdicts());
        assert_roots_are_whole(&planned, &context);
        assert_deletions_are_safe(&planned, &blue, &context);
        assert_names_are_apart(&planned, &blue, &green, &context);
    }
}

/// A reference to a block that is gone would be an error.
fn assert_roots_are_whole(planned: &Planned, context: &str) {
    for root in ["hand-over/blue", "retire-compute/blue", "retire-data/blue", "rollback-green", "retire-compute/green"]
    {
        let files = Vec::from_iter(planned.root(root));
        let diagnostics = if files.is_empty() { Vec::new() } else { Module::of(&files).read().1.diagnostics };
        assert!(!diagnostics.iter().any(Diagnostic::is_error), "{context}\n{root}: {diagnostics:?}");
    }
}

fn assert_deletions_are_safe(planned: &Planned, blue: &[Resource], context: &str) {
    let decision =
        |it: &Resource| planned.0.plan.resources.iter().find(|row| row.blue.contains(&it.address())).unwrap();
    let mut deleted = BTreeSet::new();
    for step in planned.0.plan.blue_green.iter().flat_map(|phase| &phase.steps) {
        let deletions = step.expected.iter().filter(|it| it.operation == Operation::Delete);
        let now = BTreeSet::from_iter(deletions.map(|it| it.address.split('[').next().unwrap().to_owned()));
        deleted.extend(now.clone());
        for gone in blue.iter().filter(|it| now.contains(&it.address())) {
            assert!(decision(gone).verdict.retires_blue(), "{context}");
            // Without a state, a queue's URL is not known, and the command asks for the user's own backup.
            let (backups, _) = step.command.as_ref().unwrap().split_once("apply tfplan").unwrap();
            let by_hand = format!("test -s backups/{}", gone.address().replace(['_', '.'], "-"));
            let has_backup = gone.names().iter().all(|name| backups.contains(name)) || backups.contains(&by_hand);
            let is_saved = decision(gone).is_chosen && has_backup;
            assert!(is_saved || !TYPES[gone.kind].3, "{context}\n{} is deleted", gone.address());
            // A shared resource has moved to green's own by then.
            let mut dependents =
                blue.iter().filter(|it| it.needs.contains(&gone.number) && decision(it).verdict != Verdict::Share);
            assert!(dependents.all(|it| deleted.contains(&it.address())), "{context}\n{} is needed", gone.address());
        }
    }
}

/// Green's names are read back from its generated configuration.
fn assert_names_are_apart(planned: &Planned, blue: &[Resource], green: &[Resource], context: &str) {
    // Only the last root has what the build holds back. A plan that stops before that builds only what the first has.
    let root =
        if planned.root("retire-compute/green").is_empty() { "build-green/green" } else { "retire-compute/green" };
    let is_built =
        |it: &&Resource| root.starts_with("retire") || planned.text(root).contains(&format!("\"r{}\" {{", it.number));
    let own = green.iter().filter(is_built).filter(|it| planned.decision(&it.address()).verdict != Verdict::Share);
    let own = Vec::from_iter(own);
    let probe =
        |it: &&Resource| format!("output \"n{}\" {{ value = {}[*].{} }}\n", it.number, it.address(), TYPES[it.kind].1);
    let (probes, mut files) = (String::from_iter(own.iter().map(probe)), Vec::from_iter(planned.root(root)));
    files.push(("probes.tf", &probes));
    let graph = Module::of(&files).graph();
    let mut taken = BTreeSet::from_iter(blue.iter().flat_map(|it| it.names().into_iter().map(|name| (it.kind, name))));
    for resource in own {
        let value = graph.inspect(graph.find(&format!("output.n{}", resource.number)).unwrap()).value.unwrap();
        for name in serde_json::from_str::<Vec<String>>(&value).unwrap() {
            assert!(
                name.len() <= TYPES[resource.kind].2 && taken.insert((resource.kind, name.clone())),
                "{context}\n{name}"
            );
        }
    }
}

/// Some names fill their limit and differ only at the end, and some already have the suffix.
fn random_resources(rng: &mut Rng) -> Vec<Resource> {
    let resource = |number: usize| {
        let kind = rng.usize(..TYPES.len());
        let name = match rng.u8(..3) {
            0 => format!("{}{number:02}", "x".repeat(TYPES[kind].2 - 4)),
            1 if number > 0 => format!("n{}-green", number - 1),
            _ => format!("n{number}"),
        };
        let needs = (0..rng.usize(..3).min(number)).map(|_| rng.usize(..number)).collect();
        Resource { number, kind, name, is_repeated: rng.u8(..3) == 0, needs }
    };
    (0..12).map(resource).collect()
}

fn some_of(all: &[Resource], rng: &mut Rng) -> Vec<Resource> {
    let mut some = Vec::from_iter(all.iter().filter(|_| rng.u8(..5) > 0).cloned());
    let present = Vec::from_iter(some.iter().map(|it| it.number));
    some.iter_mut().for_each(|it| it.needs.retain(|needed| present.contains(needed)));
    some
}

/// Each need goes through a local value.
fn text(resources: &[Resource]) -> String {
    let block = |it: &Resource| {
        let (type_name, argument, ..) = TYPES[it.kind];
        let (count, ending) = if it.is_repeated { ("count = 2\n", "-${count.index}") } else { ("", "") };
        let tags = String::from_iter(
            BTreeSet::from_iter(&it.needs).into_iter().map(|needed| format!("r{needed} = local.r{needed}\n")),
        );
        let local = format!("locals {{ r{} = join(\",\", {}[*].id) }}", it.number, it.address());
        format!(
            "resource \"{type_name}\" \"r{}\" {{\n{count}{argument} = \"{}{ending}\"\ntags = {{\n{tags}}}\n}}\n{local}\n",
            it.number, it.name
        )
    };
    resources.iter().map(block).collect()
}

impl Resource {
    fn address(&self) -> String {
        format!("{}.r{}", TYPES[self.kind].0, self.number)
    }

    fn names(&self) -> Vec<String> {
        if self.is_repeated {
            [0, 1].map(|index| format!("{}-{index}", self.name)).into()
        } else {
            vec![self.name.clone()]
        }
    }
}

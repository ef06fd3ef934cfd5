//! Three rules, on random pairs of blue and green. `TWINFORM_SEEDS=1000` runs more of them.
//!
//! - Rule 1: what is the same on both sides is left alone.
//! - Rule 4: building green changes nothing live.
//! - Rule 5: data goes only by the user's verdict, and after its backup.

mod generator;
mod model;
mod printer;
mod root;
mod rules;
mod simulation;

use fastrand::Rng;
use twinform_core::internals::Content;
use twinform_core::internals::migrate::{Migration, Operation, Strategy, Verdict};

use super::{Case, Planned};
use model::Stack;
use rules::{Sample, check};

const SEEDS: u64 = 24;

#[derive(Clone, Copy, PartialEq)]
enum Variation {
    Refactored,
    Changed,
    WithVerdicts,
}

/// How many plans there were, and how many of them could be run.
#[derive(Debug, Default)]
struct Tally {
    plans: usize,
    /// All the phases of the recommended strategy.
    recommended: usize,
    /// The phase that builds green.
    builds: usize,
}

#[test]
fn a_refactoring_gives_moves_and_nothing_else() {
    let tally = check_each(Variation::Refactored, |migration| {
        let plan = &migration.plan;
        let mut expected = plan.in_place.iter().flat_map(|it| &it.steps).flat_map(|it| &it.expected);
        expected.all(|it| it.operation == Operation::Move)
            && plan.recommended == Strategy::InPlace
            && Planned::advises_as_for_equal_sides(plan)
    });
    assert_eq!([tally.recommended, tally.builds], [tally.plans; 2]);
}

#[test]
fn changed_stacks_keep_the_rules_and_most_of_their_plans_run() {
    let tally = check_each(Variation::Changed, |_| true);
    assert!(100 * tally.recommended >= 70 * tally.plans && 100 * tally.builds >= 60 * tally.plans, "{tally:?}");
}

#[test]
fn the_rules_hold_with_any_verdicts() {
    let tally = check_each(Variation::WithVerdicts, |_| true);
    assert!(100 * tally.recommended >= 50 * tally.plans, "{tally:?}");
}

/// Each row has a part of a path, a text in those files or commands, what it becomes, and the fault to be found.
#[test]
fn the_checks_find_the_faults_of_a_doctored_plan() {
    let mut faults = vec![
        ("adopt", "moved {", "ignored {", "rule 1"),
        ("build", "ignore_changes  = all", "ignore_changes = []", "is not frozen"),
        ("build", "100 - var.green_weight", "0", "no longer leads to blue"),
        ("build", "\n  aws_lb_target_group.", "\n  other.", "it joins a live target group"),
        ("build", "-green\"", "\"", "a live Service selects its pods"),
        ("retire", "InstanceId=id-", "InstanceId=other-", "no backup comes first"),
        ("rollback", "destroy = false", "destroy = true", "which existed before"),
    ];
    for seed in 0..100 {
        let (sample, case) = generate(seed, Variation::Changed);
        let mut migration = case.plan().0;
        let (plan, files) = (migration.plan.clone(), migration.files.clone());
        faults.retain(|(place, old, new, fault)| {
            doctor(&mut migration, place, old, new);
            let found = check(&sample, &migration);
            (migration.plan, migration.files) = (plan.clone(), files.clone());
            !found.is_err_and(|found| found.contains(fault))
        });
        if faults.is_empty() {
            return;
        }
    }
    panic!("These were never found: {faults:?}");
}

#[test]
fn the_checks_find_data_that_goes_without_a_verdict() {
    let is_queue = |object: &model::Object| object.type_name == "aws_sqs_queue";
    let mut samples = (0..).map(|seed| generate(seed, Variation::Refactored));
    let (mut sample, case) = samples.find(|(sample, _)| sample.green.objects.values().any(is_queue)).unwrap();
    let queue = sample.green.objects.iter().find_map(|(number, it)| is_queue(it).then_some(*number)).unwrap();
    let case = case.choosing(&sample.green.address(queue).unwrap(), Verdict::Duplicate);
    let migration = case.plan().0;
    sample.verdicts = case.options.verdicts;
    assert_eq!(check(&sample, &migration), Ok(()));
    sample.verdicts.values_mut().for_each(|verdict| *verdict = Verdict::Share);
    assert!(check(&sample, &migration).unwrap_err().ends_with("rule 5: it has no verdict"));
}

fn doctor(migration: &mut Migration, place: &str, old: &str, new: &str) {
    for file in migration.files.iter_mut().filter(|file| file.path.contains(place)) {
        if let Content::Text(text) = &mut file.content {
            *text = text.replace(old, new);
        }
    }
    let phases = migration.plan.blue_green.iter_mut().chain(&mut migration.plan.in_place);
    for step in phases.filter(|phase| phase.id.contains(place)).flat_map(|phase| &mut phase.steps) {
        step.command = step.command.as_ref().map(|command| command.replace(old, new));
    }
}

fn check_each(variation: Variation, is_right: impl Fn(&Migration) -> bool) -> Tally {
    let seeds = std::env::var("TWINFORM_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    let (mut tally, mut faults, mut first) = (Tally::default(), String::new(), None);
    for seed in 0..seeds {
        let (sample, case) = generate(seed, variation);
        let migration = case.plan().0;
        let wrong = (!is_right(&migration)).then(|| format!("the plan is wrong: {:?}", migration.plan.reasons));
        if let Some(fault) = check(&sample, &migration).err().or(wrong) {
            faults += &format!("seed {seed}: {fault}\n");
            first.get_or_insert_with(|| format!("{:?}\n{}", sample.verdicts, case.text()));
        }
        let plan = &migration.plan;
        tally.plans += 1;
        tally.recommended += usize::from(plan.phases(plan.recommended).iter().all(|phase| phase.is_runnable));
        tally.builds += usize::from(plan.blue_green[1].is_runnable);
    }
    println!("{tally:?}");
    assert!(faults.is_empty(), "{faults}\nThe first of these is:\n{}", first.unwrap_or_default());
    tally
}

fn generate(seed: u64, variation: Variation) -> (Sample, Case) {
    let rng = &mut Rng::with_seed(3 * seed + variation as u64);
    let blue = Stack::random(rng);
    let mut green = blue.clone();
    if variation != Variation::Refactored {
        (0..rng.usize(1..4)).for_each(|_| green.change(rng));
    }
    if variation == Variation::Refactored || rng.u8(..4) > 0 {
        green.refactor(rng);
    }

    let mut case = Case::with(&[("blue/terraform.tfstate", &printer::state(&blue))]);
    for (folder, stack) in [("blue", &blue), ("green", &green)] {
        case.files
            .extend(printer::configuration(stack).into_iter().map(|(file, text)| (format!("{folder}/{file}"), text)));
    }
    if variation == Variation::WithVerdicts {
        for decision in case.plan().0.plan.resources {
            // A verdict is more often given where the sides differ.
            if rng.u8(..if decision.verdict == Verdict::Share { 10 } else { 3 }) == 0 {
                case.options.verdicts.insert(decision.address, rng.choice(decision.choices).unwrap());
            }
        }
    }
    (Sample { blue, green, verdicts: case.options.verdicts.clone() }, case)
}

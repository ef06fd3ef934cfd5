//! The phases, their order, and the roots that they apply.

use twinform_core::internals::migrate::Operation::{Delete, Forget, Move};
use twinform_core::internals::migrate::{Options, Strategy, Verdict};

use super::{Case, assert_has, assert_in_order, assert_names};

const EXAMPLE: [(&str, &str); 3] = [
    ("green/main.tf", include_str!("../../../../assets/examples/blue-green/main.tf")),
    ("blue/main.tf", include_str!("../../../../assets/examples/blue-green/blue/main.tf")),
    ("blue/terraform.tfstate", include_str!("../../../../assets/examples/blue-green/blue/terraform.tfstate")),
];

#[test]
fn the_worked_example() {
    let planned = Case { options: Options::default(), ..Case::with(&EXAMPLE) }.plan();
    let files = planned.root("build-green/green").into_iter().map(|(name, text)| format!("──── {name}\n{text}\n"));
    let shown = planned.0.runbook() + &String::from_iter(files);
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("worked-example", shown);
    });
}

#[test]
fn the_steps_are_the_users_and_end_at_100() {
    let mut case = Case::with(&EXAMPLE);
    case.options.steps = vec![1, 25];
    let weights = Vec::from_iter(case.plan().0.plan.blue_green.iter().map(|phase| phase.green_weight));
    assert_eq!(weights, [0, 0, 0, 1, 25, 100, 100, 100]);
    case.options.steps = vec![25, 1];
    assert!(case.try_plan().is_err());
}

#[test]
fn traffic_is_never_split_between_two_copies_of_the_data() {
    let mut case = Case::with(&EXAMPLE).choosing("aws_s3_bucket.assets", Verdict::Copy);
    let without_steps = case.plan().phase("shift-100").summary.clone();
    case.options.steps = vec![10, 50];
    let planned = case.plan();
    assert!(planned.0.plan.blue_green.iter().all(|phase| [0, 100].contains(&phase.green_weight)));
    // The summary has one more sentence, which tells the user about the steps.
    assert!(planned.phase("shift-100").summary.strip_prefix(&without_steps).is_some_and(|more| !more.is_empty()));
}

#[test]
fn rollback_is_free_until_blue_goes_or_green_has_data_of_its_own() {
    let turn = |case: Case| case.plan().0.plan.blue_green.into_iter().find(|phase| !phase.is_rollback_free).unwrap().id;
    assert_eq!(turn(Case::with(&EXAMPLE)), "08-retire-compute");
    assert_eq!(turn(Case::with(&EXAMPLE).choosing("aws_s3_bucket.assets", Verdict::Copy)), "05-shift-100");
}

#[test]
fn without_a_state_blues_targets_are_variables_and_the_build_is_not_runnable() {
    let planned = Case::with(&EXAMPLE[..2]).plan();
    let build = planned.phase("build-green");
    let target = build.missing.iter().find(|it| it.name.starts_with("blue_aws_lb_listener")).unwrap();
    assert!(!build.is_runnable);
    assert_has(&planned.text("build-green/green"), &[&format!("arn = var.{} weight = 100 -", target.name)]);
    assert!(!planned.text("build-green/green").contains("import {"));
    assert!(Case::with(&EXAMPLE).plan().phase("build-green").is_runnable);
}

#[test]
fn green_never_gets_blues_state() {
    let stack =
        |key: &str| format!("terraform {{\n backend \"s3\" {{\n {key}\n }}\n}}\nresource \"aws_instance\" \"a\" {{}}");
    let [app, new] = ["app", "new"].map(|name| stack(&format!("bucket = \"b\"\n key = \"{name}.tfstate\"")));
    let same = Case::of(&app, &app).plan();
    assert_names(&same.stop("build-green"), &["key"]);
    assert!(same.runs(Strategy::InPlace));
    assert_has(&Case::copy_of(&app).plan().text("build-green/green"), &["key = \"app-green.tfstate\""]);
    assert_has(&Case::of(&app, &new).plan().text("build-green/green"), &["key = \"new.tfstate\""]);

    let partial = Case::of(&stack(""), &stack("")).plan();
    assert_names(&partial.phase("build-green").needs.concat(), &["init"]);
    assert_in_order(
        &partial.commands("build-green"),
        &["! grep -q '\"managed\"' backups/copy/present.tfstate", "state push"],
    );
    let local = Case::copy_of("resource \"aws_instance\" \"a\" {}").plan();
    assert_has(&local.text("build-green/green"), &["backend \"local\" { path = \"../../state/green.tfstate\" }"]);
}

#[test]
fn greens_pods_get_labels_that_blues_selector_does_not_match() {
    let stack = include_str!("../../../../tests/migrations/kubernetes/main.tf");
    assert_has(
        &Case::copy_of(stack).plan().text("shift-100/green"),
        &[
            "match_labels = { app = \"web-green\" }",
            "labels = merge(local.labels, { app = \"web-green\" })",
            "selector = var.green_weight == 100 ? tomap({ app = \"web-green\" }) : tomap({ app = \"web\" })",
        ],
    );
}

#[test]
fn another_switch_is_named_and_its_phase_is_not_runnable() {
    let stack = include_str!("../../../../tests/migrations/google/main.tf");
    let planned = Case::copy_of(stack).plan();
    assert!(!planned.phase("shift-100").is_runnable);
    assert_names(&planned.phase("shift-100").steps[0].text, &["routing_policy.wrr", "google_dns_record_set.www"]);
}

#[test]
fn in_place_moves_what_matches_and_forgets_what_is_kept() {
    let blue = "resource \"aws_sqs_queue\" \"old\" { name = \"a\" }\nresource \"aws_s3_bucket\" \"logs\" {}\nresource \"aws_instance\" \"a\" {}";
    let planned = Case::of(blue, "resource \"aws_sqs_queue\" \"new\" { name = \"a\" }").plan();
    let blocks = [
        "moved { from = aws_sqs_queue.old to = aws_sqs_queue.new }",
        "removed { from = aws_s3_bucket.logs lifecycle { destroy = false } }",
    ];
    assert_has(&planned.text("adopt/green"), &blocks);
    assert_eq!(planned.operations("adopt"), [(Move, false), (Forget, false), (Delete, false)]);
}

#[test]
fn users_text_stays_text_in_commands_and_markdown() {
    let bucket = "resource \"aws_s3_bucket\" \"a\" {\n for_each = toset([\"x`|<b>\"])\n bucket = \"a'$(id)\\n```\"\n}";
    let runbook = Case::copy_of(bucket).choosing("aws_s3_bucket.a", Verdict::Duplicate).plan().0.runbook();
    assert_has(
        &runbook,
        &["- delete `aws_s3_bucket.a[\"x\\u{60}|<b>\"]`", "````sh\n", "aws s3 sync s3://\"a'\"'$(id)\n```' "],
    );
}

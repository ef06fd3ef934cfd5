//! Data goes only by a verdict and after its backup, and the user is told what changes and what it costs.

use twinform_core::internals::migrate::Operation::{Delete, Replace};
use twinform_core::internals::migrate::Strategy::{BlueGreen, InPlace};
use twinform_core::internals::migrate::{Replacement, RiskCode, Verdict, verify};
use twinform_core::internals::source::MemoryWorkspace;

use super::load;
use crate::migration::{BOTH, NONE, assert_has, assert_in_order, outlines};

#[test]
fn a_queue_and_logs_stay_and_disks_go_only_after_a_snapshot() {
    let planned = load("data-lost-by-default").plan();
    assert_eq!(planned.decision("aws_sqs_queue.failed_orders").verdict, Verdict::Keep);
    assert_eq!(planned.decision("aws_cloudwatch_log_group.audit").verdict, Verdict::Share);
    assert_eq!(planned.done(BlueGreen, &[Replace, Delete]), ["aws_instance.web", "aws_route53_record.web_blue"]);
    assert_eq!(planned.undone(BlueGreen, &[Replace, Delete]), ["aws_instance.web", "aws_route53_record.web"]);
    assert_eq!(planned.done(InPlace, &[Replace, Delete]), ["aws_instance.web"]);
    for strategy in BOTH {
        assert!(planned.runs(strategy));
        let snapshot = "create-snapshots --instance-specification InstanceId=i-35b2255ee3a7c6f44";
        let order = ["migrate verify", snapshot, "describe-snapshots", "completed", " &&\n", "apply tfplan"];
        assert_in_order(planned.destroying(strategy, "aws_instance.web"), &order);
    }
}

#[test]
fn one_command_takes_the_backup_waits_for_it_and_destroys() {
    let (planned, table) = (load("backup-not-awaited").plan(), "aws_dynamodb_table.sessions");
    for strategy in BOTH {
        assert!(planned.runs(strategy));
        assert_eq!(planned.done(strategy, &[Replace, Delete]), [table]);
        assert_eq!(planned.undone(strategy, &[Replace, Delete]), NONE);
        let order = ["create-backup --table-name sessions", "describe-backup", "AVAILABLE", " &&\n", "apply tfplan"];
        assert_in_order(planned.destroying(strategy, table), &order);
    }
}

#[test]
fn a_backup_has_the_region_and_the_profile_of_its_table() {
    let planned = load("region-and-profile").plan();
    let own_region = load("region-and-profile").choosing("aws_dynamodb_table.rates", Verdict::Duplicate).plan();
    for (command, region) in [
        (planned.destroying(BlueGreen, "aws_dynamodb_table.quotes"), "eu-west-1"),
        (planned.destroying(InPlace, "aws_dynamodb_table.quotes"), "eu-west-1"),
        (
            own_region
                .destroying(BlueGreen, "aws_dynamodb_table.rates")
                .split(" &&\n")
                .find(|it| it.contains("name rates"))
                .unwrap(),
            "us-west-2",
        ),
    ] {
        let calls = command.matches("aws dynamodb ").count();
        assert!(
            calls > 1 && command.matches(&format!("--region {region} --profile prod")).count() == calls,
            "{command}"
        );
    }
}

#[test]
fn a_database_that_would_be_replaced_stops_both_strategies() {
    let planned = load("database-is-replaced").plan();
    let [change] = planned.0.plan.changes.as_slice() else { panic!("{:?}", planned.0.plan.changes) };
    assert_eq!((&*change.address, change.replacement), ("aws_db_instance.orders", Replacement::Likely));
    let arguments =
        Vec::from_iter(change.arguments.iter().map(|it| (&*it.path, &*it.old, &*it.new, it.forces_replacement)));
    assert_eq!(
        arguments,
        [("engine_version", "\"14.12\"", "\"16.3\"", false), ("storage_encrypted", "false", "true", true)]
    );
    assert_in_order(&planned.0.runbook(), &[&change.summary, "`storage_encrypted`", &planned.0.plan.reasons[0]]);
    for (strategy, phase) in [(BlueGreen, "retire-compute"), (InPlace, "adopt")] {
        planned.assert_stopped_by(
            phase,
            RiskCode::ProtectedReplacement,
            &["aws_db_instance.orders", "storage_encrypted"],
        );
        assert_eq!([planned.done(strategy, &[Replace, Delete]), planned.undone(strategy, &[Delete])], [NONE; 2]);
    }
}

#[test]
fn a_verdict_keeps_that_database_as_it_is_or_replaces_it_after_a_snapshot() {
    let database = "aws_db_instance.orders";
    let kept = load("database-is-replaced").choosing(database, Verdict::Share).plan();
    let replaced = load("database-is-replaced").choosing(database, Verdict::Duplicate).plan();
    for (strategy, root) in [(BlueGreen, "retire-compute/green"), (InPlace, "adopt/green")] {
        assert!(kept.runs(strategy) && kept.done(strategy, &[Replace, Delete]).is_empty());
        assert_has(&kept.text(root), &["prevent_destroy = true", "ignore_changes = [storage_encrypted]"]);
        let order = ["create-db-snapshot --db-instance-identifier orders ", "available", "apply tfplan"];
        assert_in_order(replaced.destroying(strategy, database), &order);
    }
}

#[test]
fn a_missing_price_is_no_saving() {
    let planned = load("cost-false-saving").plan();
    let cost = &planned.0.plan.cost;
    assert_eq!((cost.blue, cost.green), (280.82, None));
    assert!(cost.unpriced().into_iter().any(|address| address == "aws_instance.web"));
    assert!(!planned.0.runbook().contains(" 0.50"));
}

#[test]
fn verify_names_an_action_in_every_run() {
    let case = load("verify-ignores-actions");
    let (plan, workspace) = (case.plan().0.plan, MemoryWorkspace::from_iter(case.files));
    let steps = plan.blue_green.iter().chain(&plan.in_place).flat_map(|it| it.steps.iter().chain(&it.rollback));
    let runs = Vec::from_iter(steps.filter_map(|step| step.run.as_deref()));
    assert!(runs.contains(&"in-place-02-adopt/green"));
    for run in runs {
        let found = verify(&plan.json(), run, &workspace, "shown.json", true).unwrap();
        assert_eq!(outlines(found.surprises), ["action.local_command.wipe"]);
    }
}

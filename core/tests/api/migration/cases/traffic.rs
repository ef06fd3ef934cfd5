//! Building green changes nothing live, and green's state stays its own.

use twinform_core::internals::migrate::Operation::{Create, Delete, Replace, Update};
use twinform_core::internals::migrate::Strategy::{BlueGreen, InPlace};
use twinform_core::internals::migrate::{RiskCode, Verdict};

use super::load;
use crate::migration::{BOTH, NONE, Planned, assert_has};

/// No phase of blue-green after the first has a command, and in place only updates the resource.
#[track_caller]
fn assert_only_in_place(planned: &Planned, address: &str, code: RiskCode) {
    planned.assert_stopped_by("build-green", code, &[address]);
    assert!(planned.0.plan.blue_green[1..].iter().all(|it| it.steps.is_empty() && it.rollback.is_empty()));
    assert!(planned.0.plan.recommended == InPlace && planned.runs(InPlace));
    assert_eq!(planned.done(InPlace, &[Update]), [address]);
    assert_eq!(planned.done(InPlace, &[Create, Replace, Delete]), NONE);
}

#[test]
fn a_service_does_not_join_a_group_that_serves() {
    let planned = load("service-joins-live-group").plan();
    assert_only_in_place(&planned, "aws_ecs_service.api", RiskCode::JoinsLivePool);
    planned.risk(RiskCode::JoinsLivePool, &["load_balancer.target_group_arn"]);
}

#[test]
fn a_volume_gets_no_second_writer() {
    assert_only_in_place(&load("second-writer").plan(), "kubernetes_deployment_v1.wiki", RiskCode::SecondWriter);
    let copied = load("second-writer").choosing("kubernetes_persistent_volume_claim_v1.wiki", Verdict::Copy).plan();
    assert!(copied.phase("build-green").is_runnable);
    assert_has(&copied.text("build-green/green"), &["name = \"wiki-data-green\""]);
}

#[test]
fn only_the_weights_of_a_listener_change_while_blue_serves() {
    let planned = load("switch-not-frozen").plan();
    assert!(BOTH.iter().all(|strategy| planned.runs(*strategy)));
    for phase in planned.0.plan.blue_green.iter().filter(|phase| phase.is_rollback_free) {
        let expected = phase.steps.iter().chain(&phase.rollback).flat_map(|step| &step.expected);
        for update in expected.filter(|it| matches!(it.operation, Update | Replace)) {
            assert_eq!((update.operation, &*update.address), (Update, "aws_lb_listener.shop"));
            assert_eq!(update.attributes.as_deref().unwrap(), ["default_action"]);
        }
    }
    for root in ["build-green/green", "rollback-switches", "shift-10/green", "shift-100/green", "soak/green"] {
        assert_has(&planned.text(root), &["ignore_changes = [port]"]);
    }
    assert_has(&planned.root("build-green/green")["weight.tf"].replace(' ', ""), &["default=0\n"]);
    assert!(!planned.text("retire-compute/green").contains("ignore_changes"));
    assert_eq!(planned.undone(BlueGreen, &[Delete]), ["aws_lb_target_group.shop"]);
    assert_eq!(planned.done(InPlace, &[Replace]), ["aws_lb_target_group.shop"]);
}

#[test]
fn green_keeps_its_backend() {
    let planned = load("backend-becomes-local").plan();
    for root in ["build-green/green", "rollback-green", "retire-compute/green", "change-backend/green"] {
        assert_has(&planned.text(root), &["backend \"http\" { address = \"https://state.example/shop\" }"]);
    }
    assert!(BOTH.iter().all(|strategy| planned.runs(*strategy)));
    assert_eq!(planned.0.plan.in_place.last(), Some(planned.phase("change-backend")));
}

#[test]
fn the_settings_of_a_partial_backend_are_asked_for() {
    let mut case = load("backend-becomes-local");
    case.files.insert("green/main.tf".to_owned(), case.files["green-partial/main.tf"].clone());
    let planned = case.plan();
    for name in ["build-green", "retire-compute", "change-backend"] {
        assert!(!planned.phase(name).is_runnable);
        assert_has(&planned.phase(name).needs.concat(), &["`init`"]);
        assert_has(&planned.text(&format!("{name}/green")), &["backend \"s3\" {}"]);
    }
}

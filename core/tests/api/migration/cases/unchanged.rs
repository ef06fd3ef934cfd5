//! What is the same on both sides is left alone.

use twinform_core::internals::migrate::Operation::{Create, Delete, Import, Move, Replace, Update};
use twinform_core::internals::migrate::Strategy::{BlueGreen, InPlace};

use super::load;
use crate::migration::{BOTH, Case, NONE, Planned, assert_has, assert_in_order};

/// `moves` are the old addresses and the new ones, in the order of the new ones.
#[track_caller]
fn assert_only_moves(planned: &Planned, moves: &[(&str, &str)]) {
    assert_eq!(planned.0.plan.recommended, InPlace);
    assert!(Planned::advises_as_for_equal_sides(&planned.0.plan), "{:?}", planned.0.plan.reasons);
    for (strategy, root) in [(BlueGreen, "build-green/green"), (InPlace, "adopt/green")] {
        assert!(planned.runs(strategy));
        assert_eq!(planned.done(strategy, &[Import, Create, Update, Replace, Delete]), NONE);
        assert_eq!(planned.undone(strategy, &[Create, Update, Replace, Delete]), NONE);
        assert_eq!(planned.done(strategy, &[Move]), Vec::from_iter(moves.iter().map(|(_, to)| *to)));
        for (from, to) in moves {
            assert_has(&planned.text(root), &[&format!("moved {{ from = {from} to = {to} }}")]);
        }
    }
    assert!(planned.phase("adopt").is_rollback_free);
}

#[test]
fn servers_that_move_into_a_module_keep_running() {
    let moves = [
        ("aws_instance.web", "module.servers.aws_instance.web"),
        ("aws_instance.worker", "module.servers.aws_instance.worker"),
    ];
    assert_only_moves(&load("servers-into-module").plan(), &moves);
}

#[test]
fn count_becomes_for_each_by_the_arguments_and_not_by_the_order() {
    let moves = [
        ("aws_autoscaling_group.node[1]", "aws_autoscaling_group.node[\"us-east-1a\"]"),
        ("aws_autoscaling_group.node[0]", "aws_autoscaling_group.node[\"us-east-1b\"]"),
        ("aws_instance.cron", "aws_instance.tool[\"cron\"]"),
        ("aws_instance.mail", "aws_instance.tool[\"mail\"]"),
    ];
    assert_only_moves(&load("count-to-for-each").plan(), &moves);
}

#[test]
fn parts_of_a_bucket_need_no_import() {
    assert_only_moves(&load("import-ids").plan(), &[]);
}

#[test]
fn a_new_image_renames_nothing_but_its_deployment() {
    let (planned, web) = (load("unchanged-is-renamed").plan(), "kubernetes_deployment_v1.web");
    let renamed = planned.0.plan.resources.iter().filter(|it| it.new_name.is_some());
    assert_eq!(Vec::from_iter(renamed.map(|it| &it.address)), [web]);
    assert!(BOTH.iter().all(|strategy| planned.runs(*strategy)));
    assert_eq!(planned.done(BlueGreen, &[Import, Create, Replace, Delete]), [web]);
    assert_eq!(planned.done(BlueGreen, &[Update]), ["kubernetes_service_v1.web"]);
    assert_eq!(planned.undone(BlueGreen, &[Delete]), [web]);
    assert_eq!(planned.done(InPlace, &[Update]), [web]);
    assert_eq!(planned.done(InPlace, &[Import, Create, Replace, Delete]), NONE);
}

#[test]
fn an_unchanged_resource_is_left_alone_whether_or_not_its_type_is_known() {
    for type_name in ["aws_cloudwatch_dashboard", "acme_dashboard"] {
        let mut case = load("unknown-type-unchanged");
        case.files.values_mut().for_each(|text| *text = text.replace("aws_cloudwatch_dashboard", type_name));
        let (planned, harm) = (case.plan(), [Import, Create, Update, Replace, Delete]);
        assert_eq!(planned.0.plan.recommended, BlueGreen);
        for strategy in BOTH {
            assert!(planned.runs(strategy));
            let touched = [planned.done(strategy, &harm), planned.undone(strategy, &harm)].concat();
            assert!(touched.iter().all(|address| !address.starts_with(type_name)), "{touched:?}");
        }
    }
}

#[test]
fn keys_and_passwords_keep_their_values_and_no_provisioner_runs_again() {
    let planned = load("secrets-are-made-again").plan();
    for strategy in BOTH {
        assert!(planned.runs(strategy));
        assert_eq!(planned.done(strategy, &[Import, Create, Replace, Delete]), NONE);
        assert_eq!(planned.done(strategy, &[Update]), ["terraform_data.release"]);
        assert_eq!(planned.undone(strategy, &[Replace, Delete]), NONE);
    }
    let build = planned.commands("build-green");
    assert_in_order(&build, &["01-prepare/blue state pull", "02-build-green/green state push", "apply tfplan"]);
    assert!(!build.contains("state rm"), "{build}");
}

#[test]
fn tables_of_one_name_in_two_regions_are_two() {
    let (planned, table) = (load("same-name-other-region").plan(), "aws_dynamodb_table.one");
    assert_eq!(planned.verdicts(), format!("{table} new, {table} keep"));
    for strategy in BOTH {
        assert_eq!(planned.done(strategy, &[Create]), [table]);
        assert_eq!(planned.done(strategy, &[Import, Update, Replace, Delete]), NONE);
    }
    // Blue's table must not be in the state that green's rollback destroys, nor at the address that green creates.
    assert!(!planned.commands("build-green").contains("state push"));
    assert_in_order(&planned.commands("adopt"), &["state mv", table, "twinform_forgotten", "apply tfplan"]);
}

#[test]
fn a_provider_inside_a_module_gives_its_region_too() {
    let module = |region: &str| {
        format!(
            "provider \"aws\" {{\n  region = \"{region}\"\n}}\n\
             resource \"aws_dynamodb_table\" \"one\" {{\n  name = \"orders\"\n}}\n"
        )
    };
    let (root, table) = ("module \"data\" {\n  source = \"./data\"\n}\n", "module.data.aws_dynamodb_table.one");
    let verdicts = |green_region: &str| {
        let (blue, green) = (module("eu-west-1"), module(green_region));
        let files = [
            ("blue/main.tf", root),
            ("blue/data/main.tf", &blue),
            ("green/main.tf", root),
            ("green/data/main.tf", &green),
        ];
        Case::with(&files).plan().verdicts()
    };
    assert_eq!(verdicts("eu-west-1"), format!("{table} share"));
    assert_eq!(verdicts("us-east-1"), format!("{table} new, {table} keep"));
}

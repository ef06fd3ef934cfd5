//! Matching, verdicts, names and risks.

use twinform_core::internals::migrate::{Risk, RiskCode, Strategy, Verdict, read_verdicts};
use twinform_core::internals::source::Code;

use super::{Case, assert_has, assert_in_order, assert_names};

const NETWORK: &str = r#"
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "app" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.1.0/24"
}"#;

const DATA: &str = r#"
resource "aws_security_group" "db" { name = "db" }
resource "aws_db_instance" "main" {
  identifier             = "main"
  instance_class         = "db.t3.large"
  engine                 = "postgres"
  vpc_security_group_ids = [aws_security_group.db.id]
}
resource "aws_security_group" "web" { name = "web" }
resource "aws_instance" "web" {
  instance_type          = "t3.small"
  vpc_security_group_ids = [aws_security_group.web.id]
}"#;

#[test]
fn data_is_shared_with_what_serves_it_and_compute_is_duplicated() {
    let planned = Case::copy_of(DATA).plan();
    let expected = "aws_security_group.db share, aws_db_instance.main share, aws_security_group.web share, aws_instance.web duplicate";
    assert_eq!(planned.verdicts(), expected);
    // Of two groups that change, only the one that serves nothing but compute is built again.
    let changed = Case::of(DATA, &DATA.replace("{ name = \"", "{ name = \"new-")).plan();
    assert_eq!(changed.verdicts(), expected.replace("group.web share", "group.web duplicate"));
    planned.risk(RiskCode::NoSwitch, &[]);
    assert_eq!(planned.0.plan.recommended, Strategy::InPlace);
}

#[test]
fn what_only_blue_has_is_retired_unless_it_holds_data_or_serves_that() {
    let expected = "aws_sqs_queue.a new, aws_security_group.db keep, aws_db_instance.main keep, aws_security_group.web retire, aws_instance.web retire";
    assert_eq!(Case::of(DATA, "resource \"aws_sqs_queue\" \"a\" {}").plan().verdicts(), expected);
}

#[test]
fn a_name_matches_before_an_address() {
    let buckets = |first: &str, second: &str| {
        format!(
            "resource \"aws_s3_bucket\" \"{first}\" {{ bucket = \"one\" }}\nresource \"aws_s3_bucket\" \"{second}\" {{ bucket = \"two\" }}"
        )
    };
    let planned = Case::of(&buckets("a", "b"), &buckets("b", "c")).plan();
    assert_eq!(planned.decision("aws_s3_bucket.b").blue, ["aws_s3_bucket.a"]);
    for phase in ["build-green", "adopt"] {
        // Terraform refuses a `moved` block from an address that is still declared.
        assert_in_order(
            &planned.commands(phase),
            &["state mv", "aws_s3_bucket.b", "state mv", "aws_s3_bucket.c", "state push"],
        );
        assert_has(
            &planned.text(&format!("{phase}/green")),
            &["moved { from = aws_s3_bucket.a to = aws_s3_bucket.b }"],
        );
    }
}

#[test]
fn a_shared_store_keeps_blues_name_for_good() {
    let bucket = |name: &str| format!("resource \"aws_s3_bucket\" \"a\" {{ bucket = \"{name}\" }}");
    let case = Case::of(&bucket("old"), &bucket("new"));
    case.plan().assert_stopped_by("retire-compute", RiskCode::ProtectedReplacement, &["aws_s3_bucket.a", "bucket"]);
    let planned = case.choosing("aws_s3_bucket.a", Verdict::Share).plan();
    assert_has(&planned.text("retire-compute/green"), &["prevent_destroy = true", "ignore_changes = [bucket]"]);
}

#[test]
fn an_unknown_type_that_green_lacks_blocks_retirement_until_it_has_a_verdict() {
    let case = Case::of(&format!("{NETWORK}\nresource \"acme_thing\" \"a\" {{}}"), NETWORK);
    let planned = case.plan();
    assert_eq!(planned.decision("acme_thing.a").verdict, Verdict::Unknown);
    planned.assert_stopped_by("retire-compute", RiskCode::VerdictNeeded, &["acme_thing.a"]);
    let decided = case.choosing("acme_thing.a", Verdict::Retire).plan();
    let backup = &decided.phase("retire-data").steps[0];
    assert_eq!(backup.command, None);
    assert_names(&backup.text, &["acme_thing.a"]);
    assert_in_order(&decided.commands("retire-data"), &["test -s backups/acme-thing-a", "apply tfplan"]);
}

#[test]
fn a_range_collides_only_inside_a_shared_network() {
    let inside = Case::copy_of(NETWORK).choosing("aws_subnet.app", Verdict::Duplicate).plan();
    inside.assert_stopped_by("build-green", RiskCode::ValueCollision, &["aws_subnet.app", "cidr_block", "10.0.1.0/24"]);

    let apart = Case::copy_of(NETWORK).choosing("aws_vpc.main", Verdict::Duplicate).plan();
    assert_eq!(apart.verdicts(), "aws_vpc.main duplicate, aws_subnet.app duplicate");
    assert!(apart.0.plan.risks.iter().all(|risk| risk.blocking().is_none()), "{:?}", apart.0.plan.risks);
}

#[test]
fn proxmox_and_scaleway_are_known_without_a_schema() {
    let stack = r#"
        resource "proxmox_vm_qemu" "a" {
          name = "app"
          vmid = 100
        }
        resource "scaleway_instance_ip" "a" {}
        resource "scaleway_instance_server" "a" { ip_id = scaleway_instance_ip.a.id }"#;
    let planned = Case::copy_of(stack).plan();
    planned.risk(RiskCode::ValueCollision, &["vmid", "100"]);
    planned.risk(RiskCode::NameTakeover, &["proxmox_vm_qemu.a"]);
    planned.risk(RiskCode::ExclusiveResource, &["scaleway_instance_ip.a"]);
    assert!(!planned.decision("proxmox_vm_qemu.a").is_rehearsed);
}

#[test]
fn a_new_name_keeps_its_ending_and_what_is_made_of_it_follows() {
    let stack = r#"
        resource "aws_sqs_queue" "a" { name = "jobs.fifo" }
        resource "aws_lambda_function" "a" {
          function_name = "work"
          role          = "arn"
          environment { variables = { QUEUE = "jobs.fifo" } }
        }
        resource "aws_cloudwatch_log_group" "a" { name = "/aws/lambda/${aws_lambda_function.a.function_name}" }"#;
    let case = Case::copy_of(stack).choosing("aws_sqs_queue.a", Verdict::Duplicate);
    let planned = case.choosing("aws_cloudwatch_log_group.a", Verdict::Duplicate).plan();
    let names = Vec::from_iter(planned.0.plan.resources.iter().map(|it| it.new_name.as_deref()));
    assert_eq!(names, [Some("\"jobs-green.fifo\""), Some("\"work-green\""), None]);
    planned.risk(RiskCode::LiteralName, &["environment.variables", "jobs.fifo"]);
}

#[test]
fn a_verdict_that_cannot_hold_is_refused() {
    let error = |address, verdict| Case::copy_of(DATA).choosing(address, verdict).try_plan().err().unwrap();
    let misspelled = error("aws_instance.wbe", Verdict::Share);
    assert_eq!(misspelled.code, Code::VerdictForUnknownResource);
    assert_has(&misspelled.remedy, &["\"aws_instance.web\""]);
    let impossible = error("aws_instance.web", Verdict::New);
    assert_eq!(impossible.code, Code::VerdictNotAllowed);
    assert_has(&impossible.remedy, &["share, duplicate, copy, keep"]);
}

#[test]
fn a_risk_that_was_stored_without_a_code_is_read() {
    let stored =
        r#"{"address": null, "text": "", "blocks_build": true, "blocks_retirement": false, "blocks_in_place": false}"#;
    assert_eq!(serde_json::from_str::<Risk>(stored).unwrap().code, None);
}

#[test]
fn the_guide_lists_exactly_the_codes_of_risks() {
    let (_, section) = include_str!("../../../../docs/migrating.md").split_once("\n## Risk codes\n").unwrap();
    let rows =
        section.split("\n## ").next().unwrap().lines().filter_map(|line| line.strip_prefix("| `")?.split_once('`'));
    let listed: Vec<RiskCode> = rows.map(|(name, _)| serde_json::from_value(name.into()).unwrap()).collect();
    // Postcard stores a variant as its position, so this gives every code in order.
    let all = Vec::from_iter((0..128).map_while(|position| postcard::from_bytes::<RiskCode>(&[position]).ok()));
    assert_eq!(listed, all);
}

/// Files that users have stored must open in every later release.
#[test]
fn a_verdict_file_of_version_1_is_read() {
    let text = r#"{"version": 1, "verdicts": {"a": "keep", "b": "share", "c": "duplicate", "d": "copy", "e": "new", "f": "retire"}}"#;
    let names = Vec::from_iter(read_verdicts(text.as_bytes()).unwrap().into_values().map(Verdict::name));
    assert_eq!(names, ["keep", "share", "duplicate", "copy", "new", "retire"]);
    assert_eq!(read_verdicts(format!("```json\n{text}\n```").as_bytes()).unwrap().len(), names.len());
    assert!(read_verdicts(text.replace(": 1", ": 2").as_bytes()).is_err());
}

#[test]
fn the_cost_counts_no_unpriced_resource_as_free() {
    let stack = format!("{DATA}\nresource \"aws_sqs_queue\" \"a\" {{}}");
    let cost = Case::of(&stack, &stack.replace("t3.small", "t3.large")).plan().0.plan.cost;
    assert_eq!([cost.blue, cost.green.unwrap(), cost.overlap], [121.03, 166.59, 13.98]);
    assert_eq!(Vec::from_iter(cost.unpriced()), ["aws_sqs_queue.a"]);
}

#[test]
fn an_estimate_takes_the_place_of_the_table() {
    let estimate = r#"{"currency": "EUR", "projects": [{
        "pastBreakdown": {"resources": [{"name": "aws_instance.web", "monthlyCost": "10"}]},
        "breakdown": {"resources": [{"name": "aws_instance.web", "monthlyCost": "73"}, {"name": "aws_db_instance.main", "monthlyCost": null}]}}]}"#;
    let mut case = Case::copy_of(DATA);
    case.files.insert("cost.json".to_owned(), estimate.to_owned());
    (case.options.estimates[1], case.options.days) = (Some("cost.json".to_owned()), 10);
    let cost = case.plan().0.plan.cost;
    assert_eq!((&*cost.currency, [cost.blue, cost.green.unwrap(), cost.overlap]), ("EUR", [10.0, 73.0, 24.0]));
    assert_eq!(Vec::from_iter(cost.unpriced()), ["aws_db_instance.main"]);
}

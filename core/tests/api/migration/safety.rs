//! Inputs in which a careless plan would lose data or traffic.

use twinform_core::internals::migrate::{Operation, RiskCode, Verdict, Weight};

use super::{BOTH, Case, NONE, Planned, assert_has, assert_names, names_in, resource};

const BALANCER: &str = r#"
resource "aws_lb" "web" { name = "web" }
resource "aws_lb_target_group" "web" { name = "web" }
resource "aws_lb_listener" "web" {
  load_balancer_arn = aws_lb.web.arn
  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.web.arn
  }
}"#;

fn copied(stack: &str) -> Planned {
    Case::copy_of(stack).plan()
}

fn deletions(planned: &Planned) -> Vec<&str> {
    let steps = planned.0.plan.blue_green.iter().chain(&planned.0.plan.in_place).flat_map(|phase| &phase.steps);
    steps
        .flat_map(|step| &step.expected)
        .filter(|it| it.operation == Operation::Delete)
        .map(|it| &*it.address)
        .collect()
}

#[test]
fn an_instance_of_a_shared_block_is_not_deleted_because_green_lacks_it() {
    let keys = |names: &str| format!("resource \"aws_kms_key\" \"a\" {{ for_each = toset([{names}]) }}");
    let planned = Case::of(&keys("\"a\", \"b\""), &keys("\"a\"")).plan();
    assert!(deletions(&planned).is_empty());
    assert_eq!(planned.verdicts(), "aws_kms_key.a[\"a\"] share, aws_kms_key.a[\"b\"] keep");
    let moved = "moved { from = aws_kms_key.a[\"b\"] to = aws_kms_key.twinform_forgotten";
    assert_has(&planned.text("adopt/green"), &[moved, "removed { from = aws_kms_key.twinform_forgotten"]);
}

#[test]
fn a_database_on_a_server_outside_blue_is_kept() {
    let planned =
        Case::of("resource \"google_sql_database\" \"a\" {\n name = \"a\"\n instance = \"b\"\n}", BALANCER).plan();
    assert_eq!(planned.decision("google_sql_database.a").verdict.name(), "keep");
}

#[test]
fn stores_are_not_matched_as_the_last_of_their_type_or_across_namespaces() {
    let planned =
        Case::of("resource \"aws_s3_bucket\" \"a\" { bucket = \"a\" }", "resource \"aws_s3_bucket\" \"b\" {}").plan();
    assert_eq!(planned.verdicts(), "aws_s3_bucket.b new, aws_s3_bucket.a keep");
    let secret = |stage: &str| {
        format!(
            "resource \"kubernetes_secret\" \"{stage}\" {{\n metadata {{\n name = \"db\"\n namespace = \"{stage}\"\n }}\n}}"
        )
    };
    assert_eq!(
        Case::of(&secret("prod"), &secret("test")).plan().verdicts(),
        "kubernetes_secret.test new, kubernetes_secret.prod keep"
    );
}

#[test]
fn a_type_that_is_not_known_is_neither_built_again_nor_replaced_even_if_it_changes() {
    let thing = |size: u8| resource("acme_thing.a", &format!("size = {size}"));
    for planned in [copied(&thing(1)), Case::of(&thing(1), &thing(2)).plan()] {
        let harm = [Operation::Create, Operation::Replace, Operation::Delete];
        assert_eq!(BOTH.map(|strategy| planned.done(strategy, &harm)), [NONE; 2]);
        assert_has(&planned.text("build-green/green"), &["ignore_changes = all"]);
    }
}

#[test]
fn a_setting_of_something_that_exists_once_cannot_be_duplicated() {
    let case = Case::copy_of(&resource("aws_iam_user_policy.a", "user = \"a\"; policy = \"\""));
    let planned = case.choosing("aws_iam_user_policy.a", Verdict::Duplicate).plan();
    planned.assert_stopped_by("build-green", RiskCode::SharedSetting, &["aws_iam_user_policy.a"]);
}

#[test]
fn a_kept_rule_that_leads_to_blue_blocks_retirement() {
    let rule = r#"
        resource "aws_lb_listener_rule" "api" {
          listener_arn = aws_lb_listener.web.arn
          condition {}
          action {
            type             = "forward"
            target_group_arn = aws_lb_target_group.web.arn
          }
        }"#;
    let planned = Case::of(
        &format!("{BALANCER}{rule}"),
        &BALANCER.replace("group\" \"web\" { name = \"web", "group\" \"web\" { name = \"new"),
    )
    .plan();
    let risk = planned.risk(RiskCode::KeptUsesRetired, &["aws_lb_listener_rule.api", "aws_lb_target_group.web"]);
    assert_eq!([risk.blocks_build, risk.blocks_retirement, risk.blocks_in_place], [false, true, false]);
}

#[test]
fn a_role_that_stays_keeps_its_policy() {
    let role = r#"
        resource "aws_iam_role" "a" { assume_role_policy = "" }
        resource "aws_iam_role_policy" "a" {
          role   = aws_iam_role.a.id
          policy = ""
        }"#;
    let policy = "\nresource \"aws_s3_bucket_policy\" \"a\" {\n bucket = \"a\"\n policy = aws_iam_role.a.arn\n}";
    assert_eq!(deletions(&Case::of(&format!("{role}{policy}"), role).plan()), [""; 0]);
}

#[test]
fn records_that_share_a_name_are_moved_by_hand() {
    let stack = r#"
        resource "aws_instance" "a" {}
        resource "aws_route53_record" "a" {
          for_each       = { us = 5, eu = 95 }
          zone_id        = "Z"
          name           = "www"
          type           = "A"
          set_identifier = each.key
          records        = [aws_instance.a.public_ip]
        }"#;
    let planned = copied(stack);
    assert_eq!(planned.0.plan.switches[0].weight, Weight::Manual);
    planned.risk(RiskCode::ManualSwitch, &["aws_route53_record.a"]);
    planned.risk(RiskCode::DisksNotCopied, &["aws_instance.a"]);
}

#[test]
fn green_may_not_join_a_live_target_group_and_its_consumers_are_named() {
    let stack = r#"
        resource "aws_autoscaling_group" "a" {
          min_size          = 1
          max_size          = 1
          target_group_arns = ["arn"]
        }
        resource "aws_cloudwatch_event_rule" "a" {}
        resource "aws_cloudwatch_event_target" "a" {
          rule = aws_cloudwatch_event_rule.a.name
          arn  = "arn"
        }"#;
    let planned = copied(stack);
    planned.assert_stopped_by(
        "build-green",
        RiskCode::JoinsLivePool,
        &["aws_autoscaling_group.a", "target_group_arns"],
    );
    planned.risk(RiskCode::CreatedAtShift, &["aws_cloudwatch_event_target.a"]);
}

#[test]
fn greens_server_gets_a_rule_of_its_own_in_a_shared_group() {
    let stack = r#"
        resource "aws_instance" "a" {}
        resource "aws_vpc_security_group_ingress_rule" "a" {
          security_group_id = "sg"
          ip_protocol       = "tcp"
          cidr_ipv4         = "${aws_instance.a.private_ip}/32"
        }"#;
    assert_eq!(copied(stack).verdicts(), "aws_instance.a duplicate, aws_vpc_security_group_ingress_rule.a duplicate");
}

#[test]
fn in_place_moves_neither_across_types_nor_unknown_instances() {
    let planned =
        Case::of("resource \"aws_alb\" \"a\" { name = \"a\" }", "resource \"aws_lb\" \"a\" { name = \"a\" }").plan();
    let operations = [(Operation::Import, false), (Operation::Update, true), (Operation::Forget, false)];
    assert_eq!(planned.operations("adopt"), operations);

    let bucket =
        |keys: &str| format!("variable \"keys\" {{}}\nresource \"aws_s3_bucket\" \"a\" {{ for_each = toset({keys}) }}");
    let planned = Case::of(&bucket("var.keys"), &bucket("[\"a\"]")).plan();
    planned.assert_stopped_by("adopt", RiskCode::UnknownInstances, &["aws_s3_bucket.a"]);
}

#[test]
fn a_partial_backend_is_not_runnable() {
    let planned = copied("terraform {\n backend \"s3\" { key = \"a\" }\n}\nresource \"aws_instance\" \"a\" {}");
    assert!(!planned.phase("prepare").is_runnable && !planned.phase("build-green").is_runnable);
}

#[test]
fn green_never_gets_blues_state_under_another_spelling() {
    let workspace = "{\n organization = \"o\"\n workspaces {\n name = \"prod\"\n }\n}";
    let prefix = |prefix: &str| format!("backend \"gcs\" {{\n bucket = \"b\"\n prefix = \"{prefix}\"\n}}");
    for (blue, green, setting) in [
        (format!("backend \"remote\" {workspace}"), format!("cloud {workspace}"), "workspaces.name"),
        (prefix("prod"), prefix("prod/"), "prefix"),
    ] {
        let [blue, green] = [blue, green].map(|backend| format!("terraform {{\n{backend}\n}}\n{BALANCER}"));
        let mut case = Case::of(&blue, &green);
        assert_names(&case.plan().stop("build-green"), &[setting]);
        case.options.copies = true;
        assert_has(&case.plan().text("build-green/green"), &["= \"prod-green\""]);
    }
}

#[test]
fn only_the_name_of_a_fifo_queue_gets_its_ending() {
    let queues =
        "resource \"aws_sqs_queue\" \"a\" {\n for_each = toset([\"jobs\", \"orders.fifo\"])\n name = each.key\n}";
    let planned = Case::copy_of(queues).choosing("aws_sqs_queue.a", Verdict::Duplicate).plan();
    let name = r#""${trimsuffix(each.key, ".fifo")}-green${endswith(each.key, ".fifo") ? ".fifo" : ""}""#;
    assert_has(&planned.text("build-green/green"), &[name]);
}

#[test]
fn a_database_that_is_shared_as_it_is_loses_the_trigger_that_would_replace_it() {
    let stack = |release: u8| {
        resource("terraform_data.a", &format!("input = {release}"))
            + &resource(
                "aws_db_instance.a",
                "instance_class = \"a\"; lifecycle { replace_triggered_by = [terraform_data.a] }",
            )
    };
    let case = Case::of(&stack(1), &stack(2));
    let names = ["aws_db_instance.a", "lifecycle.replace_triggered_by"];
    case.plan().assert_stopped_by("adopt", RiskCode::ProtectedReplacement, &names);
    let shared = case.choosing("aws_db_instance.a", Verdict::Share).plan();
    for root in ["adopt/green", "retire-compute/green"] {
        assert_has(&shared.text(root), &["lifecycle { prevent_destroy = true }"]);
    }
}

#[test]
fn a_machine_that_is_kept_is_replaced_by_neither_strategy() {
    let [blue, green] = ["old", "new"].map(|image| resource("aws_instance.a", &format!("ami = \"{image}\"")));
    let planned = Case::of(&blue, &green).choosing("aws_instance.a", Verdict::Keep).plan();
    assert_eq!(names_in(&planned.stop("adopt")), ["aws_instance.a"]);
    assert_eq!(BOTH.map(|strategy| planned.done(strategy, &[Operation::Replace, Operation::Delete])), [NONE; 2]);
}

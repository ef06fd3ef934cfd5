//! Everyday changes in which a plan must do less than it could.

use twinform_core::internals::migrate::Operation::{Create, Delete, Replace, Update};
use twinform_core::internals::migrate::Strategy::{BlueGreen, InPlace};
use twinform_core::internals::migrate::{ChangeKind, RiskCode, Verdict};
use twinform_core::internals::source::Code;

use super::{BOTH, Case, NONE, Planned, assert_has, names_in, resource};

/// A server behind a DNS record.
fn served(image: &str, more: &str) -> String {
    let record = "zone_id = \"Z\"; name = \"www\"; type = \"A\"; ttl = 60; records = [aws_instance.web.public_ip]";
    resource("aws_instance.web", &format!("ami = \"{image}\"; {more}")) + &resource("aws_route53_record.www", record)
}

fn created_by<'a>(planned: &'a Planned, phase: &str) -> Vec<&'a str> {
    let expected = planned.phase(phase).steps.iter().flat_map(|step| &step.expected);
    expected.filter(|it| it.operation == Create).map(|it| &*it.address).collect()
}

#[test]
fn the_build_creates_nothing_new_that_green_runs_without() {
    let acl = resource("aws_network_acl.a", "vpc_id = \"vpc\"; subnet_ids = [\"subnet\"]");
    let script = resource("terraform_data.a", "provisioner \"local-exec\" { command = \"psql\" }");
    let group = resource("aws_security_group.a", "name = \"a\"");
    let green = served("2", "vpc_security_group_ids = [aws_security_group.a.id]") + &acl + &script + &group;
    let planned = Case::of(&served("1", ""), &green).plan();
    assert_eq!(
        created_by(&planned, "build-green"),
        ["aws_instance.web", "aws_route53_record.www", "aws_security_group.a"]
    );
    assert_eq!(created_by(&planned, "retire-compute"), ["aws_network_acl.a", "terraform_data.a"]);

    let needed = Case::of(&served("1", ""), &(served("2", "user_data = terraform_data.a.id") + &script)).plan();
    needed.assert_stopped_by("build-green", RiskCode::ProvisionerNeedsVerdict, &["terraform_data.a"]);
}

#[test]
fn compute_that_no_switch_leads_to_keeps_its_name() {
    let function = |key: &str| {
        resource("aws_lambda_function.a", &format!("function_name = \"a\"; role = \"r\"; s3_key = \"{key}\""))
    };
    let planned = Case::of(&(served("1", "") + &function("1.zip")), &(served("2", "") + &function("2.zip"))).plan();
    assert_eq!(
        planned.verdicts(),
        "aws_instance.web duplicate, aws_route53_record.www share, aws_lambda_function.a share"
    );
    assert!(planned.done(BlueGreen, &[Update]).contains(&"aws_lambda_function.a"));
    assert_has(&planned.0.runbook(), &["`s3_key`: `\"1.zip\"` → `\"2.zip\"`"]);
}

#[test]
fn an_update_of_what_a_server_uses_builds_no_server() {
    let stack = |port: u16| {
        let rule = format!("ingress {{; from_port = {port}; to_port = {port}; protocol = \"tcp\"; }}");
        served("1", "vpc_security_group_ids = [aws_security_group.a.id]") + &resource("aws_security_group.a", &rule)
    };
    let planned = Case::of(&stack(80), &stack(443)).plan();
    assert_eq!(planned.0.plan.recommended, InPlace);
    assert_eq!(BOTH.map(|strategy| planned.done(strategy, &[Create, Replace, Delete])), [NONE; 2]);
}

#[test]
fn prevent_destroy_holds_although_its_block_goes() {
    let protected = "lifecycle { prevent_destroy = true }";
    for green in [
        served("2", protected),
        served("2", "").replace("aws_instance.web.public_ip", "\"1.1.1.1\""),
        resource("aws_vpc.a", ""),
    ] {
        let planned = Case::of(&served("1", protected), &green).plan();
        assert!(!planned.done(BlueGreen, &[Delete]).contains(&"aws_instance.web"), "{green}");
    }
    let planned = Case::of(&served("1", protected), &served("2", protected)).plan();
    planned.assert_stopped_by("adopt", RiskCode::ProtectedReplacement, &["aws_instance.web", "ami"]);
}

#[test]
fn a_database_with_a_new_address_and_a_new_name_is_asked_about() {
    let database = |name: &str| {
        let arguments =
            format!("identifier = \"{name}\"; engine = \"postgres\"; instance_class = \"db.t3.micro\"; port = 1");
        resource(&format!("aws_db_instance.{name}"), &arguments)
    };
    let planned = Case::of(&database("a"), &database("b")).plan();
    planned.assert_stopped_by("adopt", RiskCode::SimilarResources, &["aws_db_instance.a"]);
}

#[test]
fn a_replica_and_the_instance_of_a_cluster_go_only_by_a_verdict() {
    let table = |more: &str| resource("aws_dynamodb_table.a", &format!("name = \"a\"; {more}"));
    let case = || Case::of(&table("replica { region_name = \"eu-west-1\" }"), &table(""));
    case().plan().assert_stopped_by("adopt", RiskCode::ReplicaDropped, &["aws_dynamodb_table.a"]);
    let decided = case().choosing("aws_dynamodb_table.a", Verdict::Duplicate).plan();
    assert_has(&decided.commands("adopt"), &["create-backup"]);

    let member = |name: &str| {
        let arguments = format!(
            "identifier = \"{name}\"; cluster_identifier = \"c\"; engine = \"aurora-mysql\"; instance_class = \"x\""
        );
        resource("aws_rds_cluster_instance.a", &arguments)
    };
    let renamed = Case::of(&member("a"), &member("b")).plan();
    renamed.assert_stopped_by("adopt", RiskCode::ProtectedReplacement, &["aws_rds_cluster_instance.a"]);
}

#[test]
fn pods_are_not_relabelled_out_of_a_policy() {
    let stack = include_str!("../../../../tests/migrations/kubernetes/main.tf").to_owned()
        + &resource(
            "kubernetes_network_policy_v1.a",
            "metadata { name = \"a\" }; spec {; policy_types = []; pod_selector { match_labels = { app = \"web\" } }; }",
        );
    let names = ["kubernetes_network_policy_v1.a", "spec.pod_selector.match_labels.app"];
    Case::copy_of(&stack).plan().assert_stopped_by("build-green", RiskCode::StaleSelector, &names);
}

#[test]
fn a_bucket_cannot_take_its_name_to_another_region() {
    let stack = |region: &str| {
        format!("provider \"aws\" {{ region = \"{region}\" }}\n") + &resource("aws_s3_bucket.a", "bucket = \"a\"")
    };
    let planned = Case::of(&stack("us-east-1"), &stack("eu-west-1")).plan();
    planned.assert_stopped_by("adopt", RiskCode::NameTaken, &["aws_s3_bucket.a"]);
    let places = Vec::from_iter(planned.0.plan.changes.iter().map(|change| (change.kind, names_in(&change.summary))));
    assert_eq!(places, [(ChangeKind::Removed, vec!["us-east-1"]), (ChangeKind::Added, vec!["eu-west-1"])]);
}

fn with_state(blue: Option<&str>, resources: &str, green: &str) -> Planned {
    let state = format!(r#"{{"version": 4, "terraform_version": "1.9.0", "resources": [{resources}]}}"#);
    match blue {
        Some(blue) => {
            Case::with(&[("blue/main.tf", blue), ("blue/terraform.tfstate", &state), ("green/main.tf", green)])
        }
        None => Case::with(&[("blue", &state), ("green/main.tf", green)]),
    }
    .plan()
}

/// If the bucket counted as new, the rollback of the build would delete it from the copy of the live state.
#[test]
fn what_an_old_state_lacks_is_taken_to_be_running() {
    let stack = resource("aws_s3_bucket.a", "bucket = \"a\"");
    let planned = with_state(Some(&stack), "", &stack);
    assert_eq!((planned.verdicts().as_str(), planned.undone(BlueGreen, &[Delete])), ("aws_s3_bucket.a share", vec![]));
    assert_eq!(planned.0.warnings[0].code, Code::StateLacksResource);
    assert_has(&planned.0.warnings[0].message, &["aws_s3_bucket.a"]);
}

#[test]
fn a_state_alone_shows_a_new_password_and_destroys_nothing_through_the_wrong_region() {
    let recorded = r#"
        {"mode": "managed", "type": "aws_db_instance", "name": "a", "instances": [{"attributes": {"identifier": "a"}}]},
        {"mode": "managed", "type": "aws_instance", "name": "a", "instances": [{"attributes": {"arn": "arn:aws:ec2:us-east-1:1:i"}}]}"#;
    let green = "provider \"aws\" { region = \"eu-west-1\" }\n".to_owned()
        + &resource("random_password.a", "length = 9")
        + &resource(
            "aws_db_instance.a",
            "identifier = \"a\"; instance_class = \"x\"; password = random_password.a.result",
        );
    let planned = with_state(None, recorded, &green);
    let change = &planned.0.plan.changes[0];
    assert_eq!((change.kind, &*change.arguments[0].path), (ChangeKind::Changed, "password"));
    planned.assert_stopped_by("adopt", RiskCode::NoProvider, &["aws_instance.a"]);
}

#[test]
fn a_command_line_is_not_shown() {
    let stack = |word: &str| {
        resource("acme_task.a", &format!("command = [\"--requirepass\", \"{word}\"]; endpoint = \"https://a/{word}\""))
    };
    let runbook = Case::of(&stack("hunter2"), &stack("hunter3")).plan().0.runbook();
    assert!(runbook.contains("`command`") && !runbook.contains("hunter"), "{runbook}");
}

//! What changes, as the runbook shows it. No secret may be in it.

use serde_json::json;
use twinform_core::internals::migrate::{ChangeKind, Replacement};

use super::{Case, Planned, resource, state};

/// Blue has `hunter1` in place of each `#`, and green has `hunter2`.
fn changing(side: &str) -> Case {
    Case::of(&side.replace('#', "hunter1"), &side.replace('#', "hunter2"))
}

fn arguments(planned: &Planned) -> Vec<String> {
    let all = planned.0.plan.changes.iter().flat_map(|change| &change.arguments);
    all.map(|it| format!("{}: {} to {}", it.path, it.old, it.new)).collect()
}

#[track_caller]
fn assert_masked(case: &Case) {
    let planned = case.plan();
    assert!(
        arguments(&planned).iter().any(|it| it.ends_with("(sensitive)")),
        "{:?}\n{}",
        arguments(&planned),
        case.text()
    );
    let shown = planned.0.runbook() + &planned.0.plan.json() + &format!("{:?}", planned.0.warnings);
    assert!(!shown.contains("hunter"), "{}\n{shown}", case.text());
}

#[test]
fn each_argument_is_shown_with_both_values_and_the_gravest_change_comes_first() {
    let side = resource("aws_sqs_queue.a", "tags = { Stage = \"#\" }") + &resource("aws_instance.a", "ami = \"#\"");
    let planned = changing(&side).plan();
    assert_eq!(arguments(&planned), [r#"ami: "hunter1" to "hunter2""#, r#"tags.Stage: "hunter1" to "hunter2""#]);
    let kinds = Vec::from_iter(planned.0.plan.changes.iter().map(|it| (it.kind, it.replacement)));
    assert_eq!(kinds, [(ChangeKind::Changed, Replacement::Likely), (ChangeKind::Changed, Replacement::No)]);
}

#[test]
fn a_sensitive_variable_is_masked_wherever_its_value_goes() {
    let variable = "variable \"a\" {\ndefault = \"#\"\nsensitive = true\n}\nlocals { a = upper(var.a) }\n";
    for (address, body) in [
        ("aws_instance.a", "ami = var.a"),
        ("aws_instance.a", "tags = { Stage = \"x-${lower(local.a)}\" }"),
        ("aws_sqs_queue.a", "policy = jsonencode({ Id = var.a })"),
        ("aws_s3_bucket.a", "bucket = var.a"),
        ("aws_autoscaling_group.a", "name = \"x-${var.a}\"; min_size = 1; max_size = 1"),
        (
            "aws_security_group.a",
            "dynamic \"ingress\" {; for_each = [1]; content {; from_port = 1; to_port = 1; protocol = var.a; }; }",
        ),
        ("acme_thing.a", "anything = [var.a]"),
    ] {
        assert_masked(&changing(&(resource(address, body) + variable)));
    }
}

#[test]
fn a_written_secret_is_masked_by_where_it_stands() {
    let function = "function_name = \"a\"; role = \"a\"";
    let container = r##"[{ name = "a", environment = [{ name = "DB", value = "#" }] }]"##;
    for (address, body) in [
        ("aws_db_instance.a", "instance_class = \"a\"; password = \"#\"".to_owned()),
        ("aws_ssm_parameter.a", "name = \"a\"; type = \"String\"; value = \"#\"".to_owned()),
        ("aws_instance.a", "user_data = \"login #\"".to_owned()),
        ("aws_instance.a", "ami = sensitive(\"#\")".to_owned()),
        ("aws_lambda_function.a", format!("{function}; environment {{ variables = {{ DB = \"#\" }} }}")),
        ("aws_ecs_task_definition.a", format!("family = \"a\"; container_definitions = jsonencode({container})")),
        ("aws_sqs_queue.a", r##"policy = "{\"ApiKey\": \"#\"}""##.to_owned()),
        ("kubernetes_secret_v1.a", "metadata { name = \"a\" }; data = { db = \"#\" }".to_owned()),
        ("acme_thing.a", "metadata = { startup-script = \"login #\" }".to_owned()),
        ("acme_thing.a", "api_token = \"#\"".to_owned()),
        ("acme_thing.a", "url = \"postgres://app:#@db\"".to_owned()),
        ("acme_thing.a", "env = { DB = \"#\" }".to_owned()),
        ("acme_thing.a", "environment = [\"DB=#\"]".to_owned()),
    ] {
        assert_masked(&changing(&resource(address, &body)));
    }
}

#[test]
fn what_a_state_marks_as_sensitive_is_masked() {
    let marks = r#""sensitive_attributes":[[{"type":"get_attr","value":"ami"}]],"attributes""#;
    let blue = state(&[("aws_instance.a", json!({ "id": "i-1", "ami": "hunter1" }))]).replace("\"attributes\"", marks);
    assert_masked(&Case::with(&[("blue", &blue), ("green/main.tf", &resource("aws_instance.a", "ami = \"hunter2\""))]));
    let mut configured = changing(&resource("aws_instance.a", "ami = \"#\""));
    configured.files.insert("blue/terraform.tfstate".to_owned(), blue);
    assert_masked(&configured);
}

#[test]
fn what_a_variable_file_gives_or_a_schema_marks_is_masked() {
    let given = "variable \"a\" {}\nprovider \"aws\" {\ndefault_tags { tags = { A = var.a } }\n}\n";
    let mut case = changing(&(resource("aws_instance.a", "ami = var.a") + given));
    for (side, value) in [("blue", "hunter1"), ("green", "hunter2")] {
        case.files.insert(format!("{side}/terraform.tfvars"), format!("a = \"{value}\""));
    }
    assert_masked(&case);
    assert_masked(&changing(&resource("aws_iot_certificate.a", "active = true; ca_pem = \"#\"")));
    assert_masked(&changing(&resource("acme_thing.a", "colour = \"#\"")));
}

#[test]
fn a_name_that_is_sensitive_in_one_instance_is_never_written() {
    let variable = "variable \"a\" {\ndefault = \"#\"\nsensitive = true\n}\n";
    let body = "for_each = { a = var.a }; name = each.value; min_size = 1; max_size = 1";
    assert_masked(&changing(&(resource("aws_autoscaling_group.a", body) + variable)));
}

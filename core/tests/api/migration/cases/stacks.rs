//! A CloudFormation stack loses nothing as it gives up its resources.

use serde_json::{Map, Value as Json, json};
use twinform_core::internals::migrate::Operation::{Create, Delete, Import, Replace};
use twinform_core::internals::migrate::{RiskCode, Verdict, verify};
use twinform_core::internals::source::MemoryWorkspace;

use super::load;
use crate::migration::{BOTH, NONE, Planned, assert_has, assert_in_order, outlines};

/// The phases that make the stack retain its resources, in blue-green and in place.
const RETAINING: [&str; 2] = ["hand-over", "release"];

fn assert_nothing_is_lost(planned: &Planned) {
    for strategy in BOTH {
        assert_eq!(planned.done(strategy, &[Create, Replace, Delete]), NONE);
        assert_eq!(planned.undone(strategy, &[Replace, Delete]), NONE);
    }
}

#[test]
fn a_change_set_is_read_before_it_is_executed() {
    let planned = load("stack-parameter-moves").plan();
    assert!(BOTH.iter().all(|strategy| planned.runs(*strategy)));
    assert_nothing_is_lost(&planned);
    assert!(!planned.0.runbook().contains("cloudformation deploy"));

    let surprises = |run: &str, replacement: &str, target: Json| {
        let change = json!({
            "Action": "Modify", "LogicalResourceId": "Server", "Replacement": replacement, "Details": [{ "Target": target }],
        });
        let set = json!({
            "ChangeSetId": "a", "Status": "CREATE_COMPLETE", "ExecutionStatus": "AVAILABLE",
            "Changes": [{ "ResourceChange": change }],
        });
        let workspace = MemoryWorkspace::from_iter([("set", set.to_string())]);
        outlines(verify(&planned.0.plan.json(), run, &workspace, "set", false).unwrap().surprises)
    };
    let hand_over = planned.phase("hand-over");
    for step in [&hand_over.steps[0], &hand_over.rollback[0], &planned.phase("release").steps[0]] {
        let (command, run) = (step.command.as_ref().unwrap(), step.run.as_ref().unwrap());
        assert_in_order(command, &["create-change-set", &format!("verify - --run {run} &&"), "execute-change-set"]);
        assert_eq!(surprises(run, "False", json!({ "Attribute": "DeletionPolicy" })), NONE);
        let image = json!({ "Attribute": "Properties", "Name": "ImageId", "RequiresRecreation": "Always" });
        assert_eq!(surprises(run, "True", image), ["replace Server ImageId"]);
    }
}

#[test]
fn a_rule_of_an_adopted_group_is_retained() {
    let planned = load("stack-rule-is-revoked").plan();
    assert_eq!(planned.decision("FromOffice").verdict, Verdict::Keep);
    assert_nothing_is_lost(&planned);
    for phase in RETAINING {
        let template: Json = planned.root(&format!("{phase}/blue"))["template.json"].parse().unwrap();
        assert_eq!(["Database", "FromOffice"].map(|it| &template["Resources"][it]["DeletionPolicy"]), ["Retain"; 2]);
    }
}

#[test]
fn a_template_that_lacks_a_table_of_the_stack_stops_every_phase() {
    let planned = load("stack-template-is-stale").plan();
    for phases in BOTH.map(|strategy| planned.0.plan.phases(strategy)) {
        assert_has(&phases[0].needs.concat(), &[&planned.risk(RiskCode::StackTemplateDiffers, &["Orders"]).text]);
        assert!(phases.iter().all(|it| !it.is_runnable && it.steps.is_empty() && it.rollback.is_empty()));
    }
}

#[test]
fn a_template_of_more_than_51_200_bytes_goes_through_a_bucket() {
    let tenant = |number| (format!("Tenant{number}"), json!({ "Prefix": format!("{number}/{}", "x".repeat(370)) }));
    let template = json!({
        "Mappings": { "Tenants": Map::from_iter((0..150).map(tenant)) },
        "Resources": { "Uploads": { "Type": "AWS::S3::Bucket", "Properties": { "BucketName": "legacy-uploads" } } },
    });
    let mut case = load("stack-template-is-large");
    case.files.insert("blue".to_owned(), template.to_string());
    let planned = case.plan();
    assert_nothing_is_lost(&planned);
    assert!(!planned.0.runbook().contains("--template-body"));
    for phase in RETAINING {
        assert_has(&planned.phase(phase).needs.concat(), &["`TEMPLATE_BUCKET`"]);
        assert_in_order(&planned.commands(phase), &["aws s3 cp", "create-change-set", "--template-url"]);
    }
}

#[test]
fn what_the_stack_has_is_adopted_and_not_created_again() {
    let planned = load("stack-types-get-twins").plan();
    assert_nothing_is_lost(&planned);
    let all = ["aws_cloudwatch_event_rule.nightly", "aws_cognito_user_pool.users", "aws_eip.address"];
    assert_eq!(BOTH.map(|strategy| planned.done(strategy, &[Import])), [all; 2]);
    // An address is imported by its allocation, which the listing does not have.
    let imports = ["users id = \"us-east-1_Ab12Cd34E\"", "address id = var.blue_address_id"];
    assert_has(&planned.text("adopt/green"), &imports);
}

#[test]
fn a_type_of_the_stack_that_is_not_known_is_asked_about() {
    let mut case = load("stack-types-get-twins");
    for text in case.files.values_mut() {
        *text =
            text.replace("AWS::Cognito::UserPool", "AWS::IoT::Thing").replace("aws_cognito_user_pool", "aws_iot_thing");
    }
    let planned = case.plan();
    for phase in ["build-green", "adopt"] {
        planned.assert_stopped_by(phase, RiskCode::UnknownStackType, &["Users", "aws_iot_thing.users"]);
    }
}

//! Blue as a state and as a template.

use serde_json::json;
use twinform_core::internals::migrate::{RiskCode, Verdict};
use twinform_core::internals::source::Code;

use super::{Case, assert_has, resource};

const GREEN: &str = r#"
resource "random_password" "db" { length = 8 }
resource "aws_db_instance" "main" {
  instance_class = "db.t3.micro"
  password       = random_password.db.result
}
resource "aws_s3_bucket" "assets" {}"#;

const TEMPLATE: &str = r#"
Parameters:
  Stage: { Type: String, Default: dev }
Resources:
  Assets:
    Type: AWS::S3::Bucket
    Properties:
      BucketName: !Sub "${AWS::StackName}-assets"
      Tags: [{ Key: Account, Value: 012345678901 }]
  Jobs:
    Type: AWS::SQS::Queue
    Properties: { QueueName: !Join ["-", [!Ref Stage, jobs]] }
Outputs:
  Queue: { Value: !GetAtt Jobs.Arn }
"#;

/// `ids` are the logical and the physical ones of its listing.
fn stack(template: &str, ids: &[(&str, &str)], green: &str) -> Case {
    let row = |(logical, physical): &(&str, &str)| {
        let stack = "arn:aws:cloudformation:us-east-1:123456789012:stack/shop/1";
        json!({ "StackName": "shop", "StackId": stack, "LogicalResourceId": logical, "PhysicalResourceId": physical })
    };
    let listing = json!({ "StackResources": Vec::from_iter(ids.iter().map(row)) }).to_string();
    let mut case = Case::with(&[("blue", template), ("ids.json", &listing), ("green/main.tf", green)]);
    case.options.blue_state = Some("ids.json".to_owned());
    case
}

#[test]
fn no_secret_of_a_state_reaches_any_output() {
    let resources = [
        ("random_password", "db", json!({ "id": "hunter2", "result": "hunter2" })),
        ("aws_db_instance", "main", json!({ "identifier": "main", "password": "hunter2", "tags": { "a": "hunter2" } })),
        ("aws_s3_bucket", "assets", json!({ "bucket": "hunter2" })),
    ];
    let marks = json!([[{ "type": "get_attr", "value": "bucket" }]]);
    let stored = resources.clone().map(|(kind, name, values)| {
        json!({ "mode": "managed", "type": kind, "name": name, "instances": [{ "attributes": values, "sensitive_attributes": marks }] })
    });
    let shown = resources.map(|(kind, name, values)| {
        json!({ "address": format!("{kind}.{name}"), "mode": "managed", "type": kind, "values": values, "sensitive_values": { "bucket": true } })
    });
    for state in [
        format!(r#"{{"version": 4, "terraform_version": "1.9.0", "resources": {}}}"#, json!(stored)),
        format!(
            r#"{{"format_version": "1.0", "terraform_version": "1.9.0", "values": {{"root_module": {{"resources": {}}}}}}}"#,
            json!(shown)
        ),
    ] {
        let case = Case::with(&[("blue", &state), ("green/main.tf", GREEN)]);
        let planned = case.plan();
        assert!(!planned.all_text().contains("hunter2"));
        assert_eq!(
            planned.verdicts(),
            "random_password.db share, aws_db_instance.main share, aws_s3_bucket.assets share"
        );
        assert!(!planned.text("build-green/green").contains("import {"));

        // A backup needs the bucket's name, and so is left to the user.
        let retired = case.choosing("aws_s3_bucket.assets", Verdict::Duplicate).plan();
        assert!(!retired.all_text().contains("hunter2") && !retired.phase("retire-data").is_runnable);
    }
}

#[test]
fn a_state_of_another_version_and_a_transform_are_named() {
    let error = |blue: &str| Case::with(&[("blue", blue), ("green/main.tf", GREEN)]).try_plan().err().unwrap();
    let state = error(r#"{"version": 5, "terraform_version": "2.0.0"}"#);
    assert_eq!(state.code, Code::InvalidStateOrPlan);
    assert_has(&state.message, &["blue", "5", "4"]);
    let transform = error(&format!("Transform: AWS::Serverless-2016-10-31\n{TEMPLATE}"));
    assert_eq!(transform.code, Code::TemplateTransform);
    assert_has(&transform.message, &["AWS::Serverless-2016-10-31"]);
}

#[test]
fn a_template_gets_its_ids_from_the_stack_and_retains_what_green_takes() {
    let planned = stack(TEMPLATE, &[("Assets", "shop-assets"), ("Jobs", "https://queue")], GREEN)
        .choosing("Jobs", Verdict::Retire)
        .plan();
    assert_has(&planned.text("build-green/green"), &["to = aws_s3_bucket.assets id = \"shop-assets\""]);

    let template: serde_json::Value = serde_json::from_str(planned.root("hand-over/blue")["template.json"]).unwrap();
    assert_eq!(
        [&template["Resources"]["Assets"]["DeletionPolicy"], &template["Resources"]["Jobs"]["DeletionPolicy"]],
        [&json!("Retain"), &json!(null)]
    );
    assert_eq!(template["Resources"]["Assets"]["Properties"]["Tags"][0]["Value"], "012345678901");
    assert_eq!(template["Outputs"]["Queue"]["Value"], json!({ "Fn::GetAtt": ["Jobs", "Arn"] }));
}

#[test]
fn the_default_of_a_parameter_is_not_taken_for_its_value() {
    let ids = [("Assets", "shop-assets"), ("Jobs", "https://sqs.us-east-1.amazonaws.com/123456789012/prod-jobs")];
    let green = resource("aws_sqs_queue.a", "name = \"dev-jobs\"");
    assert!(stack(TEMPLATE, &ids, &green).plan().decision("aws_sqs_queue.a").blue.is_empty());
}

#[test]
fn a_template_without_its_listing_stops_both_strategies() {
    let planned = Case::with(&[("blue", TEMPLATE), ("green/main.tf", GREEN)]).plan();
    for phase in ["prepare", "in-place-01-prepare"] {
        planned.assert_stopped_by(phase, RiskCode::StackListingMissing, &[]);
        assert_has(&planned.stop(phase), &["describe-stack-resources"]);
    }
}

#[test]
fn a_password_that_an_import_cannot_read_blocks_the_build() {
    let template = "Resources: { Main: { Type: 'AWS::RDS::DBInstance', Properties: { DBInstanceIdentifier: main } } }";
    let green = resource("aws_db_instance.main", "identifier = \"main\"; instance_class = \"db.t3.micro\"")
        + "output \"password\" { value = aws_db_instance.main.password }";
    let imported = stack(template, &[("Main", "main")], &green).plan();
    imported.assert_stopped_by("build-green", RiskCode::EmptyAfterImport, &["aws_db_instance.main", "password"]);
    // A copy of blue's state has the password.
    assert!(Case::copy_of(&green).plan().phase("build-green").is_runnable);
}

#[test]
fn a_missing_module_stops_the_plan() {
    let error = Case::of("module \"m\" { source = \"./m\" }", GREEN).try_plan().err().unwrap();
    assert_eq!((error.code, error.is_of_green), (Code::MissingModule, false));
    assert_has(&error.message, &["Blue", "./m"]);
}

#[test]
fn a_blue_that_lost_its_content_is_refused() {
    let green = ("green/main.tf", "resource \"aws_sqs_queue\" \"jobs\" {}");
    for (blue, code, name) in [
        (("blue/main.tf", ""), Code::EmptyBlue, ""),
        (("blue", "Resources: {}"), Code::EmptyBlue, ""),
        (("blue", "Resources:\n  Jobs:\n    Type:\n"), Code::InvalidTemplate, "Jobs"),
    ] {
        let error = Case::with(&[blue, green]).try_plan().err().unwrap();
        assert!(error.code == code && error.message.contains(name), "{error:?}");
    }
}

#[test]
fn prices_are_read_as_a_spreadsheet_saves_them() {
    let server = "resource \"aws_instance\" \"web\" {\n  instance_type = \"t3.micro\"\n}";
    let plan = |table: &str| {
        let mut case = Case::with(&[("blue/main.tf", server), ("green/main.tf", server), ("prices.csv", table)]);
        case.options.prices = Some("prices.csv".to_owned());
        case.try_plan().map(|migration| migration.plan.cost.blue)
    };
    let saved = "Type,Size,USD an Hour,Date,Source\r\n,,,,\r\n  \r\naws_instance,t3.micro,1,2026-01-01,contract\r\n";
    for separator in [",", ";", "\t"] {
        assert_eq!(plan(&saved.replace(',', separator)).unwrap(), 730.0, "{separator:?}");
    }
    let decimal_comma = saved.replace(',', ";").replace(";1;", ";0,5;");
    for table in [decimal_comma.as_str(), ""] {
        assert_eq!(plan(table).unwrap_err().code, Code::InvalidPriceTable);
    }
}

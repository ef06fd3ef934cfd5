//! Blue as a state and as a template.

use serde_json::json;

use super::{Case, assert_has};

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
        let planned = Case::with(&[("blue", &state), ("green/main.tf", GREEN)]).plan();
        assert!(!planned.all_text().contains("hunter2"));
        assert_has(
            &planned.text("build-green/green"),
            &[
                "id = \"main\"",
                "id = nonsensitive(var.blue_random_password_db_id)",
                "id = var.blue_aws_s3_bucket_assets_id",
            ],
        );
    }
}

#[test]
fn a_state_of_another_version_and_a_transform_are_named() {
    let message =
        |blue: &str| Case::with(&[("blue", blue), ("green/main.tf", GREEN)]).try_plan().err().unwrap().message;
    assert_eq!(
        message(r#"{"version": 5, "terraform_version": "2.0.0"}"#),
        "blue is a state of version 5, and only version 4 is known."
    );
    assert_has(
        &message(&format!("Transform: AWS::Serverless-2016-10-31\n{TEMPLATE}")),
        &["AWS::Serverless-2016-10-31", "cannot be resolved"],
    );
}

#[test]
fn a_template_gets_its_ids_from_the_stack_and_retains_what_green_takes() {
    let ids = r#"{"StackResources": [{"StackName": "shop", "LogicalResourceId": "Assets", "PhysicalResourceId": "shop-assets"}]}"#;
    let mut case = Case::with(&[("blue", TEMPLATE), ("ids.json", ids), ("green/main.tf", GREEN)]);
    case.options.blue_state = Some("ids.json".to_owned());
    let planned = case.plan();
    assert_has(&planned.text("build-green/green"), &["to = aws_s3_bucket.assets id = \"shop-assets\""]);
    assert_eq!(
        planned.0.warnings[0].message,
        "Blue: QueueName of Jobs rests on the parameter Stage, which cannot be resolved."
    );

    let template: serde_json::Value = serde_json::from_str(planned.root("hand-over/blue")["template.json"]).unwrap();
    assert_eq!(
        [&template["Resources"]["Assets"]["DeletionPolicy"], &template["Resources"]["Jobs"]["DeletionPolicy"]],
        [&json!("Retain"), &json!(null)]
    );
    assert_eq!(template["Resources"]["Assets"]["Properties"]["Tags"][0]["Value"], "012345678901");
    assert_eq!(template["Outputs"]["Queue"]["Value"], json!({ "Fn::GetAtt": ["Jobs", "Arn"] }));
}

#[test]
fn a_missing_module_stops_the_plan() {
    let error = Case::of("module \"m\" { source = \"./m\" }", GREEN).try_plan().err().unwrap();
    assert_eq!(error.message, "Blue: There is no module in ./m.");
}

#[test]
fn a_blue_that_lost_its_content_is_refused() {
    let green = ("green/main.tf", "resource \"aws_sqs_queue\" \"jobs\" {}");
    for (blue, message) in [
        (("blue/main.tf", ""), "Blue has no resources."),
        (("blue", "Resources: {}"), "Blue has no resources."),
        (("blue", "Resources:\n  Jobs:\n    Type:\n"), "The template's resource Jobs has no Type."),
    ] {
        assert_eq!(Case::with(&[blue, green]).try_plan().err().unwrap().message, message);
    }
}

#[test]
fn prices_are_read_as_a_spreadsheet_saves_them() {
    let server = "resource \"aws_instance\" \"web\" {\n  instance_type = \"t3.micro\"\n}";
    let plan = |table: &str| {
        let mut case = Case::with(&[("blue/main.tf", server), ("green/main.tf", server), ("prices.csv", table)]);
        case.options.prices = Some("prices.csv".to_owned());
        case.try_plan().map(|migration| migration.runbook()).map_err(|error| error.message)
    };
    let saved = "Type,Size,USD an Hour,Date,Source\r\n,,,,\r\n  \r\naws_instance,t3.micro,1,2026-01-01,contract\r\n";
    for separator in [",", ";", "\t"] {
        assert!(plan(&saved.replace(',', separator)).unwrap().contains("730.00"), "{separator:?}");
    }
    let decimal_comma = saved.replace(',', ";").replace(";1;", ";0,5;");
    assert!(plan(&decimal_comma).unwrap_err().contains("field 2: invalid float"));
    assert_eq!(plan("").unwrap_err(), "The prices cannot be read: there are none.");
}

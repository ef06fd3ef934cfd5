use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::change_set::Surprise;
use super::commands::{confirm, delete, update};
use super::json::type_of;
use super::stack::StackResource;
use super::table::ROWS;
use super::{ChangeSet, DeployedStack, listing_risks, may_be_same_type};
use crate::config::Mode;
use crate::migrate::plan::RiskCode;
use crate::schema::{Fields, Schemas};
use crate::source::{Code, Diagnostic, MemoryWorkspace};

const STACK: &str = "arn:aws:cloudformation:eu-west-1:123456789012:stack/legacy/7c1e";

fn read(template: &str, listing: Option<Json>) -> Result<DeployedStack, Diagnostic> {
    let files = [("template", template.to_owned()), ("listing", listing.clone().unwrap_or_default().to_string())];
    DeployedStack::read(&MemoryWorkspace::from_iter(files), "template", listing.map(|_| "listing"))
}

fn row(logical_id: &str, own_type: &str, physical_id: &str) -> Json {
    json!({
        "StackId": STACK, "LogicalResourceId": logical_id, "PhysicalResourceId": physical_id,
        "ResourceType": own_type, "ResourceStatus": "CREATE_COMPLETE",
    })
}

/// A stack of the resources that have no condition, with these physical IDs or else made-up ones.
fn stack(template: &str, ids: &[(&str, &str)]) -> DeployedStack {
    let unlisted = read(template, None).unwrap();
    let rows = unlisted.template.declared().filter(|(_, body)| body.get("Condition").is_none()).map(|(name, body)| {
        let id = ids.iter().find(|it| it.0 == name).map_or(format!("id-of-{name}"), |it| it.1.to_owned());
        row(name, type_of(body), &id)
    });
    read(template, Some(json!({ "StackResources": Vec::from_iter(rows) }))).unwrap()
}

fn resource(stack: &DeployedStack, logical_id: &str) -> StackResource {
    stack.resources().into_iter().find(|it| it.logical_id == logical_id).unwrap()
}

fn set(names: &str) -> BTreeSet<&str> {
    names.split_whitespace().collect()
}

#[test]
#[expect(clippy::disallowed_methods, reason = "schemas are read from disk")]
fn the_table_names_only_what_the_provider_has() {
    assert_eq!(ROWS.len(), crate::catalog::rows(twinform_assets::CLOUDFORMATION_TYPES).count());
    let mut schemas = Schemas::default();
    let bundle = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/schemas/aws.bin")).unwrap();
    schemas.add_bundled(&bundle).unwrap();
    let (aws, mut lacking) = (schemas.providers().next().unwrap(), Vec::new());
    for (row, name) in ROWS.iter().filter_map(|row| Some((row, row.type_name?))) {
        let fields = aws.resource(Mode::Managed, name).unwrap_or_else(|| panic!("{name}")).fields.clone();
        let step = |fields: Fields, name| Some(fields.get(name)?.fields.clone());
        let paths = row.properties.iter().map(|it| it.1).chain(row.parts.iter().map(|it| it.1));
        let paths = paths.filter(|path| path.split('.').try_fold(fields.clone(), step).is_none());
        lacking.extend(paths.map(|path| format!("{name}.{path}")));
    }
    assert_eq!(lacking, [""; 0]);
}

#[test]
fn a_physical_id_gives_only_the_attributes_that_it_equals() {
    let template = stack(
        r#"
Parameters: {Image: {Type: String, Default: ami-1}}
Resources:
  Address: {Type: AWS::EC2::EIP, Properties: {Domain: vpc}}
  Jobs: {Type: AWS::SQS::Queue}
  Group: {Type: AWS::EC2::SecurityGroup, Properties: {GroupName: !Sub "${AWS::StackName}-${AWS::Region}"}}
  OldRule: {Type: AWS::EC2::SecurityGroupIngress, Properties: {GroupId: !GetAtt Group.GroupId}}
  Server: {Type: AWS::EC2::Instance, Properties: {ImageId: !Ref Image, KeyName: !Ref AWS::NoValue}}
  Launch: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: !If [Big, {}, {}]}}
  Member: {Type: AWS::RDS::DBInstance, Properties: {DBClusterIdentifier: main}}
  Absent: {Type: AWS::S3::Bucket, Condition: Never}
"#,
        &[("Address", "203.0.113.25"), ("Jobs", "https://sqs/1/jobs-X"), ("Group", "sg-1"), ("OldRule", "OldRule")],
    );
    let attributes = |logical_id| json!(resource(&template, logical_id).attributes);
    assert_eq!(attributes("Address"), json!({ "id": null, "public_ip": "203.0.113.25", "domain": "vpc" }));
    assert_eq!(attributes("Jobs")["name"], "jobs-X");
    assert_eq!(attributes("Group"), json!({ "id": "sg-1", "name": "legacy-eu-west-1" }));
    assert_eq!(attributes("OldRule"), json!({ "id": null, "security_group_id": "sg-1" }));
    assert_eq!(attributes("Server"), json!({ "id": "id-of-Server", "ami": null }));
    assert_eq!(attributes("Launch").get("image_id"), Some(&Json::Null));
    assert_eq!(resource(&template, "Member").type_name, Some("aws_rds_cluster_instance"));
    assert_eq!(template.resources().len(), 7);
    assert_eq!((template.template.region(), template.template.account()), (Some("eu-west-1"), Some("123456789012")));
    assert_eq!(listing_risks(&template.template), []);
}

#[test]
fn a_template_that_differs_from_its_listing_stops_the_plan() {
    let template = "Resources: {A: {Type: AWS::S3::Bucket}, B: {Type: AWS::S3::Bucket}}";
    let [a, b] = ["A", "B"].map(|name| row(name, "AWS::S3::Bucket", name));
    let mut busy = b.clone();
    busy["ResourceStatus"] = "UPDATE_IN_PROGRESS".into();
    let hundred = Vec::from_iter((0..98).map(|it| row(&format!("R{it}"), "T", "")).chain([a.clone(), b.clone()]));
    for (listing, code, name) in [
        (None, RiskCode::StackListingMissing, "describe-stack-resources"),
        (
            Some(json!({ "StackResources": [a, b, row("Orders", "T", "o")] })),
            RiskCode::StackTemplateDiffers,
            "`Orders`",
        ),
        (Some(json!({ "StackResources": [a] })), RiskCode::StackTemplateDiffers, "`B`"),
        (Some(json!({ "StackResources": [a, row("B", "T", "b")] })), RiskCode::StackTemplateDiffers, "`B`"),
        (Some(json!({ "StackResources": [a, busy] })), RiskCode::StackResourceBusy, "`B`"),
        (Some(json!({ "StackResources": hundred })), RiskCode::StackListingIncomplete, STACK),
        (Some(json!({ "StackResourceSummaries": [a], "NextToken": "x" })), RiskCode::StackListingIncomplete, STACK),
        (Some(json!({ "StackResourceSummaries": hundred })), RiskCode::StackTemplateDiffers, "`R0`"),
    ] {
        let risks = listing_risks(&read(template, listing).unwrap().template);
        assert!(risks[0].code == Some(code) && risks[0].text.contains(name), "{risks:?}");
    }
}

#[test]
fn a_template_that_cannot_be_resolved_is_refused() {
    let included = "Resources: {A: {Type: T, Properties: {Fn::Transform: {Name: AWS::Include}}}}";
    assert!(
        read(included, None)
            .is_err_and(|it| it.code == Code::TemplateTransform && it.message.contains("Fn::Transform"))
    );
    let doubling =
        (0..25).fold(json!("x".repeat(4096)), |inner, _| json!({ "Fn::Sub": ["${a}${a}${a}", { "a": inner }] }));
    let template = json!({ "Resources": { "A": { "Type": "T", "Properties": { "B": doubling } } } });
    assert!(read(&template.to_string(), None).is_err_and(|it| it.code == Code::TemplateTooComplex));
}

#[test]
fn dependencies_are_found_by_function_by_id_and_by_name() {
    let template = stack(
        r#"
Resources:
  Logs: {Type: AWS::S3::Bucket, Properties: {BucketName: !Sub "${Name}-logs"}}
  Role: {Type: AWS::IAM::Role, Properties: {RoleName: app, Tags: [{Key: Group, Value: sg-1}]}}
  Function: {Type: AWS::Lambda::Function, Properties: {FunctionName: app, Role: "arn:aws:iam::1:role/app"}}
  Group: {Type: AWS::EC2::SecurityGroup}
  Rule: {Type: AWS::EC2::SecurityGroupIngress, DependsOn: Role, Properties: {GroupId: sg-1}}
  Permission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: app
      SourceArn: !Join ["", ["arn:", !Ref AWS::Partition, ":s3:::", !Ref Name, "-logs/*"]]
"#,
        &[("Group", "sg-1"), ("Role", "app"), ("Function", "app")],
    );
    let dependencies = |logical_id| json!(resource(&template, logical_id).dependencies);
    assert_eq!(dependencies("Role"), json!([]));
    assert_eq!(dependencies("Function"), json!([["Role", null]]));
    assert_eq!(dependencies("Rule"), json!([["Group", "security_group_id"], ["Role", "depends_on"]]));
    assert_eq!(dependencies("Permission"), json!([["Function", "function_name"], ["Logs", null]]));
}

#[test]
fn what_would_change_a_staying_resource_is_found() {
    let template = stack(
        r#"
Resources:
  Bucket: {Type: AWS::S3::Bucket}
  Policy: {Type: AWS::S3::BucketPolicy, Properties: {Bucket: uploads}}
  Emptier: {Type: Custom::S3AutoDeleteObjects, Properties: {Name: uploads}}
  Strange: {Type: AWS::New::Thing, Properties: {Deep: [{Arn: !GetAtt Bucket.Arn}]}}
  Function: {Type: AWS::Lambda::Function, Properties: {Environment: {Variables: {B: !Ref Bucket}}}}
  Role: {Type: AWS::IAM::Role}
  Grant: {Type: AWS::IAM::Policy, Properties: {Roles: [!Ref Role], PolicyDocument: {Resource: !GetAtt Bucket.Arn}}}
  Group: {Type: AWS::EC2::SecurityGroup}
  Rule: {Type: AWS::EC2::SecurityGroupIngress, Properties: {GroupId: !Ref Group}}
  Outside: {Type: AWS::EC2::SecurityGroupIngress, Properties: {GroupId: sg-9, SourceSecurityGroupId: !Ref Group}}
  Server: {Type: AWS::EC2::Instance, Properties: {SecurityGroupIds: [!Ref Group]}}
  Cluster: {Type: AWS::RDS::DBCluster}
  Writer: {Type: AWS::RDS::DBInstance, Properties: {DBClusterIdentifier: !Ref Cluster}}
  Balancer: {Type: AWS::ElasticLoadBalancingV2::LoadBalancer}
  Listener: {Type: AWS::ElasticLoadBalancingV2::Listener, Properties: {LoadBalancerArn: !Ref Balancer}}
  Path: {Type: AWS::ElasticLoadBalancingV2::ListenerRule, Properties: {ListenerArn: !Ref Listener}}
"#,
        &[("Bucket", "uploads")],
    );
    for (staying, wanted) in [
        ("Bucket", json!({ "Emptier": "Bucket", "Policy": "Bucket", "Strange": "Bucket" })),
        ("Role", json!({ "Grant": "Role" })),
        ("Group", json!({ "Outside": "Group", "Rule": "Group" })),
        ("Group Rule", json!({ "Outside": "Group" })),
        ("Cluster", json!({ "Writer": "Cluster" })),
        ("Balancer", json!({ "Listener": "Balancer", "Path": "Listener" })),
    ] {
        assert_eq!(json!(template.deletions_affecting(&set(staying))), wanted, "{staying}");
    }
}

#[test]
fn types_that_may_be_the_same_are_told_from_those_that_cannot() {
    for (own_type, type_name, wanted) in [
        ("AWS::SQS::QueuePolicy", "aws_sqs_queue_policy", true),
        ("AWS::IAM::Policy", "aws_iam_role_policy", true),
        ("AWS::Route53::RecordSetGroup", "aws_route53_record", true),
        ("AWS::DynamoDB::GlobalTable", "aws_dynamodb_table", true),
        ("AWS::Elasticsearch::Domain", "aws_opensearch_domain", true),
        ("AWS::AmazonMQ::Broker", "aws_mq_broker", true),
        ("AWS::Events::Archive", "aws_cloudwatch_event_archive", true),
        ("AWS::EC2::DHCPOptions", "aws_vpc_dhcp_options", true),
        ("AWS::EC2::CustomerGateway", "aws_customer_gateway", true),
        ("AWS::Macie::Session", "aws_macie2_account", true),
        ("AWS::RDS::DBProxy", "aws_db_proxy", true),
        ("AWS::Glue::Job", "awscc_glue_job", true),
        ("AWS::CloudFormation::Stack", "aws_instance", true),
        ("Custom::Chart", "helm_release", true),
        ("Custom::Chart", "random_password", false),
        ("AWS::CDK::Metadata", "aws_instance", false),
        ("AWS::EC2::DHCPOptions", "aws_instance", false),
        ("AWS::Lambda::Version", "aws_lambda_function", false),
        ("AWS::Glue::Job", "aws_s3_bucket_versioning", false),
        ("AWS::Glue::Table", "aws_dynamodb_table", false),
        ("AWS::Glue::Job", "google_dataflow_job", false),
    ] {
        assert_eq!(may_be_same_type(own_type, type_name), wanted, "{own_type} and {type_name}");
    }
}

#[test]
fn an_update_changes_only_the_policies_and_what_leaves() {
    let template = stack(
        r#"
Parameters: {Size: {Type: Number}}
Resources:
  Kept: {Type: AWS::S3::Bucket, DependsOn: Old, Metadata: {Note: café}}
  Old: {Type: AWS::SQS::Queue}
  Absent: {Type: AWS::SQS::QueuePolicy, Condition: Never, Properties: {Queues: [!Ref Old]}}
Outputs: {Url: {Value: !Ref Old}}
"#,
        &[],
    );
    let template = &template.template;
    let update = update(template, &set("Kept"), &set("Old"), "my folder", "a/b", " --profile x");
    assert!(update.needs.is_empty() && update.files[0].1.is_ascii());
    let kept = json!({
        "Type": "AWS::S3::Bucket", "Metadata": { "Note": "café" },
        "DeletionPolicy": "Retain", "UpdateReplacePolicy": "Retain",
    });
    let [written, parameters] = [0, 1].map(|at| serde_json::from_str::<Json>(&update.files[at].1).unwrap());
    assert_eq!(written["Resources"], json!({ "Kept": kept }));
    assert_eq!(written["Outputs"], json!({ "TwinformRun": { "Value": "a/b" } }));
    assert_eq!(parameters, json!([{ "ParameterKey": "Size", "UsePreviousValue": true }]));
    let order =
        ["create-change-set", "'file://my folder/template.json'", "verify - --run a/b &&", "execute-change-set"];
    assert!(order.map(|text| update.script.find(text).unwrap()).is_sorted());

    let others = [confirm(template, " --profile x"), delete(template, &set("Kept"), &set("Old"), " --profile x")];
    for command in others.iter().chain([&update]).map(|it| &it.script) {
        assert_eq!(command.matches("aws ").count(), command.matches(" --region eu-west-1 --profile x").count());
    }
}

#[test]
fn a_large_template_is_written_compactly_and_then_uploaded() {
    let update = |count: usize| {
        let template = json!({ "Metadata": { "List": vec![1; count] }, "Resources": { "A": { "Type": "T" } } });
        update(&stack(&template.to_string(), &[]).template, &set("A"), &set(""), "f", "r", "")
    };
    let (compact, uploaded) = (update(20_000), update(30_000));
    assert!(compact.files[0].1.len() <= 51_200 && compact.script.contains("--template-body"));
    assert!(uploaded.script.contains("--template-url") && !uploaded.script.contains("--template-body"));
    assert!(compact.needs.is_empty() && uploaded.needs[0].contains("`TEMPLATE_BUCKET`"));
}

#[test]
fn an_update_asks_about_what_a_change_set_does_not_show() {
    for (body, count) in [
        ("{Type: T, Properties: {A: '{{resolve:ssm:/image}}'}}", 1),
        ("{Type: T, Properties: {A: '{{resolve:ssm:/image:3}}'}}", 0),
        ("{Type: AWS::CloudFormation::Stack}", 1),
        ("{Type: T, Properties: {A: !Ref B}}", 1),
    ] {
        let stack = stack(&format!("Resources: {{A: {body}, B: {{Type: T}}}}"), &[]);
        let needs = update(&stack.template, &set("A"), &set("B"), "f", "r", "").needs;
        assert!(needs.len() == count && needs.iter().all(|need| need.contains("`A`")), "{body}: {needs:?}");
    }
}

/// Checks a change set that is ready and empty, except for these fields.
#[track_caller]
fn assert_surprise(fields: Json, wanted: Option<Surprise<'_>>) {
    let mut document =
        json!({ "ChangeSetId": "arn", "Status": "CREATE_COMPLETE", "ExecutionStatus": "AVAILABLE", "Changes": [] });
    document.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let change_set = ChangeSet::read(document.to_string().as_bytes()).unwrap();
    assert_eq!(change_set.surprises(&set("Deleted"), &set("Forgotten")), Vec::from_iter(wanted), "{fields}");
}

#[test]
fn a_change_set_passes_only_with_the_changes_that_are_expected() {
    let modify = |replacement: &str, attribute: &str, name: Option<&str>, recreation: &str| {
        let target = json!({ "Attribute": attribute, "Name": name, "RequiresRecreation": recreation });
        json!({
            "Action": "Modify", "LogicalResourceId": "Server", "Replacement": replacement,
            "Scope": ["UpdateReplacePolicy", attribute], "Details": [{ "Target": target }],
        })
    };
    let remove = |name: &str, policy| json!({ "Action": "Remove", "LogicalResourceId": name, "PolicyAction": policy });
    let bare = |action: &str| json!({ "Action": action, "LogicalResourceId": "X", "Replacement": "False" });
    let updates = |property| Some(Surprise::Update("Server", vec![property]));
    for (change, wanted) in [
        (modify("False", "DeletionPolicy", None, "Never"), None),
        (modify("True", "Properties", Some("ImageId"), "Always"), Some(Surprise::Replace("Server", vec!["ImageId"]))),
        (
            modify("Conditional", "Properties", Some("A"), "Conditionally"),
            Some(Surprise::MayReplace("Server", vec!["A"])),
        ),
        (modify("False", "Properties", Some("UserData"), "Never"), updates("UserData")),
        (modify("False", "Properties", None, "Never"), updates("Properties")),
        (modify("False", "Properties", Some("DeletionPolicy"), "Never"), updates("Properties")),
        (modify("False", "Metadata", None, "Never"), updates("Metadata")),
        (remove("Deleted", Some("Delete")), None),
        (remove("Forgotten", Some("Retain")), None),
        (remove("Forgotten", Some("Snapshot")), Some(Surprise::Delete("Forgotten"))),
        (remove("Forgotten", None), Some(Surprise::Delete("Forgotten"))),
        (remove("Orders", Some("Retain")), Some(Surprise::Forget("Orders"))),
        (bare("Modify"), Some(Surprise::Update("X", Vec::new()))),
        (bare("Add"), Some(Surprise::Create("X"))),
        (bare("Dynamic"), Some(Surprise::UnknownAction("X"))),
    ] {
        assert_surprise(json!({ "Changes": [{ "ResourceChange": change }] }), wanted);
    }
}

#[test]
fn a_change_set_must_be_complete_and_ready_or_else_empty() {
    let empty = "The submitted information didn't contain changes. Submit different information.";
    assert_surprise(json!({ "Status": "FAILED", "StatusReason": empty, "NextToken": null }), None);
    for (fields, wanted) in [
        (json!({ "Status": "FAILED", "StatusReason": "Access denied" }), Surprise::Failed { reason: "Access denied" }),
        (json!({ "Status": "CREATE_IN_PROGRESS" }), Surprise::NotReady { status: "CREATE_IN_PROGRESS" }),
        (json!({ "ExecutionStatus": "OBSOLETE" }), Surprise::NotExecutable { status: "OBSOLETE" }),
        (json!({ "NextToken": "more" }), Surprise::Truncated),
        (json!({ "Changes": null }), Surprise::ChangesNotListed),
        (json!({ "Changes": [{}] }), Surprise::NotOfResource),
    ] {
        assert_surprise(fields, Some(wanted));
    }
    for other in ["", "[]", r#"{"format_version": "1.2", "resource_changes": []}"#] {
        assert!(ChangeSet::read(other.as_bytes()).is_none());
    }
}

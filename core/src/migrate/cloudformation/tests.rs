use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::table::ROWS;
use super::*;
use crate::config::Mode;
use crate::schema::{Fields, Schemas};
use crate::source::MemoryWorkspace;

const STACK: &str = "arn:aws:cloudformation:eu-west-1:123456789012:stack/legacy/7c1e";

fn read(template: &str, listing: Option<Json>) -> Result<Template, Diagnostic> {
    let files = [("template", template.to_owned()), ("listing", listing.clone().unwrap_or_default().to_string())];
    Template::read(&MemoryWorkspace::from_iter(files), "template", listing.map(|_| "listing"))
}

fn row(logical_id: &str, own_type: &str, physical_id: &str) -> Json {
    json!({
        "StackId": STACK, "LogicalResourceId": logical_id, "PhysicalResourceId": physical_id,
        "ResourceType": own_type, "ResourceStatus": "CREATE_COMPLETE",
    })
}

/// A stack of the resources that have no condition, with these physical IDs or else made-up ones.
fn stack(template: &str, ids: &[(&str, &str)]) -> Template {
    let unlisted = read(template, None).unwrap();
    let rows = unlisted.declared().filter(|(_, body)| body.get("Condition").is_none()).map(|(name, body)| {
        let id = ids.iter().find(|it| it.0 == name).map_or(format!("id-of-{name}"), |it| it.1.to_owned());
        row(name, type_of(body), &id)
    });
    read(template, Some(json!({ "StackResources": Vec::from_iter(rows) }))).unwrap()
}

fn resource(template: &Template, logical_id: &str) -> StackResource {
    template.resources().into_iter().find(|it| it.logical_id == logical_id).unwrap()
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
    assert_eq!((template.region(), template.account()), (Some("eu-west-1"), Some("123456789012")));
    assert_eq!(template.obstacles(), [""; 0]);
}

#[test]
fn a_template_that_differs_from_its_listing_stops_the_plan() {
    let template = "Resources: {A: {Type: AWS::S3::Bucket}, B: {Type: AWS::S3::Bucket}}";
    let [a, b] = ["A", "B"].map(|name| row(name, "AWS::S3::Bucket", name));
    let mut busy = b.clone();
    busy["ResourceStatus"] = "UPDATE_IN_PROGRESS".into();
    let hundred = Vec::from_iter((0..98).map(|it| row(&format!("R{it}"), "T", "")).chain([a.clone(), b.clone()]));
    for (listing, wanted) in [
        (None, "What the stack holds is not known."),
        (Some(json!({ "StackResources": [a, b, row("Orders", "T", "o")] })), "The stack has `Orders`, which the"),
        (Some(json!({ "StackResources": [a] })), "The template has `B`, which the stack lacks."),
        (Some(json!({ "StackResources": [a, row("B", "T", "b")] })), "The template and the stack differ in the type"),
        (Some(json!({ "StackResources": [a, busy] })), "The last operation on `B`"),
        (Some(json!({ "StackResources": hundred })), "The listing of the stack may be cut short."),
        (Some(json!({ "StackResourceSummaries": [a], "NextToken": "x" })), "The listing of the stack may be cut"),
        (Some(json!({ "StackResourceSummaries": hundred })), "The stack has `R0`"),
    ] {
        let obstacles = read(template, listing).unwrap().obstacles();
        assert!(obstacles[0].starts_with(wanted), "{obstacles:?}");
    }
}

#[test]
fn a_template_that_cannot_be_resolved_is_refused() {
    let included = "Resources: {A: {Type: T, Properties: {Fn::Transform: {Name: AWS::Include}}}}";
    assert!(read(included, None).is_err_and(|it| it.message.contains("Fn::Transform")));
    let doubling =
        (0..25).fold(json!("x".repeat(4096)), |inner, _| json!({ "Fn::Sub": ["${a}${a}${a}", { "a": inner }] }));
    let template = json!({ "Resources": { "A": { "Type": "T", "Properties": { "B": doubling } } } });
    assert!(read(&template.to_string(), None).is_err_and(|it| it.message.contains("too many functions")));
}

#[test]
fn needs_are_found_by_function_by_id_and_by_name() {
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
    let needs = |logical_id| json!(resource(&template, logical_id).needs);
    assert_eq!(needs("Role"), json!([]));
    assert_eq!(needs("Function"), json!([["Role", null]]));
    assert_eq!(needs("Rule"), json!([["Group", "security_group_id"], ["Role", "depends_on"]]));
    assert_eq!(needs("Permission"), json!([["Function", "function_name"], ["Logs", null]]));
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
        assert_eq!(json!(template.touching(&set(staying))), wanted, "{staying}");
    }
}

#[test]
fn types_that_may_be_twins_are_told_from_those_that_cannot() {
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
        assert_eq!(may_be(own_type, type_name), wanted, "{own_type} and {type_name}");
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
    let update = template.update(&set("Kept"), &set("Old"), "my folder", "a/b", " --profile x");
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
    assert!(order.map(|text| update.command.find(text).unwrap()).is_sorted());

    let others = [template.confirm(" --profile x"), template.delete(&set("Kept"), &set("Old"), " --profile x")];
    for command in others.iter().chain([&update]).map(|it| &it.command) {
        assert_eq!(command.matches("aws ").count(), command.matches(" --region eu-west-1 --profile x").count());
    }
}

#[test]
fn a_large_template_is_written_compactly_and_then_uploaded() {
    let update = |count: usize| {
        let template = json!({ "Metadata": { "List": vec![1; count] }, "Resources": { "A": { "Type": "T" } } });
        stack(&template.to_string(), &[]).update(&set("A"), &set(""), "f", "r", "")
    };
    let (compact, uploaded) = (update(20_000), update(30_000));
    assert!(compact.files[0].1.len() <= 51_200 && compact.command.contains("--template-body"));
    assert!(uploaded.command.contains("--template-url") && !uploaded.command.contains("--template-body"));
    assert!(compact.needs.is_empty() && uploaded.needs[0].starts_with("Set `TEMPLATE_BUCKET`"));
}

#[test]
fn an_update_asks_about_what_a_change_set_does_not_show() {
    for (body, wanted) in [
        ("{Type: T, Properties: {A: '{{resolve:ssm:/image}}'}}", Some("A dynamic reference in `A`")),
        ("{Type: T, Properties: {A: '{{resolve:ssm:/image:3}}'}}", None),
        ("{Type: AWS::CloudFormation::Stack}", Some("Every update of the stack")),
        ("{Type: T, Properties: {A: !Ref B}}", Some("The stack cannot keep `A`")),
    ] {
        let template = stack(&format!("Resources: {{A: {body}, B: {{Type: T}}}}"), &[]);
        let needs = template.update(&set("A"), &set("B"), "f", "r", "").needs;
        assert!(wanted.map_or(needs.is_empty(), |it| needs[0].starts_with(it)), "{needs:?}");
    }
}

fn surprises(fields: Json) -> Vec<String> {
    let mut document =
        json!({ "ChangeSetId": "arn", "Status": "CREATE_COMPLETE", "ExecutionStatus": "AVAILABLE", "Changes": [] });
    document.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    verify_change_set(&read_change_set(document.to_string().as_bytes()).unwrap(), &set("Deleted"), &set("Forgotten")).0
}

#[test]
fn a_change_set_passes_only_with_the_changes_that_were_announced() {
    let modify = |replacement: &str, attribute: &str, name: Option<&str>, recreation: &str| {
        let target = json!({ "Attribute": attribute, "Name": name, "RequiresRecreation": recreation });
        json!({
            "Action": "Modify", "LogicalResourceId": "Server", "Replacement": replacement,
            "Scope": ["UpdateReplacePolicy", attribute], "Details": [{ "Target": target }],
        })
    };
    let remove = |name: &str, policy| json!({ "Action": "Remove", "LogicalResourceId": name, "PolicyAction": policy });
    let bare = |action: &str| json!({ "Action": action, "LogicalResourceId": "X", "Replacement": "False" });
    for (change, wanted) in [
        (modify("False", "DeletionPolicy", None, "Never"), ""),
        (modify("True", "Properties", Some("ImageId"), "Always"), "It would replace `Server`, because of `ImageId`."),
        (modify("Conditional", "Properties", Some("A"), "Conditionally"), "It may replace `Server`, because of `A`."),
        (modify("False", "Properties", Some("UserData"), "Never"), "It would change `UserData` of `Server`."),
        (modify("False", "Properties", None, "Never"), "It would change `Properties` of `Server`."),
        (modify("False", "Properties", Some("DeletionPolicy"), "Never"), "It would change `Properties` of `Server`."),
        (modify("False", "Metadata", None, "Never"), "It would change `Metadata` of `Server`."),
        (remove("Deleted", Some("Delete")), ""),
        (remove("Forgotten", Some("Retain")), ""),
        (remove("Forgotten", Some("Snapshot")), "It would delete `Forgotten`."),
        (remove("Forgotten", None), "It would delete `Forgotten`."),
        (remove("Orders", Some("Retain")), "It would take `Orders` out of the stack."),
        (bare("Modify"), "It would update `X`, and does not say how."),
        (bare("Add"), "It would create `X`."),
        (bare("Dynamic"), "It does not say what it would do to `X`."),
    ] {
        assert_eq!(surprises(json!({ "Changes": [{ "ResourceChange": change }] })).concat(), wanted);
    }
}

#[test]
fn a_change_set_must_be_whole_and_ready_or_else_empty() {
    let empty = "The submitted information didn't contain changes. Submit different information.";
    assert_eq!(surprises(json!({ "Status": "FAILED", "StatusReason": empty, "NextToken": null })), [""; 0]);
    for fields in [
        json!({ "Status": "FAILED", "StatusReason": "Access denied" }),
        json!({ "Status": "CREATE_IN_PROGRESS" }),
        json!({ "ExecutionStatus": "OBSOLETE" }),
        json!({ "NextToken": "more" }),
        json!({ "Changes": null }),
        json!({ "Changes": [{}] }),
    ] {
        assert_eq!(surprises(fields.clone()).len(), 1, "{fields}");
    }
    for other in ["", "[]", r#"{"format_version": "1.2", "resource_changes": []}"#] {
        assert_eq!(read_change_set(other.as_bytes()), None);
    }
}

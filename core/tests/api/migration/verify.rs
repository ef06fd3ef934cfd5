//! `verify` refuses every operation that a step does not expect.

use serde_json::{Value, json};
use twinform_core::internals::migrate::{Verdict, read_verdicts, verify};
use twinform_core::internals::source::MemoryWorkspace;

use super::{Case, NONE, cases, outlines, resource};

/// What `verify` reads of a `plan.json` of version 1. Every later release must read it too.
const PLAN: &str = r#"{"version": 1, "in_place": [], "blue_green": [{"rollback": [], "steps": [{"run": "a", "expected": [
    {"operation": "import", "address": "t.shared", "is_optional": false},
    {"operation": "create", "address": "t.own[0]", "is_optional": false},
    {"operation": "update", "address": "module.m", "is_optional": true}]}]}]}"#;

fn change(address: &str, actions: &[&str]) -> Value {
    json!({ "address": address, "mode": "managed", "change": { "actions": actions, "replace_paths": [["name"]] } })
}

fn surprises(shared: &[&str], others: &[Value], resumes: bool) -> Vec<String> {
    let mut imported = change("t.shared", shared);
    imported["change"]["importing"] = json!({ "id": "a" });
    let changes = json!([&[imported], others].concat());
    let shown = format!(r#"{{"format_version": "1.2", "planned_values": {{}}, "resource_changes": {changes}}}"#);
    outlines(verify(PLAN, "a", &MemoryWorkspace::from_iter([("plan", shown)]), "plan", resumes).unwrap().surprises)
}

#[test]
fn the_expected_plan_passes_with_or_without_what_is_optional() {
    let own = change("t.own[0]", &["create"]);
    assert!(surprises(&["no-op"], std::slice::from_ref(&own), false).is_empty());
    assert!(surprises(&["no-op"], &[own, change("module.m[\"a\"].t.b[1]", &["update"])], false).is_empty());
}

#[test]
fn every_other_action_is_a_surprise_and_the_gravest_comes_first() {
    let others =
        [change("t.own[1]", &["create"]), change("module.m2.t.b", &["update"]), change("module.m.t.b", &["delete"])];
    // The last one is the operation that the plan lacks.
    let expected =
        ["delete module.m.t.b", "replace t.shared name", "update module.m2.t.b", "create t.own[1]", "create t.own[0]"];
    assert_eq!(surprises(&["delete", "create"], &others, false), expected);
    assert_eq!(surprises(&["delete", "create"], &others, true), expected[..4]);
}

/// The surprises in a plan that has only this change of this resource, whose configuration sets `configured`.
fn of_change(plan: &str, run: &str, address: &str, change: Value, configured: &[&str]) -> Vec<String> {
    let expressions = Value::from_iter(configured.iter().map(|name| (*name, json!({}))));
    let (type_name, name) = address.split_once('.').unwrap();
    let block = json!({ "mode": "managed", "type": type_name, "name": name, "expressions": expressions });
    let shown = json!({
        "format_version": "1.2", "planned_values": {},
        "resource_changes": [{ "address": address, "mode": "managed", "change": change }],
        "configuration": { "root_module": { "resources": [block] } },
    });
    let workspace = MemoryWorkspace::from_iter([("plan", shown.to_string())]);
    outlines(verify(plan, run, &workspace, "plan", false).unwrap().surprises)
}

#[test]
fn an_update_may_change_only_the_announced_attributes_and_what_the_provider_works_out() {
    let database = |size: &str| {
        resource("aws_db_instance.a", &format!("instance_class = \"{size}\"; tags = {{ a = \"{size}\" }}"))
    };
    let plan = Case::of(&database("small"), &database("large")).plan().0.plan.json();
    let surprises = |name: &str, new: Option<&str>| {
        let mut change = json!({
            "actions": ["update"], "before": { "instance_class": "small", name: "old" },
            "after": { "instance_class": "large" }, "after_unknown": { name: new.is_none() },
        });
        new.into_iter().for_each(|new| change["after"][name] = new.into());
        of_change(&plan, "in-place-02-adopt/green", "aws_db_instance.a", change, &["instance_class", "password"])
    };
    assert_eq!(surprises("engine_version", Some("old")), NONE);
    assert_eq!(surprises("tags_all", Some("new")), NONE);
    assert_eq!(surprises("status", None), NONE);
    for (name, new) in [("engine_version", Some("new")), ("password", Some("hunter2")), ("password", None)] {
        assert_eq!(surprises(name, new), [format!("update aws_db_instance.a {name}")]);
    }
    let replaced = json!({ "actions": ["create", "delete"], "replace_paths": [["instance_class"]] });
    assert_eq!(
        of_change(&plan, "in-place-02-adopt/green", "aws_db_instance.a", replaced, &[]),
        ["replace aws_db_instance.a instance_class"]
    );
}

#[test]
fn an_import_may_set_what_it_could_not_read_and_change_nothing_else() {
    let plan = cases::load("s3-object-new-type").plan().0.plan.json();
    let surprises = |before: Value| {
        let change = json!({
            "actions": ["update"], "importing": { "id": "a" }, "before": { "content": before }, "after": { "content": "hello" },
        });
        let found = of_change(&plan, "in-place-02-adopt/green", "aws_s3_object.index", change, &["content"]);
        Vec::from_iter(found.into_iter().filter(|it| it.contains("aws_s3_object.index")))
    };
    assert_eq!(surprises(Value::Null), NONE);
    assert_eq!(surprises(json!("other")), ["update aws_s3_object.index content"]);
}

/// Twinform 0.1 wrote these files for the case `backup-not-awaited`, before an update named its attributes.
#[test]
fn a_plan_and_verdicts_of_the_first_release_still_work() {
    let plan = include_str!("../../../../tests/migrations/version-1/plan.json");
    let surprises =
        |run: &str, table: &str, change| of_change(plan, run, &format!("aws_dynamodb_table.{table}"), change, &[]);
    let import = json!({ "actions": ["no-op"], "importing": { "id": "carts" } });
    let update = json!({ "actions": ["update"], "before": { "any": 1 }, "after": { "any": 2 } });
    assert_eq!(surprises("02-build-green/green", "carts", import), NONE);
    assert_eq!(surprises("06-retire-compute/green", "carts", update), NONE);
    assert_eq!(surprises("07-retire-data/blue", "sessions", json!({ "actions": ["delete"] })), NONE);
    assert_eq!(
        surprises("07-retire-data/blue", "carts", json!({ "actions": ["delete"] })),
        ["delete aws_dynamodb_table.carts", "delete aws_dynamodb_table.sessions"]
    );

    let mut case = cases::load("backup-not-awaited");
    case.options.verdicts =
        read_verdicts(include_bytes!("../../../../tests/migrations/version-1/verdicts.json")).unwrap();
    assert_eq!(case.plan().decision("aws_dynamodb_table.sessions").verdict, Verdict::Retire);
}

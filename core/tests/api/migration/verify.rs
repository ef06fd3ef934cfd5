use serde_json::{Value, json};
use twinform_core::migrate::verify;
use twinform_core::source::MemoryWorkspace;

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
    verify(PLAN, "a", &MemoryWorkspace::from_iter([("plan", shown)]), "plan", resumes).unwrap().surprises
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
    let expected = [
        "It would delete `module.m.t.b`.",
        "It would replace `t.shared`, because of `name`.",
        "It would update `module.m2.t.b`.",
        "It would create `t.own[1]`.",
        "It would not create `t.own[0]`.",
    ];
    assert_eq!(surprises(&["delete", "create"], &others, false), expected);
    assert_eq!(surprises(&["delete", "create"], &others, true), expected[..4]);
}

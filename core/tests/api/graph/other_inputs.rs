//! The graphs of states, plans, components and units. The conformance suite reads real files of these kinds.

use serde_json::json;
use twinform_core::internals::graph::{Action, Graph, Memory, Settings, View};
use twinform_core::internals::source::{Code, MemoryWorkspace};

use super::{inspect, picture, reports};
use crate::module::Module;
use crate::reports::{assert_one_message_per_cause, error, warning};

fn graph_of(name: &str, bytes: impl Into<Vec<u8>>) -> Graph {
    Graph::of_other(&MemoryWorkspace::from_iter([(name, bytes)]), name).unwrap()
}

fn plan() -> String {
    let change = |address: &str, actions: &[&str]| json!({ "address": address, "change": { "actions": actions } });
    let drift = json!({ "address": "module.db.t.kept", "change": {
        "actions": ["update"],
        "before": { "size": 1, "tags": { "Owner": "a" }, "secrets": { "hunter2": 1 }, "list": null },
        "after": { "size": 1, "tags": { "Owner": "b" }, "secrets": { "hunter3": 1 }, "list": [] },
        "before_sensitive": { "secrets": true },
        "after_sensitive": { "secrets": true },
    }});
    let changes = [
        change("module.db.t.kept", &["no-op"]),
        change("module.db.t.a[0]", &["create"]),
        change("module.db.t.a[1]", &["create"]),
        change("module.db.t.b", &["create", "delete"]),
    ];
    let rest = json!({ "planned_values": {}, "resource_changes": changes, "resource_drift": [drift] }).to_string();
    format!(r#"{{"format_version":"1.2","terraform_version":"1.9.0",{}"#, &rest[1..])
}

#[test]
fn drift_lists_the_attributes_but_not_the_keys_of_a_sensitive_one() {
    let (_, change) = inspect(&graph_of("plan.json", plan()), "module.db.t.kept").instances.unwrap().remove(0);
    assert_eq!((change.action, change.drift), (None, Some(Action::Update)));
    assert_eq!(change.drifted, ["secrets", "tags.Owner"]);
}

#[test]
fn a_folded_module_sums_up_its_actions() {
    let folded = picture(graph_of("plan.json", plan()), &View { folds_all: true, ..View::default() });
    assert!(folded.dot().contains("module.db +2 ±1 drift"), "{}", folded.dot());
    assert!(folded.svg(&mut Memory::default()).contains("class=\"node module replace\""));
}

#[test]
fn the_plan_of_another_stack_gets_a_warning() {
    let is_warned = |module: &str| {
        let text = format!("module \"{module}\" {{\n  source = \"a/b/c\"\n}}");
        let settings = Settings { record: Some("plan.json".to_owned()), ..Settings::default() };
        let graph = Module::of(&[("main.tf", &text), ("plan.json", &plan())]).graph_with(&settings);
        assert!(graph.is_plan);
        reports(&graph).has(&warning(Code::StateOrPlanMismatch).with("plan.json").with_numbers(&[1]))
    };
    assert_eq!([is_warned("db"), is_warned("cache")], [false, true]);
}

#[test]
fn a_plan_that_powershell_saved_is_read() {
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(plan().encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert!(graph_of("plan.json", utf16).is_plan);
}

#[test]
fn each_reason_why_a_state_cannot_be_read_has_its_own_message() {
    let cases = [
        ("empty", "", &[][..]),
        ("cut short", r#"{"version": 4, "resources": [{"#, &[]),
        ("old version", r#"{"version": 3}"#, &[3, 4]),
        ("encrypted", r#"{"serial": 1, "encrypted_data": "a"}"#, &[]),
        ("other JSON, at this line and column", r#"{"version": "hunter2"}"#, &[1, 21]),
        ("no address", r#"{"format_version": "1.0", "values": {"root_module": {"resources": [{}]}}}"#, &[]),
    ];
    assert_one_message_per_cause(&cases.map(|(cause, text, numbers)| {
        let mut reports = reports(&graph_of("a.tfstate", text));
        reports.assert_are(&[error(Code::InvalidStateOrPlan).with("a.tfstate").with_numbers(numbers)]);
        assert!(!format!("{reports:?}").contains("hunter"), "{reports:?}");
        (cause, reports.0.remove(0).message)
    }));
}

#[test]
fn components_depend_by_reference_through_local_values_and_by_depends_on() {
    let graph = graph_of(
        "main.tfcomponent.hcl",
        r#"
        component "net" { source = "./net" }
        locals { subnet = component.net.subnet }
        component "db" {
          for_each = toset(["a"])
          inputs   = { subnet = local.subnet }
        }
        component "app" { depends_on = [component.db, component.gone] }"#,
    );
    assert_eq!(inspect(&graph, "component.app").needs, ["component.net", "component.db"]);
    reports(&graph).assert_are(&[error(Code::UndeclaredStackReference).with("component.gone")]);
}

#[test]
fn a_terragrunt_stack_has_its_units_before_it_is_generated() {
    let stack = r#"
        unit "vpc" {
          source = "../units/vpc"
          path   = "vpc"
        }
        unit "app" {
          source = "../units/app"
          path   = "app"
          values = { vpc = "../vpc" }
        }"#;
    let workspace = MemoryWorkspace::from_iter([
        ("live/terragrunt.stack.hcl", stack),
        ("units/vpc/terragrunt.hcl", ""),
        ("units/app/terragrunt.hcl", "dependency \"vpc\" { config_path = values.vpc }"),
    ]);
    let graph = Graph::of_other(&workspace, "live").unwrap();
    assert_eq!(inspect(&graph, ".terragrunt-stack/app").needs, [".terragrunt-stack/vpc"]);
}

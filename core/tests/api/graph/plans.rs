//! The operations of a plan, and their order. The conformance suite compares that order with a real apply.

use serde_json::{Value, json};
use twinform_core::internals::graph::{DEFAULT_PARALLELISM, Graph, Memory, Settings, View};
use twinform_core::internals::source::{Code, MemoryWorkspace};

use super::{picture, reports, resources};
use crate::module::Module;
use crate::reports::warning;

fn change(name: &str, actions: &[&str]) -> Value {
    json!({ "address": format!("t.{name}"), "change": { "actions": actions } })
}

/// `needs` are the dependencies that the prior state records.
fn plan(changes: &[Value], needs: &[(&str, &[&str])]) -> String {
    let recorded = needs.iter().map(|(name, needed)| json!({ "address": format!("t.{name}"), "depends_on": needed }));
    let prior = json!({ "values": { "root_module": { "resources": Vec::from_iter(recorded) } } });
    let plan = json!({ "planned_values": {}, "prior_state": prior, "resource_changes": changes }).to_string();
    format!(r#"{{"format_version":"1.2","terraform_version":"1.9.0",{}"#, &plan[1..])
}

fn graph_of_plan(plan: &str) -> Graph {
    Graph::of_other(&MemoryWorkspace::from_iter([("plan.json", plan)]), "plan.json").unwrap()
}

fn graph_with_plan(stack: &str, plan: &str) -> Graph {
    let settings = Settings { record: Some("plan.json".to_owned()), ..Settings::default() };
    Module::of(&[("main.tf", resources(stack).as_str()), ("plan.json", plan)]).graph_with(&settings)
}

fn waves(graph: &Graph) -> Vec<String> {
    let order = graph.order(DEFAULT_PARALLELISM);
    let waves = order.apply.iter().zip(&order.operations).map(|(steps, operations)| {
        let steps = steps
            .iter()
            .zip(operations)
            .map(|(step, actions)| format!("{} {}", actions.join("+"), graph.step_address(*step)));
        Vec::from_iter(steps).join(", ")
    });
    waves.collect()
}

#[test]
fn a_destroy_plan_deletes_dependents_first() {
    let plan = plan(&["a", "b", "c"].map(|name| change(name, &["delete"])), &[("b", &["t.a"]), ("c", &["t.a", "t.b"])]);
    for graph in [graph_of_plan(&plan), graph_with_plan("a; b: a; c: b", &plan)] {
        assert_eq!(waves(&graph), ["delete t.c", "delete t.b", "delete t.a"]);
        assert_eq!(graph.order(DEFAULT_PARALLELISM).longest_chain.len(), 3);
    }
}

#[test]
fn a_replacement_is_a_delete_and_a_create() {
    let changes = [change("a", &["delete", "create"]), change("b", &["delete", "create"]), change("gone", &["delete"])];
    let graph = graph_with_plan("a; b: a", &plan(&changes, &[("b", &["t.a"]), ("gone", &["t.a", "t.b"])]));
    assert_eq!(waves(&graph), ["delete t.gone", "delete t.b", "delete t.a", "create t.a", "create t.b"]);

    let changes = [change("a", &["create", "delete"]), change("b", &["update"])];
    assert_eq!(
        waves(&graph_with_plan("a; b: a", &plan(&changes, &[("b", &["t.a"])]))),
        ["create t.a", "update t.b", "delete t.a"]
    );
}

#[test]
fn a_dependency_that_only_the_state_has_orders_a_delete() {
    let plan = plan(&[change("gone", &["delete"]), change("a", &["update"])], &[("a", &["t.gone"])]);
    assert_eq!(waves(&graph_with_plan("a", &plan)), ["delete t.gone", "update t.a"]);
}

#[test]
fn imports_moves_and_deposed_objects_are_marked_and_ordered() {
    let changes = [
        json!({ "address": "t.a", "change": { "actions": ["update"], "importing": { "id": "hunter" } } }),
        json!({ "address": "t.b", "previous_address": "t.old[0]", "change": { "actions": ["no-op"] } }),
        json!({ "address": "t.c", "deposed": "1", "change": { "actions": ["delete"] } }),
        change("c", &["no-op"]),
        change("d", &["forget"]),
    ];
    let graph = graph_of_plan(&plan(&changes, &[]));
    assert_eq!(waves(&graph), ["import+update t.a, move t.b, delete t.c, forget t.d"]);
    let picture = picture(graph, &View::default());
    let (svg, json) = (picture.svg(&mut Memory::default()), picture.json(DEFAULT_PARALLELISM, &str::to_owned));
    assert!(svg.contains(">import</tspan>") && svg.contains("class=\"node move\""), "{svg}");
    assert!(picture.dot().contains("a ~ import") && picture.mermaid().contains("b move"));
    assert!(
        json.contains("\"import\": true") && json.contains("\"moved_from\": \"t.old[0]\"") && !json.contains("hunter")
    );
}

#[test]
fn a_secret_key_is_hidden_in_the_address_that_is_moved_from() {
    let values = json!({ "actions": ["no-op"], "before": { "a": "hunter" }, "before_sensitive": { "a": true } });
    let plan = plan(&[json!({ "address": "t.a", "previous_address": "t.a[\"hunter\"]", "change": values })], &[]);
    let json = |show_keys| {
        picture(graph_of_plan(&plan), &View { show_keys, ..View::default() }).json(DEFAULT_PARALLELISM, &str::to_owned)
    };
    assert_eq!([false, true].map(|shows| json(shows).contains("hunter")), [false, true]);
}

#[test]
fn only_the_resources_that_a_plan_keeps_must_be_in_the_configuration() {
    let actions = |action| ["a", "x", "y"].map(|name| change(name, if name == "a" { &["update"] } else { action }));
    reports(&graph_with_plan("a", &plan(&actions(&["delete"]), &[]))).assert_are(&[]);
    let mismatch = warning(Code::StateOrPlanMismatch).with("plan.json").with_numbers(&[2, 3]);
    reports(&graph_with_plan("a", &plan(&actions(&["no-op"]), &[]))).assert_are(&[mismatch]);
}

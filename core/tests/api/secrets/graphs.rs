//! Which values and instance keys a graph hides.

use serde_json::{Value, json};
use twinform_core::internals::ModuleTree;
use twinform_core::internals::check::{Files, check};
use twinform_core::internals::graph::{DEFAULT_PARALLELISM, Graph, Memory, Picture, Settings, View};
use twinform_core::internals::source::{MemoryWorkspace, Severity};

use super::{CHILD, SECRET_PLACES, module};

/// The graph in every format, with every kind of node.
fn shown(graph: Graph) -> String {
    let picture = Picture::new(graph.into(), &View { instances: true, values: true, ..View::default() });
    let json = picture.json(DEFAULT_PARALLELISM, &str::to_owned);
    [json, picture.dot(), picture.mermaid(), picture.svg(&mut Memory::default())].concat()
}

fn value(graph: &Graph, address: &str) -> Option<String> {
    graph[graph.find(address).unwrap()].value.clone()
}

/// Each edge between the instances of resources.
fn edges(graph: Graph, show_keys: bool) -> Vec<String> {
    let picture = Picture::new(graph.into(), &View { instances: true, show_keys, ..View::default() });
    let json: Value = serde_json::from_str(&picture.json(DEFAULT_PARALLELISM, &str::to_owned)).unwrap();
    let ends =
        json["edges"].as_array().unwrap().iter().map(|edge| ["from", "to"].map(|end| edge[end].as_str().unwrap()));
    ends.filter(|[_, to]| to.starts_with("t.")).map(|ends| ends.join(" ")).collect()
}

#[test]
fn a_value_that_flows_into_a_secret_argument_is_hidden_with_all_that_is_derived_from_it() {
    for place in SECRET_PLACES {
        let way = r#"variable "v" { default = "hunter" }; locals { l = var.v }; output "o" { value = [var.v] }; "#;
        let graph = module(&[("main.tf", &(way.to_owned() + &place.replace('@', "local.l"))), CHILD]).graph();
        assert!(graph.find("var.v").is_some() && !shown(graph).contains("hunter"), "{place}");
    }
}

#[test]
fn a_given_value_is_hidden_and_a_literal_that_it_selects_is_not() {
    let stack = r#"variable "a" {}; variable "b" {}; variable "c" {}; variable "d" {}; variable "plain" { default = "x" }
        locals {; made = "${var.a}${var.b}"; size = var.c == "hunter" ? "large" : "small"; }"#;
    let files = [("main.tf", stack), ("terraform.tfvars", r#"a = "hunter""#), ("b.auto.tfvars.json", r#"{"b": 7}"#)];
    let settings = Settings {
        variable_files: vec!["other".to_owned()],
        variables: vec![("c".to_owned(), "hunter".to_owned())],
        ..Settings::default()
    };
    let graph = module(&[&files[..], &[("other", r#"d = ["hunter"]"#)]].concat()).graph_with(&settings);
    let values = ["var.b", "var.plain", "local.size"].map(|address| value(&graph, address));
    assert_eq!(values, [None, Some("\"x\"".to_owned()), Some("\"large\"".to_owned())]);
    assert!(!shown(graph).contains("hunter"));
}

#[test]
fn a_secret_inside_a_value_is_hidden_with_all_that_is_taken_from_it() {
    for stack in [
        r#"variable "a" { default = { password = "hunter" } }; output "b" { value = var.a.password }"#,
        r#"variable "a" { default = { password = 4711 } }; output "b" { value = values(var.a) }"#,
        r#"locals { a = { db = { pwd = 4711 } } }; output "b" { value = local.a.db.pwd + 0 }"#,
        r#"variable "a" {; type = object({ password = optional(string, "hunter") }); default = {}; }; output "b" { value = values(var.a) }"#,
        r#"variable "a" { default = "postgres://app:hunter@db" }; output "b" { value = split("@", var.a)[0] }"#,
        r#"locals { a = { "https://app:hunter@db" = 1 } }"#,
        r#"locals {; a = jsondecode("{\"password\": \"hunter\"}"); b = values(local.a); }"#,
        r#"locals {; a = jsondecode(file("a.json")); b = local.a.token; c = lookup(local.a, "token"); }"#,
        r#"variable "a" {; sensitive = true; default = { hunter = 1 }; }; output "b" { value = nonsensitive(keys(var.a)) }"#,
        r#"variable "a" { default = { dbPass = "hunter" } }; resource "t" "b" { for_each = toset(values(var.a)) }"#,
    ] {
        let text = shown(module(&[("main.tf", stack), ("a.json", r#"{"token": "hunter", "password": 4711}"#)]).graph());
        assert!(text.contains(".a\"") && !text.contains("hunter") && !text.contains("4711"), "{stack}\n{text}");
    }
}

const CHAIN: &str = r#"variable "names" { type = set(string) }
    resource "t" "a" { for_each = var.names }
    resource "t" "b" {; for_each = var.names; id = t.a[each.key].id; }"#;

#[test]
fn given_keys_are_numbered_alike_in_every_block_unless_they_are_asked_for() {
    let graph = module(&[("main.tf", CHAIN), ("terraform.tfvars", r#"names = ["hunter1", "hunter2"]"#)]).graph();
    let pairs = |keys: [&str; 2]| keys.map(|key| format!("t.b[\"{key}\"] t.a[\"{key}\"]"));
    assert_eq!(edges(graph.clone(), false), pairs(["(sensitive 1)", "(sensitive 2)"]));
    assert_eq!(edges(graph.clone(), true), pairs(["hunter1", "hunter2"]));
    assert!(!shown(graph).contains("hunter"));
}

#[test]
fn a_key_is_hidden_if_it_may_be_a_secret() {
    for stack in [
        r#"resource "aws_iot_certificate" "a" {; for_each = toset(["hunter"]); ca_pem = each.value; }"#,
        r#"resource "aws_iot_certificate" "a" {; for_each = { hunter = 1 }; ca_pem = each.key; }"#,
        r#"resource "t" "a" { for_each = toset(["postgres://app:hunter@db"]) }"#,
        r#"variable "a" {; sensitive = true; default = { hunter = 1 }; }; resource "t" "a" { for_each = var.a }"#,
        r#"variable "given" {}; module "a" {; source = "./child"; for_each = var.given; }"#,
    ] {
        let graph = module(&[("main.tf", stack), CHILD, ("terraform.tfvars", "given = { hunter = 1 }")]).graph();
        assert!(!shown(graph).contains("hunter"), "{stack}");
    }
}

#[test]
fn a_key_that_the_configuration_writes_is_shown() {
    let stack = r#"variable "size" {}
        resource "aws_iot_certificate" "a" {; for_each = { web = var.size }; ca_pem = each.value; }
        resource "t" "b" {; for_each = toset(var.size == "" ? [] : ["jobs"]); name = each.key; }"#;
    let text = shown(module(&[("main.tf", stack), ("terraform.tfvars", r#"size = "hunter""#)]).graph());
    assert!(text.contains(r#"a[\"web\"]"#) && text.contains(r#"b[\"jobs\"]"#), "{text}");
}

#[test]
fn a_key_in_a_state_or_plan_is_hidden_if_it_is_sensitive_or_given() {
    let state = |marks: Value| {
        let marked = json!({ "index_key": "hunter", "attributes": { "a": "hunter" }, "sensitive_attributes": marks });
        let resource =
            json!({ "mode": "managed", "type": "t", "name": "a", "instances": [marked, { "index_key": "web" }] });
        json!({ "version": 4, "terraform_version": "1.9.0", "resources": [resource] }).to_string()
    };
    let change = json!({ "actions": ["create"], "after": { "a": ["hunter"] }, "after_sensitive": { "a": [true] } });
    let changes =
        [json!({ "address": "t.a[\"hunter\"]", "change": change }), json!({ "address": "t.a[\"web\"]", "change": {} })];
    let plan = json!({ "format_version": "1.2", "planned_values": {}, "resource_changes": changes }).to_string();
    for record in [state(json!([[{ "type": "get_attr", "value": "a" }]])), plan] {
        let text = shown(Graph::of_other(&MemoryWorkspace::from_iter([("a.tfstate", record)]), "a.tfstate").unwrap());
        assert!(text.contains("web") && !text.contains("hunter"), "{text}");
    }

    let files = [("main.tf", CHAIN), ("terraform.tfvars", r#"names = ["hunter"]"#), ("a.tfstate", &state(json!([])))];
    let graph = module(&files).graph_with(&Settings { record: Some("a.tfstate".to_owned()), ..Settings::default() });
    let text = shown(graph);
    assert!(text.contains("(sensitive 1)") && !text.contains("hunter"), "{text}");
}

#[test]
fn the_checks_use_the_values_and_keys_that_the_graph_hides() {
    let stack = r#"variable "names" { type = set(string) }; variable "on" {}
        resource "terraform_data" "a" { for_each = var.names }
        resource "terraform_data" "b" { input = var.on ? lenght(1) : 0 }
        resource "terraform_data" "c" { input = contains(keys(terraform_data.a), "web") ? 0 : lenght(2) }"#;
    let module = module(&[("main.tf", stack), ("terraform.tfvars", r#"names = ["web"]; on = true"#)]);
    let (workspace, input) = module.read();
    let tree = ModuleTree::read(&workspace, &input, &input.stacks[0]);
    let findings = check(&tree, &module.graph(), &module.schemas(), Files::All).findings;
    let severities = Vec::from_iter(findings.iter().map(|finding| finding.diagnostic.severity));
    assert_eq!(severities, [Severity::Error, Severity::Warning], "{findings:#?}");
}

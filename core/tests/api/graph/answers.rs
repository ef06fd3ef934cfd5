//! The order of an apply and of a destroy, the dependencies of a node, and the number of instances.

use std::num::NonZeroUsize;

use twinform_core::internals::Target;
use twinform_core::internals::graph::{DEFAULT_PARALLELISM, Graph, Settings, Step, View};

use super::{graph_of, inspect, picture, resources};
use crate::module::{Module, project};

fn waves(graph: &Graph, waves: &[Vec<Step>]) -> Vec<String> {
    let names = |wave: &Vec<Step>| Vec::from_iter(wave.iter().map(|step| graph.step_address(*step))).join(" ");
    waves.iter().map(names).collect()
}

#[test]
fn an_apply_runs_in_waves_and_a_destroy_runs_in_reverse() {
    let graph = graph_of(&resources("a; b: a; c: a; d: b c; e"));
    let order = graph.order(DEFAULT_PARALLELISM);
    assert_eq!(waves(&graph, &order.apply), ["t.a t.e", "t.b t.c", "t.d"]);
    assert_eq!(waves(&graph, &order.destroy), ["t.d t.e", "t.b t.c", "t.a"]);
    assert_eq!(order.longest_chain.len(), 3);
}

#[test]
fn a_wave_holds_no_more_instances_than_the_parallelism() {
    let graph = graph_of("resource \"t\" \"a\" { count = 3 }\nresource \"t\" \"b\" { id = t.a[0].id }");
    let order = graph.order(NonZeroUsize::new(2).unwrap());
    assert_eq!(waves(&graph, &order.apply), ["t.a[0] t.a[1]", "t.a[2]", "t.b"]);
}

#[test]
fn values_and_absent_resources_affect_the_order_but_take_no_wave() {
    let graph = graph_of(
        r#"
        data "t" "a" {}
        locals { id = data.t.a.id }
        resource "t" "absent" {
          count = 0
          id    = local.id
        }
        resource "t" "b" { ids = t.absent[*].id }"#,
    );
    let order = graph.order(DEFAULT_PARALLELISM);
    assert_eq!(waves(&graph, &order.apply), ["data.t.a", "t.b"]);
    assert_eq!(waves(&graph, &order.destroy), ["t.b"]);
}

#[test]
fn a_node_knows_its_needs_its_blast_radius_and_the_lines_of_its_edges() {
    let node = inspect(&graph_of(&resources("a; b: a; c: b; d: c; e: a")), "t.c");
    assert_eq!(node.needs, ["t.a", "t.b"]);
    assert_eq!(node.blast_radius, ["t.d"]);
    let [cause] = node.outgoing.as_slice() else { panic!("{node:#?}") };
    assert_eq!((&*cause.to, &*cause.argument, cause.location.as_ref().unwrap().start.line), ("t.b", "ids", 8));
}

#[test]
fn an_instance_needs_only_the_instances_that_it_picks() {
    let graph = graph_of(
        r#"
        resource "t" "a" { count = 2 }
        resource "t" "paired" {
          count = 2
          id    = t.a[1 - count.index].id
        }
        resource "t" "all" { ids = t.a[*].id }"#,
    );
    let instances = picture(graph, &View { instances: true, ..View::default() });
    assert_eq!(inspect(instances.graph(), "t.paired[0]").needs, ["t.a[1]"]);
    assert_eq!(inspect(instances.graph(), "t.all").needs, ["t.a[0]", "t.a[1]"]);
}

#[test]
fn a_count_is_unknown_until_its_variable_is_given_and_the_last_value_wins() {
    let stack = "variable \"n\" { type = number }\nresource \"t\" \"a\" { count = var.n }";
    let count = |files: &[(&str, &str)], settings: Settings| {
        let graph = Module::of(&[files, &[("main.tf", stack)]].concat()).graph_with(&settings);
        inspect(&graph, "t.a").instances.map(|all| all.len())
    };
    let files = [("terraform.tfvars", "n = 1"), ("a.auto.tfvars.json", r#"{"n": 2}"#), ("prod.tfvars", "n = 3")];
    let prod = Settings { variable_files: vec!["prod.tfvars".to_owned()], ..Settings::default() };
    assert_eq!(count(&[], Settings::default()), None);
    assert_eq!(count(&files[..1], Settings::default()), Some(1));
    assert_eq!(count(&files, Settings::default()), Some(2));
    assert_eq!(count(&files, prod.clone()), Some(3));
    assert_eq!(count(&files, Settings { variables: vec![("n".to_owned(), "4".to_owned())], ..prod }), Some(4));
}

#[test]
fn code_has_the_graph_of_its_hcl() {
    let module = Module::of(&[("main.tf", resources("a; b: a; c: b"))]);
    for target in [Target::TypeScript, Target::Python, Target::Json] {
        let graph = module.converted(&project(target)).graph();
        assert_eq!(inspect(&graph, "t.a").blast_radius, ["t.b", "t.c"]);
    }
}

#[test]
fn a_tuple_converts_its_elements() {
    let text = "variable \"t\" {\n type = tuple([string])\n default = [1]\n}\n\
                resource \"terraform_data\" \"a\" { count = var.t[0] == \"1\" ? 2 : 0 }";
    assert!(Module::of(&[("main.tf", text)]).graph().nodes().any(|(_, node)| node.instances.len() == 2));
}

//! Bad input still gives a graph, in which the nodes with errors are marked.

use twinform_core::internals::graph::{DEFAULT_PARALLELISM, Graph, Kind, Memory, View};
use twinform_core::internals::source::Code;

use super::{graph_of, inspect, picture, reports, resources};
use crate::module::Module;
use crate::reports::{Expected, error, mentions, warning};

/// The graph must have one error, which names each step of the cycle in this order.
#[track_caller]
fn assert_cycle(graph: &Graph, steps: &[[&str; 3]]) {
    reports(graph).assert_are(&[error(Code::DependencyCycle)]);
    let mut rest = graph.diagnostics[0].message.as_str();
    for step @ [_, _, place] in steps {
        let (before, after) = rest.split_once(place).unwrap_or_else(|| panic!("no {place} in {rest}"));
        assert!(step[..2].iter().all(|data| mentions(before, data)), "no {step:?} in {rest}");
        rest = after;
    }
}

#[test]
fn a_cycle_names_its_lines_is_drawn_and_leaves_no_order() {
    let graph = graph_of(&resources("a: b; b: a; c: b"));
    assert_cycle(&graph, &[["t.b", "ids", "main.tf:2"], ["t.a", "ids", "main.tf:5"]]);
    let order = graph.order(DEFAULT_PARALLELISM);
    assert!(order.apply.is_empty() && order.destroy.is_empty() && order.longest_chain.is_empty());
    let svg = picture(graph, &View::default()).svg(&mut Memory::default());
    assert_eq!(svg.matches("class=\"edge faulty\"").count(), 2);
    assert_eq!(svg.matches("class=\"node faulty\"").count(), 2);
}

#[test]
fn two_modules_may_use_each_others_outputs_unless_their_contents_form_a_cycle() {
    let stack = |source: &str| {
        format!(
            "module \"a\" {{\n source = \"{source}\"\n x = module.b.y\n}}\nmodule \"b\" {{\n source = \"{source}\"\n x = module.a.y\n}}"
        )
    };
    let cycles = |source: &str, output: &str| {
        let inside = format!("variable \"x\" {{}}\noutput \"y\" {{ value = {output} }}");
        let graph = Module::of(&[("main.tf", stack(source)), ("m/main.tf", inside)]).graph();
        Vec::from_iter(graph.cycles.iter().map(|cycle| cycle.is_certain))
    };
    assert!(cycles("./m", "1").is_empty());
    assert_eq!(cycles("./m", "var.x"), [true]);
    assert_eq!(cycles("some/remote/module", "1"), [false]);
}

#[test]
fn a_dangling_reference_and_a_missing_module_mark_their_nodes() {
    let graph = graph_of(&(resources("a: gone; b: a") + "module \"m\" { source = \"./none\" }"));
    let message =
        |expected: Expected| reports(&graph).0.into_iter().find(|report| expected.matches(report)).unwrap().message;
    assert_eq!(inspect(&graph, "t.a").fault, Some(message(error(Code::UndeclaredResource).with("t.gone"))));
    assert_eq!(inspect(&graph, "t.a").blast_radius, ["t.b"]);
    let module = inspect(&graph, "module.m");
    assert_eq!(module.kind, Kind::RemoteModule);
    assert_eq!(module.fault, Some(message(warning(Code::MissingModule).with("./none"))));
}

#[test]
fn a_module_that_includes_itself_is_an_error() {
    let call = "module \"m\" { source = \"../m\" }";
    let graph = Module::of(&[("main.tf", "module \"m\" { source = \"./m\" }"), ("m/main.tf", call)]).graph();
    reports(&graph).assert_are(&[error(Code::ModuleCycle).with("../m")]);
}

#[test]
fn expansion_stops_at_its_limit() {
    let graph = graph_of("resource \"t\" \"a\" { count = 1000000000000 }\nresource \"t\" \"b\" { count = 2 }");
    reports(&graph).assert_are(&[warning(Code::TooManyInstances).at("main.tf:1").with_all(&["count", "10000"])]);
    assert_eq!(
        [inspect(&graph, "t.a"), inspect(&graph, "t.b")].map(|node| node.instances.map(|all| all.len())),
        [None, Some(2)]
    );
}

#[test]
fn a_value_that_doubles_again_and_again_becomes_unknown() {
    for doubling in ["[local.X, local.X]", "\"${local.X}${local.X}\""] {
        let step = |index: usize| format!("v{} = {}\n", index + 1, doubling.replace('X', &format!("v{index}")));
        let locals: String = (0..60).map(step).collect();
        let count = "resource \"t\" \"a\" { count = length(jsonencode(local.v60)) }";
        assert_eq!(inspect(&graph_of(&format!("locals {{\nv0 = \"a\"\n{locals}}}\n{count}")), "t.a").instances, None);
    }
}

#[test]
fn a_for_each_that_terraform_refuses_is_named() {
    let graph = graph_of("resource \"t\" \"a\" { for_each = [\"x\"] }");
    reports(&graph).assert_first(error(Code::InvalidForEach).with("for_each"));
}

#[test]
fn a_cycle_through_a_module_names_each_file_from_the_root() {
    let root = "module \"m\" {\n source = \"../shared/m\"\n x = t.a.id\n}\nresource \"t\" \"a\" { id = module.m.y }";
    let inside = "variable \"x\" {}\noutput \"y\" { value = var.x }";
    let graph = Module::of(&[("live/main.tf", root), ("shared/m/main.tf", inside)]).in_folder("live").graph();
    assert_cycle(
        &graph,
        &[
            ["module.m.output.y", "id", "main.tf:5"],
            ["module.m.var.x", "value", "../shared/m/main.tf:2"],
            ["t.a", "x", "main.tf:3"],
        ],
    );
}

//! The graph, the questions that it answers, and its pictures. The conformance suite compares the edges and instances with OpenTofu's.

mod answers;
mod errors;
mod large;
mod layout;
mod other_inputs;
mod pictures;
mod plans;
mod refusals;

use twinform_core::internals::graph::{Graph, Inspection, Picture, View};

use crate::module::Module;
use crate::reports::Reports;

fn graph_of(text: &str) -> Graph {
    Module::of(&[("main.tf", text)]).graph()
}

/// Resources of the type `t`. `a: b c` says that `t.a` needs `t.b` and `t.c`.
fn resources(lines: &str) -> String {
    let resource = |line: &str| {
        let (name, needed) = line.split_once(':').unwrap_or((line, ""));
        let needed: Vec<String> = needed.split_whitespace().map(|other| format!("t.{other}.id")).collect();
        format!("resource \"t\" \"{}\" {{\n  ids = [{}]\n}}\n", name.trim(), needed.join(", "))
    };
    lines.split([';', '\n']).map(resource).collect()
}

fn picture(graph: Graph, view: &View) -> Picture {
    Picture::new(graph.into(), view)
}

#[track_caller]
fn inspect(graph: &Graph, address: &str) -> Inspection {
    graph.inspect(graph.find(address).unwrap())
}

fn reports(graph: &Graph) -> Reports {
    Reports::of_graph(graph)
}

//! Parses a file of Terragrunt or of Terraform Stacks.

use super::json;
use crate::config::Body;
use crate::graph::Graph;
use crate::hcl;
use crate::input::ModuleBudget;
use crate::source::Workspace;

/// Adds the file to the graph's sources. A part that cannot be read is reported there, and left out.
pub fn parse(workspace: &dyn Workspace, file: &str, graph: &mut Graph) -> Body {
    match ModuleBudget::default().read(workspace, file) {
        Ok(text) => {
            let (id, diagnostics) = (graph.sources.next_id(), &mut graph.diagnostics);
            let body =
                if is_json(file) { json::read(id, &text, diagnostics) } else { hcl::read(id, &text, diagnostics).body };
            graph.sources.add(file.to_owned(), text);
            body
        }
        Err(diagnostic) => {
            graph.diagnostics.push(diagnostic);
            Body::default()
        }
    }
}

pub fn is_json(file: &str) -> bool {
    file.to_lowercase().ends_with(".json")
}

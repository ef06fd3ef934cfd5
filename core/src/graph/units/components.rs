//! The graph of a Terraform Stacks configuration.

use std::collections::BTreeMap;

use super::parse::parse;
use crate::config::{Body, ExprKind, Item, Step};
use crate::graph::{Graph, Kind};
use crate::input::is_stacks_file;
use crate::instances::Key;
use crate::secrecy::without_credentials;
use crate::source::{Code, Diagnostic, Span, Workspace, path};

pub fn read(workspace: &dyn Workspace, folder: &str) -> Graph {
    let (mut graph, mut declared) = (Graph::default(), Vec::new());
    let mut names = workspace.list(folder).unwrap_or_default();
    // The deployments are skipped, because each has the same components.
    names.retain(|name| is_stacks_file(name) && !name.to_lowercase().ends_with(".tfdeploy.hcl"));
    for name in names {
        declared.extend(declarations(parse(workspace, &path::join(folder, &name), &mut graph)));
    }

    let (mut nodes, mut bodies) = (BTreeMap::new(), Vec::new());
    for (address, kind, span, body) in &declared {
        let index =
            *nodes.entry(address.as_str()).or_insert_with(|| graph.add(None, address.clone(), *kind, Some(*span)));
        bodies.push((index, body));
        let node = &mut graph.links[index];
        node.source = body.text("source").map(without_credentials);
        if body.sets("for_each") {
            node.instances.iter_mut().for_each(|instance| instance.keys = vec![Key::Unknown]);
        }
    }
    for (from, body) in bodies {
        body.walk_arguments(&mut vec!["component"], &mut Vec::new(), &mut Vec::new(), &mut |names, expr, bound| {
            let ExprKind::Name(root, steps) = &expr.kind else { return };
            let length = match root.as_str() {
                _ if bound.contains(&root.as_str()) => return,
                "component" | "stack" | "local" | "var" => 1,
                "provider" => 2,
                _ => return,
            };
            let parts = std::iter::once(root.as_str()).chain(steps.iter().map_while(Step::as_attribute).take(length));
            let needed = parts.collect::<Vec<_>>().join(".");
            match nodes.get(needed.as_str()) {
                Some(&to) if to == from && names.first() == Some(&"validation") => {}
                Some(&to) => _ = graph.connect(from, to, &names.join("."), Some(expr.span)),
                None => {
                    let message = format!("{needed} is not declared.");
                    graph.diagnostics.push(Diagnostic::error(
                        Code::UndeclaredStackReference,
                        expr.span,
                        &message,
                        "Declare it, or correct the name.",
                    ));
                    graph.links[from].fault = Some(message);
                }
            }
        });
    }
    graph
}

fn declarations(file: Body) -> Vec<(String, Kind, Span, Body)> {
    let mut declared = Vec::new();
    for item in file.items {
        let Item::Block(block) = item else { continue };
        let (prefix, kind) = match block.keyword.as_str() {
            keyword @ ("component" | "stack") => (keyword, Kind::Component),
            "provider" => ("provider", Kind::Provider),
            "variable" => ("var", Kind::Variable),
            "output" => ("output", Kind::Output),
            "locals" => {
                let local = |item: Item| {
                    (format!("local.{}", item.name()), Kind::Local, item.span(), Body { items: vec![item] })
                };
                declared.extend(block.body.items.into_iter().map(local));
                continue;
            }
            _ => continue,
        };
        declared.push((format!("{prefix}.{}", block.labels.join(".")), kind, block.span, block.body));
    }
    declared
}

//! Makes an edge for each reference, and from each resource to its provider.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::{EdgeIndex, NodeIndex};

use super::calls::{Call, Calls, output_name};
use crate::config::{Address, Body, Declaration, Expr, ExprKind, Kind, Mode, Reference, Step, language};
use crate::instances::block::{BlockGraph, BlockKind};
use crate::instances::dependencies::Dependency;
use crate::source::Diagnostic;

/// For each reference behind an edge, the expression that selects one instance of the target, if there is one.
pub type Selectors<'a> = BTreeMap<EdgeIndex, Vec<Option<&'a Expr>>>;

pub fn connect<'a>(links: &mut BlockGraph, calls: &Calls<'a>, diagnostics: &mut Vec<Diagnostic>) -> Selectors<'a> {
    let mut connector = Connector { links, calls, diagnostics, edges: BTreeMap::new(), selectors: BTreeMap::new() };
    for call in calls.iter() {
        for declaration in &call.module.config.declarations {
            connector.connect_block(call, declaration);
        }
    }
    connector.selectors
}

struct Connector<'c, 'a> {
    links: &'c mut BlockGraph,
    calls: &'c Calls<'a>,
    diagnostics: &'c mut Vec<Diagnostic>,
    /// The references from one argument to one block share an edge.
    edges: BTreeMap<(NodeIndex, NodeIndex, String), EdgeIndex>,
    selectors: Selectors<'a>,
}

/// What a reference leads to.
struct Target<'c, 'a> {
    node: NodeIndex,
    /// The name of an output that the reference reads, and the module that does not declare it.
    missing_output: Option<(&'c str, &'c Call<'a>)>,
}

impl<'a> Connector<'_, 'a> {
    fn connect_block(&mut self, call: &Call<'a>, declaration: &'a Declaration) {
        let (calls, body, keyword) = (self.calls, &declaration.body, declaration.keyword());
        let own = match &declaration.kind {
            Kind::Named(address) => call.nodes.get(address).copied(),
            Kind::Provider(_) => declaration.provider_name().and_then(|name| call.providers.get(&name).copied()),
            Kind::Import => body.value("to").and_then(|to| import_target(calls, call, to)),
            _ => None,
        };
        let Some(own) = own else { return };
        let called = declaration.address().and_then(|address| call.child(address)).map(|child| &calls[child]);
        self.connect_body(call, keyword, body, |argument| match (keyword, argument, called) {
            ("import", "to", _) | ("check", "data", _) => None,
            (_, _, Some(called)) if language::meta_arguments(keyword).contains(&argument) => called.expansion,
            (_, _, Some(called)) => called.nodes.get(&Address::Variable(argument.to_owned())).copied().or(Some(own)),
            _ => Some(own),
        });
        for (address, block) in declaration.scoped_data() {
            if let Some(&node) = call.nodes.get(&Address::Resource(address.clone())) {
                self.connect_body(call, "data", &block.body, |_| Some(node));
                self.connect_provider(call, node, address.provider(&block.body), &block.body);
            }
        }
        if let Some(resource) = declaration.resource() {
            self.connect_provider(call, own, resource.provider(body), body);
        } else if self.links[own].kind == BlockKind::RemoteModule {
            self.connect_passed_providers(call, own, body);
        }
    }

    /// `dependent` gives the node that an argument of the block belongs to.
    fn connect_body(
        &mut self,
        call: &Call<'a>,
        keyword: &'a str,
        body: &'a Body,
        dependent: impl Fn(&str) -> Option<NodeIndex>,
    ) {
        let for_each = body.value("for_each");
        let unguarded = LazyCell::new(|| unguarded_references(body, keyword));
        body.walk_arguments(&mut vec![keyword], &mut Vec::new(), &mut Vec::new(), &mut |names, expr, bound| {
            let (Some(Reference::Declared(address, steps)), &[first, ..]) = (expr.reference(bound), names) else {
                return;
            };
            let Some(from) = dependent(first) else { return };
            let Some(Target { node: to, missing_output }) = target(self.calls, call, &address, steps) else {
                if call.is_complete() {
                    self.links[from].error.get_or_insert_with(|| format!("{address} is not declared."));
                }
                return;
            };
            if let Some((name, called)) = missing_output.filter(|_| unguarded.contains(&std::ptr::from_ref(expr))) {
                let outputs = called.nodes.keys().filter(|address| matches!(address, Address::Output(_)));
                let diagnostic = address.lacks_output(name, outputs.map(Address::name), expr.span);
                self.links[from].error.get_or_insert_with(|| diagnostic.message.clone());
                self.diagnostics.push(diagnostic);
            }
            // Terraform evaluates these after the block's own value, so they may refer to it.
            if to == from && (keyword == "import" || matches!(first, "validation" | "provisioner" | "connection")) {
                return;
            }
            let argument = if keyword == "import" { format!("import.{first}") } else { names.join(".") };
            let edge = self.edges.entry((from, to, argument)).or_insert_with_key(|(.., argument)| {
                self.links.add_edge(from, to, Dependency::new(argument, Some(expr.span)))
            });
            // With `for_each = aws_vpc.all`, each instance reads the instance that has its own key.
            let is_chained = steps.is_empty() && for_each.is_some_and(|for_each| std::ptr::eq(for_each, expr));
            self.selectors.entry(*edge).or_default().push(match steps.first() {
                Some(Step::Index(key)) if bound.is_empty() => Some(key),
                _ => is_chained.then_some(expr),
            });
        });
    }

    fn connect_provider(&mut self, call: &Call<'a>, from: NodeIndex, implied: &str, body: &Body) {
        let named = body.value("provider");
        let name = named.and_then(Expr::dotted_name).unwrap_or_else(|| implied.to_owned());
        if let Some(provider) = self.calls.provider(call, name) {
            let span = named.map(|expr| expr.span).or(self.links[from].span);
            self.links.add_edge(from, provider, Dependency::new("provider", span));
        }
    }

    /// It is not known which default providers a remote module uses, so only those that it is passed get an edge.
    fn connect_passed_providers(&mut self, call: &Call<'a>, from: NodeIndex, body: &Body) {
        for entry in body.value("providers").and_then(Expr::as_entries).into_iter().flatten() {
            if let Some(provider) = entry.value.dotted_name().and_then(|name| self.calls.provider(call, name)) {
                self.links.add_edge(from, provider, Dependency::new("providers", Some(entry.value.span)));
            }
        }
    }
}

/// A reference to a module leads to one output if Terraform can see which is meant, and otherwise to the whole module.
/// `None` if the address is not declared.
fn target<'c, 'a>(
    calls: &'c Calls<'a>,
    call: &Call<'a>,
    address: &Address,
    steps: &'c [Step],
) -> Option<Target<'c, 'a>> {
    let whole = *call.nodes.get(address)?;
    let (Some(child), Some(name)) = (call.child(address), output_name(steps)) else {
        return Some(Target { node: whole, missing_output: None });
    };
    let called = &calls[child];
    let output = called.nodes.get(&Address::Output(name.to_owned())).copied();
    // If the module is repeated, the `b` in `module.a.b` may be the key of an instance.
    let is_repeated = called.caller.is_some_and(|caller| caller.block.is_repeated());
    let names_output = !is_repeated || matches!(steps, [Step::Index(_), ..]);
    let is_missing = output.is_none() && called.is_complete() && names_output;
    Some(Target { node: output.unwrap_or(whole), missing_output: is_missing.then_some((name, called)) })
}

/// The references that Terraform always evaluates, and whose failure nothing catches.
fn unguarded_references(body: &Body, keyword: &str) -> BTreeSet<*const Expr> {
    let mut references = BTreeSet::new();
    body.walk_guarded(keyword, &mut |expr, context| {
        if context.guards.is_empty() && matches!(expr.kind, ExprKind::Name(..)) {
            references.insert(std::ptr::from_ref(expr));
        }
    });
    references
}

/// The resource that the `to` of an `import` block names, or the remote module that holds it.
fn import_target<'a>(calls: &Calls<'a>, root: &Call<'a>, to: &Expr) -> Option<NodeIndex> {
    let ExprKind::Name(first, steps) = &to.kind else { return None };
    let names: Vec<&str> = std::iter::once(first.as_str()).chain(steps.iter().filter_map(Step::as_attribute)).collect();
    let (mut call, mut rest) = (root, names.as_slice());
    while let ["module", name, deeper @ ..] = rest {
        match call.children.get(*name) {
            Some(child) => (call, rest) = (&calls[*child], deeper),
            None => return call.nodes.get(&Address::Module((*name).to_owned())).copied(),
        }
    }
    let [type_name, name] = rest else { return None };
    call.nodes.get(&Address::resource(Mode::Managed, type_name, name)).copied()
}

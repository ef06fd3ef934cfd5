//! The nodes and edges of a configuration, as Terraform makes them.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::{EdgeIndex, NodeIndex};

use super::{Graph, Kind};
use crate::config::{self, Address, Body, Declaration, Expr, ExprKind, Reference, Step, language};
use crate::modules::Module;
use crate::secrecy::without_credentials;
use crate::source::{Code, Diagnostic, Span, limits};

/// What each node and edge was made from.
#[derive(Default)]
pub struct Outline<'a> {
    /// The root comes first, and a caller before what it calls.
    pub calls: Vec<Call<'a>>,
    /// The call that each node is in, its address there, and its body.
    pub declared: BTreeMap<NodeIndex, (usize, Address, &'a Body)>,
    /// The call that each provider configuration is in, and its body.
    pub providers: BTreeMap<NodeIndex, (usize, &'a Body)>,
    /// For each reference behind an edge, the index that picks one instance.
    pub selectors: BTreeMap<EdgeIndex, Vec<Option<&'a Expr>>>,
}

/// A module, at one place in the tree.
pub struct Call<'a> {
    pub module: &'a Module,
    pub caller: Option<Caller<'a>>,
    /// The calls in it whose inside is known.
    pub children: BTreeMap<&'a str, usize>,
    /// Its nodes, at any depth.
    pub size: usize,
    pub nodes: BTreeMap<Address, NodeIndex>,
    providers: BTreeMap<String, NodeIndex>,
    expansion: Option<NodeIndex>,
    /// Those of `required_providers`, by their local names.
    required: Vec<(&'a str, config::ProviderSource)>,
}

#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub call: usize,
    pub node: NodeIndex,
    pub block: &'a Declaration,
}

/// Its name, and the module that lacks it.
type MissingOutput<'c, 'a> = (&'c str, &'c Call<'a>);

pub fn build<'a>(graph: &mut Graph, modules: &'a [Module]) -> Outline<'a> {
    if node_count(modules, 0, &mut BTreeMap::new()) > limits::GRAPH_NODES {
        let message = format!("This stack has more than {} nodes.", limits::GRAPH_NODES);
        graph.diagnostics.push(Diagnostic::error(Code::GraphTooLarge, None, message, "Draw one of its modules."));
        return Outline::default();
    }
    let mut builder = Builder { graph, modules, outline: Outline::default(), edges: BTreeMap::new() };
    modules.first().map(|root| builder.add_call(root, None));
    let calls = std::mem::take(&mut builder.outline.calls);
    for call in &calls {
        call.module.config.declarations.iter().for_each(|declaration| builder.connect(&calls, call, declaration));
    }
    Outline { calls, ..builder.outline }
}

/// Of one call of a module. Each module is counted once, since calls can double at every level.
fn node_count(modules: &[Module], position: usize, counted: &mut BTreeMap<usize, usize>) -> usize {
    let Some(module) = modules.get(position) else { return 0 };
    if let Some(count) = counted.get(&position) {
        return *count;
    }
    let is_node = |it: &Declaration| it.address().is_some() || it.provider_name().is_some();
    let own = module.config.declarations.iter().map(|it| usize::from(is_node(it)) + it.scoped_data().count()).sum();
    let inner = module.calls.values().flatten().map(|called| node_count(modules, *called, counted));
    let count = inner.fold(own, usize::saturating_add);
    *counted.entry(position).or_insert(count)
}

struct Builder<'g, 'a> {
    graph: &'g mut Graph,
    modules: &'a [Module],
    outline: Outline<'a>,
    edges: BTreeMap<(NodeIndex, NodeIndex, String), EdgeIndex>,
}

/// The nodes.
impl<'a> Builder<'_, 'a> {
    fn add_call(&mut self, module: &'a Module, caller: Option<Caller<'a>>) -> usize {
        let (position, earlier_nodes) = (self.outline.calls.len(), self.graph.links.node_count());
        let (children, nodes, providers) = Default::default();
        let expansion = caller.and_then(|caller| self.add_expansion(caller));
        let required = module.config.declared_providers().collect();
        self.outline.calls.push(Call { module, caller, children, size: 0, nodes, providers, expansion, required });
        for declaration in &module.config.declarations {
            if let Some(name) = declaration.provider_name().filter(|name| !is_proxy(declaration, name, caller)) {
                let node = self.add_member(position, format!("provider.{name}"), Kind::Provider, declaration.span);
                self.outline.calls.get_mut(position).map(|call| call.providers.insert(name, node));
                self.outline.providers.insert(node, (position, &declaration.body));
            }
            for (address, block) in declaration.scoped_data() {
                self.declare(position, Address::Resource(address), &block.body, block.span);
            }
            let Some(address) = declaration.address() else { continue };
            let node = self.declare(position, address.clone(), &declaration.body, declaration.span);
            if let Address::Module(name) = address {
                self.enter(Caller { call: position, node, block: declaration }, name, module.calls.get(name));
            }
        }
        if let Some(call) = self.outline.calls.get_mut(position) {
            call.size = self.graph.links.node_count() - earlier_nodes;
        }
        position
    }

    /// Only where there is something to wait for.
    fn add_expansion(&mut self, caller: Caller<'_>) -> Option<NodeIndex> {
        let outer = self.outline.calls.get(caller.call)?.expansion;
        let waits = ["count", "for_each", "depends_on", "lifecycle"].iter().any(|name| caller.block.body.sets(name));
        let add = || self.graph.add(Some(caller.node), "(expand)".to_owned(), Kind::Expansion, Some(caller.block.span));
        let expansion = (waits || outer.is_some()).then(add)?;
        self.graph.connect(caller.node, expansion, "", None);
        outer.map(|outer| self.graph.connect(expansion, outer, "", None));
        Some(expansion)
    }

    fn declare(&mut self, call: usize, address: Address, body: &'a Body, span: Span) -> NodeIndex {
        let kind = match &address {
            Address::Resource(resource) => resource.mode.into(),
            Address::Module(_) => Kind::RemoteModule,
            Address::Variable(_) => Kind::Variable,
            Address::Local(_) => Kind::Local,
            Address::Output(_) => Kind::Output,
            Address::Check(_) => Kind::Check,
        };
        let node = self.add_member(call, address.to_string(), kind, span);
        self.outline.calls.get_mut(call).map(|call| call.nodes.insert(address.clone(), node));
        self.outline.declared.insert(node, (call, address, body));
        node
    }

    fn add_member(&mut self, call: usize, local: String, kind: Kind, span: Span) -> NodeIndex {
        let call = self.outline.calls.get(call);
        let whole = call.and_then(|call| call.caller).map(|caller| caller.node);
        let node = self.graph.add(whole, local, kind, Some(span));
        whole.map(|whole| self.graph.connect(whole, node, "", None));
        call.and_then(|call| call.expansion).map(|expansion| self.graph.connect(node, expansion, "", None));
        node
    }

    fn enter(&mut self, caller: Caller<'a>, name: &'a str, called: Option<&Result<usize, Diagnostic>>) {
        let node = &mut self.graph.links[caller.node];
        node.source = caller.block.body.text("source").map(without_credentials);
        match called.map(|called| called.as_ref().map(|position| self.modules.get(*position))) {
            Some(Ok(Some(module))) => {
                node.kind = Kind::Module;
                let child = self.add_call(module, Some(caller));
                self.outline.calls.get_mut(caller.call).map(|call| call.children.insert(name, child));
            }
            Some(Err(fault)) => node.fault = Some(fault.message.clone()),
            _ => {}
        }
    }
}

/// The edges.
impl<'a> Builder<'_, 'a> {
    fn connect(&mut self, calls: &[Call<'a>], call: &Call<'a>, declaration: &'a Declaration) {
        let (body, keyword) = (&declaration.body, declaration.keyword());
        let own = match &declaration.kind {
            config::Kind::Named(address) => call.nodes.get(address).copied(),
            config::Kind::Provider(_) => {
                declaration.provider_name().and_then(|name| call.providers.get(&name).copied())
            }
            config::Kind::Import => body.value("to").and_then(|to| imported(calls, call, to)),
            _ => None,
        };
        let Some(own) = own else { return };
        let inside = match declaration.address() {
            Some(Address::Module(name)) => call.children.get(name.as_str()).and_then(|child| calls.get(*child)),
            _ => None,
        };
        self.connect_body(calls, call, keyword, body, |argument| match (keyword, argument, inside) {
            ("import", "to", _) | ("check", "data", _) => None,
            (_, _, Some(inside)) if language::meta_arguments(keyword).contains(&argument) => inside.expansion,
            (_, _, Some(inside)) => inside.nodes.get(&Address::Variable(argument.to_owned())).copied().or(Some(own)),
            _ => Some(own),
        });
        for (address, block) in declaration.scoped_data() {
            if let Some(&node) = call.nodes.get(&Address::Resource(address.clone())) {
                self.connect_body(calls, call, "data", &block.body, |_| Some(node));
                self.connect_provider(calls, call, node, address.provider(&block.body), &block.body);
            }
        }
        if let Some(resource) = declaration.resource() {
            self.connect_provider(calls, call, own, resource.provider(body), body);
        } else if self.graph[own].kind == Kind::RemoteModule {
            self.connect_passed_providers(calls, call, own, body);
        }
    }

    /// `dependent` says which node an argument of the block belongs to.
    fn connect_body(
        &mut self,
        calls: &[Call<'a>],
        call: &Call<'a>,
        keyword: &'a str,
        body: &'a Body,
        dependent: impl Fn(&str) -> Option<NodeIndex>,
    ) {
        let each = body.value("for_each");
        let unguarded = LazyCell::new(|| unguarded_names(body, keyword));
        body.walk_arguments(&mut vec![keyword], &mut Vec::new(), &mut Vec::new(), &mut |names, expr, bound| {
            let Some(Reference::Declared(address, steps)) = expr.reference(bound) else { return };
            let first = names.first().copied().unwrap_or_default();
            let Some(from) = dependent(first) else { return };
            let Some((to, lack)) = self.target(calls, call, from, &address, steps) else { return };
            if let Some((name, inside)) = lack.filter(|_| unguarded.contains(&std::ptr::from_ref(expr))) {
                let outputs = inside.nodes.keys().filter(|it| matches!(it, Address::Output(_))).map(Address::name);
                let diagnostic = address.lacks_output(name, outputs, expr.span);
                self.graph.links[from].fault.get_or_insert_with(|| diagnostic.message.clone());
                self.graph.diagnostics.push(diagnostic);
            }
            // These run once the block's own value is there.
            if to == from && (keyword == "import" || matches!(first, "validation" | "provisioner" | "connection")) {
                return;
            }
            let argument = if keyword == "import" { format!("import.{first}") } else { names.join(".") };
            let entry = self.edges.entry((from, to, argument));
            let edge =
                entry.or_insert_with_key(|(.., argument)| self.graph.connect(from, to, argument, Some(expr.span)));
            // A block that is repeated over another's instances has their keys.
            let is_chained = steps.is_empty() && each.is_some_and(|each| std::ptr::eq(each, expr));
            self.outline.selectors.entry(*edge).or_default().push(match steps.first() {
                Some(Step::Index(key)) if bound.is_empty() => Some(key),
                _ => is_chained.then_some(expr),
            });
        });
    }

    /// A module's output, where Terraform can see which one is meant, and otherwise the whole.
    fn target<'c>(
        &mut self,
        calls: &'c [Call<'a>],
        call: &Call<'a>,
        from: NodeIndex,
        address: &Address,
        steps: &'c [Step],
    ) -> Option<(NodeIndex, Option<MissingOutput<'c, 'a>>)> {
        let Some(&whole) = call.nodes.get(address) else {
            if call.is_complete() {
                self.graph.links[from].fault.get_or_insert_with(|| format!("{address} is not declared."));
            }
            return None;
        };
        let inside = call.children.get(address.name()).filter(|_| matches!(address, Address::Module(_)));
        let (Some(inside), Some(name)) = (inside.and_then(|child| calls.get(*child)), output_name(steps)) else {
            return Some((whole, None));
        };
        let output = inside.nodes.get(&Address::Output(name.to_owned())).copied();
        let is_repeated = inside.caller.is_some_and(|caller| caller.block.is_repeated());
        // `module.a.b` may be the instance `b`.
        let is_missing =
            output.is_none() && inside.is_complete() && (!is_repeated || matches!(steps, [Step::Index(_), ..]));
        Some((output.unwrap_or(whole), is_missing.then_some((name, inside))))
    }

    fn connect_provider(&mut self, calls: &[Call<'a>], call: &Call<'a>, from: NodeIndex, implied: &str, body: &Body) {
        let named = body.value("provider");
        let name = named.and_then(Expr::dotted_name).unwrap_or_else(|| implied.to_owned());
        if let Some(provider) = provider(calls, call, name) {
            self.graph.connect(from, provider, "provider", named.map(|expr| expr.span).or(self.graph[from].span));
        }
    }

    /// Which of the default ones a remote module uses is not known, so only those that it is given count.
    fn connect_passed_providers(&mut self, calls: &[Call<'a>], call: &Call<'a>, from: NodeIndex, body: &Body) {
        for entry in body.value("providers").and_then(Expr::as_entries).into_iter().flatten() {
            if let Some(provider) = entry.value.dotted_name().and_then(|name| provider(calls, call, name)) {
                self.graph.connect(from, provider, "providers", Some(entry.value.span));
            }
        }
    }
}

impl Call<'_> {
    /// Whether what it lacks is really not declared.
    fn is_complete(&self) -> bool {
        self.module.folder.is_some() && self.module.config.unreadable.is_empty()
    }
}

/// The references that Terraform evaluates whatever the values are, and whose failure nothing catches.
fn unguarded_names(body: &Body, keyword: &str) -> BTreeSet<*const Expr> {
    let mut names = BTreeSet::new();
    body.walk_guarded(keyword, &mut |expr, context| {
        if context.guards.is_empty() && matches!(expr.kind, ExprKind::Name(..)) {
            names.insert(std::ptr::from_ref(expr));
        }
    });
    names
}

/// Of `module.a.NAME` or `module.a[0].NAME`. An index that has to be worked out hides what follows it.
pub fn output_name(steps: &[Step]) -> Option<&str> {
    match steps {
        [Step::Attribute(name), ..]
        | [Step::Index(Expr { kind: ExprKind::Number(_) | ExprKind::Text(_), .. }), Step::Attribute(name), ..] => {
            Some(name)
        }
        _ => None,
    }
}

/// The configuration that a module knows by this name: its own, one that it is given, or one that it inherits.
fn provider(calls: &[Call<'_>], call: &Call<'_>, name: String) -> Option<NodeIndex> {
    if let Some(own) = call.providers.get(&name) {
        return Some(*own);
    }
    let caller = call.caller?;
    let outer = calls.get(caller.call)?;
    let renamed = || {
        let (_, source) = call.required.iter().find(|(local, _)| *local == name)?;
        outer.required.iter().find(|(_, other)| other == source).map(|(local, _)| (*local).to_owned())
    };
    provider(calls, outer, passed(caller, &name).or_else(renamed).unwrap_or(name))
}

fn passed(caller: Caller<'_>, name: &str) -> Option<String> {
    let is_named = |key: &Expr| key.as_text() == Some(name) || key.dotted_name().as_deref() == Some(name);
    caller.block.body.value("providers")?.as_entries()?.iter().find(|entry| is_named(&entry.key))?.value.dotted_name()
}

/// An empty provider block in a module only says that its caller has one.
fn is_proxy(block: &Declaration, name: &str, caller: Option<Caller<'_>>) -> bool {
    block.is_empty_provider() && caller.and_then(|caller| passed(caller, name)).is_some()
}

/// The resource that an `import` block's `to` names.
fn imported(calls: &[Call<'_>], root: &Call<'_>, to: &Expr) -> Option<NodeIndex> {
    let ExprKind::Name(first, steps) = &to.kind else { return None };
    let names: Vec<&str> = std::iter::once(first.as_str()).chain(steps.iter().filter_map(Step::as_attribute)).collect();
    let (mut call, mut rest) = (root, names.as_slice());
    while let ["module", name, deeper @ ..] = rest {
        match call.children.get(name) {
            Some(child) => (call, rest) = (calls.get(*child)?, deeper),
            None => return call.nodes.get(&Address::Module((*name).to_owned())).copied(),
        }
    }
    let [type_name, name] = rest else { return None };
    call.nodes.get(&Address::resource(config::Mode::Managed, type_name, name)).copied()
}

//! Makes a node for each block in each call of a module, and ties each module to its members.

use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;

use super::calls::{Call, CallId, Caller, Calls};
use crate::config::{Address, Body, Declaration};
use crate::instances::block::{Block, BlockGraph, BlockKind, Instance};
use crate::instances::dependencies::{Dependency, lineage};
use crate::instances::key::Key;
use crate::modules::Module;
use crate::secrecy::without_credentials;
use crate::source::Span;

#[derive(Default)]
pub struct Nodes<'a> {
    pub links: BlockGraph,
    pub calls: Calls<'a>,
    pub declared: BTreeMap<NodeIndex, Declared<'a>>,
    pub providers: BTreeMap<NodeIndex, (CallId, &'a Body)>,
}

/// A block that has an address, in one call of its module.
pub struct Declared<'a> {
    pub call: CallId,
    pub address: Address,
    pub body: &'a Body,
}

impl<'a> Nodes<'a> {
    pub fn of(modules: &'a [Module]) -> Self {
        let mut nodes = Self::default();
        if let Some(root) = modules.first() {
            let call = nodes.calls.add(root, 0, None);
            nodes.add_members(modules, call);
        }
        nodes
    }

    fn add_members(&mut self, modules: &'a [Module], call: CallId) {
        let earlier_nodes = self.links.node_count();
        let Call { module, caller, .. } = self.calls[call];
        self.calls[call].expansion = caller.and_then(|caller| self.add_expansion(call, caller));
        for declaration in &module.config.declarations {
            if let Some(name) = declaration.provider_name().filter(|name| !is_proxy(declaration, name, caller)) {
                let node = self.add_member(call, format!("provider.{name}"), BlockKind::Provider, declaration.span);
                self.calls[call].providers.insert(name, node);
                self.providers.insert(node, (call, &declaration.body));
            }
            for (address, block) in declaration.scoped_data() {
                self.declare(call, Address::Resource(address), &block.body, block.span);
            }
            let Some(address) = declaration.address() else { continue };
            let node = self.declare(call, address.clone(), &declaration.body, declaration.span);
            if let Address::Module(name) = address {
                self.enter_module(modules, Caller { call, node, name, block: declaration });
            }
        }
        self.calls[call].size = self.links.node_count() - earlier_nodes;
    }

    /// A module gets this node only if it, or a module around it, has something to wait for.
    fn add_expansion(&mut self, call: CallId, caller: Caller<'_>) -> Option<NodeIndex> {
        let outer = self.calls[caller.call].expansion;
        let waits = ["count", "for_each", "depends_on", "lifecycle"].iter().any(|name| caller.block.body.sets(name));
        if !waits && outer.is_none() {
            return None;
        }
        let expansion = self.add_node(call, "(expand)".to_owned(), BlockKind::Expansion, caller.block.span);
        if let Some(outer) = outer {
            self.links.add_edge(expansion, outer, Dependency::default());
        }
        Some(expansion)
    }

    fn declare(&mut self, call: CallId, address: Address, body: &'a Body, span: Span) -> NodeIndex {
        let kind = match &address {
            Address::Resource(resource) => resource.mode.into(),
            Address::Module(_) => BlockKind::RemoteModule,
            Address::Variable(_) => BlockKind::Variable,
            Address::Local(_) => BlockKind::Local,
            Address::Output(_) => BlockKind::Output,
            Address::Check(_) => BlockKind::Check,
        };
        let node = self.add_member(call, address.to_string(), kind, span);
        self.calls[call].nodes.insert(address.clone(), node);
        self.declared.insert(node, Declared { call, address, body });
        node
    }

    fn add_member(&mut self, call: CallId, local: String, kind: BlockKind, span: Span) -> NodeIndex {
        let node = self.add_node(call, local, kind, span);
        if let Some(expansion) = self.calls[call].expansion {
            self.links.add_edge(node, expansion, Dependency::default());
        }
        node
    }

    /// The node has one instance until the second pass finds its real ones.
    fn add_node(&mut self, call: CallId, local: String, kind: BlockKind, span: Span) -> NodeIndex {
        let parent = self.calls[call].caller.map(|caller| caller.node);
        let separator = if kind == BlockKind::Expansion { ' ' } else { '.' };
        let address = match parent {
            Some(parent) => format!("{}{separator}{local}", self.links[parent].address),
            None => local.clone(),
        };
        let keys = vec![Key::None; 1 + lineage(&self.links, parent).count()];
        let node = self.links.add_node(Block {
            address,
            local,
            kind,
            parent,
            module: self.calls[call].position,
            span: Some(span).filter(|span| *span != Span::default()),
            source: None,
            instances: vec![Instance { keys, arguments: None }],
            value: None,
            error: None,
        });
        if let Some(parent) = parent {
            self.links.add_edge(parent, node, Dependency::default());
        }
        node
    }

    /// Adds the content of the module that a block calls, if that is known.
    fn enter_module(&mut self, modules: &'a [Module], caller: Caller<'a>) {
        let block = &mut self.links[caller.node];
        block.source = caller.block.body.text("source").map(without_credentials);
        match self.calls[caller.call].module.calls.get(caller.name) {
            Some(&Ok(position)) if let Some(module) = modules.get(position) => {
                block.kind = BlockKind::Module;
                let child = self.calls.add(module, position, Some(caller));
                self.add_members(modules, child);
                self.calls[caller.call].children.insert(caller.name, child);
            }
            Some(Err(error)) => block.error = Some(error.message.clone()),
            _ => {}
        }
    }
}

/// An empty provider block in a child module only says that the caller passes that provider.
fn is_proxy(block: &Declaration, name: &str, caller: Option<Caller<'_>>) -> bool {
    block.is_empty_provider() && caller.and_then(|caller| caller.passed_provider(name)).is_some()
}

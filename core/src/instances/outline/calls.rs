//! The calls of modules. A module that is called twice is in the module tree once, and here twice.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use petgraph::graph::NodeIndex;

use crate::config::{Address, Declaration, Expr, ExprKind, ProviderSource, Step};
use crate::modules::Module;

#[derive(Default)]
pub struct Calls<'a>(Vec<Call<'a>>);

/// Only [`Calls`] makes one, so indexing with it cannot fail.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallId(usize);

pub struct Call<'a> {
    pub module: &'a Module,
    /// The position of `module` in the module tree.
    pub position: usize,
    /// The root module has no caller.
    pub caller: Option<Caller<'a>>,
    /// The arguments of the module block, by name.
    pub arguments: BTreeMap<&'a str, &'a Expr>,
    /// The calls in it whose content is known, by the name of the module block.
    pub children: BTreeMap<&'a str, CallId>,
    /// The number of nodes in it, at any depth.
    pub size: usize,
    pub nodes: BTreeMap<Address, NodeIndex>,
    /// Its own provider configurations, by names such as `aws.west`.
    pub providers: BTreeMap<String, NodeIndex>,
    /// The node that everything in it waits for, if there is one.
    pub expansion: Option<NodeIndex>,
    /// The entries of `required_providers`, with their local names.
    required: Vec<(&'a str, ProviderSource)>,
}

/// The module block that makes a call.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    /// The call that the block is in.
    pub call: CallId,
    pub node: NodeIndex,
    pub name: &'a str,
    pub block: &'a Declaration,
}

impl<'a> Calls<'a> {
    pub fn add(&mut self, module: &'a Module, position: usize, caller: Option<Caller<'a>>) -> CallId {
        let arguments = caller.into_iter().flat_map(|caller| caller.block.body.attributes());
        self.0.push(Call {
            module,
            position,
            caller,
            arguments: arguments.map(|argument| (argument.name.as_str(), &argument.value)).collect(),
            children: BTreeMap::new(),
            size: 0,
            nodes: BTreeMap::new(),
            providers: BTreeMap::new(),
            expansion: None,
            required: module.config.declared_providers().collect(),
        });
        CallId(self.0.len() - 1)
    }

    pub fn root(&self) -> Option<CallId> {
        self.0.first().map(|_| CallId(0))
    }

    /// A caller comes before the calls in it.
    pub fn iter(&self) -> impl Iterator<Item = &Call<'a>> {
        self.0.iter()
    }

    /// The configuration that a module knows by this name: its own, one that it is passed, or one that it inherits.
    pub fn provider(&self, call: &Call<'_>, name: String) -> Option<NodeIndex> {
        if let Some(own) = call.providers.get(&name) {
            return Some(*own);
        }
        let caller = call.caller?;
        let outer = &self[caller.call];
        let outer_name = || {
            let (_, source) = call.required.iter().find(|(local, _)| *local == name)?;
            outer.required.iter().find(|(_, other)| other == source).map(|(local, _)| (*local).to_owned())
        };
        self.provider(outer, caller.passed_provider(&name).or_else(outer_name).unwrap_or(name))
    }
}

#[expect(clippy::indexing_slicing, reason = "an ID is the position of a call, and no call is ever removed")]
impl<'a> Index<CallId> for Calls<'a> {
    type Output = Call<'a>;

    fn index(&self, id: CallId) -> &Call<'a> {
        &self.0[id.0]
    }
}

#[expect(clippy::indexing_slicing, reason = "an ID is the position of a call, and no call is ever removed")]
impl<'a> IndexMut<CallId> for Calls<'a> {
    fn index_mut(&mut self, id: CallId) -> &mut Call<'a> {
        &mut self.0[id.0]
    }
}

impl Call<'_> {
    /// The call that the block with this address makes, if it is a module block whose content is known.
    pub fn child(&self, address: &Address) -> Option<CallId> {
        let Address::Module(name) = address else { return None };
        self.children.get(name.as_str()).copied()
    }

    /// Whether all of the module has been read, so that a name which it lacks is really not declared.
    pub fn is_complete(&self) -> bool {
        self.module.folder.is_some() && self.module.config.unreadable.is_empty()
    }
}

impl Caller<'_> {
    /// The caller's own name for the provider that its `providers` argument passes as `name`.
    pub fn passed_provider(self, name: &str) -> Option<String> {
        let is_named = |key: &Expr| key.as_text() == Some(name) || key.dotted_name().as_deref() == Some(name);
        self.block.body.value("providers")?.as_entries()?.iter().find(|entry| is_named(&entry.key))?.value.dotted_name()
    }
}

/// The `NAME` in `module.a.NAME` or `module.a[0].NAME`. Terraform does not look past an index that is not a literal.
pub fn output_name(steps: &[Step]) -> Option<&str> {
    match steps {
        [Step::Attribute(name), ..]
        | [Step::Index(Expr { kind: ExprKind::Number(_) | ExprKind::Text(_), .. }), Step::Attribute(name), ..] => {
            Some(name)
        }
        _ => None,
    }
}

//! What is known of a module's values: before its variables are given, as in `terraform validate`, or after.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::config::{Address, Config, Declaration, Expr, Reference, Step, needs_first};
use crate::eval::{self, Evaluator, Fault, MappingKind, Scope, SequenceKind, Value, argument_counts};
use crate::graph::{Graph, Key, Node};
use crate::source::Span;

/// Few modules have a fault that needs their values, so those are worked out on first use.
pub struct ModuleValues<'a> {
    pub config: &'a Config,
    pub nodes: &'a Nodes<'a>,
    evaluator: &'a Evaluator<'a>,
    written: OnceCell<Values<'a>>,
    given: OnceCell<Values<'a>>,
}

pub struct Values<'a> {
    pub evaluator: &'a Evaluator<'a>,
    known: BTreeMap<&'a Address, Value>,
}

/// The graph's nodes by their declaration, which has one for each call of its module.
pub struct Nodes<'a>(BTreeMap<(Span, String), Vec<&'a Node>>);

impl<'a> ModuleValues<'a> {
    pub fn new(config: &'a Config, nodes: &'a Nodes<'a>, evaluator: &'a Evaluator<'a>) -> Self {
        Self { config, nodes, evaluator, written: OnceCell::new(), given: OnceCell::new() }
    }

    /// Every variable and instance is unknown.
    pub fn written(&self) -> &Values<'a> {
        self.written.get_or_init(|| Values::of(self.config, self.evaluator, None))
    }

    /// The variables and the instances are those of the graph.
    pub fn given(&self) -> &Values<'a> {
        self.given.get_or_init(|| Values::of(self.config, self.evaluator, Some(self.nodes)))
    }
}

impl<'a> Values<'a> {
    fn of(config: &'a Config, evaluator: &'a Evaluator<'a>, nodes: Option<&Nodes<'_>>) -> Self {
        let mut values = Self { evaluator, known: BTreeMap::new() };
        for declaration in &config.declarations {
            values.known.extend(declaration.address().zip(nodes.and_then(|nodes| nodes.value(declaration))));
        }
        for (address, expr) in locals_in_order(config) {
            let value = values.get(expr);
            values.known.insert(address, value);
        }
        values
    }

    /// Unknown if it fails.
    pub fn get(&self, expr: &Expr) -> Value {
        self.evaluator.evaluate(expr, self).unwrap_or_default()
    }
}

/// Each comes after those that it reads.
pub fn locals_in_order(config: &Config) -> Vec<(&Address, &Expr)> {
    let is_local = |declaration: &&Declaration| matches!(declaration.address(), Some(Address::Local(_)));
    let locals = Vec::from_iter(config.declarations.iter().filter(is_local));
    let positions: BTreeMap<_, usize> = locals.iter().map(|local| local.address()).zip(0..).collect();
    let needs = |local: &&Declaration| {
        local.dependencies().iter().filter_map(|address| positions.get(&Some(address)).copied()).collect()
    };
    let order = needs_first(locals.iter().map(needs).collect(), 0..locals.len());
    order
        .into_iter()
        .filter_map(|at| locals.get(at))
        .filter_map(|it| it.address().zip(it.body.value("value")))
        .collect()
}

impl Scope for Values<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        match Reference::of(root, steps) {
            Reference::Declared(address, rest) if let Some(value) = self.known.get(&address) => {
                (value.clone(), steps.get(steps.len() - rest.len()..).unwrap_or_default())
            }
            _ => (Value::Unknown, &[]),
        }
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<eval::Result<Value>> {
        match argument_counts(name) {
            None if name.starts_with("provider::") => None,
            Some(counts) if counts.contains(&arguments.len()) => {
                // No files are at hand here, which must not pass for their absence.
                name.trim_start_matches("template").starts_with("file").then_some(Err(Fault::Unknown))
            }
            _ => Some(eval::invalid("there is no such function")),
        }
    }
}

impl<'a> Nodes<'a> {
    pub fn of(graph: &'a Graph) -> Self {
        let mut nodes = BTreeMap::<_, Vec<_>>::new();
        for (span, node) in graph.nodes().filter_map(|(_, node)| Some((node.span?, node))) {
            nodes.entry((span, node.local.clone())).or_default().push(node);
        }
        Self(nodes)
    }

    fn get(&self, declaration: &Declaration) -> &[&'a Node] {
        let nodes = declaration.address().and_then(|address| self.0.get(&(declaration.span, address.to_string())));
        nodes.map_or(&[], Vec::as_slice)
    }

    /// Whether it has no instance, so that a plan does not evaluate it.
    pub fn is_absent(&self, declaration: &Declaration) -> bool {
        let nodes = self.get(declaration);
        !nodes.is_empty() && nodes.iter().all(|node| node.instances.is_empty())
    }

    /// The keys of a repeated block, if they are known and its module has one instance.
    pub fn keys(&self, declaration: &Declaration) -> Option<Vec<&'a Key>> {
        let ([node], true) = (self.get(declaration), declaration.is_repeated()) else { return None };
        let split = node.instances.iter().map(|instance| instance.keys.split_last());
        let (keys, modules): (Vec<_>, Vec<_>) = split.collect::<Option<_>>()?;
        let is_in_one = modules.iter().all(|outer| Some(outer) == modules.first());
        (is_in_one && !keys.contains(&&Key::Unknown)).then_some(keys)
    }

    fn value(&self, declaration: &Declaration) -> Option<Value> {
        if declaration.keyword() == "variable" {
            let (first, others) = self.get(declaration).split_first()?;
            let value = first.evaluated.as_ref()?;
            let is_same = |other: &&Node| other.evaluated.as_ref().is_some_and(|it| it.equals(value) == Ok(true));
            return others.iter().all(is_same).then(|| value.clone());
        }
        let keys = self.keys(declaration)?.into_iter();
        Some(if declaration.body.sets("count") {
            Value::sequence(SequenceKind::Tuple, keys.map(|_| Value::Unknown))
        } else {
            let named = |key: &Key| if let Key::Name(name) = key { Some((name.clone(), Value::Unknown)) } else { None };
            Value::mapping(MappingKind::Object, keys.filter_map(named))
        })
    }
}

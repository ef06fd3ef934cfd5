//! Evaluates a stack in dependency order, to find the instances of each node.

mod marks;
mod names;
mod unknowns;
mod validation;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::build::{Call, Outline};
use super::secrecy::NodeSecrets;
use super::{Arguments, Change, Graph, Instance, Key, Kind, arguments};
use crate::config::{Address, Body, Expr, ExprKind, Reference, Step};
use crate::eval::{self, Assignments, Evaluator, Fault, MappingKind, Sensitivity, SequenceKind, Type, Value, invalid};
use crate::schema::{Binding, ModuleSchemas, Schemas};
use crate::source::{Code, Diagnostic, Severity, Span, limits};
use names::Names;

pub struct Given<'a> {
    pub evaluator: Evaluator<'a>,
    pub assignments: Assignments,
    pub workspace_name: &'a str,
    pub schemas: &'a Schemas,
    pub secrets: &'a NodeSecrets<'a>,
    pub has_arguments: bool,
}

pub fn expand(graph: &mut Graph, outline: &Outline<'_>, given: &Given<'_>) {
    let mut expansion = Expansion {
        outline,
        given,
        frames: vec![Frame::default()],
        frames_of: BTreeMap::from([(0, vec![0])]),
        schemas: BTreeMap::new(),
        passed: BTreeMap::new(),
        read_attributes: read_attributes(outline),
        untyped: BTreeSet::new(),
        typed_until: None,
        room: limits::INSTANCES,
        copies: 0,
        diagnostics: Vec::new(),
    };
    for node in kosaraju_scc(&graph.links).into_iter().flatten() {
        let is_typed = !graph.links.neighbors(node).any(|needed| expansion.untyped.contains(&needed));
        expansion.typed_until = is_typed.then(|| given.evaluator.untyped_results());
        expansion.visit(graph, node);
        // A provider converts what it is given.
        if !expansion.is_typed() && !graph[node].kind.is_work() {
            expansion.untyped.insert(node);
        }
        // A migration needs the instances of a stack that exists, whatever a new plan would say.
        if !given.has_arguments {
            expansion.validate(node);
        }
    }
    graph.diagnostics.append(&mut expansion.diagnostics);
    graph.repeat_with_modules(|node| !outline.declared.contains_key(&node));
    graph.diagnostics.extend(given.evaluator.exhaustion());
}

struct Expansion<'a> {
    outline: &'a Outline<'a>,
    given: &'a Given<'a>,
    frames: Vec<Frame<'a>>,
    /// By call.
    frames_of: BTreeMap<usize, Vec<usize>>,
    schemas: BTreeMap<usize, ModuleSchemas<'a>>,
    /// The arguments of each call's module block, by name.
    passed: BTreeMap<usize, BTreeMap<&'a str, &'a Expr>>,
    /// No other argument of a resource is worth evaluating.
    read_attributes: BTreeSet<&'a str>,
    /// The nodes whose values may have other types than Terraform's, so that a fault in them is not certain.
    untyped: BTreeSet<NodeIndex>,
    /// The evaluator's count of untyped results when the current node was entered. `None` if it needs an untyped node.
    typed_until: Option<usize>,
    /// Instances that may still be made.
    room: usize,
    /// Nodes in the further instances of modules.
    copies: usize,
    diagnostics: Vec<Diagnostic>,
}

/// One instance of a module.
#[derive(Default)]
struct Frame<'a> {
    call: usize,
    keys: Vec<Key>,
    /// What the addresses in it start with: `module.net["a"].`
    prefix: String,
    /// Where the arguments of its module block are evaluated.
    caller: Option<(usize, Repetition)>,
    values: BTreeMap<&'a Address, Value>,
    /// Only of the values that have some.
    marks: BTreeMap<&'a Address, Sensitivity>,
    /// Of `each.value` in its module block.
    each_marks: Sensitivity,
    /// By call.
    children: BTreeMap<usize, BTreeMap<Key, usize>>,
}

/// The key, and `each.value`. If the key is not known, the value is a term over `count` or `for_each`.
type Repetition = (Key, Value);

const ONCE: Repetition = (Key::None, Value::Unknown);

impl<'a> Expansion<'a> {
    fn visit(&mut self, graph: &mut Graph, node: NodeIndex) {
        if let Some((call, body)) = self.outline.providers.get(&node).filter(|_| self.given.has_arguments) {
            let places = self.frames(*call).into_iter().map(|frame| (frame, ONCE)).take(1).collect();
            graph.links[node].instances = self.instances(graph, node, places, Some((body, None)));
        }
        let Some((call, address, body)) = self.outline.declared.get(&node) else { return };
        let child = self.child(*call, address);
        if let Some(child) = child {
            self.frames(child);
        }
        let (mut places, mut last) = (Vec::new(), Value::Unknown);
        for frame in self.frames(*call) {
            let repetitions = match child {
                Some(child) => self.callers(frame, child),
                None if matches!(address, Address::Resource(_) | Address::Module(_)) => self.repeat(frame, body, 0),
                None => vec![ONCE],
            };
            let values = repetitions.iter().map(|it| (it.0.clone(), self.value(frame, it, address, body, child)));
            last = gather(body, values.collect());
            let marks = self.block_marks(frame, &repetitions, (address, body), child);
            if let Some(frame) = self.frames.get_mut(frame) {
                frame.values.insert(address, last.clone());
                frame.marks.extend((!matches!(marks, Sensitivity::None)).then_some((address, marks)));
            }
            places.extend(repetitions.into_iter().map(|repetition| (frame, repetition)));
        }
        self.pick(graph, node, &places);

        if places.len() == 1 && matches!(address, Address::Variable(_) | Address::Local(_) | Address::Output(_)) {
            graph.links[node].value = self.given.secrets.shown_value(graph, node, &last);
            graph.links[node].evaluated = matches!(address, Address::Variable(_)).then_some(last);
        }
        let has_arguments =
            self.given.has_arguments && (graph[node].kind.is_work() || graph[node].kind == Kind::RemoteModule);
        let block = has_arguments.then(|| (*body, self.binding(*call, address, body)));
        graph.links[node].instances = self.instances(graph, node, places, block);
    }

    /// They get their arguments if `block` is given.
    fn instances(
        &self,
        graph: &Graph,
        node: NodeIndex,
        places: Vec<(usize, Repetition)>,
        block: Option<(&Body, Option<&Binding>)>,
    ) -> Vec<Instance> {
        let hidden = Rc::new(block.map(|_| self.given.secrets.hidden_paths(graph, node)).unwrap_or_default());
        let mut collections = BTreeMap::new();
        let instance = |(position, repetition): &(usize, Repetition)| {
            let frame = self.frames.get(*position)?;
            let arguments = block.map(|(body, binding)| {
                let callers = std::iter::successors(frame.caller.as_ref(), |it| self.frames.get(it.0)?.caller.as_ref());
                let unknown = callers.map(|it| &it.1).chain([repetition]).filter(|(key, _)| *key == Key::Unknown);
                let (counts, fields) = (unknown.map(|(_, each)| each.clone()).collect(), binding.map(|it| &it.fields));
                let reader = arguments::Reader { evaluator: &self.given.evaluator };
                let values = reader.read(body, fields, &Names::new(self, frame, repetition), counts);
                let collection = collections.entry(*position).or_insert_with(|| self.collection_marks(body, *position));
                let mut hidden = Rc::clone(&hidden);
                for path in self.marked_arguments(body, *position, repetition, collection) {
                    if !hidden.marked.contains(&path) {
                        Rc::make_mut(&mut hidden).marked.push(path);
                    }
                }
                Box::new(Arguments { values, hidden, fields: fields.cloned() })
            });
            let keys = frame.keys.iter().chain([&repetition.0]).cloned().collect();
            Some(Instance { keys, change: Change::default(), arguments })
        };
        places.iter().filter_map(instance).collect()
    }

    fn child(&self, call: usize, address: &Address) -> Option<usize> {
        let Address::Module(name) = address else { return None };
        self.outline.calls.get(call)?.children.get(name.as_str()).copied()
    }

    /// They are made on first use, which is after all that the module's `count` depends on.
    fn frames(&mut self, call: usize) -> Vec<usize> {
        if !self.frames_of.contains_key(&call)
            && let Some(&Call { caller: Some(caller), size, .. }) = self.outline.calls.get(call)
        {
            let mut made = Vec::new();
            for outer in self.frames(caller.call) {
                let marks = self.collection_marks(&caller.block.body, outer);
                for (key, each) in self.repeat(outer, &caller.block.body, size) {
                    let position = self.frames.len();
                    let Some(around) = self.frames.get_mut(outer) else { continue };
                    around.children.entry(call).or_default().insert(key.clone(), position);
                    let keys = around.keys.iter().cloned().chain([key.clone()]).collect();
                    let name = caller.block.address().map(ToString::to_string).unwrap_or_default();
                    let prefix = format!("{}{name}{key}.", around.prefix);
                    self.frames.push(Frame {
                        call,
                        keys,
                        prefix,
                        each_marks: key.text().map(|key| marks.member(&key)).unwrap_or_default(),
                        caller: Some((outer, (key, each))),
                        ..Frame::default()
                    });
                    made.push(position);
                }
            }
            self.frames_of.insert(call, made);
        }
        self.frames_of.get(&call).cloned().unwrap_or_default()
    }

    fn callers(&self, frame: usize, child: usize) -> Vec<Repetition> {
        let children = self.frames.get(frame).and_then(|frame| frame.children.get(&child)).into_iter().flatten();
        children.filter_map(|(_, inner)| Some(self.frames.get(*inner)?.caller.clone()?.1)).collect()
    }

    /// `inside` is the number of nodes that are repeated with it.
    fn repeat(&mut self, frame: usize, body: &Body, inside: usize) -> Vec<Repetition> {
        let enabled = body.blocks("lifecycle").find_map(|lifecycle| lifecycle.body.attribute("enabled"));
        let Some(argument) = body.attribute("count").or(body.attribute("for_each")).or(enabled) else {
            return vec![ONCE];
        };
        let numbered = |count: usize| (0..count.min(self.room + 1)).map(|index| (Key::Index(index), Value::Unknown));
        let value = self.evaluate(&argument.value, frame, &ONCE);
        let is_sensitive = self.collection_marks(body, frame).is_whole();
        if is_sensitive {
            let message = "Terraform will refuse this for_each: its value is sensitive, or made from one that is.";
            let remedy = "Keys are shown in every plan. If these are no secret, wrap the value in nonsensitive().";
            self.diagnostics.push(Diagnostic::error(Code::SensitiveForEach, argument.value.span, message, remedy));
        }
        let repetitions = value.clone().and_then(|value| match argument.name.as_str() {
            _ if is_sensitive => Err(Fault::Unknown),
            "count" => Ok(numbered(value.to_count()?).collect()),
            "enabled" => Ok(if value.to_bool()? { vec![ONCE] } else { Vec::new() }),
            // In `test ? [] : var.names`, the other result makes a set of it.
            _ if !self.is_typed() && value.items().is_ok_and(<[_]>::is_empty) => Ok(Vec::new()),
            _ => named(&value),
        });
        match repetitions {
            Ok(repetitions) if repetitions.len() <= self.room && self.has_room_inside(repetitions.len(), inside) => {
                self.room -= repetitions.len();
                self.copies += repetitions.len().saturating_sub(1) * inside;
                return repetitions;
            }
            Ok(repetitions) => {
                let limit = match repetitions.len() > self.room {
                    true => limits::INSTANCES.to_string(),
                    false => format!("{} nodes inside modules", limits::REPEATED_NODES),
                };
                let message = format!("This {} makes too many instances: expansion stops at {limit}.", argument.name);
                self.diagnostics.push(Diagnostic::warning(
                    Code::TooManyInstances,
                    argument.value.span,
                    message,
                    "It is shown as unknown.",
                ));
            }
            Err(Fault::Invalid(reason)) => {
                let code = match argument.name.as_str() {
                    "count" => Code::InvalidCount,
                    "for_each" => Code::InvalidForEach,
                    _ => Code::InvalidValue,
                };
                self.report(code, frame, argument.value.span, &argument.name, &reason);
            }
            Err(Fault::Unknown) if is_sensitive || self.given.has_arguments => {}
            Err(Fault::Unknown) => self.diagnostics.extend(self.known_only_at_apply(frame, argument)),
        }
        vec![(
            Key::Unknown,
            Value::call("each", [value.unwrap_or_else(|_| self.value_of(&argument.value, frame, &ONCE))]),
        )]
    }

    fn has_room_inside(&self, instances: usize, inside: usize) -> bool {
        instances.saturating_sub(1).saturating_mul(inside).saturating_add(self.copies) <= limits::REPEATED_NODES
    }

    fn value(
        &mut self,
        frame: usize,
        repetition: &Repetition,
        address: &Address,
        body: &Body,
        child: Option<usize>,
    ) -> Value {
        let inner = |child| self.frames.get(*self.frames.get(frame)?.children.get(&child)?.get(&repetition.0)?);
        if let Some(inner) = child.and_then(inner) {
            let outputs = inner.values.iter().filter(|(address, _)| matches!(address, Address::Output(_)));
            return Value::mapping(MappingKind::Object, outputs.map(|(it, value)| (it.name().into(), value.clone())));
        }
        match address {
            Address::Variable(name) => self.variable(frame, name, body),
            Address::Resource(_) | Address::Module(_) => self.arguments(frame, repetition, address, body),
            _ => body.value("value").map(|expr| self.checked_value(expr, frame, &ONCE)).unwrap_or_default(),
        }
    }

    fn variable(&mut self, position: usize, name: &str, body: &Body) -> Value {
        let Given { evaluator, assignments, .. } = self.given;
        let Some(frame) = self.frames.get(position) else { return Value::Unknown };
        let caller = self.outline.calls.get(frame.call).and_then(|call| call.caller);
        let arguments = caller.into_iter().flat_map(|caller| caller.block.body.attributes());
        let by_name = || arguments.map(|argument| (argument.name.as_str(), &argument.value)).collect();
        let argument = self.passed.entry(frame.call).or_insert_with(by_name).get(name).copied();
        let given = match frame.caller.clone() {
            Some((outer, repetition)) => argument.map(|expr| self.checked_value(expr, outer, &repetition)),
            None => assignments.get(name, body, evaluator),
        };
        let given = given.or_else(|| (!body.sets("default")).then(|| Value::named(&format!("var.{name}"))));
        eval::variable_value(body, given.clone(), evaluator).unwrap_or_else(|fault| {
            if let (Fault::Invalid(reason), Some(place)) = (fault, argument.or(body.value("type"))) {
                self.report(
                    Code::InvalidVariableValue,
                    position,
                    place.span,
                    &format!("value for var.{name}"),
                    &reason,
                );
            }
            Value::call("invalid", given)
        })
    }

    /// A provider keeps what it is given, as a value of the schema's type. All else about a resource is unknown.
    fn arguments(&mut self, frame: usize, repetition: &Repetition, address: &Address, body: &Body) -> Value {
        let call = self.frames.get(frame).map_or(0, |frame| frame.call);
        let binding = self.binding(call, address, body);
        let arguments = body.attributes().filter(|argument| self.read_attributes.contains(argument.name.as_str()));
        let known = arguments.filter_map(|argument| {
            let field = binding?.fields.get(&argument.name).filter(|field| !field.is_write_only)?;
            let value = self.evaluate(&argument.value, frame, repetition).ok().filter(|value| !value.is_null())?;
            self.given.evaluator.spend(value.weight()).ok()?;
            // The library's types for `terraform_data` are narrower than Terraform's.
            let is_built_in = binding?.module.is_empty();
            let wanted = if is_built_in { Type::Any } else { Type::of_field(&field.value)? };
            Some((argument.name.as_str().into(), wanted.convert(&value).ok()?))
        });
        let prefix = self.frames.get(frame).map_or("", |frame| &frame.prefix);
        Value::instance(&format!("{prefix}{address}{}", repetition.0), known)
    }

    fn binding(&mut self, call: usize, address: &Address, body: &Body) -> Option<&'a Binding> {
        let (Address::Resource(resource), Some(it)) = (address, self.outline.calls.get(call)) else { return None };
        let schemas = self.schemas.entry(call).or_insert_with(|| self.given.schemas.for_module(&it.module.config));
        schemas.resource(resource, body)
    }

    /// Tells each edge which instances its references pick.
    fn pick(&self, graph: &mut Graph, node: NodeIndex, places: &[(usize, Repetition)]) {
        let is_input = graph[node].kind == Kind::Variable;
        let edges: Vec<_> = graph.links.edges(node).map(|edge| edge.id()).collect();
        for edge in edges {
            let selectors = self.outline.selectors.get(&edge).into_iter().flatten().copied();
            let Some(selectors) = selectors.collect::<Option<Vec<&Expr>>>().filter(|it| !it.is_empty()) else {
                continue;
            };
            let is_chained = graph.links[edge].argument == "for_each" && selectors.iter().all(|it| is_whole(it));
            let keys = |(frame, repetition): &(usize, Repetition)| {
                let from_caller = self.frames.get(*frame)?.caller.as_ref().filter(|_| is_input);
                let (frame, repetition) = from_caller.map_or((frame, repetition), |(frame, it)| (frame, it));
                let key = |expr: &&Expr| match self.evaluate(expr, *frame, repetition).ok()? {
                    Value::Text(name) => Some(Key::Name(name)),
                    index => index.to_count().ok().map(Key::Index),
                };
                if is_chained { Some(vec![repetition.0.clone()]) } else { selectors.iter().map(key).collect() }
            };
            graph.links[edge].picks = places.iter().map(keys).collect();
        }
    }

    fn evaluate(&self, expr: &Expr, frame: usize, repetition: &Repetition) -> eval::Result<Value> {
        let frame = self.frames.get(frame).ok_or(Fault::Unknown)?;
        self.given.evaluator.evaluate(expr, &Names::new(self, frame, repetition))
    }

    fn value_of(&self, expr: &Expr, frame: usize, repetition: &Repetition) -> Value {
        let names = self.frames.get(frame).map(|frame| Names::new(self, frame, repetition));
        names.map(|names| self.given.evaluator.evaluate_leniently(expr, &names)).unwrap_or_default()
    }

    /// As [`Self::value_of`], for an expression that Terraform is certain to evaluate.
    fn checked_value(&mut self, expr: &Expr, frame: usize, repetition: &Repetition) -> Value {
        self.evaluate(expr, frame, repetition).unwrap_or_else(|fault| {
            if let (Fault::Invalid(reason), false) = (fault, repetition.0 == Key::Unknown) {
                self.report(Code::InvalidValue, frame, expr.span, "value", &reason);
            }
            self.value_of(expr, frame, repetition)
        })
    }

    fn is_typed(&self) -> bool {
        self.typed_until == Some(self.given.evaluator.untyped_results())
    }

    /// It is an error only if Terraform is certain to refuse it.
    fn report(&mut self, code: Code, frame: usize, span: Span, subject: &str, reason: &str) {
        let exists = self.frames.get(frame).is_some_and(|frame| !frame.keys.contains(&Key::Unknown));
        let (severity, verb) =
            if exists && self.is_typed() { (Severity::Error, "will") } else { (Severity::Warning, "may") };
        let message = format!("Terraform {verb} refuse this {subject}: {reason}.");
        self.diagnostics.push(Diagnostic::new(
            code,
            severity,
            span,
            message,
            "Check it, and the values of the variables.",
        ));
    }
}

fn is_whole(expr: &Expr) -> bool {
    matches!(expr.reference(&[]), Some(Reference::Declared(Address::Resource(_) | Address::Module(_), [])))
}

fn named(collection: &Value) -> eval::Result<Vec<Repetition>> {
    if !matches!(collection, Value::Mapping(..) | Value::Sequence(SequenceKind::Set, _)) {
        return collection.is_not("a map or a set of strings");
    }
    let repetition = |(key, value): (Value, Value)| match key {
        Value::Text(name) => Ok((Key::Name(name), value)),
        Value::Unknown | Value::Pending(_) => Err(Fault::Unknown),
        _ => invalid("the set must hold only strings"),
    };
    collection.pairs()?.into_iter().map(repetition).collect()
}

/// What a reference to the whole block gives.
fn gather(body: &Body, mut values: Vec<(Key, Value)>) -> Value {
    match values.as_mut_slice() {
        [(Key::Unknown, any)] => Value::call("instances", [std::mem::take(any)]),
        [(Key::None, only)] => std::mem::take(only),
        _ if body.sets("count") => Value::sequence(SequenceKind::Tuple, values.into_iter().map(|(_, value)| value)),
        _ if body.sets("for_each") => {
            let named = values
                .into_iter()
                .filter_map(|it| if let (Key::Name(name), value) = it { Some((name, value)) } else { None });
            Value::mapping(MappingKind::Object, named)
        }
        _ => Value::Null,
    }
}

fn read_attributes<'a>(outline: &Outline<'a>) -> BTreeSet<&'a str> {
    fn add<'a>(steps: &'a [Step], names: &mut BTreeSet<&'a str>) {
        for step in steps {
            if let Step::Splat(each) = step { add(each, names) } else { names.extend(step.as_key()) }
        }
    }
    let (mut names, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let modules = outline.calls.iter().map(|call| call.module).filter(|module| seen.insert(&module.folder));
    for declaration in modules.flat_map(|module| &module.config.declarations) {
        declaration.walk(&mut |expr, _| match (expr.reference(&[]), &expr.kind) {
            // A loop's variable looks like a resource type, so no step of such a name is left out.
            (Some(Reference::Declared(Address::Variable(_) | Address::Local(_), steps)), _) => add(steps, &mut names),
            (_, ExprKind::Name(_, steps) | ExprKind::Traversal(_, steps)) => add(steps, &mut names),
            _ => {}
        });
    }
    names
}

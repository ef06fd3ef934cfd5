//! Follows the instances of local modules through expressions, to find reads of outputs that they lack.

use std::collections::{BTreeMap, BTreeSet};

use super::values::locals_in_order;
use crate::config::{Address, Call, Config, Declaration, Expr, ExprKind, Guard, Reference, Step};
use crate::instances::{ExpandedDeclarations, Key};
use crate::source::{Code, Diagnostic};

/// Nested collections are followed only to this depth.
const DEEPEST: usize = 8;

/// Each expression that reads what a module lacks. `called` gives the module behind the name of a module block.
pub fn errors<'a>(
    config: &'a Config,
    called: impl Fn(&str) -> Option<&'a Config>,
    expanded: &ExpandedDeclarations,
) -> Vec<(&'a Expr, Diagnostic)> {
    let module = |block: &'a Declaration| {
        let address @ Address::Module(name) = block.address()? else { return None };
        let inside = called(name)?;
        let outputs =
            inside.declarations.iter().filter(|block| block.keyword() == "output").filter_map(Declaration::address);
        let keys = expanded.keys(block).into_iter().flatten();
        let keys = keys.filter_map(Key::name).map(|name| name.to_string());
        Some(Module { address, block, outputs: outputs.map(Address::name).collect(), keys: keys.collect() })
    };
    let modules = Vec::from_iter(config.declarations.iter().filter_map(module));
    if modules.is_empty() {
        return Vec::new();
    }
    let named = modules.iter().map(|module| (module.address, module.shape())).collect();
    let mut reader = Reader { named, shapes: BTreeMap::new(), for_each: None, errors: Vec::new() };
    for (address, expr) in locals_in_order(config) {
        let shape = reader.shape(expr, &[]);
        reader.named.extend(shape.map(|shape| (address, shape)));
    }
    for declaration in &config.declarations {
        reader.for_each = None;
        reader.for_each = declaration.body.value("for_each").and_then(|expr| reader.shape(expr, &[]));
        declaration.walk_guarded(&mut |expr, context| drop(reader.shape(expr, &context.guards)));
    }
    reader.errors
}

struct Module<'a> {
    address: &'a Address,
    block: &'a Declaration,
    outputs: BTreeSet<&'a str>,
    /// The keys that `for_each` gives, if they are known.
    keys: BTreeSet<String>,
}

/// An instance of a module, or collections of nothing but such instances.
#[derive(Clone)]
struct Shape<'m> {
    module: &'m Module<'m>,
    /// The collections around the instance, the outermost last.
    collections: Vec<Collection>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Collection {
    List,
    Map,
    /// What the name of a module with `count` stands for.
    Counted,
    /// What the name of a module with `for_each` stands for.
    Keyed,
}

struct Reader<'a, 'm> {
    /// The shapes of modules and local values.
    named: BTreeMap<&'m Address, Shape<'m>>,
    /// The shape of each expression that has been read, so that none is reported twice.
    shapes: BTreeMap<*const Expr, Option<Shape<'m>>>,
    /// The shape of the `for_each` of the block that is being read.
    for_each: Option<Shape<'m>>,
    errors: Vec<(&'a Expr, Diagnostic)>,
}

impl Module<'_> {
    fn shape(&self) -> Shape<'_> {
        let repetitions = [("count", Collection::Counted), ("for_each", Collection::Keyed)];
        let repetition = repetitions.into_iter().find(|(name, _)| self.block.body.sets(name));
        Shape { module: self, collections: repetition.map(|(_, collection)| collection).into_iter().collect() }
    }
}

impl Shape<'_> {
    fn element(mut self) -> Option<Self> {
        self.collections.pop().map(|_| self)
    }

    fn inside(mut self, collection: Collection) -> Option<Self> {
        self.collections.push(collection);
        (self.collections.len() <= DEEPEST).then_some(self)
    }

    fn is_list(&self) -> bool {
        self.collections.last().is_some_and(|outermost| outermost.plain() == Collection::List)
    }

    /// The shape after an operation that may add or remove elements.
    fn plain(self) -> Self {
        Self { collections: self.collections.into_iter().map(Collection::plain).collect(), ..self }
    }
}

impl Collection {
    fn plain(self) -> Self {
        match self {
            Self::List | Self::Counted => Self::List,
            Self::Map | Self::Keyed => Self::Map,
        }
    }
}

impl<'a, 'm> Reader<'a, 'm> {
    fn shape(&mut self, expr: &'a Expr, guards: &[Guard<'a>]) -> Option<Shape<'m>> {
        if let Some(known) = self.shapes.get(&std::ptr::from_ref(expr)) {
            return known.clone();
        }
        let shape = match &expr.kind {
            ExprKind::Name(root, steps) => {
                self.name(root, steps, guards).and_then(|(start, steps)| self.follow(start, steps, expr))
            }
            ExprKind::Traversal(source, steps) => {
                self.shape(source, guards).and_then(|start| self.follow(start, steps, expr))
            }
            ExprKind::Call(call) if !call.expands => self.call(call, expr, guards),
            ExprKind::Conditional { then, otherwise, .. } => self.common([&**then, otherwise], guards),
            ExprKind::Tuple(elements) => self
                .common(elements.iter().map(|item| &item.value), guards)
                .and_then(|shape| shape.inside(Collection::List)),
            ExprKind::For(each) => {
                let value = self.shape(&each.value, &[guards, &[Guard::Loop(&each.head)]].concat());
                let value =
                    value.and_then(|shape| if each.groups { shape.inside(Collection::List) } else { Some(shape) });
                value
                    .and_then(|shape| shape.inside(if each.key.is_some() { Collection::Map } else { Collection::List }))
            }
            _ => return None,
        };
        self.shapes.insert(expr, shape.clone());
        shape
    }

    /// The shape of a name, and the steps that are still to be taken from it.
    fn name(&mut self, root: &'a str, steps: &'a [Step], guards: &[Guard<'a>]) -> Option<(Shape<'m>, &'a [Step])> {
        let mut outer = guards;
        while let Some((guard, rest)) = outer.split_last() {
            outer = rest;
            match guard {
                Guard::Loop(head) if head.names().any(|name| name == root) => {
                    let collection = self.shape(&head.collection, outer).filter(|_| head.value_name == root)?;
                    return Some((collection.element()?, steps));
                }
                Guard::Dynamic(dynamic) if dynamic.iterator == root => {
                    let (_, steps) = steps.split_first().filter(|(first, _)| first.as_key() == Some("value"))?;
                    return Some((self.shape(&dynamic.for_each.value, outer)?.element()?, steps));
                }
                _ => {}
            }
        }
        match Reference::of(root, steps) {
            Reference::Declared(address, steps) => Some((self.named.get(&address)?.clone(), steps)),
            Reference::Provided("each", "value", steps) => Some((self.for_each.clone()?.element()?, steps)),
            _ => None,
        }
    }

    fn follow(&mut self, mut shape: Shape<'m>, steps: &[Step], expr: &'a Expr) -> Option<Shape<'m>> {
        for step in steps {
            let Module { address, keys, .. } = shape.module;
            shape = match (step, shape.collections.last()) {
                (Step::Splat(each), _) => {
                    let element = if shape.is_list() { shape.element()? } else { shape };
                    self.follow(element, each, expr)?.inside(Collection::List)?
                }
                (_, None) => return self.read(&shape, step.as_key()?, expr),
                (Step::Attribute(name), Some(Collection::Counted)) => {
                    let message = format!("{address} has count, so it is a list, which has no \"{name}\".");
                    return self.fail(
                        Code::MissingInstanceKey,
                        expr,
                        message,
                        "Pick an instance with an index, or all of them with [*].",
                    );
                }
                (Step::Attribute(name), Some(Collection::Keyed)) if !keys.is_empty() && !keys.contains(name) => {
                    let message = format!("{address} has for_each, and no instance \"{name}\".");
                    return self.fail(
                        Code::UnknownInstanceKey,
                        expr,
                        message,
                        "Pick an instance by its key, or all of them with values().",
                    );
                }
                _ => shape.element()?,
            };
        }
        Some(shape)
    }

    /// Reports the output if the module lacks it. The value of an output is not followed, so it has no shape.
    fn read(&mut self, instance: &Shape<'m>, name: &str, expr: &'a Expr) -> Option<Shape<'m>> {
        let Module { address, outputs, .. } = instance.module;
        if !outputs.contains(name) {
            self.errors.push((expr, address.lacks_output(name, outputs.iter().copied(), expr.span)));
        }
        None
    }

    fn fail(&mut self, code: Code, expr: &'a Expr, message: String, remedy: &str) -> Option<Shape<'m>> {
        self.errors.push((expr, Diagnostic::error(code, expr.span, message, remedy)));
        None
    }

    fn call(&mut self, call: &'a Call, expr: &'a Expr, guards: &[Guard<'a>]) -> Option<Shape<'m>> {
        let (name, arguments) = (call.built_in_name(), call.arguments.iter().map(|argument| &argument.value));
        if matches!(name, "coalesce" | "coalescelist" | "concat" | "merge" | "try") {
            return self.common(arguments, guards);
        }
        let first = self.shape(&call.arguments.first()?.value, guards)?;
        match (name, call.arguments.as_slice()) {
            ("lookup", [_, key]) if first.collections.is_empty() => self.read(&first, key.value.as_text()?, expr),
            ("lookup", [_, _, default]) if !is_empty(&default.value) => None,
            ("element" | "lookup" | "one", _) => first.element(),
            ("values", _) => first.element()?.inside(Collection::List),
            ("flatten", _) => {
                let mut element = first;
                while element.is_list() {
                    element = element.element()?;
                }
                element.inside(Collection::List)
            }
            ("distinct" | "nonsensitive" | "reverse" | "sensitive" | "slice" | "tolist" | "tomap" | "toset", _) => {
                Some(first.plain())
            }
            _ => None,
        }
    }

    /// The shape that all the expressions share. Null and empty collections are ignored.
    fn common(&mut self, all: impl IntoIterator<Item = &'a Expr>, guards: &[Guard<'a>]) -> Option<Shape<'m>> {
        let mut shapes =
            all.into_iter().filter(|expr| !is_empty(expr)).map(|expr| self.shape(expr, guards).map(Shape::plain));
        let first = shapes.next()??;
        let is_same =
            |other: Shape<'m>| std::ptr::eq(other.module, first.module) && other.collections == first.collections;
        shapes.all(|other| other.is_some_and(is_same)).then_some(first)
    }
}

fn is_empty(expr: &Expr) -> bool {
    expr.is_null() || expr.as_elements().is_some_and(<[_]>::is_empty) || expr.as_entries().is_some_and(<[_]>::is_empty)
}

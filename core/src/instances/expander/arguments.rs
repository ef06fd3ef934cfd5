//! Evaluates all arguments of an instance, each to a value or to a term over what only an apply can know.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::environment::Environment;
use super::frames::{FrameId, Frames, Site};
use super::marks;
use crate::config::{Body, Dynamic, Item};
use crate::eval::{DynamicIteration, Evaluator, MappingKind, Scope, Sensitivity, SequenceKind, Value};
use crate::instances::block::{Arguments, CONTENT_HASH};
use crate::instances::key::Key;
use crate::schema::{Fields, Type};
use crate::secrecy::HiddenPaths;

/// These arguments say how a block is repeated and applied, and not what it makes.
const META_ARGUMENTS: [&str; 8] =
    ["count", "for_each", "provider", "providers", "depends_on", "lifecycle", "provisioner", "connection"];

/// These arguments may be the path of a file or a folder that the provider reads.
const FILE_ARGUMENTS: [&str; 5] = ["filename", "source", "source_file", "source_dir", "chart"];

/// Reads the arguments of the instances of one block.
pub struct ArgumentReader<'a> {
    body: &'a Body,
    fields: Option<&'a Fields>,
    /// The paths that are hidden in every instance. The instances share them until one needs more.
    hidden: Rc<HiddenPaths>,
    for_each_marks: BTreeMap<FrameId, Sensitivity>,
}

impl<'a> ArgumentReader<'a> {
    pub fn new(body: &'a Body, fields: Option<&'a Fields>, hidden: HiddenPaths) -> Self {
        Self { body, fields, hidden: hidden.into(), for_each_marks: BTreeMap::new() }
    }

    pub fn read(&mut self, environment: &Environment<'_>, site: &Site) -> Arguments {
        let Self { body, fields, .. } = *self;
        let evaluator = environment.evaluator;
        let items = body.items.iter().filter(|item| !META_ARGUMENTS.contains(&item.name()));
        let mut values = entries(evaluator, items, fields, &environment.scope(site));
        for name in FILE_ARGUMENTS {
            let digest = values.get(name).and_then(|file| evaluator.file_digest(file));
            values.extend(digest.map(|digest| (format!("{name}{CONTENT_HASH}").into(), digest)));
        }
        let counts = unknown_counts(&environment.frames, site);
        if !counts.is_empty() {
            values.insert("count".into(), Value::sequence(SequenceKind::Tuple, counts));
        }
        let values = Value::mapping(MappingKind::Object, values);
        Arguments { values, hidden: self.hidden_paths(environment, site), fields: fields.cloned() }
    }

    fn hidden_paths(&mut self, environment: &Environment<'_>, site: &Site) -> Rc<HiddenPaths> {
        let for_each = self.for_each_marks.entry(site.frame);
        let for_each = for_each.or_insert_with(|| marks::of_for_each(environment, self.body, site.frame));
        let mut hidden = Rc::clone(&self.hidden);
        for path in marks::marked_paths(environment, self.body, site, for_each) {
            if !hidden.marked.contains(&path) {
                Rc::make_mut(&mut hidden).marked.push(path);
            }
        }
        hidden
    }
}

/// A term for each unknown `count` or `for_each`: first those of the instance's modules, and then its own.
fn unknown_counts(frames: &Frames<'_>, site: &Site) -> Vec<Value> {
    let callers = std::iter::successors(frames[site.frame].caller.as_ref(), |site| frames[site.frame].caller.as_ref());
    callers.chain([site]).filter(|site| site.key == Key::Unknown).map(|site| site.each.clone()).collect()
}

fn entries<'b>(
    evaluator: &Evaluator<'_>,
    items: impl Iterator<Item = &'b Item>,
    fields: Option<&Fields>,
    scope: &dyn Scope,
) -> BTreeMap<Rc<str>, Value> {
    let field = |name: &str| fields?.get(name);
    let (mut values, mut blocks) = (BTreeMap::<Rc<str>, Value>::new(), BTreeMap::<&str, Vec<Value>>::new());
    for item in items {
        let inner = field(item.name()).map(|field| &field.fields);
        match item {
            Item::Attribute(attribute) => {
                let value = evaluator.evaluate_leniently(&attribute.value, scope);
                let is_within_budget = evaluator.spend(value.weight()).is_ok();
                values.insert(item.name().into(), if is_within_budget { value } else { Value::Unknown });
            }
            Item::Block(block) => blocks.entry(item.name()).or_default().extend(match block.as_dynamic() {
                Some(dynamic) => dynamic_blocks(evaluator, dynamic, inner, scope),
                None => vec![nested_block(evaluator, &block.body, inner, scope)],
            }),
        }
    }
    values.extend(blocks.into_iter().map(|(name, all)| (name.into(), Value::sequence(SequenceKind::Tuple, all))));
    values.retain(|_, value| !value.is_null());
    for (name, value) in &mut values {
        if let (Some(Type::Set(_)), Ok(items)) = (field(name).map(|field| &field.value), value.items()) {
            *value = Value::unordered(items.to_vec());
        }
    }
    values
}

fn nested_block(evaluator: &Evaluator<'_>, body: &Body, fields: Option<&Fields>, scope: &dyn Scope) -> Value {
    match evaluator.spend(1) {
        Ok(()) => Value::mapping(MappingKind::Object, entries(evaluator, body.items.iter(), fields, scope)),
        Err(_) => Value::Unknown,
    }
}

/// If the collection is not known, one term stands for all the blocks.
fn dynamic_blocks(
    evaluator: &Evaluator<'_>,
    dynamic: Dynamic<'_>,
    fields: Option<&Fields>,
    outer: &dyn Scope,
) -> Vec<Value> {
    let collection = evaluator.evaluate_leniently(&dynamic.for_each.value, outer);
    let block = |(key, value): (Value, Value)| {
        let scope = DynamicIteration::new(dynamic.iterator, key, value, outer);
        nested_block(evaluator, &dynamic.content.body, fields, &scope)
    };
    match collection.pairs() {
        Ok(pairs) if evaluator.spend(pairs.len()).is_ok() => pairs.into_iter().map(block).collect(),
        _ => {
            let any = |part| Value::call(part, [collection.clone(), Value::text(dynamic.iterator)]);
            vec![Value::call("dynamic", [collection.clone(), block((any("key"), any("each")))])]
        }
    }
}

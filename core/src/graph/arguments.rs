//! The arguments of one instance, each as a value or as a term over what only an apply can know.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::config::{Body, Dynamic, Item, Step};
use crate::eval::{Evaluator, MappingKind, Scope, SequenceKind, Value};
use crate::schema::{Fields, Type};
use crate::secrecy::HiddenPaths;

/// They say how a block is repeated and applied, and not what it makes.
const META_ARGUMENTS: [&str; 8] =
    ["count", "for_each", "provider", "providers", "depends_on", "lifecycle", "provisioner", "connection"];

/// Arguments whose value may be the path of a file or a folder that the provider reads.
const FILE_ARGUMENTS: [&str; 5] = ["filename", "source", "source_file", "source_dir", "chart"];

/// After the name of such an argument, it names the hash of that content.
pub const CONTENT_HASH: &str = ".md5";

#[derive(Debug, Default, Clone)]
pub struct Arguments {
    /// An object. Nested blocks are lists of objects, or sets where the schema says that their order does not count.
    pub values: Value,
    pub hidden: Rc<HiddenPaths>,
    /// The schema of its type, if there is one.
    pub fields: Option<Fields>,
}

pub struct Reader<'a> {
    pub evaluator: &'a Evaluator<'a>,
}

impl Reader<'_> {
    /// `counts` are the values of `count` and `for_each`, its own and its modules', that are not known.
    pub fn read(&self, body: &Body, fields: Option<&Fields>, scope: &dyn Scope, counts: Vec<Value>) -> Value {
        let items = body.items.iter().filter(|item| !META_ARGUMENTS.contains(&item.name()));
        let mut values = self.entries(items, fields, scope);
        for name in FILE_ARGUMENTS {
            let digest = values.get(name).and_then(|file| self.evaluator.file_digest(file));
            values.extend(digest.map(|digest| (format!("{name}{CONTENT_HASH}").into(), digest)));
        }
        if !counts.is_empty() {
            values.insert("count".into(), Value::sequence(SequenceKind::Tuple, counts));
        }
        Value::mapping(MappingKind::Object, values)
    }

    fn entries<'b>(
        &self,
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
                    let value = self.evaluator.evaluate_leniently(&attribute.value, scope);
                    let is_affordable = self.evaluator.spend(value.weight()).is_ok();
                    values.insert(item.name().into(), if is_affordable { value } else { Value::Unknown });
                }
                Item::Block(block) => blocks.entry(item.name()).or_default().extend(match block.as_dynamic() {
                    Some(dynamic) => self.dynamic(dynamic, inner, scope),
                    None => vec![self.block(&block.body, inner, scope)],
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

    fn block(&self, body: &Body, fields: Option<&Fields>, scope: &dyn Scope) -> Value {
        match self.evaluator.spend(1) {
            Ok(()) => Value::mapping(MappingKind::Object, self.entries(body.items.iter(), fields, scope)),
            Err(_) => Value::Unknown,
        }
    }

    fn dynamic(&self, dynamic: Dynamic<'_>, fields: Option<&Fields>, outer: &dyn Scope) -> Vec<Value> {
        let collection = self.evaluator.evaluate_leniently(&dynamic.for_each.value, outer);
        let block = |(key, value): (Value, Value)| {
            let item = Value::mapping(MappingKind::Object, [("key".into(), key), ("value".into(), value)]);
            self.block(&dynamic.content.body, fields, &DynamicScope { iterator: dynamic.iterator, item, outer })
        };
        match collection.pairs() {
            Ok(pairs) if self.evaluator.spend(pairs.len()).is_ok() => pairs.into_iter().map(block).collect(),
            _ => {
                let any = |part| Value::call(part, [collection.clone(), Value::text(dynamic.iterator)]);
                vec![Value::call("dynamic", [collection.clone(), block((any("key"), any("each")))])]
            }
        }
    }
}

struct DynamicScope<'a> {
    iterator: &'a str,
    item: Value,
    outer: &'a dyn Scope,
}

impl Scope for DynamicScope<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        if root == self.iterator { (self.item.clone(), steps) } else { self.outer.resolve(root, steps) }
    }
}

//! What names mean in one instance of a block.

use std::collections::BTreeMap;

use super::{Expansion, Frame, Repetition};
use crate::config::{Address, Reference, Step};
use crate::eval::{Scope, Sensitivity, Value};
use crate::graph::Key;
use crate::graph::build::output_name;
use crate::source::path;

pub struct Names<'a> {
    pub expansion: &'a Expansion<'a>,
    pub frame: &'a Frame<'a>,
    pub repetition: &'a Repetition,
    /// The marks of `each.value`.
    pub each: &'a Sensitivity,
}

impl<'a> Names<'a> {
    pub fn new(expansion: &'a Expansion<'a>, frame: &'a Frame<'a>, repetition: &'a Repetition) -> Self {
        Self { expansion, frame, repetition, each: &Sensitivity::None }
    }
}

impl Scope for Names<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        let (value, rest) = match Reference::of(root, steps) {
            Reference::Declared(address, rest) => match self.frame.values.get(&address) {
                Some(value) => (Some(value.clone()), rest.len()),
                None => self.early_output(&address, rest).map_or((None, 0), |(value, rest)| (Some(value), rest)),
            },
            Reference::Provided(root, name, rest) => (self.provided(root, name), rest.len()),
            Reference::Itself(_) | Reference::Incomplete => (None, 0),
        };
        (value.unwrap_or_default(), steps.get(steps.len() - rest..).unwrap_or_default())
    }

    fn sensitivity<'e>(&self, root: &str, steps: &'e [Step]) -> (Sensitivity, &'e [Step]) {
        let found = match Reference::of(root, steps) {
            Reference::Declared(address, rest) if self.frame.values.contains_key(&address) => {
                self.frame.marks.get(&address).map(|marks| (marks, rest.len()))
            }
            Reference::Declared(address, rest) => self.early_marks(&address, rest),
            Reference::Provided("each", "value", rest) => Some((self.each, rest.len())),
            _ => None,
        };
        let (marks, rest) = found.unwrap_or((&Sensitivity::None, 0));
        (marks.clone(), steps.get(steps.len() - rest..).unwrap_or_default())
    }
}

impl Names<'_> {
    /// One output can be ready before the rest of its module. It comes with the number of steps that are left.
    fn early_output(&self, address: &Address, steps: &[Step]) -> Option<(Value, usize)> {
        let (instances, key, taken) = self.called(address, steps)?;
        // An instance that is surely absent is an error, which `try` can catch.
        let Some(inner) = instances.get(&key) else {
            let is_absent = taken == 2 && !instances.contains_key(&Key::Unknown);
            return (is_absent || instances.is_empty()).then_some((Value::Null, steps.len()));
        };
        let output = Address::Output(output_name(steps)?.to_owned());
        Some((self.expansion.frames.get(*inner)?.values.get(&output)?.clone(), steps.len() - taken))
    }

    fn early_marks(&self, address: &Address, steps: &[Step]) -> Option<(&Sensitivity, usize)> {
        let ((instances, key, taken), output) = (self.called(address, steps)?, output_name(steps)?.to_owned());
        let inner = self.expansion.frames.get(*instances.get(&key)?)?;
        Some((inner.marks.get(&Address::Output(output))?, steps.len() - taken))
    }

    /// The frames of a module's instances, the key that the steps pick, and how many of them lead to an output.
    fn called(&self, address: &Address, steps: &[Step]) -> Option<(&BTreeMap<Key, usize>, Key, usize)> {
        let instances = self.frame.children.get(&self.expansion.child(self.frame.call, address)?)?;
        Some(match steps.first()? {
            Step::Attribute(_) => (instances, Key::None, 1),
            index => (instances, Key::of_step(index)?, 2),
        })
    }

    fn provided(&self, root: &str, name: &str) -> Option<Value> {
        let folder = |call: usize| self.expansion.outline.calls.get(call)?.module.folder.as_deref();
        Some(match (root, name, self.repetition) {
            ("count", "index", (Key::Index(index), _)) => Value::integer(*index),
            ("each", "key", (Key::Name(name), _)) => Value::Text(name.clone()),
            ("count", "index", (Key::Unknown, each)) | ("each", "key", (Key::Unknown, each)) => {
                Value::call("key", [each.clone()])
            }
            ("each", "value", (_, value)) => value.clone(),
            ("terraform" | "tofu", "workspace", _) => Value::text(self.expansion.given.workspace_name),
            ("path", "cwd", _) | ("terraform", "applying", _) => Value::named(&format!("{root}.{name}")),
            ("path", "root", _) => Value::text("."),
            ("path", "module", _) => Value::text(path::relative(folder(0)?, folder(self.frame.call)?)),
            _ => return None,
        })
    }
}

//! What names mean in one instance of a block.

use super::{Expansion, Frame, Repetition};
use crate::config::{Address, Reference, Step};
use crate::eval::{Scope, Value};
use crate::graph::Key;
use crate::graph::build::output_name;
use crate::source::path;

pub struct Names<'a> {
    pub expansion: &'a Expansion<'a>,
    pub frame: &'a Frame<'a>,
    pub repetition: &'a Repetition,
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
}

impl Names<'_> {
    /// One output can be ready before the rest of its module. It comes with the number of steps that are left.
    fn early_output(&self, address: &Address, steps: &[Step]) -> Option<(Value, usize)> {
        let instances = self.frame.children.get(&self.expansion.child(self.frame.call, address)?)?;
        let (key, taken) = match steps.first()? {
            Step::Attribute(_) => (Key::None, 1),
            index => (Key::of_step(index)?, 2),
        };
        // An instance that is surely absent is an error, which `try` can catch.
        let Some(inner) = instances.get(&key) else {
            let is_absent = taken == 2 && !instances.contains_key(&Key::Unknown);
            return (is_absent || instances.is_empty()).then_some((Value::Null, steps.len()));
        };
        let output = Address::Output(output_name(steps)?.to_owned());
        Some((self.expansion.frames.get(*inner)?.values.get(&output)?.clone(), steps.len() - taken))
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

//! Finds the arguments in which an instance of green differs from the one that runs.

mod difference;
mod digest;
mod recorded;

use std::collections::BTreeSet;

pub use difference::Difference;
pub use digest::{Side, hash};

use super::inventory::{Instance, Inventory, PerInstance};
use super::values::{is_unset, is_within, joined, values_at};
use crate::eval::{Operator, SequenceKind, Value, from_json};
use crate::instances::CONTENT_HASH;
use recorded::RecordedComparison;

pub struct Comparison<'a> {
    pub blue: Side<'a>,
    pub green: Side<'a>,
}

impl<'a> Comparison<'a> {
    /// `counterparts` has the instance of blue for each instance of green.
    pub fn new(blue: &'a Inventory, green: &'a Inventory, counterparts: &'a PerInstance<Option<usize>>) -> Self {
        Self { blue: Side::blue(blue), green: Side::green(green, counterparts) }
    }

    /// A value of green, with its references replaced by what blue's state records.
    pub fn resolved(&self, value: &Value) -> Value {
        self.with_recorded().resolved(value)
    }

    fn with_recorded(&self) -> RecordedComparison<'_> {
        RecordedComparison { blue: self.blue.inventory, green: &self.green }
    }

    /// The differences between two instances, except for the arguments in green's `ignore_changes`.
    pub fn differences(&self, blue: usize, green: usize) -> Vec<Difference> {
        let (old, new, mut found) = (&self.blue.inventory[blue], &self.green.inventory[green], Vec::new());
        let Some(wanted) = &new.arguments else { return found };
        match (&old.arguments, old.object()) {
            (Some(present), _) => {
                self.compare("", &present.values, &wanted.values, &mut found);
                if wanted.fields.as_ref().is_some_and(|it| it.get("tags_all").or(it.get("terraform_labels")).is_some())
                {
                    self.compare("tags_all", &old.default_tags, &new.default_tags, &mut found);
                }
                // A file that only one side has may be created by an apply, so its missing hash is no difference.
                found.retain(|it| !it.path.ends_with(CONTENT_HASH) || !it.old.is_null() && !it.new.is_null());
                found.retain(|difference| !self.is_already_applied(old, difference));
            }
            (None, Some(object)) => self.with_recorded().compare("", &object.values, &wanted.values, &mut found),
            // A state does not record the inputs of a module.
            (None, None) => {}
        }
        // Another type has other names for its arguments.
        for difference in found.iter_mut().filter(|_| old.type_name != new.type_name) {
            difference.is_certain &= !difference.old.is_null() && !difference.new.is_null();
        }
        let ignored = &self.green.inventory.block_of(green).ignored;
        found.retain(|it| !ignored.iter().any(|path| path.is_empty() || is_within(&it.path, path)));
        found
    }

    fn compare(&self, path: &str, old: &Value, new: &Value, found: &mut Vec<Difference>) {
        let digests = self.blue.digest(old).zip(self.green.digest(new));
        if digests.is_some_and(|(old, new)| old == new) {
            return;
        }
        let count = found.len();
        match (old, new) {
            _ if let Some((old, new)) = decoded(old).zip(decoded(new)) => self.compare(path, &old, &new, found),
            (Value::Sequence(kind, old), Value::Sequence(_, new))
                if old.content.len() == new.content.len()
                    && (*kind != SequenceKind::Set || old.content.len() == 1)
                    && old.content.iter().chain(&new.content).all(|item| item.entries().is_ok()) =>
            {
                old.content.iter().zip(&new.content).for_each(|(old, new)| self.compare(path, old, new, found));
            }
            _ if [old, new].iter().all(|it| it.entries().is_ok() || is_unset(it)) => {
                for name in
                    BTreeSet::from_iter([old, new].into_iter().flat_map(Value::entries).flat_map(|it| it.keys()))
                {
                    let [old, new] =
                        [old, new].map(|it| it.entries().ok().and_then(|it| it.get(name)).unwrap_or(&Value::Null));
                    self.compare(&joined(path, name), old, new, found);
                }
            }
            _ => {}
        }
        if found.len() == count && !path.is_empty() {
            found.push(Difference {
                path: path.to_owned(),
                old: old.clone(),
                new: new.clone(),
                is_certain: digests.is_some(),
            });
        }
    }

    /// Whether the state already has green's value. Green may only write it differently, such as a reference instead of
    /// a literal ID, or an explicit default.
    fn is_already_applied(&self, blue: &Instance, difference: &Difference) -> bool {
        let Some(object) = blue.object() else { return false };
        let new = self.resolved(&difference.new);
        match values_at(&object.values, &difference.path).as_slice() {
            [only] => !new.is_collection() && new.to_text().is_ok() && only.to_text() == new.to_text(),
            _ => false,
        }
    }
}

/// The value inside a JSON text, so that a difference can name the member that changes.
fn decoded(value: &Value) -> Option<Value> {
    match (value, value.term()) {
        (Value::Text(text), _) if text.starts_with(['{', '[']) => Some(from_json(&serde_json::from_str(text).ok()?)),
        (_, Some(term)) if term.operator == Operator::Call("jsonencode".into()) => term.operands.first().cloned(),
        _ => None,
    }
}

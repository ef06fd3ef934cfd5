//! Terragrunt's ways to merge the values of two files.

use crate::eval::{MappingKind, SequenceKind, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MergeStrategy {
    None,
    Shallow,
    Deep,
}

impl MergeStrategy {
    /// A deep merge joins lists, and merges the objects inside objects.
    pub fn merge(self, base: &Value, overriding: &Value) -> Value {
        match (base.entries(), overriding.entries()) {
            (Ok(base), Ok(overriding)) => {
                let merged = overriding.iter().map(|(key, value)| match base.get(key) {
                    Some(inner) if self == Self::Deep => (key.clone(), self.merge(inner, value)),
                    _ => (key.clone(), value.clone()),
                });
                Value::mapping(MappingKind::Object, base.clone().into_iter().chain(merged))
            }
            _ if base.is_unknown() && overriding.is_collection() => Value::Unknown,
            _ => match (base.items(), overriding.items()) {
                (Ok(first), Ok(second)) if self == Self::Deep => {
                    Value::sequence(SequenceKind::Tuple, [first, second].concat())
                }
                _ => overriding.clone(),
            },
        }
    }
}

pub fn object<'n>(entries: impl IntoIterator<Item = (&'n str, Value)>) -> Value {
    Value::mapping(MappingKind::Object, entries.into_iter().map(|(key, value)| (key.into(), value)))
}

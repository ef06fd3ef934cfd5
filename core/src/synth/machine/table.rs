//! Objects, dictionaries, maps and sets: entries in the order that they were added.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

use indexmap::{Equivalent, IndexMap};
use rustc_hash::FxBuildHasher;

use super::value::Value;
use crate::synth::syntax::Collection;

#[derive(Default)]
pub struct Table<'a> {
    pub kind: TableKind,
    /// The table is a literal at the place of its use, so the compiler has checked it for unknown keys.
    pub is_literal: Cell<bool>,
    /// Makes the value of a missing key.
    pub factory: Cell<Option<Value<'a>>>,
    entries: RefCell<IndexMap<Key<'a>, Value<'a>, FxBuildHasher>>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum TableKind {
    #[default]
    Dict,
    /// A TypeScript object. Keys that are whole numbers come first, in numeric order.
    Object,
    Map,
    Set,
    /// One of the library's structs in Python, with TypeScript's names.
    Struct,
}

impl<'a> Table<'a> {
    pub fn new(kind: TableKind, entries: usize) -> Self {
        // Keys may repeat, and only what is added counts against the limit on memory.
        let entries = IndexMap::with_capacity_and_hasher(entries.min(64), FxBuildHasher).into();
        Self { kind, entries, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        self.entries.borrow().get(&Name(name)).copied()
    }

    pub fn field(&self, name: &str) -> Value<'a> {
        self.get(name).unwrap_or_default()
    }

    pub fn set(&self, name: &'a str, value: impl Into<Value<'a>>) {
        self.insert(name.into(), value.into());
    }

    /// Sets an entry only if it is there already, and says whether it was.
    pub fn replace(&self, name: &str, value: Value<'a>) -> bool {
        self.entries.borrow_mut().get_mut(&Name(name)).map(|old| *old = value).is_some()
    }

    pub fn lookup(&self, key: Value<'a>) -> Option<Value<'a>> {
        self.entries.borrow().get(&Key(key)).copied()
    }

    pub fn insert(&self, key: Value<'a>, value: Value<'a>) {
        self.entries.borrow_mut().insert(Key(key), value);
    }

    pub fn remove(&self, key: impl Into<Value<'a>>) -> Option<Value<'a>> {
        self.entries.borrow_mut().shift_remove(&Key(key.into()))
    }

    pub fn clear(&self) {
        self.entries.borrow_mut().clear();
    }

    pub fn entries(&self) -> Vec<(Value<'a>, Value<'a>)> {
        let mut entries: Vec<_> = self.entries.borrow().iter().map(|(key, value)| (key.0, *value)).collect();
        if self.kind == TableKind::Object {
            entries.sort_by_key(|(key, _)| key.as_text().map_or(u32::MAX, rank));
        }
        entries
    }

    /// The entries whose keys are strings, in JavaScript's order.
    pub fn fields(&self) -> Vec<(&'a str, Value<'a>)> {
        let entries = self.entries.borrow();
        let mut fields: Vec<_> = entries.iter().filter_map(|(key, value)| Some((key.0.as_text()?, *value))).collect();
        fields.sort_by_key(|(name, _)| rank(name));
        fields
    }
}

fn rank(name: &str) -> u32 {
    let is_plain = name == "0" || name.starts_with(|digit| ('1'..='9').contains(&digit));
    if is_plain { name.parse().unwrap_or(u32::MAX) } else { u32::MAX }
}

struct Key<'a>(Value<'a>);

/// Tuples deeper than this in a key are told apart by identity, so a program may not use them.
pub const TUPLE_DEPTH: usize = 8;

fn tuple_items(value: Value<'_>, depth: usize) -> Option<Vec<Value<'_>>> {
    value.as_list().filter(|list| list.kind == Collection::Tuple && depth < TUPLE_DEPTH).map(|list| list.to_vec())
}

/// The one key that represents all the keys that are equal to this one.
fn representative(key: Value<'_>) -> Value<'_> {
    key.as_object().and_then(|object| object.as_key.get()).map_or(key.primitive(), Value::Object)
}

fn hash_value(value: Value<'_>, depth: usize, state: &mut impl Hasher) {
    let value = representative(value);
    match (value, tuple_items(value, depth)) {
        (Value::Text(text), _) => text.hash(state),
        (Value::Bytes(bytes), _) => bytes.hash(state),
        (_, Some(items)) => items.into_iter().for_each(|item| hash_value(item, depth + 1, state)),
        // Adding zero turns -0.0 into 0.0.
        _ => (value.as_number().map(|number| (number + 0.0).to_bits().reverse_bits()), value.address()).hash(state),
    }
}

fn are_one_key<'a>(left: Value<'a>, right: Value<'a>, depth: usize) -> bool {
    let (left, right) = (representative(left), representative(right));
    left.is(right)
        || [left, right].iter().all(|key| key.as_number().is_some_and(f64::is_nan))
        || tuple_items(left, depth).zip(tuple_items(right, depth)).is_some_and(|(left, right)| {
            left.len() == right.len() && left.into_iter().zip(right).all(|(a, b)| are_one_key(a, b, depth + 1))
        })
}

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash_value(self.0, 0, state);
    }
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        are_one_key(self.0, other.0, 0)
    }
}

impl Eq for Key<'_> {}

#[derive(Hash)]
struct Name<'n>(&'n str);

impl Equivalent<Key<'_>> for Name<'_> {
    fn equivalent(&self, key: &Key<'_>) -> bool {
        key.0.as_text() == Some(self.0)
    }
}

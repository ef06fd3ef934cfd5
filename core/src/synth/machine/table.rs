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
    entries: RefCell<Entries<'a>>,
}

/// Synthesis makes thousands of objects with a few fields each. A search of so few is quicker than an index of them.
enum Entries<'a> {
    /// At most [`FEW`] entries, whose keys are all plain strings.
    Few(Vec<(&'a str, Value<'a>)>),
    Indexed(IndexMap<Key<'a>, Value<'a>, FxBuildHasher>),
}

const FEW: usize = 16;

impl Default for Entries<'_> {
    fn default() -> Self {
        Self::Few(Vec::new())
    }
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
        let entries = if entries <= FEW {
            Entries::Few(Vec::with_capacity(entries))
        } else {
            // Keys may repeat, and only what is added counts against the limit on memory.
            Entries::Indexed(IndexMap::with_capacity_and_hasher(entries.min(64), FxBuildHasher))
        };
        Self { kind, entries: entries.into(), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        match &*self.entries.borrow() {
            Entries::Few(few) => few.len(),
            Entries::Indexed(all) => all.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        match &*self.entries.borrow() {
            Entries::Few(few) => few.iter().find(|(key, _)| *key == name).map(|(_, value)| *value),
            Entries::Indexed(all) => all.get(&Name(name)).copied(),
        }
    }

    pub fn field(&self, name: &str) -> Value<'a> {
        self.get(name).unwrap_or_default()
    }

    pub fn set(&self, name: &'a str, value: impl Into<Value<'a>>) {
        self.insert(name.into(), value.into());
    }

    /// Sets an entry only if it is there already, and says whether it was.
    pub fn replace(&self, name: &str, value: Value<'a>) -> bool {
        let mut entries = self.entries.borrow_mut();
        let old = match &mut *entries {
            Entries::Few(few) => few.iter_mut().find(|(key, _)| *key == name).map(|(_, old)| old),
            Entries::Indexed(all) => all.get_mut(&Name(name)),
        };
        old.map(|old| *old = value).is_some()
    }

    pub fn lookup(&self, key: Value<'a>) -> Option<Value<'a>> {
        match &*self.entries.borrow() {
            Entries::Few(few) => few.get(position_among(few, key)?).map(|(_, value)| *value),
            Entries::Indexed(all) => all.get(&Key(key)).copied(),
        }
    }

    pub fn insert(&self, key: Value<'a>, value: Value<'a>) {
        let mut entries = self.entries.borrow_mut();
        match (&mut *entries, key) {
            (Entries::Few(few), Value::Text(name)) if few.len() < FEW => {
                match few.iter_mut().find(|(key, _)| *key == name) {
                    Some((_, old)) => *old = value,
                    None => few.push((name, value)),
                }
            }
            (Entries::Few(few), _) => {
                let earlier = few.iter().map(|&(name, value)| (Key(name.into()), value));
                *entries = Entries::Indexed(earlier.chain([(Key(key), value)]).collect());
            }
            (Entries::Indexed(all), _) => _ = all.insert(Key(key), value),
        }
    }

    pub fn remove(&self, key: impl Into<Value<'a>>) -> Option<Value<'a>> {
        match &mut *self.entries.borrow_mut() {
            Entries::Few(few) => position_among(few, key.into()).map(|position| few.remove(position).1),
            Entries::Indexed(all) => all.shift_remove(&Key(key.into())),
        }
    }

    pub fn clear(&self) {
        self.entries.take();
    }

    /// The key of the entry, if there is exactly one.
    pub fn only_key(&self) -> Option<Value<'a>> {
        let first = match &*self.entries.borrow() {
            Entries::Few(few) => few.first().map(|(name, _)| Value::Text(name)),
            Entries::Indexed(all) => all.first().map(|(key, _)| key.0),
        };
        first.filter(|_| self.len() == 1)
    }

    pub fn entries(&self) -> Vec<(Value<'a>, Value<'a>)> {
        let mut entries: Vec<_> = match &*self.entries.borrow() {
            Entries::Few(few) => few.iter().map(|&(name, value)| (Value::Text(name), value)).collect(),
            Entries::Indexed(all) => all.iter().map(|(key, value)| (key.0, *value)).collect(),
        };
        if self.kind == TableKind::Object {
            entries.sort_by_key(|(key, _)| key.as_text().map_or(u32::MAX, rank));
        }
        entries
    }

    /// The entries whose keys are strings, in JavaScript's order.
    pub fn fields(&self) -> Vec<(&'a str, Value<'a>)> {
        let mut fields = match &*self.entries.borrow() {
            Entries::Few(few) => few.clone(),
            Entries::Indexed(all) => all.iter().filter_map(|(key, value)| Some((key.0.as_text()?, *value))).collect(),
        };
        if fields.iter().any(|(name, _)| name.as_bytes().first().is_some_and(u8::is_ascii_digit)) {
            fields.sort_by_key(|(name, _)| rank(name));
        }
        fields
    }
}

fn position_among(few: &[(&str, Value<'_>)], key: Value<'_>) -> Option<usize> {
    let Value::Text(wanted) = representative(key) else { return None };
    few.iter().position(|(name, _)| *name == wanted)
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

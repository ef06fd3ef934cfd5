//! The items of collections: one by one, in slices, and all at once.

use super::builtin::{self, ENVIRONMENT};
use super::state::Machine;
use super::table::{TUPLE_DEPTH, Table, TableKind};
use super::token;
use super::value::{Outcome, Result, Value};
use crate::synth::syntax::Collection;

impl<'a> Machine<'a> {
    /// `owner[key]`
    pub fn item(&self, owner: Value<'a>, key: Value<'a>) -> Outcome<'a> {
        if let Value::Unknown(unknown) = owner {
            return Ok(self.unknown_member(unknown, self.to_text(key)?));
        }
        let owner =
            if self.as_outside(owner).is_some() && owner.as_text().is_none() { self.known(owner)? } else { owner };
        self.note_single_bytes(owner);
        if self.is_python() { self.python_item(owner, key) } else { self.javascript_item(owner, key) }
    }

    fn javascript_item(&self, owner: Value<'a>, given: Value<'a>) -> Outcome<'a> {
        self.add_candidate_keys(given, owner.as_table());
        let key = self.known(given)?;
        Ok(match (owner, array_index(key)) {
            (Value::List(list), Some(index)) => list.get(index).into(),
            (Value::Text(_), Some(_)) => self.call_method(owner, "at", [key])?,
            (Value::Bytes(bytes), Some(index)) => bytes.get(index).map(|byte| i64::from(*byte)).into(),
            (Value::Token(_), Some(_)) => return Err(self.unsupported("an index into a Terraform expression")),
            // The table's own key may be the same token.
            (Value::Table(table), _)
                if !given.is(key)
                    && let Some(value) = table.lookup(given) =>
            {
                value
            }
            _ => {
                let member = self.member(owner, self.known_text(key)?)?;
                if !member.is_undefined() && owner.as_table().is_some() {
                    self.inline_unless_secret(given);
                }
                member
            }
        })
    }

    fn python_item(&self, owner: Value<'a>, key: Value<'a>) -> Outcome<'a> {
        if let Some(item) = self.try_method(owner, "__getitem__", [key])? {
            return Ok(item);
        }
        let beyond = || self.throw("IndexError", "index out of range");
        match owner.primitive() {
            Value::Table(table) => match (self.entry(table, key)?, table.factory.get()) {
                (Some(value), _) => Ok(value),
                (None, Some(factory)) => self.apply(factory, []).inspect(|value| self.extend(table, [(key, *value)])),
                (None, None) => Err(self.missing_key(key)),
            },
            Value::List(list) => self.position(key, list.len())?.and_then(|at| list.get(at)).ok_or_else(beyond),
            Value::Text(_) => {
                let text = self.revealed_text(owner)?;
                self.spend(text.len() / 8)?;
                let position = self.position(key, text.chars().count())?;
                position
                    .and_then(|at| text.chars().nth(at))
                    .map(|character| self.text(character.to_string()))
                    .ok_or_else(beyond)
            }
            Value::Bytes(bytes) => self
                .position(key, bytes.len())?
                .and_then(|at| Some(i64::from(*bytes.get(at)?).into()))
                .ok_or_else(beyond),
            Value::Class(class) => self.standard().class_item(self, class, key),
            _ => Err(self.type_error("a collection", owner)),
        }
    }

    /// Looks up a key. If the key is an outside value, its content is used.
    pub fn entry(&self, table: &Table<'a>, key: Value<'a>) -> Result<'a, Option<Value<'a>>> {
        self.spend(key.as_text().map_or(0, |text| text.len() / 32))?;
        Ok(match table.lookup(self.key(key)?) {
            None => {
                self.add_candidate_keys(key, Some(table));
                let found = table.lookup(self.known(key)?).inspect(|_| self.inline_unless_secret(key));
                found.or_else(|| table.lookup(self.equivalent_key(key)?))
            }
            found => found,
        })
    }

    /// To Python, `True` and `1` are one key, and so are `False` and `0`.
    fn equivalent_key(&self, key: Value<'a>) -> Option<Value<'a>> {
        match (key, key.as_number()) {
            _ if !self.is_python() => None,
            (Value::Bool(flag), _) => Some(i64::from(flag).into()),
            (_, number) => number.filter(|number| [0.0, 1.0].contains(number)).map(|number| (number == 1.0).into()),
        }
    }

    /// Prepares a value to be a key of a dictionary or an item of a set.
    pub fn key(&self, key: Value<'a>) -> Outcome<'a> {
        if self.is_python() { self.prepare_key(key, 0).map(|()| key) } else { Ok(key) }
    }

    fn prepare_key(&self, key: Value<'a>, depth: usize) -> Result<'a, ()> {
        match (key, key.primitive()) {
            (_, Value::List(tuple)) if tuple.kind == Collection::Tuple && depth < TUPLE_DEPTH => {
                self.items(tuple.into())?.into_iter().try_for_each(|item| self.prepare_key(item, depth + 1))
            }
            (_, Value::List(_) | Value::Table(_)) => Err(self.unsupported(format!("{} as a key", self.kind_of(key)))),
            (_, Value::Text(text)) => self.spend(text.len() / 32),
            (_, Value::Bytes(bytes)) => self.spend(bytes.len() / 32),
            (Value::Object(object), _) if object.as_key.get().is_none() => {
                let Some(hash) = self.try_method(key, "__hash__", [])? else { return Ok(()) };
                let hash = builtin::hashed_value(hash);
                let buckets = &self.hash_buckets;
                let bucket = self.nested(|| self.entry(buckets, hash))?.unwrap_or_else(|| self.list([]));
                let earlier = self.find(bucket, |other| self.equal(key, other))?.map(|(_, other)| other);
                if let (None, Value::List(list)) = (earlier, bucket) {
                    list.push(key);
                    self.extend(buckets, [(hash, bucket)]);
                }
                object.as_key.set(earlier.unwrap_or(key).as_object());
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The start or the end of a slice. The index may count from the end, and the result is clamped to the length.
    pub fn bound(&self, index: Value<'a>, length: usize, default: usize) -> Result<'a, usize> {
        if index.is_undefined() {
            return Ok(default);
        }
        let (index, length) = (self.integer(index)?, length as i64);
        Ok(if index < 0 { index.saturating_add(length) } else { index }.clamp(0, length) as usize)
    }

    /// A Python index, which may count from the end.
    pub fn position(&self, index: Value<'a>, length: usize) -> Result<'a, Option<usize>> {
        let index = self.integer(index)?;
        let position = if index < 0 { index.saturating_add(length as i64) } else { index };
        Ok(usize::try_from(position).ok().filter(|position| *position < length))
    }

    pub fn set_item(&self, owner: Value<'a>, key: Value<'a>, value: Value<'a>) -> Result<'a, ()> {
        match owner.primitive() {
            Value::List(list) if list.kind == Collection::Tuple => return Err(self.type_error("a list", owner)),
            Value::List(list) if self.is_python() => {
                list.set(
                    self.position(key, list.len())?.ok_or_else(|| self.throw("IndexError", "index out of range"))?,
                    value,
                );
            }
            Value::List(list) if key.as_number().is_some_and(|index| index >= 0.0 && index.fract() == 0.0) => {
                let index = self.count(key)?;
                self.has_room_for(index.saturating_mul(size_of::<Value>()))?;
                self.heap.count(index.saturating_sub(list.len()) * size_of::<Value>());
                list.set(index, value);
            }
            Value::Table(table) if self.is_python() => self.extend(table, [(self.key(key)?, value)]),
            _ if self.is_python() => drop(self.call_method(owner, "__setitem__", [key, value])?),
            _ => self.set_member(owner, self.to_text(key)?, value)?,
        }
        Ok(())
    }

    pub fn delete_item(&self, owner: Value<'a>, key: Value<'a>) -> Result<'a, ()> {
        if self.try_method(owner, "__delitem__", [key])?.is_some() {
            return Ok(());
        }
        let removed = match (owner.primitive(), owner.primitive().fields()) {
            (Value::List(list), _) if self.is_python() => {
                let position =
                    self.position(key, list.len())?.ok_or_else(|| self.throw("IndexError", "index out of range"))?;
                self.splice(list, position, 1, Vec::new())?.pop()
            }
            (_, Some(table)) => self.remove(table, if self.is_python() { key } else { self.to_text(key)?.into() })?,
            _ => return Err(self.unsupported(format!("a deletion from {}", self.kind_of(owner)))),
        };
        if removed.is_none() && self.is_python() { Err(self.missing_key(key)) } else { Ok(()) }
    }

    pub fn remove(&self, table: &Table<'a>, key: Value<'a>) -> Result<'a, Option<Value<'a>>> {
        self.spend(table.len() / 2)?;
        Ok(self.entry(table, key)?.and_then(|_| table.remove(key)))
    }

    /// `owner[start:end:step]`
    pub(super) fn slice(&self, owner: Value<'a>, [start, end, step]: [Value<'a>; 3]) -> Outcome<'a> {
        if let Value::Unknown(unknown) = owner {
            return Ok(self.unknown(&format!("{}.slice()", unknown.path)));
        }
        if matches!(owner, Value::Object(object) if object.primitive.get().is_none() && !object.class.is_a("range")) {
            return Err(self.unsupported(format!("a slice of {}", self.kind_of(owner))));
        }
        let owner = self.revealed(owner)?;
        let items = self.items(owner)?;
        let (length, step) = (items.len() as i64, step.given().map_or(Ok(1), |step| self.integer(step))?);
        let (low, high) = if step < 0 { (-1, length - 1) } else { (0, length) };
        let bound = |value: Value<'a>, default: i64| {
            let index = value.given().map(|value| self.integer(value)).transpose()?;
            Ok(index.map_or(default, |index| if index < 0 { index + length } else { index }.clamp(low, high)))
        };
        let indices: Vec<i64> = match usize::try_from(step.unsigned_abs()).unwrap_or(usize::MAX) {
            0 => return Err(self.throw("ValueError", "slice step cannot be zero")),
            stride if step > 0 => (bound(start, low)?..bound(end, high)?).step_by(stride).collect(),
            stride => (bound(end, low)? + 1..=bound(start, high)?).rev().step_by(stride).collect(),
        };
        let taken = indices.into_iter().filter_map(|index| items.get(index as usize).copied());
        Ok(match owner.primitive() {
            Value::Text(_) => self.text(taken.filter_map(Value::as_text).collect::<String>()),
            Value::Bytes(_) => self.bytes(&taken.filter_map(|byte| Some(byte.as_number()? as u8)).collect::<Vec<_>>()),
            Value::List(list) => self.sequence(list.kind, taken).into(),
            _ => self.list(taken),
        })
    }

    /// The items that a loop over the value would get.
    pub fn items(&self, value: Value<'a>) -> Result<'a, Vec<Value<'a>>> {
        match self.try_method(value, "__iter__", [])? {
            Some(iterator) => self.drain(iterator),
            None => self.own_items(value),
        }
    }

    pub(super) fn own_items(&self, value: Value<'a>) -> Result<'a, Vec<Value<'a>>> {
        let items: Vec<Value> = match value.primitive() {
            Value::List(list) if list.generator.get().is_some() => self.drain(list.into())?,
            Value::List(list) if list.kind == Collection::Iterator => list.replace(Vec::new()),
            Value::List(list) => list.to_vec(),
            Value::Table(table) if table.kind == TableKind::Map => {
                table.entries().into_iter().map(|(key, value)| self.list([key, value])).collect()
            }
            Value::Table(table) if table.kind != TableKind::Object => {
                if table.kind == TableKind::Set && self.is_python() && table.len() > 1 {
                    self.outside.unordered.set(self.outside.unordered.get().or(Some(self.span.get())));
                }
                table.entries().into_iter().map(|(key, _)| key).collect()
            }
            Value::Text(_) if self.first_outside_in(value).is_some() => {
                self.items(self.concealing(|| Ok(self.list(self.items(self.revealed(value)?)?)))?)?
            }
            Value::Text(text) => {
                self.has_room_for(text.len() * size_of::<Value>())?;
                text.split_inclusive(|_| true).map(Value::Text).collect()
            }
            Value::Bytes(bytes) => {
                self.note_single_bytes(value);
                self.has_room_for(bytes.len() * size_of::<Value>())?;
                bytes.iter().map(|byte| i64::from(*byte).into()).collect()
            }
            Value::Class(class) if class.is_a("Enum") => self.items(class.statics.field("members"))?,
            Value::Token(_) if self.as_outside(value).is_some() => self.items(self.known(value)?)?,
            Value::Token(_) => return Err(token::not_known_yet(self)),
            other => return Err(self.type_error("a collection", other)),
        };
        self.spend(items.len()).map(|()| items)
    }

    /// The entries that a spread of the value adds to a table.
    pub fn entries(&self, value: Value<'a>) -> Result<'a, Vec<(Value<'a>, Value<'a>)>> {
        let entries = match value.primitive() {
            Value::Table(table) if matches!(table.kind, TableKind::Map | TableKind::Set) && !self.is_python() => {
                Vec::new()
            }
            Value::Table(table) => table
                .entries()
                .into_iter()
                .map(|(key, held)| Ok((key, self.read_held(value, held)?)))
                .collect::<Result<_>>()?,
            Value::Object(object) if object.class.is_a(ENVIRONMENT) => {
                return Err(self.unsupported("all of the environment"));
            }
            Value::Unknown(unknown) => return Err(self.cannot_follow(unknown)),
            Value::Token(_) if self.as_outside(value).is_some() => self.entries(self.known(value)?)?,
            Value::Token(_) => return Err(token::not_known_yet(self)),
            _ if self.is_python() => return Err(self.type_error("a dictionary", value)),
            Value::Object(object) => {
                let is_public = |(name, _): &(&str, Value)| !name.starts_with(['#', '<']);
                object.fields.fields().into_iter().filter(is_public).map(|(name, value)| (name.into(), value)).collect()
            }
            Value::Module(module) => self.module_entries(module)?,
            Value::Class(class) => self
                .entries(self.record(class.statics.fields()).into())?
                .into_iter()
                .filter(|(name, value)| {
                    !matches!(value, Value::Function(_) | Value::Property(_))
                        && name.as_text().is_some_and(|text| !text.starts_with(['#', '<']))
                })
                .collect(),
            Value::List(_) | Value::Text(_) => {
                let items = self.items(value)?;
                self.spend(items.len() * 4)?;
                items.into_iter().enumerate().map(|(index, item)| (self.text(index.to_string()), item)).collect()
            }
            _ => Vec::new(),
        };
        self.spend(entries.len() * 6).map(|()| entries)
    }
}

/// The index that a JavaScript key stands for. The string "1" is an index too, but "01" is not.
fn array_index(key: Value<'_>) -> Option<usize> {
    let from_text =
        || key.as_text().and_then(|text| text.parse::<u32>().ok().filter(|index| index.to_string() == text));
    let number = key.as_number().or_else(|| from_text().map(f64::from))?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

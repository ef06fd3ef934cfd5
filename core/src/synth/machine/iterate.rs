//! Iterates over a collection one item at a time, for loops that may end early and for endless iterators.

use super::state::Machine;
use super::table::TableKind;
use super::value::{Cursor, Result, Value};
use crate::synth::syntax::Collection;

impl<'a> Machine<'a> {
    pub fn cursor(&self, value: Value<'a>) -> Result<'a, Cursor<'a>> {
        Ok(match (self.try_method(value, "__iter__", [])?, value) {
            (Some(iterator), _) => Cursor::Iterator(iterator),
            (None, Value::List(list)) if list.kind == Collection::Iterator => Cursor::Iterator(value),
            (None, Value::List(list)) => Cursor::List(list, 0),
            (None, Value::Table(table)) if !self.is_python() && table.kind != TableKind::Object => {
                Cursor::Table(table, Vec::new(), Box::default())
            }
            (None, _) => Cursor::Items(self.own_items(value)?.into_iter()),
        })
    }

    pub fn advance(&self, cursor: &mut Cursor<'a>) -> Result<'a, Option<Value<'a>>> {
        self.spend(1)?;
        match cursor {
            Cursor::List(list, next) => Ok(list.get(*next).inspect(|_| *next += 1)),
            Cursor::Table(table, coming, past) => {
                while coming.last().is_some_and(|key| table.lookup(*key).is_none()) {
                    coming.pop();
                }
                if coming.is_empty() {
                    self.spend(table.len() * 4)?;
                    coming.extend(
                        table.entries().into_iter().rev().map(|(key, _)| key).filter(|key| past.lookup(*key).is_none()),
                    );
                }
                let key = coming.pop().inspect(|key| self.extend(past, [(*key, *key)]));
                Ok(key.map(
                    |key| if table.kind == TableKind::Set { key } else { self.list([key, table.lookup(key).into()]) },
                ))
            }
            Cursor::Items(items) => Ok(items.next()),
            Cursor::Iterator(iterator) => self.next(*iterator),
        }
    }

    pub fn next(&self, iterator: Value<'a>) -> Result<'a, Option<Value<'a>>> {
        match iterator {
            Value::List(list) if list.kind == Collection::Iterator => {
                list.generator.get().map_or(Ok(()), |generator| self.resume(list, generator))?;
                Ok(list.remove(0))
            }
            _ if self.is_python() => self.catching("StopIteration", self.call_method(iterator, "__next__", [])),
            _ => {
                let step = self.call_method(iterator, "next", [])?;
                Ok((!self.truthy(step.field("done"))?).then(|| step.field("value")))
            }
        }
    }

    pub(super) fn drain(&self, iterator: Value<'a>) -> Result<'a, Vec<Value<'a>>> {
        if iterator.as_list().is_some_and(|list| list.generator.get().is_none()) {
            return self.own_items(iterator);
        }
        std::iter::from_fn(|| self.next(iterator).transpose()).collect()
    }

    /// The first item that passes, with its position. Later items are not consumed.
    pub fn find(
        &self,
        collection: Value<'a>,
        mut passes: impl FnMut(Value<'a>) -> Result<'a, bool>,
    ) -> Result<'a, Option<(usize, Value<'a>)>> {
        let (mut cursor, mut position) = (self.cursor(collection)?, 0);
        while let Some(item) = self.advance(&mut cursor)? {
            if passes(item)? {
                return Ok(Some((position, item)));
            }
            position += 1;
        }
        Ok(None)
    }

    /// Runs work whose result does not depend on the order of the Python sets that it iterates over, so no warning is
    /// needed.
    pub fn in_any_order<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.outside.unordered.get();
        let result = work();
        self.outside.unordered.set(before);
        result
    }
}

//! Makes values on the heap, and counts their size against the limit on memory.

use super::state::{ENTRY_BYTES, Machine, Stored};
use super::table::{Table, TableKind};
use super::value::{List, Result, Value};
use crate::synth::syntax::Collection;

impl<'a> Machine<'a> {
    pub fn store<T: Stored<'a>>(&self, value: T) -> &'a T {
        self.heap.count(size_of::<T>());
        T::arena(self.heap).alloc(value)
    }

    pub fn keep(&self, text: impl AsRef<str>) -> &'a str {
        self.heap.count(text.as_ref().len());
        self.heap.data.alloc_str(text.as_ref())
    }

    pub fn text(&self, text: impl AsRef<str>) -> Value<'a> {
        Value::Text(self.keep(text))
    }

    pub fn bytes(&self, bytes: &[u8]) -> Value<'a> {
        self.heap.count(bytes.len());
        Value::Bytes(self.heap.data.alloc_extend(bytes.iter().copied()))
    }

    pub fn sequence(&self, kind: Collection, items: impl IntoIterator<Item = Value<'a>>) -> &'a List<'a> {
        let items: Vec<Value> = items.into_iter().collect();
        self.heap.count(size_of_val(items.as_slice()));
        self.store(List::new(kind, items))
    }

    pub fn list(&self, items: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        self.sequence(Collection::List, items).into()
    }

    /// Collects items whose number the program decides.
    pub fn gather(&self, items: impl IntoIterator<Item = Value<'a>>) -> Result<'a, Vec<Value<'a>>> {
        let mut gathered = Vec::new();
        for item in items {
            self.spend(2)?;
            self.has_room_for(size_of_val(gathered.as_slice()))?;
            gathered.push(item);
        }
        Ok(gathered)
    }

    pub fn push_all(&self, list: &List<'a>, items: Vec<Value<'a>>) -> Result<'a, ()> {
        self.heap.count(size_of_val(items.as_slice()));
        self.spend(items.len())?;
        items.into_iter().for_each(|item| list.push(item));
        Ok(())
    }

    pub fn splice(
        &self,
        list: &List<'a>,
        start: usize,
        count: usize,
        others: Vec<Value<'a>>,
    ) -> Result<'a, Vec<Value<'a>>> {
        self.heap.count(size_of_val(others.as_slice()));
        self.spend(list.len().saturating_sub(start) / 2 + others.len())?;
        Ok(list.splice(start, count, others))
    }

    pub fn texts(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Value<'a> {
        self.list(texts.into_iter().map(|text| self.text(text)))
    }

    /// A tuple in Python, and an array in TypeScript.
    pub fn tuple(&self, items: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        self.sequence(if self.is_python() { Collection::Tuple } else { Collection::List }, items).into()
    }

    pub fn iterator(&self, items: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        self.sequence(Collection::Iterator, items).into()
    }

    pub fn table(&self, kind: TableKind, entries: impl IntoIterator<Item = (Value<'a>, Value<'a>)>) -> &'a Table<'a> {
        let entries = entries.into_iter();
        let table = self.store(Table::new(kind, entries.size_hint().0));
        self.extend(table, entries);
        table
    }

    pub fn extend(&self, table: &Table<'a>, entries: impl IntoIterator<Item = (Value<'a>, Value<'a>)>) {
        for (key, value) in entries {
            let before = table.len();
            self.note_inline_candidate(key);
            table.insert(key, value);
            self.heap.count((table.len() - before) * ENTRY_BYTES);
            self.work.set(self.work.get().saturating_add(4 + key.as_text().map_or(0, |text| text.len() / 32)));
        }
    }

    /// A dictionary in Python, and an object in TypeScript.
    pub fn record(&self, fields: impl IntoIterator<Item = (&'a str, Value<'a>)>) -> &'a Table<'a> {
        let kind = if self.is_python() { TableKind::Dict } else { TableKind::Object };
        self.table(kind, fields.into_iter().map(|(name, value)| (name.into(), value)))
    }
}

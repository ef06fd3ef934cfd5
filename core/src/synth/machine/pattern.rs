//! Assigns values to patterns, and matches the patterns of `match`.

use super::object::Scope;
use super::state::Machine;
use super::table::{Table, TableKind};
use super::value::{Outcome, Result, Value};
use crate::synth::syntax::{Binary, Case, Expr, Kind, Pattern};

impl<'a> Machine<'a> {
    pub(super) fn assign(&self, pattern: &'a Pattern, value: Value<'a>, scope: &'a Scope<'a>) -> Result<'a, ()> {
        match pattern {
            Pattern::Nowhere => {}
            Pattern::Variable(name, level) => self.define(scope, name, *level, value),
            Pattern::Place(place) if matches!(place.kind, Kind::Slice(_)) => {
                self.replace_slice(place, self.items(value)?, scope)?
            }
            Pattern::Place(place) => self.put(place, self.place(place, scope)?, value)?,
            Pattern::Rest(inner) => self.assign(inner, value, scope)?,
            Pattern::Defaulted(inner, default) => {
                let value = if value.is_undefined() { self.evaluate(default, scope)? } else { value };
                let value = if self.as_outside(value).is_some() {
                    self.or_default(Binary::Coalesce, value, default, scope)?
                } else {
                    value
                };
                self.assign(inner, value, scope)?;
            }
            Pattern::Sequence(patterns) => {
                let rest = patterns.iter().position(|pattern| matches!(pattern, Pattern::Rest(_)));
                let items = self.distribute(
                    self.unpack(value, rest.map_or(patterns.len(), |_| usize::MAX))?,
                    patterns.len(),
                    rest,
                );
                if self.is_python() && items.len() != patterns.len() {
                    return Err(self.throw("ValueError", format!("expected {} values to unpack", patterns.len())));
                }
                let items = items.into_iter().chain(std::iter::repeat(Value::Undefined));
                self.nested(|| patterns.iter().zip(items).try_for_each(|(it, item)| self.assign(it, item, scope)))?;
            }
            Pattern::Fields(fields, rest) => {
                let taken = Table::default();
                for (key, pattern) in fields {
                    let key = self.to_text(self.evaluate(key, scope)?)?.into();
                    taken.insert(key, key);
                    self.nested(|| self.assign(pattern, self.item(value, key)?, scope))?;
                }
                self.assign_others(rest, value, &taken, scope)?;
            }
        }
        Ok(())
    }

    /// JavaScript reads only the items that it needs. Python reads one more, to check that none is left.
    fn unpack(&self, value: Value<'a>, count: usize) -> Result<'a, Vec<Value<'a>>> {
        let mut cursor = self.cursor(value)?;
        std::iter::from_fn(|| self.advance(&mut cursor).transpose())
            .take(count.saturating_add(self.is_python().into()))
            .collect()
    }

    /// Gives one item for each of `count` patterns. The pattern at `rest` gets a list of all that the others leave.
    fn distribute(&self, mut items: Vec<Value<'a>>, count: usize, rest: Option<usize>) -> Vec<Value<'a>> {
        if !self.is_python() && items.len() + 1 < count {
            items.resize(count - 1, Value::Undefined);
        }
        if let Some(rest) = rest.filter(|_| items.len() + 1 >= count) {
            let others = self.list(items.drain(rest..rest + items.len() + 1 - count));
            items.insert(rest, others);
        }
        items
    }

    fn assign_others(
        &self,
        rest: &'a Pattern,
        value: Value<'a>,
        taken: &Table<'a>,
        scope: &'a Scope<'a>,
    ) -> Result<'a, ()> {
        if matches!(rest, Pattern::Nowhere) {
            return Ok(());
        }
        let others = self.record([]);
        self.extend(others, self.entries(value)?.into_iter().filter(|(key, _)| taken.lookup(*key).is_none()));
        self.assign(rest, others.into(), scope)
    }

    /// `target += operand`, with the target's own parts evaluated once.
    pub(super) fn update(
        &self,
        target: &'a Pattern,
        scope: &'a Scope<'a>,
        change: impl FnOnce(Value<'a>) -> Outcome<'a>,
    ) -> Result<'a, [Value<'a>; 2]> {
        match target {
            Pattern::Place(place) => {
                let (owner, key) = self.place(place, scope)?;
                let old = match &place.kind {
                    Kind::Member(_, name) => self.member(owner, name)?,
                    _ => self.item(owner, key)?,
                };
                let new = change(old)?;
                self.put(place, (owner, key), new).map(|()| [old, new])
            }
            Pattern::Variable(name, _) => {
                let old = self.variable(scope, name)?;
                let new = change(old)?;
                self.assign(target, new, scope).map(|()| [old, new])
            }
            _ => Err(self.unsupported("this assignment")),
        }
    }

    /// The owner and the key of a member or an item.
    pub(super) fn place(&self, place: &'a Expr, scope: &'a Scope<'a>) -> Result<'a, (Value<'a>, Value<'a>)> {
        let parts = match &place.kind {
            Kind::Member(owner, name) => (self.evaluate(owner, scope)?, name.as_str().into()),
            Kind::Index(owner, key) => (self.evaluate(owner, scope)?, self.evaluate(key, scope)?),
            _ => return Err(self.unsupported("this assignment")),
        };
        self.point_at(place.span);
        Ok(parts)
    }

    /// `list[start:end] = items`
    pub(super) fn replace_slice(&self, place: &'a Expr, items: Vec<Value<'a>>, scope: &'a Scope<'a>) -> Result<'a, ()> {
        if let Kind::Slice(parts) = &place.kind
            && let [owner, start, end, Expr { kind: Kind::Undefined, .. }] = &**parts
            && let Value::List(list) = self.evaluate(owner, scope)?
        {
            let start = self.bound(self.evaluate(start, scope)?, list.len(), 0)?;
            let end = self.bound(self.evaluate(end, scope)?, list.len(), list.len())?;
            return self.splice(list, start, end.saturating_sub(start), items).map(drop);
        }
        Err(self.unsupported("this change of a slice"))
    }

    fn put(&self, place: &'a Expr, (owner, key): (Value<'a>, Value<'a>), value: Value<'a>) -> Result<'a, ()> {
        match &place.kind {
            Kind::Member(_, name) => self.set_member(owner, name, value),
            _ => self.set_item(owner, key, value),
        }
    }

    pub(super) fn matches_case(&self, case: &'a Case, value: Value<'a>, scope: &'a Scope<'a>) -> Result<'a, bool> {
        self.nested(|| match case {
            Case::Equal(other) => Ok(self.binary(Binary::Equal, value, self.evaluate(other, scope)?)?.is_true()),
            Case::Same(other) => self.same(value, self.evaluate(other, scope)?),
            Case::Bind(Some(inner), _) if !self.matches_case(inner, value, scope)? => Ok(false),
            Case::Bind(_, binding) | Case::Rest(binding) => self.assign(binding, value, scope).map(|()| true),
            Case::Any(cases) => {
                cases.iter().try_fold(false, |found, case| Ok(found || self.matches_case(case, value, scope)?))
            }
            Case::Sequence(cases) => {
                let Some(list) = value.primitive().as_list() else { return Ok(false) };
                let rest = cases.iter().position(|case| matches!(case, Case::Rest(_)));
                let items = self.distribute(self.items(list.into())?, cases.len(), rest);
                Ok(items.len() == cases.len()
                    && self.all_match(cases.iter().zip(items.into_iter().map(Some)), scope)?)
            }
            Case::Mapping(entries, rest) => {
                let Some(table) = value.as_table().filter(|table| table.kind == TableKind::Dict) else {
                    return Ok(false);
                };
                let taken = Table::default();
                for (key, case) in entries {
                    let key = self.evaluate(key, scope)?;
                    taken.insert(key, key);
                    if !self.all_match([(case, table.lookup(key))].into_iter(), scope)? {
                        return Ok(false);
                    }
                }
                self.assign_others(rest, value, &taken, scope).map(|()| true)
            }
            Case::Instance(class, positional, named) => {
                if !self.is_instance(value, self.evaluate(class, scope)?)? {
                    return Ok(false);
                }
                let names = self.find_member(value, "__match_args__")?.and_then(Value::as_list);
                let part =
                    |position| names.map_or(Some(value), |names| Some(value.field(names.get(position)?.as_text()?)));
                let mut parts: Vec<_> =
                    positional.iter().enumerate().map(|(position, case)| (case, part(position))).collect();
                for (name, case) in named {
                    parts.push((case, self.find_member(value, name)?));
                }
                self.all_match(parts.into_iter(), scope)
            }
        })
    }

    fn all_match(
        &self,
        mut parts: impl Iterator<Item = (&'a Case, Option<Value<'a>>)>,
        scope: &'a Scope<'a>,
    ) -> Result<'a, bool> {
        parts.try_fold(true, |fits, (case, part)| {
            part.filter(|_| fits).map_or(Ok(false), |part| self.matches_case(case, part, scope))
        })
    }
}

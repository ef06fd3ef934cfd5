//! Expressions.

use super::object::{Call, Scope};
use super::state::{ENTRY_BYTES, Machine};
use super::table::TableKind;
use super::value::{Frame, Outcome, Result, Unwind, Value};
use crate::synth::syntax::{Argument, Binary, Collection, Comprehension, Entry, Expr, Kind, Piece, Unary};

impl<'a> Machine<'a> {
    pub(super) fn evaluate(&self, expression: &'a Expr, scope: &'a Scope<'a>) -> Outcome<'a> {
        self.point_at(expression.span);
        self.nested(|| self.concealing(|| self.evaluate_here(expression, scope)))
    }

    pub(super) fn holds(&self, test: &'a Expr, scope: &'a Scope<'a>) -> Result<'a, bool> {
        self.truthy(self.operand(test, test, scope)?)
    }

    /// Evaluates a part, and then points at the whole again.
    pub(super) fn operand(&self, part: &'a Expr, whole: &Expr, scope: &'a Scope<'a>) -> Outcome<'a> {
        self.evaluate(part, scope).inspect(|_| self.point_at(whole.span))
    }

    fn evaluate_here(&self, expression: &'a Expr, scope: &'a Scope<'a>) -> Outcome<'a> {
        let of = |part: &'a Expr| self.operand(part, expression, scope);
        Ok(match &expression.kind {
            Kind::Undefined => Value::Undefined,
            Kind::Null => Value::Null,
            Kind::Bool(value) => Value::Bool(*value),
            Kind::Number(value) => Value::Number(*value),
            Kind::Integer(value) => Value::Integer(*value),
            Kind::Text(text) => Value::Text(text),
            Kind::Bytes(bytes) => Value::Bytes(bytes),
            Kind::Template(pieces) => self.template(pieces, scope)?.into(),
            Kind::Name(name) => self.variable(scope, name)?,
            Kind::Standard(name) => self.standard().global(self, name)?.into(),
            Kind::Member(owner, name) if matches!(owner.kind, Kind::Super) => self.inherited(name, scope)?,
            Kind::Member(owner, name) => self.member(of(owner)?, name)?,
            Kind::Index(owner, key) => self.item(of(owner)?, of(key)?)?,
            Kind::Slice(parts) => {
                let [owner, start, end, step] = &**parts;
                self.slice(of(owner)?, [of(start)?, of(end)?, of(step)?])?
            }
            Kind::Optional(inner) => of(inner)?.given().ok_or(Unwind::ShortCircuit)?,
            Kind::Chain(inner) => match of(inner) {
                Err(Unwind::ShortCircuit) => Value::Undefined,
                other => other?,
            },
            Kind::Call(callee, arguments) | Kind::New(callee, arguments) => {
                self.evaluate_call(expression, callee, arguments, scope)?
            }
            Kind::Super => return Err(self.unsupported("this use of super")),
            Kind::Collection(Collection::Set, items) => {
                self.set_of(self.in_any_order(|| self.arguments(items, scope))?.positional)?
            }
            Kind::Collection(kind, items) => self.collect(*kind, self.arguments(items, scope)?.positional),
            Kind::Map(entries) => self.map(entries, scope)?,
            Kind::Comprehension(set) if set.collection == Collection::Set => {
                self.in_any_order(|| self.comprehend(set, scope))?
            }
            Kind::Comprehension(comprehension) => self.comprehend(comprehension, scope)?,
            Kind::Function(function) => self.closure(function, scope)?,
            Kind::Class(class) => self.define_class(class, scope)?.into(),
            Kind::Unary(Unary::TypeOf, operand) => match &operand.kind {
                Kind::Name(name) => self.type_of(self.find_variable(scope, name)?.into())?.into(),
                _ => self.type_of(of(operand)?)?.into(),
            },
            Kind::Unary(operator, operand) => self.unary(*operator, of(operand)?)?,
            Kind::Binary(operator, left, right) => self.operate(*operator, of(left)?, right, expression, scope)?,
            Kind::Comparisons(first, steps) => {
                let mut left = of(first)?;
                for (operator, right) in steps {
                    let right = of(right)?;
                    if !self.binary(*operator, std::mem::replace(&mut left, right), right)?.is_true() {
                        return Ok(false.into());
                    }
                }
                true.into()
            }
            Kind::Conditional(parts) => {
                let [test, then, otherwise] = &**parts;
                of(if self.holds(test, scope)? { then } else { otherwise })?
            }
            Kind::Assign(pattern, value) => {
                let value = of(value)?;
                self.assign(pattern, value, scope)?;
                value
            }
            Kind::Update { target, operator, operand, gives_old } => {
                let [old, new] = self.update(target, scope, |old| match old {
                    Value::List(_) | Value::Table(_) if self.is_python() => self.in_place(*operator, old, of(operand)?),
                    _ => self.operate(*operator, old, operand, expression, scope),
                })?;
                if *gives_old { old } else { new }
            }
            Kind::Delete(place) => self.delete(place, scope)?.into(),
            Kind::Series(parts) => parts.iter().try_fold(Value::Undefined, |_, part| of(part))?,
            Kind::Namespace(body) => self.namespace(body, scope)?,
            Kind::Yield(argument) => {
                self.yield_values(self.arguments(std::slice::from_ref(argument), scope)?.positional, scope)?;
                Value::Undefined
            }
            Kind::Await(promise) => {
                // The work in the operand is waited for.
                let waits = self.waits.get();
                let result = of(promise).and_then(|promise| self.standard().awaited(self, promise));
                self.waits.set(waits);
                self.has_awaited.set(true);
                result?
            }
            Kind::Import(name) => self.import(self.known_text(of(name)?)?, scope)?,
            Kind::Unsupported(what) => return Err(self.unsupported(what)),
        })
    }

    fn operate(
        &self,
        operator: Binary,
        left: Value<'a>,
        right: &'a Expr,
        whole: &Expr,
        scope: &'a Scope<'a>,
    ) -> Outcome<'a> {
        match operator {
            Binary::Or | Binary::Coalesce if self.as_outside(left).is_some() => {
                self.or_default(operator, left, right, scope)
            }
            Binary::And if !self.truthy(left)? => Ok(left),
            Binary::Or if self.truthy(left)? => Ok(left),
            Binary::Coalesce if !left.is_nullish() => Ok(left),
            Binary::And | Binary::Or | Binary::Coalesce => self.evaluate(right, scope),
            _ => self.binary(operator, left, self.operand(right, whole, scope)?),
        }
    }

    fn template(&self, pieces: &'a [Piece], scope: &'a Scope<'a>) -> Result<'a, &'a str> {
        let (mut start, mut rest) = ("", String::new());
        for piece in pieces {
            let part = match piece {
                Piece::Text(part) => part,
                Piece::Value { value, format } => {
                    let value = self.operand(value, value, scope)?;
                    match format.as_slice() {
                        [] if !self.is_python() => self.to_text(value)?,
                        format => self.standard().format(self, value, self.template(format, scope)?)?,
                    }
                }
            };
            self.add_part(&mut start, &mut rest, part)?;
        }
        self.concatenated(start, &rest)
    }

    pub fn set_of(&self, items: Vec<Value<'a>>) -> Outcome<'a> {
        self.has_room_for(items.len().saturating_mul(ENTRY_BYTES))?;
        let keys: Result<_> = items.into_iter().map(|item| self.key(item)).collect();
        Ok(self.collect(Collection::Set, keys?))
    }

    pub fn collect(&self, kind: Collection, items: Vec<Value<'a>>) -> Value<'a> {
        match kind {
            Collection::Set => self.table(TableKind::Set, items.into_iter().map(|item| (item, item))).into(),
            _ => self.sequence(kind, items).into(),
        }
    }

    fn map(&self, entries: &'a [Entry], scope: &'a Scope<'a>) -> Outcome<'a> {
        let table = self.record([]);
        table.is_literal.set(true);
        for entry in entries {
            match entry {
                Entry::Pair(key, value) => {
                    let key = self.evaluate(key, scope)?;
                    let key = if self.is_python() { self.key(key)? } else { self.to_text(key)?.into() };
                    self.extend(table, [(key, self.evaluate(value, scope)?)]);
                }
                Entry::Accessor(accessor) => self.define_member(table, accessor, scope)?,
                Entry::Spread(source) => {
                    table.is_literal.set(false);
                    self.extend(table, self.entries(self.operand(source, source, scope)?)?);
                }
            }
        }
        Ok(table.into())
    }

    fn comprehend(&self, comprehension: &'a Comprehension, scope: &'a Scope<'a>) -> Outcome<'a> {
        let mut clauses = self.clauses(comprehension, scope)?;
        if comprehension.collection == Collection::Iterator {
            return Ok(self.generator(Frame::Clauses(clauses)));
        }
        let mut entries = Vec::new();
        while let Some(entry) = self.next_entry(&mut clauses)? {
            entries.push(entry);
        }
        let values = entries.iter().map(|(_, value)| *value);
        match (&comprehension.key, comprehension.collection) {
            (Some(_), _) => Ok(self.table(TableKind::Dict, entries).into()),
            (None, Collection::Set) => self.set_of(values.collect()),
            (None, _) => Ok(self.list(values)),
        }
    }

    fn delete(&self, place: &'a Expr, scope: &'a Scope<'a>) -> Result<'a, bool> {
        if let Kind::Name(name) = &place.kind {
            return Ok(scope.variables.remove(name.as_str()).is_some());
        }
        if let Kind::Slice(_) = place.kind {
            return self.replace_slice(place, Vec::new(), scope).map(|()| true);
        }
        let (owner, key) = self.place(place, scope)?;
        self.delete_item(owner, key).map(|()| true)
    }

    pub(super) fn arguments(&self, arguments: &'a [Argument], scope: &'a Scope<'a>) -> Result<'a, Call<'a>> {
        let mut call = Call::default();
        for argument in arguments {
            self.has_room_for(size_of_val(call.positional.as_slice()) + size_of_val(call.keywords.as_slice()))?;
            match argument {
                Argument::Plain(value) => call.positional.push(self.evaluate(value, scope)?),
                Argument::Spread(items) => call.positional.extend(self.items(self.operand(items, items, scope)?)?),
                Argument::Keyword(name, value) => call.keywords.push((name, self.evaluate(value, scope)?)),
                Argument::SpreadKeywords(table) => {
                    for (key, value) in self.entries(self.operand(table, table, scope)?)? {
                        call.keywords.push((self.known_text(key)?, value));
                    }
                }
            }
        }
        Ok(call)
    }
}

//! Functions, and calls of them.

use std::cell::RefCell;

use super::builtin;
use super::object::{
    Call, Class, Closure, Function, FunctionBody, HOME_CLASS, Native, Scope, ScopeKind, THIS, YIELDED,
};
use super::state::{Flow, Machine, STEP};
use super::table::Table;
use super::value::{Frame, Outcome, Result, Unwind, Value};
use crate::synth::syntax::{self, Argument, Binary, Collection, Expr, Kind, Passing, Pattern};

impl<'a> Machine<'a> {
    pub fn native(&self, name: &'a str, this: Value<'a>, run: Native<'a>) -> Value<'a> {
        Value::Function(self.store(Function { name, code: FunctionBody::Native(run), this: Some(this) }))
    }

    /// A native function, as the result of a lookup.
    pub fn method(&self, name: &'a str, this: Value<'a>, run: Native<'a>) -> Result<'a, Option<Value<'a>>> {
        Ok(Some(self.native(name, this, run)))
    }

    pub fn bind(&self, function: Value<'a>, this: Value<'a>) -> Value<'a> {
        match function {
            Value::Function(function @ Function { this: None, .. }) => {
                Value::Function(self.store(Function { this: Some(this), ..*function }))
            }
            other => other,
        }
    }

    /// A function that puts these arguments before those that it is called with.
    pub fn partial(&self, function: Value<'a>, call: &Call<'a>) -> Value<'a> {
        let keywords = self.record(call.other_keywords()).into();
        let held = self.list([function, call.this, self.list(call.positional.clone()), keywords]);
        self.native("partial", held, |m, call| {
            let held = Call::new(m.items(call.this)?, Vec::new());
            let keywords =
                m.record(held.at(3).as_table().map(Table::fields).into_iter().flatten().chain(call.other_keywords()));
            m.call(
                held.at(0),
                Call::new(m.items(held.at(2))?.into_iter().chain(call.from(0)), keywords.fields()).on(held.at(1)),
            )
        })
    }

    pub(super) fn closure(&self, syntax: &'a syntax::Function, scope: &'a Scope<'a>) -> Outcome<'a> {
        let defaults = self.is_python().then(|| self.sequence(Collection::List, []));
        for (defaults, parameter) in
            defaults.iter().flat_map(|list| syntax.parameters.iter().map(move |parameter| (list, parameter)))
        {
            defaults.push(parameter.default.as_ref().map(|default| self.evaluate(default, scope)).transpose()?.into());
        }
        let code =
            FunctionBody::Written(Closure { syntax, scope: scope.for_closure(), defaults, members: self.record([]) });
        Ok(Value::Function(self.store(Function { name: &syntax.name, code, this: None })))
    }

    pub(super) fn evaluate_call(
        &self,
        whole: &'a Expr,
        callee: &'a Expr,
        arguments: &'a [Argument],
        scope: &'a Scope<'a>,
    ) -> Outcome<'a> {
        let (target, is_optional) =
            if let Kind::Optional(inner) = &callee.kind { (&**inner, true) } else { (callee, false) };
        let (this, function) = match &target.kind {
            Kind::Super => return self.call_base(self.arguments(arguments, scope)?, scope),
            Kind::Member(owner, _) if matches!(owner.kind, Kind::Super) => {
                (scope.find(THIS).into(), self.evaluate(target, scope)?)
            }
            Kind::Member(_, name) => {
                let (owner, _) = self.place(target, scope)?;
                (owner, self.member(owner, name)?)
            }
            Kind::Index(..) => {
                let (owner, key) = self.place(target, scope)?;
                (owner, self.item(owner, key)?)
            }
            _ => (Value::Undefined, self.evaluate(target, scope)?),
        };
        match (&target.kind, function) {
            (_, Value::Undefined | Value::Null) if is_optional => return Err(Unwind::ShortCircuit),
            (_, Value::Function(Function { code: FunctionBody::Written(_), .. }))
                if matches!(whole.kind, Kind::New(..)) =>
            {
                return Err(self.unsupported("a function as a constructor"));
            }
            (Kind::Member(_, name), Value::Undefined) => {
                return Err(self.unsupported(format!("{name} of {}", self.kind_of(this))));
            }
            _ => {}
        }
        let call = match arguments.first() {
            Some(Argument::Plain(Expr { kind: Kind::Comprehension(_), .. })) if builtin::ignores_order(function) => {
                self.in_any_order(|| self.arguments(arguments, scope))?
            }
            _ => self.arguments(arguments, scope)?,
        }
        .on(this);
        self.point_at(whole.span);
        if let Value::Unknown(unknown) = function {
            return self.call_unknown(unknown, &call, Some(arguments));
        }
        self.call(function, call)
    }

    pub fn apply(&self, function: Value<'a>, arguments: impl IntoIterator<Item = Value<'a>>) -> Outcome<'a> {
        self.call(function, Call::new(arguments, Vec::new()))
    }

    pub fn call_method(
        &self,
        this: Value<'a>,
        name: &'a str,
        arguments: impl IntoIterator<Item = Value<'a>>,
    ) -> Outcome<'a> {
        self.call(self.member(this, name)?, Call::new(arguments, Vec::new()).on(this))
    }

    /// Calls a method such as `__len__` or `toJSON`, if this is an object that has it.
    pub fn try_method<const COUNT: usize>(
        &self,
        this: Value<'a>,
        name: &'a str,
        arguments: [Value<'a>; COUNT],
    ) -> Result<'a, Option<Value<'a>>> {
        let method = match this {
            Value::Object(object) => self.class_member(object.class.lineage(), this, name)?,
            Value::Table(table) if !self.is_python() => table.get(name),
            _ => None,
        };
        let method = method.filter(|method| matches!(method, Value::Function(_)));
        method.map(|method| self.call(method, Call::new(arguments, Vec::new()).on(this))).transpose()
    }

    pub fn call(&self, callee: Value<'a>, call: Call<'a>) -> Outcome<'a> {
        let span = self.span.get();
        let result = self.nested(|| match callee {
            Value::Function(function) => match function.code {
                FunctionBody::Native(run) => self.run_native(run, function.name, call.on(function.this.into())),
                FunctionBody::Written(closure) => self.run_closure(closure, function.this, call, None),
            },
            Value::Class(class) => self.instantiate(class, call),
            Value::Unknown(unknown) => self.call_unknown(unknown, &call, None),
            _ => match self.find_member(callee, "__call__")? {
                Some(method) => self.call(method, call),
                None => Err(self.unsupported(format!("a call of {}", self.kind_of(callee)))),
            },
        });
        result.inspect(|_| self.point_at(span))
    }

    pub(super) fn run_native(&self, run: Native<'a>, name: &'a str, call: Call<'a>) -> Outcome<'a> {
        let call = Call { name, read: RefCell::default(), ..call };
        // `concat` does not go through the string that it appends to.
        let bytes = call.positional.iter().chain((name != "concat").then_some(&call.this)).map(|value| match value {
            Value::Bytes(bytes) => bytes.len(),
            other => other.as_text().map_or(0, str::len),
        });
        self.spend(2 * STEP + call.positional.len() + bytes.fold(0, usize::saturating_add) / 4)?;
        let result = self.run_concealing(run, &call)?;
        match call.other_keywords().first() {
            Some((keyword, _)) => Err(self.unsupported(format!("the argument {keyword} of {name}"))),
            None => Ok(result),
        }
    }

    /// `base_of` is set if this is the constructor of a class that has no base class.
    pub(super) fn run_closure(
        &self,
        closure: Closure<'a>,
        bound: Option<Value<'a>>,
        mut call: Call<'a>,
        base_of: Option<&'a Class<'a>>,
    ) -> Outcome<'a> {
        let (syntax, scope) = (closure.syntax, self.scope(ScopeKind::Function, Some(closure.scope)));
        self.conceal_arguments(&mut call)?;
        if self.is_python() {
            call.positional.splice(0..0, bound);
            if closure.scope.variables.get(HOME_CLASS).is_some() {
                scope.variables.set(THIS, call.at(0));
            }
        } else if !syntax.is_arrow {
            scope.variables.set(THIS, bound.unwrap_or(call.this));
        }
        let generator = || self.generator(Frame::Statements(&syntax.body, scope));
        let yielded = syntax.is_generator.then(|| call.yields_to.map_or_else(generator, Value::from));
        yielded.inspect(|yielded| scope.variables.set(YIELDED, *yielded));
        self.bind_parameters(closure, &call, scope)?;
        if let Some(class) = base_of {
            self.initialize_fields(class, call.this, Some(scope))?;
        }
        if let Some(generator @ Value::List(_)) = yielded {
            return Ok(generator);
        }
        let outer = self.has_awaited.replace(false);
        let result = self
            .run(&syntax.body, scope)
            .map(|flow| if let Flow::Return(value) = flow { value } else { Value::Undefined });
        self.waits.set(self.waits.get() + usize::from(self.has_awaited.replace(outer)));
        if syntax.is_async && !self.is_python() { self.standard().promise(self, result) } else { result }
    }

    fn bind_parameters(&self, closure: Closure<'a>, call: &Call<'a>, scope: &'a Scope<'a>) -> Result<'a, ()> {
        let wrong = |what: String| match closure.scope.is_standard() {
            true => self.unsupported(format!("this call, in which {}() {what}", closure.syntax.name)),
            false => self.throw("TypeError", format!("{}() {what}", closure.syntax.name)),
        };
        let mut positional = call.positional.iter().copied();
        call.read.take();
        self.spend((closure.syntax.parameters.len() + 1) * (call.keywords.len() / 4 + 2))?;
        for (position, parameter) in closure.syntax.parameters.iter().enumerate() {
            let name = if let Pattern::Variable(name, _) = &parameter.binding { name.as_str() } else { "" };
            let given = match parameter.passing {
                Passing::Position => positional.next(),
                Passing::Either => match (positional.next(), call.keyword(name)) {
                    (Some(_), Some(_)) => return Err(wrong(format!("got the argument {name} twice"))),
                    (by_position, by_name) => by_position.or(by_name),
                },
                Passing::Keyword => call.keyword(name),
                Passing::OtherPositions => Some(self.tuple(positional.by_ref())),
                Passing::OtherKeywords => Some(self.record(call.other_keywords()).into()),
            };
            let value = match (given, &parameter.default, closure.defaults) {
                (None | Some(Value::Undefined), Some(default), None) => self.evaluate(default, scope)?,
                (Some(value), Some(default), None) if self.as_outside(value).is_some() => {
                    self.or_default(Binary::Coalesce, value, default, scope)?
                }
                (Some(value), ..) => value,
                (None, Some(_), Some(defaults)) => defaults.get(position).into(),
                (None, None, Some(_)) => return Err(wrong(format!("needs the argument {name}"))),
                (None, None, None) => Value::Undefined,
            };
            self.assign(&parameter.binding, value, scope)?;
        }
        match call.other_keywords().first() {
            Some((keyword, _)) => Err(wrong(format!("got an unexpected argument {keyword}"))),
            None if self.is_python() && positional.next().is_some() => Err(wrong("got too many arguments".to_owned())),
            None => Ok(()),
        }
    }
}

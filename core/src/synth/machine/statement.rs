//! Statements.

use super::object::{Call, MODULE, Scope, YIELDED};
use super::state::{Flow, Machine, Suspended};
use super::value::{LoopState, Outcome, Result, Unwind, Value};
use crate::source::Span;
use crate::synth::syntax::{Arm, Binary, Expr, Kind, Level, Loop, LoopKind, Statement, Try};

impl<'a> Machine<'a> {
    pub(super) fn run(&self, statements: &'a [Statement], scope: &'a Scope<'a>) -> Result<'a, Flow<'a>> {
        self.nested(|| {
            for (position, statement) in statements.iter().enumerate() {
                let flow = match statement {
                    Statement::Evaluate(call @ Expr { kind: Kind::Call(..), .. })
                        if position + 1 < statements.len() =>
                    {
                        self.without_waiting(|| self.operand(call, call, scope)).map(|_| Flow::Next)?
                    }
                    _ => self.statement(statement, scope)?,
                };
                if !matches!(flow, Flow::Next) {
                    return Ok(flow);
                }
            }
            Ok(Flow::Next)
        })
    }

    /// The machine runs an async function to its end at once. Node's order differs if the function awaits something and
    /// its caller does not wait, so this records such a call.
    fn without_waiting(&self, call: impl FnOnce() -> Outcome<'a>) -> Outcome<'a> {
        let waits = self.waits.get();
        call().inspect(|_| {
            if self.waits.get() > waits && !self.is_python() {
                self.unawaited.set(self.unawaited.get().or(Some(self.span.get())));
            }
        })
    }

    pub(super) fn statement(&self, statement: &'a Statement, scope: &'a Scope<'a>) -> Result<'a, Flow<'a>> {
        match statement {
            Statement::Evaluate(expression) => drop(self.evaluate(expression, scope)?),
            Statement::Block(body) => return self.run(body, self.block(scope)),
            Statement::If(branches, otherwise) => return self.run(self.branch(branches, otherwise, scope)?, scope),
            Statement::Loop(repetition) => return self.repeat(repetition, scope),
            Statement::Labelled(label, body) => match self.run(body, scope)? {
                Flow::Break(Some(target)) if target == label => {}
                flow => return Ok(flow),
            },
            Statement::Switch(subject, cases) => return self.switch(subject, cases, scope),
            Statement::Match(subject, arms) => return self.choose_arm(self.evaluate(subject, scope)?, arms, scope),
            Statement::Break(label) => return Ok(Flow::Break(label.as_deref())),
            Statement::Continue(label) => return Ok(Flow::Continue(label.as_deref())),
            Statement::Return(value) => return self.evaluate(value, scope).map(Flow::Return),
            Statement::Throw(error, span) => return Err(self.raise(error.as_ref(), *span, scope)?),
            Statement::Try(attempt) => return self.attempt(attempt, scope),
            Statement::With(manager, binding, body) => {
                return self.with(self.evaluate(manager, scope)?, Suspended { binding, body, scope, flow: Flow::Next });
            }
            Statement::Link { local, module, member } => {
                self.define(scope, local, Level::Innermost, self.link(self.evaluate(module, scope)?, member));
            }
            Statement::Export { name, local } => {
                if let Some(Value::Module(module)) = scope.find(MODULE) {
                    module.exports.set(name, local.as_str());
                }
            }
            Statement::ImportAll(other) => self.import_all(self.evaluate(other, scope)?, scope)?,
        }
        Ok(Flow::Next)
    }

    pub(super) fn branch(
        &self,
        branches: &'a [(Expr, Vec<Statement>)],
        otherwise: &'a [Statement],
        scope: &'a Scope<'a>,
    ) -> Result<'a, &'a [Statement]> {
        for (test, body) in branches {
            if self.holds(test, scope)? {
                return Ok(body);
            }
        }
        Ok(otherwise)
    }

    fn repeat(&self, repetition: &'a Loop, scope: &'a Scope<'a>) -> Result<'a, Flow<'a>> {
        let mut state = self.start_loop(repetition, scope)?;
        while let Some(scope) = self.next_iteration(&mut state)? {
            match self.run(&repetition.body, scope)? {
                Flow::Next => {}
                Flow::Continue(label) if label.is_none() || label == repetition.label.as_deref() => {}
                Flow::Break(None) => return Ok(Flow::Next),
                flow => return Ok(flow),
            }
        }
        self.run(&repetition.otherwise, scope)
    }

    pub(super) fn start_loop(&self, repetition: &'a Loop, scope: &'a Scope<'a>) -> Result<'a, LoopState<'a>> {
        let of = |source| self.operand(source, source, scope);
        let source = match &repetition.kind {
            LoopKind::Items(_, source) => Some(of(source)?),
            LoopKind::Keys(_, source) => Some(self.list(self.entries(of(source)?)?.into_iter().map(|(key, _)| key))),
            LoopKind::Awaited(_, source) => Some(self.standard().awaited(self, of(source)?)?),
            LoopKind::While { .. } => None,
        };
        let cursor = source.map(|source| self.cursor(source)).transpose()?;
        // The loop's own declarations may have made closures, so the second iteration always gets new variables.
        Ok(LoopState { repetition, scope, cursor, is_first: true, closures: usize::MAX })
    }

    /// The scope for the loop's body, or `None` if the loop has ended. Each iteration has its own variables, which its
    /// closures capture.
    pub(super) fn next_iteration(&self, state: &mut LoopState<'a>) -> Result<'a, Option<&'a Scope<'a>>> {
        let (kind, is_first) = (&state.repetition.kind, std::mem::take(&mut state.is_first));
        match kind {
            LoopKind::While { test, update, runs_once_first } => {
                if let Some(update) = update.as_ref().filter(|_| !is_first) {
                    if std::mem::replace(&mut state.closures, self.heap.closures()) != state.closures {
                        let next = self.scope(state.scope.kind, state.scope.parent);
                        self.extend(&next.variables, state.scope.variables.entries());
                        state.scope = next;
                    }
                    self.evaluate(update, state.scope)?;
                }
                Ok((is_first && *runs_once_first || self.holds(test, state.scope)?).then_some(state.scope))
            }
            LoopKind::Items(binding, _) | LoopKind::Keys(binding, _) | LoopKind::Awaited(binding, _) => {
                let Some(item) = state.cursor.as_mut().map_or(Ok(None), |cursor| self.advance(cursor))? else {
                    return Ok(None);
                };
                let item = if let LoopKind::Awaited(..) = kind { self.standard().awaited(self, item)? } else { item };
                let scope = if self.is_python() { state.scope } else { self.block(state.scope) };
                self.assign(binding, item, scope).map(|()| Some(scope))
            }
        }
    }

    fn switch(
        &self,
        subject: &'a Expr,
        cases: &'a [(Option<Expr>, Vec<Statement>)],
        scope: &'a Scope<'a>,
    ) -> Result<'a, Flow<'a>> {
        let subject = self.evaluate(subject, scope)?;
        let mut start = cases.iter().position(|(test, _)| test.is_none());
        for (position, test) in cases.iter().enumerate().filter_map(|(at, (test, _))| Some((at, test.as_ref()?))) {
            if self.binary(Binary::Same, subject, self.evaluate(test, scope)?)?.is_true() {
                start = Some(position);
                break;
            }
        }
        for (_, body) in cases.iter().skip(start.unwrap_or(usize::MAX)) {
            match self.run(body, scope)? {
                Flow::Next => {}
                Flow::Break(None) => break,
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn choose_arm(&self, subject: Value<'a>, arms: &'a [Arm], scope: &'a Scope<'a>) -> Result<'a, Flow<'a>> {
        for arm in arms {
            if self.matches_case(&arm.case, subject, scope)?
                && arm.guard.as_ref().map_or(Ok(true), |guard| self.holds(guard, scope))?
            {
                return self.run(&arm.body, scope);
            }
        }
        Ok(Flow::Next)
    }

    fn raise(&self, error: Option<&'a Expr>, span: Span, scope: &'a Scope<'a>) -> Result<'a, Unwind<'a>> {
        let Some(error) = error else {
            let (error, span) = self.handling.borrow().last().copied().unwrap_or((Value::Undefined, span));
            return Ok(Unwind::Thrown(error, span));
        };
        let error = match self.evaluate(error, scope)? {
            class @ Value::Class(_) if self.is_python() => self.apply(class, [])?,
            error => error,
        };
        self.point_at(span);
        Ok(Unwind::Thrown(error, self.span.get()))
    }

    fn attempt(&self, attempt: &'a Try, scope: &'a Scope<'a>) -> Result<'a, Flow<'a>> {
        let open = self.open_handlers.get();
        self.open_handlers.set(open + usize::from(!attempt.handlers.is_empty()));
        let result = self.run(&attempt.body, scope);
        self.open_handlers.set(open);
        let result = match result {
            Ok(Flow::Next) => self.run(&attempt.otherwise, scope),
            Err(Unwind::Thrown(error, span)) => self.handle(attempt, error, span, scope),
            other => other,
        };
        let is_over = matches!(result, Err(Unwind::Exit { .. })) && !self.is_python();
        if is_over || matches!(result, Err(Unwind::Stop(_) | Unwind::NeedsSchemas(_))) {
            return result;
        }
        match self.run(&attempt.finally, scope)? {
            Flow::Next => result,
            flow => Ok(flow),
        }
    }

    fn handle(&self, attempt: &'a Try, error: Value<'a>, span: Span, scope: &'a Scope<'a>) -> Result<'a, Flow<'a>> {
        for handler in &attempt.handlers {
            if let Some(class) = &handler.class
                && !self.is_instance(error, self.evaluate(class, scope)?)?
            {
                continue;
            }
            self.assign(&handler.binding, error, scope)?;
            self.handling.borrow_mut().push((error, span));
            let result = self.run(&handler.body, scope);
            self.handling.borrow_mut().pop();
            return result;
        }
        Err(Unwind::Thrown(error, span))
    }

    fn with(&self, manager: Value<'a>, body: Suspended<'a>) -> Result<'a, Flow<'a>> {
        if let Some(start) = manager.field("<generator>").given() {
            self.suspended.borrow_mut().push(body);
            let result = self.apply(start, []);
            let body = self.suspended.borrow_mut().pop();
            return result.map(|_| body.map_or(Flow::Next, |body| body.flow));
        }
        self.assign(body.binding, self.call_method(manager, "__enter__", [])?, body.scope)?;
        match self.run(body.body, body.scope) {
            Ok(flow) => self.call_method(manager, "__exit__", [Value::Undefined; 3]).map(|_| flow),
            Err(Unwind::Thrown(error, span)) => {
                let details = [error.as_object().map(|error| error.class).into(), error, Value::Undefined];
                let is_handled = self.truthy(self.call_method(manager, "__exit__", details)?)?;
                if is_handled { Ok(Flow::Next) } else { Err(Unwind::Thrown(error, span)) }
            }
            stopped => stopped,
        }
    }

    /// Runs a generator for the innermost `with`, whose body then takes the place of the `yield`.
    pub fn run_as_manager(&self, generator: Value<'a>, call: Call<'a>) -> Outcome<'a> {
        let position = self.suspended.borrow().len().saturating_sub(1);
        self.call(generator, Call { yields_to: Some(position), ..call })
    }

    /// `yield`
    pub(super) fn yield_values(&self, values: Vec<Value<'a>>, scope: &'a Scope<'a>) -> Result<'a, ()> {
        match scope.find(YIELDED) {
            Some(Value::List(yielded)) => self.push_all(yielded, values)?,
            Some(Value::Integer(position)) => {
                let position = position as usize;
                let Some(body) = self.suspended.borrow().get(position).copied() else { return Ok(()) };
                self.assign(body.binding, values.first().copied().into(), body.scope)?;
                let flow = self.run(body.body, body.scope)?;
                self.suspended.borrow_mut().iter_mut().skip(position).for_each(|body| body.flow = flow);
            }
            _ => {}
        }
        Ok(())
    }
}

//! Generators and comprehensions, which run only when an item is requested.
//!
//! A generator can pause between the statements of blocks, conditions and loops. Any other statement, such as `try`,
//! runs to its end at once, and the values that it yields wait in the generator's list.

use std::cell::RefCell;

use super::object::Scope;
use super::state::{Flow, Machine};
use super::value::{Clauses, Frame, Generator, List, Result, Value};
use crate::synth::syntax::{Argument, Collection, Comprehension, Expr, Kind, Statement};

impl<'a> Machine<'a> {
    pub(super) fn generator(&self, start: Frame<'a>) -> Value<'a> {
        let list = self.sequence(Collection::Iterator, []);
        self.heap.count(4 * size_of::<Frame>());
        list.generator.set(Some(self.store(Generator(RefCell::new(vec![start])))));
        list.into()
    }

    /// Runs the generator until the list has an item or the generator has ended. An error ends it too.
    pub(super) fn resume(&self, list: &'a List<'a>, generator: &Generator<'a>) -> Result<'a, ()> {
        let (mut frames, span) = (generator.0.take(), self.span.get());
        while list.is_empty()
            && let Some(frame) = frames.pop()
        {
            self.nested(|| self.step(frame, &mut frames, list))?;
        }
        generator.0.replace(frames);
        self.span.set(span);
        Ok(())
    }

    /// Runs one step of a frame, and pushes the frame back if it has more to do.
    fn step(&self, frame: Frame<'a>, frames: &mut Vec<Frame<'a>>, list: &'a List<'a>) -> Result<'a, ()> {
        match frame {
            Frame::Statements([], _) => {}
            Frame::Statements([first, later @ ..], scope) => {
                frames.push(Frame::Statements(later, scope));
                self.enter(first, scope, frames)?;
            }
            Frame::Loop(mut state) => match (state.repetition, self.next_iteration(&mut state)?) {
                (repetition, Some(scope)) => {
                    frames.extend([Frame::Loop(state), Frame::Statements(&repetition.body, scope)])
                }
                (repetition, None) => frames.push(Frame::Statements(&repetition.otherwise, state.scope)),
            },
            Frame::Items(mut cursor) => {
                frames.extend(self.advance(&mut cursor)?.map(|item| list.push(item)).map(|()| Frame::Items(cursor)));
            }
            Frame::Clauses(mut clauses) => {
                frames.extend(
                    self.next_entry(&mut clauses)?.map(|(_, item)| list.push(item)).map(|()| Frame::Clauses(clauses)),
                );
            }
        }
        Ok(())
    }

    fn enter(&self, statement: &'a Statement, scope: &'a Scope<'a>, frames: &mut Vec<Frame<'a>>) -> Result<'a, ()> {
        let innermost_loop = |frames: &[Frame]| frames.iter().rposition(|frame| matches!(frame, Frame::Loop(_)));
        match statement {
            Statement::Block(body) => frames.push(Frame::Statements(body, self.block(scope))),
            Statement::If(branches, otherwise) => {
                frames.push(Frame::Statements(self.branch(branches, otherwise, scope)?, scope))
            }
            Statement::Loop(repetition) => frames.push(Frame::Loop(self.start_loop(repetition, scope)?)),
            Statement::Evaluate(Expr { kind: Kind::Yield(argument), .. })
                if let Argument::Spread(items) = &**argument =>
            {
                frames.push(Frame::Items(self.cursor(self.evaluate(items, scope)?)?));
            }
            // No labelled jump can leave this statement, because a labelled statement runs to its end at once.
            _ => match self.statement(statement, scope)? {
                Flow::Next => {}
                Flow::Break(_) => frames.truncate(innermost_loop(frames).unwrap_or_default()),
                Flow::Continue(_) => frames.truncate(innermost_loop(frames).map_or(0, |position| position + 1)),
                Flow::Return(_) => frames.clear(),
            },
        }
        Ok(())
    }

    /// The first collection is evaluated at once, as in Python.
    pub(super) fn clauses(&self, comprehension: &'a Comprehension, outer: &'a Scope<'a>) -> Result<'a, Clauses<'a>> {
        let first = comprehension
            .clauses
            .first()
            .map(|clause| self.cursor(self.operand(&clause.items, &clause.items, outer)?));
        Ok(Clauses { comprehension, scope: self.block(outer), cursors: Vec::from_iter(first.transpose()?) })
    }

    /// The next key and value of a comprehension.
    pub(super) fn next_entry(&self, clauses: &mut Clauses<'a>) -> Result<'a, Option<(Value<'a>, Value<'a>)>> {
        let Clauses { comprehension, scope, cursors } = clauses;
        while let Some((clause, cursor)) =
            comprehension.clauses.get(cursors.len().wrapping_sub(1)).zip(cursors.last_mut())
        {
            let Some(item) = self.advance(cursor)? else {
                cursors.pop();
                continue;
            };
            self.assign(&clause.binding, item, scope)?;
            if !clause.conditions.iter().try_fold(true, |holds, test| Ok(holds && self.holds(test, scope)?))? {
                continue;
            }
            let Some(inner) = comprehension.clauses.get(cursors.len()) else {
                let key = comprehension.key.as_ref().map(|key| self.key(self.evaluate(key, scope)?)).transpose()?;
                return Ok(Some((key.into(), self.evaluate(&comprehension.value, scope)?)));
            };
            cursors.push(self.cursor(self.operand(&inner.items, &inner.items, scope)?)?);
        }
        Ok(None)
    }
}

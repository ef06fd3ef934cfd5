//! Carries Terraform's sensitive marks from block to block, since a `for_each` that has one is refused.

use super::names::Names;
use super::{Expansion, Key, ONCE, Repetition};
use crate::config::{Address, Body, Expr, VariableType};
use crate::eval::Sensitivity;

impl Expansion<'_> {
    /// Of a reference to the whole block. `child` is the call, if the block calls a module whose inside is known.
    pub(super) fn block_marks(
        &mut self,
        frame: usize,
        repetitions: &[Repetition],
        (address, body): (&Address, &Body),
        child: Option<usize>,
    ) -> Sensitivity {
        let call = self.frames.get(frame).map_or(0, |frame| frame.call);
        let fields = self.binding(call, address, body).map(|binding| &binding.fields);
        let fields = fields.filter(|fields| fields.iter().any(|field| field.is_sensitive));
        let instance = |key: &Key| match address {
            Address::Variable(_) | Address::Output(_) if body.flag("sensitive") => Some(Sensitivity::Whole),
            Address::Variable(name) => self.passed_marks(frame, name, body),
            Address::Resource(_) => Some(Sensitivity::Instance(fields?.clone())),
            Address::Module(_) => {
                let inner = self.frames.get(*self.frames.get(frame)?.children.get(&child?)?.get(key)?)?;
                let outputs = inner.marks.iter().filter(|(address, _)| matches!(address, Address::Output(_)));
                Some(Sensitivity::of_members(outputs.map(|(it, marks)| (it.name().into(), marks.clone()))))
            }
            _ => Some(self.marks_of(body.value("value")?, frame, &ONCE, &Sensitivity::None)),
        };
        match repetitions {
            [(Key::None, _)] => instance(&Key::None).unwrap_or_default(),
            _ => Sensitivity::of_members(repetitions.iter().filter_map(|(key, _)| Some((key.text()?, instance(key)?)))),
        }
    }

    /// Of a block's `for_each`.
    pub(super) fn collection_marks(&self, body: &Body, frame: usize) -> Sensitivity {
        body.value("for_each").map(|it| self.marks_of(it, frame, &ONCE, &Sensitivity::None)).unwrap_or_default()
    }

    /// The paths of the arguments that read a marked value in this instance, which may not hold for the others.
    pub(super) fn marked_arguments(
        &self,
        body: &Body,
        frame: usize,
        repetition: &Repetition,
        collection: &Sensitivity,
    ) -> Vec<String> {
        let (each, mut paths) =
            (repetition.0.text().map(|key| collection.member(&key)).unwrap_or_default(), Vec::new());
        body.walk_arguments(&mut vec!["resource"], &mut Vec::new(), &mut Vec::new(), &mut |names, expr, bound| {
            let is_marked = expr.reference(bound).is_some() && self.marks_of(expr, frame, repetition, &each).is_whole();
            paths.extend(is_marked.then(|| names.join(".")));
        });
        paths
    }

    /// `each` has the marks of `each.value`.
    fn marks_of(&self, expr: &Expr, frame: usize, repetition: &Repetition, each: &Sensitivity) -> Sensitivity {
        let names = self.frames.get(frame).map(|frame| Names { expansion: self, frame, repetition, each });
        names.map(|names| self.given.evaluator.sensitivity(expr, &names)).unwrap_or_default()
    }

    /// Of what the module's caller gives a variable.
    fn passed_marks(&self, frame: usize, name: &str, variable: &Body) -> Option<Sensitivity> {
        let frame = self.frames.get(frame)?;
        let ((outer, repetition), argument) = (frame.caller.as_ref()?, self.passed.get(&frame.call)?.get(name)?);
        let marks = self.marks_of(argument, *outer, repetition, &frame.each_marks);
        let is_set = matches!(variable.value("type").map(VariableType::read), Some(VariableType::Set(_)));
        Some(if is_set { marks.as_set() } else { marks })
    }
}

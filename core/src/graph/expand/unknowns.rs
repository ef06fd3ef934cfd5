//! Tells a `count` that no plan can know from one that is only unknown here, as for want of a variable's value.

use std::collections::BTreeSet;

use super::{Expansion, Frame, Key, ONCE, Repetition};
use crate::config::{Address, Attribute, Body, Expr, ExprKind, Mode, Reference, Step};
use crate::eval::Value;
use crate::graph::build::output_name;
use crate::schema::Presence;
use crate::source::{Code, Diagnostic};

/// No more expressions are followed for one `count`.
const MOST_FOLLOWED: usize = 64;

/// Their providers work them out while they plan.
const PLANNED: [&str; 2] = ["domain_validation_options", "tags_all"];

/// An expression, and where it is evaluated.
type Use<'a> = (&'a Expr, usize, Repetition);

impl<'a> Expansion<'a> {
    /// A warning, since Terraform accepts it once the resource is in the state.
    pub(super) fn known_only_at_apply(&self, frame: usize, argument: &Attribute) -> Option<Diagnostic> {
        let (mut pending, mut seen) = (Vec::new(), BTreeSet::new());
        let mut computed = self.follow(&argument.value, frame, &ONCE, &mut pending)?;
        while let Some((expr, frame, repetition)) = pending.pop() {
            if seen.insert((std::ptr::from_ref(expr), frame)) {
                (seen.len() <= MOST_FOLLOWED).then_some(())?;
                computed = computed.or(self.follow(expr, frame, &repetition, &mut pending)?);
            }
        }
        let message = format!("This {} depends on {}, which only an apply can know.", argument.name, computed?);
        let remedy = "Terraform refuses to plan it until that resource exists. Make it from variables or arguments, \
                      or apply the resource first with -target.";
        Some(Diagnostic::warning(Code::InstancesUnknownUntilApply, argument.value.span, message, remedy))
    }

    /// Gives a computed attribute that it reads, if any. `None` if it is also unknown for some other reason.
    fn follow(&self, expr: &Expr, at: usize, each: &Repetition, pending: &mut Vec<Use<'a>>) -> Option<Option<String>> {
        let (frame, mut computed, mut is_explained) = (self.frames.get(at)?, None, true);
        expr.walk(&mut Vec::new(), &mut |inner, bound| match (inner.reference(bound), &inner.kind) {
            (Some(_), _) if self.evaluate(inner, at, each).is_ok_and(|value| value.is_known()) => {}
            (Some(Reference::Declared(address, steps)), _) => match self.origin(frame, at, &address, steps, pending) {
                Some(found) => computed = computed.take().or(found),
                None => is_explained = false,
            },
            (Some(_), _) => is_explained = false,
            // As in `for subnet in aws_subnet.all : subnet.id`.
            (None, ExprKind::Name(root, steps)) => {
                let is_id = matches!(steps.as_slice(), [Step::Attribute(name)] if name == "id" || name == "arn");
                let reads_resource =
                    |it: &Expr| matches!(it.reference(bound), Some(Reference::Declared(Address::Resource(_), [])));
                if computed.is_none() && is_id && expr.contains(reads_resource) {
                    computed = steps.first().and_then(Step::as_key).map(|name| format!("{root}.{name}"));
                }
            }
            (None, ExprKind::Call(call)) => {
                is_explained &= !call.name.contains("file") && !call.name.contains("provider::")
            }
            _ => {}
        });
        is_explained.then_some(computed)
    }

    /// As [`Self::follow`], for one reference. The expression that gives it its value goes to `pending`.
    fn origin(
        &self,
        frame: &Frame<'a>,
        at: usize,
        address: &Address,
        steps: &[Step],
        pending: &mut Vec<Use<'a>>,
    ) -> Option<Option<String>> {
        let value = frame.values.get(address);
        pending.push(match address {
            _ if value.is_some_and(Value::is_known) => return Some(None),
            Address::Resource(resource) if resource.mode == Mode::Managed && !value?.is_unknown() => {
                let Some(name) = attribute(steps) else { return Some(None) };
                let body = self.body(frame.call, address)?;
                let binding = self.schemas.get(&frame.call).and_then(|schemas| schemas.resource(resource, body));
                let field = binding.and_then(|binding| binding.fields.get(name));
                let is_computed =
                    matches!(name, "id" | "arn") || field.is_some_and(|it| it.presence == Presence::ReadOnly);
                return (is_computed && !body.sets(name) && !PLANNED.contains(&name))
                    .then(|| Some(format!("{address}.{name}")));
            }
            Address::Local(_) => (self.body(frame.call, address)?.value("value")?, at, ONCE),
            Address::Variable(name) => {
                let (outer, repetition) = frame.caller.clone()?;
                (*self.passed.get(&frame.call)?.get(name.as_str())?, outer, repetition)
            }
            Address::Module(_) => {
                let child = self.child(frame.call, address)?;
                let key =
                    steps.first().filter(|it| matches!(it, Step::Index(_))).map_or(Some(Key::None), Key::of_step)?;
                let output = self.body(child, &Address::Output(output_name(steps)?.to_owned()))?;
                (output.value("value")?, *frame.children.get(&child)?.get(&key)?, ONCE)
            }
            _ => return None,
        });
        Some(None)
    }

    fn body(&self, call: usize, address: &Address) -> Option<&'a Body> {
        Some(self.outline.declared.get(self.outline.calls.get(call)?.nodes.get(address)?)?.2)
    }
}

/// Of a resource, after the key of its instance.
fn attribute(steps: &[Step]) -> Option<&str> {
    match steps {
        [Step::Splat(each), ..] => attribute(each),
        _ => steps.iter().take(2).find_map(Step::as_attribute),
    }
}

//! The value that a reference to a block gives.

use std::collections::BTreeSet;

use super::environment::Environment;
use super::frames::{FrameId, Site};
use super::reporter::Reporter;
use crate::config::{Address, Body, Expr, ExprKind, Reference, Step};
use crate::eval::{self, Assignments, EvalError, MappingKind, SequenceKind, Type, Value};
use crate::instances::key::Key;
use crate::instances::outline::{Calls, Declared};
use crate::source::Code;

pub struct BlockValues<'a> {
    assignments: &'a Assignments,
    /// The names of all attributes that some expression reads. No other argument of a resource is worth evaluating.
    read_attributes: BTreeSet<&'a str>,
}

impl<'a> BlockValues<'a> {
    pub fn new(calls: &Calls<'a>, assignments: &'a Assignments) -> Self {
        Self { assignments, read_attributes: read_attributes(calls) }
    }

    /// The value of the whole block in one frame, where it has these instances.
    pub fn of_block(
        &self,
        environment: &Environment<'_>,
        reporter: &mut Reporter<'_>,
        block: &Declared<'_>,
        sites: &[Site],
    ) -> Value {
        let mut value = |site: &Site| self.of_instance(environment, reporter, block, site);
        match sites {
            [site @ Site { key: Key::Unknown, .. }] => Value::call("instances", [value(site)]),
            [site @ Site { key: Key::None, .. }] => value(site),
            _ if block.body.sets("count") => Value::sequence(SequenceKind::Tuple, sites.iter().map(value)),
            _ if block.body.sets("for_each") => {
                let entries = sites.iter().filter_map(|site| Some((site.key.name()?.clone(), value(site))));
                Value::mapping(MappingKind::Object, entries)
            }
            // The block has `enabled = false`.
            _ => Value::Null,
        }
    }

    fn of_instance(
        &self,
        environment: &Environment<'_>,
        reporter: &mut Reporter<'_>,
        block: &Declared<'_>,
        site: &Site,
    ) -> Value {
        let child = environment.call(site.frame).child(&block.address);
        if let Some(inner) = child.and_then(|child| environment.frames.child(site.frame, child, &site.key)) {
            let values = environment.frames[inner].values.iter();
            let outputs = values.filter(|(address, _)| matches!(address, Address::Output(_)));
            let entries = outputs.map(|(output, value)| (output.name().into(), value.clone()));
            return Value::mapping(MappingKind::Object, entries);
        }
        match (&block.address, block.body.value("value")) {
            (Address::Variable(name), _) => self.of_variable(environment, reporter, site.frame, name, block.body),
            (Address::Resource(_) | Address::Module(_), _) => self.of_resource(environment, block, site),
            (_, Some(expr)) => checked_value(environment, reporter, expr, site),
            (_, None) => Value::Unknown,
        }
    }

    fn of_variable(
        &self,
        environment: &Environment<'_>,
        reporter: &mut Reporter<'_>,
        frame: FrameId,
        name: &str,
        body: &Body,
    ) -> Value {
        let argument = environment.call(frame).arguments.get(name).copied();
        let frame = &environment.frames[frame];
        let given = match &frame.caller {
            Some(caller) => argument.map(|expr| checked_value(environment, reporter, expr, caller)),
            None => self.assignments.get(name, body, environment.evaluator),
        };
        let given = given.or_else(|| (!body.sets("default")).then(|| Value::named(&format!("var.{name}"))));
        eval::variable_value(body, given.clone(), environment.evaluator).unwrap_or_else(|error| {
            if let (EvalError::Invalid(reason), Some(place)) = (error, argument.or(body.value("type"))) {
                let subject = format!("value for var.{name}");
                reporter.invalid(Code::InvalidVariableValue, frame, place.span, &subject, &reason);
            }
            Value::call("invalid", given)
        })
    }

    /// A provider keeps each argument that it is given, converted to the schema's type. All other attributes of a
    /// resource are unknown, and so are all outputs of a remote module.
    fn of_resource(&self, environment: &Environment<'_>, block: &Declared<'_>, site: &Site) -> Value {
        let Declared { call, address, body } = block;
        let binding = environment.binding(*call, address, body);
        let arguments = body.attributes().filter(|argument| self.read_attributes.contains(argument.name.as_str()));
        let known = arguments.filter_map(|argument| {
            let binding = binding?;
            let field = binding.fields.get(&argument.name).filter(|field| !field.is_write_only)?;
            let value = environment.evaluate(&argument.value, site).ok().filter(|value| !value.is_null())?;
            environment.evaluator.spend(value.weight()).ok()?;
            // The library's types for `terraform_data` are narrower than Terraform's.
            let is_built_in = binding.module.is_empty();
            let wanted = if is_built_in { Type::Any } else { Type::of_field(&field.value)? };
            Some((argument.name.as_str().into(), wanted.convert(&value).ok()?))
        });
        Value::instance(&format!("{}{address}{}", environment.frames[site.frame].prefix, site.key), known)
    }
}

/// Evaluates an expression that Terraform is certain to evaluate, and reports its failure.
fn checked_value(environment: &Environment<'_>, reporter: &mut Reporter<'_>, expr: &Expr, site: &Site) -> Value {
    environment.evaluate(expr, site).unwrap_or_else(|error| {
        if let EvalError::Invalid(reason) = error
            && site.key != Key::Unknown
        {
            reporter.invalid(Code::InvalidValue, &environment.frames[site.frame], expr.span, "value", &reason);
        }
        environment.evaluate_leniently(expr, site)
    })
}

fn read_attributes<'a>(calls: &Calls<'a>) -> BTreeSet<&'a str> {
    fn add<'a>(steps: &'a [Step], names: &mut BTreeSet<&'a str>) {
        for step in steps {
            if let Step::Splat(each) = step { add(each, names) } else { names.extend(step.as_key()) }
        }
    }
    let (mut names, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let modules = calls.iter().map(|call| call.module).filter(|module| seen.insert(&module.folder));
    for declaration in modules.flat_map(|module| &module.config.declarations) {
        declaration.walk(&mut |expr, _| match (expr.reference(&[]), &expr.kind) {
            (Some(Reference::Declared(Address::Variable(_) | Address::Local(_), steps)), _) => add(steps, &mut names),
            // A loop's variable looks like a resource type, so the first step may be an attribute too.
            (_, ExprKind::Name(_, steps) | ExprKind::Traversal(_, steps)) => add(steps, &mut names),
            _ => {}
        });
    }
    names
}

//! Evaluates `count`, `for_each` and `enabled`, within the limits on the number of instances.

use super::environment::Environment;
use super::frames::{FrameId, Site};
use super::reporter::Reporter;
use super::{marks, unknowns};
use crate::config::{Attribute, Body};
use crate::eval::{self, EvalError, SequenceKind, Value, invalid};
use crate::instances::key::Key;
use crate::source::{Code, Diagnostic, limits};

pub struct Repeater {
    /// Whether to warn of a `count` or `for_each` that only an apply can know.
    warns_of_unknown: bool,
    /// The number of instances that may still be made.
    instances_left: usize,
    /// The number of nodes in all instances of modules after each module's first.
    repeated_nodes: usize,
}

impl Repeater {
    pub fn new(warns_of_unknown: bool) -> Self {
        Self { warns_of_unknown, instances_left: limits::INSTANCES, repeated_nodes: 0 }
    }

    /// The instances of a block in one frame. If they cannot be found, one with an unknown key stands for them.
    ///
    /// `inner_nodes` is the number of nodes that are repeated with the block, if it calls a module.
    pub fn sites(
        &mut self,
        environment: &Environment<'_>,
        reporter: &mut Reporter<'_>,
        frame: FrameId,
        body: &Body,
        inner_nodes: usize,
    ) -> Vec<Site> {
        let enabled = body.blocks("lifecycle").find_map(|lifecycle| lifecycle.body.attribute("enabled"));
        let Some(argument) = body.attribute("count").or(body.attribute("for_each")).or(enabled) else {
            return vec![frame.site()];
        };
        let value = environment.evaluate(&argument.value, &frame.site());
        let is_sensitive = marks::of_for_each(environment, body, frame).is_whole();
        if is_sensitive {
            let message = "Terraform will refuse this for_each: its value is sensitive, or made from one that is.";
            let remedy = "Every plan shows the keys. If they are not secret, wrap the value in nonsensitive().";
            reporter.diagnostics.push(Diagnostic::error(Code::SensitiveForEach, argument.value.span, message, remedy));
        }
        let sites = value.clone().and_then(|value| match argument.name.as_str() {
            _ if is_sensitive => Err(EvalError::Unknown),
            // One instance too many is enough to show that the limit is exceeded.
            "count" => Ok(counted_sites(frame, value.to_count()?.min(self.instances_left + 1))),
            "enabled" => Ok(if value.to_bool()? { vec![frame.site()] } else { Vec::new() }),
            // In `test ? [] : var.names`, Terraform converts the empty tuple to a set.
            _ if !reporter.is_typed() && value.items().is_ok_and(<[_]>::is_empty) => Ok(Vec::new()),
            _ => keyed_sites(frame, &value),
        });
        match sites {
            Ok(sites) => match self.reserve(argument, sites.len(), inner_nodes) {
                Ok(()) => return sites,
                Err(warning) => reporter.diagnostics.push(warning),
            },
            Err(EvalError::Invalid(reason)) => {
                let code = match argument.name.as_str() {
                    "count" => Code::InvalidCount,
                    "for_each" => Code::InvalidForEach,
                    _ => Code::InvalidValue,
                };
                reporter.invalid(code, &environment.frames[frame], argument.value.span, &argument.name, &reason);
            }
            Err(EvalError::Unknown) if is_sensitive || !self.warns_of_unknown => {}
            Err(EvalError::Unknown) => reporter.diagnostics.extend(unknowns::warning(environment, frame, argument)),
        }
        let value = value.unwrap_or_else(|_| environment.evaluate_leniently(&argument.value, &frame.site()));
        vec![Site { frame, key: Key::Unknown, each: Value::call("each", [value]) }]
    }

    /// Counts new instances against the limits, or gives a warning if they do not fit.
    fn reserve(&mut self, argument: &Attribute, instances: usize, inner_nodes: usize) -> Result<(), Diagnostic> {
        let repeated = instances.saturating_sub(1).saturating_mul(inner_nodes).saturating_add(self.repeated_nodes);
        let limit = if instances > self.instances_left {
            limits::INSTANCES.to_string()
        } else if repeated > limits::REPEATED_NODES {
            format!("{} nodes inside modules", limits::REPEATED_NODES)
        } else {
            self.instances_left -= instances;
            self.repeated_nodes = repeated;
            return Ok(());
        };
        let message = format!("This {} makes too many instances: expansion stops at {limit}.", argument.name);
        let remedy = "The number of its instances is shown as unknown.";
        Err(Diagnostic::warning(Code::TooManyInstances, argument.value.span, message, remedy))
    }
}

fn counted_sites(frame: FrameId, count: usize) -> Vec<Site> {
    (0..count).map(|index| Site { frame, key: Key::Index(index), each: Value::Unknown }).collect()
}

fn keyed_sites(frame: FrameId, collection: &Value) -> eval::Result<Vec<Site>> {
    if !matches!(collection, Value::Mapping(..) | Value::Sequence(SequenceKind::Set, _)) {
        return collection.is_not("a map or a set of strings");
    }
    let site = |(key, each): (Value, Value)| match key {
        Value::Text(name) => Ok(Site { frame, key: Key::Name(name), each }),
        Value::Unknown | Value::Pending(_) => Err(EvalError::Unknown),
        _ => invalid("the set must hold only strings"),
    };
    collection.pairs()?.into_iter().map(site).collect()
}

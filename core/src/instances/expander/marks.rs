//! Carries Terraform's sensitive marks from block to block. Terraform refuses a `for_each` that is marked.

use super::environment::Environment;
use super::frames::{FrameId, Site};
use crate::config::{Address, Body, VariableType};
use crate::eval::Sensitivity;
use crate::instances::key::Key;
use crate::instances::outline::Declared;

/// The marks of a reference to the whole block in one frame, where it has these instances.
pub fn of_block(environment: &Environment<'_>, block: &Declared<'_>, sites: &[Site]) -> Sensitivity {
    let Declared { call, address, body } = block;
    let fields = environment.binding(*call, address, body).map(|binding| &binding.fields);
    let fields = fields.filter(|fields| fields.iter().any(|field| field.is_sensitive));
    let of_instance = |site: &Site| match address {
        Address::Variable(_) | Address::Output(_) if body.flag("sensitive") => Some(Sensitivity::Whole),
        Address::Variable(name) => of_passed_value(environment, site.frame, name, body),
        Address::Resource(_) => Some(Sensitivity::Instance(fields?.clone())),
        Address::Module(_) => of_outputs(environment, address, site),
        _ => Some(environment.marks(body.value("value")?, site, &Sensitivity::None)),
    };
    match sites {
        [site @ Site { key: Key::None, .. }] => of_instance(site).unwrap_or(Sensitivity::None),
        _ => Sensitivity::of_members(sites.iter().filter_map(|site| Some((site.key.text()?, of_instance(site)?)))),
    }
}

pub fn of_for_each(environment: &Environment<'_>, body: &Body, frame: FrameId) -> Sensitivity {
    let for_each = body.value("for_each");
    for_each.map_or(Sensitivity::None, |expr| environment.marks(expr, &frame.site(), &Sensitivity::None))
}

/// The marks of `each.value` in the instance with this key, given the marks of the `for_each`.
pub fn of_each_value(for_each: &Sensitivity, key: &Key) -> Sensitivity {
    key.text().map_or(Sensitivity::None, |key| for_each.member(&key))
}

/// The paths of the arguments that read a marked value in this instance. Other instances may have other paths.
pub fn marked_paths(environment: &Environment<'_>, body: &Body, site: &Site, for_each: &Sensitivity) -> Vec<String> {
    let (each_marks, mut paths) = (of_each_value(for_each, &site.key), Vec::new());
    body.walk_arguments(&mut vec!["resource"], &mut Vec::new(), &mut Vec::new(), &mut |names, expr, bound| {
        if expr.reference(bound).is_some() && environment.marks(expr, site, &each_marks).is_whole() {
            paths.push(names.join("."));
        }
    });
    paths
}

/// The marks of the outputs of one instance of a module, if its content is known.
fn of_outputs(environment: &Environment<'_>, module: &Address, site: &Site) -> Option<Sensitivity> {
    let inner = environment.frames.child(site.frame, environment.call(site.frame).child(module)?, &site.key)?;
    let outputs = environment.frames[inner].marks.iter().filter(|(address, _)| matches!(address, Address::Output(_)));
    Some(Sensitivity::of_members(outputs.map(|(output, marks)| (output.name().into(), marks.clone()))))
}

/// The marks of the value that the module's caller passes to a variable.
fn of_passed_value(environment: &Environment<'_>, frame: FrameId, name: &str, variable: &Body) -> Option<Sensitivity> {
    let (argument, frame) = (environment.call(frame).arguments.get(name)?, &environment.frames[frame]);
    let marks = environment.marks(argument, frame.caller.as_ref()?, &frame.each_marks);
    let is_set = matches!(variable.value("type").map(VariableType::read), Some(VariableType::Set(_)));
    Some(if is_set { marks.as_set() } else { marks })
}

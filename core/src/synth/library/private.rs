//! The private fields of generated classes, such as `_tags`, which aspects in TypeScript test, read and set.
//!
//! A class keeps each argument in such a field. Python's classes are only proxies for TypeScript's, and have none.

use super::{arguments, naming};
use crate::schema::naming::property;
use crate::schema::{Field, Fields, Property, Type};
use crate::synth::machine::{Machine, NodeKind, Result, Value};

/// What a private field holds.
pub enum PrivateField<'a> {
    /// The value of this property, as it was set.
    Input(&'a str),
    /// The object that the getter of this property gives.
    Reference(&'a str),
}

/// The property that setting this field sets.
pub fn set_property<'a>(
    m: &Machine<'a>,
    owner: Value<'a>,
    schema: Option<&'a Fields>,
    name: &'a str,
) -> Result<'a, Option<&'a str>> {
    match content(m, owner, schema, name)? {
        Some(PrivateField::Input(property)) => Ok(Some(property)),
        Some(PrivateField::Reference(_)) => Err(m.unsupported(format!("a new object in the place of {name}"))),
        None => Ok(None),
    }
}

pub fn content<'a>(
    m: &Machine<'a>,
    owner: Value<'a>,
    schema: Option<&'a Fields>,
    name: &'a str,
) -> Result<'a, Option<PrivateField<'a>>> {
    let stem = name.strip_prefix('_').filter(|stem| !m.is_python() && naming::may_be_generated(stem));
    let Some(stem) = stem else { return Ok(None) };
    // The field has the plain name, also where the getter's is changed.
    let getter = m.keep(property(stem));
    let getter = if getter.eq_ignore_ascii_case(stem) { stem } else { getter };
    if let Some(field) = schema.and_then(|schema| naming::field(m, schema, getter)) {
        let is_provider = owner.as_node().is_some_and(|node| node.kind == NodeKind::Provider);
        let reference = (has_object(field) && !is_provider).then_some(PrivateField::Reference(getter));
        return Ok(reference.or(field.is_settable_in_code().then_some(PrivateField::Input(getter))));
    }
    let is_likely = schema.is_none() && owner.as_node().is_none_or(|node| arguments::takes(m, node, getter));
    let is_set = arguments::inputs(m, owner, false)?.get(getter).is_some();
    Ok((is_likely || is_set).then_some(PrivateField::Input(getter)))
}

/// Whether the class keeps an object that stands for the field, and not the field's value.
fn has_object(field: &Field) -> bool {
    let is_computed_collection = field.property == Property::ReadOnly
        && match &field.value {
            Type::List(element) | Type::Set(element) => !matches!(**element, Type::String | Type::Number),
            other => matches!(other, Type::Map(_)),
        };
    field.property != Property::Untyped && (field.is_single || field.value.holds_objects() || is_computed_collection)
}

/// `hasOwnProperty`. A constructor sets the field of every argument, given or not.
pub fn has_private_field<'a>(m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Result<'a, bool> {
    let Some(binding) = owner.as_node().and_then(|node| node.binding()) else { return Ok(false) };
    Ok(content(m, owner, binding.fields, name)?.is_some())
}

//! Stores a binding's arguments, and converts their names in code to Terraform's names.

use super::construct;
use super::interop::{fields, mapped, new_struct, object};
use super::merge::is_plain_table;
use super::naming::{self, derived_name, field};
use super::requirement::may_have_more;
use crate::schema::{Field, Fields, Form, GIVE_SCHEMA, Property, Type, is_map_name};
use crate::source::{Code, Diagnostic, closest};
use crate::synth::machine::{
    Attribute, Bindings, DynamicPlace, Machine, Node, Outcome, Result, Table, TableKind, Token, TokenKind, Value,
    is_unresolved, typescript_name,
};

/// Whether a construct has an argument of this name. Without a schema, a subclass's own fields cannot be told apart
/// from arguments.
pub fn takes<'a>(m: &Machine<'a>, node: &Node<'a>, name: &str) -> bool {
    let is_subclass = node.object.as_object().is_some_and(|object| object.class.syntax.is_some());
    node.binding().is_some_and(|binding| match binding.fields {
        Some(fields) => field(m, fields, name).is_some_and(Field::is_settable_in_code),
        None => {
            node.inputs.get(name).is_some()
                || !is_subclass && naming::may_be_generated(name) && naming::accessor(name).is_none()
        }
    })
}

pub fn set_all<'a>(m: &Machine<'a>, node: &Node<'a>, options: &Table<'a>) -> Result<'a, ()> {
    let Some(binding) = node.binding() else { return Ok(()) };
    node.inputs.is_literal.set(options.is_literal.get());
    options.fields().into_iter().try_for_each(|(name, value)| set(m, node.inputs, binding.fields, name, value))
}

/// A binding copies a single block when it is set, and keeps everything else as it is given.
pub fn set<'a>(
    m: &Machine<'a>,
    inputs: &Table<'a>,
    fields: Option<&'a Fields>,
    name: &'a str,
    value: Value<'a>,
) -> Result<'a, ()> {
    let single =
        fields.and_then(|fields| field(m, fields, name)).filter(|field| is_single(field) && is_struct(m, value));
    let kept = single.map(|field| m.nested(|| copied(m, value, Some(&field.fields)))).transpose()?;
    m.extend(inputs, [(name.into(), kept.map_or(value, Value::from))]);
    Ok(())
}

/// What `nameInput` gives. For a single block, that is a copy.
pub fn input<'a>(m: &Machine<'a>, inputs: &Table<'a>, schema: Option<&'a Fields>, name: &str) -> Outcome<'a> {
    let value = inputs.field(name);
    let single =
        schema.and_then(|schema| field(m, schema, name)).filter(|field| is_single(field) && is_struct(m, value));
    single.map_or(Ok(value), |field| copied(m, value, Some(&field.fields)).map(Value::from))
}

fn copied<'a>(m: &Machine<'a>, given: Value<'a>, schema: Option<&'a Fields>) -> Result<'a, &'a Table<'a>> {
    let copy = new_struct(m);
    copy.is_literal.set(m.is_python() || is_literal(given));
    fields(m, given)?
        .into_iter()
        .try_for_each(|(key, value)| set(m, copy, schema, typescript_name(m, key), value))
        .map(|()| copy)
}

fn is_single(field: &Field) -> bool {
    field.is_one_object() && field.property != Property::Untyped
}

fn is_struct<'a>(m: &Machine<'a>, value: Value<'a>) -> bool {
    is_plain_table(value) && !is_unresolved(m, value)
}

fn is_literal(value: Value<'_>) -> bool {
    value.as_table().is_some_and(|table| table.is_literal.get())
}

/// The arguments of a provider or a resource, by Terraform's names. One that has no binding has no arguments.
pub fn written<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let Some(binding) = node.binding() else { return Ok(object(m, [])) };
    let writer =
        Writer { m, type_name: binding.type_name, bindings: binding.bindings, is_checked: true, is_copied: true };
    writer.block(node.inputs.into(), binding.fields)
}

#[derive(Clone, Copy)]
struct Writer<'m, 'a> {
    m: &'m Machine<'a>,
    type_name: &'a str,
    bindings: Bindings<'a>,
    /// The compiler or Python would have refused a key that the program's bindings lack.
    is_checked: bool,
    /// The block is not inside a list, so [`set`] has copied it.
    is_copied: bool,
}

impl<'a> Writer<'_, 'a> {
    fn block(mut self, given: Value<'a>, schema: Option<&'a Fields>) -> Outcome<'a> {
        let m = self.m;
        let is_python_struct = given.as_table().is_some_and(|table| table.kind == TableKind::Struct);
        self.is_checked = is_python_struct || self.is_checked && is_literal(given);
        let mut arguments = Vec::new();
        for (key, value) in fields(m, given)?.into_iter().filter(|(_, value)| !value.is_undefined()) {
            m.spend(schema.map_or(0, |schema| schema.iter().len()))?;
            match schema.map(|schema| field(m, schema, key).filter(|field| field.is_settable_in_code())) {
                Some(Some(field)) if field.property == Property::Untyped => {
                    arguments.push((field.name.as_str(), value))
                }
                Some(Some(field)) => {
                    // Python makes a struct of a dictionary that is given for one, but only in a call.
                    let is_converted =
                        is_python_struct && is_single(field) && is_struct(m, value) && !is_literal(value);
                    let value = if is_converted { copied(m, value, Some(&field.fields))?.into() } else { value };
                    arguments.push((&field.name, m.nested(|| self.argument(value, &field.value, field))?));
                }
                Some(None) if self.is_left_out(key, schema) => m.warn(
                    Code::IgnoredProperty,
                    format!(
                        "\"{key}\" is not a property of {}, so the library leaves it out. The result leaves it out too.",
                        self.type_name
                    ),
                    format!("If your version of the provider has this property, {GIVE_SCHEMA}."),
                ),
                unknown => {
                    let name = m.keep(derived_name(key));
                    if unknown.is_some() {
                        let message = format!(
                            "{} has no \"{key}\" in the loaded schema. It is carried over as {name}.",
                            self.type_name
                        );
                        m.warn(
                            Code::PropertyNotInSchema,
                            message,
                            format!("It may belong to another version of the provider. To check against your version, {GIVE_SCHEMA}."),
                        );
                    }
                    arguments.push((name, m.nested(|| self.guessed(value, name, is_python_struct))?));
                }
            }
        }
        let nulls = schema.into_iter().flat_map(Fields::iter).filter(|field| field.is_null_by_default);
        Ok(object(m, nulls.map(|field| (field.name.as_str(), Value::Null)).chain(arguments)))
    }

    /// Whether the project's bindings also lack a key that the schema lacks. In doubt, the key is kept: Terraform
    /// refuses an extra argument, but it would plan to unset a missing one.
    fn is_left_out(self, key: &str, schema: Option<&'a Fields>) -> bool {
        // Nothing checks the keys of a dictionary in Python.
        let is_misspelled = || {
            let names = schema.into_iter().flat_map(Fields::iter).map(|field| field.name.as_str());
            self.m.is_python() && closest(&derived_name(key), names).is_some()
        };
        key.contains('_') || !self.is_checked && (!may_have_more(self.m, self.bindings) || is_misspelled())
    }

    /// This follows the value's shape, because another version of the provider may have a list where the schema has one
    /// block.
    fn argument(self, value: Value<'a>, wanted: &Type, field: &'a Field) -> Outcome<'a> {
        let (m, inner) = (self.m, Self { is_copied: false, ..self });
        match (wanted, value) {
            (_, Value::Token(token)) if field.form == Form::Block && !is_single(field) => Ok(as_block(m, token)),
            _ if !wanted.holds_objects() || is_unresolved(m, value) => Ok(value),
            (Type::List(element) | Type::Set(element), Value::List(_)) => {
                mapped(m, value, &|item| inner.argument(item, element, field))
            }
            (Type::Object, Value::List(_)) => {
                mapped(m, value, &|item| m.nested(|| inner.argument(item, wanted, field)))
            }
            _ if !is_plain_table(value) => Ok(value),
            (Type::Map(element), _) => {
                let entries =
                    fields(m, value)?.into_iter().map(|(key, item)| Ok((key, inner.argument(item, element, field)?)));
                Ok(object(m, entries.collect::<Result<Vec<_>>>()?))
            }
            _ => {
                let block = self.block(value, Some(&field.fields))?;
                let has_values = fields(m, block)?.iter().any(|(_, value)| !value.is_undefined());
                // A copy that has keys and no values counts as not set. Python's structs never send such keys.
                let is_unset = self.is_copied && !m.is_python() && !has_values && !fields(m, value)?.is_empty();
                Ok(if is_unset { Value::Undefined } else { block })
            }
        }
    }

    /// A block's keys are renamed and a map's are not. Without a schema, this guesses from the value which of the two
    /// it is.
    fn guessed(self, value: Value<'a>, name: &str, is_in_python_struct: bool) -> Outcome<'a> {
        let m = self.m;
        let as_struct = |item| if is_struct(m, item) { m.nested(|| self.block(item, None)) } else { Ok(item) };
        match value {
            Value::Token(token) => return Ok(as_block(m, token)),
            Value::Table(table) if table.kind == TableKind::Struct => return as_struct(value),
            _ if !is_struct(m, value) => return mapped(m, value, &as_struct),
            _ => {}
        }
        let entries = fields(m, value)?;
        let is_property = |key: &str| key.starts_with(char::is_lowercase) && key.chars().all(char::is_alphanumeric);
        let ends_with = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        let is_surely_map = is_in_python_struct
            || ends_with(&["tags", "labels", "annotations"])
            || !entries.iter().all(|(key, _)| is_property(key));
        let has_only_texts =
            entries.iter().all(|(_, item)| matches!(item, Value::Text(_) | Value::Token(_) | Value::Undefined));
        // A value that becomes a map in HCL must keep its keys, because Terraform would not reject renamed ones.
        let is_flat = entries.iter().all(|(_, item)| !matches!(item, Value::List(_) | Value::Table(_)));
        let is_map =
            is_surely_map || is_flat && is_map_name(name) || has_only_texts && ends_with(&["data", "environment"]);
        if !is_surely_map && entries.iter().any(|(key, _)| key.contains(char::is_uppercase)) {
            let guess =
                if is_map { "a map, whose keys stay as they are" } else { "a block, whose keys are snake-cased" };
            let message = format!("\"{name}\" of {} is assumed to be {guess}.", self.type_name);
            let warning = Diagnostic::warning(
                Code::GuessedFromCode,
                m.span.get(),
                message,
                format!("To be sure, {GIVE_SCHEMA}."),
            );
            // JSON spells a map and a block alike, so Terraform would take a map whose keys have changed.
            m.report(if is_map { warning } else { warning.fatal_for_json() });
        }
        let inner = |(key, item): (&'a str, Value<'a>)| Ok((key, m.nested(|| self.guessed(item, key, true))?));
        if is_map {
            Ok(object(m, entries.into_iter().map(inner).collect::<Result<Vec<_>>>()?))
        } else {
            as_struct(value)
        }
    }
}

fn as_block<'a>(m: &Machine<'a>, token: &'a Token<'a>) -> Value<'a> {
    match token.kind {
        TokenKind::Dynamic { iterator, content, .. } => {
            TokenKind::Dynamic { iterator, content, place: DynamicPlace::Argument }.token(m)
        }
        _ => token.into(),
    }
}

/// Moves each argument that an iterator fills under `dynamic`. The library does not look into lists for them.
pub fn with_dynamic_blocks<'a>(m: &Machine<'a>, arguments: Value<'a>) -> Outcome<'a> {
    let (mut plain, mut dynamic) = (Vec::new(), Vec::new());
    for (name, value) in fields(m, arguments)? {
        match value {
            Value::Token(&Token {
                kind: TokenKind::Dynamic { iterator, content, place: DynamicPlace::Argument },
                ..
            }) => {
                dynamic.push((name, TokenKind::Dynamic { iterator, content, place: DynamicPlace::Block }.token(m)));
            }
            Value::Table(_) if is_struct(m, value) => plain.push((name, m.nested(|| with_dynamic_blocks(m, value))?)),
            _ => plain.push((name, value)),
        }
    }
    plain.extend((!dynamic.is_empty()).then(|| ("dynamic", object(m, dynamic))));
    Ok(object(m, plain))
}

pub fn as_attribute(value: Value<'_>) -> Option<Attribute<'_>> {
    if let Value::Token(&Token { kind: TokenKind::Attribute(attribute), .. }) = value { Some(attribute) } else { None }
}

/// The arguments that have been set on a resource, or on one of its single blocks. `makes` adds a block that is not set
/// yet.
pub fn inputs<'a>(m: &Machine<'a>, owner: Value<'a>, makes: bool) -> Result<'a, &'a Table<'a>> {
    let Some(block) = as_attribute(owner) else { return Ok(construct::node_of(m, owner)?.inputs) };
    let outer = m.nested(|| inputs(m, block.parent, makes))?;
    let own = outer.field(block.property).as_table().unwrap_or_else(|| new_struct(m));
    // The library makes an item of a list anew on each `get`, so what is set on one is lost.
    if makes && outer.field(block.property).as_list().is_none() && !block.is_in_set {
        outer.set(block.property, own);
    }
    Ok(own)
}

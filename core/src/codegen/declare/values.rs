//! Variables, local values and outputs.

use std::sync::LazyLock;

use super::constructor::NewConstruct;
use crate::cdk::surface::{self, stops_snake_casing, survives_snake_casing};
use crate::codegen::body::{Bodies, Overrides, Site, untyped};
use crate::codegen::express::{Context, Expressions};
use crate::codegen::program::{Property, StatementKind, Symbol, Value, Variable};
use crate::codegen::symbols::Getters;
use crate::config::language::Reading;
use crate::config::{Attribute, Body, Entry, Expr, ExprKind};
use crate::json::spelling;
use crate::schema::{Field, Fields, Presence, Type};
use crate::source::{CommentLine, Comments};

static VARIABLE_FIELDS: LazyLock<Fields> = LazyLock::new(|| {
    optional_fields(&[
        ("type", Type::String),
        ("description", Type::String),
        ("sensitive", Type::Bool),
        ("nullable", Type::Bool),
    ])
});

/// `depends_on` and `precondition` are left to overrides. The library writes the first in a form that Terraform cannot
/// read, and drops the second.
static OUTPUT_FIELDS: LazyLock<Fields> =
    LazyLock::new(|| optional_fields(&[("description", Type::String), ("sensitive", Type::Bool)]));

fn optional_fields(fields: &[(&str, Type)]) -> Fields {
    fields.iter().map(|(name, value)| Field::new(name, value.clone(), Presence::Optional)).collect()
}

/// A variable without its validations.
pub fn variable(expressions: Expressions<'_>, body: &Body) -> NewConstruct {
    let (mut bodies, site) = (Bodies::new(expressions), Site::library(&["variable"], ""));
    let mut properties = Vec::new();
    for (name, group) in &body.groups() {
        properties.extend(match (*name, group.attribute) {
            ("validation", _) => None,
            ("default", Some(default)) => Some(default_property(&mut bodies.expressions, default)),
            _ => bodies.property(name, group, VARIABLE_FIELDS.get(name), &site),
        });
    }
    NewConstruct {
        class: Symbol::library("TerraformVariable"),
        argument: Some(Value::properties(properties)),
        overrides: bodies.overrides,
        getters: Some(Getters::Variable),
    }
}

/// A validation reads its own variable, so it is added after the variable exists.
pub fn add_validations(expressions: Expressions<'_>, variable: Variable, body: &Body) {
    let mut bodies = Bodies::new(expressions);
    for (position, block) in body.blocks("validation").enumerate() {
        let site = Site::library(&["variable", "validation"], &format!("validation.{position}."));
        let (properties, comments) = bodies.with_comments(&block.comments, |bodies| {
            bodies.properties(&block.body, surface::condition_fields(), &site, &[])
        });
        let call = Value::Variable(variable).call("addValidation", [Value::properties(properties)]);
        bodies.expressions.emitter.push(StatementKind::Run(call), Comments { blank_line_before: false, ..comments });
    }
    bodies.apply_overrides(&Value::Variable(variable));
}

pub fn local(mut expressions: Expressions<'_>, body: &Body) -> NewConstruct {
    NewConstruct {
        class: Symbol::library("TerraformLocal"),
        argument: body.value("value").map(|value| expressions.value(value, &Type::Any, Context::Json)),
        overrides: Overrides::default(),
        getters: Some(Getters::Local),
    }
}

pub fn output(expressions: Expressions<'_>, body: &Body) -> NewConstruct {
    let (mut bodies, site) = (Bodies::new(expressions), Site::library(&["output"], ""));
    let mut properties = Vec::new();
    for (name, group) in &body.groups() {
        properties.extend(match (*name, group.attribute) {
            ("value", Some(value)) => Some(value_property(&mut bodies.expressions, value)),
            _ => bodies.property(name, group, OUTPUT_FIELDS.get(name), &site),
        });
    }
    NewConstruct {
        class: Symbol::library("TerraformOutput"),
        argument: Some(Value::properties(properties)),
        overrides: bodies.overrides,
        getters: None,
    }
}

/// The library searches an output's value. It throws on `null`, and takes an object with the key `fqn` for a construct.
fn value_property(expressions: &mut Expressions<'_>, attribute: &Attribute) -> Property {
    let needs_token = |expr: &Expr| expr.is_null() || expr.entry("fqn").is_some();
    let (value, comments) = untyped::argument(expressions, attribute, Reading::Value);
    let value = match value {
        Value::Null => Value::null_token(),
        Value::List(_) | Value::Map(_) if any_plain_part(&attribute.value, &needs_token) => value.into_any_token(),
        _ => value,
    };
    Property::new("value", value, comments)
}

/// The library snake-cases the keys of a default, and throws on a `null` in it. It leaves a token alone.
fn default_property(expressions: &mut Expressions<'_>, default: &Attribute) -> Property {
    let (value, mut comments) = untyped::argument(expressions, default, Reading::Literal);
    let value = match value {
        Value::Null => Value::null_token(),
        _ if default_needs_token(&spelling::literal(&default.value, Reading::Literal)) => {
            comments.above.push(CommentLine::Text("As a token, it keeps its keys and nulls.".to_owned()));
            value.into_any_token()
        }
        _ => value,
    };
    Property::new("default", value, comments)
}

fn default_needs_token(literal: &Expr) -> bool {
    let entry_needs_token = |entry: &Entry| {
        entry.key.as_text().is_none_or(|key| {
            !stops_snake_casing(key) && (!survives_snake_casing(key) || default_needs_token(&entry.value))
        })
    };
    match &literal.kind {
        ExprKind::Null => true,
        ExprKind::Tuple(elements) => elements.iter().any(|element| default_needs_token(&element.value)),
        ExprKind::Object(entries) => entries.iter().any(entry_needs_token),
        _ => false,
    }
}

/// Whether `test` holds for a part of the expression that stays plain data in code.
fn any_plain_part(expr: &Expr, test: &impl Fn(&Expr) -> bool) -> bool {
    test(expr)
        || expr.as_elements().into_iter().flatten().any(|element| any_plain_part(&element.value, test))
        || expr.as_entries().into_iter().flatten().any(|entry| any_plain_part(&entry.value, test))
}

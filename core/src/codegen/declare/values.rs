//! Variables, local values and outputs.

use super::typed::Site;
use crate::cdk::surface::{self, stops_snake_casing, survives_snake_casing};
use crate::codegen::express::Context;
use crate::codegen::generator::Generator;
use crate::codegen::program::{Property, Symbol, Value};
use crate::config::language::Reading;
use crate::config::{Address, Declaration, Expr, ExprKind};
use crate::json::spelling;
use crate::schema::{Field, Fields, Presence, Type};
use crate::source::{CommentLine, Comments};

impl<'a> Generator<'a> {
    pub(super) fn variable(&mut self, address: &'a Address, declaration: &Declaration) {
        let fields = optional_fields([
            ("type", Type::String),
            ("description", Type::String),
            ("sensitive", Type::Bool),
            ("nullable", Type::Bool),
        ]);
        let site = Site::library(&["variable"], "");
        let mut properties = Vec::new();
        for (name, group) in declaration.body.groups().iter().filter(|(name, _)| **name != "validation") {
            properties.extend(match group.attribute.filter(|_| *name == "default") {
                Some(default) => {
                    let (value, mut comments) = self.untyped_argument(default, Reading::Literal);
                    Some(Property::new(
                        name,
                        protect_default(&spelling::literal(&default.value, Reading::Literal), value, &mut comments),
                        comments,
                    ))
                }
                None => self.property(name, group, fields.get(name), &site),
            });
        }
        let variable =
            self.construct(address, Symbol::library("TerraformVariable"), Some(Value::properties(properties)));

        // A validation reads its own variable, so it is added afterwards.
        let condition = surface::conditions("validation", "TerraformVariableValidationConfig");
        for block in declaration.body.blocks("validation") {
            let site = Site::library(&["variable", "validation"], "");
            let (properties, mut comments) =
                self.with_comments(&block.comments, |this| this.properties(&block.body, &condition.fields, &site, &[]));
            comments.blank_line_before = false;
            self.call_on(Value::Variable(variable), "addValidation", [Value::properties(properties)], comments);
        }
    }

    pub(super) fn local(&mut self, address: &'a Address, declaration: &Declaration) {
        let value = declaration.body.value("value").map(|value| self.value(value, &Type::Any, Context::Json));
        self.construct(address, Symbol::library("TerraformLocal"), value);
    }

    pub(super) fn output(&mut self, address: &'a Address, declaration: &Declaration) {
        let fields = optional_fields([("description", Type::String), ("sensitive", Type::Bool)]);
        let site = Site::library(&["output"], "");
        let mut properties = Vec::new();
        // `dependsOn` and `precondition` are overrides: the library writes the first as no Terraform reads it, and drops the second.
        for (name, group) in &declaration.body.groups() {
            properties.extend(match group.attribute.filter(|_| *name == "value") {
                Some(attribute) => {
                    let (value, comments) =
                        self.with_comments(&attribute.comments, |this| this.output_value(&attribute.value));
                    Some(Property::new(name, value, comments))
                }
                None => self.property(name, group, fields.get(name), &site),
            });
        }
        self.construct(address, Symbol::library("TerraformOutput"), Some(Value::properties(properties)));
    }

    /// The library looks through an output's value. It throws on `null`, and takes an object with a key `fqn` for a construct.
    fn output_value(&mut self, expr: &Expr) -> Value {
        match self.value(expr, &Type::Any, Context::Json) {
            Value::Null => Value::null_token(),
            value @ (Value::List(_) | Value::Map(_))
                if holds_literal(expr, &|inner| inner.is_null() || inner.entry("fqn").is_some()) =>
            {
                Value::library("Token", "asAny", [value])
            }
            value => value,
        }
    }
}

fn optional_fields<const COUNT: usize>(fields: [(&str, Type); COUNT]) -> Fields {
    fields.into_iter().map(|(name, value)| Field::new(name, value, Presence::Optional)).collect()
}

/// The library snake-cases the keys of a default and throws on `null` in it, but leaves a token alone.
fn protect_default(literal: &Expr, value: Value, comments: &mut Comments) -> Value {
    match value {
        Value::Null => Value::null_token(),
        _ if is_mangled(literal) => {
            comments.above.push(CommentLine::Text("As a token, it keeps its keys and nulls.".to_owned()));
            Value::library("Token", "asAny", [value])
        }
        _ => value,
    }
}

fn is_mangled(literal: &Expr) -> bool {
    match &literal.kind {
        ExprKind::Null => true,
        ExprKind::Tuple(elements) => elements.iter().any(|element| is_mangled(&element.value)),
        ExprKind::Object(entries) => entries.iter().any(|entry| {
            let key = entry.key.as_text().unwrap_or_default();
            !stops_snake_casing(key) && (!survives_snake_casing(key) || is_mangled(&entry.value))
        }),
        _ => false,
    }
}

/// Whether `test` holds for a part of the expression that stays plain data in code.
fn holds_literal(expr: &Expr, test: &impl Fn(&Expr) -> bool) -> bool {
    test(expr)
        || expr.as_elements().into_iter().flatten().any(|element| holds_literal(&element.value, test))
        || expr.as_entries().into_iter().flatten().any(|entry| holds_literal(&entry.value, test))
}

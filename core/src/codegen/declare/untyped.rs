//! Bodies as plain data in the shape of Terraform's JSON: for overrides, and the content of dynamic blocks.

use crate::codegen::express::Context;
use crate::codegen::generator::Generator;
use crate::codegen::program::{Element, Entry, Text, Value};
use crate::codegen::scope::Meaning;
use crate::config::language::{self, Reading};
use crate::config::{Attribute, Block, Body, Dynamic, Expr, Group};
use crate::json::spelling;
use crate::schema::{Field, Fields, Type};
use crate::source::Comments;

type Commented = (Value, Comments);

impl Generator<'_> {
    pub(super) fn untyped_body(&mut self, body: &Body, place: &[&str], fields: Option<&Fields>) -> Value {
        let mut entries = Vec::new();
        let (mut dynamics, mut dynamics_at) = (Vec::new(), None);
        for (name, group) in body.groups() {
            let field = fields.and_then(|fields| fields.get(name));
            entries.extend(
                self.untyped(name, &group, place, field).map(|(value, comments)| Entry::new(name, value, comments)),
            );
            if let Some((value, comments)) = self.untyped_dynamics(&group.dynamics, place, field) {
                dynamics_at.get_or_insert((entries.len(), comments.blank_line_before));
                dynamics.push(Entry::new(name, value, comments));
            }
        }
        if let Some((position, blank_line_before)) = dynamics_at {
            entries.insert(
                position,
                Entry::new("dynamic", Value::Map(dynamics), Comments { blank_line_before, ..Comments::default() }),
            );
        }
        entries.shrink_to_fit();
        Value::Map(entries)
    }

    /// The argument or the written blocks of a group.
    pub(super) fn untyped(
        &mut self,
        name: &str,
        group: &Group<'_>,
        place: &[&str],
        field: Option<&Field>,
    ) -> Option<Commented> {
        match group.attribute {
            Some(attribute) => Some(self.untyped_argument(attribute, language::reading(place, name))),
            None => self.untyped_blocks(&group.blocks, place, field),
        }
    }

    pub(super) fn untyped_argument(&mut self, attribute: &Attribute, reading: Reading) -> Commented {
        self.with_comments(&attribute.comments, |this| this.spelled(&attribute.value, reading))
    }

    pub(super) fn spelled(&mut self, expr: &Expr, reading: Reading) -> Value {
        if reading == Reading::Value {
            return self.value(expr, &Type::Any, Context::Json);
        }
        if let (Reading::Dependency, Some(elements), Some(_)) = (reading, expr.as_elements(), &self.interface) {
            let address = |element: &crate::config::Element| Element {
                comments: element.comments.clone(),
                value: Value::Text(self.address(&element.value)),
            };
            return Value::List(elements.iter().map(address).collect());
        }
        match self.value(&spelling::literal(expr, reading), &Type::Any, Context::Literal) {
            Value::Text(text) => Value::Text(Text { indentable: reading == Reading::Type, ..text }),
            other => other,
        }
    }

    pub(super) fn untyped_blocks(
        &mut self,
        blocks: &[&Block],
        place: &[&str],
        field: Option<&Field>,
    ) -> Option<Commented> {
        let keyword = blocks.first()?.keyword.as_str();
        let inner = [place, &[keyword]].concat();
        let block = |block: &&Block| {
            let (body, comments) = self.with_comments(&block.comments, |this| {
                this.untyped_body(&block.body, &inner, field.map(|field| &field.fields))
            });
            (block.labels.iter().rfold(body, |body, label| Value::map([(label.as_str(), body)])), comments)
        };
        one_or_many(blocks.iter().map(block).collect(), spelling::is_lone_object(place, keyword, field))
    }

    pub(super) fn untyped_dynamics(
        &mut self,
        dynamics: &[Dynamic<'_>],
        place: &[&str],
        field: Option<&Field>,
    ) -> Option<Commented> {
        let dynamic = |dynamic: &Dynamic<'_>| {
            self.with_comments(&dynamic.block.comments, |this| this.untyped_dynamic(dynamic, place, field))
        };
        one_or_many(dynamics.iter().map(dynamic).collect(), true)
    }

    fn untyped_dynamic(&mut self, dynamic: &Dynamic<'_>, place: &[&str], field: Option<&Field>) -> Value {
        let place = [place, &["dynamic"]].concat();
        let entry = |name: &str, (value, comments): Commented| Entry::new(name, value, comments);
        let mut entries = vec![entry("for_each", self.untyped_argument(dynamic.for_each, Reading::Value))];
        let mark = self.scope.bind(dynamic.iterator, Meaning::Dynamic);
        for attribute in dynamic.block.body.attributes().filter(|attribute| attribute.name != "for_each") {
            entries.push(entry(
                &attribute.name,
                self.untyped_argument(attribute, language::reading(&place, &attribute.name)),
            ));
        }
        let content = self.untyped_blocks(&[dynamic.content], &place, field);
        entries.extend(
            content
                .map(|(value, comments)| entry("content", (value, Comments { blank_line_before: false, ..comments }))),
        );
        self.scope.unbind(mark);
        Value::Map(entries)
    }
}

fn one_or_many(mut blocks: Vec<Commented>, is_lone_object: bool) -> Option<Commented> {
    if blocks.len() == 1 && is_lone_object {
        return blocks.pop();
    }
    let comments = Comments { blank_line_before: blocks.first()?.1.blank_line_before, ..Comments::default() };
    let element =
        |(value, comments): Commented| Element { comments: Comments { blank_line_before: false, ..comments }, value };
    Some((Value::List(blocks.into_iter().map(element).collect()), comments))
}

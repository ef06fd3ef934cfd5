//! Lowers bodies to plain data in the shape of Terraform's JSON, for overrides and the content of dynamic blocks.
//!
//! `place` always has the keywords of the blocks around the body.

use crate::codegen::express::{Context, Expressions, Meaning};
use crate::codegen::program::{Element, Entry, Text, Value};
use crate::config::language::{self, Reading};
use crate::config::{self, Attribute, Block, Body, Dynamic, Expr, Group};
use crate::json::spelling;
use crate::schema::{Field, Fields, Type};
use crate::source::Comments;

type Commented = (Value, Comments);

pub fn body(expressions: &mut Expressions<'_>, body: &Body, place: &[&str], fields: Option<&Fields>) -> Value {
    let groups = body.groups();
    let mut entries = Vec::with_capacity(groups.len());
    // All dynamic blocks go under one key, which stands where the first of them was.
    let (mut dynamic_entries, mut first_dynamic) = (Vec::new(), None);
    for (name, items) in groups {
        let field = fields.and_then(|fields| fields.get(name));
        entries.extend(group(expressions, name, &items, place, field).map(|written| entry(name, written)));
        if let Some((value, comments)) = dynamics(expressions, &items.dynamics, place, field) {
            first_dynamic.get_or_insert((entries.len(), spacing_of(&comments)));
            dynamic_entries.push(Entry::new(name, value, comments));
        }
    }
    if let Some((position, comments)) = first_dynamic {
        entries.insert(position, Entry::new("dynamic", Value::Map(dynamic_entries), comments));
    }
    Value::Map(entries)
}

/// The argument or the static blocks of a group. `None` if the group has only dynamic blocks.
pub fn group(
    expressions: &mut Expressions<'_>,
    name: &str,
    group: &Group<'_>,
    place: &[&str],
    field: Option<&Field>,
) -> Option<Commented> {
    match group.attribute {
        Some(attribute) => Some(argument(expressions, attribute, language::reading(place, name))),
        None => blocks(expressions, &group.blocks, place, field),
    }
}

pub fn argument(expressions: &mut Expressions<'_>, attribute: &Attribute, reading: Reading) -> Commented {
    expressions.with_comments(&attribute.comments, |expressions| value(expressions, &attribute.value, reading))
}

/// An expression as JSON must spell it, given the way in which Terraform reads it.
pub fn value(expressions: &mut Expressions<'_>, expr: &Expr, reading: Reading) -> Value {
    match (reading, expr.as_elements()) {
        (Reading::Value, _) => expressions.value(expr, &Type::Any, Context::Json),
        (Reading::Dependency, Some(elements)) if expressions.symbols.is_in_class() => {
            let address = |element: &config::Element| Element {
                comments: element.comments.clone(),
                value: Value::Text(expressions.hcl().address(&element.value)),
            };
            Value::List(elements.iter().map(address).collect())
        }
        _ => match expressions.value(&spelling::literal(expr, reading), &Type::Any, Context::Literal) {
            Value::Text(text) => Value::Text(Text { indentable: reading == Reading::Type, ..text }),
            other => other,
        },
    }
}

/// Blocks that have the same keyword. `None` if there are none.
pub(super) fn blocks(
    expressions: &mut Expressions<'_>,
    blocks: &[&Block],
    place: &[&str],
    field: Option<&Field>,
) -> Option<Commented> {
    let keyword = blocks.first()?.keyword.as_str();
    let (inner_place, fields) = ([place, &[keyword]].concat(), field.map(|field| &field.fields));
    let lower = |block: &&Block| {
        let (value, comments) = expressions
            .with_comments(&block.comments, |expressions| body(expressions, &block.body, &inner_place, fields));
        (block.labels.iter().rfold(value, |value, label| Value::map([(label.as_str(), value)])), comments)
    };
    one_or_many(blocks.iter().map(lower).collect(), spelling::is_lone_object(place, keyword, field))
}

/// Dynamic blocks that have the same label. `None` if there are none.
pub(super) fn dynamics(
    expressions: &mut Expressions<'_>,
    dynamics: &[Dynamic<'_>],
    place: &[&str],
    field: Option<&Field>,
) -> Option<Commented> {
    let lower = |each: &Dynamic<'_>| {
        expressions.with_comments(&each.block.comments, |expressions| dynamic(expressions, each, place, field))
    };
    one_or_many(dynamics.iter().map(lower).collect(), true)
}

fn dynamic(expressions: &mut Expressions<'_>, dynamic: &Dynamic<'_>, place: &[&str], field: Option<&Field>) -> Value {
    let place = [place, &["dynamic"]].concat();
    let mut entries = vec![entry("for_each", argument(expressions, dynamic.for_each, Reading::Value))];
    let mark = expressions.scope.bind(dynamic.iterator, Meaning::Dynamic);
    for attribute in dynamic.block.body.attributes().filter(|attribute| attribute.name != "for_each") {
        let reading = language::reading(&place, &attribute.name);
        entries.push(entry(&attribute.name, argument(expressions, attribute, reading)));
    }
    if let Some((content, comments)) = blocks(expressions, &[dynamic.content], &place, field) {
        entries.push(Entry::new("content", content, Comments { blank_line_before: false, ..comments }));
    }
    expressions.scope.unbind(mark);
    Value::Map(entries)
}

fn entry(name: &str, (value, comments): Commented) -> Entry {
    Entry::new(name, value, comments)
}

fn one_or_many(mut blocks: Vec<Commented>, is_lone_object: bool) -> Option<Commented> {
    if blocks.len() == 1 && is_lone_object {
        return blocks.pop();
    }
    let spacing = spacing_of(&blocks.first()?.1);
    let elements = blocks.into_iter().map(|(value, comments)| Element::of_block(value, comments));
    Some((Value::List(elements.collect()), spacing))
}

/// Only the empty line before an item. A list of blocks takes that line from its first block.
pub(super) fn spacing_of(comments: &Comments) -> Comments {
    Comments { blank_line_before: comments.blank_line_before, ..Comments::default() }
}

//! Lowers bodies to typed properties. What a struct cannot take becomes an override at its path.

use std::borrow::Borrow;
use std::collections::BTreeSet;

use super::overrides::Overrides;
use super::site::Site;
use super::untyped;
use crate::cdk::surface::{stops_snake_casing, survives_snake_casing};
use crate::codegen::express::{Context, Expressions, Meaning};
use crate::codegen::program::{Element, Package, Property, Value};
use crate::config::language::{self, Reading};
use crate::config::{Attribute, Block, Body, Dynamic, Entry, Expr, ExprKind, Group, Part};
use crate::json::spelling;
use crate::schema::{self, Field, Fields, Form, Type, as_body, naming};
use crate::source::Comments;

/// Lowers the bodies of one construct, and collects its overrides.
pub struct Bodies<'a> {
    pub expressions: Expressions<'a>,
    pub overrides: Overrides,
}

impl<'a> Bodies<'a> {
    pub fn new(expressions: Expressions<'a>) -> Self {
        Self { expressions, overrides: Overrides::default() }
    }

    /// As [`Expressions::with_comments`].
    pub fn with_comments<T>(&mut self, comments: &Comments, lower: impl FnOnce(&mut Self) -> T) -> (T, Comments) {
        let outer = self.expressions.emitter.swap_comments(comments.clone());
        let lowered = lower(self);
        (lowered, self.expressions.emitter.swap_comments(outer))
    }

    /// Applies the overrides that have been collected so far.
    pub fn apply_overrides(&mut self, construct: &Value) {
        std::mem::take(&mut self.overrides).apply(construct, self.expressions.emitter);
    }

    /// The properties for everything in `body`, apart from the names in `except`.
    pub fn properties(&mut self, body: &Body, fields: &Fields, site: &Site<'_>, except: &[&str]) -> Vec<Property> {
        let groups = body.groups();
        let mut properties = Vec::with_capacity(groups.len());
        for (name, group) in groups.iter().filter(|(name, _)| !except.contains(name)) {
            properties.extend(self.property(name, group, fields.get(name), site));
        }
        properties.extend(self.placeholders(body, fields, site, except));
        properties
    }

    /// Placeholders for the required properties that the body does not set, as in a partial backend configuration.
    pub fn placeholders(&mut self, body: &Body, fields: &Fields, site: &Site<'_>, except: &[&str]) -> Vec<Property> {
        let is_missing =
            |field: &&Field| is_required(field) && !body.sets(&field.name) && !except.contains(&field.name.as_str());
        let mut properties = Vec::new();
        for field in fields.iter().filter(is_missing) {
            properties.push(placeholder(field, site));
            self.overrides.delete(site.path_of(&field.name));
        }
        properties
    }

    /// The property for everything in a body that sets one name. It is `None` if overrides alone set the name.
    pub fn property(
        &mut self,
        name: &str,
        group: &Group<'_>,
        field: Option<&Field>,
        site: &Site<'_>,
    ) -> Option<Property> {
        let is_usable =
            |field: &&Field| field.is_settable_in_code() && (!site.is_snake_cased || survives_snake_casing(name));
        let typed = match (field.filter(is_usable), group.attribute, group.dynamics.as_slice()) {
            (None, ..) => None,
            (Some(field), Some(attribute), _) if restates_default(attribute, field) => return None,
            (Some(field), _, [dynamic]) if group.blocks.is_empty() && suits_iterator(dynamic, field, site) => {
                return Some(self.dynamic_block(dynamic, field, site));
            }
            (Some(field), Some(attribute), _) => self.argument(attribute, field, site),
            (Some(field), None, _) => self.blocks(&group.blocks, field, site),
        };
        if typed.is_none() {
            self.override_written(name, group, field, site);
        }
        if let Some((value, comments)) = untyped::dynamics(&mut self.expressions, &group.dynamics, &site.place, field) {
            self.overrides.set(format!("{}dynamic.{name}", site.path), value, comments);
        }
        typed.or_else(|| field.filter(|field| is_required(field)).map(|field| placeholder(field, site)))
    }

    /// Sets everything in a group with overrides.
    pub fn override_group(&mut self, name: &str, group: &Group<'_>, site: &Site<'_>) {
        // Without a field, there is no property.
        self.property(name, group, None, site);
    }

    /// Sets the argument or the static blocks of a group with an override.
    fn override_written(&mut self, name: &str, group: &Group<'_>, field: Option<&Field>, site: &Site<'_>) {
        let (path, has_placeholder) = (site.path_of(name), field.is_some_and(is_required));
        match untyped::group(&mut self.expressions, name, group, &site.place, field) {
            // The library would merge a plain object into the placeholder.
            Some((value @ Value::Map(_), comments)) if has_placeholder => {
                self.overrides.set(path, value.into_any_token(), comments);
            }
            Some((value, comments)) => self.overrides.set(path, value, comments),
            None if has_placeholder => self.overrides.delete(path),
            None => {}
        }
    }

    fn argument(&mut self, attribute: &Attribute, field: &Field, site: &Site<'_>) -> Option<Property> {
        if field.form == Form::Block {
            return None;
        }
        let (expr, reading) = (&attribute.value, language::reading(&site.place, &attribute.name));
        let (value, comments) = self.with_comments(&attribute.comments, |this| match reading {
            Reading::Value => this.typed_value(expr, field, site, Context::Json),
            Reading::Literal => this.typed_value(&spelling::literal(expr, reading), field, site, Context::Literal),
            _ => Some(untyped::value(&mut this.expressions, expr, reading)),
        });
        Some(field_property(field, value?, comments))
    }

    fn typed_value(&mut self, expr: &Expr, field: &Field, site: &Site<'_>, context: Context) -> Option<Value> {
        if field.property == schema::Property::Untyped {
            return Some(self.expressions.value(expr, &Type::Any, context));
        }
        if field.value == Type::Object {
            // A struct's type does not accept a token.
            return Some(self.object(&unique_body(expr)?, field, None, site));
        }
        if field.value.is_sequence_of_objects()
            && let Some(bodies) = unique_bodies(expr)
        {
            return Some(self.objects(bodies.into_iter(), field, site));
        }
        let loses_keys = site.is_snake_cased
            && !stops_snake_casing(&field.name)
            && matches!(field.value, Type::Map(_))
            && !has_plain_keys(expr);
        // The library's own boolean properties do not accept a token.
        let refuses_token =
            site.package == Package::Library && field.value == Type::Bool && !matches!(expr.kind, ExprKind::Bool(_));
        (!loses_keys && !refuses_token).then(|| self.expressions.value(expr, &field.value, context))
    }

    fn blocks(&mut self, blocks: &[&Block], field: &Field, site: &Site<'_>) -> Option<Property> {
        if field.form != Form::Block || blocks.iter().any(|block| !block.labels.is_empty()) {
            return None;
        }
        let (value, comments) = match blocks {
            _ if field.property == schema::Property::Untyped => {
                untyped::blocks(&mut self.expressions, blocks, &site.place, Some(field))?
            }
            [only] if field.is_one_object() => {
                self.with_comments(&only.comments, |this| this.object(&only.body, field, None, site))
            }
            [first, ..] if !field.is_one_object() && field.value.is_sequence_of_objects() => {
                let bodies = blocks.iter().map(|block| (&block.body, &block.comments));
                (self.objects(bodies, field, site), untyped::spacing_of(&first.comments))
            }
            _ => return None,
        };
        Some(field_property(field, value, comments))
    }

    fn objects<'b>(
        &mut self,
        bodies: impl Iterator<Item = (impl Borrow<Body>, &'b Comments)>,
        field: &Field,
        site: &Site<'_>,
    ) -> Value {
        let elements = bodies.enumerate().map(|(position, (body, comments))| {
            let (value, comments) =
                self.with_comments(comments, |this| this.object(body.borrow(), field, Some(position), site));
            Element::of_block(value, comments)
        });
        Value::List(elements.collect())
    }

    /// The struct for `field`, which is a field of the struct at `outer`.
    fn object(&mut self, body: &Body, field: &Field, position: Option<usize>, outer: &Site<'_>) -> Value {
        let site = outer.enter(field, position);
        Value::structure(site.class(field), self.properties(body, &field.fields, &site, &[]))
    }

    /// Lowers a dynamic block to a call of an iterator's `dynamic` method.
    fn dynamic_block(&mut self, dynamic: &Dynamic<'_>, field: &Field, site: &Site<'_>) -> Property {
        let (value, comments) = self.expressions.with_comments(&dynamic.block.comments, |expressions| {
            for attribute in dynamic.block.body.attributes() {
                expressions.emitter.defer_comments(&attribute.comments);
            }
            expressions.emitter.defer_comments(&dynamic.content.comments);
            let candidates = expressions.scope.iterator_candidates(dynamic.iterator);
            let iterator = expressions.declare_iterator(&dynamic.for_each.value, candidates);
            let mark = expressions.scope.bind(dynamic.iterator, Meaning::Each(iterator));
            let place = [site.place.as_slice(), &["dynamic", "content"]].concat();
            let content = untyped::body(expressions, &dynamic.content.body, &place, Some(&field.fields));
            expressions.scope.unbind(mark);
            Value::Variable(iterator).call("dynamic", [content])
        });
        field_property(field, value, comments)
    }
}

fn field_property(field: &Field, value: Value, comments: Comments) -> Property {
    Property::new(naming::property(&field.name), value, comments)
}

fn is_required(field: &Field) -> bool {
    field.property == schema::Property::Required
}

/// Whether the argument is a `null` that changes nothing, and has no comment to keep.
fn restates_default(attribute: &Attribute, field: &Field) -> bool {
    field.is_null_by_default && attribute.value.is_null() && !attribute.comments.has_text()
}

/// The library's dynamic block works only for a list of blocks, and always calls its iterator `each`.
fn suits_iterator(dynamic: &Dynamic<'_>, field: &Field, site: &Site<'_>) -> bool {
    let is_list = field.form == Form::Block && !field.is_one_object() && field.property != schema::Property::Untyped;
    let content = &dynamic.content.body;
    let hides_each = || dynamic.iterator != "each" && (content.reads("each") || binds_each(content));
    site.takes_dynamic && is_list && !dynamic.block.body.sets("labels") && !hides_each()
}

/// An object as a body, if its keys are literal names and none of them is repeated.
pub fn unique_body(object: &Expr) -> Option<Body> {
    let mut names = BTreeSet::new();
    let mut is_new_name = |key| language::is_identifier(key) && names.insert(key);
    let is_unique = object.as_entries()?.iter().all(|entry| entry.key.as_text().is_some_and(&mut is_new_name));
    if is_unique { as_body(object) } else { None }
}

/// The elements of a list with their comments, if each is a [`unique_body`].
fn unique_bodies(list: &Expr) -> Option<Vec<(Body, &Comments)>> {
    list.as_elements()?.iter().map(|element| Some((unique_body(&element.value)?, &element.comments))).collect()
}

/// Whether a map keeps its keys when the library snake-cases them. A map token is encoded in a key, so it does not.
fn has_plain_keys(expr: &Expr) -> bool {
    let is_plain = |entry: &Entry| {
        entry.key.as_text().is_some_and(survives_snake_casing)
            && !matches!(entry.value.kind, ExprKind::Object(_) | ExprKind::Tuple(_) | ExprKind::Null)
    };
    expr.as_entries().is_some_and(|entries| entries.iter().all(is_plain))
}

/// Whether a loop or dynamic block in the body gives the name `each` another meaning.
fn binds_each(body: &Body) -> bool {
    let in_template = |part: &Part| matches!(part, Part::For { head, .. } if head.names().any(|name| name == "each"));
    let mut found = false;
    body.walk(&mut vec!["resource"], &mut Vec::new(), &mut |expr, bound| {
        found |=
            bound.contains(&"each") || matches!(&expr.kind, ExprKind::Template(parts) if parts.iter().any(in_template));
    });
    found
}

/// A required property needs some value, even if an override replaces or removes it.
fn placeholder(field: &Field, site: &Site<'_>) -> Property {
    field_property(field, empty_value(field, site), overridden_note())
}

/// The comment beside a placeholder.
pub fn overridden_note() -> Comments {
    Comments { beside: Some("overridden below".to_owned()), ..Comments::default() }
}

fn empty_value(field: &Field, site: &Site<'_>) -> Value {
    match field.value {
        _ if field.is_one_object() => {
            let site = site.enter(field, None);
            let required = field.fields.iter().filter(|inner| is_required(inner));
            let property = |inner: &Field| field_property(inner, empty_value(inner, &site), Comments::default());
            Value::structure(site.class(field), required.map(property).collect())
        }
        Type::String | Type::Any | Type::Object => Value::text(""),
        Type::Number => Value::Number("0".to_owned()),
        Type::Bool => Value::Bool(false),
        Type::List(_) | Type::Set(_) => Value::List(Vec::new()),
        Type::Map(_) => Value::Map(Vec::new()),
    }
}

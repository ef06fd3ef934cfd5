//! Bodies as typed properties. What a struct cannot take becomes an override at its path.

use std::borrow::Borrow;
use std::collections::BTreeSet;

use crate::cdk::surface::{stops_snake_casing, survives_snake_casing};
use crate::codegen::express::Context;
use crate::codegen::generator::Generator;
use crate::codegen::program::{Element, Package, Property, Struct, Symbol, Value};
use crate::codegen::scope::Meaning;
use crate::config::language::{self, Reading};
use crate::config::{Attribute, Block, Body, Dynamic, Expr, ExprKind, Group, Part};
use crate::json::spelling;
use crate::schema::{self, Field, Fields, Form, Type, as_body, naming};
use crate::source::Comments;

/// Where a struct is.
#[derive(Clone)]
pub struct Site {
    /// For the language: the keywords of the blocks around it.
    pub place: Vec<String>,
    /// For overrides: empty, or ending in a dot.
    pub path: String,
    /// For struct classes.
    pub package: Package,
    pub struct_path: String,
    /// The library snake-cases the keys of every plain object in here.
    pub is_snake_cased: bool,
    /// The library finds an iterator's dynamic block here: no list lies between it and the construct.
    pub takes_dynamic: bool,
}

impl Site {
    /// In a struct of the library itself.
    pub fn library(place: &[&str], path: &str) -> Self {
        Self {
            place: place.iter().map(|keyword| (*keyword).to_owned()).collect(),
            path: path.to_owned(),
            package: Package::Library,
            struct_path: String::new(),
            is_snake_cased: true,
            takes_dynamic: false,
        }
    }

    pub fn place(&self) -> Vec<&str> {
        self.place.iter().map(String::as_str).collect()
    }

    fn enter(&self, field: &Field, position: Option<usize>) -> Self {
        let name = &field.name;
        Self {
            place: [self.place.as_slice(), std::slice::from_ref(name)].concat(),
            path: position
                .map_or_else(|| format!("{}{name}.", self.path), |position| format!("{}{name}.{position}.", self.path)),
            package: self.package.clone(),
            struct_path: format!("{}_{}", self.struct_path, naming::snake_case(name)),
            is_snake_cased: self.is_snake_cased && !stops_snake_casing(name),
            takes_dynamic: self.takes_dynamic && position.is_none(),
        }
    }

    fn class(&self, field: &Field) -> Option<Symbol> {
        Some(Symbol {
            package: self.package.clone(),
            name: naming::struct_class(&self.struct_path, &field.struct_name),
        })
    }
}

impl Generator<'_> {
    /// The properties for all of `body` but the names in `except`.
    pub(super) fn properties(&mut self, body: &Body, fields: &Fields, site: &Site, except: &[&str]) -> Vec<Property> {
        let mut properties = Vec::new();
        for (name, group) in body.groups().iter().filter(|(name, _)| !except.contains(name)) {
            properties.extend(self.property(name, group, fields.get(name), site));
        }
        properties.extend(self.lacking(body, fields, site, except));
        properties.shrink_to_fit();
        properties
    }

    /// Stand-ins for the required properties that the body does not set, as in a partial backend configuration.
    pub(super) fn lacking(&mut self, body: &Body, fields: &Fields, site: &Site, except: &[&str]) -> Vec<Property> {
        let mut properties = Vec::new();
        let is_lacking = |field: &&Field| {
            field.property == schema::Property::Required
                && !body.sets(&field.name)
                && !except.contains(&field.name.as_str())
        };
        for field in fields.iter().filter(is_lacking) {
            properties.push(stand_in(field, site));
            self.add_override(format!("{}{}", site.path, field.name), Value::Absent, Comments::default());
        }
        properties
    }

    pub(super) fn property(
        &mut self,
        name: &str,
        group: &Group<'_>,
        field: Option<&Field>,
        site: &Site,
    ) -> Option<Property> {
        let usable =
            field.filter(|field| field.is_settable_in_code() && (!site.is_snake_cased || survives_snake_casing(name)));
        if let (Some(field), Some(attribute)) = (usable, group.attribute)
            && field.is_null_by_default
            && attribute.value.is_null()
            && !attribute.comments.has_text()
        {
            return None;
        }
        if let (Some(field), [dynamic], true) = (usable, group.dynamics.as_slice(), group.blocks.is_empty())
            && self.suits_iterator(dynamic, field, site)
        {
            return Some(self.iterated(dynamic, field, site));
        }

        let typed = usable.and_then(|field| match group.attribute {
            Some(attribute) => self.argument(attribute, field, site),
            None => self.blocks(&group.blocks, field, site),
        });
        let is_required = field.is_some_and(|field| field.property == schema::Property::Required);
        let written = if typed.is_none() { self.untyped(name, group, &site.place(), field) } else { None };
        match written {
            // An object would be merged into what is there.
            Some((value @ Value::Map(_), comments)) if is_required => {
                self.add_override(format!("{}{name}", site.path), Value::library("Token", "asAny", [value]), comments);
            }
            Some((value, comments)) => self.add_override(format!("{}{name}", site.path), value, comments),
            None if typed.is_none() && is_required => {
                self.add_override(format!("{}{name}", site.path), Value::Absent, Comments::default())
            }
            None => {}
        }
        if let Some((value, comments)) = self.untyped_dynamics(&group.dynamics, &site.place(), field) {
            self.add_override(format!("{}dynamic.{name}", site.path), value, comments);
        }
        typed.or_else(|| field.filter(|_| is_required).map(|field| stand_in(field, site)))
    }

    fn argument(&mut self, attribute: &Attribute, field: &Field, site: &Site) -> Option<Property> {
        let reading = language::reading(&site.place(), &attribute.name);
        let (value, comments) = self.with_comments(&attribute.comments, |this| match reading {
            _ if field.form == Form::Block => None,
            Reading::Value => this.typed_value(&attribute.value, field, site, Context::Json),
            Reading::Literal => {
                this.typed_value(&spelling::literal(&attribute.value, reading), field, site, Context::Literal)
            }
            _ => Some(this.spelled(&attribute.value, reading)),
        });
        Some(Property::new(&naming::property(&field.name), value?, comments))
    }

    fn typed_value(&mut self, expr: &Expr, field: &Field, site: &Site, context: Context) -> Option<Value> {
        if field.property == schema::Property::Untyped {
            return Some(self.value(expr, &Type::Any, context));
        }
        if field.value == Type::Object {
            // A struct's type has no room for a token.
            return Some(self.object(&unique_body(expr)?, field, &site.enter(field, None)));
        }
        if let Some(elements) = expr.as_elements().filter(|_| field.value.is_sequence_of_objects())
            && elements.iter().all(|element| has_unique_names(&element.value))
        {
            let bodies = elements.iter().map(|it| (as_body(&it.value).unwrap_or_default(), &it.comments));
            return Some(self.objects(bodies, field, site));
        }
        let is_mangled = site.is_snake_cased
            && !stops_snake_casing(&field.name)
            && matches!(field.value, Type::Map(_))
            && !has_plain_keys(expr);
        // The library's own booleans are not typed to take a token.
        let is_strict = site.package == Package::Library && field.value == Type::Bool;
        let is_bool = matches!(expr.kind, ExprKind::Bool(_));
        (!is_mangled && (!is_strict || is_bool)).then(|| self.value(expr, &field.value, context))
    }

    fn blocks(&mut self, blocks: &[&Block], field: &Field, site: &Site) -> Option<Property> {
        let first = blocks
            .first()
            .filter(|_| field.form == Form::Block && blocks.iter().all(|block| block.labels.is_empty()))?;
        let (value, comments) = match blocks {
            _ if field.property == schema::Property::Untyped => {
                self.untyped_blocks(blocks, &site.place(), Some(field))?
            }
            [only] if field.is_one_object() => {
                self.with_comments(&only.comments, |this| this.object(&only.body, field, &site.enter(field, None)))
            }
            _ if field.is_one_object() || !field.value.is_sequence_of_objects() => return None,
            _ => {
                let comments = Comments { blank_line_before: first.comments.blank_line_before, ..Comments::default() };
                (self.objects(blocks.iter().map(|block| (&block.body, &block.comments)), field, site), comments)
            }
        };
        Some(Property::new(&naming::property(&field.name), value, comments))
    }

    fn objects<'b>(
        &mut self,
        bodies: impl Iterator<Item = (impl Borrow<Body>, &'b Comments)>,
        field: &Field,
        site: &Site,
    ) -> Value {
        let elements = bodies.enumerate().map(|(position, (body, comments))| {
            let site = site.enter(field, Some(position));
            let (value, comments) = self.with_comments(comments, |this| this.object(body.borrow(), field, &site));
            Element { comments: Comments { blank_line_before: false, ..comments }, value }
        });
        Value::List(elements.collect())
    }

    fn object(&mut self, body: &Body, field: &Field, site: &Site) -> Value {
        Value::Struct(Struct { class: site.class(field), properties: self.properties(body, &field.fields, site, &[]) })
    }

    /// The library's dynamic block is for a list of blocks, and always calls its iterator `each`.
    fn suits_iterator(&self, dynamic: &Dynamic<'_>, field: &Field, site: &Site) -> bool {
        let is_list =
            field.form == Form::Block && !field.is_one_object() && field.property != schema::Property::Untyped;
        let content = &dynamic.content.body;
        let hides_each = dynamic.iterator != "each" && (content.reads("each") || binds_each(content));
        site.takes_dynamic && is_list && !hides_each && !dynamic.block.body.sets("labels")
    }

    fn iterated(&mut self, dynamic: &Dynamic<'_>, field: &Field, site: &Site) -> Property {
        let (value, comments) = self.with_comments(&dynamic.block.comments, |this| {
            let attributes = dynamic.block.body.attributes().map(|attribute| &attribute.comments);
            attributes.chain([&dynamic.content.comments]).for_each(|comments| this.floating.absorb(comments));
            let names = this.scope.names_for(dynamic.iterator);
            let iterator = this.for_each_iterator(&dynamic.for_each.value, names);
            let mark = this.scope.bind(dynamic.iterator, Meaning::Each(iterator));
            let place = [site.place(), vec!["dynamic", "content"]].concat();
            let content = this.untyped_body(&dynamic.content.body, &place, Some(&field.fields));
            this.scope.unbind(mark);
            Value::Variable(iterator).call("dynamic", [content])
        });
        Property::new(&naming::property(&field.name), value, comments)
    }
}

/// An object whose keys are literal names, each used once, as a body.
pub fn unique_body(object: &Expr) -> Option<Body> {
    has_unique_names(object).then(|| as_body(object)).flatten()
}

fn has_unique_names(object: &Expr) -> bool {
    let mut names = BTreeSet::new();
    let mut is_new_name = |key| language::is_identifier(key) && names.insert(key);
    object.as_entries().is_some_and(|entries| entries.iter().all(|it| it.key.as_text().is_some_and(&mut is_new_name)))
}

/// Whether a map keeps its keys when the library snake-cases them. The key of a map token would not survive either.
fn has_plain_keys(expr: &Expr) -> bool {
    let is_plain = |entry: &crate::config::Entry| {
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

/// A required property needs some value, even where an override replaces it or takes it away.
fn stand_in(field: &Field, site: &Site) -> Property {
    Property::new(&naming::property(&field.name), empty_value(field, site), overridden())
}

pub fn overridden() -> Comments {
    Comments { beside: Some("overridden below".to_owned()), ..Comments::default() }
}

fn empty_value(field: &Field, site: &Site) -> Value {
    match field.value {
        _ if field.is_one_object() => {
            let site = site.enter(field, None);
            let required = field.fields.iter().filter(|inner| inner.property == schema::Property::Required);
            let property = |inner: &Field| {
                Property::new(&naming::property(&inner.name), empty_value(inner, &site), Comments::default())
            };
            Value::Struct(Struct { class: site.class(field), properties: required.map(property).collect() })
        }
        Type::String | Type::Any | Type::Object => Value::text(""),
        Type::Number => Value::Number("0".to_owned()),
        Type::Bool => Value::Bool(false),
        Type::List(_) | Type::Set(_) => Value::List(Vec::new()),
        Type::Map(_) => Value::Map(Vec::new()),
    }
}

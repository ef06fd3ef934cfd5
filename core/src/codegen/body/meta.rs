//! Meta-arguments: `count`, `for_each`, `provider`, `depends_on`, `lifecycle`, provisioners and connections.

use super::site::Site;
use super::typed::Bodies;
use super::untyped::spacing_of;
use crate::cdk::surface;
use crate::codegen::express::{Context, Expressions, Meaning};
use crate::codegen::names::Role;
use crate::codegen::program::{Element, Property, Symbol, Value};
use crate::codegen::symbols::Symbols;
use crate::config::{self, Attribute, Block, Body, Group, Mode, Reference};
use crate::schema::{Fields, Type};
use crate::source::Comments;

/// The `count` or `for_each` property. It must be lowered before anything that reads `count` or `each`.
pub fn repetition(expressions: &mut Expressions<'_>, body: &Body) -> Option<Property> {
    if let Some(Attribute { value, comments, .. }) = body.attribute("for_each") {
        let candidates = expressions.scope.own_candidates().map(|own| format!("each_{own}")).collect();
        let (iterator, comments) =
            expressions.with_comments(comments, |expressions| expressions.declare_iterator(value, candidates));
        expressions.scope.bind("each", Meaning::Each(iterator));
        return Some(Property::new("forEach", Value::Variable(iterator), comments));
    }
    let Attribute { value, comments, .. } = body.attribute("count")?;
    let (mut count, comments) =
        expressions.with_comments(comments, |expressions| expressions.value(value, &Type::Number, Context::Json));
    if body.reads("count") {
        let candidates = expressions.scope.own_candidates().map(|own| format!("{own}_count")).collect();
        let counter = Value::library("TerraformCount", "of", [count]);
        let variable = expressions.emitter.declare(Role::Iterator, candidates, counter);
        expressions.scope.count = Some(variable);
        count = Value::Variable(variable);
    }
    Some(Property::new("count", count, comments))
}

/// The property for any other meta-argument of a resource. A meta-argument that has no property becomes an override.
pub fn argument(bodies: &mut Bodies<'_>, name: &str, group: &Group<'_>, mode: Mode) -> Option<Property> {
    let (site, symbols) = (Site::library(&[mode.keyword()], ""), bodies.expressions.symbols);
    let typed = match (name, group.attribute, group.blocks.as_slice()) {
        ("provider", Some(attribute), _) => symbols
            .provider_for(&attribute.value)
            .map(|provider| Property::new("provider", provider, attribute.comments.clone())),
        ("depends_on", Some(attribute), _) => depends_on(symbols, attribute),
        ("lifecycle", ..) => return bodies.property(name, group, Some(surface::lifecycle(mode)), &site),
        ("connection", _, [block]) => connection(bodies, block, &site),
        ("provisioner", _, blocks) => provisioners(bodies, blocks),
        _ => None,
    };
    if typed.is_none() {
        bodies.override_group(name, group, &site);
    }
    typed
}

/// `dependsOn` takes only whole constructs. It cannot take one instance, or a construct that a cycle puts later.
pub fn depends_on(symbols: &Symbols<'_>, attribute: &Attribute) -> Option<Property> {
    let element = |element: &config::Element| {
        let Reference::Declared(address, []) = element.value.reference(&[])? else { return None };
        let value = Value::Variable(symbols.construct(&address)?.variable);
        Some(Element { comments: element.comments.clone(), value })
    };
    let elements = attribute.value.as_elements()?.iter().map(element).collect::<Option<_>>()?;
    Some(Property::new("dependsOn", Value::List(elements), attribute.comments.clone()))
}

fn connection(bodies: &mut Bodies<'_>, block: &Block, outer: &Site<'_>) -> Option<Property> {
    // A provisioner's connection inherits what it leaves out from the resource's, so it must get no placeholders.
    let class = match block.body.text("type").filter(|_| block.body.sets("host"))? {
        "ssh" => "SSHProvisionerConnection",
        "winrm" => "WinrmProvisionerConnection",
        _ => return None,
    };
    let site = Site::library(&[outer.place.as_slice(), &["connection"]].concat(), &outer.path_of("connection."));
    let fields = surface::fields(class)?;
    let (properties, comments) =
        bodies.with_comments(&block.comments, |bodies| bodies.properties(&block.body, &fields, &site, &[]));
    Some(Property::new("connection", Value::structure(Symbol::library(class), properties), comments))
}

/// `None` unless the library has a struct for every block.
fn provisioners(bodies: &mut Bodies<'_>, blocks: &[&Block]) -> Option<Property> {
    let spacing = spacing_of(&blocks.first()?.comments);
    let provisioners = blocks.iter().map(|block| Provisioner::of(block)).collect::<Option<Vec<_>>>()?;
    let elements = provisioners.iter().enumerate().map(|(position, provisioner)| {
        let (value, comments) =
            bodies.with_comments(&provisioner.block.comments, |bodies| provisioner.lower(bodies, position));
        Element::of_block(value, comments)
    });
    Some(Property::new("provisioners", Value::List(elements.collect()), spacing))
}

/// A provisioner block that the library has a struct for.
struct Provisioner<'a> {
    block: &'a Block,
    kind: &'a str,
    class: &'static str,
    fields: Fields,
}

impl<'a> Provisioner<'a> {
    fn of(block: &'a Block) -> Option<Self> {
        let kind = block.labels.first()?.as_str();
        let class = match kind {
            "file" => "FileProvisioner",
            "local-exec" => "LocalExecProvisioner",
            "remote-exec" => "RemoteExecProvisioner",
            _ => return None,
        };
        Some(Self { block, kind, class, fields: surface::fields(class)? })
    }

    fn lower(&self, bodies: &mut Bodies<'_>, position: usize) -> Value {
        let (body, kind) = (&self.block.body, self.kind);
        let site = Site::library(&["resource", "provisioner"], &format!("provisioner.{position}.{kind}."));
        let connection_block = body.blocks("connection").next().filter(|_| kind != "local-exec");
        let connection = connection_block.and_then(|block| connection(bodies, block, &site));
        let except: &[&str] = if connection.is_some() { &["type", "connection"] } else { &["type"] };

        let mut properties = vec![Property::new("type", Value::text(kind), Comments::default())];
        properties.extend(bodies.properties(body, &self.fields, &site, except));
        properties.extend(connection);
        Value::structure(Symbol::library(self.class), properties)
    }
}

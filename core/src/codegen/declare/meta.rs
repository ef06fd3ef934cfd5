//! Meta-arguments: `count`, `for_each`, `provider`, `depends_on`, `lifecycle`, provisioners and connections.

use super::typed::Site;
use crate::cdk::surface;
use crate::codegen::express::Context;
use crate::codegen::generator::Generator;
use crate::codegen::names::Role;
use crate::codegen::program::{Element, Property, StatementKind, Struct, Symbol, Value};
use crate::codegen::scope::Meaning;
use crate::config::{Attribute, Block, Body, Expr, ExprKind, Group, Mode, Reference};
use crate::schema::Type;
use crate::schema::naming::pascal_case;
use crate::source::Comments;

impl Generator<'_> {
    /// The `count` or `for_each` property. It must be lowered before whatever reads `count` or `each`.
    pub(super) fn repetition(&mut self, body: &Body) -> Option<Property> {
        let stems = self.scope.owner.clone();
        if let Some(Attribute { value, comments, .. }) = body.attribute("for_each") {
            let names = stems.iter().map(|stem| format!("each_{stem}")).collect();
            let (iterator, comments) = self.with_comments(comments, |this| this.for_each_iterator(value, names));
            self.scope.bind("each", Meaning::Each(iterator));
            return Some(Property::new("forEach", Value::Variable(iterator), comments));
        }
        let Attribute { value, comments, .. } = body.attribute("count")?;
        let (mut count, comments) =
            self.with_comments(comments, |this| this.value(value, &Type::Number, Context::Json));
        if body.reads("count") {
            let variable = self.names.add(Role::Iterator, stems.iter().map(|stem| format!("{stem}_count")).collect());
            self.push(
                StatementKind::Let(variable, Value::library("TerraformCount", "of", [count])),
                Comments::default(),
            );
            self.scope.count = Some(variable);
            count = Value::Variable(variable);
        }
        Some(Property::new("count", count, comments))
    }

    /// The property for any other meta-argument of a resource. If it has none, it becomes an override.
    pub(super) fn meta_argument(&mut self, name: &str, group: &Group<'_>, mode: Mode) -> Option<Property> {
        let site = Site::library(&[mode.keyword()], "");
        let typed = match (name, group.attribute, group.blocks.as_slice()) {
            ("provider", Some(attribute), _) => self
                .provider_construct(&attribute.value)
                .map(|provider| Property::new(name, provider, attribute.comments.clone())),
            ("depends_on", Some(attribute), _) => self.depends_on(attribute),
            ("lifecycle", ..) => {
                let class = if mode == Mode::Ephemeral {
                    "TerraformEphemeralResourceLifecycle"
                } else {
                    "TerraformResourceLifecycle"
                };
                return self.property(name, group, Some(&surface::lifecycle(class)), &site);
            }
            ("connection", _, [block]) => self.connection(block, &site),
            ("provisioner", _, blocks) => self.provisioners(blocks),
            _ => None,
        };
        typed.or_else(|| self.property(name, group, None, &site))
    }

    pub(super) fn provider_construct(&self, name: &Expr) -> Option<Value> {
        let is_indexed =
            matches!(&name.kind, ExprKind::Name(_, steps) if steps.iter().any(|step| step.as_attribute().is_none()));
        self.provider_constructs.get(&name.dotted_name()?).filter(|_| !is_indexed).copied().map(Value::Variable)
    }

    /// `dependsOn` takes whole constructs, so not one instance, and not what a cycle leaves for later.
    pub(super) fn depends_on(&mut self, attribute: &Attribute) -> Option<Property> {
        let element = |element: &crate::config::Element| match element.value.reference(&[])? {
            Reference::Declared(address, []) => Some(Element {
                comments: element.comments.clone(),
                value: Value::Variable(*self.constructs.get(&address)?),
            }),
            _ => None,
        };
        let elements = attribute.value.as_elements()?.iter().map(element).collect::<Option<_>>()?;
        Some(Property::new("dependsOn", Value::List(elements), attribute.comments.clone()))
    }

    fn connection(&mut self, block: &Block, around: &Site) -> Option<Property> {
        // A provisioner's connection takes from the resource's what it leaves out, so nothing may be filled in.
        let class = match block.body.text("type").filter(|_| block.body.sets("host"))? {
            "ssh" => "SSHProvisionerConnection",
            "winrm" => "WinrmProvisionerConnection",
            _ => return None,
        };
        let site =
            Site::library(&[around.place(), vec!["connection"]].concat(), &format!("{}connection.", around.path));
        let fields = surface::fields(class)?;
        let (properties, comments) =
            self.with_comments(&block.comments, |this| this.properties(&block.body, &fields, &site, &[]));
        Some(Property::new(
            "connection",
            Value::Struct(Struct { class: Some(Symbol::library(class)), properties }),
            comments,
        ))
    }

    fn provisioners(&mut self, blocks: &[&Block]) -> Option<Property> {
        let known = |block: &&Block| {
            let kind =
                block.labels.first().filter(|kind| matches!(kind.as_str(), "file" | "local-exec" | "remote-exec"))?;
            let class = format!("{}Provisioner", pascal_case(kind));
            Some((kind.clone(), surface::fields(&class)?, class))
        };
        let kinds = blocks.iter().map(known).collect::<Option<Vec<_>>>()?;
        let mut elements = Vec::new();
        for (position, (block, (kind, fields, class))) in blocks.iter().zip(kinds).enumerate() {
            let site = Site::library(&["resource", "provisioner"], &format!("provisioner.{position}.{kind}."));
            let (properties, comments) = self.with_comments(&block.comments, |this| {
                let connection = block.body.blocks("connection").next().filter(|_| kind != "local-exec");
                let connection = connection.and_then(|connection| this.connection(connection, &site));
                let except: &[&str] = if connection.is_some() { &["type", "connection"] } else { &["type"] };
                let own = this.properties(&block.body, &fields, &site, except);
                [Property::new("type", Value::text(&kind), Comments::default())]
                    .into_iter()
                    .chain(own)
                    .chain(connection)
                    .collect()
            });
            let value = Value::Struct(Struct { class: Some(Symbol::library(&class)), properties });
            elements.push(Element { comments: Comments { blank_line_before: false, ..comments }, value });
        }
        let comments =
            Comments { blank_line_before: blocks.first()?.comments.blank_line_before, ..Comments::default() };
        Some(Property::new("provisioners", Value::List(elements), comments))
    }
}

//! The `terraform` block. Apart from the backend, all of it becomes overrides on the stack.

use super::backend;
use crate::cdk::{BoundProvider, Providers};
use crate::codegen::body::{Bodies, Site, untyped};
use crate::codegen::express::Expressions;
use crate::codegen::program::Value;
use crate::config::language::Reading;
use crate::config::{Attribute, Block, Body, Item};
use crate::json::spelling;
use crate::schema::as_body;

const REQUIREMENTS: &str = "terraform.required_providers";

pub fn declare(expressions: Expressions<'_>, body: &Body, providers: &Providers<'_>) {
    let mut bodies = Bodies::new(expressions);
    let backend = body.all_blocks().find(|block| matches!(block.keyword.as_str(), "backend" | "cloud"));
    let typed_backend = backend.filter(|block| backend::declare(&mut bodies, block));
    if backend.is_some() && typed_backend.is_none() {
        // If the stack has no backend class, the library adds a local backend.
        bodies.overrides.delete("terraform.backend.local".to_owned());
    }
    let site = Site::library(&["terraform"], "terraform.");
    for (name, group) in &body.groups() {
        match *name {
            "required_providers" => {
                for block in &group.blocks {
                    bodies.expressions.emitter.defer_comments(&block.comments);
                    override_requirements(&mut bodies, &block.body, providers);
                }
            }
            _ if typed_backend.is_some_and(|block| block.keyword == *name) => {}
            _ if *name == "backend" || spelling::shares_object(name) => {
                for block in &group.blocks {
                    override_labelled_block(&mut bodies, name, block);
                }
            }
            _ => bodies.override_group(name, group, &site),
        }
    }
    if !body.sets("required_providers") {
        override_requirements(&mut bodies, &Body::default(), providers);
    }
    bodies.apply_overrides(&Value::This);
}

/// Declares what a configuration without a `terraform` block needs.
pub fn declare_defaults(expressions: Expressions<'_>, providers: &Providers<'_>) {
    declare(expressions, &Body::default(), providers);
}

fn override_labelled_block(bodies: &mut Bodies<'_>, name: &str, block: &Block) {
    let (value, comments) = bodies.expressions.with_comments(&block.comments, |expressions| {
        untyped::body(expressions, &block.body, &["terraform", name], None)
    });
    bodies.overrides.set(format!("terraform.{name}.{}", block.labels.concat()), value, comments);
}

/// A provider's class declares its source and pins its version. Overrides set whatever else the module asks for.
fn override_requirements(bodies: &mut Bodies<'_>, requirements: &Body, providers: &Providers<'_>) {
    for requirement in requirements.attributes() {
        match providers.bound.get(requirement.name.as_str()) {
            Some(provider) => override_bound_requirement(bodies, requirement, provider),
            None => {
                let (value, comments) = untyped::argument(&mut bodies.expressions, requirement, Reading::Requirement);
                bodies.overrides.set(format!("{REQUIREMENTS}.{}", requirement.name), value, comments);
            }
        }
    }
    for (name, _) in providers.bound.iter().filter(|(_, provider)| !provider.may_pin()) {
        let has_constraint =
            requirements.value(name).is_some_and(|entry| entry.as_text().is_some() || entry.entry("version").is_some());
        if !has_constraint {
            bodies.overrides.delete(format!("{REQUIREMENTS}.{name}.version"));
        }
    }
}

fn override_bound_requirement(bodies: &mut Bodies<'_>, requirement: &Attribute, provider: &BoundProvider<'_>) {
    bodies.expressions.emitter.defer_comments(&requirement.comments);
    // In the old form, the requirement is only a version constraint.
    let settings = as_body(&requirement.value)
        .unwrap_or_else(|| Body { items: vec![Item::Attribute(Attribute::new("version", requirement.value.clone()))] });
    for setting in settings.attributes() {
        let reading = match setting.name.as_str() {
            "version" => (!provider.may_pin()).then_some(Reading::Literal),
            // A source with a host is kept, because it means the same provider to Terraform and to OpenTofu.
            "source" => {
                setting.value.as_text().filter(|source| source.split('/').count() > 2).map(|_| Reading::Literal)
            }
            _ => Some(Reading::Keyword),
        };
        match reading {
            Some(reading) => {
                let (value, comments) = untyped::argument(&mut bodies.expressions, setting, reading);
                bodies.overrides.set(format!("{REQUIREMENTS}.{}.{}", requirement.name, setting.name), value, comments);
            }
            None => bodies.expressions.emitter.defer_comments(&setting.comments),
        }
    }
}

//! Provider configurations that have a class.

use super::binding::class_and_site;
use super::constructor::Constructor;
use crate::cdk::{BoundProvider, Providers};
use crate::codegen::body::Bodies;
use crate::codegen::candidates::plain_or_suffixed;
use crate::codegen::names::Role;
use crate::codegen::program::Value;
use crate::config::{Body, Config, Kind};

/// `name` is a name such as `aws` or `aws.west`. `taken_ids` has the IDs of the stack's other constructs.
pub fn declare(
    constructor: &mut Constructor<'_>,
    provider: &BoundProvider<'_>,
    name: String,
    body: &Body,
    taken_ids: &[String],
) {
    let binding = &provider.schema.configuration;
    let (class, site) = class_and_site(binding, Some(provider), "provider");
    let mut bodies = Bodies::new(constructor.expressions(None));
    let properties = bodies.properties(body, &binding.fields, &site, &[]);

    let is_taken = name == "backend" || taken_ids.contains(&name);
    let id = if is_taken { format!("provider.{name}") } else { name.clone() };
    let construct = Value::construct(class, &id, Value::optional_properties(properties, binding.needs_properties));
    let variable = bodies.expressions.emitter.declare(Role::Construct, plain_or_suffixed(&name, "provider"), construct);
    bodies.apply_overrides(&Value::Variable(variable));
    constructor.symbols.add_provider(name, variable);
}

/// Terraform needs no block for a provider without settings, but the library needs a construct for it.
pub fn declare_implied(
    constructor: &mut Constructor<'_>,
    config: &Config,
    providers: &Providers<'_>,
    taken_ids: &[String],
) {
    let has_block = |name: &str| {
        config.declarations.iter().any(|declaration| matches!(&declaration.kind, Kind::Provider(own) if own == name))
    };
    for (name, provider) in providers.bound.iter().filter(|(name, _)| !has_block(name)) {
        declare(constructor, provider, (*name).to_owned(), &Body::default(), taken_ids);
    }
}

//! Resources, data sources and ephemeral resources.

use super::backend::RemoteState;
use super::binding::class_and_site;
use super::constructor::NewConstruct;
use crate::cdk::{Providers, surface};
use crate::codegen::body::{Bodies, Site, meta};
use crate::codegen::express::Expressions;
use crate::codegen::program::{Property, Symbol, Value};
use crate::codegen::symbols::Getters;
use crate::config::{Declaration, Mode, ResourceAddress, language};
use crate::schema::Fields;
use crate::source::Comments;

/// `None` if the library has no class for this mode of resource.
pub fn lower(
    mut expressions: Expressions<'_>,
    declaration: &Declaration,
    resource: &ResourceAddress,
    providers: &Providers<'_>,
) -> Option<NewConstruct> {
    let (body, keyword, library) = (&declaration.body, resource.mode.keyword(), expressions.symbols.library);
    if let Some(remote_state) = RemoteState::of(resource, body, library) {
        return Some(remote_state.lower(expressions));
    }
    if !surface::has(library, generic_class(resource.mode)) {
        return None;
    }

    let mut properties = Vec::with_capacity(body.items.len());
    let ((class, site), fields, needs_properties) = match providers.class_of(declaration) {
        Some((binding, provider)) => {
            (class_and_site(binding, provider, keyword), binding.fields.clone(), binding.needs_properties)
        }
        None => {
            let type_name = Value::text(&resource.type_name);
            properties.push(Property::new("terraformResourceType", type_name, Comments::default()));
            let site = Site { is_snake_cased: false, ..Site::library(&[keyword], "") };
            ((Symbol::library(generic_class(resource.mode)), site), Fields::default(), true)
        }
    };

    let mut repetition = meta::repetition(&mut expressions, body);
    let (mut bodies, meta_arguments) = (Bodies::new(expressions), language::meta_arguments(keyword));
    for (name, group) in &body.groups() {
        properties.extend(match *name {
            "count" | "for_each" => repetition.take(),
            _ if meta_arguments.contains(name) => meta::argument(&mut bodies, name, group, resource.mode),
            _ => bodies.property(name, group, fields.get(name), &site),
        });
    }
    properties.extend(bodies.placeholders(body, &fields, &site, &[]));
    Some(NewConstruct {
        class,
        argument: Value::optional_properties(properties, needs_properties),
        overrides: bodies.overrides,
        getters: Some(if declaration.is_repeated() { Getters::Repeated } else { Getters::Resource(fields) }),
    })
}

/// The library's class for a resource that has no binding.
fn generic_class(mode: Mode) -> &'static str {
    match mode {
        Mode::Managed => "TerraformResource",
        Mode::Data => "TerraformDataSource",
        Mode::Ephemeral => "TerraformEphemeralResource",
    }
}

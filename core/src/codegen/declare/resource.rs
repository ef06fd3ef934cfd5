//! Resources, data sources and ephemeral resources.

use super::optional_properties;
use super::typed::Site;
use crate::cdk::{BoundProvider, surface};
use crate::codegen::generator::Generator;
use crate::codegen::program::{Package, Property, Symbol, Value};
use crate::config::{Address, Declaration, Mode, ResourceAddress, language};
use crate::schema::{Binding, Fields};
use crate::source::Comments;

impl<'a> Generator<'a> {
    pub(super) fn resource(&mut self, address: &'a Address, resource: &ResourceAddress, declaration: &Declaration) {
        if let Some(backend) = self.remote_state_backend(declaration) {
            return self.remote_state(address, declaration, &backend);
        }
        if !surface::has(self.library, generic_class(resource.mode)) {
            return self.set_on_stack(declaration);
        }
        let (body, keyword) = (&declaration.body, resource.mode.keyword());
        let class = self.providers.class_of(declaration);
        let (symbol, site) = match class {
            Some((binding, provider)) => binding_site(binding, provider, keyword),
            None => (
                Symbol::library(generic_class(resource.mode)),
                Site { is_snake_cased: false, ..Site::library(&[keyword], "") },
            ),
        };
        let fields = class.map_or_else(Fields::default, |(binding, _)| binding.fields.clone());

        let mut properties = Vec::new();
        if class.is_none() {
            properties.push(Property::new(
                "terraformResourceType",
                Value::text(&resource.type_name),
                Comments::default(),
            ));
        }
        let mut repetition = self.repetition(body);
        for (name, group) in &body.groups() {
            properties.extend(match *name {
                "count" | "for_each" => repetition.take(),
                _ if language::meta_arguments(keyword).contains(name) => self.meta_argument(name, group, resource.mode),
                _ => self.property(name, group, fields.get(name), &site),
            });
        }
        properties.extend(self.lacking(body, &fields, &site, &[]));
        self.construct(
            address,
            symbol,
            optional_properties(properties, class.is_some_and(|(binding, _)| binding.needs_properties)),
        );
    }
}

/// The class of a binding, and the site of its properties.
pub(super) fn binding_site(binding: &Binding, provider: Option<&BoundProvider<'_>>, keyword: &str) -> (Symbol, Site) {
    let package = provider.map_or(Package::Library, |provider| Package::Provider {
        provider: provider.schema.source.name().to_owned(),
        module: binding.module.clone(),
        bindings: provider.bindings,
    });
    let site = Site {
        package: package.clone(),
        struct_path: binding.struct_prefix.clone(),
        is_snake_cased: keyword == "provider",
        takes_dynamic: true,
        ..Site::library(&[keyword], "")
    };
    (Symbol { package, name: binding.class.clone() }, site)
}

fn generic_class(mode: Mode) -> &'static str {
    match mode {
        Mode::Managed => "TerraformResource",
        Mode::Data => "TerraformDataSource",
        Mode::Ephemeral => "TerraformEphemeralResource",
    }
}

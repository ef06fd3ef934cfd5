//! The classes that are generated from a provider's schema.

use std::sync::Arc;

use crate::cdk::BoundProvider;
use crate::codegen::body::Site;
use crate::codegen::program::{BindingModule, Package, Symbol};
use crate::schema::Binding;

/// The class of a binding, and the site of its properties. Without a provider, the class is the library's own.
pub fn class_and_site(
    binding: &Binding,
    provider: Option<&BoundProvider<'_>>,
    keyword: &'static str,
) -> (Symbol, Site<'static>) {
    let package = provider.map_or(Package::Library, |provider| {
        Package::Provider(Arc::new(BindingModule {
            provider: provider.schema.source.name().to_owned(),
            folder: binding.module.clone(),
            bindings: provider.bindings,
        }))
    });
    let site = Site {
        package: package.clone(),
        struct_path: binding.struct_prefix.clone(),
        is_snake_cased: keyword == "provider",
        takes_dynamic: true,
        ..Site::library(&[keyword], "")
    };
    (Symbol::new(package, binding.class.clone()), site)
}

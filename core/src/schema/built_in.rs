//! The provider that is built into Terraform and OpenTofu. The library has special classes for it.

use std::sync::LazyLock;

use super::{Binding, Field, Fields, Presence, Provider, Type};
use crate::config::{Mode, ProviderSource};

pub const BUILT_IN_PROVIDER: &str = "terraform.io/builtin/terraform";

pub static TERRAFORM_DATA: LazyLock<Binding> = LazyLock::new(|| {
    let fields = [
        Field::new("id", Type::String, Presence::ReadOnly),
        Field::new("input", Type::map(Type::Any), Presence::Optional),
        Field::new("output", Type::map(Type::Any), Presence::ReadOnly),
        Field::new("triggers_replace", Type::map(Type::Any), Presence::Optional),
    ];
    Binding {
        class: "DataResource".to_owned(),
        module: String::new(),
        struct_prefix: String::new(),
        needs_properties: false,
        fields: fields.into_iter().collect(),
    }
});

/// Only the checks use this.
pub static BUILT_IN: LazyLock<Provider> = LazyLock::new(|| {
    let with = |fields: Fields| Binding { fields, ..TERRAFORM_DATA.clone() };
    let remote_state = [
        Field::new("backend", Type::String, Presence::Required),
        Field::new("config", Type::map(Type::Any), Presence::Optional),
        Field::new("defaults", Type::map(Type::Any), Presence::Optional),
        // It is computed, but Terraform lets one set it.
        Field::new("outputs", Type::map(Type::Any), Presence::Optional),
        Field::new("workspace", Type::String, Presence::Optional),
    ];
    let resources = [
        ((Mode::Managed, "terraform_data".to_owned()), TERRAFORM_DATA.clone()),
        ((Mode::Data, "terraform_remote_state".to_owned()), with(remote_state.into_iter().collect())),
    ];
    Provider {
        source: ProviderSource::parse(BUILT_IN_PROVIDER),
        version: None,
        configuration: with(Fields::default()),
        resources: resources.into_iter().collect(),
        editions: Vec::new(),
    }
});

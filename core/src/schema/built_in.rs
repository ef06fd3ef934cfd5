//! The provider that is part of Terraform and OpenTofu, for checks. The library has classes of its own for it.

use std::sync::LazyLock;

use super::{Binding, Field, Fields, Presence, Provider, TERRAFORM_DATA, Type};
use crate::config::{Mode, ProviderSource};

pub const BUILT_IN_PROVIDER: &str = "terraform.io/builtin/terraform";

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

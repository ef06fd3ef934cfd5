//! One instance in a state.

use serde::Deserialize;
use serde::de::IgnoredAny;

/// The fields follow `show -json`. A state file has the address, the mode and the type once for each resource, and has
/// other names for some of the other fields.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RecordedInstance<V: Default> {
    pub address: String,
    pub mode: String,
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(alias = "index")]
    pub(super) index_key: serde_json::Value,
    #[serde(alias = "deposed_key")]
    pub deposed: Option<String>,
    /// The addresses of the blocks that it depends on.
    pub dependencies: Vec<String>,
    /// The name that `show -json` gives the dependencies. Terraform 0.12 wrote them in another form, which
    /// [`super::legacy`] reads.
    pub(super) depends_on: Vec<String>,
    #[serde(alias = "attributes")]
    pub values: V,
    /// A state of Terraform 0.11 has this instead of the values until it is refreshed. Only a provider can read it.
    pub(super) attributes_flat: Option<IgnoredAny>,
    /// A state file lists the paths of the sensitive values here.
    pub sensitive_attributes: V,
    /// `show -json` has the shape of the values instead, with `true` for each that is sensitive.
    pub sensitive_values: V,
}

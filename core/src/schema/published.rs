//! The format of `terraform providers schema -json`.

use indexmap::IndexMap;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Document {
    pub provider_schemas: IndexMap<String, Provider>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Provider {
    pub provider: Schema,
    pub resource_schemas: IndexMap<String, Schema>,
    pub data_source_schemas: IndexMap<String, Schema>,
    pub ephemeral_resource_schemas: IndexMap<String, Schema>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Schema {
    pub block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block {
    pub attributes: IndexMap<String, Attribute>,
    pub block_types: IndexMap<String, BlockType>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Attribute {
    /// Terraform's type notation: `"string"`, `["list", "string"]`, `["object", {...}]`.
    pub r#type: serde_json::Value,
    pub nested_type: Option<NestedType>,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub write_only: bool,
    pub sensitive: bool,
}

#[derive(Deserialize)]
pub struct NestedType {
    #[serde(default)]
    pub attributes: IndexMap<String, Attribute>,
    pub nesting_mode: Nesting,
}

#[derive(Deserialize)]
pub struct BlockType {
    #[serde(default)]
    pub block: Block,
    pub nesting_mode: Nesting,
    #[serde(default)]
    pub min_items: u64,
    #[serde(default)]
    pub max_items: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Nesting {
    Single,
    Group,
    List,
    Set,
    Map,
}

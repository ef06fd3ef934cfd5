//! Provider schemas, with the names that the library's generator gives to everything in them.

mod blocks;
mod built_in;
mod check;
mod compact;
mod conform;
mod gaps;
mod generator;
mod lookup;
pub mod naming;
mod published;
mod resources;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::config::{Mode, ProviderSource, ResourceAddress, Version};

pub use blocks::choose_blocks;
pub(crate) use blocks::is_map_name;
pub use built_in::BUILT_IN_PROVIDER;
pub use check::{GIVE_SCHEMA, Validator, check, check_blocks, missing_attributes};
pub use conform::{as_blocks, as_body, conform};
pub use gaps::{Gap, gaps};
pub use lookup::{BUNDLED, ModuleSchemas, Schemas, TERRAFORM_DATA};
pub use resources::Resources;

#[derive(Debug, Clone)]
pub struct Provider {
    pub source: ProviderSource,
    /// Unknown for a schema that the user gives, which is taken to be the one the module runs with.
    pub version: Option<Version>,
    pub configuration: Binding,
    pub resources: Resources,
    /// Its other sets of classes. Those above are the ones that cdktn generates.
    pub editions: Vec<Edition>,
}

/// Another set of classes for a provider, which may be for another version of it.
#[derive(Debug, Clone)]
pub struct Edition {
    pub origin: Origin,
    pub provider: Provider,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// A prebuilt package, as it was published.
    Package { library: String, version: String },
    /// cdktf's generator. There is such an edition only where it names something differently.
    CdktfGenerator,
}

/// A resource type or a provider's configuration, and the class that stands for it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Binding {
    pub class: String,
    /// The class's folder, in kebab-case.
    pub module: String,
    /// What the names of its structs start with.
    pub struct_prefix: String,
    /// The constructor cannot be called without its properties, even if none is set.
    pub needs_properties: bool,
    #[serde(skip)]
    pub fields: Fields,
}

/// The arguments and attributes of a block or object.
#[derive(Debug, Default, Clone)]
pub struct Fields(Option<Arc<LazyFields>>);

#[derive(Debug)]
struct LazyFields {
    decoded: OnceLock<Vec<Field>>,
    encoded: Option<compact::Encoded>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// For a block, the type of the value that it gives.
    pub value: Type,
    pub form: Form,
    pub presence: Presence,
    pub property: Property,
    /// A list or set of at most one block, which code writes as the object alone.
    pub is_single: bool,
    pub is_write_only: bool,
    /// The binding writes `null` for it when it is not set.
    pub is_null_by_default: bool,
    pub struct_name: StructName,
    /// The provider says that its value is a secret.
    pub is_sensitive: bool,
    /// The fields of the [`Type::Object`] in `value`.
    #[serde(skip)]
    pub fields: Fields,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    String,
    Number,
    Bool,
    Any,
    Object,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// An object in it must have every field. A list or set of objects may be written as blocks too.
    Attribute,
    /// An attribute whose objects may leave fields out.
    NestedAttribute,
    Block,
}

/// What Terraform expects of a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    Required,
    Optional,
    ReadOnly,
}

/// What the binding offers for a field. It does not always follow from [`Presence`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Property {
    Required,
    Optional,
    /// A getter alone.
    ReadOnly,
    /// An optional property that takes anything, with Terraform's own keys.
    Untyped,
    /// Nothing that can be relied on.
    Missing,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum StructName {
    /// By [`naming::struct_class`].
    Derived,
    /// The derived name was taken, so it has an `A` after it.
    Suffixed,
    Given(String),
}

impl Provider {
    pub fn resource(&self, mode: Mode, type_name: &str) -> Option<&Binding> {
        self.resources.get(mode, type_name).map(|(_, binding)| binding)
    }

    /// The class for a resource, or else for a provider block.
    pub fn binding(&self, resource: Option<&ResourceAddress>) -> Option<&Binding> {
        resource.map_or(Some(&self.configuration), |address| self.resource(address.mode, &address.type_name))
    }

    /// Itself, and then its editions.
    pub fn with_editions(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.editions.iter().map(|edition| &edition.provider))
    }
}

impl Fields {
    fn encoded(block: compact::Encoded) -> Self {
        Self(Some(Arc::new(LazyFields { decoded: OnceLock::new(), encoded: Some(block) })))
    }

    pub fn get(&self, name: &str) -> Option<&Field> {
        self.iter().find(|field| field.name == name)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Field> {
        let Some(lazy) = &self.0 else { return [].iter() };
        lazy.decoded.get_or_init(|| lazy.encoded.as_ref().and_then(compact::Encoded::decode).unwrap_or_default()).iter()
    }
}

impl FromIterator<Field> for Fields {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Self {
        Self(Some(Arc::new(LazyFields { decoded: Vec::from_iter(fields).into(), encoded: None })))
    }
}

impl Field {
    /// An attribute whose property agrees with what Terraform expects.
    pub fn new(name: &str, value: Type, presence: Presence) -> Self {
        let property = match presence {
            Presence::Required => Property::Required,
            Presence::Optional => Property::Optional,
            Presence::ReadOnly => Property::ReadOnly,
        };
        Self {
            name: name.to_owned(),
            value,
            form: Form::Attribute,
            presence,
            property,
            is_single: false,
            is_write_only: false,
            is_null_by_default: false,
            struct_name: StructName::Derived,
            is_sensitive: false,
            fields: Fields::default(),
        }
    }

    pub fn is_settable_in_code(&self) -> bool {
        matches!(self.property, Property::Required | Property::Optional | Property::Untyped)
    }

    /// An attribute that HCL also lets one write as blocks, and JSON does not.
    pub fn is_attribute_as_blocks(&self) -> bool {
        self.form == Form::Attribute && self.value.is_sequence_of_objects()
    }

    /// Whether a configuration writes and reads the two alike, leaving aside the fields inside them.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let shape = |field: &Self| (field.is_single, field.form == Form::Block);
        self.value == other.value && shape(self) == shape(other)
    }

    /// Whether code writes it as one object.
    pub fn is_one_object(&self) -> bool {
        self.is_single || self.value == Type::Object
    }
}

impl Type {
    pub fn list(element: Self) -> Self {
        Self::List(Box::new(element))
    }

    pub fn map(element: Self) -> Self {
        Self::Map(Box::new(element))
    }

    pub fn is_sequence_of_objects(&self) -> bool {
        matches!(self, Self::List(element) | Self::Set(element) if **element == Self::Object)
    }

    pub fn holds_objects(&self) -> bool {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.holds_objects(),
            other => *other == Self::Object,
        }
    }
}

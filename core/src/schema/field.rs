//! The arguments, attributes and blocks of a schema.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::columns::StoredBlock;
use super::naming::StructName;

/// The arguments and attributes of a block or object.
#[derive(Debug, Default, Clone)]
pub struct Fields(Option<Arc<List>>);

#[derive(Debug)]
enum List {
    Decoded(Vec<Field>),
    /// A module uses few of a provider's thousands of blocks, so each is decoded when it is first read.
    Stored(StoredBlock<Field>, OnceLock<Vec<Field>>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// For a block, the type of the value that it gives.
    pub value: Type,
    pub form: Form,
    pub presence: Presence,
    pub property: Property,
    /// Whether it is a list or set of at most one block, which code writes as a single object.
    pub is_single: bool,
    pub is_write_only: bool,
    /// Whether the binding writes `null` for it when it is not set.
    pub is_null_by_default: bool,
    pub struct_name: StructName,
    /// Whether the provider marks its value as a secret.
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
    /// There is only a getter.
    ReadOnly,
    /// An optional property that takes anything, with Terraform's own keys.
    Untyped,
    /// There is no property, or none that can be relied on.
    Missing,
}

impl Fields {
    pub(super) fn stored(block: StoredBlock<Field>) -> Self {
        Self(Some(Arc::new(List::Stored(block, OnceLock::new()))))
    }

    pub fn get(&self, name: &str) -> Option<&Field> {
        self.iter().find(|field| field.name == name)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Field> {
        match self.0.as_deref() {
            None => [].iter(),
            Some(List::Decoded(fields)) => fields.iter(),
            Some(List::Stored(block, fields)) => fields.get_or_init(|| decode(block)).iter(),
        }
    }
}

fn decode(block: &StoredBlock<Field>) -> Vec<Field> {
    let fields = block.rows().map(|row| Field {
        name: row.name.to_owned(),
        fields: row.inner.map_or(Fields(None), Fields::stored),
        ..row.shape.clone()
    });
    fields.collect()
}

impl FromIterator<Field> for Fields {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Self {
        Self(Some(Arc::new(List::Decoded(Vec::from_iter(fields)))))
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

    /// Whether it is an attribute that can also be written as blocks in HCL, but not in JSON.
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

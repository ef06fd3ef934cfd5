//! Derives from a published schema the classes that the library's generator makes.
//!
//! A name that is taken gets an `A`, so every name depends on all that come before it in the schema.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::naming::{self, pascal_case, snake_case};
use super::published::{self, Nesting};
use super::{Binding, Edition, Field, Fields, Form, Origin, Presence, Property, Provider, StructName, Type};
use crate::config::{Mode, ProviderSource};
use crate::source::{decode, limits};

impl Provider {
    /// Reads the output of `terraform providers schema -json`.
    pub fn all_from_json(bytes: &[u8]) -> Result<Vec<Self>, String> {
        if bytes.len() > limits::SCHEMA_BYTES {
            return Err(format!("it is larger than {} MiB", limits::SCHEMA_BYTES >> 20));
        }
        let text = decode(bytes).ok_or("it is not text")?;
        // The parser's own message may quote a value.
        let document: published::Document = serde_json::from_str(&text).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            format!("it is not the output of \"terraform providers schema -json\": see line {line}, column {column}")
        })?;
        let exceptions = serde_json::from_str(twinform_assets::GENERATOR).map_err(|error| error.to_string())?;
        let providers = document.provider_schemas.into_iter();
        Ok(providers.map(|(source, schema)| generate(ProviderSource::parse(&source), schema, &exceptions)).collect())
    }
}

/// The fields that the generator treats specially, by its own dotted paths.
#[derive(Deserialize)]
struct Exceptions {
    null_by_default: BTreeSet<String>,
    untyped: BTreeSet<String>,
}

fn generate(source: ProviderSource, mut schema: published::Provider, exceptions: &Exceptions) -> Provider {
    let alias = published::Attribute { r#type: "string".into(), optional: true, ..Default::default() };
    schema.provider.block.attributes.insert("alias".to_owned(), alias);

    let mut generator = Generator::new(&source, exceptions, Some(BTreeMap::new()));
    let mut provider = generator.provider(&schema);
    if generator.has_respelled {
        let archived = Generator::new(&source, exceptions, None).provider(&schema);
        provider.editions.push(Edition { origin: Origin::CdktfGenerator, provider: archived });
    }
    provider
}

struct Generator<'a> {
    source: &'a ProviderSource,
    exceptions: &'a Exceptions,
    classes: BTreeSet<String>,
    /// Each class name by its lower-case form. cdktf keeps none, and so lets names differ by case alone.
    spellings: Option<BTreeMap<String, String>>,
    has_respelled: bool,
}

/// The path of a field, as the names of structs spell it and as the exceptions spell it.
struct Place {
    name: String,
    path: String,
}

/// The flags that the fields of an object get from the attribute around it.
#[derive(Clone, Copy)]
struct Flags {
    required: bool,
    optional: bool,
    is_nested_type: bool,
}

impl<'a> Generator<'a> {
    fn new(
        source: &'a ProviderSource,
        exceptions: &'a Exceptions,
        spellings: Option<BTreeMap<String, String>>,
    ) -> Self {
        Self { source, exceptions, classes: BTreeSet::new(), spellings, has_respelled: false }
    }

    fn provider(&mut self, schema: &published::Provider) -> Provider {
        let kinds = [
            (Mode::Managed, "", &schema.resource_schemas),
            (Mode::Data, "data_", &schema.data_source_schemas),
            (Mode::Ephemeral, "ephemeral_", &schema.ephemeral_resource_schemas),
        ];
        let all = kinds.into_iter().flat_map(|(mode, prefix, types)| types.iter().map(move |it| (mode, prefix, it)));
        let bind = |(mode, prefix, (name, schema)): (_, _, (&String, &published::Schema))| {
            ((mode, name.clone()), self.resource(&format!("{prefix}{name}"), &schema.block))
        };
        let resources = all.map(bind).collect();
        let base = format!("{}_provider", self.source.name());
        let configuration =
            Binding { module: "provider".to_owned(), ..self.binding(base.clone(), &base, &schema.provider.block) };
        Provider { source: self.source.clone(), version: None, configuration, resources, editions: Vec::new() }
    }

    fn resource(&mut self, type_name: &str, block: &published::Block) -> Binding {
        let base = type_name.strip_prefix(&format!("{}_", self.source.name())).unwrap_or(type_name);
        let base = if naming::is_reserved_class(base) { format!("{base}_resource") } else { base.to_owned() };
        let path = format!("{}.{base}", self.source.name());
        self.binding(base, &path, block)
    }

    fn binding(&mut self, mut base: String, path: &str, block: &published::Block) -> Binding {
        while let Some(spellings) = &mut self.spellings {
            let spelling = pascal_case(&base);
            if *spellings.entry(spelling.to_lowercase()).or_insert_with(|| spelling.clone()) == spelling {
                break;
            }
            base.push('A');
            self.has_respelled = true;
        }
        let class = self.claim(pascal_case(&base));
        self.claim(format!("{class}Config"));
        let struct_prefix = snake_case(&base);
        let module = if base == "index" { "index-resource".to_owned() } else { struct_prefix.replace('_', "-") };

        let fields = self.block(block, &Place { name: struct_prefix.clone(), path: path.to_owned() });
        let needs_properties = fields.iter().any(|field| {
            field.property == Property::Required || field.form == Form::Block && field.property == Property::ReadOnly
        });
        Binding { class, module, struct_prefix, needs_properties, fields: drop_recursive(&fields, &mut Vec::new()) }
    }

    fn claim(&mut self, class: String) -> String {
        let class = if self.classes.contains(&class) { class + "A" } else { class };
        self.classes.insert(class.clone());
        class
    }

    fn name_struct(&mut self, place: &Place) -> StructName {
        let derived = naming::struct_class(&place.name, &StructName::Derived);
        if self.claim(derived.clone()) == derived { StructName::Derived } else { StructName::Suffixed }
    }

    fn block(&mut self, block: &published::Block, place: &Place) -> Fields {
        let mut fields = self.attributes(&block.attributes, place, None);
        for (name, nested) in &block.block_types {
            let inner =
                Place { name: format!("{}_{name}", place.name), path: format!("{}.{}_{name}", place.path, place.name) };
            let is_untyped = self.exceptions.untyped.contains(&format!("{}.{name}", place.path));
            // An untyped block has no structs, so it takes no names.
            let taken = is_untyped.then(|| self.classes.clone());
            let field = self.nested_block(name, nested, &inner);
            fields.push(if is_untyped { Field { property: Property::Untyped, ..field } } else { field });
            if let Some(taken) = taken {
                self.classes = taken;
            }
        }
        resolve_name_clashes(fields)
    }

    fn nested_block(&mut self, name: &str, nested: &published::BlockType, place: &Place) -> Field {
        let fields = self.block(&nested.block, place);
        let presence = if nested.min_items > 0 { Presence::Required } else { Presence::Optional };
        let field = Field::new(name, nest(nested.nesting_mode), presence);
        let all = |property| fields.iter().all(|field| field.property == property);
        let property = match nested.nesting_mode {
            Nesting::List | Nesting::Set => field.property,
            Nesting::Single if all(Property::Optional) => Property::Optional,
            Nesting::Single if all(Property::Required) => Property::Required,
            Nesting::Single if fields.iter().any(Field::is_settable_in_code) => Property::Optional,
            Nesting::Single | Nesting::Group | Nesting::Map => Property::ReadOnly,
        };
        let is_single = nested.max_items == 1 && field.value.is_sequence_of_objects();
        Field { form: Form::Block, property, is_single, struct_name: self.name_struct(place), fields, ..field }
    }

    fn attributes(
        &mut self,
        attributes: &IndexMap<String, published::Attribute>,
        place: &Place,
        around: Option<Flags>,
    ) -> Vec<Field> {
        attributes.iter().map(|(name, attribute)| self.attribute(name, attribute, place, around)).collect()
    }

    fn attribute(
        &mut self,
        name: &str,
        attribute: &published::Attribute,
        parent: &Place,
        around: Option<Flags>,
    ) -> Field {
        let place =
            Place { name: format!("{}_{}", parent.name, snake_case(name)), path: format!("{}.{name}", parent.path) };
        let own = Flags {
            required: attribute.required,
            optional: attribute.optional,
            is_nested_type: attribute.nested_type.is_some(),
        };
        let flags = match around {
            Some(around) if around.is_nested_type => Flags { is_nested_type: true, ..own },
            other => other.unwrap_or(own),
        };
        let (value, form, inner) = match &attribute.nested_type {
            Some(nested) => (
                nest(nested.nesting_mode),
                Form::NestedAttribute,
                self.attributes(&nested.attributes, &place, Some(flags)),
            ),
            None => {
                let (value, object) = read_type(&attribute.r#type);
                (value, Form::Attribute, self.attributes(&object, &place, Some(flags)))
            }
        };

        let presence = |required, optional| match (required, optional) {
            (_, true) => Presence::Optional,
            (true, _) => Presence::Required,
            _ => Presence::ReadOnly,
        };
        let mut field = Field::new(name, value, presence(flags.required, flags.optional));
        if around.is_some() && !(attribute.required || attribute.optional || attribute.computed) {
            // The fields of a plain object type have no flags of their own.
            field.presence = Presence::Optional;
        }
        if self.exceptions.untyped.contains(&place.path) {
            field.property = if field.is_settable_in_code() { Property::Untyped } else { Property::Missing };
        } else if field.value.holds_objects() {
            field.struct_name = self.name_struct(&place);
        }
        let is_null_by_default = self.exceptions.null_by_default.contains(&place.path);
        let (is_write_only, is_sensitive) = (attribute.write_only, attribute.sensitive);
        Field { form, is_write_only, is_sensitive, is_null_by_default, fields: resolve_name_clashes(inner), ..field }
    }
}

fn nest(nesting: Nesting) -> Type {
    match nesting {
        Nesting::Single | Nesting::Group => Type::Object,
        Nesting::List => Type::list(Type::Object),
        Nesting::Set => Type::Set(Box::new(Type::Object)),
        Nesting::Map => Type::map(Type::Object),
    }
}

/// A type in Terraform's notation, and the attributes of the object in it.
fn read_type(notation: &Value) -> (Type, IndexMap<String, published::Attribute>) {
    let collection = |wrap: fn(Box<Type>) -> Type, element| {
        let (element, object) = read_type(element);
        (wrap(Box::new(element)), object)
    };
    let kind = notation.get(0).unwrap_or(notation).as_str();
    match (kind, notation.get(1)) {
        (Some("string"), _) => (Type::String, IndexMap::new()),
        (Some("number"), _) => (Type::Number, IndexMap::new()),
        (Some("bool"), _) => (Type::Bool, IndexMap::new()),
        (Some("list"), Some(element)) => collection(Type::List, element),
        (Some("set"), Some(element)) => collection(Type::Set, element),
        (Some("map"), Some(element)) => collection(Type::Map, element),
        (Some("object"), Some(Value::Object(types))) => {
            let attribute = |notation: &Value| published::Attribute { r#type: notation.clone(), ..Default::default() };
            (Type::Object, types.iter().map(|(name, notation)| (name.clone(), attribute(notation))).collect())
        }
        // The generator types a dynamic value as a map.
        _ => (Type::map(Type::Any), IndexMap::new()),
    }
}

/// If several fields have the same property name, only the last one gets the property.
fn resolve_name_clashes(mut fields: Vec<Field>) -> Fields {
    let mut taken = BTreeSet::new();
    for field in fields.iter_mut().rev().filter(|field| !taken.insert(naming::property(&field.name))) {
        field.property = Property::Missing;
    }
    fields.into_iter().collect()
}

/// If a struct looks like one around it, the generator reuses the outer type, which may not fit. Such a property is
/// marked as missing.
fn drop_recursive<'a>(fields: &'a Fields, ancestors: &mut Vec<&'a Field>) -> Fields {
    let visit = |field: &'a Field| {
        if field.property == Property::Untyped || !field.value.holds_objects() {
            return field.clone();
        }
        if ancestors.iter().any(|ancestor| ancestor.name == field.name && outline(ancestor) == outline(field)) {
            return Field { property: Property::Missing, ..field.clone() };
        }
        ancestors.push(field);
        let fields = drop_recursive(&field.fields, ancestors);
        ancestors.pop();
        Field { fields, ..field.clone() }
    };
    fields.iter().map(visit).collect()
}

/// What the generator compares: the names and types of a struct's fields, and the names of theirs.
fn outline(field: &Field) -> Vec<(&str, &Type, Vec<&str>)> {
    let outlines = field
        .fields
        .iter()
        .map(|inner| (&*inner.name, &inner.value, inner.fields.iter().map(|last| &*last.name).collect()));
    outlines.collect()
}

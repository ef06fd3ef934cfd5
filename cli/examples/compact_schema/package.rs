//! Turns a prebuilt package, as `tools/classes.ts` describes it, into an edition of its provider.
//!
//! The package decides everything that shows in code. Where the two agree, the schema adds what a package cannot show.

use serde::Deserialize;
use twinform_core::internals::config::{Mode, Version};
use twinform_core::internals::schema::{
    Binding, Edition, Field, Fields, Form, Origin, Presence, Property, Provider, StructName, Type, naming,
};

#[derive(Deserialize)]
pub struct Package {
    library: String,
    package_version: String,
    provider_version: String,
    classes: Vec<Class>,
}

#[derive(Deserialize)]
struct Class {
    resource: Option<(Mode, String)>,
    class: String,
    module: String,
    needs_properties: bool,
    fields: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    name: String,
    member: String,
    property: Property,
    value: Type,
    #[serde(default)]
    is_block: bool,
    #[serde(default)]
    is_single: bool,
    #[serde(default)]
    is_write_only: bool,
    #[serde(default)]
    is_null_by_default: bool,
    r#struct: Option<String>,
    #[serde(default)]
    fields: Vec<Member>,
}

impl Package {
    pub fn edition_of(&self, schema: &Provider) -> Result<Edition, &'static str> {
        let mut resources = Vec::new();
        let mut configuration = None;
        for class in &self.classes {
            if let Some((mode, type_name)) = &class.resource {
                let binding = class.binding(schema.resource(*mode, type_name));
                resources.push(((*mode, type_name.clone()), binding));
            } else {
                configuration = Some(class.binding(Some(&schema.configuration)));
            }
        }
        let provider = Provider {
            source: schema.source.clone(),
            version: Some(Version::parse(&self.provider_version).ok_or("a package's version cannot be read")?),
            configuration: configuration.ok_or("a package has no provider class")?,
            resources: resources.into_iter().collect(),
            editions: Vec::new(),
        };
        let origin = Origin::Package { library: self.library.clone(), version: self.package_version.clone() };
        Ok(Edition { origin, provider })
    }
}

impl Class {
    fn binding(&self, known: Option<&Binding>) -> Binding {
        let struct_prefix = known.map_or_else(|| self.module.replace('-', "_"), |known| known.struct_prefix.clone());
        Binding {
            class: self.class.clone(),
            module: self.module.clone(),
            needs_properties: self.needs_properties,
            fields: fields(&self.fields, known.map(|known| &known.fields), &struct_prefix),
            struct_prefix,
        }
    }
}

/// The fields are in the schema's order, so that a block that has not changed is stored only once.
fn fields(members: &[Member], known: Option<&Fields>, path: &str) -> Fields {
    let known = known.cloned().unwrap_or_default();
    let mut fields: Vec<Field> = members.iter().map(|member| member.field(known.get(&member.name), path)).collect();
    // No class can show a field that the generator leaves out.
    let is_hidden =
        |field: &&Field| field.property == Property::Missing && members.iter().all(|it| it.name != field.name);
    fields.extend(known.iter().filter(is_hidden).cloned());
    fields.sort_by_key(|field| known.iter().position(|known| known.name == field.name).unwrap_or(usize::MAX));
    fields.into_iter().collect()
}

impl Member {
    fn field(&self, known: Option<&Field>, around: &str) -> Field {
        let is_named_by_rule = naming::property(&self.name) == self.member;
        let property = if is_named_by_rule { self.property } else { Property::Missing };
        if let (Property::Untyped | Property::Missing, Some(known)) = (property, known) {
            return Field { property, ..known.clone() };
        }
        let path = format!("{around}_{}", naming::snake_case(&self.name));
        let own = Field {
            form: self.form(known),
            property,
            is_single: self.is_single,
            is_write_only: self.is_write_only,
            is_sensitive: known.is_some_and(|known| known.is_sensitive),
            is_null_by_default: self.is_null_by_default,
            struct_name: self.struct_name(&path),
            fields: fields(&self.fields, known.map(|known| &known.fields), &path),
            ..Field::new(&self.name, self.value.clone(), self.presence(known))
        };
        match known {
            Some(known) if is_same_type(&own.value, &known.value) => {
                Field { value: known.value.clone(), is_write_only: own.is_write_only || known.is_write_only, ..own }
            }
            _ => own,
        }
    }

    /// The two kinds of attribute look alike in code, and so does a block that cannot be set.
    fn form(&self, known: Option<&Field>) -> Form {
        match known.map(|known| known.form) {
            _ if self.is_block => Form::Block,
            Some(form) if form != Form::Block || self.property == Property::ReadOnly => form,
            _ if self.value.holds_objects() => Form::NestedAttribute,
            _ => Form::Attribute,
        }
    }

    fn presence(&self, known: Option<&Field>) -> Presence {
        match (self.property, known) {
            (property, Some(known)) if known.property == property => known.presence,
            // The generator requires a lone block whose arguments are all required, and Terraform does not.
            (Property::Required, _) if !(self.is_block && self.value == Type::Object) => Presence::Required,
            (Property::ReadOnly, _) => Presence::ReadOnly,
            _ => Presence::Optional,
        }
    }

    fn struct_name(&self, path: &str) -> StructName {
        let Some(class) = &self.r#struct else { return StructName::Derived };
        let mut by_rule = [StructName::Derived, StructName::Suffixed].into_iter();
        by_rule.find(|name| naming::struct_class(path, name) == *class).unwrap_or(StructName::Given(class.clone()))
    }
}

/// Inside a collection, code does not tell a set from a list.
fn is_same_type(own: &Type, known: &Type) -> bool {
    fn without_sets(value: &Type) -> Type {
        match value {
            Type::List(element) | Type::Set(element) => Type::list(without_sets(element)),
            Type::Map(element) => Type::map(without_sets(element)),
            other => other.clone(),
        }
    }
    matches!(own, Type::Set(_)) == matches!(known, Type::Set(_)) && without_sets(own) == without_sets(known)
}

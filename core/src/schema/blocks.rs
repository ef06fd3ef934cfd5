//! Chooses between block and attribute wherever [`super::conform`] leaves that open. Only HCL needs this choice.
//!
//! Terraform rejects a wrong choice, so a guess can cost an edit but never change a plan.

use std::collections::BTreeSet;

use super::conform::take_blocks;
use super::{Field, Fields, Form, GIVE_SCHEMA, ModuleSchemas, Type};
use crate::config::{Address, Attribute, Body, Config, Entry, Expr, Item, Kind, ResourceAddress, language};
use crate::source::{Code, Diagnostic, Span};

/// What the names of maps end in, across providers.
const MAP_NAMES: [&str; 14] = [
    "annotations",
    "attributes",
    "env",
    "headers",
    "keepers",
    "labels",
    "map",
    "parameters",
    "properties",
    "tags",
    "tags_all",
    "triggers",
    "variables",
    "vars",
];

/// Returns the one notice that lists the guesses.
pub fn choose_blocks(config: &mut Config, schemas: &ModuleSchemas<'_>) -> Option<Diagnostic> {
    let mut guesses = Guesses::default();
    for declaration in &mut config.declarations {
        match &declaration.kind {
            Kind::Provider(name) => {
                let fields = schemas.provider(name).map(|provider| &provider.configuration.fields);
                let mut choice = Choice::new(schemas, name, fields, &mut guesses);
                choice.body(&mut declaration.body, fields, &format!("provider.{name}"), &[]);
            }
            Kind::Named(Address::Resource(address)) => resource(address, &mut declaration.body, schemas, &mut guesses),
            _ => {
                for block in declaration.body.all_blocks_mut() {
                    if let Some(address) = block.data_address() {
                        resource(&address, &mut block.body, schemas, &mut guesses);
                    }
                }
            }
        }
    }
    guesses.notice()
}

fn resource(address: &ResourceAddress, body: &mut Body, schemas: &ModuleSchemas<'_>, guesses: &mut Guesses) {
    // Terraform's own resources have no blocks.
    if address.provider(body) != "terraform" {
        let fields = schemas.resource(address, body).map(|binding| &binding.fields);
        let mut choice = Choice::new(schemas, address.provider(body), fields, guesses);
        let meta = language::meta_arguments(address.mode.keyword());
        choice.body(body, fields, &address.type_name, meta);
    }
}

struct Choice<'a> {
    /// Terraform takes blocks for a list of objects only if this whole schema could be of the old plugin SDK.
    whole: Option<&'a Fields>,
    /// Whether the module is for an earlier major version than the schema. Most nested attributes were blocks there.
    is_earlier_major: bool,
    guesses: &'a mut Guesses,
}

impl<'a> Choice<'a> {
    fn new(schemas: &ModuleSchemas<'_>, provider: &str, fields: Option<&'a Fields>, guesses: &'a mut Guesses) -> Self {
        let version = schemas.provider(provider).and_then(|provider| provider.version);
        let required = schemas.requirements.get(provider).zip(version);
        let is_earlier_major = required.is_some_and(|(it, version)| it.constraint.ends_before_major(version));
        Self { whole: fields, is_earlier_major, guesses }
    }

    fn body(&mut self, body: &mut Body, fields: Option<&Fields>, subject: &str, meta: &[&str]) {
        let field = |name: &str| fields.and_then(|fields| fields.get(name));
        let with_blocks: BTreeSet<String> = body.all_blocks().map(|block| block.name().to_owned()).collect();
        for mut item in std::mem::take(&mut body.items) {
            if let Item::Attribute(attribute) = &mut item
                && attribute.may_be_block
                && !meta.contains(&attribute.name.as_str())
                && self.is_block(attribute, field(&attribute.name), with_blocks.contains(&attribute.name), subject)
                && let Some(blocks) = take_blocks(attribute)
            {
                body.items.extend(blocks.into_iter().map(|mut block| {
                    block.body.items.retain(|item| !matches!(item, Item::Attribute(inner) if inner.value.is_null()));
                    Item::Block(block)
                }));
            } else {
                body.items.push(item);
            }
        }
        for block in body.all_blocks_mut().filter(|block| !meta.contains(&block.name())) {
            let (inner, subject) =
                (field(block.name()).map(|field| &field.fields), format!("{subject}.{}", block.name()));
            if let Some(content) = block.content_mut() {
                self.body(content, inner, &subject, &[]);
            }
        }
    }

    /// An empty list always stays an attribute. It means "none", whereas no blocks mean "keep whatever is there".
    fn is_block(&mut self, attribute: &Attribute, field: Option<&Field>, has_dynamic: bool, subject: &str) -> bool {
        let Attribute { name, value, span, .. } = attribute;
        let Some(objects) = objects_in(value) else { return false };
        let entries = || objects.iter().copied().flatten();
        let is_list = value.as_elements().is_some();
        if objects.is_empty() && field.is_none() {
            self.guesses.add(format!("{subject}.{name}"), false, *span);
        }
        if objects.is_empty() || !entries().all(|entry| entry.key.as_text().is_some_and(is_argument_name)) {
            return false;
        }
        match field {
            Some(field) if field.is_attribute_as_blocks() => {
                // An object may have keys that Terraform drops. A block may not.
                let is_known = |entry: &Entry| entry.key.as_text().and_then(|key| field.fields.get(key)).is_some();
                let has_known_keys = entries().all(|entry| entry.value.is_null() || is_known(entry));
                is_list && has_known_keys && !has_dynamic && self.whole.is_some_and(fits_old_sdk)
            }
            Some(field) if field.form != Form::NestedAttribute || !self.is_earlier_major => false,
            _ if has_dynamic => true,
            _ => {
                let is_block = is_list || !is_map(name, value);
                self.guesses.add(format!("{subject}.{name}"), is_block, *span);
                is_block
            }
        }
    }
}

/// The entries of an object, or of each object in a list that holds nothing else.
fn objects_in(value: &Expr) -> Option<Vec<&[Entry]>> {
    match value.as_elements() {
        Some(elements) => elements.iter().map(|element| element.value.as_entries()).collect(),
        None => Some(vec![value.as_entries()?]),
    }
}

/// Providers name their arguments in snake case.
fn is_argument_name(key: &str) -> bool {
    language::is_identifier(key) && key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

fn is_map(name: &str, object: &Expr) -> bool {
    let is_flat = |entry: &Entry| entry.value.as_entries().is_none() && entry.value.as_elements().is_none();
    is_map_name(name) && object.as_entries().into_iter().flatten().all(is_flat)
}

/// Whether a flat object of this name is taken for a map where there is no schema.
pub(crate) fn is_map_name(name: &str) -> bool {
    MAP_NAMES.iter().any(|map| name.strip_suffix(map).is_some_and(|rest| rest.is_empty() || rest.ends_with('_')))
}

/// This is the test in Terraform's `blocktoattr` package.
fn fits_old_sdk(fields: &Fields) -> bool {
    fields.iter().all(|field| match (field.form, &field.value) {
        (Form::Block, _) => fits_old_sdk(&field.fields),
        (Form::NestedAttribute, _) | (_, Type::Object | Type::Any) => false,
        (_, Type::Map(element)) if matches!(**element, Type::Object | Type::Any) => false,
        (_, Type::List(element) | Type::Set(element) | Type::Map(element)) => match &**element {
            Type::List(inner) | Type::Set(inner) | Type::Map(inner) => **inner == Type::String,
            _ => true,
        },
        _ => true,
    })
}

#[derive(Default)]
struct Guesses {
    blocks: BTreeSet<String>,
    attributes: BTreeSet<String>,
    first: Option<Span>,
}

impl Guesses {
    fn add(&mut self, subject: String, is_block: bool, span: Span) {
        if is_block { &mut self.blocks } else { &mut self.attributes }.insert(subject);
        self.first.get_or_insert(span);
    }

    fn notice(self) -> Option<Diagnostic> {
        let mut message = "JSON spells blocks and attributes alike, and no schema tells these apart.".to_owned();
        for (form, subjects) in [("blocks", self.blocks), ("attributes", self.attributes)] {
            if !subjects.is_empty() {
                message += &format!(" Guessed to be {form}: {}.", Vec::from_iter(subjects).join(", "));
            }
        }
        let remedy =
            format!("Run \"terraform validate\", which rejects a wrong guess. To avoid guesses, {GIVE_SCHEMA}.");
        Some(Diagnostic::notice(Code::GuessedBlockOrAttribute, self.first?, message, remedy))
    }
}

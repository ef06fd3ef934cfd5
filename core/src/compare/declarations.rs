//! Turns a configuration into one value for each of its addresses and settings.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::expressions::{Expected, Scope};
use super::value::{Meaning, Members, Origin, Value};
use crate::config::language::{self, Reading};
use crate::config::{Address, Attribute, Block, Body, Config, Declaration, Expr, ExprKind, Item, Kind};
use crate::config::{ProviderSource, Reference, Renames, VariableType};
use crate::hcl::write::{Layout, expression};
use crate::json;
use crate::schema::{self, Fields, ModuleSchemas, Schemas};

pub const REQUIREMENTS: &str = "terraform.required_providers";

/// Gives each part the one form that [`read`] expects.
pub fn prepare(config: &mut Config, schemas: &Schemas) {
    let schemas = schemas.for_module(config);
    schema::conform(config, &schemas);
    let mut place = Vec::new();
    for declaration in &mut config.declarations {
        place.clear();
        place.push(declaration.keyword());
        json::restore_plain_blocks(&mut declaration.body);
        fold_constants(&mut declaration.body, &mut place);
    }
}

/// Gives the named values in the order of their names. A value is built only when it is asked for, which keeps the
/// memory small for a large module.
pub fn read<'a>(
    config: &'a Config,
    schemas: &'a Schemas,
    renames: &'a Renames,
) -> impl Iterator<Item = (String, Value<'a>)> {
    let mut reader = Reader {
        schemas: schemas.for_module(config),
        unordered: json::unordered_documents(config),
        scope: Scope { renames, bound: Vec::new() },
        place: Vec::new(),
    };
    let mut entries = BTreeMap::new();
    for declaration in &config.declarations {
        let (keyword, body) = (declaration.keyword(), &declaration.body);
        let name = match &declaration.kind {
            Kind::Settings => {
                for (name, value) in settings(reader.members(declaration)) {
                    insert_numbered(&mut entries, name, Entry::Setting(value.into()));
                }
                continue;
            }
            // Terraform implies an empty provider block.
            Kind::Provider(_) if reader.members(declaration).is_empty() => continue,
            Kind::Provider(name) => format!("provider.{}", declaration.provider_name().as_ref().unwrap_or(name)),
            Kind::Named(address) => reader.scope.renamed(address),
            Kind::Moved | Kind::Removed => format!("{keyword} from {}", written_address(body.value("from"))),
            Kind::Import => format!("import to {}", import_target(body.value("to"), renames)),
            Kind::Other { labels, .. } => format!("{keyword}.{}", labels.join(".")),
        };
        insert_numbered(&mut entries, name, Entry::Declaration(declaration));
    }
    entries.into_iter().map(move |(name, entry)| match entry {
        Entry::Declaration(declaration) => (name, reader.declaration(declaration)),
        Entry::Setting(value) => (name, *value),
    })
}

enum Entry<'a> {
    Declaration(&'a Declaration),
    Setting(Box<Value<'a>>),
}

/// A name can repeat: several imports may have one target, which Terraform reports only when it plans.
fn insert_numbered<'a>(entries: &mut BTreeMap<String, Entry<'a>>, name: String, entry: Entry<'a>) {
    let (mut free, mut number) = (None, 1);
    while entries.contains_key(free.as_ref().unwrap_or(&name)) {
        number += 1;
        free = Some(format!("{name} ({number})"));
    }
    entries.insert(free.unwrap_or(name), entry);
}

/// The address that identifies a block without labels. It is empty for an invalid block, which is still compared.
fn written_address(address: Option<&Expr>) -> String {
    address.map(|address| expression(address, Layout::Flat).text).unwrap_or_default()
}

fn import_target(address: Option<&Expr>, renames: &Renames) -> String {
    let written = written_address(address);
    let renamed = address.and_then(|address| {
        let Reference::Declared(old, _) = address.reference(&[])? else { return None };
        Some(format!("{}{}", renames.get(&old)?, written.strip_prefix(&old.to_string())?))
    });
    renamed.unwrap_or(written)
}

/// Where JSON allows no expression, it holds the expression's result. So both sides are reduced to that result.
fn fold_constants<'a>(body: &'a mut Body, place: &mut Vec<&'a str>) {
    for item in &mut body.items {
        match item {
            Item::Attribute(attribute) => {
                if language::reading(place, &attribute.name) == Reading::Literal
                    && let Some(result) = attribute.value.constant()
                {
                    attribute.value = result;
                }
            }
            Item::Block(block) => {
                place.push(&block.keyword);
                fold_constants(&mut block.body, place);
                place.pop();
            }
        }
    }
}

struct Reader<'a> {
    schemas: ModuleSchemas<'a>,
    /// The policy documents whose statements may come in any order.
    unordered: BTreeSet<Address>,
    scope: Scope<'a>,
    /// The keywords of the blocks around the current item, outermost first.
    place: Vec<&'a str>,
}

/// The schema of a body's arguments, if there is one, and what is expected of the arguments that it lacks.
#[derive(Clone, Copy)]
struct Shape<'a> {
    fields: Option<&'a Fields>,
    others: Expected<'a>,
}

/// The shape of a block that Terraform itself defines.
const BUILT_IN: Shape<'_> = Shape { fields: None, others: Expected::Converted };

impl<'a> Reader<'a> {
    fn declaration(&mut self, declaration: &'a Declaration) -> Value<'a> {
        let (keyword, mut members) = (declaration.keyword(), self.members(declaration));
        let local = if keyword == "locals" { members.remove("value") } else { None };
        local.unwrap_or_else(|| Meaning::Members(members).at(Origin::Block(keyword, declaration.span)))
    }

    fn members(&mut self, declaration: &'a Declaration) -> Members<'a> {
        let (keyword, body) = (declaration.keyword(), &declaration.body);
        let shape = match keyword {
            "locals" | "module" => Shape { fields: None, others: Expected::Exact },
            "resource" | "data" | "ephemeral" | "provider" | "action" => Shape {
                fields: self.schemas.declaration(declaration).map(|binding| &binding.fields),
                others: Expected::Unknown,
            },
            _ => BUILT_IN,
        };
        self.place.clear();
        self.place.push(keyword);
        let mut members = self.body(body, shape);
        if declaration.resource().is_some_and(|address| names_implied_provider(&address.type_name, body)) {
            members.remove("provider");
        }
        if declaration.address().is_some_and(|address| self.unordered.contains(address))
            && let Some(Value { meaning, .. }) = members.get_mut("statement")
            && let Meaning::List(statements) = meaning
        {
            *meaning = Meaning::set(std::mem::take(statements));
        }
        members
    }

    fn body(&mut self, body: &'a Body, shape: Shape<'a>) -> Members<'a> {
        let mut members = Vec::with_capacity(body.items.len());
        let block_names: BTreeSet<&str> = body.all_blocks().map(Block::name).collect();
        // For each key, the first item and the values of all its blocks.
        let mut blocks: BTreeMap<Cow<'a, str>, (&Item, Vec<Value<'a>>)> = BTreeMap::new();
        for item in &body.items {
            match item {
                Item::Attribute(attribute) if !block_names.contains(item.name()) => {
                    members.extend(
                        self.attribute(attribute, body, shape).map(|value| (Value::text(&attribute.name), value)),
                    );
                }
                // Without a schema, the plain blocks beside dynamic ones still look like an argument, as they do in
                // JSON.
                Item::Attribute(attribute) if attribute.may_be_block && !shape.knows(attribute) => {
                    let written = match self.scope.value(&attribute.value, Expected::Unknown) {
                        Value { meaning: Meaning::List(elements), .. } => elements,
                        only => vec![only],
                    };
                    blocks.entry(Cow::from(&attribute.name)).or_insert((item, Vec::new())).1.extend(written);
                }
                // The blocks of the same name must not replace this argument.
                Item::Attribute(attribute) => {
                    let key = Value::text(format!("{} =", attribute.name));
                    members.extend(self.attribute(attribute, body, shape).map(|value| (key, value)));
                }
                Item::Block(block) => {
                    let value = self.block(block, shape);
                    blocks.entry(key_of(block)).or_insert((item, Vec::new())).1.push(value);
                }
            }
        }
        for (key, (first, values)) in blocks {
            let expected =
                shape.fields.and_then(|fields| fields.get(first.name())).map_or(Expected::Unknown, Expected::of);
            let value = expected.sequence(values, Origin::Block(first.name(), first.span()));
            if key != "lifecycle" || !matches!(&value.meaning, Meaning::Members(members) if members.is_empty()) {
                members.push((Value::text(key), value));
            }
        }
        Members::new(members)
    }

    fn block(&mut self, block: &'a Block, outer: Shape<'a>) -> Value<'a> {
        let shape = match block.data_address() {
            Some(address) => {
                let fields = self.schemas.resource(&address, &block.body).map(|binding| &binding.fields);
                Shape { fields, others: Expected::Unknown }
            }
            None if language::nested_block(&self.place, &block.keyword).is_some() => BUILT_IN,
            None => Shape {
                fields: outer.fields.and_then(|fields| fields.get(block.name())).map(|field| &field.fields),
                ..outer
            },
        };
        let origin = Origin::Block(block.name(), block.span);
        self.place.push(&block.keyword);
        let meaning = match block.as_dynamic() {
            None => Meaning::Members(self.body(&block.body, shape)),
            Some(dynamic) => {
                let mut members = vec![(Value::text("for_each"), self.scope.exact(&dynamic.for_each.value))];
                self.scope.bound.push(dynamic.iterator);
                members
                    .extend(block.body.value("labels").map(|labels| (Value::text("labels"), self.scope.exact(labels))));
                self.place.push("content");
                let content = Meaning::Members(self.body(&dynamic.content.body, shape));
                self.place.pop();
                self.scope.bound.pop();
                members.push((Value::text("content"), content.at(origin)));
                Meaning::members([(Value::text("dynamic"), Meaning::members(members).at(origin))])
            }
        };
        self.place.pop();
        if block.keyword == "provisioner" {
            return Meaning::members([(Value::text(block.labels.concat()), meaning.at(origin))]).at(origin);
        }
        meaning.at(origin)
    }

    /// The result is `None` if the argument means the same as leaving it out.
    fn attribute(&mut self, attribute: &'a Attribute, body: &Body, shape: Shape<'a>) -> Option<Value<'a>> {
        let (name, value) = (attribute.name.as_str(), &attribute.value);
        let expected = match (self.place.as_slice(), name, shape.fields.and_then(|fields| fields.get(name))) {
            (["variable"], "default", _) => return Some(self.scope.value(value, expected_default(body))),
            (["output"], "value", _) | ([_], "for_each", _) => Expected::Exact,
            ([keyword], ..) if language::meta_arguments(keyword).contains(&name) => Expected::Converted,
            (_, _, Some(field)) => Expected::of(field),
            (["data"], "config", _) if body.sets("backend") => Expected::Converted,
            _ => shape.others,
        };
        match language::reading(&self.place, name) {
            Reading::Value | Reading::Literal if value.is_null() && !matches!(expected, Expected::Exact) => None,
            Reading::Value | Reading::Literal => Some(self.scope.value(value, expected)),
            Reading::Type => Some(self.type_constraint(value)),
            _ if value.as_elements().is_some_and(<[_]>::is_empty) => None,
            reading => Some(self.keywords(value, reading)),
        }
    }

    fn type_constraint(&mut self, expr: &'a Expr) -> Value<'a> {
        match expr.as_name() {
            Some(bare @ ("list" | "map")) => {
                Meaning::Call(bare, vec![Meaning::Name("any".into()).implied()]).at(Origin::Expr(expr))
            }
            _ => self.scope.exact(expr),
        }
    }

    /// The value of an argument such as `depends_on`, whose names are not evaluated and whose order does not count.
    fn keywords(&mut self, expr: &'a Expr, reading: Reading) -> Value<'a> {
        let meaning = match &expr.kind {
            ExprKind::Tuple(elements) => {
                Meaning::set(elements.iter().map(|element| self.keywords(&element.value, reading)).collect())
            }
            ExprKind::Object(entries) => {
                let members = entries.iter().map(|entry| {
                    let name = entry.key.dotted_name().or_else(|| entry.key.literal_as_string());
                    (
                        name.map_or_else(|| self.scope.exact(&entry.key), Value::text),
                        self.keywords(&entry.value, reading),
                    )
                });
                Meaning::members(Vec::from_iter(members))
            }
            ExprKind::Name(root, steps) if reading != Reading::Dependency => {
                self.scope.steps(Meaning::Name(root.into()), steps)
            }
            _ => return self.scope.exact(expr),
        };
        meaning.at(Origin::Expr(expr))
    }
}

impl Shape<'_> {
    fn knows(&self, attribute: &Attribute) -> bool {
        self.fields.is_some_and(|fields| fields.get(&attribute.name).is_some())
    }
}

/// Blocks with the same key form one list. Provisioners run in one order, whatever their types, so they share a key.
fn key_of(block: &Block) -> Cow<'_, str> {
    match block.keyword.as_str() {
        "dynamic" | "provisioner" => block.name().into(),
        keyword => block.labels.iter().fold(keyword.into(), |key, label| format!("{key}.{label}").into()),
    }
}

fn names_implied_provider(type_name: &str, body: &Body) -> bool {
    body.value("provider").and_then(Expr::as_name) == type_name.split('_').next()
}

fn expected_default(variable: &Body) -> Expected<'static> {
    let wanted = variable.value("type").map_or(VariableType::Any, VariableType::read);
    if wanted.contains(&VariableType::is_loose) { Expected::Exact } else { Expected::Converted }
}

/// Gives each setting its own name, and also each part of a provider's requirement.
fn settings<'a>(mut members: Members<'a>) -> Vec<(String, Value<'a>)> {
    let mut settings = Vec::new();
    if let Some(Meaning::Members(providers)) = members.remove("required_providers").map(|value| value.meaning) {
        for (provider, requirement) in providers.into_named() {
            let parts = match requirement.meaning {
                Meaning::Members(parts) => parts,
                _ => Members::new(vec![(Value::text("version"), requirement)]),
            };
            for (part, mut value) in parts.into_named() {
                if let Some(source) = value.as_text().filter(|_| part == "source").map(ProviderSource::parse) {
                    if source == ProviderSource::parse(&provider) {
                        continue;
                    }
                    value.meaning = Meaning::Text(source.to_string().into());
                }
                settings.push((format!("{REQUIREMENTS}.{provider}.{part}"), value));
            }
        }
    }
    settings.extend(members.into_named().map(|(name, value)| (format!("terraform.{name}"), value)));
    settings
}

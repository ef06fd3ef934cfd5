//! A configuration as one value for each of its addresses and settings.

use std::collections::{BTreeMap, BTreeSet};

use super::expressions::{Expected, Scope};
use super::value::{Meaning, Members, Origin, Value};
use crate::config::language::{self, Reading};
use crate::config::{Address, Attribute, Block, Body, Config, Declaration, Expr, ExprKind, Item, Kind};
use crate::config::{ProviderSource, Renames, VariableType};
use crate::hcl::write::{Layout, expression};
use crate::json;
use crate::schema::{self, Fields, ModuleSchemas, Schemas};

pub type Declared<'a> = BTreeMap<String, Value<'a>>;

pub const REQUIREMENTS: &str = "terraform.required_providers";

/// Gives each part the one form that [`read`] expects.
pub fn prepare(config: &mut Config, schemas: &Schemas) {
    let schemas = schemas.for_module(config);
    schema::conform(config, &schemas);
    for declaration in &mut config.declarations {
        let place = [declaration.keyword()];
        json::restore_written_blocks(&mut declaration.body);
        work_out_constants(&mut declaration.body, &place);
    }
}

pub fn read<'a>(config: &'a Config, schemas: &'a Schemas, renames: &'a Renames) -> Declared<'a> {
    let schemas = schemas.for_module(config);
    let unordered = json::unordered_documents(config);
    let mut reader = Reader { schemas, scope: Scope { renames, bound: Vec::new() }, place: Vec::new() };
    let mut declared = Declared::new();
    for (name, value) in config.declarations.iter().flat_map(|it| reader.declaration(it, &unordered)) {
        // Several imports may share a target, which Terraform reports only when it plans.
        let numbered = (2..).map(|number: u32| format!("{name} ({number})"));
        let name = std::iter::once(name.clone()).chain(numbered).find(|name| !declared.contains_key(name));
        declared.extend(name.map(|name| (name, value)));
    }
    declared
}

/// Where JSON has no room for an expression, it holds the result.
fn work_out_constants(body: &mut Body, place: &[&str]) {
    for item in &mut body.items {
        match item {
            Item::Attribute(it) if language::reading(place, &it.name) == Reading::Literal => {
                it.value.constant().into_iter().for_each(|result| it.value = result);
            }
            Item::Attribute(_) => {}
            Item::Block(block) => work_out_constants(&mut block.body, &[place, &[&block.keyword]].concat()),
        }
    }
}

struct Reader<'a> {
    schemas: ModuleSchemas<'a>,
    scope: Scope<'a>,
    place: Vec<&'a str>,
}

/// What is known of a body's arguments, and what is expected of all the others.
#[derive(Clone, Copy)]
struct Shape<'a> {
    fields: Option<&'a Fields>,
    others: Expected<'a>,
}

const OF_LANGUAGE: Shape<'_> = Shape { fields: None, others: Expected::Converted };

impl<'a> Reader<'a> {
    fn declaration(&mut self, declaration: &'a Declaration, unordered: &BTreeSet<Address>) -> Vec<(String, Value<'a>)> {
        let (keyword, body) = (declaration.keyword(), &declaration.body);
        let shape = match keyword {
            "locals" | "module" => Shape { fields: None, others: Expected::Exact },
            "resource" | "data" | "ephemeral" | "provider" | "action" => {
                Shape { fields: self.schemas.declaration(declaration).map(|it| &it.fields), others: Expected::Unknown }
            }
            _ => OF_LANGUAGE,
        };
        self.place = vec![keyword];
        let mut members = self.body(body, shape);
        if declaration.resource().is_some_and(|address| names_implied_provider(&address.type_name, body)) {
            members.remove(&Value::text("provider"));
        }
        if declaration.address().is_some_and(|address| unordered.contains(address))
            && let Some(Value { meaning, .. }) = members.get_mut(&Value::text("statement"))
            && let Meaning::List(statements) = meaning
        {
            *meaning = Meaning::set(std::mem::take(statements));
        }

        let name = match &declaration.kind {
            Kind::Settings => return settings(members),
            // Terraform implies an empty one.
            Kind::Provider(_) if members.is_empty() => return Vec::new(),
            Kind::Provider(_) => format!("provider.{}", declaration.provider_name().unwrap_or_default()),
            Kind::Named(address) => self.scope.renames.get(address).unwrap_or(address).to_string(),
            Kind::Moved | Kind::Removed => format!("{keyword} from {}", self.target(body.value("from"), false)),
            Kind::Import => format!("import to {}", self.target(body.value("to"), true)),
            Kind::Other { labels, .. } => format!("{keyword}.{}", labels.join(".")),
        };
        let local = if keyword == "locals" { members.remove(&Value::text("value")) } else { None };
        vec![(name, local.unwrap_or_else(|| Meaning::members(members).at(Origin::Block(keyword, declaration.span))))]
    }

    /// The address by which a block without labels is known.
    fn target(&self, address: Option<&Expr>, follows_renames: bool) -> String {
        let written = address.map(|address| expression(address, Layout::Flat).text).unwrap_or_default();
        let renamed = address.filter(|_| follows_renames).and_then(|address| {
            let crate::config::Reference::Declared(old, _) = address.reference(&[])? else { return None };
            Some(format!("{}{}", self.scope.renames.get(&old)?, written.strip_prefix(&old.to_string())?))
        });
        renamed.unwrap_or(written)
    }

    fn body(&mut self, body: &'a Body, shape: Shape<'a>) -> Members<'a> {
        let mut members = Members::new();
        let with_blocks: BTreeSet<&str> = body.all_blocks().map(Block::name).collect();
        let mut blocks: BTreeMap<String, (&Item, Vec<Value<'a>>)> = BTreeMap::new();
        for item in &body.items {
            match item {
                // With no schema, the written blocks beside dynamic ones are still as JSON spells them.
                Item::Attribute(it) if it.may_be_block && with_blocks.contains(item.name()) && !shape.knows(it) => {
                    let written = match self.scope.value(&it.value, Expected::Unknown) {
                        Value { meaning: Meaning::List(elements), .. } => elements,
                        only => vec![only],
                    };
                    blocks.entry(it.name.clone()).or_insert((item, Vec::new())).1.extend(written);
                }
                Item::Attribute(it) => {
                    let suffix = if with_blocks.contains(item.name()) { " =" } else { "" };
                    let key = Value::text(format!("{}{suffix}", it.name));
                    members.extend(self.attribute(it, body, shape).map(|value| (key, value)));
                }
                Item::Block(block) => {
                    let value = self.block(block, shape);
                    blocks.entry(key_of(block)).or_insert((item, Vec::new())).1.push(value);
                }
            }
        }
        for (key, (first, values)) in blocks {
            let expected = shape.fields.and_then(|it| it.get(first.name())).map_or(Expected::Unknown, Expected::of);
            let value = expected.sequence(values, Origin::Block(first.name(), first.span()));
            if key != "lifecycle" || value.meaning != Meaning::Members(Vec::new()) {
                members.insert(Value::text(key), value);
            }
        }
        members
    }

    fn block(&mut self, block: &'a Block, outer: Shape<'a>) -> Value<'a> {
        let shape = match block.data_address() {
            Some(address) => {
                let fields = self.schemas.resource(&address, &block.body).map(|binding| &binding.fields);
                Shape { fields, others: Expected::Unknown }
            }
            None if language::nested_block(&self.place, &block.keyword).is_some() => OF_LANGUAGE,
            None => Shape { fields: outer.fields.and_then(|it| it.get(block.name())).map(|it| &it.fields), ..outer },
        };
        let origin = Origin::Block(block.name(), block.span);
        self.place.push(&block.keyword);
        let mut members = match block.as_dynamic() {
            None => self.body(&block.body, shape),
            Some(dynamic) => {
                let mut members = Members::from([(Value::text("for_each"), self.scope.exact(&dynamic.for_each.value))]);
                self.scope.bound.push(dynamic.iterator);
                members.extend(block.body.value("labels").map(|it| (Value::text("labels"), self.scope.exact(it))));
                self.place.push("content");
                let content = Meaning::members(self.body(&dynamic.content.body, shape));
                self.place.pop();
                self.scope.bound.pop();
                members.insert(Value::text("content"), content.at(origin));
                Members::from([(Value::text("dynamic"), Meaning::members(members).at(origin))])
            }
        };
        self.place.pop();
        if block.keyword == "provisioner" {
            members = Members::from([(Value::text(block.labels.concat()), Meaning::members(members).at(origin))]);
        }
        Meaning::members(members).at(origin)
    }

    /// `None` if it says the same as leaving it out.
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
                Meaning::Call(bare, vec![Meaning::Name("any".to_owned()).implied()]).at(Origin::Expr(expr))
            }
            _ => self.scope.exact(expr),
        }
    }

    fn keywords(&mut self, expr: &'a Expr, reading: Reading) -> Value<'a> {
        let meaning = match &expr.kind {
            ExprKind::Tuple(elements) => {
                Meaning::set(elements.iter().map(|element| self.keywords(&element.value, reading)).collect())
            }
            ExprKind::Object(entries) => {
                let key = |key: &Expr| Value::text(key.dotted_name().or(key.literal_as_string()).unwrap_or_default());
                Meaning::members(entries.iter().map(|it| (key(&it.key), self.keywords(&it.value, reading))))
            }
            ExprKind::Name(root, steps) if reading != Reading::Dependency => {
                self.scope.steps(Meaning::Name(root.clone()), steps)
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

/// Provisioners run in one order, whatever their types.
fn key_of(block: &Block) -> String {
    match block.keyword.as_str() {
        "dynamic" | "provisioner" => block.name().to_owned(),
        keyword => block.labels.iter().fold(keyword.to_owned(), |key, label| format!("{key}.{label}")),
    }
}

fn names_implied_provider(type_name: &str, body: &Body) -> bool {
    body.value("provider").and_then(Expr::as_name) == type_name.split('_').next()
}

fn expected_default(variable: &Body) -> Expected<'static> {
    let wanted = variable.value("type").map_or(VariableType::Any, VariableType::read);
    if wanted.contains(&VariableType::is_loose) { Expected::Exact } else { Expected::Converted }
}

/// Each setting stands alone, and so does each part of a provider's requirement.
fn settings<'a>(mut members: Members<'a>) -> Vec<(String, Value<'a>)> {
    let named = |(key, value): (Value<'a>, Value<'a>)| (key.as_text().unwrap_or_default().to_owned(), value);
    let mut settings = Vec::new();
    if let Some(Meaning::Members(providers)) = members.remove(&Value::text("required_providers")).map(|it| it.meaning) {
        for (provider, requirement) in providers.into_iter().map(named) {
            let parts = match requirement.meaning {
                Meaning::Members(parts) => parts,
                _ => vec![(Value::text("version"), requirement)],
            };
            for (part, mut value) in parts.into_iter().map(named) {
                if let Some(source) = value.as_text().filter(|_| part == "source").map(ProviderSource::parse) {
                    if source == ProviderSource::parse(&provider) {
                        continue;
                    }
                    value.meaning = Meaning::Text(source.to_string());
                }
                settings.push((format!("{REQUIREMENTS}.{provider}.{part}"), value));
            }
        }
    }
    settings.extend(members.into_iter().map(named).map(|(name, value)| (format!("terraform.{name}"), value)));
    settings
}

//! Writes the `cdk.tf.json` that the generated code would synthesize, including what the library adds by itself.

use serde_json::{Map, Value, json};

use super::spelling;
use crate::cdk::{Library, Providers, STACK_NAME, construct_ids};
use crate::config::language::{self, Reading};
use crate::config::{Address, Block, Body, Config, Expr, ExprKind, Kind};
use crate::hcl::write::{Layout, json_template};
use crate::schema::Fields;

pub fn write(config: &Config, providers: &Providers<'_>, library: Library) -> String {
    let mut document = Value::Object(Map::new());
    let mut outputs = Map::new();
    for (declaration, id) in config.declarations.iter().zip(construct_ids(config)) {
        let fields = providers.fields_of(declaration);
        let mut value = body(&declaration.body, &mut vec![declaration.keyword()], fields);
        let slot = slot(&mut document, &[vec![declaration.keyword()], declaration.labels()].concat());
        match &declaration.kind {
            Kind::Named(Address::Local(_)) => value = self::slot(&mut value, &["value"]).take(),
            Kind::Named(Address::Output(name)) => drop(outputs.insert(id, json!(name))),
            Kind::Named(address @ (Address::Resource(_) | Address::Module(_))) => {
                let metadata = json!({ "path": format!("{STACK_NAME}/{id}"), "uniqueId": address.name() });
                *self::slot(&mut value, &["//", "metadata"]) = metadata;
            }
            Kind::Provider(_) | Kind::Moved | Kind::Import | Kind::Removed => {
                if let Value::Array(earlier) = slot {
                    earlier.push(value);
                    continue;
                }
                value = Value::Array(vec![value]);
            }
            Kind::Named(_) | Kind::Settings | Kind::Other { .. } => {}
        }
        *slot = value;
    }

    add_providers(&mut document, providers);
    let backend = add_backend(&mut document);
    *slot(&mut document, &["//"]) = json!({
        "metadata": { "backend": backend, "stackName": STACK_NAME, "version": library.version() },
        "outputs": if outputs.is_empty() { json!({}) } else { json!({ STACK_NAME: outputs }) },
    });
    document.sort_all_objects();
    format!("{document:#}\n")
}

/// The text of a `cdk.tf.json` with another local backend or none, and with new paths for the `terraform_remote_state`
/// data sources in `readers`.
///
/// A text that is not a JSON object is returned as it is, so that no block is lost. The round trip then finds the
/// difference.
pub fn with_local_states(text: &str, backend: Option<&Block>, readers: &[(String, String)]) -> String {
    let Ok(mut document @ Value::Object(_)) = serde_json::from_str(text) else { return text.to_owned() };
    for (name, path) in readers {
        *slot(&mut document, &["data", "terraform_remote_state", name, "config", "path"]) = json!(path);
    }
    if let Some(backend) = backend.filter(|backend| backend.labels == ["local"]) {
        let settings = backend.body.attributes().filter_map(|it| Some((it.name.clone(), json!(it.value.as_text()?))));
        *slot(&mut document, &["terraform", "backend", "local"]) = Value::Object(settings.collect());
    }
    if let (None, Some(Value::Object(settings))) = (backend, document.get_mut("terraform")) {
        settings.remove("backend");
    }
    if let Value::Object(sections) = &mut document {
        sections.retain(|key, value| key != "terraform" || *value != json!({}));
    }
    document.sort_all_objects();
    format!("{document:#}\n")
}

fn add_providers(document: &mut Value, providers: &Providers<'_>) {
    for (name, provider) in &providers.bound {
        let configurations = slot(document, &["provider", name]);
        if configurations.is_null() {
            *configurations = json!([{}]);
        }
        let entry = slot(document, &["terraform", "required_providers", name]);
        if entry.is_string() {
            *entry = json!({ "version": entry.take() });
        }
        let source = slot(entry, &["source"]);
        if source.as_str().is_none_or(|source| source.split('/').count() < 3) {
            *source = json!(provider.requirement.source.as_str());
        }
        if let Some(version) = provider.version.filter(|_| provider.may_pin()) {
            *slot(entry, &["version"]) = json!(version.to_string());
        }
    }
}

/// Adds the default backend if there is none, and returns the backend's name. The library would put the project's
/// folder before the default path.
fn add_backend(document: &mut Value) -> Option<String> {
    let settings = slot(document, &["terraform"]);
    if settings.get("cloud").is_some() {
        return Some("cloud".to_owned());
    }
    let backend = slot(settings, &["backend"]);
    if backend.is_null() {
        *backend = json!({ "local": { "path": format!("terraform.{STACK_NAME}.tfstate") } });
    }
    backend.as_object()?.keys().next().cloned()
}

/// The value at a path of keys. Missing objects on the way are created.
fn slot<'v>(value: &'v mut Value, path: &[&str]) -> &'v mut Value {
    let Some((key, rest)) = path.split_first() else { return value };
    if !value.is_object() {
        *value = Value::Object(Map::new());
    }
    match value {
        Value::Object(members) => slot(members.entry(*key).or_insert(Value::Null), rest),
        other => other,
    }
}

fn body<'a>(source: &'a Body, place: &mut Vec<&'a str>, fields: Option<&Fields>) -> Value {
    let mut object = Value::Object(Map::new());
    for (name, group) in source.groups() {
        let field = fields.and_then(|fields| fields.get(name));
        // The content of a dynamic block has the fields of the block that it stands for.
        let inner = if place.last() == Some(&"dynamic") { fields } else { field.map(|field| &field.fields) };
        if let Some(attribute) = group.attribute {
            *slot(&mut object, &[name]) = match language::reading(place, name) {
                Reading::Value => value(&attribute.value, true),
                reading => value(&spelling::literal(&attribute.value, reading), false),
            };
        }
        if spelling::shares_object(name) {
            for source in &group.blocks {
                *slot(&mut object, &[name, &source.labels.concat()]) = block(source, &[], place, inner);
            }
        } else if !group.blocks.is_empty() {
            let is_lone_object = spelling::is_lone_object(place, name, field);
            *slot(&mut object, &[name]) = one_or_many(
                group.blocks.iter().map(|source| block(source, &source.labels, place, inner)),
                is_lone_object,
            );
        }
        if !group.dynamics.is_empty() {
            *slot(&mut object, &["dynamic", name]) =
                one_or_many(group.dynamics.iter().map(|dynamic| block(dynamic.block, &[], place, inner)), true);
        }
    }
    object
}

fn block<'a>(source: &'a Block, labels: &[String], place: &mut Vec<&'a str>, fields: Option<&Fields>) -> Value {
    place.push(&source.keyword);
    let inner = body(&source.body, place, fields);
    place.pop();
    labels.iter().rfold(inner, |inner, label| json!({ label: inner }))
}

fn one_or_many(values: impl Iterator<Item = Value>, is_lone_object: bool) -> Value {
    match <[Value; 1]>::try_from(values.collect::<Vec<_>>()) {
        Ok([only]) if is_lone_object => only,
        Ok(one) => one.into_iter().collect(),
        Err(many) => many.into(),
    }
}

fn value(expr: &Expr, is_evaluated: bool) -> Value {
    match &expr.kind {
        ExprKind::Null => Value::Null,
        ExprKind::Bool(flag) => json!(flag),
        ExprKind::Number(number) if number.fits_double() => number
            .as_str()
            .parse::<i64>()
            .map_or_else(|_| json!(number.as_str().parse::<f64>().ok()), |integer| json!(integer)),
        ExprKind::Tuple(elements) => elements.iter().map(|element| value(&element.value, is_evaluated)).collect(),
        ExprKind::Object(entries) => {
            entries.iter().map(|entry| (string(&entry.key, is_evaluated), value(&entry.value, is_evaluated))).collect()
        }
        _ => Value::String(string(expr, is_evaluated)),
    }
}

fn string(expr: &Expr, is_evaluated: bool) -> String {
    match expr.as_text() {
        Some(text) if !is_evaluated => text.to_owned(),
        _ => json_template(expr, Layout::Flat).text,
    }
}

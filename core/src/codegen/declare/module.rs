//! Module calls.

use super::constructor::NewConstruct;
use crate::codegen::body::{Bodies, Site, meta, untyped};
use crate::codegen::express::Expressions;
use crate::codegen::program::{Element, Entry, Property, Symbol, Value};
use crate::codegen::symbols::{Getters, Symbols};
use crate::config::language::{self, Reading};
use crate::config::{self, Attribute, Declaration, Expr, ExprKind, Part};
use crate::source::Comments;

pub fn lower(mut expressions: Expressions<'_>, declaration: &Declaration) -> NewConstruct {
    let (body, site, symbols) = (&declaration.body, Site::library(&["module"], ""), expressions.symbols);
    // The class for modules takes an iterator, but no count.
    let mut for_each = if body.sets("for_each") { meta::repetition(&mut expressions, body) } else { None };
    let mut bodies = Bodies::new(expressions);
    let (mut properties, mut inputs) = (Vec::new(), Vec::new());
    for (name, group) in &body.groups() {
        let typed = match (*name, group.attribute) {
            ("source" | "version", Some(attribute)) => Some(without_tokens(&mut bodies.expressions, attribute)),
            ("for_each", _) => for_each.take(),
            ("depends_on", Some(attribute)) => meta::depends_on(symbols, attribute),
            ("providers", Some(attribute)) => passed_providers(symbols, attribute),
            (_, Some(attribute)) if !language::meta_arguments("module").contains(name) => {
                let (value, comments) = untyped::argument(&mut bodies.expressions, attribute, Reading::Value);
                inputs.push(Entry::new(*name, value, comments));
                continue;
            }
            _ => None,
        };
        match typed {
            Some(property) => properties.push(property),
            None => bodies.override_group(name, group, &site),
        }
    }
    // As an asset, the module would move to another folder, and every `path.module` in it would change.
    if body.value("source").and_then(literal_prefix).is_some_and(language::is_local_source) {
        properties.push(Property::new("skipAssetCreationFromLocalModules", Value::Bool(true), Comments::default()));
    }
    if !inputs.is_empty() {
        properties.push(Property::new("variables", Value::Map(inputs), Comments::default()));
    }
    NewConstruct {
        class: Symbol::library("TerraformHclModule"),
        argument: Some(Value::properties(properties)),
        overrides: bodies.overrides,
        getters: Some(if declaration.is_repeated() { Getters::Repeated } else { Getters::Module }),
    }
}

/// The property for `source` or `version`. The class reads these two before tokens are resolved.
fn without_tokens(expressions: &mut Expressions<'_>, attribute: &Attribute) -> Property {
    let (value, comments) = match &attribute.value.kind {
        ExprKind::Null | ExprKind::Number(_) | ExprKind::Text(_) => {
            untyped::argument(expressions, attribute, Reading::Value)
        }
        _ => (Value::Text(expressions.hcl().without_tokens(&attribute.value)), attribute.comments.clone()),
    };
    Property::new(attribute.name.clone(), value, comments)
}

fn passed_providers(symbols: &Symbols<'_>, attribute: &Attribute) -> Option<Property> {
    let element = |entry: &config::Entry| {
        Some(Element { comments: entry.comments.clone(), value: passed_provider(symbols, entry)? })
    };
    let elements = attribute.value.as_entries()?.iter().map(element).collect::<Option<_>>()?;
    Some(Property::new("providers", Value::List(elements), attribute.comments.clone()))
}

/// The library can pass a provider only under its own name, with or without an alias.
fn passed_provider(symbols: &Symbols<'_>, entry: &config::Entry) -> Option<Value> {
    let (provider, own_name) = (symbols.provider_for(&entry.value)?, entry.value.dotted_name()?);
    let key = entry.key.as_text().map(str::to_owned).or_else(|| entry.key.dotted_name())?;
    let suffix = key.strip_prefix(own_name.split('.').next()?)?;
    if suffix.is_empty() {
        return Some(provider);
    }
    let properties = [("provider", provider), ("moduleAlias", Value::text(suffix.strip_prefix('.')?))];
    let properties = properties.map(|(name, value)| Property::new(name, value, Comments::default()));
    Some(Value::structure(Symbol::library("TerraformModuleProvider"), properties.into()))
}

/// The text that a string is sure to start with.
fn literal_prefix(string: &Expr) -> Option<&str> {
    match &string.kind {
        ExprKind::Template(parts) if let Some(Part::Text(text)) = parts.first() => Some(text),
        _ => string.as_text(),
    }
}

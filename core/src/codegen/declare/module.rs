//! Module calls.

use super::typed::Site;
use crate::codegen::generator::Generator;
use crate::codegen::program::{Element, Entry, Property, Struct, Symbol, Value};
use crate::config::language::{self, Reading};
use crate::config::{Address, Attribute, Declaration, Expr, ExprKind, Part};
use crate::source::Comments;

impl<'a> Generator<'a> {
    pub(super) fn module(&mut self, address: &'a Address, declaration: &Declaration) {
        let (body, site) = (&declaration.body, Site::library(&["module"], ""));
        // A module takes an iterator, but no count.
        let mut for_each = if body.sets("for_each") { self.repetition(body) } else { None };
        let (mut properties, mut inputs) = (Vec::new(), Vec::new());
        for (name, group) in &body.groups() {
            let typed = match (*name, group.attribute) {
                ("source" | "version", Some(attribute)) => {
                    let (value, comments) = match &attribute.value.kind {
                        ExprKind::Null | ExprKind::Number(_) | ExprKind::Text(_) => {
                            self.untyped_argument(attribute, Reading::Value)
                        }
                        // The class looks at these before tokens are resolved.
                        _ => (Value::Text(self.without_tokens(&attribute.value)), attribute.comments.clone()),
                    };
                    Some(Property::new(name, value, comments))
                }
                ("for_each", _) => for_each.take(),
                ("depends_on", Some(attribute)) => self.depends_on(attribute),
                ("providers", Some(attribute)) => self.passed_providers(attribute),
                (_, Some(attribute)) if !language::meta_arguments("module").contains(name) => {
                    let (value, comments) = self.untyped_argument(attribute, Reading::Value);
                    inputs.push(Entry::new(name, value, comments));
                    continue;
                }
                _ => None,
            };
            properties.extend(typed.or_else(|| self.property(name, group, None, &site)));
        }
        // As an asset, the module would move, and every `path.module` in it would change.
        if body.value("source").and_then(opening).is_some_and(language::is_local_source) {
            properties.push(Property::new("skipAssetCreationFromLocalModules", Value::Bool(true), Comments::default()));
        }
        if !inputs.is_empty() {
            properties.push(Property::new("variables", Value::Map(inputs), Comments::default()));
        }
        self.construct(address, Symbol::library("TerraformHclModule"), Some(Value::properties(properties)));
    }

    /// The library passes a provider only under its own name, with or without an alias.
    fn passed_providers(&self, attribute: &Attribute) -> Option<Property> {
        let element = |entry: &crate::config::Entry| {
            let (provider, own_name) = (self.provider_construct(&entry.value)?, entry.value.dotted_name()?);
            let key = entry.key.as_text().map(str::to_owned).or_else(|| entry.key.dotted_name())?;
            let value = match key.strip_prefix(own_name.split('.').next()?)? {
                "" => provider,
                alias => {
                    let properties = [("provider", provider), ("moduleAlias", Value::text(alias.strip_prefix('.')?))];
                    let properties =
                        properties.map(|(name, value)| Property::new(name, value, Comments::default())).into();
                    Value::Struct(Struct { class: Some(Symbol::library("TerraformModuleProvider")), properties })
                }
            };
            Some(Element { comments: entry.comments.clone(), value })
        };
        let elements = attribute.value.as_entries()?.iter().map(element).collect::<Option<_>>()?;
        Some(Property::new("providers", Value::List(elements), attribute.comments.clone()))
    }
}

/// The text that a string is sure to start with.
fn opening(string: &Expr) -> Option<&str> {
    match &string.kind {
        ExprKind::Template(parts) if let Some(Part::Text(text)) = parts.first() => Some(text),
        _ => string.as_text(),
    }
}

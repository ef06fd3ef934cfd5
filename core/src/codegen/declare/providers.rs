//! Provider configurations and requirements.

use super::optional_properties;
use super::resource::binding_site;
use crate::cdk::BoundProvider;
use crate::codegen::generator::Generator;
use crate::codegen::names::Role;
use crate::codegen::program::{StatementKind, Value};
use crate::config::language::Reading;
use crate::config::{Attribute, Body, Declaration, Kind};
use crate::source::Comments;

impl Generator<'_> {
    pub(super) fn provider(&mut self, name: &str, declaration: &Declaration) {
        match self.providers.bound.get(name) {
            Some(provider) => {
                self.provider_class(provider, &declaration.provider_name().unwrap_or_default(), &declaration.body)
            }
            None => {
                let path = format!("provider.{name}");
                self.append_to_stack(&path, declaration);
                let count = self.config.declarations.iter().filter(|other| other.kind == declaration.kind).count();
                if self.stack_lists.get(&path).is_some_and(|blocks| blocks.len() == count) {
                    self.flush_stack_list(&path);
                }
            }
        }
    }

    /// Terraform needs no block for a provider with no settings, but the library needs a construct.
    pub(super) fn implied_providers(&mut self) {
        let (config, providers) = (self.config, self.providers);
        let is_declared = |name: &str| {
            config
                .declarations
                .iter()
                .any(|declaration| matches!(&declaration.kind, Kind::Provider(own) if own == name))
        };
        self.paragraph(&Comments::default(), true, |this| {
            for (name, provider) in providers.bound.iter().filter(|(name, _)| !is_declared(name)) {
                this.provider_class(provider, name, &Body::default());
            }
        });
    }

    fn provider_class(&mut self, provider: &BoundProvider<'_>, name: &str, body: &Body) {
        let binding = &provider.schema.configuration;
        let (class, site) = binding_site(binding, Some(provider), "provider");
        let properties = self.properties(body, &binding.fields, &site, &[]);

        let is_taken = name == "backend" || self.ids.iter().any(|id| id == name);
        let id = if is_taken { format!("provider.{name}") } else { name.to_owned() };
        let arguments = [Value::This, Value::text(&id)]
            .into_iter()
            .chain(optional_properties(properties, binding.needs_properties));
        let variable = self.names.add(Role::Construct, vec![name.to_owned(), format!("{name}_provider")]);
        self.push(StatementKind::Let(variable, Value::New(class, arguments.collect())), Comments::default());
        self.apply_overrides(&Value::Variable(variable));
        self.provider_constructs.insert(name.to_owned(), variable);
    }

    /// A provider's class declares its source and pins its version. Overrides say whatever else the module asks for.
    pub(super) fn requirements(&mut self, declared: &Body) {
        let providers = self.providers;
        for entry in declared.attributes() {
            match providers.bound.get(entry.name.as_str()) {
                Some(provider) => self.requirement(entry, provider),
                None => {
                    let (value, comments) = self.untyped_argument(entry, Reading::Requirement);
                    self.add_override(format!("terraform.required_providers.{}", entry.name), value, comments);
                }
            }
        }
        for (name, _) in providers.bound.iter().filter(|(_, provider)| !provider.may_pin()) {
            let has_constraint =
                declared.value(name).is_some_and(|entry| entry.as_text().is_some() || entry.entry("version").is_some());
            if !has_constraint {
                self.add_override(
                    format!("terraform.required_providers.{name}.version"),
                    Value::Absent,
                    Comments::default(),
                );
            }
        }
    }

    fn requirement(&mut self, entry: &Attribute, provider: &BoundProvider<'_>) {
        self.floating.absorb(&entry.comments);
        let settings = crate::schema::as_body(&entry.value).unwrap_or_else(|| Body {
            items: vec![crate::config::Item::Attribute(Attribute::new("version", entry.value.clone()))],
        });
        for setting in settings.attributes() {
            let (is_needed, reading) = match setting.name.as_str() {
                "version" => (!provider.may_pin(), Reading::Literal),
                // With a host, it means the same provider to Terraform and to OpenTofu.
                "source" => {
                    (setting.value.as_text().is_some_and(|source| source.split('/').count() > 2), Reading::Literal)
                }
                _ => (true, Reading::Keyword),
            };
            if is_needed {
                let (value, comments) = self.untyped_argument(setting, reading);
                self.add_override(
                    format!("terraform.required_providers.{}.{}", entry.name, setting.name),
                    value,
                    comments,
                );
            } else {
                self.floating.absorb(&setting.comments);
            }
        }
    }
}

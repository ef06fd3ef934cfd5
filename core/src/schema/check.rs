//! Compares a module with its providers' schemas.
//!
//! The schema at hand may be of another version than the module's. So a difference is an error only where it is
//! surely a slip, and otherwise a warning, with the configuration carried over as it is.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::{Fields, Form, ModuleSchemas, Presence, Provider, Type, gaps};
use crate::config::{Address, Body, Config, Item, Kind, Reference, ResourceAddress, Step, language};
use crate::source::{Diagnostic, Severity, Span, closest};

pub const GIVE_SCHEMA: &str =
    "give the output of \"terraform providers schema -json\" with --schema, or drop it on the page";

pub fn check(config: &Config, schemas: &ModuleSchemas<'_>, diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.extend(without_schema(schemas));
    for declaration in &config.declarations {
        if let Kind::Provider(name) = &declaration.kind
            && let Some(mut check) = Check::new(schemas, name, diagnostics)
        {
            let (fields, subject) = (&check.provider.configuration.fields, format!("provider.{name}"));
            check.arguments(&declaration.body, fields, &subject, language::meta_arguments("provider"));
        }
    }
    for (address, body, span) in config.resources() {
        let (name, mut found) = (address.provider(body), Vec::new());
        if let Some(mut check) = Check::new(schemas, name, &mut found) {
            check.resource(&address, body, span);
        }
        if !found.is_empty()
            && !admitted_packages(schemas, name).any(|package| gaps::fits(package, &address, body, span))
        {
            diagnostics.extend(found);
        }
    }
    check_references(config, schemas, diagnostics);
}

/// A prebuilt package tells what another version of the provider has, and the module may be written for that one.
fn admitted_packages<'a>(schemas: &'a ModuleSchemas<'_>, local_name: &str) -> impl Iterator<Item = &'a Provider> {
    let requirement = schemas.requirements.get(local_name);
    let bundled = schemas.provider(local_name).filter(|provider| provider.version.is_some());
    let editions = bundled.into_iter().flat_map(|provider| &provider.editions).map(|edition| &edition.provider);
    editions.filter(move |edition| requirement.zip(edition.version).is_some_and(|(it, version)| it.admits(version)))
}

fn without_schema(schemas: &ModuleSchemas<'_>) -> Option<Diagnostic> {
    let (spans, sources): (Vec<Span>, Vec<&str>) = schemas.lacking().map(|it| (it.span, it.source.as_str())).unzip();
    let message =
        format!("There is no schema for {}, so those arguments are carried over without types.", sources.join(" or "));
    Some(Diagnostic::notice(*spans.first()?, message, format!("For typed classes, {GIVE_SCHEMA}.")))
}

struct Check<'a> {
    provider: &'a Provider,
    /// What a slip is: an error, unless the module asks for a version that is not the schema's.
    slip: Severity,
    is_other_version: bool,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Check<'a> {
    fn new(schemas: &ModuleSchemas<'a>, local_name: &str, diagnostics: &'a mut Vec<Diagnostic>) -> Option<Self> {
        let (provider, requirement) = (schemas.provider(local_name)?, schemas.requirements.get(local_name)?);
        let is_admitted = provider.version.is_none_or(|version| requirement.admits(version));
        Some(Self {
            provider,
            slip: if is_admitted { Severity::Error } else { Severity::Warning },
            is_other_version: !is_admitted,
            diagnostics,
        })
    }

    fn resource(&mut self, address: &ResourceAddress, body: &Body, span: Span) {
        let type_name = &address.type_name;
        let Some(binding) = self.provider.resource(address.mode, type_name) else {
            let known = self.provider.resources.names(address.mode);
            let message = format!("{} has no {} type \"{type_name}\".", self.provider.source, address.mode.noun());
            return self.unknown(span, message, type_name, closest(type_name, known));
        };
        self.arguments(body, &binding.fields, type_name, language::meta_arguments(address.mode.keyword()));
        self.required(body, &binding.fields, type_name, span, self.slip);
    }

    fn arguments(&mut self, body: &Body, fields: &Fields, subject: &str, meta: &[&str]) {
        let set = LazyCell::new(|| BTreeSet::from_iter(body.items.iter().map(Item::name)));
        for item in body.items.iter().filter(|item| !meta.contains(&item.name())) {
            let name = item.name();
            let Some(field) = fields.get(name) else {
                let settable =
                    fields.iter().filter(|field| field.presence != Presence::ReadOnly).map(|field| field.name.as_str());
                let suggestion =
                    closest(name, settable.chain(meta.iter().copied()).filter(|candidate| !set.contains(candidate)));
                self.unknown(item.span(), format!("{subject} has no argument \"{name}\"."), name, suggestion);
                continue;
            };
            match item {
                _ if field.presence == Presence::ReadOnly => {
                    self.report(
                        Severity::Warning,
                        item.span(),
                        format!("{subject} computes \"{name}\", which cannot be set."),
                        "Remove it.",
                    );
                }
                Item::Attribute(_) if field.form == Form::Block && !matches!(field.value, Type::Map(_)) => {
                    self.report(
                        Severity::Warning,
                        item.span(),
                        format!("In {subject}, \"{name}\" is a block."),
                        "Remove the equals sign.",
                    );
                }
                Item::Attribute(_) => {}
                // A malformed dynamic block has been reported already.
                Item::Block(block) if block.is_dynamic() && block.as_dynamic().is_none() => {}
                Item::Block(block) if field.form == Form::Block || field.is_attribute_as_blocks() => {
                    let subject = format!("{subject}.{name}");
                    self.arguments(block.content(), &field.fields, &subject, &[]);
                    // Terraform does not mind a missing block in a dynamic one that never runs.
                    let slip = if block.is_dynamic() { Severity::Warning } else { self.slip };
                    self.required(block.content(), &field.fields, &subject, block.span, slip);
                }
                Item::Block(block) => {
                    let is_map = matches!(field.value, Type::Map(_));
                    let cause = if is_map { " A block for a map is Terraform 0.11 syntax." } else { "" };
                    let message = format!("In {subject}, \"{name}\" is an argument, not a block.{cause}");
                    self.report(
                        Severity::Warning,
                        block.span,
                        message,
                        &format!("Write \"{name} =\" before the value."),
                    );
                }
            }
        }
    }

    fn required(&mut self, body: &Body, fields: &Fields, subject: &str, span: Span, slip: Severity) {
        let meta = language::meta_arguments("resource");
        let unknown =
            || body.items.iter().map(Item::name).filter(|name| fields.get(name).is_none() && !meta.contains(name));
        // Beside an unknown argument, it may be that argument's successor.
        let severity = if unknown().next().is_some() { Severity::Warning } else { slip };
        for field in fields.iter().filter(|field| field.presence == Presence::Required && !body.sets(&field.name)) {
            // A misspelling of it has been reported already.
            if closest(&field.name, unknown()).is_none() {
                let what = if field.form == Form::Block { "block" } else { "argument" };
                self.report(
                    severity,
                    span,
                    format!("{subject} lacks the required {what} \"{}\".", field.name),
                    "Add it.",
                );
            }
        }
    }

    fn unknown(&mut self, span: Span, message: String, name: &str, suggestion: Option<&str>) {
        let severity =
            if suggestion.is_some_and(|known| is_misspelling(name, known)) { self.slip } else { Severity::Warning };
        let diagnostic = Diagnostic::new(severity, span, message, self.other_version(severity));
        self.diagnostics.push(diagnostic.suggesting(suggestion));
    }

    fn report(&mut self, severity: Severity, span: Span, message: String, remedy: &str) {
        self.diagnostics.push(Diagnostic::new(
            severity,
            span,
            message,
            format!("{remedy} {}", self.other_version(severity)),
        ));
    }

    fn other_version(&self, severity: Severity) -> String {
        let kept = if severity == Severity::Error { "" } else { "It is carried over as written. " };
        match self.provider.version {
            Some(version) if self.is_other_version => {
                format!("{kept}The schema is that of version {version}. For yours, {GIVE_SCHEMA}.")
            }
            Some(version) => {
                format!("{kept}If you do not use version {version}, say so in required_providers, or {GIVE_SCHEMA}.")
            }
            None => format!("{kept}Check that the schema you gave is the one you use."),
        }
    }
}

/// Whether a name is more likely a slip of the hand than a sibling from another version, such as `ids` for `id`.
fn is_misspelling(name: &str, known: &str) -> bool {
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    let is_plural = name.trim_end_matches('s') == known.trim_end_matches('s');
    let is_affix = is_plural || name.len().abs_diff(known.len()) > 1 && (name.contains(known) || known.contains(name));
    strsim::osa_distance(name, known) <= (name.len() / 6).clamp(1, 2) && digits(name) == digits(known) && !is_affix
}

fn check_references(config: &Config, schemas: &ModuleSchemas<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let index = config.index();
    for declaration in &config.declarations {
        declaration.walk(&mut |expr, bound| {
            let Some(Reference::Declared(address @ Address::Resource(_), steps)) = expr.reference(bound) else {
                return;
            };
            let Some(target) = index.get(&address).and_then(|&position| config.declarations.get(position)) else {
                return;
            };
            let step = match (target.is_repeated(), steps) {
                (false, [step, ..]) | (true, [Step::Index(_), step, ..]) => Some(step),
                (true, [Step::Splat(each), ..]) if target.body.sets("count") => each.first(),
                _ => None,
            };
            if let (Some(Step::Attribute(name)), Some(binding), Some(resource)) =
                (step, schemas.declaration(target), target.resource())
                && binding.fields.get(name).is_none()
                && !admitted_packages(schemas, resource.provider(&target.body))
                    .filter_map(|package| package.binding(Some(resource)))
                    .any(|binding| binding.fields.get(name).is_some())
                && let Some(mut check) = Check::new(schemas, resource.provider(&target.body), diagnostics)
            {
                let suggestion = closest(name, binding.fields.iter().map(|field| field.name.as_str()));
                // Inside `try`, a missing attribute is how modules serve several provider versions.
                check.slip = Severity::Warning;
                check.unknown(
                    expr.span,
                    format!("{} has no attribute \"{name}\".", resource.type_name),
                    name,
                    suggestion,
                );
            }
        });
    }
}

//! Compares a module with its providers' schemas.
//!
//! The loaded schema may be of another version than the module's. So a conversion stops only where a difference is
//! surely a mistake in any version, and carries all others over as they are. For `check`, every difference that
//! Terraform is known to refuse is an error.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::built_in::{BUILT_IN, BUILT_IN_PROVIDER};
use super::{Field, Fields, Form, ModuleSchemas, Presence, Provider, Type, gaps};
use crate::config::{Block, Body, Config, Expr, Item, Kind, Requirement, ResourceAddress, Version, language};
use crate::source::{Code, Diagnostic, Severity, Span, closest};

pub const GIVE_SCHEMA: &str =
    "give the output of \"terraform providers schema -json\" with --schema, or drop it on the page";

/// What `terraform validate` knows besides the schemas.
pub trait Validator {
    fn is_null(&self, expr: &Expr) -> bool;

    /// Whether it is a collection with nothing in it.
    fn is_empty(&self, expr: &Expr) -> bool;

    /// Whether the module allows a release of Terraform whose built-in provider is known here.
    fn knows_release(&self) -> bool;

    /// A conversion carries most mistakes over, so it reports fewer of them as errors.
    fn is_conversion(&self) -> bool {
        false
    }
}

/// A conversion evaluates nothing. This is a type and not `None`, because the optimizer would give `None` the vtable of
/// the only other validator. That would link the whole evaluator into the page's first download.
pub struct ForConversion;

impl Validator for ForConversion {
    fn is_null(&self, _: &Expr) -> bool {
        false
    }

    fn is_empty(&self, _: &Expr) -> bool {
        false
    }

    fn knows_release(&self) -> bool {
        false
    }

    fn is_conversion(&self) -> bool {
        true
    }
}

pub fn check_blocks(config: &Config, schemas: &ModuleSchemas<'_>, validator: &dyn Validator) -> Vec<Diagnostic> {
    let (mut diagnostics, mut in_use) = (Vec::new(), BTreeSet::new());
    for (address, body, span) in config.resources() {
        let name = address.provider(body);
        in_use.insert(body.value("provider").and_then(Expr::dotted_name).unwrap_or_else(|| name.to_owned()));
        let Some(mut check) = Check::new(schemas, name, validator) else { continue };
        check.resource(&address, body, span);
        if !check.found.is_empty() && !check.packages().any(|package| gaps::fits(package, &address, body, span)) {
            diagnostics.append(&mut check.found);
        }
    }
    for declaration in &config.declarations {
        if let Kind::Provider(name) = &declaration.kind
            && let Some(mut check) = Check::new(schemas, name, validator).filter(|check| !check.is_built_in())
        {
            // Terraform does not look at a configuration that no resource uses.
            let is_used = declaration.provider_name().is_some_and(|name| in_use.contains(&name));
            if !is_used || check.packages().any(|package| gaps::fits_configuration(package, &declaration.body)) {
                check.errors_up_to = check.errors_up_to.min(Some(Mistake::Oversight));
            }
            let (fields, subject) = (&check.provider.configuration.fields, format!("provider.{name}"));
            check.arguments(&declaration.body, fields, &subject, language::meta_arguments("provider"));
            diagnostics.append(&mut check.found);
        }
    }
    diagnostics
}

/// The notice that lists the providers in use that have no schema.
pub(super) fn missing_schemas(schemas: &ModuleSchemas<'_>) -> Option<Diagnostic> {
    let span = schemas.lacking().next()?.span;
    let sources = Vec::from_iter(schemas.lacking().map(|requirement| requirement.source.as_str())).join(" or ");
    let message = format!("There is no schema for {sources}, so those arguments are carried over without types.");
    Some(Diagnostic::notice(Code::MissingSchema, span, message, format!("For typed classes, {GIVE_SCHEMA}.")))
}

/// A difference from the schema. Each kind is more likely than the one before to be right for another version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mistake {
    /// A misspelling, or a required field that is left out.
    Oversight,
    /// A field that the schema has, in a way that the schema does not allow.
    Misuse,
    /// A name that the schema lacks, and that any later version may have added.
    UnknownName,
}

/// Checks one block against its provider's schema.
pub(super) struct Check<'a> {
    provider: &'a Provider,
    /// It is `None` for the built-in provider.
    requirement: Option<&'a Requirement>,
    validator: &'a dyn Validator,
    /// Mistakes up to this kind are errors, and the others are warnings.
    errors_up_to: Option<Mistake>,
    found: Vec<Diagnostic>,
}

impl<'a> Check<'a> {
    pub fn new(schemas: &'a ModuleSchemas<'_>, local_name: &str, validator: &'a dyn Validator) -> Option<Self> {
        let requirement = schemas.requirements.get(local_name);
        if requirement.map_or(local_name == "terraform", |it| it.source.as_str() == BUILT_IN_PROVIDER) {
            let errors_up_to = (!validator.is_conversion())
                .then(|| if validator.knows_release() { Mistake::UnknownName } else { Mistake::Misuse });
            return Some(Self { provider: &BUILT_IN, requirement: None, validator, errors_up_to, found: Vec::new() });
        }
        let (provider, wanted) = (schemas.provider(local_name)?, requirement?);
        let errors_up_to = match provider.version {
            Some(version) if !wanted.admits(version) => None,
            _ if validator.is_conversion() => Some(Mistake::Oversight),
            Some(version) if admits_later(wanted, version) => Some(Mistake::Misuse),
            _ => Some(Mistake::UnknownName),
        };
        Some(Self { provider, requirement, validator, errors_up_to, found: Vec::new() })
    }

    fn is_built_in(&self) -> bool {
        self.requirement.is_none()
    }

    /// The prebuilt packages that the module may be written for. Each shows what another version of the provider has.
    fn packages(&self) -> impl Iterator<Item = &'a Provider> + use<'a> {
        let requirement = self.requirement.filter(|_| self.provider.version.is_some());
        let editions = self.provider.editions.iter().map(|edition| &edition.provider);
        editions.filter(move |edition| requirement.zip(edition.version).is_some_and(|(it, version)| it.admits(version)))
    }

    fn resource(&mut self, address: &ResourceAddress, body: &Body, span: Span) {
        let type_name = &address.type_name;
        let Some(binding) = self.provider.resource(address.mode, type_name) else {
            let known = self.provider.resources.names(address.mode);
            let message = format!("{} has no {} type \"{type_name}\".", self.provider.source, address.mode.noun());
            return self.unknown(Code::UnknownResourceType, span, message, type_name, closest(type_name, known));
        };
        // A block called `_` holds arguments that are named like meta-arguments. Its content is not checked.
        if body.sets("_") {
            self.errors_up_to = self.errors_up_to.min(Some(Mistake::Oversight));
        }
        self.arguments(body, &binding.fields, type_name, language::meta_arguments(address.mode.keyword()));
        self.required(body, &binding.fields, type_name, span, Mistake::Oversight);
    }

    /// The diagnostic for reading an attribute, if no version that the module may be written for has it.
    pub fn unknown_attribute(mut self, resource: &ResourceAddress, name: &str, span: Span) -> Option<Diagnostic> {
        let fields = &self.provider.binding(Some(resource))?.fields;
        let in_packages = self.packages().filter_map(|package| Some(&package.binding(Some(resource))?.fields));
        if in_packages.chain([fields]).any(|fields| fields.get(name).is_some()) {
            return None;
        }
        self.errors_up_to = self.errors_up_to.filter(|_| !self.validator.is_conversion());
        let suggestion = closest(name, fields.iter().map(|field| field.name.as_str()));
        let message = format!("{} has no attribute \"{name}\".", resource.type_name);
        self.unknown(Code::UnknownAttribute, span, message, name, suggestion);
        self.found.pop()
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
                self.unknown(
                    Code::UnknownArgument,
                    item.span(),
                    format!("{subject} has no argument \"{name}\"."),
                    name,
                    suggestion,
                );
                continue;
            };
            match item {
                _ if field.presence == Presence::ReadOnly => {
                    if !self.sets_nothing(item, field) {
                        let message = format!("{subject} computes \"{name}\", which cannot be set.");
                        self.report(Code::ReadOnlyArgument, Mistake::Misuse, item.span(), message, "Remove it.");
                    }
                }
                Item::Attribute(_) if field.form == Form::Block && !matches!(field.value, Type::Map(_)) => {
                    let message = format!("In {subject}, \"{name}\" is a block.");
                    self.report(
                        Code::ArgumentInsteadOfBlock,
                        Mistake::Misuse,
                        item.span(),
                        message,
                        "Remove the equals sign.",
                    );
                }
                Item::Attribute(_) => {}
                // A malformed dynamic block has been reported already.
                Item::Block(block) if block.is_dynamic() && block.as_dynamic().is_none() => {}
                Item::Block(block) if field.form == Form::Block || field.is_attribute_as_blocks() => {
                    self.block(block, field, &format!("{subject}.{name}"));
                }
                Item::Block(block) => {
                    let (cause, remedy) = match field.value {
                        Type::Map(_) => {
                            (" A block for a map is Terraform 0.11 syntax.", format!("Write \"{name} = {{\"."))
                        }
                        _ => ("", format!("Write \"{name} =\" before the value.")),
                    };
                    let message = format!("In {subject}, \"{name}\" is an argument, not a block.{cause}");
                    self.report(Code::BlockInsteadOfArgument, Mistake::Misuse, block.span, message, &remedy);
                }
            }
        }
    }

    fn sets_nothing(&self, item: &Item, field: &Field) -> bool {
        match item {
            Item::Attribute(it) => it.value.is_null() || self.validator.is_null(&it.value),
            Item::Block(block) => field.is_attribute_as_blocks() && self.never_runs(block),
        }
    }

    fn never_runs(&self, block: &Block) -> bool {
        block.as_dynamic().is_some_and(|dynamic| self.validator.is_empty(&dynamic.for_each.value))
    }

    fn block(&mut self, block: &Block, field: &Field, subject: &str) {
        let earlier = self.found.len();
        self.arguments(block.content(), &field.fields, subject, &[]);
        let omission = if block.is_dynamic() { Mistake::Misuse } else { Mistake::Oversight };
        self.required(block.content(), &field.fields, subject, block.span, omission);
        // Terraform does not look into a dynamic block that never runs.
        if self.found.len() > earlier && self.never_runs(block) {
            self.found.iter_mut().skip(earlier).for_each(|diagnostic| diagnostic.severity = Severity::Warning);
        }
    }

    fn required(&mut self, body: &Body, fields: &Fields, subject: &str, span: Span, omission: Mistake) {
        let meta = language::meta_arguments("resource");
        let unknown =
            || body.items.iter().map(Item::name).filter(|name| fields.get(name).is_none() && !meta.contains(name));
        for field in fields.iter().filter(|field| field.presence == Presence::Required && !body.sets(&field.name)) {
            // In another version, an unknown argument may have replaced the required one.
            let mistake = if unknown().next().is_some() { Mistake::Misuse } else { omission };
            // A misspelling of it has been reported already.
            if closest(&field.name, unknown()).is_none() {
                let what = if field.form == Form::Block { "block" } else { "argument" };
                self.report(
                    Code::MissingArgument,
                    mistake,
                    span,
                    format!("{subject} lacks the required {what} \"{}\".", field.name),
                    "Add it.",
                );
            }
        }
    }

    fn unknown(&mut self, code: Code, span: Span, message: String, name: &str, suggestion: Option<&str>) {
        let is_typo = suggestion.is_some_and(|known| is_misspelling(name, known));
        let diagnostic =
            self.diagnostic(code, if is_typo { Mistake::Oversight } else { Mistake::UnknownName }, span, message);
        self.found.push(diagnostic.suggesting(suggestion));
    }

    fn report(&mut self, code: Code, mistake: Mistake, span: Span, message: String, remedy: &str) {
        let diagnostic = self.diagnostic(code, mistake, span, message);
        self.found.push(Diagnostic { remedy: format!("{remedy} {}", diagnostic.remedy), ..diagnostic });
    }

    /// The remedy says where the schema comes from.
    fn diagnostic(&self, code: Code, mistake: Mistake, span: Span, message: String) -> Diagnostic {
        let (severity, kept) = match Some(mistake) <= self.errors_up_to {
            true => (Severity::Error, ""),
            false => (Severity::Warning, "It is carried over as written. "),
        };
        let origin = match (self.requirement, self.provider.version) {
            (None, _) => "This provider is built into Terraform.".to_owned(),
            (Some(requirement), Some(version)) if !requirement.admits(version) => {
                format!("The schema is that of version {version}. To check against your version, {GIVE_SCHEMA}.")
            }
            (_, Some(version)) => {
                format!("If you do not use version {version}, say so in required_providers, or {GIVE_SCHEMA}.")
            }
            (_, None) => "Check that the schema you gave is the one you use.".to_owned(),
        };
        Diagnostic::new(code, severity, span, message, format!("{kept}{origin}"))
    }
}

/// Whether the module may run with a release that has new features. A patch adds none.
fn admits_later(requirement: &Requirement, Version([major, minor, _]): Version) -> bool {
    let later = [[major, minor + 1, 0], [major, minor + 2, 0], [major + 1, 0, 0]];
    later.into_iter().any(|version| requirement.admits(Version(version)))
}

/// Whether a name is more likely a typing error than a related name from another version, such as `ids` for `id`.
fn is_misspelling(name: &str, known: &str) -> bool {
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    let is_plural = name.trim_end_matches('s') == known.trim_end_matches('s');
    let is_affix = is_plural || name.len().abs_diff(known.len()) > 1 && (name.contains(known) || known.contains(name));
    strsim::osa_distance(name, known) <= (name.len() / 6).clamp(1, 2) && digits(name) == digits(known) && !is_affix
}

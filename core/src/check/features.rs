//! The parts of the language that came later, or to only one of Terraform and OpenTofu.
//! `tests/graph/features.txt` has an example of each.

use std::borrow::Cow;

use crate::config::{Address, Body, Config, Context, Declaration, Expr, ExprKind, Item, Kind, Reference};
use crate::schema::{Fields, Schemas};
use crate::source::{Sources, Span};

/// The major and minor number.
pub type Release = (u32, u32);

pub struct Feature {
    /// A phrase that can follow "Only Terraform accepts".
    pub name: Cow<'static, str>,
    terraform: Option<Release>,
    opentofu: Option<Release>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Terraform,
    OpenTofu,
}

/// A feature's name, and the first releases of Terraform and of OpenTofu that have it.
type Row = (&'static str, Option<Release>, Option<Release>);

const NEVER: Option<Release> = None;
/// OpenTofu has had the feature since its first release.
const ALWAYS: Option<Release> = Some((1, 6));

const fn at(major: u32, minor: u32) -> Option<Release> {
    Some((major, minor))
}

/// Blocks and arguments, by the keywords that lead to them.
const PLACES: &[Row] = &[
    ("variable.validation", at(0, 13), ALWAYS),
    ("module.count", at(0, 13), ALWAYS),
    ("module.for_each", at(0, 13), ALWAYS),
    ("module.depends_on", at(0, 13), ALWAYS),
    ("variable.sensitive", at(0, 14), ALWAYS),
    ("variable.nullable", at(1, 1), ALWAYS),
    ("moved", at(1, 1), ALWAYS),
    ("terraform.cloud", at(1, 1), ALWAYS),
    ("output.precondition", at(1, 2), ALWAYS),
    ("resource.lifecycle.precondition", at(1, 2), ALWAYS),
    ("resource.lifecycle.postcondition", at(1, 2), ALWAYS),
    ("resource.lifecycle.replace_triggered_by", at(1, 2), ALWAYS),
    ("data.lifecycle.precondition", at(1, 2), ALWAYS),
    ("data.lifecycle.postcondition", at(1, 2), ALWAYS),
    ("check", at(1, 5), ALWAYS),
    ("import", at(1, 5), ALWAYS),
    ("import.for_each", at(1, 7), at(1, 7)),
    ("removed", at(1, 7), at(1, 7)),
    ("removed.lifecycle", at(1, 7), at(1, 10)),
    ("removed.provisioner", at(1, 9), at(1, 10)),
    ("terraform.backend.use_lockfile", at(1, 10), at(1, 10)),
    ("ephemeral", at(1, 10), at(1, 11)),
    ("variable.ephemeral", at(1, 10), at(1, 11)),
    ("output.ephemeral", at(1, 10), at(1, 11)),
    ("variable.deprecated", at(1, 15), at(1, 10)),
    ("output.deprecated", at(1, 15), at(1, 10)),
    ("variable.const", at(1, 15), at(1, 12)),
    ("import.identity", at(1, 12), NEVER),
    ("action", at(1, 14), NEVER),
    ("resource.lifecycle.action_trigger", at(1, 14), NEVER),
    ("output.type", at(1, 15), NEVER),
    ("terraform.encryption", NEVER, at(1, 7)),
    ("provider.for_each", NEVER, at(1, 9)),
    ("resource.lifecycle.enabled", NEVER, at(1, 11)),
    ("data.lifecycle.enabled", NEVER, at(1, 11)),
    ("ephemeral.lifecycle.enabled", NEVER, at(1, 11)),
    ("module.lifecycle", NEVER, at(1, 11)),
    ("resource.lifecycle.destroy", NEVER, at(1, 12)),
    ("language", NEVER, at(1, 12)),
];

const FUNCTIONS: &[Row] = &[
    ("sum", at(0, 13), ALWAYS),
    ("alltrue", at(0, 14), ALWAYS),
    ("anytrue", at(0, 14), ALWAYS),
    ("textdecodebase64", at(0, 14), ALWAYS),
    ("textencodebase64", at(0, 14), ALWAYS),
    ("nonsensitive", at(0, 15), ALWAYS),
    ("one", at(0, 15), ALWAYS),
    ("sensitive", at(0, 15), ALWAYS),
    ("endswith", at(1, 3), ALWAYS),
    ("startswith", at(1, 3), ALWAYS),
    ("timecmp", at(1, 3), ALWAYS),
    ("plantimestamp", at(1, 5), ALWAYS),
    ("strcontains", at(1, 5), ALWAYS),
    ("issensitive", at(1, 8), at(1, 7)),
    ("templatestring", at(1, 9), at(1, 7)),
    ("ephemeralasnull", at(1, 10), at(1, 11)),
    ("convert", at(1, 15), NEVER),
    ("base64gunzip", NEVER, at(1, 7)),
    ("cidrcontains", NEVER, at(1, 7)),
    ("urldecode", NEVER, at(1, 7)),
];

const PROVIDER_SOURCE: Row = ("the source of a provider", at(0, 13), ALWAYS);
const ALIASES: Row = ("configuration_aliases", at(0, 15), ALWAYS);
const OPTIONAL: Row = ("an optional attribute", at(1, 3), ALWAYS);
const TERRAFORM_DATA: Row = ("terraform_data", at(1, 4), ALWAYS);
const IMPORT_EXPRESSION: Row = ("an expression as an import's id", at(1, 6), ALWAYS);
const PROVIDER_FUNCTION: Row = ("a provider's function", at(1, 8), at(1, 7));
const CORE_FUNCTION: Row = ("a function with core:: before its name", at(1, 8), at(1, 7));
const MOVE_ACROSS_TYPES: Row = ("a move to another resource type", at(1, 8), at(1, 10));
const WIDE_VALIDATION: Row = ("a validation that reads more than its variable", at(1, 9), at(1, 9));
const APPLYING: Row = ("terraform.applying", at(1, 10), at(1, 11));
const WRITE_ONLY: Row = ("a write-only argument", at(1, 11), at(1, 11));
const CONSTANT_IN_SOURCE: Row = ("an expression as a module's source or version", at(1, 15), at(1, 8));
const VARIABLE_IN_SOURCE: Row = ("a variable without const in a module's source or version", NEVER, at(1, 8));
const VARIABLE_IN_BACKEND: Row = ("a variable or local value in a backend", NEVER, at(1, 8));
const TOFU_FILE: Row = ("a .tofu file", NEVER, at(1, 8));
const TOFU_NAME: Row = ("the name tofu", NEVER, at(1, 8));
const VARIABLE_PROTECTION: Row = ("a variable in prevent_destroy", NEVER, at(1, 12));

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Terraform => "Terraform",
            Self::OpenTofu => "OpenTofu",
        }
    }

    /// The first release with today's language.
    pub fn oldest(self) -> Release {
        match self {
            Self::Terraform => (0, 12),
            Self::OpenTofu => (1, 6),
        }
    }
}

impl Feature {
    /// The first release that has the feature, or `None` if the engine lacks it.
    pub fn since(&self, engine: Engine) -> Option<Release> {
        match engine {
            Engine::Terraform => self.terraform,
            Engine::OpenTofu => self.opentofu,
        }
    }
}

/// Each use of a feature, with its place.
pub fn used(config: &Config, sources: &Sources, schemas: &Schemas) -> Vec<(Feature, Span)> {
    let (mut uses, schemas) = (Uses(Vec::new()), schemas.for_module(config));
    for declaration in &config.declarations {
        uses.places(declaration.keyword(), declaration.span, Some(&declaration.body));
        uses.special(declaration, config);
        declaration.walk_guarded(&mut |expr, context| uses.expression(expr, context));
        if let Some(binding) = schemas.declaration(declaration) {
            uses.write_only(&declaration.body, &binding.fields);
        }
        let file = sources.file(declaration.span.file).map(|file| file.path.to_lowercase());
        let is_tofu_file = file.is_some_and(|file| file.trim_end_matches(".json").ends_with(".tofu"));
        uses.add_if(is_tofu_file, TOFU_FILE, declaration.span);
    }
    for entry in config.required_providers() {
        uses.add_if(entry.value.entry("source").is_some(), PROVIDER_SOURCE, entry.span);
        uses.add_if(entry.value.entry("configuration_aliases").is_some(), ALIASES, entry.span);
    }
    uses.0
}

struct Uses(Vec<(Feature, Span)>);

impl Uses {
    fn add_if(&mut self, is_used: bool, (name, terraform, opentofu): Row, span: Span) {
        self.0.extend(is_used.then(|| (Feature { name: name.into(), terraform, opentofu }, span)));
    }

    fn add_listed(&mut self, table: &[Row], key: &str, name: impl FnOnce() -> String, span: Span) {
        let row = table.iter().find(|(listed, ..)| *listed == key);
        self.0
            .extend(row.map(|&(_, terraform, opentofu)| (Feature { name: name().into(), terraform, opentofu }, span)));
    }

    fn places(&mut self, place: &str, span: Span, body: Option<&Body>) {
        let name = || match (place.split_once('.'), place.rsplit('.').next()) {
            (Some((keyword, _)), Some(last)) => format!("\"{last}\" in the {keyword} block"),
            _ => format!("the {place} block"),
        };
        self.add_listed(PLACES, place, name, span);
        let has_listed_items =
            PLACES.iter().any(|(listed, ..)| listed.strip_prefix(place).is_some_and(|rest| rest.starts_with('.')));
        for item in body.filter(|_| has_listed_items).into_iter().flat_map(|body| &body.items) {
            let inner = if let Item::Block(block) = item { Some(&block.body) } else { None };
            self.places(&format!("{place}.{}", item.name()), item.span(), inner);
        }
    }

    fn expression(&mut self, expr: &Expr, context: &Context<'_>) {
        if let ExprKind::Call(call) = &expr.kind {
            // A release that lacks the function fails there, and `try` or `can` catches that.
            if !context.ignores_failure() {
                let name = call.built_in_name();
                self.add_listed(FUNCTIONS, name, || format!("the function {name}"), expr.span);
            }
            self.add_if(call.name.starts_with("core::"), CORE_FUNCTION, expr.span);
            self.add_if(call.name.starts_with("provider::"), PROVIDER_FUNCTION, expr.span);
        } else if let Some(Reference::Provided(root, name, _)) = expr.reference(&context.bound) {
            self.add_if(root == "tofu", TOFU_NAME, expr.span);
            self.add_if(name == "applying", APPLYING, expr.span);
        }
    }

    fn special(&mut self, declaration: &Declaration, config: &Config) {
        let (body, span) = (&declaration.body, declaration.span);
        match &declaration.kind {
            Kind::Named(own @ Address::Variable(_)) => {
                let is_optional = |expr: &Expr| matches!(&expr.kind, ExprKind::Call(call) if call.name == "optional");
                self.add_if(body.value("type").is_some_and(|expr| expr.contains(is_optional)), OPTIONAL, span);
                self.add_if(declaration.dependencies().iter().any(|other| other != own), WIDE_VALIDATION, span);
            }
            Kind::Named(Address::Resource(resource)) => {
                self.add_if(resource.type_name == "terraform_data", TERRAFORM_DATA, span);
                for flag in body.blocks("lifecycle").filter_map(|lifecycle| lifecycle.body.value("prevent_destroy")) {
                    self.add_if(!addresses_in(flag).is_empty(), VARIABLE_PROTECTION, flag.span);
                }
            }
            Kind::Named(Address::Module(_)) => {
                for expr in ["source", "version"].into_iter().filter_map(|name| body.value(name)) {
                    self.add_if(!addresses_in(expr).is_empty(), CONSTANT_IN_SOURCE, expr.span);
                    self.add_if(reads_plain_variable(expr, config), VARIABLE_IN_SOURCE, expr.span);
                }
            }
            Kind::Settings => {
                for argument in body.blocks("backend").flat_map(|backend| backend.body.attributes()) {
                    self.add_if(!addresses_in(&argument.value).is_empty(), VARIABLE_IN_BACKEND, argument.value.span);
                }
            }
            Kind::Import => {
                self.add_if(body.value("id").is_some_and(|id| id.as_text().is_none()), IMPORT_EXPRESSION, span)
            }
            Kind::Moved => {
                let [from, to] = ["from", "to"].map(|side| body.value(side).and_then(resource_type));
                self.add_if(from.zip(to).is_some_and(|(from, to)| from != to), MOVE_ACROSS_TYPES, span);
            }
            _ => {}
        }
    }

    fn write_only(&mut self, body: &Body, fields: &Fields) {
        for (item, field) in body.items.iter().filter_map(|item| Some((item, fields.get(item.name())?))) {
            self.add_if(field.is_write_only, WRITE_ONLY, item.span());
            if let Item::Block(block) = item {
                self.write_only(block.content(), &field.fields);
            }
        }
    }
}

fn addresses_in(expr: &Expr) -> Vec<Address> {
    let mut addresses = Vec::new();
    expr.walk(&mut Vec::new(), &mut |inner, bound| {
        if let Some(Reference::Declared(address, _)) = inner.reference(bound) {
            addresses.push(address);
        }
    });
    addresses
}

/// Whether an expression reads a variable that is not `const`, directly or through local values.
fn reads_plain_variable(expr: &Expr, config: &Config) -> bool {
    let (mut pending, mut seen) = (addresses_in(expr), std::collections::BTreeSet::new());
    while let Some(address) = pending.pop() {
        match config.declarations.iter().find(|declaration| declaration.address() == Some(&address)) {
            Some(variable) if matches!(address, Address::Variable(_)) && !variable.body.flag("const") => return true,
            Some(declaration) if seen.insert(address) => pending.extend(declaration.dependencies()),
            _ => {}
        }
    }
    false
}

/// The resource type in an address such as `module.a.aws_vpc.main[0]`. `None` for the address of a module.
fn resource_type(address: &Expr) -> Option<&str> {
    let ExprKind::Name(root, steps) = &address.kind else { return None };
    let names: Vec<&str> =
        std::iter::once(root.as_str()).chain(steps.iter().filter_map(|step| step.as_attribute())).collect();
    names.iter().rev().nth(1).copied().filter(|name| *name != "module")
}

//! Generates a module as a reusable class, and a stack that uses the class in place of `module.NAME` or of the root module.
//!
//! Variables become options, and outputs become fields. What only a root module may have goes to the stack.

mod caller;
mod class;
mod conversion;
mod divide;
mod fields;
mod options;
mod types;

use super::app::{self, CodeOptions, Stack};
use super::candidates::{class_name, identifier};
use super::names::Names;
use super::program::{File, Package, Symbol};
use super::unit_test::Expected;
use crate::cdk::{self, Library, Providers, surface};
use crate::config::{Config, Declaration, Mode, language};
use crate::schema::naming::snake_case;
use crate::source::{Code, Diagnostic};
use caller::Instance;
use class::ClassSource;

#[derive(Clone, Copy)]
pub struct ConstructOptions<'a> {
    /// The ID under which the stack uses the class.
    pub name: &'a str,
    /// Whether the class is made from a root module. The stack then takes over its addresses, variables and outputs.
    pub is_root: bool,
}

/// The files of the code, with the main file first. If the module cannot be a class, there are no files, and
/// `diagnostics` says why.
pub fn generate_construct(
    config: &Config,
    construct: ConstructOptions<'_>,
    providers: &Providers<'_>,
    options: &CodeOptions<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<File> {
    if let Some(error) = check_name(construct.name).or_else(|| check_ephemeral_resources(config, options.library)) {
        diagnostics.push(error);
        return Vec::new();
    }
    match class_and_stack(config, construct, providers, options, diagnostics) {
        Some((stack, names)) => app::files(stack, names, config, providers, options),
        None => Vec::new(),
    }
}

fn class_and_stack(
    config: &Config,
    ConstructOptions { name, is_root }: ConstructOptions<'_>,
    providers: &Providers<'_>,
    options: &CodeOptions<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(Stack, Names)> {
    let inner = divide::inside(config, diagnostics)?;
    let ids = cdk::inner_ids(&inner);
    let renamed: Vec<(&Declaration, String)> =
        inner.declarations.iter().zip(ids.iter().map(|id| cdk::logical_id(&[name, id]))).collect();
    let outer = divide::outside(config, (!is_root).then_some(name), &renamed, diagnostics)?;
    let expected = renamed.iter().filter_map(|(declaration, id)| Expected::of(declaration, id, providers));
    let expected = expected.filter(|expected| !expected.is_output()).collect();

    let words = snake_case(&identifier(name));
    let class_name = class_name(&words, "Construct");
    // The suffix keeps the file from hiding a module of the language or of the library.
    let module = format!("{words}_construct");
    let package = if options.test_module.is_some() { Package::Project(module.clone()) } else { Package::Here };

    let source = ClassSource { name: &class_name, module, config: &inner, ids: &ids, stack: &outer };
    let (file, interface, names) = class::generate(source, providers, options.library, Names::new(options.is_reserved));
    let instance =
        Instance { class: Symbol::new(package, class_name), id: name, interface, root: is_root.then_some(config) };
    let (body, names) = caller::generate(&outer, &instance, providers, options.library, names);
    Some((Stack { body, files: vec![file], expected }, names))
}

fn check_name(name: &str) -> Option<Diagnostic> {
    let is_valid = language::is_identifier(name) && cdk::logical_id(&[name, "x"]).starts_with(name);
    (!is_valid).then(|| {
        Diagnostic::error(
            Code::InvalidConstructName,
            None,
            format!("{name:?} cannot be the name of a construct."),
            "Give the name of the module block that the class replaces. \
             Use only ASCII letters, digits, underscores and dashes.",
        )
    })
}

fn check_ephemeral_resources(config: &Config, library: Library) -> Option<Diagnostic> {
    if surface::has(library, "TerraformEphemeralResource") {
        return None;
    }
    let (.., span) = config.resources().find(|(address, ..)| address.mode == Mode::Ephemeral)?;
    Some(Diagnostic::error(
        Code::EphemeralResourceInConstruct,
        span,
        "cdktf has no construct for an ephemeral resource, so a class cannot hold one.",
        "Use cdktn, or convert the module as a stack.",
    ))
}

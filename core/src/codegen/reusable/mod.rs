//! A module as a reusable class, and a stack that uses it in place of `module.NAME`, or of the root module.
//!
//! Variables become options and outputs become fields. What only a root module may have goes to the stack.

mod conversion;
mod divide;
mod interface;
mod types;

pub use interface::Interface;

use super::generator::Generator;
use super::names::{Names, class_name, identifier};
use super::program::{Class, File, Package, Symbol};
use super::unit_test::Expected;
use super::{Options, Stack};
use crate::cdk::{self, Providers, surface};
use crate::config::{Address, Config, Mode, language};
use crate::schema::naming::snake_case;
use crate::source::{Code, Diagnostic};

pub fn generate(
    config: &Config,
    name: &str,
    providers: &Providers<'_>,
    options: &Options<'_>,
    names: &mut Names,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Stack> {
    if !language::is_identifier(name) || !cdk::logical_id(&[name, "x"]).starts_with(name) {
        let remedy =
            "Give the name of the module block that the class replaces: ASCII letters, digits, underscores and dashes.";
        diagnostics.push(Diagnostic::error(
            Code::InvalidConstructName,
            None,
            format!("{name:?} cannot be the name of a construct."),
            remedy,
        ));
        return None;
    }
    let ephemeral = config.resources().find(|(address, ..)| address.mode == Mode::Ephemeral);
    if let Some((.., span)) = ephemeral.filter(|_| !surface::has(options.library, "TerraformEphemeralResource")) {
        let message = "cdktf has no construct for an ephemeral resource, so a class cannot hold one.";
        diagnostics.push(Diagnostic::error(
            Code::EphemeralResourceInConstruct,
            span,
            message,
            "Use cdktn, or convert the module as a stack.",
        ));
        return None;
    }
    let inner = divide::inside(config, diagnostics)?;
    let ids = cdk::inner_ids(&inner);
    let logical_ids =
        || inner.declarations.iter().zip(&ids).map(|(declaration, id)| (declaration, cdk::logical_id(&[name, id])));
    let caller = (!options.is_root).then_some(name);
    let outer = divide::outside(config, caller, &logical_ids().collect::<Vec<_>>(), diagnostics)?;
    let expected = logical_ids().filter(|(declaration, _)| !matches!(declaration.address(), Some(Address::Output(_))));
    let expected = expected.filter_map(|(declaration, id)| Expected::of(declaration, &id, providers)).collect();

    let words = snake_case(&identifier(name));
    let class_name = class_name(&words, "Construct");
    // With its suffix, the file hides no module that the language or the library has.
    let module = format!("{words}_construct");
    let package = if options.test_module.is_some() { Package::Project(module.clone()) } else { Package::Here };

    let mut generator = Generator {
        ids,
        interface: Some(Interface::new(&class_name)),
        ..Generator::new(&inner, providers, options.library, names)
    };
    generator.take_providers(&outer);
    generator.declare_all();
    let mut interface = generator.interface.take().unwrap_or_default();
    let drafts = generator.finish();
    let body = names.settle(drafts, &interface.options.iter().map(|option| option.variable).collect::<Vec<_>>());

    let mut generator = Generator::new(&outer, providers, options.library, names);
    // The class's ID is part of every address, so it is the other construct that gives way.
    for (id, declaration) in generator.ids.iter_mut().zip(&outer.declarations).filter(|(id, _)| *id == name) {
        *id = declaration.address().map(ToString::to_string).unwrap_or_default();
    }
    generator.declare_all();
    let instance = generator.instantiate(Symbol { package, name: class_name.clone() }, name, &interface);
    generator.pass_outputs(instance, name, &interface, config.declarations.iter().filter(|_| options.is_root));
    let drafts = generator.finish();

    let class = Class {
        name: class_name,
        base: Some(Symbol { package: Package::Constructs, name: "Construct".to_owned() }),
        fields: interface.fields,
        options: std::mem::take(&mut interface.options),
        body,
        ..Class::default()
    };
    let file = File { module, records: interface.records.finish(), classes: vec![class], ..File::default() };
    Some(Stack { body: names.settle(drafts, &[]), files: vec![file], expected })
}

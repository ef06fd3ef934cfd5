//! Generates a module as a stack, in which every address stays the same.

use super::app::{self, CodeOptions, Stack};
use super::declare::{Constructor, Declarations};
use super::draft::into_statements;
use super::names::Names;
use super::program::File;
use super::split;
use super::symbols::Owner;
use super::unit_test::Expected;
use crate::cdk::{self, Providers};
use crate::config::{Config, Declaration};
use crate::source::Sources;

/// The files of the code. The main file comes first.
pub fn generate_stack(
    config: &Config,
    sources: &Sources,
    providers: &Providers<'_>,
    options: &CodeOptions<'_>,
) -> Vec<File> {
    let ids = cdk::construct_ids(config);
    let mut constructor = Constructor::new(config, Owner::Stack, options.library, Names::new(options.is_reserved));
    let mut declarations = Declarations::new(config, &ids, providers);
    declarations.declare_stack(&mut constructor);
    let (drafts, mut names) = declarations.finish(constructor);

    let is_project = options.test_module.is_some();
    let (body, files) = if is_project && split::is_large(sources) {
        split::by_source_file(drafts, sources, &mut names)
    } else {
        (into_statements(drafts, &[], &mut names), Vec::new())
    };
    let expected = |declaration: &Declaration| Expected::of(declaration, declaration.address()?.name(), providers);
    let expected = if is_project { config.declarations.iter().filter_map(expected).collect() } else { Vec::new() };
    app::files(Stack { body, files, expected }, names, config, providers, options)
}

//! The reusable class itself.

use super::fields::{ClassFields, FieldNames};
use super::options::{ClassOptions, OptionVariables};
use crate::cdk::{Library, Providers};
use crate::codegen::declare::{Constructor, Declarations};
use crate::codegen::draft::into_statements;
use crate::codegen::names::Names;
use crate::codegen::program::{Class, File, Package, Symbol, Variable};
use crate::codegen::symbols::Owner;
use crate::config::{Address, Config};

pub struct ClassSource<'a> {
    pub name: &'a str,
    /// The path of the class's file in the project.
    pub module: String,
    /// The declarations inside the class.
    pub config: &'a Config,
    /// The construct ID of each of those declarations.
    pub ids: &'a [String],
    /// The declarations that stay with the stack.
    pub stack: &'a Config,
}

/// What a caller must know of the class.
pub struct Interface {
    pub options: OptionVariables,
    pub fields: FieldNames,
}

pub fn generate(
    source: ClassSource<'_>,
    providers: &Providers<'_>,
    library: Library,
    mut names: Names,
) -> (File, Interface, Names) {
    let mut fields = ClassFields::new(source.config, &mut names);
    let mut options = ClassOptions::new(source.name);
    let mut constructor = Constructor::new(source.config, Owner::ReusableClass, library, names);
    options.add_providers(&mut constructor, source.stack, providers);

    let mut declarations = Declarations::new(source.config, source.ids, providers);
    for (declaration, id) in declarations.ordered() {
        let body = &declaration.body;
        constructor.paragraph_of(declaration, |constructor| match declaration.address() {
            Some(address @ Address::Variable(_)) => options.add_variable(constructor, address, body, id),
            Some(address @ Address::Output(name)) if let Some(output) = fields.output(name, body) => {
                fields.add(constructor.expressions(Some(address)), output, id);
            }
            _ => declarations.declare(constructor, declaration, id),
        });
    }
    let (drafts, mut names) = declarations.finish(constructor);

    let parameters: Vec<Variable> = options.parameters.iter().map(|option| option.variable).collect();
    let class = Class {
        name: source.name.to_owned(),
        base: Some(Symbol::new(Package::Constructs, "Construct")),
        fields: fields.fields,
        options: options.parameters,
        body: into_statements(drafts, &parameters, &mut names),
        ..Class::default()
    };
    let file =
        File { module: source.module, records: options.records.finish(), classes: vec![class], ..File::default() };
    (file, Interface { options: options.variables, fields: fields.names }, names)
}

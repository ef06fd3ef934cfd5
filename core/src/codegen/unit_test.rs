//! A project's unit test: the stack has each resource under its address, with the literal arguments that it was given.

use super::names::Names;
use super::program::{File, Package, Statement, StatementKind, Symbol, Test, Value};
use super::{MAIN_MODULE, STACK_CLASS};
use crate::cdk::Providers;
use crate::config::{Address, Attribute, Declaration, ExprKind, Mode, language};
use crate::schema::Type;

/// Something that the stack must synthesize.
pub struct Expected {
    /// As it is in the synthesized stack.
    address: Address,
    literals: Vec<(String, Value)>,
}

impl Expected {
    /// `name` is the declaration's Terraform name in the stack.
    pub fn of(declaration: &Declaration, name: &str, providers: &Providers<'_>) -> Option<Self> {
        let address = match declaration.address()? {
            Address::Resource(resource) => Address::resource(resource.mode, &resource.type_name, name),
            Address::Module(_) => Address::Module(name.to_owned()),
            Address::Output(_) => Address::Output(name.to_owned()),
            _ => return None,
        };
        let fields = providers.fields_of(declaration);
        let literal = |attribute: &Attribute| {
            let (value, own) = match &attribute.value.kind {
                ExprKind::Text(text) if !text.contains(['{', '\n']) => (Value::text(text), Type::String),
                ExprKind::Number(number) if number.fits_double() => (Value::Number(number.to_string()), Type::Number),
                ExprKind::Bool(flag) => (Value::Bool(*flag), Type::Bool),
                _ => return None,
            };
            let is_converted =
                fields.and_then(|fields| fields.get(&attribute.name)).is_some_and(|field| field.value != own);
            (!is_converted && !language::meta_arguments("resource").contains(&attribute.name.as_str()))
                .then(|| (attribute.name.clone(), value))
        };
        Some(Self { address, literals: declaration.body.attributes().filter_map(literal).collect() })
    }
}

/// `None` for a stack with nothing to assert.
pub fn file(module: &str, expected: &[Expected], names: &mut Names) -> Option<File> {
    let (synthesized, terraform) = (names.fixed("synthesized"), names.fixed("terraform"));
    let class = Symbol { package: Package::Project(MAIN_MODULE.to_owned()), name: STACK_CLASS.to_owned() };
    let stack = Value::New(class, vec![Value::library("Testing", "app", []), Value::text("test")]);
    let main = vec![
        Statement::new(StatementKind::Let(synthesized, Value::library("Testing", "synth", [stack]))),
        Statement::new(StatementKind::Let(terraform, Value::ParseJson(Box::new(Value::Variable(synthesized))))),
    ];

    let test = |Expected { address, literals }: &Expected| {
        let mut section = Value::Index(Box::new(Value::Variable(terraform)), address.keyword().to_owned());
        let mut has_literals = None;
        if let Address::Resource(resource) = address {
            section = Value::Index(Box::new(section), resource.type_name.clone());
            let helper = if resource.mode == Mode::Data {
                "toHaveDataSourceWithProperties"
            } else {
                "toHaveResourceWithProperties"
            };
            let is_telling = !literals.is_empty();
            let literals = Value::map(literals.iter().map(|(name, value)| (name.as_str(), value.clone())));
            let arguments = [Value::Variable(synthesized), Value::text(&resource.type_name), literals];
            has_literals = (resource.mode != Mode::Ephemeral && is_telling)
                .then(|| StatementKind::Assert(Value::library("Testing", helper, arguments)));
        }
        let assertions = [StatementKind::AssertHas(section, address.name().to_owned())].into_iter().chain(has_literals);
        Test { name: format!("has {address}"), body: assertions.map(Statement::new).collect() }
    };
    let is_output = |expected: &&Expected| matches!(expected.address, Address::Output(_));
    let has_only_outputs = expected.iter().all(|expected| is_output(&expected));
    let tests: Vec<Test> =
        expected.iter().filter(|expected| is_output(expected) == has_only_outputs).map(test).collect();
    (!tests.is_empty()).then(|| File { module: module.to_owned(), main, tests, ..File::default() })
}

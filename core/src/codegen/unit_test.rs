//! A project's unit test. It asserts that the stack has each resource under its address, with its literal arguments.

use super::candidates::{MAIN_MODULE, STACK_CLASS};
use super::names::Names;
use super::program::{File, Package, Statement, StatementKind, Symbol, Test, Value, Variable};
use crate::cdk::Providers;
use crate::config::{Address, Attribute, Declaration, ExprKind, Mode, language};
use crate::schema::{Fields, Type};

/// Something that the stack must synthesize.
pub struct Expected {
    /// The address in the synthesized stack.
    address: Address,
    literals: Vec<(String, Value)>,
}

/// The variables that all the tests read.
#[derive(Clone, Copy)]
struct Synthesized {
    text: Variable,
    parsed: Variable,
}

/// The file of tests, or `None` if there is nothing to assert. Outputs are tested only if the stack has nothing else.
pub fn file(module: &str, mut expected: Vec<Expected>, names: &mut Names) -> Option<File> {
    let synthesized = Synthesized { text: names.add_named("synthesized"), parsed: names.add_named("terraform") };
    let class = Symbol::new(Package::Project(MAIN_MODULE.to_owned()), STACK_CLASS);
    let stack = Value::New(class, vec![Value::library("Testing", "app", []), Value::text("test")]);
    let parsed = Value::ParseJson(Box::new(Value::Variable(synthesized.text)));
    let main = vec![
        Statement::new(StatementKind::Let(synthesized.text, Value::library("Testing", "synth", [stack]))),
        Statement::new(StatementKind::Let(synthesized.parsed, parsed)),
    ];

    if !expected.iter().all(Expected::is_output) {
        expected.retain(|expected| !expected.is_output());
    }
    let tests: Vec<Test> = expected.into_iter().map(|expected| expected.into_test(synthesized)).collect();
    (!tests.is_empty()).then(|| File { module: module.to_owned(), main, tests, ..File::default() })
}

impl Expected {
    /// `name` is the declaration's Terraform name in the stack.
    pub fn of(declaration: &Declaration, name: &str, providers: &Providers<'_>) -> Option<Self> {
        let (address, literals) = match declaration.address()? {
            Address::Resource(resource) => {
                let fields = providers.fields_of(declaration);
                let literals = declaration.body.attributes().filter_map(|attribute| literal(attribute, fields));
                (Address::resource(resource.mode, &resource.type_name, name), literals.collect())
            }
            Address::Module(_) => (Address::Module(name.to_owned()), Vec::new()),
            Address::Output(_) => (Address::Output(name.to_owned()), Vec::new()),
            _ => return None,
        };
        Some(Self { address, literals })
    }

    pub fn is_output(&self) -> bool {
        matches!(self.address, Address::Output(_))
    }

    fn into_test(self, synthesized: Synthesized) -> Test {
        let Self { address, literals } = self;
        let mut section = Value::Variable(synthesized.parsed).at_key(address.keyword());
        let mut has_literals = None;
        if let Address::Resource(resource) = &address {
            section = section.at_key(resource.type_name.clone());
            has_literals = matcher(resource.mode).filter(|_| !literals.is_empty()).map(|matcher| {
                let arguments =
                    [Value::Variable(synthesized.text), Value::text(&resource.type_name), Value::map(literals)];
                StatementKind::Assert(Value::library("Testing", matcher, arguments))
            });
        }
        let assertions = [StatementKind::AssertHas(section, address.name().to_owned())].into_iter().chain(has_literals);
        Test { name: format!("has {address}"), body: assertions.map(Statement::new).collect() }
    }
}

/// The method of `Testing` that compares the arguments of a resource.
fn matcher(mode: Mode) -> Option<&'static str> {
    match mode {
        Mode::Managed => Some("toHaveResourceWithProperties"),
        Mode::Data => Some("toHaveDataSourceWithProperties"),
        Mode::Ephemeral => None,
    }
}

/// The name and value of an argument, if the synthesized stack has it exactly as it is written.
fn literal(attribute: &Attribute, fields: Option<&Fields>) -> Option<(String, Value)> {
    let (value, own_type) = match &attribute.value.kind {
        ExprKind::Text(text) if !text.contains(['{', '\n']) => (Value::text(text), Type::String),
        ExprKind::Number(number) if number.fits_double() => (Value::Number(number.to_string()), Type::Number),
        ExprKind::Bool(flag) => (Value::Bool(*flag), Type::Bool),
        _ => return None,
    };
    let field = fields.and_then(|fields| fields.get(&attribute.name));
    let is_converted = field.is_some_and(|field| field.value != own_type);
    let is_meta_argument = language::meta_arguments("resource").contains(&attribute.name.as_str());
    (!is_converted && !is_meta_argument).then(|| (attribute.name.clone(), value))
}

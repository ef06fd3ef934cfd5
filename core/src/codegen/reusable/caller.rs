//! The stack that uses a reusable class.

use super::class::Interface;
use crate::cdk::{self, Library, Providers};
use crate::codegen::candidates::{self, plain_or_suffixed};
use crate::codegen::declare::{Constructor, Declarations};
use crate::codegen::draft::into_statements;
use crate::codegen::emitter::Emitter;
use crate::codegen::express::Context;
use crate::codegen::names::{Names, Role};
use crate::codegen::program::{Property, Statement, Symbol, Type, Value, Variable};
use crate::codegen::symbols::Owner;
use crate::config::{Address, Body, Config, Expr};
use crate::schema;
use crate::source::Comments;

/// The stack's one use of the class.
pub struct Instance<'a> {
    pub class: Symbol,
    pub id: &'a str,
    pub interface: Interface,
    /// The module that the class is made from, if that is a root module.
    pub root: Option<&'a Config>,
}

/// The body of the stack's constructor. `config` has the declarations that stay with the stack.
pub fn generate(
    config: &Config,
    instance: &Instance<'_>,
    providers: &Providers<'_>,
    library: Library,
    names: Names,
) -> (Vec<Statement>, Names) {
    let ids = construct_ids(config, instance.id);
    let mut constructor = Constructor::new(config, Owner::Stack, library, names);
    let mut declarations = Declarations::new(config, &ids, providers);
    declarations.declare_stack(&mut constructor);
    let variable = instantiate(&mut constructor, config, instance);

    // A root module's outputs are in its state, where others read them. So the stack must have them too.
    for output in instance.root.into_iter().flat_map(|root| &root.declarations) {
        if let Some(address @ Address::Output(name)) = output.address()
            && let Some(field) = instance.interface.fields.get(name)
        {
            let is_id_free = name != instance.id && cdk::is_usable_id(name) && !ids.contains(name);
            let value = Value::Variable(variable).member(field.clone());
            declare_output(&mut constructor.emitter, address, &output.body, value, is_id_free);
        }
    }
    let (drafts, mut names) = declarations.finish(constructor);
    (into_statements(drafts, &[], &mut names), names)
}

/// The instance's ID is a part of every address. So if another construct wants the same ID, that construct gets another.
fn construct_ids(config: &Config, instance_id: &str) -> Vec<String> {
    let ids = cdk::construct_ids(config).into_iter().zip(&config.declarations);
    ids.map(|(id, declaration)| match declaration.address() {
        Some(address) if id == instance_id => address.to_string(),
        _ => id,
    })
    .collect()
}

/// Creates the instance, with the stack's variables and providers as its options.
fn instantiate(constructor: &mut Constructor<'_>, config: &Config, instance: &Instance<'_>) -> Variable {
    let options = &instance.interface.options;
    let mut expressions = constructor.expressions(None);
    let mut passed = Vec::new();
    for declaration in &config.declarations {
        if let Some(Address::Variable(name)) = declaration.address()
            && let Some((option, option_type)) = options.inputs.get(name)
        {
            let reference = Expr::name("var", [name.as_str()], declaration.span);
            passed.push((*option, expressions.value(&reference, &getter_type(option_type), Context::Json)));
        }
    }
    for (name, option) in &options.providers {
        passed.extend(constructor.symbols.provider(name).map(|provider| (*option, Value::Variable(provider))));
    }

    let emitter = &mut constructor.emitter;
    let property = |(option, value)| Property::new(emitter.names.name(option).to_owned(), value, Comments::default());
    let argument = Value::optional_properties(passed.into_iter().map(property).collect(), false);
    let construct = Value::construct(instance.class.clone(), instance.id, argument);
    emitter.declare_commented(Role::Construct, plain_or_suffixed(instance.id, "construct"), construct, blank_line())
}

/// The type as which the stack reads a variable, to pass it to an option.
fn getter_type(option: &Type) -> schema::Type {
    match option {
        Type::String => schema::Type::String,
        Type::Number => schema::Type::Number,
        Type::Bool => schema::Type::Bool,
        _ => schema::Type::Any,
    }
}

/// `is_id_free` says whether the output's name can also be its construct ID.
fn declare_output(emitter: &mut Emitter, address: &Address, body: &Body, value: Value, is_id_free: bool) {
    let description = body.text("description").map(|text| ("description", Value::text(text)));
    let sensitive = body.flag("sensitive").then_some(("sensitive", Value::Bool(true)));
    let settings = Value::keywords([("value", value)].into_iter().chain(description).chain(sensitive));
    let id = if is_id_free { address.name().to_owned() } else { address.to_string() };
    let construct = Value::construct(Symbol::library("TerraformOutput"), &id, Some(settings));
    let variable =
        emitter.declare_commented(Role::Construct, candidates::for_address(address), construct, blank_line());
    if !is_id_free {
        emitter.run(Value::Variable(variable).call("overrideLogicalId", [Value::text(address.name())]));
    }
}

fn blank_line() -> Comments {
    Comments { blank_line_before: true, ..Comments::default() }
}

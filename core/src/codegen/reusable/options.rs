//! The options of a reusable class: one for each variable, and one for each provider configuration with an alias.

use std::collections::BTreeMap;

use super::types::{Records, conformed};
use crate::cdk::Providers;
use crate::codegen::candidates::{self, plain_or_suffixed};
use crate::codegen::declare::Constructor;
use crate::codegen::names::Role;
use crate::codegen::program::{Parameter, Symbol, Type, Value, Variable};
use crate::codegen::symbols::{Construct, Getters};
use crate::config::{Address, Body, Config, Declaration, Expr, ExprKind, VariableType};

pub struct ClassOptions<'a> {
    class: &'a str,
    pub parameters: Vec<Parameter>,
    pub records: Records,
    pub variables: OptionVariables,
}

/// The variable of each option.
#[derive(Default)]
pub struct OptionVariables {
    /// By the name of the Terraform variable, with the option's type.
    pub inputs: BTreeMap<String, (Variable, Type)>,
    /// By a name such as `aws.west`.
    pub providers: BTreeMap<String, Variable>,
}

impl<'a> ClassOptions<'a> {
    pub fn new(class: &'a str) -> Self {
        Self { class, parameters: Vec::new(), records: Records::new(class), variables: OptionVariables::default() }
    }

    /// A default provider configuration needs no option, because the class takes it from the stack.
    pub fn add_providers(&mut self, constructor: &mut Constructor<'_>, stack: &Config, providers: &Providers<'_>) {
        let is_bound_alias =
            |name: &String| name.split_once('.').is_some_and(|(provider, _)| providers.bound.contains_key(provider));
        for name in stack.declarations.iter().filter_map(Declaration::provider_name).filter(is_bound_alias) {
            let variable = constructor.emitter.names.add(Role::Input, plain_or_suffixed(&name, "provider"));
            self.parameters.push(Parameter {
                description: format!("The provider configuration {name}."),
                ..Parameter::new(variable, Type::Named(Symbol::library("TerraformProvider")))
            });
            self.variables.providers.insert(name.clone(), variable);
            constructor.symbols.add_provider(name, variable);
        }
    }

    /// Adds the option for a variable, and a local value through which Terraform's functions can read the option.
    /// The local value is pruned if nothing reads it.
    pub fn add_variable<'c>(&mut self, constructor: &mut Constructor<'c>, address: &'c Address, body: &Body, id: &str) {
        let (name, emitter) = (address.name(), &mut constructor.emitter);
        let variable = emitter.names.add(Role::Input, candidates::for_address(address));
        let constant = body.value("default").and_then(Expr::constant);
        let declared = body.value("type").map_or_else(|| type_of_default(constant.as_ref()), VariableType::read);
        let (value, default) = self.type_and_default(name, &declared, constant.as_ref());

        let mut comments = emitter.take_comments();
        for attribute in body.attributes() {
            comments.absorb(&attribute.comments);
        }
        let option = Parameter { variable, description: description_of(body), comments, value, default };
        let data = Value::Data {
            value: Box::new(Value::Variable(variable)),
            may_be_absent: option.may_be_absent(),
            holds_records: declared.contains(&|inner| matches!(inner, VariableType::Object(_))),
        };
        let local = Value::construct(Symbol::library("TerraformLocal"), id, Some(data));
        let local = emitter.declare(Role::Reference, vec![format!("{name}_input")], local);

        constructor.symbols.add_construct(address, Construct { variable: local, getters: Getters::Local });
        if !option.may_be_absent() {
            constructor.symbols.add_option(name, variable, option.value.clone());
        }
        self.variables.inputs.insert(name.to_owned(), (variable, option.value.clone()));
        self.parameters.push(option);
    }

    /// The option takes any value if its declared type cannot hold its default.
    fn type_and_default(
        &mut self,
        name: &str,
        declared: &VariableType,
        default: Option<&Expr>,
    ) -> (Type, Option<Value>) {
        let value = self.records.declare(declared, self.class, name);
        match default.map(|default| conformed(default, declared)) {
            None => (value, None),
            Some(default) if default.is_null() => (value, Some(Value::Absent)),
            Some(default) => match self.records.value(&default, &value) {
                Some(typed) => (value, Some(typed)),
                None => (Type::Any, self.records.value(&default, &Type::Any)),
            },
        }
    }
}

/// The description of a variable or an output. It is empty if there is none.
pub fn description_of(body: &Body) -> String {
    body.text("description").unwrap_or_default().trim().to_owned()
}

/// A variable without a type takes any value, but its default shows what it is meant for.
fn type_of_default(default: Option<&Expr>) -> VariableType {
    match default.map(|default| &default.kind) {
        Some(ExprKind::Text(_)) => VariableType::String,
        Some(ExprKind::Number(_)) => VariableType::Number,
        Some(ExprKind::Bool(_)) => VariableType::Bool,
        _ => VariableType::Any,
    }
}

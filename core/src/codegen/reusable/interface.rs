//! The class as its callers see it: options in, fields out.

use std::collections::BTreeMap;

use super::types::{Records, conformed};
use crate::codegen::express::{Context, Kind, Token};
use crate::codegen::generator::Generator;
use crate::codegen::names::Role;
use crate::codegen::program::{Field, Parameter, Property, StatementKind, Symbol, Type, Value, Variable};
use crate::config::{Address, Config, Declaration, Expr, ExprKind, Reference, VariableType};
use crate::source::Comments;
use crate::{cdk, schema};

#[derive(Default)]
pub struct Interface {
    pub options: Vec<Parameter>,
    pub fields: Vec<Field>,
    pub records: Records,
    class: String,
    /// The position in `options` of each variable, by its name.
    variables: BTreeMap<String, usize>,
    /// The options that are providers, by `aws.west`.
    providers: BTreeMap<String, Variable>,
    /// The field of each output, by its name.
    field_names: BTreeMap<String, String>,
}

/// Members that every construct has.
const INHERITED: [&str; 5] = ["constructor", "is_construct", "node", "to_string", "with"];

impl Interface {
    pub fn new(class: &str) -> Self {
        Self { class: class.to_owned(), records: Records::new(class), ..Self::default() }
    }
}

impl<'a> Generator<'a> {
    /// Each provider configuration with an alias becomes an option. The default ones are the stack's.
    pub(super) fn take_providers(&mut self, stack: &Config) {
        let outputs: Vec<&str> = self
            .config
            .declarations
            .iter()
            .filter(|declaration| is_field(declaration))
            .filter_map(|output| Some(output.address()?.name()))
            .collect();
        let wish = |name: &&str| {
            [
                (!INHERITED.contains(&schema::naming::snake_case(name).as_str())).then(|| (*name).to_owned()),
                Some(format!("{name}_output")),
            ]
            .into_iter()
            .flatten()
            .collect()
        };
        let field_names = self.names.distinct(outputs.iter().map(wish).collect());
        let Some(interface) = &mut self.interface else { return };
        interface.field_names = outputs.into_iter().map(str::to_owned).zip(field_names).collect();

        let is_bound = |name: &String| {
            name.split_once('.').is_some_and(|(provider, _)| self.providers.bound.contains_key(provider))
        };
        for name in stack.declarations.iter().filter_map(Declaration::provider_name).filter(is_bound) {
            let variable = self.names.add(Role::Input, vec![name.clone(), format!("{name}_provider")]);
            let description = format!("The provider configuration {name}.");
            interface.options.push(Parameter {
                description,
                ..Parameter::new(variable, Type::Named(Symbol::library("TerraformProvider")))
            });
            interface.providers.insert(name.clone(), variable);
            self.provider_constructs.insert(name, variable);
        }
    }

    /// An option, and a local value through which Terraform's functions can read it. That is dropped if none does.
    pub(in crate::codegen) fn option(&mut self, address: &'a Address, declaration: &Declaration) {
        let (body, name) = (&declaration.body, address.name());
        let variable = self.names.construct(address);
        let Some(interface) = &mut self.interface else { return };
        let constant = body.value("default").and_then(Expr::constant);
        let source = body.value("type").map_or_else(|| type_of(constant.as_ref()), VariableType::read);
        let mut value = interface.records.declare(&source, &interface.class, name);
        let default = constant.and_then(|literal| match conformed(&literal, &source) {
            literal if literal.is_null() => Some(Value::Absent),
            literal => interface.records.value(&literal, &value).or_else(|| {
                value = Type::Any;
                interface.records.value(&literal, &value)
            }),
        });

        let mut comments = std::mem::take(&mut self.floating);
        body.attributes().for_each(|attribute| comments.absorb(&attribute.comments));
        let given = Value::Data {
            value: Box::new(Value::Variable(variable)),
            may_be_absent: matches!(default, Some(Value::Absent)),
            holds_records: source.contains(&|inner| matches!(inner, VariableType::Object(_))),
        };
        let description = body.text("description").unwrap_or_default().trim().to_owned();
        interface.variables.insert(name.to_owned(), interface.options.len());
        interface.options.push(Parameter { variable, description, comments, value, default });

        let local = self.names.add(Role::Reference, vec![format!("{name}_input")]);
        let id = Value::text(&self.construct_id(address));
        self.push(
            StatementKind::Let(local, Value::New(Symbol::library("TerraformLocal"), vec![Value::This, id, given])),
            Comments::default(),
        );
        self.constructs.insert(address, local);
    }

    /// The option itself, for a reference in plain JSON that takes it as it is.
    pub(in crate::codegen) fn as_option(&self, expr: &Expr, wanted: &schema::Type) -> Option<Value> {
        let (interface, ExprKind::Name(root, _)) = (self.interface.as_ref()?, &expr.kind) else { return None };
        let Reference::Declared(Address::Variable(name), []) =
            expr.reference(&[]).filter(|_| self.scope.meaning(root).is_none())?
        else {
            return None;
        };
        let option = interface
            .options
            .get(*interface.variables.get(&name)?)
            .filter(|option| !matches!(option.default, Some(Value::Absent)))?;
        let value = Value::Variable(option.variable);
        match (&option.value, wanted) {
            (Type::String, schema::Type::String | schema::Type::Any)
            | (Type::Number, schema::Type::Number | schema::Type::Any) => Some(value),
            (Type::Bool, schema::Type::Bool | schema::Type::Any) => Some(value),
            (Type::List(own), schema::Type::List(element) | schema::Type::Set(element))
            | (Type::Map(own), schema::Type::Map(element)) => matches!(
                (&**own, &**element),
                (Type::String, schema::Type::String) | (Type::Number, schema::Type::Number)
            )
            .then_some(value),
            _ => None,
        }
    }

    /// `false` for the output that only holds conditions, which stays an output.
    pub(in crate::codegen) fn field(&mut self, address: &'a Address, declaration: &Declaration) -> bool {
        let name = self.interface.as_ref().and_then(|interface| interface.field_names.get(address.name())).cloned();
        let (Some(name), Some(expr)) = (name, declaration.body.value("value")) else { return false };
        declaration.body.attributes().for_each(|attribute| self.floating.absorb(&attribute.comments));
        // The caller may put the field into any expression, which only a reference or a call always survives.
        let plain = matches!(expr.kind, ExprKind::Name(..) | ExprKind::Call(_))
            .then(|| self.token(expr, &schema::Type::Any).ok())
            .flatten();
        let mut token = plain.unwrap_or_else(|| {
            let (id, value) =
                (Value::text(&self.construct_id(address)), self.value(expr, &schema::Type::Any, Context::Json));
            let local = Value::New(Symbol::library("TerraformLocal"), vec![Value::This, id, value]);
            match expr.kind {
                ExprKind::Text(_) | ExprKind::Template(_) => Token::new(local.member("asString"), Kind::String),
                _ => Token::new(local.member("expression"), Kind::AnyResolvable),
            }
        });
        if declaration.body.flag("sensitive") {
            token = Token::new(
                Value::library("Fn", "sensitive", [token.value]),
                if token.kind == Kind::String { Kind::String } else { Kind::AnyString },
            );
        }
        let description = declaration.body.text("description").unwrap_or_default().trim().to_owned();
        self.push(StatementKind::SetField(name.clone(), token.value), Comments::default());
        self.interface.iter_mut().for_each(|interface| {
            interface.fields.push(Field {
                name: name.clone(),
                description: description.clone(),
                value: field_type(token.kind),
            })
        });
        true
    }

    /// Uses the class in the stack, with the stack's variables and providers for its options.
    pub(super) fn instantiate(&mut self, class: Symbol, id: &str, interface: &Interface) -> Variable {
        let mut passed = Vec::new();
        for variable in self.config.declarations.iter().filter(|declaration| declaration.keyword() == "variable") {
            let name = variable.address().map(Address::name).unwrap_or_default();
            let Some(option) = interface.variables.get(name).and_then(|&position| interface.options.get(position))
            else {
                continue;
            };
            let wanted = match option.value {
                Type::String => schema::Type::String,
                Type::Number => schema::Type::Number,
                Type::Bool => schema::Type::Bool,
                _ => schema::Type::Any,
            };
            passed
                .push((option.variable, self.value(&Expr::name("var", [name], variable.span), &wanted, Context::Json)));
        }
        passed.extend(
            interface
                .providers
                .iter()
                .filter_map(|(name, option)| Some((*option, Value::Variable(*self.provider_constructs.get(name)?)))),
        );
        let properties: Vec<Property> = passed
            .into_iter()
            .map(|(option, value)| Property::new(self.names.name(option), value, Comments::default()))
            .collect();
        let arguments = [Value::This, Value::text(id)]
            .into_iter()
            .chain((!properties.is_empty()).then(|| Value::properties(properties)));
        let instance = self.names.add(Role::Construct, vec![id.to_owned(), format!("{id}_construct")]);
        self.push(
            StatementKind::Let(instance, Value::New(class, arguments.collect())),
            Comments { blank_line_before: true, ..Comments::default() },
        );
        instance
    }

    /// A root module's outputs are in its state, where others read them. So the stack has them too.
    pub(super) fn pass_outputs<'d>(
        &mut self,
        instance: Variable,
        instance_id: &str,
        interface: &Interface,
        declarations: impl Iterator<Item = &'d Declaration>,
    ) {
        for output in declarations.filter(|declaration| declaration.keyword() == "output") {
            let Some((address, field)) =
                output.address().and_then(|it| Some((it, interface.field_names.get(it.name())?)))
            else {
                continue;
            };
            let description = output.body.text("description").map(|text| ("description", Value::text(text)));
            let sensitive = output.body.flag("sensitive").then_some(("sensitive", Value::Bool(true)));
            let settings =
                [("value", Value::Variable(instance).member(field))].into_iter().chain(description).chain(sensitive);
            let name = address.name();
            let is_free = name != instance_id && cdk::is_usable_id(name) && !self.ids.iter().any(|id| id == name);
            let id = if is_free { name.to_owned() } else { address.to_string() };
            let arguments = vec![Value::This, Value::text(&id), Value::keywords(settings)];
            let variable = self.names.add(Role::Construct, vec![format!("{name}_output")]);
            let construct = Value::New(Symbol::library("TerraformOutput"), arguments);
            self.push(
                StatementKind::Let(variable, construct),
                Comments { blank_line_before: true, ..Comments::default() },
            );
            if !is_free {
                let renaming = Value::Variable(variable).call("overrideLogicalId", [Value::text(name)]);
                self.push(StatementKind::Run(renaming), Comments::default());
            }
        }
    }
}

fn is_field(declaration: &Declaration) -> bool {
    declaration.keyword() == "output" && !declaration.body.sets("precondition")
}

/// A variable with no type takes anything, but its default tells what it is meant for.
fn type_of(default: Option<&Expr>) -> VariableType {
    match default.map(|default| &default.kind) {
        Some(ExprKind::Text(_)) => VariableType::String,
        Some(ExprKind::Number(_)) => VariableType::Number,
        Some(ExprKind::Bool(_)) => VariableType::Bool,
        _ => VariableType::Any,
    }
}

fn field_type(kind: Kind) -> Type {
    match kind {
        Kind::String => Type::String,
        Kind::Number => Type::Number,
        Kind::Resolvable => Type::Resolvable,
        Kind::StringList => Type::List(Box::new(Type::String)),
        Kind::NumberList => Type::List(Box::new(Type::Number)),
        Kind::StringMap => Type::Map(Box::new(Type::String)),
        Kind::NumberMap => Type::Map(Box::new(Type::Number)),
        Kind::BoolMap | Kind::AnyMap | Kind::AnyString | Kind::AnyResolvable | Kind::Literal => Type::Any,
    }
}

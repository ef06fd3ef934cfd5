//! The type constraints of variables.

use super::{Entry, Expr, ExprKind};
use crate::source::Comments;

#[derive(Debug, Clone)]
pub enum VariableType {
    String,
    Number,
    Bool,
    /// This also stands for anything that cannot be read as a type.
    Any,
    List(Box<VariableType>),
    Set(Box<VariableType>),
    Map(Box<VariableType>),
    Tuple(Vec<VariableType>),
    Object(Vec<ObjectAttribute>),
}

#[derive(Debug, Clone)]
pub struct ObjectAttribute {
    pub name: String,
    pub value: VariableType,
    pub is_optional: bool,
    pub default: Option<Expr>,
    pub comments: Comments,
}

impl VariableType {
    pub fn read(constraint: &Expr) -> Self {
        let (name, argument) = match &constraint.kind {
            ExprKind::Call(call) => (call.name.as_str(), call.arguments.first().map(|argument| &argument.value)),
            ExprKind::Name(name, steps) if steps.is_empty() => (name.as_str(), None),
            _ => return Self::Any,
        };
        let element = || Box::new(argument.map_or(Self::Any, Self::read));
        match name {
            "string" => Self::String,
            "number" => Self::Number,
            "bool" => Self::Bool,
            "list" => Self::List(element()),
            "set" => Self::Set(element()),
            "map" => Self::Map(element()),
            "tuple" if let Some(elements) = argument.and_then(Expr::as_elements) => {
                Self::Tuple(elements.iter().map(|element| Self::read(&element.value)).collect())
            }
            "object" => argument.and_then(attributes).map_or(Self::Any, Self::Object),
            _ => Self::Any,
        }
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::String | Self::Number | Self::Bool)
    }

    /// Whether construct code takes any value for it.
    pub fn is_loose(&self) -> bool {
        matches!(self, Self::Any | Self::Tuple(_))
    }

    /// Whether `test` holds for this type or one inside it, other than in a tuple.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(element) | Self::Set(element) | Self::Map(element) => element.contains(test),
                Self::Object(attributes) => attributes.iter().any(|attribute| attribute.value.contains(test)),
                _ => false,
            }
    }
}

fn attributes(object: &Expr) -> Option<Vec<ObjectAttribute>> {
    let attribute = |entry: &Entry| {
        let optional = match &entry.value.kind {
            ExprKind::Call(call) if call.name == "optional" => Some(call.arguments.split_first()?),
            _ => None,
        };
        Some(ObjectAttribute {
            name: entry.key.as_text()?.to_owned(),
            value: VariableType::read(optional.map_or(&entry.value, |(value, _)| &value.value)),
            is_optional: optional.is_some(),
            default: optional
                .and_then(|(_, rest)| rest.first())
                .map(|default| default.value.clone())
                .filter(|default| !default.is_null()),
            comments: entry.comments.clone(),
        })
    };
    object.as_entries()?.iter().map(attribute).collect()
}

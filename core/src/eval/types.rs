//! Conversion to a type, and the search for one type that several values convert to.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::error::{EvalError, Result, invalid};
use super::value::{MappingKind, SequenceKind, Value};
use crate::schema;
use crate::source::counted;

#[derive(Debug, Clone)]
pub enum Type {
    /// Also the type of null, of what is unknown, and of an empty collection's elements.
    Any,
    String,
    Number,
    Bool,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    /// An optional attribute also has its default.
    Object(BTreeMap<Rc<str>, (Type, Option<Value>)>),
}

impl Type {
    /// The type of a schema's field. `None` if it holds objects, whose attributes the provider may fill in.
    pub fn of_field(field: &schema::Type) -> Option<Self> {
        Some(match field {
            schema::Type::Object => return None,
            schema::Type::Any => Self::Any,
            schema::Type::String => Self::String,
            schema::Type::Number => Self::Number,
            schema::Type::Bool => Self::Bool,
            schema::Type::List(element) => Self::List(Self::of_field(element)?.into()),
            schema::Type::Set(element) => Self::Set(Self::of_field(element)?.into()),
            schema::Type::Map(element) => Self::Map(Self::of_field(element)?.into()),
        })
    }

    pub fn of(value: &Value) -> Self {
        let common = |types: Vec<Self>| Box::new(unify(types.iter().collect()).unwrap_or(Self::Any));
        match value {
            Value::Unknown | Value::Pending(_) | Value::Null | Value::Mapping(MappingKind::Open, _) => Self::Any,
            Value::Bool(_) => Self::Bool,
            Value::Number(_) => Self::Number,
            Value::Text(_) => Self::String,
            Value::Sequence(kind, items) => {
                let types = items.content.iter().map(Self::of).collect();
                match kind {
                    SequenceKind::Tuple => Self::Tuple(types),
                    SequenceKind::List => Self::List(common(types)),
                    SequenceKind::Set => Self::Set(common(types)),
                }
            }
            Value::Mapping(MappingKind::Map, map) => Self::Map(common(map.content.values().map(Self::of).collect())),
            Value::Mapping(MappingKind::Object, object) => {
                Self::Object(object.content.iter().map(|(key, value)| (key.clone(), (Self::of(value), None))).collect())
            }
        }
    }

    pub fn common<'v>(values: impl IntoIterator<Item = &'v Value>) -> Result<Self> {
        let types: Vec<Self> = values.into_iter().map(Self::of).collect();
        unify(types.iter().collect()).map_or_else(|| invalid("all elements must have the same type"), Ok)
    }

    pub fn convert(&self, value: &Value) -> Result<Value> {
        match self.converted(value) {
            Err(EvalError::Unknown) if value.is_unknown() => Ok(value.clone()),
            Err(EvalError::Unknown) => Ok(Value::call("convert", [value.clone()])),
            result => result,
        }
    }

    fn converted(&self, value: &Value) -> Result<Value> {
        Ok(match self {
            _ if value.is_null() => Value::Null,
            Self::Any => value.clone(),
            _ if value.is_unknown() => return Err(EvalError::Unknown),
            Self::String => Value::Text(value.to_text()?),
            Self::Number => Value::Number(value.to_number()?),
            Self::Bool => Value::Bool(value.to_bool()?),
            Self::List(element) => Value::sequence(SequenceKind::List, element.convert_all(value.items()?)?),
            Self::Set(element) => Value::sequence(SequenceKind::Set, element.convert_all(value.items()?)?),
            Self::Map(element) => {
                let entries = value.entries()?;
                Value::mapping(MappingKind::Map, entries.keys().cloned().zip(element.convert_all(entries.values())?))
            }
            Self::Tuple(types) if types.len() != value.items()?.len() => {
                return invalid(format!("a tuple of {} is required", counted(types.len(), "element")));
            }
            Self::Tuple(types) => {
                let items = types.iter().zip(value.items()?).map(|(wanted, item)| wanted.convert(item));
                Value::sequence(SequenceKind::Tuple, items.collect::<Result<Vec<_>>>()?)
            }
            Self::Object(attributes) => {
                let mut entries = Vec::new();
                for (name, (wanted, default)) in attributes {
                    let attribute = match (value.get(name)?, default) {
                        (None | Some(Value::Null), Some(default)) => default.clone(),
                        (Some(given), _) => given,
                        (None, None) => return invalid(format!("the attribute \"{name}\" is required")),
                    };
                    entries.push((name.clone(), wanted.convert(&attribute)?));
                }
                Value::mapping(MappingKind::Object, entries)
            }
        })
    }

    /// Converts the elements of a collection, which must all end up with the same type.
    pub fn convert_all<'v>(&self, values: impl IntoIterator<Item = &'v Value>) -> Result<Vec<Value>> {
        let values = values.into_iter().map(|value| self.convert(value)).collect::<Result<Vec<_>>>()?;
        if !self.has_any() {
            return Ok(values);
        }
        let common = Self::common(&values)?;
        values.iter().map(|value| common.convert(value)).collect()
    }

    fn has_any(&self) -> bool {
        matches!(self, Self::Any) || self.members().into_iter().any(Self::has_any)
    }

    fn members(&self) -> Vec<&Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => vec![element],
            Self::Tuple(types) => types.iter().collect(),
            Self::Object(attributes) => attributes.values().map(|(member, _)| member).collect(),
            _ => Vec::new(),
        }
    }
}

/// A type that all of these convert to, if there is one.
fn unify(mut types: Vec<&Type>) -> Option<Type> {
    types.retain(|each| !matches!(each, Type::Any));
    let all = |test: &dyn Fn(&Type) -> bool| types.iter().all(|each| test(each));
    let any = |test: &dyn Fn(&Type) -> bool| types.iter().any(|each| test(each));
    let members: Vec<Vec<&Type>> = types.iter().map(|each| each.members()).collect();
    let at = |position: usize| unify(members.iter().filter_map(|members| members.get(position).copied()).collect());
    let element = || unify(members.concat()).map(Box::new);
    match types.as_slice() {
        [] => Some(Type::Any),
        _ if all(&|each| matches!(each, Type::Number)) => Some(Type::Number),
        _ if all(&|each| matches!(each, Type::Bool)) => Some(Type::Bool),
        _ if all(&|each| matches!(each, Type::String | Type::Number | Type::Bool)) => {
            any(&|each| matches!(each, Type::String)).then_some(Type::String)
        }
        [Type::Tuple(first), ..] if all(&|each| matches!(each, Type::Tuple(other) if other.len() == first.len())) => {
            (0..first.len()).map(at).collect::<Option<_>>().map(Type::Tuple)
        }
        [Type::Object(first), ..]
            if all(&|each| matches!(each, Type::Object(other) if other.keys().eq(first.keys()))) =>
        {
            let attributes = first.keys().enumerate().map(|(position, key)| Some((key.clone(), (at(position)?, None))));
            attributes.collect::<Option<_>>().map(Type::Object)
        }
        _ if all(&|each| matches!(each, Type::Object(_) | Type::Map(_))) => element().map(Type::Map),
        _ if all(&|each| matches!(each, Type::Tuple(_) | Type::Set(_)))
            && any(&|each| matches!(each, Type::Set(_))) =>
        {
            element().map(Type::Set)
        }
        _ if all(&|each| matches!(each, Type::Tuple(_) | Type::Set(_) | Type::List(_))) => element().map(Type::List),
        _ => None,
    }
}

//! Tokens stand for Terraform expressions in code. Each pretends to be of some type, and a cast changes which.

use super::Context;
use crate::codegen::program::Value;
use crate::schema::Type;

#[derive(Debug, Clone)]
pub struct Token {
    pub value: Value,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    String,
    Number,
    /// An `IResolvable`, which also stands for booleans and for lists and maps of anything complex.
    Resolvable,
    StringList,
    NumberList,
    StringMap,
    NumberMap,
    BoolMap,
    AnyMap,
    /// Typed as anything, and a string when the program runs.
    AnyString,
    /// Typed as anything, and an `IResolvable` when the program runs.
    AnyResolvable,
    /// Not a token yet.
    Literal,
}

impl Token {
    pub fn new(value: Value, kind: Kind) -> Self {
        Self { value, kind }
    }

    pub fn cast(self, wanted: &Type) -> Value {
        self.cast_in(wanted, Context::Json)
    }

    pub fn cast_in(self, wanted: &Type, context: Context) -> Value {
        let Some(target) = Kind::standing_for(wanted) else { return self.value };
        let method = target.cast_method();
        match (self.kind, target) {
            (kind, _) if kind == target => self.value,
            (Kind::AnyString, Kind::String) | (Kind::AnyResolvable, Kind::Resolvable) => self.value,
            (Kind::StringMap | Kind::NumberMap | Kind::BoolMap, Kind::AnyMap) => self.value,
            (Kind::NumberList, Kind::StringList) if *wanted == Type::list(Type::Any) => self.value,
            // `Fn` throws on a string where it wants a number.
            (Kind::AnyString, Kind::Number) if context == Context::Source => {
                Value::library("Token", method, [self.value])
            }
            (Kind::AnyString | Kind::AnyResolvable, _) | (Kind::Resolvable, Kind::AnyMap) => {
                Value::RuntimeCast(method, Box::new(self.value))
            }
            _ => Value::library("Token", method, [self.value]),
        }
    }
}

impl Kind {
    /// The token that a parameter or property of this type takes. `None` if it takes any.
    pub fn standing_for(wanted: &Type) -> Option<Self> {
        Some(match wanted {
            Type::Any => return None,
            Type::String => Self::String,
            Type::Number => Self::Number,
            Type::Bool | Type::Object => Self::Resolvable,
            Type::List(element) | Type::Set(element) => match **element {
                Type::String | Type::Any => Self::StringList,
                Type::Number => Self::NumberList,
                _ => Self::Resolvable,
            },
            Type::Map(element) => match **element {
                Type::String => Self::StringMap,
                Type::Number => Self::NumberMap,
                Type::Bool => Self::BoolMap,
                Type::Any => Self::AnyMap,
                _ => Self::Resolvable,
            },
        })
    }

    /// What the library calls this kind in the names of its getters: `get<word>Attribute`.
    pub fn word(self) -> &'static str {
        match self {
            Self::String => "String",
            Self::Number => "Number",
            Self::StringList => "List",
            Self::NumberList => "NumberList",
            Self::StringMap => "StringMap",
            Self::NumberMap => "NumberMap",
            Self::BoolMap => "BooleanMap",
            Self::AnyMap => "AnyMap",
            Self::Resolvable | Self::AnyString | Self::AnyResolvable | Self::Literal => "Any",
        }
    }

    fn cast_method(self) -> &'static str {
        match self {
            Self::String => "asString",
            Self::Number => "asNumber",
            Self::StringList => "asList",
            Self::NumberList => "asNumberList",
            Self::StringMap => "asStringMap",
            Self::NumberMap => "asNumberMap",
            Self::BoolMap => "asBooleanMap",
            Self::AnyMap => "asAnyMap",
            Self::Resolvable | Self::AnyString | Self::AnyResolvable | Self::Literal => "asAny",
        }
    }
}

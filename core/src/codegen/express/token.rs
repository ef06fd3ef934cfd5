//! In code, a token stands for a Terraform expression. It is encoded as a value of some type, and a cast changes that type.

use super::context::Context;
use crate::codegen::program::Value;
use crate::schema::Type;

#[derive(Debug, Clone)]
pub struct Token {
    pub value: Value,
    pub kind: TokenKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    String,
    Number,
    /// An `IResolvable`. It also stands for a boolean, and for a list or map of complex values.
    Resolvable,
    StringList,
    NumberList,
    StringMap,
    NumberMap,
    BoolMap,
    AnyMap,
    /// Its static type is "any", and it is a string at run time.
    AnyString,
    /// Its static type is "any", and it is an `IResolvable` at run time.
    AnyResolvable,
    /// A plain value, which is not a token yet.
    Literal,
}

impl Token {
    pub fn new(value: Value, kind: TokenKind) -> Self {
        Self { value, kind }
    }

    pub fn cast(self, wanted: &Type) -> Value {
        self.cast_in(wanted, Context::Json)
    }

    pub fn cast_in(self, wanted: &Type, context: Context) -> Value {
        let Some(target) = TokenKind::for_type(wanted) else { return self.value };
        let method = target.cast_method();
        match (self.kind, target) {
            (kind, _) if kind == target => self.value,
            (TokenKind::AnyString, TokenKind::String) | (TokenKind::AnyResolvable, TokenKind::Resolvable) => self.value,
            (TokenKind::StringMap | TokenKind::NumberMap | TokenKind::BoolMap, TokenKind::AnyMap) => self.value,
            (TokenKind::NumberList, TokenKind::StringList) if *wanted == Type::list(Type::Any) => self.value,
            // `Fn` throws if it gets a string where it needs a number.
            (TokenKind::AnyString, TokenKind::Number) if context == Context::Source => {
                Value::library("Token", method, [self.value])
            }
            (TokenKind::AnyString | TokenKind::AnyResolvable, _) | (TokenKind::Resolvable, TokenKind::AnyMap) => {
                Value::RuntimeCast(method, Box::new(self.value))
            }
            _ => Value::library("Token", method, [self.value]),
        }
    }
}

impl TokenKind {
    /// The kind of token that a parameter or property of this type takes, or `None` if it takes every kind.
    pub fn for_type(wanted: &Type) -> Option<Self> {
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

    /// The method of `Token` that casts to this kind.
    pub(super) fn cast_method(self) -> &'static str {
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

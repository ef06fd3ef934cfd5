//! The static members of `Token`, `Tokenization` and `Lazy`.

use super::interop::{argument, options};
use crate::schema::Type;
use crate::synth::machine::{
    Found, Machine, Native, TokenKind, Value, as_token, is_unresolved, typed, typescript_name,
};

/// The type that a name such as `asStringMap` or `getListAttribute` has in its middle.
pub fn named_type(word: &str) -> Option<Type> {
    Some(match word {
        "String" => Type::String,
        "Number" => Type::Number,
        "Boolean" | "Any" | "" => Type::Any,
        "List" => Type::list(Type::String),
        "NumberList" => Type::list(Type::Number),
        "StringMap" | "AnyMap" | "Map" => Type::map(Type::String),
        "NumberMap" => Type::map(Type::Number),
        "BooleanMap" => Type::map(Type::Bool),
        _ => return None,
    })
}

/// The static members of `Token` and `Tokenization`.
pub fn token_statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let name = typescript_name(m, name);
    let run: Native = match name {
        "isUnresolved" => |m, call| {
            let value = argument(m, call, 0, "obj")?;
            Ok((is_unresolved(m, value) && m.first_outside_in(value).is_none()).into())
        },
        "isResolvable" => |_, call| Ok(matches!(call.named(0, "obj"), Value::Token(_)).into()),
        "nullValue" => |m, _| Ok(as_token(m, Value::Null).into()),
        _ if name.strip_prefix("as").and_then(named_type).is_some() => |m, call| {
            let wanted = call.name.strip_prefix("as").and_then(named_type).unwrap_or(Type::Any);
            call.keyword("display_hint");
            Ok(typed(m, argument(m, call, 0, "value")?, &wanted))
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

pub fn lazy_statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    fn result_type(name: &str) -> Option<Type> {
        named_type(&crate::schema::naming::pascal_case(name.strip_suffix("Value")?))
    }
    let name = typescript_name(m, name);
    let run: Native = |m, call| {
        let (producer, options) = (call.named(0, "producer"), options(m, call, 1)?);
        let omits_empty = options.field("omitEmpty").is_true() || options.field("omitEmptyArray").is_true();
        Ok(typed(m, TokenKind::Lazy { producer, omits_empty }.token(m), &result_type(call.name).unwrap_or(Type::Any)))
    };
    Ok(result_type(name).map(|_| m.native(name, this, run)))
}

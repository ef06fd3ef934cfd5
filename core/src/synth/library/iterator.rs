//! `TerraformIterator` and `TerraformCount`.

use super::address;
use super::functions::converted;
use super::interop::argument;
use super::token::named_type;
use crate::schema::Type;
use crate::source::Code;
use crate::synth::machine::{
    Builtin, Call, Class, DynamicPlace, Found, Machine, Native, Outcome, TokenKind, Value, as_string, typed,
    typescript_name,
};

/// An iterator's hidden fields. The first is the value for `for_each`, and the second is the input of a `for`
/// expression.
const FOR_EACH: &str = "<for_each>";
const INPUT: &str = "<input>";
const HAS_STRING_KEY: &str = "<has string key>";
const COUNT: &str = "<count>";

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    m.class("TerraformIterator", None, Builtin { member: Some(member), statics: Some(statics), ..Builtin::default() })
}

fn make<'a>(m: &Machine<'a>, for_each: Value<'a>, input: Value<'a>, has_string_key: bool) -> Value<'a> {
    m.object(class(m), [(FOR_EACH, for_each), (INPUT, input), (HAS_STRING_KEY, has_string_key.into())]).into()
}

fn statics<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let name = typescript_name(m, spelled);
    let run: Native = match name {
        "fromList" => |m, call| {
            let set = converted(m, "toset", argument(m, call, 0, "list")?);
            Ok(make(m, set, set, false))
        },
        "fromMap" => |m, call| {
            let map = as_string(m, argument(m, call, 0, "map")?);
            Ok(make(m, map, map, true))
        },
        "fromComplexList" => {
            |m, call| Ok(keyed_by(m, argument(m, call, 0, "list")?, argument(m, call, 1, "map_key_attribute_name")?))
        }
        "fromResources" | "fromDataSources" => |m, call| {
            let resource = call.named(0, "resource");
            if resource.as_node().is_none_or(|node| node.settings.field("forEach").is_nullish()) {
                return Err(
                    m.refuse(Code::IteratorWithoutForEach, "An iterator is made from a resource that has no forEach.")
                );
            }
            address::address_of(m, resource).map(|address| make(m, address, address, false))
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

/// An iterator over a list of objects, with one of their attributes for a key.
pub fn keyed_by<'a>(m: &Machine<'a>, list: Value<'a>, attribute: Value<'a>) -> Value<'a> {
    let value = current_value(m);
    let key = as_string(m, TokenKind::Access(value, vec![attribute]).token(m));
    make(m, TokenKind::For { input: list, key, value }.token(m), list, true)
}

fn current_key<'a>(m: &Machine<'a>) -> Value<'a> {
    TokenKind::IteratorPart("key", "each.key").token(m)
}

fn current_value<'a>(m: &Machine<'a>) -> Value<'a> {
    TokenKind::IteratorPart("val", "each.value").token(m)
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let name = typescript_name(m, spelled);
    let run: Native = match name {
        "key" if this.field(HAS_STRING_KEY).is_true() => return Ok(Some(as_string(m, current_key(m)))),
        "key" => return Ok(Some(current_key(m))),
        "value" => return Ok(Some(current_value(m))),
        "keys" => |m, call| for_expression(m, call.this, Value::Undefined, current_key(m)),
        "values" => |m, call| for_expression(m, call.this, Value::Undefined, current_value(m)),
        "pluckProperty" => |m, call| for_expression(m, call.this, Value::Undefined, attribute(m, call, "property")?),
        "forExpressionForList" => {
            |m, call| for_expression(m, call.this, Value::Undefined, argument(m, call, 0, "expression")?)
        }
        "forExpressionForMap" => |m, call| {
            for_expression(
                m,
                call.this,
                argument(m, call, 0, "key_expression")?,
                argument(m, call, 1, "value_expression")?,
            )
        },
        "dynamic" => |m, call| {
            let content = argument(m, call, 0, "attributes")?;
            Ok(TokenKind::Dynamic { iterator: call.this, content, place: DynamicPlace::Expression }.token(m))
        },
        _ if name != "get" && name.strip_prefix("get").and_then(named_type).is_some() => |m, call| {
            let wanted = call.name.strip_prefix("get").and_then(named_type).unwrap_or(Type::Any);
            Ok(typed(m, attribute(m, call, "attribute")?, &wanted))
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

fn attribute<'a>(m: &Machine<'a>, call: &Call<'a>, keyword: &str) -> Outcome<'a> {
    Ok(TokenKind::Access(current_value(m), vec![argument(m, call, 0, keyword)?]).token(m))
}

fn part<'a>(m: &Machine<'a>, iterator: Value<'a>, part: &str) -> Outcome<'a> {
    iterator.fields().and_then(|fields| fields.get(part)).ok_or_else(|| m.type_error("a TerraformIterator", iterator))
}

pub fn for_each<'a>(m: &Machine<'a>, iterator: Value<'a>) -> Outcome<'a> {
    iterator.given().map_or(Ok(Value::Undefined), |iterator| part(m, iterator, FOR_EACH))
}

pub fn for_expression<'a>(m: &Machine<'a>, iterator: Value<'a>, key: Value<'a>, value: Value<'a>) -> Outcome<'a> {
    Ok(TokenKind::For { input: part(m, iterator, INPUT)?, key, value }.token(m))
}

pub fn count_statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = |m, call| {
        let index = typed(m, TokenKind::Reference("count.index", None).token(m), &Type::Number);
        let class = call.this.as_class().ok_or_else(|| m.type_error("a class", call.this))?;
        Ok(m.object(class, [(COUNT, argument(m, call, 0, "count")?), ("index", index)]).into())
    };
    Ok((name == "of").then(|| m.native(name, this, run)))
}

pub fn count_member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    match typescript_name(m, spelled) {
        "toTerraform" => m.method(spelled, this, |_, call| Ok(count(call.this))),
        "toString" => m.method(spelled, this, |m, call| m.javascript_text(count(call.this)).map(Value::Text)),
        _ => Ok(None),
    }
}

pub fn count(given: Value<'_>) -> Value<'_> {
    given.as_object().and_then(|object| object.fields.get(COUNT)).unwrap_or(given)
}

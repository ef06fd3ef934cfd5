//! `Fn`, `Op`, and the other static ways to write an expression.

use super::interop::{argument, is_truthy, name_argument};
use super::merge;
use super::token::named_type;
use crate::cdk::{Library, surface};
use crate::schema::Type;
use crate::schema::naming::snake_case;
use crate::source::Code;
use crate::synth::machine::{
    Call, Found, Machine, Native, Outcome, Result, TEXT_MARK, TokenKind, Value, as_list, as_string, token_of_part,
    token_of_text, typed, typescript_name,
};

pub fn function_statics<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let name = typescript_name(m, spelled);
    let run: Native = match name {
        "conditional" => |m, call| {
            let [test, then, otherwise] = arguments(m, call, ["condition", "true_value", "false_value"])?;
            Ok(TokenKind::Conditional([test, then, otherwise]).token(m))
        },
        "lookup" => |m, call| {
            let [map, key, default] = arguments(m, call, ["input_map", "key", "default_value"])?;
            let kind = if is_truthy(default) {
                TokenKind::Call("lookup", vec![map, key, default])
            } else {
                TokenKind::Access(map, vec![key])
            };
            Ok(as_string(m, kind.token(m)))
        },
        "lookupNested" => |m, call| {
            let [map, path] = arguments(m, call, ["input_map", "path"])?;
            Ok(as_string(m, TokenKind::Access(map, m.items(path)?).token(m)))
        },
        "join" => |m, call| {
            let [separator, list] = arguments(m, call, ["separator", "list"])?;
            Ok(as_string(m, TokenKind::Call("join", vec![text(m, separator)?, list]).token(m)))
        },
        "range" => |m, call| {
            let [start, limit, step] = arguments(m, call, ["start", "limit", "step"])?;
            Ok(as_list(m, TokenKind::Call("range", vec![start, limit, step.given().unwrap_or(1_i64.into())]).token(m)))
        },
        "bcrypt" => |m, call| {
            let [secret, cost] = arguments(m, call, ["str", "cost"])?;
            let given = [text(m, secret)?].into_iter().chain(is_truthy(cost).then_some(cost));
            Ok(as_string(m, TokenKind::Call("bcrypt", given.collect()).token(m)))
        },
        "rawString" => |m, call| match argument(m, call, 0, "str")? {
            outside if m.as_outside(outside).is_some_and(|outside| outside.content.is_none()) => Ok(outside),
            given => Ok(as_string(m, TokenKind::Raw(m.to_text(given)?).token(m))),
        },
        _ if surface::method(m.library.library(), name).is_some() => |m, call| generated_function(m, call),
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

fn arguments<'a, const COUNT: usize>(
    m: &Machine<'a>,
    call: &Call<'a>,
    names: [&str; COUNT],
) -> Result<'a, [Value<'a>; COUNT]> {
    let mut values = [Value::Undefined; COUNT];
    for (position, (value, name)) in values.iter_mut().zip(names).enumerate() {
        *value = argument(m, call, position, name)?;
    }
    Ok(values)
}

fn generated_function<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let (name, function) = surface::method(m.library.library(), call.name).ok_or_else(|| m.unsupported(call.name))?;
    let mut values = Vec::new();
    for (position, (wanted, keyword)) in function.parameters.iter().zip(&function.names).enumerate() {
        let value = argument(m, call, position, &snake_case(keyword))?;
        let is_spread = function.is_variadic && position + 1 == function.parameters.len();
        match wanted {
            // Before 0.14, the variadic arguments were passed one by one, and not as a list.
            _ if is_spread && value.as_list().is_none() => values.extend(call.from(position)),
            _ if is_spread => values.extend(m.items(items(m, value))?),
            Type::List(_) => values.push(items(m, value)),
            Type::String if position == 0 && name.contains("file") => {
                values.push(text(m, file_path(m, value)?)?);
            }
            Type::String => values.push(text(m, value)?),
            _ => values.push(value),
        }
    }
    let returns = if function.returns == Type::Any { &Type::String } else { &function.returns };
    Ok(typed(m, TokenKind::Call(name, values).token(m), returns))
}

fn text<'a>(m: &Machine<'a>, value: Value<'a>) -> Outcome<'a> {
    let mut is_escaped = false;
    let has_bare_quote = value.as_text().unwrap_or_default().chars().any(|character| {
        let was_escaped = is_escaped;
        is_escaped = character == '\\' && !was_escaped;
        character == '"' && !was_escaped
    });
    if has_bare_quote {
        return Err(m.refuse(
            Code::UnescapedQuote,
            "A string with a double quote is passed to Fn. Such a string must be wrapped in Fn.rawString.",
        ));
    }
    Ok(value)
}

/// A list argument loses its nulls, and its strings get their quotes.
fn items<'a>(m: &Machine<'a>, value: Value<'a>) -> Value<'a> {
    let Some(list) = value.as_list() else { return value };
    let quoted = |item: Value<'a>| match item.as_text() {
        Some(text) if token_of_part(m, item).or(token_of_text(m, text, TEXT_MARK)).is_none() => {
            m.text(format!("\"{text}\""))
        }
        _ => item,
    };
    m.list(list.to_vec().into_iter().filter_map(Value::given).map(quoted))
}

/// `Fn.tolist` or `Fn.toset`.
pub fn converted<'a>(m: &Machine<'a>, function: &'static str, value: Value<'a>) -> Value<'a> {
    as_list(m, TokenKind::Call(function, vec![value]).token(m))
}

fn operator(method: &str) -> Option<(&'static str, Type)> {
    Some(match method {
        "not" => ("!", Type::Bool),
        "negate" | "sub" => ("-", Type::Number),
        "mul" => ("*", Type::Number),
        "div" => ("/", Type::Number),
        "mod" => ("%", Type::Number),
        "add" => ("+", Type::Number),
        "gt" => (">", Type::Bool),
        "gte" => (">=", Type::Bool),
        "lt" => ("<", Type::Bool),
        "lte" => ("<=", Type::Bool),
        "eq" => ("==", Type::Bool),
        "neq" => ("!=", Type::Bool),
        "and" => ("&&", Type::Bool),
        "or" => ("||", Type::Bool),
        _ => return None,
    })
}

pub fn operator_statics<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let name = typescript_name(m, spelled);
    let run: Native = |m, call| {
        let (sign, returns) = operator(call.name).ok_or_else(|| m.unsupported(call.name))?;
        let first = if matches!(call.name, "not" | "negate") { "expression" } else { "left" };
        let [left, mut right] = arguments(m, call, [first, "right"])?;
        if call.name == "sub" && !is_truthy(right) && m.library.library() == Library::Cdktf {
            m.warn(
                Code::LibraryQuirkKept,
                "cdktf writes Op.sub(x, 0) as -x.",
                "The result does the same, so that it matches your state.",
            );
            right = Value::Undefined;
        }
        Ok(typed(m, TokenKind::Operation(sign, left, right).token(m), &returns))
    };
    Ok(operator(name).map(|_| m.native(name, this, run)))
}

pub fn self_statics<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let name = typescript_name(m, spelled);
    let run: Native = |m, call| {
        let steps: Vec<String> = name_argument(m, call, 0, "key")?.split('.').map(merge::snake_key).collect();
        let reference = TokenKind::Reference(m.keep(format!("self.{}", steps.join("."))), None).token(m);
        Ok(typed(m, reference, &call.name.strip_prefix("get").and_then(named_type).unwrap_or(Type::Any)))
    };
    Ok(matches!(name, "getString" | "getNumber" | "getAny").then(|| m.native(name, this, run)))
}

pub fn provider_function_statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = |m, call| {
        let name = format!(
            "provider::{}::{}",
            name_argument(m, call, 0, "provider_local_name")?,
            name_argument(m, call, 1, "function_name")?
        );
        Ok(TokenKind::Call(m.keep(name), m.items(argument(m, call, 2, "args")?)?).token(m))
    };
    Ok((name == "invoke").then(|| m.native(name, this, run)))
}

/// What the package exports outside any class.
pub fn free_function<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "ref" => |m, call| Ok(TokenKind::Reference(name_argument(m, call, 0, "")?, call.at(1).as_node()).token(m)),
        "rawString" => |m, call| Ok(TokenKind::Raw(m.to_text(call.at(0))?).token(m)),
        "propertyAccess" => |m, call| Ok(TokenKind::Access(call.at(0), m.items(call.at(1))?).token(m)),
        "conditional" => |m, call| Ok(TokenKind::Conditional([call.at(0), call.at(1), call.at(2)]).token(m)),
        "call" => |m, call| Ok(TokenKind::Call(name_argument(m, call, 0, "")?, m.items(call.at(1))?).token(m)),
        "forExpression" => {
            |m, call| Ok(TokenKind::For { input: call.at(0), value: call.at(1), key: call.at(2) }.token(m))
        }
        "dependable" => |m, call| Ok(as_string(m, TokenKind::Dependency(call.at(0)).token(m))),
        "insideTfExpression" | "stringToTerraform" | "numberToTerraform" | "booleanToTerraform" | "anyToTerraform" => {
            |_, call| Ok(call.at(0))
        }
        _ => return None,
    })
}

/// Checks the path that a function reads. If the path is in the project, its given values are inlined so that the file
/// can be found.
fn file_path<'a>(m: &Machine<'a>, path: Value<'a>) -> Outcome<'a> {
    let Value::Text(text) = path else { return Ok(path) };
    let whole = m.with_given_contents(text)?;
    let is_in_project = match m.context.project.folder.as_str() {
        "" => m.entry_kind(whole.trim_start_matches('/')).is_some(),
        folder => crate::source::path::below(whole.trim_start_matches('/'), folder).is_some(),
    };
    if is_in_project || !whole.starts_with(['/', '~']) {
        for (place, _) in m.outside_values_in(text) {
            m.inline_unless_secret(text.get(place).into());
        }
    }
    Ok(path)
}

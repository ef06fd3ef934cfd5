//! Chooses the getter of a construct or iterator that reads the start of a reference.

use super::context::Context;
use super::token::{Token, TokenKind};
use crate::cdk::surface::survives_snake_casing;
use crate::codegen::program::{Name, Value, Variable};
use crate::codegen::symbols::{Construct, Getters};
use crate::config::Step;
use crate::schema::{Field, Fields, Property, Type, naming};

/// A token for the start of a reference, and the steps that remain after it.
pub type Start<'s> = (Token, &'s [Step]);

/// `None` if no getter of the construct can take the first step.
pub fn of_construct<'s>(construct: &Construct, steps: &'s [Step], wanted: &Type) -> Option<Start<'s>> {
    let owner = Value::Variable(construct.variable);
    match (&construct.getters, steps) {
        (Getters::Variable, _) => Some((of_variable(owner, steps, wanted), steps)),
        (Getters::Local, _) => Some((of_local(owner, steps, wanted), steps)),
        (Getters::Module, [Step::Attribute(name), rest @ ..]) => {
            Some((of_output(owner, name, rest, wanted, TokenKind::AnyResolvable), rest))
        }
        (Getters::RemoteState, [Step::Attribute(outputs), name, rest @ ..]) if outputs == "outputs" => {
            Some((of_output(owner, name.as_attribute()?, rest, wanted, TokenKind::Resolvable), rest))
        }
        (Getters::Resource(fields), _) => of_object(owner, fields, steps, wanted),
        _ => None,
    }
}

/// The getter for `self.NAME`, in a provisioner or a condition.
pub fn of_self<'s>(steps: &'s [Step], wanted: &Type) -> Option<Start<'s>> {
    let [Step::Attribute(name), rest @ ..] = steps else { return None };
    let kind = typed_getter(wanted, rest, &[TokenKind::String, TokenKind::Number]).unwrap_or(TokenKind::AnyResolvable);
    let getter = Value::library("TerraformSelf", format!("get{}", kind.word()), [Value::text(name)]);
    survives_snake_casing(name).then(|| (Token::new(getter, kind), rest))
}

/// The getter for an iterator's key or value.
pub fn of_iterator<'s>(iterator: Variable, is_key: bool, steps: &'s [Step], wanted: &Type) -> Start<'s> {
    let iterator = Value::Variable(iterator);
    match (is_key, steps) {
        // The key is typed as a string for a map, and as anything for a list. A cast costs nothing at run time.
        (true, _) => {
            (Token::new(Value::RuntimeCast("asString", Box::new(iterator.member("key"))), TokenKind::String), steps)
        }
        (false, [Step::Attribute(name)]) => {
            let kind = TokenKind::for_type(wanted).unwrap_or(TokenKind::Resolvable);
            let word = if *wanted == Type::Bool { "Boolean" } else { kind.word() };
            (Token::new(iterator.call(format!("get{word}"), [Value::text(name)]), kind), &[])
        }
        (false, _) => (Token::new(iterator.member("value"), TokenKind::AnyResolvable), steps),
    }
}

/// The kind of getter for the wanted type, if the reference ends here and the class offers that kind.
fn typed_getter(wanted: &Type, rest: &[Step], offered: &[TokenKind]) -> Option<TokenKind> {
    TokenKind::for_type(wanted).filter(|kind| rest.is_empty() && offered.contains(kind))
}

fn of_variable(variable: Value, steps: &[Step], wanted: &Type) -> Token {
    let (getter, kind) = match TokenKind::for_type(wanted).filter(|_| steps.is_empty()) {
        Some(kind) if *wanted == Type::Bool => ("booleanValue", kind),
        Some(kind @ TokenKind::String) => ("stringValue", kind),
        Some(kind @ TokenKind::Number) => ("numberValue", kind),
        Some(kind @ TokenKind::StringList) => ("listValue", kind),
        _ => ("value", TokenKind::AnyResolvable),
    };
    Token::new(variable.member(getter), kind)
}

fn of_local(local: Value, steps: &[Step], wanted: &Type) -> Token {
    let (getter, kind) = match TokenKind::for_type(wanted).filter(|_| steps.is_empty()) {
        Some(kind) if *wanted == Type::Bool => ("asBoolean", kind),
        Some(TokenKind::Resolvable | TokenKind::NumberList | TokenKind::AnyMap) | None => {
            ("expression", TokenKind::AnyResolvable)
        }
        // These getters have the same names as the casts.
        Some(kind) => (kind.cast_method(), kind),
    };
    Token::new(local.member(getter), kind)
}

/// The getter for an output of a module or of a remote state. `untyped` is the kind of token that `get` returns.
fn of_output(owner: Value, name: &str, rest: &[Step], wanted: &Type, untyped: TokenKind) -> Token {
    let offered = [TokenKind::String, TokenKind::Number, TokenKind::StringList];
    let (method, kind): (Name, _) = match typed_getter(wanted, rest, &offered) {
        Some(kind) => (format!("get{}", kind.word()).into(), kind),
        None if *wanted == Type::Bool && rest.is_empty() => ("getBoolean".into(), TokenKind::Resolvable),
        None => ("get".into(), untyped),
    };
    Token::new(owner.call(method, [Value::text(name)]), kind)
}

/// Follows the getters of a resource, or of an object in one, for as long as they write the same reference.
fn of_object<'s>(owner: Value, fields: &Fields, steps: &'s [Step], wanted: &Type) -> Option<Start<'s>> {
    let [Step::Attribute(name), rest @ ..] = steps else { return None };
    let has_getter =
        |field: &&Field| matches!(field.property, Property::Required | Property::Optional | Property::ReadOnly);
    let Some(field) = fields.get(name).filter(has_getter) else {
        let kind = TokenKind::for_type(wanted).filter(|_| rest.is_empty());
        return Some((by_name(owner, name, kind.unwrap_or(TokenKind::Resolvable)), rest));
    };
    let kind = TokenKind::for_type(&field.value)?;
    let getter = |owner: Value| owner.member(naming::property(name));

    if let Some((object, after)) = inner_object(|| getter(owner.clone()), field, rest)
        && let Some(start) = of_object(object, &field.fields, after, wanted)
    {
        return Some(start);
    }
    Some(match (&field.value, rest) {
        // The getter of a set wraps it in `tolist()`, and the getter of a single block picks its first element.
        (Type::Set(_), _) => (by_name(owner, name, kind), rest),
        _ if field.is_single => (by_name(owner, name, TokenKind::Resolvable), rest),
        // A read-only map is an object with a `lookup` method.
        (Type::Map(element), [key, after @ ..])
            if field.property == Property::ReadOnly
                && **element == Type::String
                && let Some(key) = key.as_key().filter(|key| is_plain_key(key)) =>
        {
            (Token::new(getter(owner).call("lookup", [Value::text(key)]), TokenKind::String), after)
        }
        (Type::Map(_), _) if field.property == Property::ReadOnly => (by_name(owner, name, kind), rest),
        _ => (Token::new(getter(owner), kind), rest),
    })
}

/// The object with getters of its own that the steps reach in a field, and the steps after it.
fn inner_object<'s>(getter: impl FnOnce() -> Value, field: &Field, steps: &'s [Step]) -> Option<(Value, &'s [Step])> {
    match (&field.value, steps) {
        (Type::Object, _) => Some((getter(), steps)),
        (Type::List(_), [index, after @ ..]) if field.value.is_sequence_of_objects() => match index.as_position()? {
            0 if field.is_single => Some((getter(), after)),
            _ if field.is_single => None,
            position => Some((getter().call("get", [Value::Number(position.to_string())]), after)),
        },
        _ => None,
    }
}

/// Reads an attribute through a method that takes its Terraform name.
fn by_name(owner: Value, name: &str, kind: TokenKind) -> Token {
    let method: Name = match kind {
        TokenKind::Resolvable => "interpolationForAttribute".into(),
        _ => format!("get{}Attribute", kind.word()).into(),
    };
    Token::new(owner.call(method, [Value::text(name)]), kind)
}

/// Whether the key needs no escape between quotes.
fn is_plain_key(key: &str) -> bool {
    Context::Source.escape(key) == key && !key.contains(['\n', '{', '}'])
}

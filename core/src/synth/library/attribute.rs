//! A binding's getters, and the references to blocks, lists and maps that some of them give.

use super::arguments::{self, as_attribute, inputs};
use super::functions::converted;
use super::interop::{argument, name_argument, options, received};
use super::naming::{self, Accessor, accessor, may_be_generated};
use super::private::{self, PrivateField};
use super::token::named_type;
use super::{address, iterator};
use crate::schema::{Field, Fields, GIVE_SCHEMA, Property, Type};
use crate::source::Code;
use crate::synth::machine::{
    Attribute, Found, Machine, Native, Outcome, Result, Token, TokenKind, Value, as_string, not_known_yet, token_text,
    typed, typescript_name,
};

/// A member of a resource or of a block. `binding` has the fields, if there is a binding and a schema for it.
pub fn member<'a>(m: &Machine<'a>, owner: Value<'a>, binding: Option<Option<&'a Fields>>, name: &'a str) -> Found<'a> {
    fn getter_type(name: &str) -> Option<Type> {
        let word = name.strip_prefix("get").and_then(|rest| rest.strip_suffix("Attribute"));
        word.or((name == "interpolationForAttribute").then_some("")).and_then(named_type)
    }
    if getter_type(name).is_some() {
        return m.method(name, owner, |m, call| {
            let reference = reference(
                m,
                call.this,
                name_argument(m, call, 0, "terraform_attribute").or_else(|_| name_argument(m, call, 0, "property"))?,
            )?;
            Ok(typed(m, reference, &getter_type(call.name).unwrap_or(Type::Any)))
        });
    }
    if let Some(fields) = binding.filter(|_| name.starts_with('_')) {
        return private_field(m, owner, fields, name);
    }
    let Some(fields) = binding.filter(|_| may_be_generated(name)) else { return Ok(None) };
    if let Some(field) = fields.and_then(|fields| naming::field(m, fields, name)) {
        return getter(m, owner, field, name).map(Some);
    }
    let has = |property: &String| {
        fields.is_none_or(|fields| naming::field(m, fields, property).is_some_and(Field::is_settable_in_code))
    };
    let run: Native = match accessor(name).filter(|(_, property)| has(property)) {
        Some((Accessor::Input, property)) => {
            return received(m, arguments::input(m, inputs(m, owner, false)?, fields, &property)?).map(Some);
        }
        Some((Accessor::Put | Accessor::Reset, _)) => |m, call| {
            let Some((accessor, property)) = accessor(call.name) else { return Ok(Value::Undefined) };
            // Python spells a single block's arguments out, and one of them may be called `value`.
            let is_whole = !m.is_python()
                || !call.positional.is_empty()
                || matches!(call.keywords.as_slice(), [("value", Value::List(_))]);
            let value = match accessor {
                Accessor::Put if is_whole => argument(m, call, 0, "value")?,
                Accessor::Put => options(m, call, 0)?.into(),
                _ => Value::Undefined,
            };
            set_input(m, call.this, m.keep(property), value).map(|()| Value::Undefined)
        },
        None if fields.is_some() && inputs(m, owner, false).is_ok_and(|inputs| inputs.get(name).is_none()) => {
            return Ok(None);
        }
        None => {
            let path = m.keep(naming::derived_name(name));
            return Ok(Some(
                Attribute { parent: owner, path, property: name, index: None, is_in_set: false, schema: None }.token(m),
            ));
        }
    };
    m.method(name, owner, run)
}

/// Whether a member that the schema lacks probably belongs to another version of the provider, instead of being a test
/// for an optional member.
pub fn is_of_other_version<'a>(m: &Machine<'a>, owner: Value<'a>, name: &str) -> bool {
    let is_binding = owner.as_object().is_some_and(|object| object.class.builtin.binding.is_some());
    let is_often_tried = m.library.is_in_aspect.get() || matches!(name, "tags" | "tagsAll" | "labels" | "length");
    (is_binding || as_attribute(owner).is_some())
        && may_be_generated(name)
        && accessor(name).is_none()
        && !is_often_tried
}

/// Reads such a member with a warning, because `undefined` would silently drop an argument.
pub fn member_of_other_version<'a>(m: &Machine<'a>, owner: Value<'a>, spelled: &'a str) -> Found<'a> {
    let name = typescript_name(m, spelled);
    if !is_of_other_version(m, owner, name) {
        return Ok(None);
    }
    let what = as_attribute(owner).map_or(m.kind_of(owner), |attribute| attribute.path);
    m.warn(
        Code::PropertyNotInSchema,
        format!("{what} has no \"{spelled}\" in the loaded schema. It is read as {}.", naming::derived_name(name)),
        format!("It may belong to another version of the provider. To check against your version, {GIVE_SCHEMA}."),
    );
    match as_attribute(owner) {
        Some(list @ Attribute { schema: Some((Type::List(_) | Type::Set(_), _)), .. }) => {
            m.member(list.item(m, 0_i64.into(), false)?, spelled).map(Some)
        }
        _ => member(m, owner, Some(None), name),
    }
}

fn getter<'a>(m: &Machine<'a>, owner: Value<'a>, field: &'a Field, property: &'a str) -> Outcome<'a> {
    let schema = Some((&field.value, &field.fields));
    let whole = Attribute { parent: owner, path: &field.name, property, index: None, is_in_set: false, schema };
    let is_simple = |element: &Type| matches!(element, Type::String | Type::Number | Type::Bool | Type::Any);
    let has_encoding = |element: &Type| matches!(element, Type::String | Type::Number);
    let plain = reference(m, owner, &field.name)?;
    Ok(match &field.value {
        _ if field.property == Property::Untyped => plain,
        _ if field.is_single => {
            Attribute { index: Some(0_i64.into()), schema: Some((&Type::Object, &field.fields)), ..whole }.token(m)
        }
        value if value.holds_objects() => whole.token(m),
        Type::List(element) if has_encoding(element) => typed(m, plain, &field.value),
        Type::Set(element) if has_encoding(element) => typed(m, converted(m, "tolist", plain), &field.value),
        Type::List(_) | Type::Set(_) | Type::Map(_) if field.property == Property::ReadOnly => whole.token(m),
        Type::Set(_) => typed(m, converted(m, "tolist", plain), &Type::Any),
        Type::Map(element) if is_simple(element) => typed(m, plain, &field.value),
        Type::List(_) | Type::Map(_) => plain,
        simple => typed(m, plain, simple),
    })
}

pub fn has_schema(token: &Token<'_>) -> bool {
    matches!(token.kind, TokenKind::Attribute(Attribute { schema: Some(_), .. }))
}

/// `interpolationForAttribute`
fn reference<'a>(m: &Machine<'a>, owner: Value<'a>, path: &str) -> Outcome<'a> {
    match (owner.as_node(), as_attribute(owner)) {
        (Some(node), _) => address::attribute(m, node, path),
        (_, Some(block)) if block.is_in_set => block.in_set(m, Some(m.text(path))),
        (_, Some(block)) => m.nested(|| reference(m, block.parent, &format!("{}.{path}", block.indexed(m)?))),
        _ => Err(m.type_error("a resource", owner)),
    }
}

fn set_input<'a>(m: &Machine<'a>, owner: Value<'a>, name: &'a str, value: Value<'a>) -> Result<'a, ()> {
    let of_block = || as_attribute(owner)?.schema.map(|(_, fields)| fields);
    arguments::set(
        m,
        inputs(m, owner, true)?,
        owner.as_node().and_then(|node| node.binding()?.fields).or_else(of_block),
        name,
        value,
    )
}

pub fn set_token_member<'a>(
    m: &Machine<'a>,
    token: &'a Token<'a>,
    spelled: &'a str,
    value: Value<'a>,
) -> Result<'a, ()> {
    let attribute = as_attribute(token.into()).ok_or_else(|| not_known_yet(m))?;
    match typescript_name(m, spelled) {
        "internalValue" => set_input(m, attribute.parent, attribute.property, received(m, value)?),
        name if name.starts_with('_') => {
            let property = private::set_property(m, token.into(), attribute.schema.map(|(_, fields)| fields), name)?;
            property.map_or(Ok(()), |property| set_input(m, token.into(), property, value))
        }
        name => set_input(m, token.into(), name, received(m, value)?),
    }
}

pub fn token_member<'a>(m: &Machine<'a>, token: &'a Token<'a>, spelled: &'a str) -> Found<'a> {
    let (this, name) = (Value::Token(token), typescript_name(m, spelled));
    if name == "toString" {
        return m.method(name, this, |m, call| {
            if let Value::Token(token) = call.this { token_text(m, token).map(Value::Text) } else { Ok(call.this) }
        });
    }
    let Some(attribute) = as_attribute(this) else { return Ok(None) };
    let is_object = attribute.schema.is_some_and(|(value, _)| *value == Type::Object);
    let run: Native = match name {
        "fqn" => return attribute.address(m).map(Some),
        "internalValue" => return Ok(Some(inputs(m, attribute.parent, false)?.field(attribute.property))),
        // Before 0.10, a list's getter was a method.
        "get" | "lookup" | "__call__" if !is_object => |m, call| {
            let key = argument(m, call, 0, "index")?.given().map_or_else(|| argument(m, call, 0, "key"), Ok)?;
            as_attribute(call.this)
                .map_or(Ok(Value::Undefined), |attribute| attribute.item(m, m.inlined(key)?, call.name == "lookup"))
        },
        "allWithMapKey" => {
            |m, call| Ok(iterator::keyed_by(m, call.this, argument(m, call, 0, "map_key_attribute_name")?))
        }
        _ if is_object || attribute.schema.is_none() && attribute.index.is_some() => {
            return member(m, this, Some(attribute.schema.map(|(_, fields)| fields)), name);
        }
        _ if attribute.schema.is_none() && name.starts_with('_') => return private_field(m, this, None, name),
        _ if attribute.schema.is_none() && may_be_generated(name) => {
            m.warn(
                Code::GuessedFromCode,
                format!("\"{}\" is assumed to be a list of one block, and is read with [0].", attribute.path),
                format!("To be sure, {GIVE_SCHEMA}."),
            );
            return member(m, Attribute { index: Some(0_i64.into()), ..attribute }.token(m), Some(None), name);
        }
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

impl<'a> Attribute<'a> {
    fn token(self, m: &Machine<'a>) -> Value<'a> {
        TokenKind::Attribute(self).token(m)
    }

    fn indexed(self, m: &Machine<'a>) -> Result<'a, String> {
        Ok(match self.index {
            Some(index) => format!("{}[{}]", self.path, m.javascript_text(index)?),
            None => self.path.to_owned(),
        })
    }

    /// A set has no indices, so it is read as a list.
    fn in_set(self, m: &Machine<'a>, property: Option<Value<'a>>) -> Outcome<'a> {
        let list = converted(m, "tolist", m.nested(|| reference(m, self.parent, self.path))?);
        Ok(TokenKind::Access(list, self.index.into_iter().chain(property).collect()).token(m))
    }

    /// `fqn`
    pub fn address(self, m: &Machine<'a>) -> Outcome<'a> {
        let is_set = self.is_in_set || matches!(self.schema, Some((Type::Set(_), _)));
        Ok(as_string(m, if is_set { self.in_set(m, None)? } else { reference(m, self.parent, &self.indexed(m)?)? }))
    }

    /// `lookup` puts a key in quotes, and `get` does not.
    fn item(self, m: &Machine<'a>, key: Value<'a>, quotes: bool) -> Outcome<'a> {
        let index = Some(if quotes { m.text(format!("\"{}\"", m.javascript_text(key)?)) } else { key });
        let Some((whole @ (Type::List(element) | Type::Set(element) | Type::Map(element)), fields)) = self.schema
        else {
            return Ok(Self { path: m.keep(self.indexed(m)?), index, ..self }.token(m));
        };
        let item = Self { index, is_in_set: matches!(whole, Type::Set(_)), schema: Some((element, fields)), ..self };
        let path = m.keep(item.indexed(m)?);
        Ok(match &**element {
            Type::Object => item.token(m),
            Type::Bool if !quotes => as_string(m, TokenKind::Call("element", vec![self.token(m), key]).token(m)),
            Type::List(inner) | Type::Set(inner) if matches!(**inner, Type::String | Type::Number) => {
                typed(m, reference(m, self.parent, path)?, element)
            }
            Type::List(_) | Type::Set(_) | Type::Map(_) => {
                Self { path, index: None, is_in_set: false, ..item }.token(m)
            }
            simple => typed(m, reference(m, self.parent, path)?, simple),
        })
    }
}

/// `schema` is that of the owner, which is a resource, a provider or a block.
fn private_field<'a>(
    m: &Machine<'a>,
    owner: Value<'a>,
    schema: Option<&'a Fields>,
    name: &'a str,
) -> Result<'a, Option<Value<'a>>> {
    match private::content(m, owner, schema, name)? {
        Some(PrivateField::Input(property)) => Ok(Some(inputs(m, owner, false)?.field(property))),
        Some(PrivateField::Reference(property)) => member(m, owner, Some(schema), property),
        None => Ok(None),
    }
}

/// `name in token`. A reference to a block has the members of a generated class.
pub fn token_has<'a>(m: &Machine<'a>, token: &'a Token<'a>, name: &'a str) -> Result<'a, bool> {
    Ok(name == "resolve" || has_schema(token) && token_member(m, token, name)?.is_some())
}

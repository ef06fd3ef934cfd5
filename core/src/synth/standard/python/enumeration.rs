//! `enum`

use super::{spec, type_test};
use crate::source::Code;
use crate::synth::machine::{Builtin, Call, Class, Found, Machine, Native, Outcome, Result, Value};
use crate::synth::standard::define::made_by;
use crate::synth::syntax::Collection;

/// The static field that lists an enum's members, without aliases.
const MEMBERS: &str = "members";

pub fn module_member<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    let root = m.class("Enum", None, Builtin { member: Some(member), derived: Some(finish), ..made_by(by_value) });
    Ok(Some(match name {
        "Enum" => root.into(),
        "IntEnum" | "StrEnum" => m.class(name, Some(root), Builtin::default()).into(),
        "auto" => m.class("enum.auto", None, Builtin::default()).into(),
        "unique" => m.native(name, Value::Undefined, |_, call| Ok(call.at(0))),
        _ => return Ok(None),
    }))
}

/// `Stage["PROD"]`. A union becomes a tuple, which `isinstance` accepts. Any other class is generic, and is returned as
/// it is.
pub fn class_item<'a>(m: &Machine<'a>, class: &'a Class<'a>, key: Value<'a>) -> Outcome<'a> {
    match class.name {
        "typing.Optional" | "typing.Union" => {
            Ok(m.tuple([key].into_iter().chain(class.name.ends_with("Optional").then_some(Value::Undefined))))
        }
        _ if class.is_a("Enum") => m.nested(|| m.item(class.members.field("__members__"), key)),
        _ => Ok(class.into()),
    }
}

/// Replaces the values in the body of an enum class with its members.
fn finish<'a>(m: &Machine<'a>, class: &'a Class<'a>) -> Result<'a, ()> {
    let (members, by_name) = (m.sequence(Collection::List, []), m.record([]));
    for (name, value) in class.members.entries() {
        let is_special =
            name.as_text().is_some_and(|text| text.starts_with("__") || text.starts_with('_') && text.ends_with('_'));
        if is_special || matches!(value, Value::Function(_) | Value::Property(_)) {
            continue;
        }
        let earlier: Vec<Value> = m.items(members.into())?.into_iter().map(|member| member.field("value")).collect();
        let value = if m.kind_of(value) == "enum.auto" { next_value(m, class, name, &earlier)? } else { value };
        let member = match m.find(m.list(earlier), |other| m.equal(other, value))? {
            Some((position, _)) => members.get(position).into(),
            None => new_member(m, class, name, value).inspect(|member| members.push(*member))?,
        };
        m.extend(by_name, [(name, member)]);
        class.members.insert(name, member);
    }
    class.members.set("__members__", by_name);
    class.statics.set(MEMBERS, members);
    Ok(())
}

fn next_value<'a>(m: &Machine<'a>, class: &'a Class<'a>, name: Value<'a>, earlier: &[Value<'a>]) -> Outcome<'a> {
    match m.find_member(class.into(), "_generate_next_value_")? {
        Some(own) => m.apply(own, [name, Value::Integer(1), earlier.len().into(), m.list(earlier.iter().copied())]),
        None if class.is_a("StrEnum") => m.call_method(name, "lower", []),
        None => {
            let numbers: Vec<i64> = earlier.iter().map(|value| m.integer(*value)).collect::<Result<_>>()?;
            let number = numbers.into_iter().max().unwrap_or_default().saturating_add(1).into();
            if class.is_a("str") { m.to_text(number).map(Value::Text) } else { Ok(number) }
        }
    }
}

fn new_member<'a>(m: &Machine<'a>, class: &'a Class<'a>, name: Value<'a>, value: Value<'a>) -> Outcome<'a> {
    if class.lineage().any(|class| class.members.get("__new__").is_some()) {
        return Err(m.unsupported("__new__"));
    }
    let member = m.object(class, [("name", name), ("value", value), ("_name_", name), ("_value_", value)]);
    if ["str", "int", "float", "StrEnum", "IntEnum"].iter().any(|name| class.is_a(name)) {
        member.primitive.set(Some(value));
    }
    if let Some(initialize) = class.lineage().find_map(|class| class.members.get("__init__")) {
        let arguments = if type_test::is_of_type(m, value, "tuple") { m.items(value)? } else { vec![value] };
        m.apply(initialize, std::iter::once(member.into()).chain(arguments))?;
    }
    Ok(member.into())
}

/// `Stage("prod")`
fn by_value<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let ([value], Some(members)) =
        (call.positional.as_slice(), call.this.as_class().and_then(|class| class.statics.get(MEMBERS)))
    else {
        return Err(m.unsupported("an enum that a call makes"));
    };
    if let Some((_, member)) =
        m.find(members, |member| Ok(member.is(*value) || m.equal(member.field("value"), *value)?))?
    {
        return Ok(member);
    }
    match m.find_member(call.this, "_missing_")?.map(|own| m.apply(own, [*value])).transpose()?.and_then(Value::given) {
        Some(member) => Ok(member),
        None => Err(m.throw("ValueError", format!("{} is not a valid {}", m.repr(*value)?, m.kind_of(call.this)))),
    }
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let is_plain = this.as_object().is_some_and(|member| member.class.is_a("StrEnum") || member.class.is_a("IntEnum"));
    let run: Native = match name {
        "__str__" if is_plain => |m, call| m.to_text(call.this.primitive()).map(Value::Text),
        "__format__" if is_plain => {
            |m, call| spec::format(m, call.this.primitive(), m.string(call.at(0))?).map(Value::Text)
        }
        "__str__" => |m, call| dotted(m, call.this).map(Value::Text),
        "__format__" => |m, call| {
            let text = m.to_text(call.this)?;
            if call.this.primitive().address().is_none() && text == dotted(m, call.this)? {
                m.warn(
                    Code::ReleaseDependentResult,
                    format!("Here {text} is written as its name, as Python 3.11 and later do. Earlier releases write its value."),
                    "If you deploy with an earlier release, add .value.",
                );
            }
            spec::format(m, text.into(), m.string(call.at(0))?).map(Value::Text)
        },
        "__repr__" => {
            |m, call| Ok(m.text(format!("<{}: {}>", dotted(m, call.this)?, m.repr(call.this.field("value"))?)))
        }
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

fn dotted<'a>(m: &Machine<'a>, member: Value<'a>) -> Result<'a, &'a str> {
    m.join([m.kind_of(member).into(), member.field("name")], ".")
}

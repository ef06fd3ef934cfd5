//! The built-in functions that inspect or change objects, classes and functions.

use super::type_test;
use super::types::type_of;
use crate::synth::machine::{
    Call, Found, Function, FunctionBody, HASHED, Machine, Native, Outcome, Property, Result, TableKind, Value,
};
use crate::synth::standard::characters;
use crate::synth::standard::define::{is_among, partial_class, with_members};
use crate::synth::standard::regex::{Anchoring, Regex};

pub fn function<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "isinstance" => |m, call| {
            let answer = m.is_instance(call.at(0), call.at(1))?;
            let depends = |other| Ok(m.is_instance(other, call.at(1))? != answer);
            if let Some(outside) = m.as_outside(call.at(0))
                && (outside.annotation().is_some()
                    || depends(Value::Undefined)?
                    || outside.is_number && depends(Value::Integer(0))?)
            {
                return m.is_instance(m.as_its_type(call.at(0))?, call.at(1)).map(Value::Bool);
            }
            Ok(answer.into())
        },
        "issubclass" => |m, call| {
            let class = call.at(0).as_class().ok_or_else(|| m.type_error("a class", call.at(0)))?;
            m.is_instance(m.object(class, []).into(), call.at(1)).map(Value::Bool)
        },
        "callable" => |m, call| Ok(type_test::is_of_type(m, call.at(0), "Callable").into()),
        "hasattr" => |m, call| Ok(attribute(m, call)?.is_some().into()),
        "getattr" => |m, call| match call.positional.get(2) {
            Some(default) => Ok(attribute(m, call)?.unwrap_or(*default)),
            None => m.member(call.at(0), m.string(m.known(call.at(1))?)?),
        },
        "setattr" => {
            |m, call| m.set_member(call.at(0), m.string(m.known(call.at(1))?)?, call.at(2)).map(|()| Value::Undefined)
        }
        "delattr" => |m, call| m.delete_item(m.member(call.at(0), "__dict__")?, call.at(1)).map(|()| Value::Undefined),
        "vars" => |m, call| m.member(call.at(0), "__dict__"),
        "hash" => |m, call| {
            let own = m.try_method(call.at(0), "__hash__", [])?;
            Ok(own.unwrap_or_else(|| m.builtin_object("a hash", no_arithmetic, [(HASHED, call.at(0))])))
        },
        "property" => |m, call| {
            call.keyword("doc");
            Ok(Value::Property(m.store(Property {
                get: call.named(0, "fget"),
                set: call.named(1, "fset"),
                is_of_class: false,
            })))
        },
        "staticmethod" => |m, call| Ok(of_class(m, call, |_, call| Ok(call.this))),
        "classmethod" => |m, call| Ok(of_class(m, call, |m, call| Ok(m.bind(call.this, call.at(0))))),
        _ => return None,
    })
}

fn no_arithmetic<'a>(m: &Machine<'a>, _: Value<'a>, _: &'a str) -> Found<'a> {
    Err(m.unsupported("the value of hash(), which differs in each run"))
}

fn of_class<'a>(m: &Machine<'a>, call: &Call<'a>, get: Native<'a>) -> Value<'a> {
    Value::Property(m.store(Property {
        get: m.native(call.name, call.at(0), get),
        is_of_class: true,
        ..Property::default()
    }))
}

/// Returns `None` only if the real object is known to lack the attribute too.
fn attribute<'a>(m: &Machine<'a>, call: &Call<'a>) -> Found<'a> {
    let (owner, name) = (call.at(0), m.string(m.known(call.at(1))?)?);
    let Some(found) = m.catching("AttributeError", m.find_member(owner, name))? else { return Ok(None) };
    let is_whole = match owner {
        Value::Object(object) => !object.class.is_standard(),
        Value::Module(module) => !module.is_built_in(),
        Value::Class(class) => class.syntax.is_some() || name.starts_with("__"),
        Value::Function(_) | Value::Undefined => true,
        _ => !name.starts_with("__") || is_among(name, "__dict__ __dataclass_fields__ __call__"),
    };
    if found.is_none() && !is_whole { Err(m.unsupported(format!("{name} of {}", m.kind_of(owner)))) } else { Ok(found) }
}

pub fn member<'a>(m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a> {
    Ok(Some(match (name, owner) {
        ("__class__", _) => type_of(m, owner)?,
        ("__dict__", Value::Object(object)) if object.node.get().is_none() => (&object.fields).into(),
        ("__dict__", Value::Object(_) | Value::Class(_)) => {
            return Err(m.unsupported(format!("all members of {}", m.kind_of(owner))));
        }
        ("__name__", Value::Class(class)) => class.name.into(),
        ("__name__", Value::Function(function)) => function.name.into(),
        ("__dict__", Value::Function(&Function { code: FunctionBody::Written(closure), .. })) => closure.members.into(),
        ("fget", Value::Property(property)) => property.get,
        ("setter", Value::Property(_)) => m.native(name, owner, |m, call| {
            let get = m.member(call.this, "fget")?;
            Ok(Value::Property(m.store(Property { get, set: call.at(0), is_of_class: false })))
        }),
        _ => return Ok(None),
    }))
}

/// The functions of the module `twinform` that only Python's built-in modules use.
pub fn primitive<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "act_as" => {
            |_, call| Ok(call.at(0).as_object().inspect(|object| object.primitive.set(Some(call.at(1)))).into())
        }
        "blank" => |m, call| match call.at(0) {
            Value::Object(it) if it.primitive.get().is_none() && it.node.get().is_none() => {
                Ok(m.object(it.class, []).into())
            }
            other => Err(m.unsupported(format!("a copy of {}", m.kind_of(other)))),
        },
        "identity_of" => |_, call| match call.at(0) {
            Value::Table(table) if table.kind == TableKind::Struct => Ok(Value::Undefined),
            holder @ (Value::List(_) | Value::Table(_) | Value::Object(_)) => Ok(holder.address().into()),
            _ => Ok(Value::Undefined),
        },
        "set_own" => |m, call| {
            let entry = (m.string(call.at(1))?.into(), call.at(2));
            Ok(call.at(0).fields().inspect(|fields| m.extend(fields, [entry])).and(None::<Value>).into())
        },
        "unchanged" => |_, call| Ok(call.at(0)),
        "standard_module" => |m, call| m.standard().module(m, m.string(call.at(0))?).map(Value::from),
        "has_backslash" => |m, call| Ok(m.to_text(call.at(0))?.contains('\\').into()),
        "is_outside" => |m, call| Ok(m.first_outside_in(call.at(0)).is_some().into()),
        "lines_of" => |m, call| {
            let parted = |line| characters::leading(line, |character| character == ' ' || character == '\t');
            let lines = m.to_text(call.at(0))?.split('\n');
            Ok(m.list(m.gather(
                lines.map(|line| m.tuple([parted(line), characters::after(line, parted(line).len())].map(Value::Text))),
            )?))
        },
        "bases_of" => |m, call| {
            Ok(m.list(
                call.at(0).as_class().into_iter().flat_map(|class| &class.ancestors).map(|base| Value::Class(base)),
            ))
        },
        "members_of" => |_, call| Ok(call.at(0).as_class().map(|class| &class.members).into()),
        "annotated_in" => |m, call| {
            Ok(m.texts(
                call.at(0).as_class().and_then(|class| class.syntax).into_iter().flat_map(|syntax| &syntax.annotated),
            ))
        },
        "with_factory" => {
            |_, call| Ok(call.at(0).as_table().inspect(|table| table.factory.set(call.at(1).given())).into())
        }
        "managed_by" => |m, call| {
            let start = m.native("generator", call.at(0), |m, call| {
                let Some(function) = call.this.field("function").given() else {
                    return Err(m.unsupported("this context manager"));
                };
                let keywords = m
                    .entries(call.this.field("keywords"))?
                    .into_iter()
                    .map(|(name, value)| Ok((m.string(name)?, value)));
                m.run_as_manager(
                    function,
                    Call::new(m.items(call.this.field("arguments"))?, keywords.collect::<Result<_>>()?),
                )
            });
            Ok(m.object(
                partial_class(m, "a context manager", with_members(|_, _, _| Ok(None))),
                [("<generator>", start)],
            )
            .into())
        },
        "group_names" => |m, call| {
            let regex = Regex::new(m, m.string(call.at(0))?, m.string(call.at(1))?)?;
            Ok(m.record(regex.names.iter().map(|(name, number)| (m.keep(name), (*number).into()))).into())
        },
        "find_matches" => find_matches as Native,
        _ => return None,
    })
}

/// The arguments are a pattern, flags, a text, and either a count or the name of a search. For each match, the result
/// has the text before it, its groups and their offsets. It also has the text after the last match.
fn find_matches<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let (regex, text) = (Regex::new(m, m.string(call.at(0))?, m.string(call.at(1))?)?, m.string(call.at(2))?);
    let matches = match call.at(3) {
        Value::Text("match") => Vec::from_iter(regex.find(m, text, 0, Anchoring::Start)?),
        Value::Text("fullmatch") => Vec::from_iter(regex.find(m, text, 0, Anchoring::Whole)?),
        Value::Integer(0) => regex.find_all(m, text, usize::MAX)?,
        count => regex.find_all(m, text, m.count(count)?)?,
    };
    let mut start = 0;
    let found = m.gather(matches.iter().map(|found| {
        let before = characters::between(text, std::mem::replace(&mut start, found.span().end)..found.span().start);
        let offsets = found
            .spans
            .iter()
            .map(|span| span.as_ref().map(|span| m.tuple([span.start.into(), span.end.into()])).into());
        m.tuple([before.into(), m.list(found.groups().map(Value::from)), m.list(offsets)])
    }))?;
    Ok(m.tuple([m.list(found), characters::after(text, start).into()]))
}

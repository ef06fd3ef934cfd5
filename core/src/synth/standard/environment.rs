//! `process.env` and `os.environ`.

use super::define::bound;
use super::python;
use crate::synth::machine::{Call, ENVIRONMENT, Found, Machine, Native, Outcome, Value};

pub fn environment<'a>(m: &Machine<'a>) -> Value<'a> {
    m.singleton(ENVIRONMENT, || m.builtin_object(ENVIRONMENT, member, []))
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let whole: Native = |m, _| Err(m.unsupported("all of the environment"));
    let run: Option<Native> = match name {
        "__contains__" | "hasOwnProperty" => Some(|m, call| Ok((!m.same(read(m, call)?, Value::Undefined)?).into())),
        "__delitem__" => Some(|m, call| assign(m, call, Value::Undefined)),
        "__iter__" | "toJSON" | "toString" | "valueOf" => Some(whole),
        _ if !m.is_python() => return Ok(Some(m.environment_variable(name))),
        "get" => Some(|m, call| m.with_default(read(m, call)?, call.named(1, "default"))),
        "__getitem__" => Some(|m, call| {
            let value = read(m, call)?.given().ok_or_else(|| m.missing_key(call.at(0)))?;
            // A `try` around this may handle a missing variable, so the read counts as a test.
            let tested = m.as_outside(value).filter(|_| m.open_handlers.get() > 0);
            Ok(tested.map_or(value, |outside| m.ask_if_set(outside, value)))
        }),
        "__setitem__" => Some(|m, call| assign(m, call, call.at(1))),
        "setdefault" => Some(|m, call| assign(m, call, m.with_default(read(m, call)?, call.at(1))?)),
        "pop" => Some(|m, call| {
            let value =
                m.call_method(call.this, if call.positional.len() > 1 { "get" } else { "__getitem__" }, call.from(0))?;
            assign(m, call, Value::Undefined).map(|_| value)
        }),
        "update" => Some(|m, call| {
            for (name, value) in m.entries(python::dictionary(m, call)?)? {
                m.set_item(call.this, name, value)?;
            }
            Ok(Value::Undefined)
        }),
        "items" | "keys" | "values" | "copy" | "__len__" => Some(whole),
        _ => None,
    };
    bound(m, this, name, run)
}

fn read<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    Ok(m.environment_variable(m.string(m.known(call.named(0, "key"))?)?))
}

fn assign<'a>(m: &Machine<'a>, call: &Call<'a>, value: Value<'a>) -> Outcome<'a> {
    m.assign_variable(m.string(m.known(call.at(0))?)?, value).map(|()| value)
}

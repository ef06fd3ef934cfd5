//! Connects `async` and `await` to the built-in module that implements `Promise`.

use crate::synth::machine::{Machine, Outcome, Result, Unwind, Value};

const PROMISES: &str = "promises";

pub fn promises<'a>(m: &Machine<'a>) -> Outcome<'a> {
    m.standard_module(PROMISES, include_str!("modules/promises.ts"), |_, _, _| Ok(None))
}

/// What an async function gives, once it has run to its end.
pub fn promise<'a>(m: &Machine<'a>, result: Outcome<'a>) -> Outcome<'a> {
    let (method, value) = match result {
        Err(Unwind::Thrown(error, span)) => {
            m.rejected_at.set(span);
            ("reject", error)
        }
        result => ("resolve", result?),
    };
    m.call_method(m.member(promises(m)?, "Promise")?, method, [value])
}

pub fn awaited<'a>(m: &Machine<'a>, value: Value<'a>) -> Outcome<'a> {
    if m.is_python() || matches!(value, Value::Unknown(_)) {
        return Ok(value);
    }
    call_promises(m, "awaited", value)
}

/// Does what Node does after the last statement.
pub fn finish<'a>(m: &Machine<'a>) -> Result<'a, ()> {
    if m.imported(PROMISES).is_some() {
        call_promises(m, "finish", Value::Undefined)?;
    }
    match m.imported("process") {
        Some(process) if m.truthy(m.member(process, "exitCode")?)? => Err(Unwind::Exit { has_failed: true }),
        _ => Ok(()),
    }
}

/// A rejection is shown where it was first thrown.
fn call_promises<'a>(m: &Machine<'a>, function: &'a str, value: Value<'a>) -> Outcome<'a> {
    m.call_method(promises(m)?, function, [value]).map_err(|unwind| match unwind {
        Unwind::Thrown(error, _) if m.rejected_at.get() != Default::default() => {
            Unwind::Thrown(error, m.rejected_at.get())
        }
        other => other,
    })
}

//! `Error` and its kinds.

use crate::synth::machine::{Builtin, Call, Class, Found, Machine, Outcome, Value, no_op};
use crate::synth::standard::define::is_among;

/// The name has `<>`, because a plain field would be listed among the object's keys.
const MESSAGE: &str = "<message>";
const CAUSE: &str = "<cause>";

pub fn is_class(name: &str) -> bool {
    is_among(name, "Error EvalError RangeError ReferenceError SyntaxError TypeError URIError")
}

pub fn class<'a>(m: &Machine<'a>, name: &'a str) -> &'a Class<'a> {
    let builtin = Builtin {
        initialize: Some(initialize),
        member: Some(member),
        statics: Some(|m, _, name| Ok((name == "captureStackTrace").then(|| no_op(m)))),
        ..Builtin::default()
    };
    m.class(name, (name != "Error").then(|| class(m, "Error")), builtin)
}

pub fn error<'a>(m: &Machine<'a>, name: &'static str, message: Value<'a>) -> Value<'a> {
    m.object(class(m, name), [(MESSAGE, message)]).into()
}

fn initialize<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let message = if call.at(0).is_undefined() { "" } else { m.to_text(call.at(0))? };
    m.set_field(call.this, MESSAGE, message.into())?;
    m.set_field(call.this, CAUSE, call.at(1).field("cause")).map(|()| call.this)
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    Ok(Some(match name {
        "message" => this.field(MESSAGE),
        "cause" => this.field(CAUSE),
        "name" => this
            .as_object()
            .and_then(|object| object.class.lineage().find(|class| class.syntax.is_none()))
            .map(|class| class.name)
            .into(),
        "stack" => m.unknown("Error().stack"),
        "toString" => m.native(name, this, |m, call| {
            let parts = [m.member(call.this, "name")?, m.member(call.this, "message")?];
            m.join(parts.into_iter().filter(|part| !part.is("".into())), ": ").map(Value::Text)
        }),
        _ => return Ok(None),
    }))
}

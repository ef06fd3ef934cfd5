//! The members of a function.

use crate::synth::machine::{Call, Found, Function, FunctionBody, Machine, Result, Value};
use crate::synth::syntax::Passing;

pub fn member<'a>(m: &Machine<'a>, function: &'a Function<'a>, name: &'a str) -> Found<'a> {
    let this = Value::Function(function);
    match (name, function.code) {
        ("call", _) => {
            m.method(name, this, |m, call| m.call(on(m, call)?, Call::new(call.from(1), Vec::new()).on(call.at(0))))
        }
        ("apply", _) => m.method(name, this, |m, call| {
            let arguments = call.at(1).given().map_or(Ok(Vec::new()), |list| m.items(list))?;
            m.call(on(m, call)?, Call::new(arguments, Vec::new()).on(call.at(0)))
        }),
        ("bind", _) => m.method(name, this, |m, call| {
            Ok(m.partial(on(m, call)?, &Call::new(call.from(1), Vec::new()).on(call.at(0))))
        }),
        ("name", _) if !function.name.is_empty() => Ok(Some(function.name.into())),
        ("length", FunctionBody::Written(closure)) => {
            let parameters = closure.syntax.parameters.iter();
            Ok(Some(
                parameters
                    .take_while(|parameter| parameter.default.is_none() && parameter.passing == Passing::Position)
                    .count()
                    .into(),
            ))
        }
        ("name" | "length" | "prototype", _) => Err(m.unsupported(format!("{name} of this function"))),
        _ => Ok(None),
    }
}

/// The function to call with another `this`. A built-in method is bound already, so it is looked up again.
fn on<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, Value<'a>> {
    let Value::Function(&Function { name, code: FunctionBody::Native(_), this: Some(owner) }) = call.this else {
        return Ok(call.this);
    };
    let is_method = m.standard().member(m, owner, name).is_ok_and(|method| method.is_some());
    match m.standard().member(m, call.at(0), name) {
        _ if !is_method || owner.is(call.at(0)) => Ok(call.this),
        Ok(Some(method)) if name != "toString" => Ok(method),
        _ => Err(m.unsupported(format!("{name} on another kind of value"))),
    }
}

//! The built-in exceptions.

use crate::synth::machine::{Builtin, Call, Class, Found, Machine, Outcome, Value};
use crate::synth::standard::define::made_by;

const ROOT: &str = "BaseException";

pub fn class<'a>(m: &Machine<'a>, name: &'a str) -> Option<&'a Class<'a>> {
    let base = match name {
        ROOT => {
            let builtin = Builtin {
                initialize: Some(initialize),
                member: Some(member),
                derived: Some(|_, _| Ok(())),
                ..made_by(make)
            };
            return Some(m.class(name, None, builtin));
        }
        "IOError" | "EnvironmentError" => return class(m, "OSError"),
        "Exception" | "KeyboardInterrupt" | "SystemExit" => ROOT,
        "ArithmeticError" | "AssertionError" | "AttributeError" | "EOFError" | "ImportError" | "LookupError"
        | "NameError" | "OSError" | "RuntimeError" | "StopIteration" | "SyntaxError" | "TypeError" | "ValueError"
        | "Warning" => "Exception",
        "OverflowError" | "ZeroDivisionError" => "ArithmeticError",
        "ModuleNotFoundError" => "ImportError",
        "IndexError" | "KeyError" => "LookupError",
        "ConnectionError" | "FileExistsError" | "FileNotFoundError" | "IsADirectoryError" | "NotADirectoryError"
        | "PermissionError" | "TimeoutError" => "OSError",
        "NotImplementedError" | "RecursionError" => "RuntimeError",
        "JSONDecodeError" | "UnicodeError" => "ValueError",
        "UnicodeDecodeError" | "UnicodeEncodeError" => "UnicodeError",
        "DeprecationWarning" | "FutureWarning" | "RuntimeWarning" | "UserWarning" => "Warning",
        _ => return None,
    };
    Some(m.class(name, class(m, base), Builtin::default()))
}

pub fn error<'a>(m: &Machine<'a>, name: &'static str, message: Value<'a>) -> Value<'a> {
    let class = class(m, name).or_else(|| class(m, "Exception"));
    class.map(|class| m.object(class, [("args", m.tuple([message]))])).into()
}

/// An exception has its `args` even if its own `__init__` does not pass them on.
fn make<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let error = call.this.as_class().map(|class| m.object(class, [("args", m.tuple(call.from(0)))])).into();
    m.call(m.member(error, "__init__")?, Call::new(call.from(0), call.other_keywords())).map(|_| error)
}

fn initialize<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    m.set_field(call.this, "args", m.tuple(call.from(0))).map(|()| Value::Undefined)
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    match name {
        "__str__" => m.method(name, this, |m, call| {
            let is_key = call.this.as_object().is_some_and(|error| error.class.is_a("KeyError"));
            match m.items(call.this.field("args"))?.as_slice() {
                [] => Ok(""),
                [key] if is_key => m.repr(*key),
                [message] => m.to_text(*message),
                _ => m.repr(call.this.field("args")),
            }
            .map(Value::Text)
        }),
        "__repr__" => m.method(name, this, |m, call| {
            let list = m.repr(m.list(m.items(call.this.field("args"))?))?;
            Ok(m.text(format!("{}({})", m.kind_of(call.this), m.substring(list, 1..list.len() - 1)?)))
        }),
        _ => Ok(None),
    }
}

//! The ways that an evaluation ends early, and what is said on the way.

use super::builtin;
use super::state::Machine;
use super::value::{Fault, Result, Value};
use crate::source::{Code, Diagnostic, Severity, Span};
use crate::synth::remedy::JSON_ROUTE;

impl<'a> Machine<'a> {
    pub fn stop(&self, code: Code, message: impl Into<String>, remedy: impl Into<String>) -> Fault<'a> {
        Fault::Stop(Box::new(Diagnostic::error(code, self.span.get(), message, remedy)))
    }

    /// For a broken invariant. `what` is a clause.
    #[cold]
    pub fn internal(&self, what: &str) -> Fault<'a> {
        Fault::Stop(Box::new(Diagnostic::internal(what)))
    }

    pub fn unsupported(&self, what: impl std::fmt::Display) -> Fault<'a> {
        self.stop(Code::UnsupportedCode, format!("Twinform cannot follow {what}."), JSON_ROUTE)
    }

    /// For what the real library refuses too.
    pub fn refuse(&self, code: Code, message: impl Into<String>) -> Fault<'a> {
        self.stop(code, message, "The library refuses this too. Correct the program.")
    }

    #[cold]
    pub fn past_limit(&self, deed: &str, limit: usize, unit: &str) -> Fault<'a> {
        let remedy = format!("Look for a loop or a recursion without end. {JSON_ROUTE}");
        let error = Diagnostic::error(
            Code::ProgramLimit,
            self.span.get(),
            format!("This program {deed} {limit} {unit}."),
            remedy,
        );
        Fault::Stop(error.into())
    }

    /// One of the language's own errors.
    pub fn throw(&self, class: &'static str, message: impl AsRef<str>) -> Fault<'a> {
        Fault::Thrown(self.standard().error(self, class, self.text(message)), self.span.get())
    }

    pub fn missing_key(&self, key: Value<'a>) -> Fault<'a> {
        Fault::Thrown(self.standard().error(self, "KeyError", key), self.span.get())
    }

    /// `None` if the work throws one of the language's own errors of this class.
    pub fn catching<T>(&self, class: &str, result: Result<'a, T>) -> Result<'a, Option<T>> {
        match result {
            Err(Fault::Thrown(Value::Object(error), _)) if error.class.is_a(class) => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn mistyped(&self, wanted: &str, value: Value<'a>) -> Fault<'a> {
        if let Some(name) = builtin::left_out_name(value) {
            return self.unsupported(name);
        }
        match value {
            Value::Unknown(unknown) => self.cannot_follow(unknown),
            _ => self.throw("TypeError", format!("expected {wanted}, but got {}", self.kind_of(value))),
        }
    }

    pub fn warn(&self, code: Code, message: impl Into<String>, remedy: impl Into<String>) {
        self.say(Diagnostic::warning(code, self.span.get(), message, remedy));
    }

    pub fn notice(&self, code: Code, message: impl Into<String>, remedy: impl Into<String>) {
        self.say(Diagnostic::notice(code, self.span.get(), message, remedy));
    }

    /// Each diagnostic is said only at its first place, however often the program comes by.
    pub fn say(&self, diagnostic: Diagnostic) {
        let mut is_new = false;
        self.singleton(&[diagnostic.code.name(), &diagnostic.message, &diagnostic.remedy].join("\n"), || {
            is_new = true;
            Value::Undefined
        });
        self.diagnostics.borrow_mut().extend(is_new.then_some(diagnostic));
    }

    pub fn uncaught(&self, error: Value<'a>, span: Span) -> Diagnostic {
        let text = self.concealing(|| self.to_text(error).map(Value::Text)).ok().and_then(Value::as_text);
        let text = text.map_or("an error", |text| self.with_names(text));
        let class = error.as_object().filter(|_| self.is_python()).map(|error| format!("{}: ", error.class.name));
        let text: String = text.chars().take(400).collect();
        let message = format!("The program stops here: {}{}.", class.unwrap_or_default(), text.trim_end_matches('.'));
        Diagnostic::new(
            Code::ProgramFailed,
            Severity::Error,
            span,
            message,
            format!("If it does not when you run it: {JSON_ROUTE}"),
        )
    }

    /// For a message: the text with `<NAME>` for each outside value.
    pub fn with_names(&self, text: &'a str) -> &'a str {
        self.rewritten(text, |outsider| Ok(Some(self.keep(format!("<{}>", outsider.name))))).unwrap_or(text)
    }

    /// What a value is, for a message.
    pub fn kind_of(&self, value: Value<'a>) -> &'a str {
        match value {
            Value::Undefined if self.is_python() => "None",
            Value::Undefined => "undefined",
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) | Value::Integer(_) => "a number",
            Value::Text(_) => "a string",
            Value::Bytes(_) => "bytes",
            Value::List(_) => "a list",
            Value::Table(_) if self.is_python() => "a dictionary",
            Value::Table(_) | Value::Property(_) | Value::Link(_) => "an object",
            Value::Object(object) => object.class.name,
            Value::Class(class) => class.name,
            Value::Function(_) => "a function",
            Value::Module(module) => module.name,
            Value::Token(_) => "a Terraform expression",
            Value::Unknown(unknown) => unknown.path,
        }
    }
}

//! Makes the errors that end a run or that the program can catch, and reports warnings.

use super::builtin;
use super::state::Machine;
use super::value::{Result, Unwind, Value};
use crate::source::{Code, Diagnostic, Severity, Span};
use crate::synth::remedy::JSON_ROUTE;

impl<'a> Machine<'a> {
    pub fn stop(&self, code: Code, message: impl Into<String>, remedy: impl Into<String>) -> Unwind<'a> {
        Unwind::Stop(Box::new(Diagnostic::error(code, self.span.get(), message, remedy)))
    }

    /// For a broken invariant. `what` is a clause.
    #[cold]
    pub fn internal(&self, what: &str) -> Unwind<'a> {
        Unwind::Stop(Box::new(Diagnostic::internal(what)))
    }

    pub fn unsupported(&self, what: impl std::fmt::Display) -> Unwind<'a> {
        self.stop(Code::UnsupportedCode, format!("Twinform cannot follow {what}."), JSON_ROUTE)
    }

    /// An error that the real library raises too.
    pub fn refuse(&self, code: Code, message: impl Into<String>) -> Unwind<'a> {
        self.stop(code, message, "The library refuses this too. Correct the program.")
    }

    #[cold]
    pub fn past_limit(&self, action: &str, limit: usize, unit: &str) -> Unwind<'a> {
        let remedy = format!("Look for an endless loop or recursion. {JSON_ROUTE}");
        let error = Diagnostic::error(
            Code::ProgramLimit,
            self.span.get(),
            format!("This program {action} {limit} {unit}."),
            remedy,
        );
        Unwind::Stop(error.into())
    }

    /// Throws one of the language's own errors.
    pub fn throw(&self, class: &'static str, message: impl AsRef<str>) -> Unwind<'a> {
        Unwind::Thrown(self.standard().error(self, class, self.text(message)), self.span.get())
    }

    pub fn missing_key(&self, key: Value<'a>) -> Unwind<'a> {
        Unwind::Thrown(self.standard().error(self, "KeyError", key), self.span.get())
    }

    /// `None` if the work throws one of the language's own errors of this class.
    pub fn catching<T>(&self, class: &str, result: Result<'a, T>) -> Result<'a, Option<T>> {
        match result {
            Err(Unwind::Thrown(Value::Object(error), _)) if error.class.is_a(class) => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn type_error(&self, wanted: &str, value: Value<'a>) -> Unwind<'a> {
        if let Some(name) = builtin::unsupported_builtin_name(value) {
            return self.unsupported(name);
        }
        match value {
            Value::Unknown(unknown) => self.cannot_follow(unknown),
            _ => self.throw("TypeError", format!("expected {wanted}, but got {}", self.kind_of(value))),
        }
    }

    pub fn warn(&self, code: Code, message: impl Into<String>, remedy: impl Into<String>) {
        self.report(Diagnostic::warning(code, self.span.get(), message, remedy));
    }

    pub fn notice(&self, code: Code, message: impl Into<String>, remedy: impl Into<String>) {
        self.report(Diagnostic::notice(code, self.span.get(), message, remedy));
    }

    /// Each diagnostic is reported only at its first place, however often the program causes it.
    pub fn report(&self, diagnostic: Diagnostic) {
        let key = [diagnostic.code.name(), &diagnostic.message, &diagnostic.remedy].join("\n");
        if self.find_singleton(&key).is_none() {
            self.singleton(&key, || Value::Undefined);
            self.diagnostics.borrow_mut().push(diagnostic);
        }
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
            format!("If the program succeeds when you run it yourself: {JSON_ROUTE}"),
        )
    }

    /// Replaces each outside value in a message with `<NAME>`.
    pub fn with_names(&self, text: &'a str) -> &'a str {
        self.rewritten(text, |outside| Ok(Some(self.keep(format!("<{}>", outside.name))))).unwrap_or(text)
    }

    /// Describes the type of a value, for a message.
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

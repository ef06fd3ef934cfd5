//! The few functions that a file defines for itself, where Python and the library have no short way.

use std::sync::LazyLock;

use super::Writer;
use crate::codegen::print::imports::RESOLVABLE;
use crate::codegen::print::walk;
use crate::codegen::program::{File, Symbol, Value};

pub const REFERENCE: &str = "ref";
pub const OR_NULL: &str = "or_null";
pub const AS_DATA: &str = "as_data";

pub static TOKEN: LazyLock<Symbol> = LazyLock::new(|| Symbol::library("Token"));
static FUNCTIONS: LazyLock<Symbol> = LazyLock::new(|| Symbol::library("Fn"));

/// What the spelling of a file's values relies on.
#[derive(Default)]
pub struct Needs {
    token: bool,
    reference: bool,
    pub or_null: bool,
    pub as_data: bool,
    pub json: bool,
}

impl Needs {
    pub fn of(file: &File) -> Self {
        let mut needs = Self::default();
        for value in walk::values(file) {
            match value {
                Value::Null | Value::RuntimeCast(..) => needs.token = true,
                Value::Reference(_) => needs.reference = true,
                Value::ParseJson(_) => needs.json = true,
                Value::Data { may_be_absent, holds_records, .. } => {
                    needs.or_null |= may_be_absent;
                    needs.as_data |= holds_records;
                }
                _ => {}
            }
        }
        needs
    }

    pub fn classes(&self) -> Vec<&'static Symbol> {
        let uses_token = self.token || self.reference || self.or_null;
        let classes = [(uses_token, &*TOKEN), (self.reference, &*FUNCTIONS), (self.reference, &*RESOLVABLE)];
        classes.into_iter().filter_map(|(is_needed, class)| is_needed.then_some(class)).collect()
    }
}

impl Writer<'_> {
    pub(super) fn helpers(&mut self, needs: &Needs) {
        let [token, functions, resolvable] = [&TOKEN, &FUNCTIONS, &RESOLVABLE].map(|it| self.context.class_name(it));
        let [any, mapping] = ["Any", "Mapping"].map(|name| self.context.imports.free_name(name));
        if needs.reference {
            // A look-up of no steps gains or loses its `${ }` to suit where it is used, as a plain string cannot.
            self.define(&format!(
                r#"def {REFERENCE}(name: str) -> {resolvable}:
    """Refer to something by its name in Terraform."""
    return {token}.as_any({functions}.lookup_nested({token}.as_any(name), []))"#
            ));
        }
        if needs.or_null {
            self.define(&format!(
                r#"def {OR_NULL}(value: object) -> {any}:
    """Turn None, which the library leaves out, into Terraform's null."""
    return {token}.null_value() if value is None else value"#
            ));
        }
        if needs.as_data {
            self.define(&format!(
                r#"def {AS_DATA}(value: object) -> {any}:
    """Turn dataclasses, at any depth, into dictionaries of the fields that are set."""
    if is_dataclass(value):
        return {{
            each.metadata.get("key", each.name): {AS_DATA}(getattr(value, each.name))
            for each in fields(value)
            if getattr(value, each.name) is not None
        }}
    if isinstance(value, {mapping}):
        return {{key: {AS_DATA}(item) for key, item in value.items()}}
    if isinstance(value, (list, tuple)):
        return [{AS_DATA}(item) for item in value]
    return value"#
            ));
        }
    }

    fn define(&mut self, function: &str) {
        self.open_definition();
        self.line(0, function);
    }
}

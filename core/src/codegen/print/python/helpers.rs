//! The few functions that a file defines for itself, where Python and the library have no short way.

use super::printer::Context;
use crate::codegen::print::usage::{RESOLVABLE, Usage};
use crate::codegen::program::Symbol;

pub const REFERENCE: &str = "ref";
pub const OR_NULL: &str = "or_null";
pub const AS_DATA: &str = "as_data";

pub static TOKEN: Symbol = Symbol::library("Token");
static FUNCTIONS: Symbol = Symbol::library("Fn");

/// The classes that Python needs for the file's values, although the program tree does not name them.
pub fn classes<'a>(usage: &Usage<'a>) -> Vec<&'a Symbol> {
    let uses_token = usage.has_null || usage.has_runtime_cast || usage.has_reference || usage.has_absent_data;
    let classes = [(uses_token, &TOKEN), (usage.has_reference, &FUNCTIONS), (usage.has_reference, &RESOLVABLE)];
    classes.into_iter().filter_map(|(is_needed, class)| is_needed.then_some(class)).collect()
}

/// The source of each function that the file needs.
pub fn definitions(context: &Context<'_>, usage: &Usage<'_>) -> Vec<String> {
    let [token, functions, resolvable] = [&TOKEN, &FUNCTIONS, &RESOLVABLE].map(|class| context.class_name(class));
    let [any, mapping] = ["Any", "Mapping"].map(|name| context.imports.free_name(name));
    let mut definitions = Vec::new();
    if usage.has_reference {
        // Unlike a plain string, a look-up with no steps gains or loses its `${ }` to suit the place where it is used.
        definitions.push(format!(
            r#"def {REFERENCE}(name: str) -> {resolvable}:
    """Refer to something by its name in Terraform."""
    return {token}.as_any({functions}.lookup_nested({token}.as_any(name), []))"#
        ));
    }
    if usage.has_absent_data {
        definitions.push(format!(
            r#"def {OR_NULL}(value: object) -> {any}:
    """Turn None, which the library leaves out, into Terraform's null."""
    return {token}.null_value() if value is None else value"#
        ));
    }
    if usage.has_record_data {
        definitions.push(format!(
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
    definitions
}

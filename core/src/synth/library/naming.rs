//! The generator's rules for the names of members, applied in reverse to find Terraform's names.

use crate::schema::naming::{property, snake_case};
use crate::schema::{Field, Fields, Property};
use crate::synth::machine::Machine;

/// The schema's field for a property. Python's names lose the case of single letters, so case is ignored for Python.
pub fn field<'a>(m: &Machine<'_>, fields: &'a Fields, name: &str) -> Option<&'a Field> {
    let normalized = |text: &'a str| text.bytes().filter(u8::is_ascii_alphanumeric);
    let is_renamed = name.ends_with("Attribute") || name.starts_with("fetch") || name == "equalTo";
    let is_alike = |field: &&'a Field| {
        is_renamed
            || normalized(&field.name)
                .map(|byte| byte.to_ascii_lowercase())
                .eq(name.bytes().map(|byte| byte.to_ascii_lowercase()))
    };
    let alike = || fields.iter().filter(is_alike).filter(|field| field.property != Property::Missing);
    let loosely = || {
        alike().find(|field| {
            m.is_python() && name.contains(char::is_uppercase) && property(&field.name).eq_ignore_ascii_case(name)
        })
    };
    alike().find(|field| property(&field.name) == name).or_else(loosely)
}

/// Terraform's likely name for a property. A word break before a digit cannot be recovered.
pub fn derived_name(name: &str) -> String {
    let stem = name.strip_suffix("Attribute").filter(|stem| property(stem) == name).unwrap_or(name);
    let mut words: Vec<String> = Vec::new();
    for word in snake_case(if stem == "equalTo" { "equals" } else { stem }).split('_') {
        match words.last_mut() {
            // The generator puts a letter after a digit in upper case: `k8s` becomes `k8S`.
            Some(last) if word.len() == 1 && last.ends_with(|character: char| character.is_ascii_digit()) => {
                last.push_str(word)
            }
            _ => words.push(word.to_owned()),
        }
    }
    words.join("_")
}

#[derive(Clone, Copy)]
pub enum Accessor {
    Put,
    Reset,
    Input,
}

/// Whether a generated class could have a member of this name. The excluded names are those that the languages look up
/// on every object.
pub fn may_be_generated(name: &str) -> bool {
    let is_protocol =
        matches!(name, "then" | "toJSON" | "toString" | "valueOf" | "resolve" | "constructor" | "hasOwnProperty");
    name.starts_with(char::is_lowercase) && !is_protocol
}

/// `putName`, `resetName` or `nameInput`, and the property's name. The last is `nameTfInput` if its own name is taken.
pub fn accessor(name: &str) -> Option<(Accessor, String)> {
    let after = |prefix: &str| {
        let (first, rest) =
            name.strip_prefix(prefix)?.split_at_checked(1).filter(|(first, _)| *first != first.to_lowercase())?;
        Some(first.to_lowercase() + rest)
    };
    let input = || Some((Accessor::Input, name.strip_suffix("TfInput").or(name.strip_suffix("Input"))?.to_owned()));
    after("put")
        .map(|property| (Accessor::Put, property))
        .or(after("reset").map(|property| (Accessor::Reset, property)))
        .or_else(input)
}

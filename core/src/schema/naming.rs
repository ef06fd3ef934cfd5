//! How the library's generator spells Terraform's names.

use serde::{Deserialize, Serialize};

pub use crate::config::case::snake_case;

/// How the class of a struct is named.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum StructName {
    /// [`struct_class`] derives the name from the struct's path.
    Derived,
    /// The derived name was taken, so it has an `A` after it.
    Suffixed,
    Given(String),
}

/// It gives the same result as the `camelcase` package, which also capitalizes a letter after a digit.
pub fn camel_case(name: &str) -> String {
    let is_snake_case = name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    let words = if is_snake_case { name } else { &snake_case(name) };
    let mut camel = String::with_capacity(words.len());
    let mut is_word_start = false;
    for character in words.trim_start_matches(is_separator).chars() {
        match character {
            _ if is_separator(character) => {}
            _ if is_word_start && character.is_ascii() => camel.push(character.to_ascii_uppercase()),
            _ if is_word_start => camel.extend(character.to_uppercase()),
            _ => camel.push(character),
        }
        is_word_start = is_separator(character) || character.is_ascii_digit();
    }
    camel
}

pub fn pascal_case(name: &str) -> String {
    let camel = camel_case(name);
    let mut characters = camel.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

fn is_separator(character: char) -> bool {
    matches!(character, '_' | '.' | '-' | ' ')
}

/// The property for an argument or attribute.
pub fn property(name: &str) -> String {
    let camel = camel_case(name);
    match camel.as_str() {
        "self" | "build" | "node" | "system" | "software" | "tfResourceType" | "importFrom" | "moveTo" => {
            camel + "Attribute"
        }
        "equals" => "equalTo".to_owned(),
        _ => match camel.strip_prefix("get") {
            Some(rest) if rest.starts_with(|character: char| character.is_ascii_alphabetic()) => format!("fetch{rest}"),
            _ => camel,
        },
    }
}

/// The class of the struct at `path`: a binding's `struct_prefix` and the field names down to it, joined by `_`.
pub fn struct_class(path: &str, name: &StructName) -> String {
    let derived = pascal_case(path);
    let clash = if derived.to_lowercase().ends_with("list") { "Struct" } else { "" };
    match name {
        StructName::Derived => format!("{derived}{clash}"),
        StructName::Suffixed => format!("{derived}{clash}A"),
        StructName::Given(class) => class.clone(),
    }
}

/// Whether a class cannot have this name. The generator then adds `Resource` to it.
pub fn is_reserved_class(name: &str) -> bool {
    "string object function license version provider implements interface let package private protected public static yield await"
        .split(' ')
        .any(|word| word.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::{property, snake_case};

    #[test]
    fn properties_are_named_as_the_generator_names_them() {
        let cases = [
            ("enable_k8s_beta_apis", "enableK8SBetaApis"),
            ("address_line_1", "addressLine1"),
            ("self", "selfAttribute"),
            ("get_password_data", "fetchPasswordData"),
            ("geth_details", "fetchhDetails"),
            ("get", "get"),
            ("equals", "equalTo"),
        ];
        for (name, expected) in cases {
            assert_eq!(property(name), expected);
        }
        assert_eq!(snake_case("enableK8SBetaApis"), "enable_k8_s_beta_apis");
    }
}

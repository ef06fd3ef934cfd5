//! Proposes names for variables and classes. A candidate is a string of words that are joined by `_`.

use crate::config::{Address, Mode, ResourceAddress};
use crate::schema::naming::{camel_case, pascal_case};

pub const MAIN_MODULE: &str = "main";
pub const STACK_CLASS: &str = "MainStack";

/// Classes that the generated code needs, so no generated class may hide them.
const TAKEN_CLASSES: [&str; 12] = [
    STACK_CLASS,
    "Any",
    "App",
    "Construct",
    "False",
    "Mapping",
    "None",
    "Object",
    "Record",
    "Sequence",
    "Testing",
    "True",
];

/// Labels that say nothing about their resource.
const GENERIC_LABELS: [&str; 12] = [
    "this",
    "main",
    "default",
    "example",
    "current",
    "test",
    "self",
    "it",
    "available",
    "selected",
    "existing",
    "sample",
];

/// The candidates for the variable of a declaration, best first.
pub fn for_address(address: &Address) -> Vec<String> {
    match address {
        Address::Variable(name) => plain_or_suffixed(name, "var"),
        Address::Local(name) => plain_or_suffixed(name, "local"),
        Address::Module(name) => plain_or_suffixed(name, "module"),
        Address::Output(name) | Address::Check(name) => vec![joined(name, "output")],
        Address::Resource(resource) => for_resource(resource),
    }
}

/// `name`, and then `name_suffix`.
pub fn plain_or_suffixed(name: &str, suffix: &str) -> Vec<String> {
    vec![name.to_owned(), joined(name, suffix)]
}

/// For `aws_s3_bucket.logs`: `logs`, `logs_bucket`, `logs_s3_bucket` and `logs_s3_bucket_resource`.
fn for_resource(resource: &ResourceAddress) -> Vec<String> {
    let name = resource.name.as_str();
    // The first word is the provider's name.
    let words: Vec<&str> = resource.type_name.split('_').filter(|word| !matches!(*word, "v1" | "v2")).skip(1).collect();
    let last_words = |count: usize| words.split_at(words.len().saturating_sub(count)).1.join("_");
    let full_type = words.join("_");
    let mut candidates = if GENERIC_LABELS.contains(&name) || name.len() == 1 {
        let labelled = joined(name, &full_type);
        vec![last_words(2), full_type, labelled]
    } else {
        let short_type = last_words(if words.last() == Some(&"group") { 2 } else { 1 });
        let with_type = |kind: &str| if name.ends_with(kind) { name.to_owned() } else { joined(name, kind) };
        vec![name.to_owned(), with_type(&short_type), with_type(&full_type)]
    };
    candidates.retain(|candidate| !candidate.is_empty());
    let mode = if resource.mode == Mode::Managed { "resource" } else { resource.mode.keyword() };
    candidates.push(joined(candidates.last().map_or(name, String::as_str), mode));
    candidates
}

fn joined(first: &str, second: &str) -> String {
    [first, second].join("_")
}

/// The name of a generated class. It gets `suffix` if it would hide a class that the code needs.
pub fn class_name(words: &str, suffix: &str) -> String {
    let name = pascal_case(words);
    if TAKEN_CLASSES.contains(&name.as_str()) { name + suffix } else { name }
}

/// A candidate as a camelCase name in plain ASCII, which every language accepts.
pub fn identifier(words: &str) -> String {
    let separate = |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
    let name = camel_case(&words.chars().filter(char::is_ascii).map(separate).collect::<String>());
    if name.starts_with(|first: char| first.is_ascii_lowercase()) { name } else { format!("item{name}") }
}

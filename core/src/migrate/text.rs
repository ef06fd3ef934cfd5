//! Users' text, made safe for each place where it is written.

use serde_json::Value as Json;

use crate::hcl::write::escape_quoted;

/// The most that a sentence names.
const MOST_NAMED: usize = 6;

/// For a plan's sentences, where all between backticks is the user's and all else is ours.
pub fn code(text: &str) -> String {
    let escape = |it: char| if it == '`' || it.is_control() { it.escape_unicode().to_string() } else { it.to_string() };
    format!("`{}`", if text.is_empty() { " ".to_owned() } else { text.chars().map(escape).collect() })
}

pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let named = Vec::from_iter(names.by_ref().take(MOST_NAMED).map(|name| code(name.as_ref()))).join(", ");
    match names.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// One word of a POSIX shell.
pub fn shell(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", escape_quoted(text))
}

/// As HCL.
pub fn literal(value: &Json) -> String {
    match value {
        Json::String(text) => quoted(text),
        Json::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(literal)).join(", ")),
        Json::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{} = {}", quoted(key), literal(value)));
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
        other => other.to_string(),
    }
}

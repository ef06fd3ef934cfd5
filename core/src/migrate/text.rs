//! Users' text, made safe for each place where it is written.

use md5::{Digest, Md5};

use crate::config::language::is_identifier;
use crate::eval::{Operator, Value};
use crate::hcl::write::escape_quoted;

/// The most that a sentence names.
const MOST_NAMED: usize = 6;
/// With the hash and a time, a slug fits the 63 characters that clouds allow for the name of a snapshot.
const MOST_IN_SLUG: usize = 30;

/// For a plan's sentences, where all between backticks is the user's and all else is ours.
pub fn code(text: &str) -> String {
    let mut quoted = String::from(if text.is_empty() { "` " } else { "`" });
    for character in text.chars() {
        match character == '`' || character.is_control() {
            true => quoted.extend(character.escape_unicode()),
            false => quoted.push(character),
        }
    }
    quoted + "`"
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

/// Lower-case letters, digits and dashes, for the name of a file or a snapshot. A hash keeps two addresses apart.
pub fn slug(address: &str) -> String {
    let words = address.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let words = Vec::from_iter(words).join("-").to_lowercase();
    let end = words.get(words.len().saturating_sub(MOST_IN_SLUG)..).unwrap_or_default().trim_matches('-');
    format!("{end}-{:.6}", hex::encode(Md5::digest(address)))
}

/// As HCL. What is not known is written as the expression that gives it.
pub fn literal(value: &Value) -> String {
    let all = |values: &[Value]| Vec::from_iter(values.iter().map(literal)).join(", ");
    match value.identity() {
        Value::Unknown => "(not known)".to_owned(),
        Value::Null => "null".to_owned(),
        Value::Text(text) => quoted(text),
        Value::Sequence(_, items) => format!("[{}]", all(&items.content)),
        Value::Mapping(_, entries) => {
            let members = entries.content.iter().map(|(key, value)| format!("{} = {}", quoted(key), literal(value)));
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
        Value::Pending(term) => match (&term.content.operator, term.content.operands.as_slice()) {
            (Operator::Name(address), _) => address.to_string(),
            (Operator::Step, [whole, Value::Text(name)]) if is_identifier(name) => format!("{}.{name}", literal(whole)),
            (Operator::Step, [whole, key]) => format!("{}[{}]", literal(whole), literal(key)),
            (Operator::Call(name), operands) => format!("{name}({})", all(operands)),
            (_, pieces) => {
                let piece = |it: &Value| {
                    it.to_text().map_or_else(|_| format!("${{{}}}", literal(it)), |it| escape_quoted(&it).to_string())
                };
                format!("\"{}\"", String::from_iter(pieces.iter().map(piece)))
            }
        },
        scalar => scalar.to_text().map(|text| text.to_string()).unwrap_or_default(),
    }
}

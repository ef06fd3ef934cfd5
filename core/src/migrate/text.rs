//! Quotes the user's text for each place where it is written: a sentence, a shell command, HCL or a file name.

use md5::{Digest, Md5};

use crate::config::language::is_identifier;
use crate::eval::{Operator, Value};
use crate::hcl::write::escape_quoted;

/// A sentence lists at most this many names.
const MAX_LISTED: usize = 6;
/// Together with its hash and a timestamp, a slug must fit the 63 characters that clouds allow in a snapshot's name.
const MAX_SLUG_LENGTH: usize = 30;

/// Puts the user's text between backticks, for a sentence of the plan. It escapes whatever could end the quotation.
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

/// Lists names for a sentence. Of a long list, it gives the first few and the number of the others.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let named = Vec::from_iter(names.by_ref().take(MAX_LISTED).map(|name| code(name.as_ref()))).join(", ");
    match names.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// A sentence about a list of names. `None` if the list is empty.
pub fn sentence_about<T: AsRef<str>>(
    names: impl IntoIterator<Item = T>,
    wording: impl Fn(String) -> String,
) -> Option<String> {
    Some(listed(names)).filter(|names| !names.is_empty()).map(wording)
}

/// Quotes text as one word of a POSIX shell.
pub fn shell(word: &str) -> String {
    // Quoting fails only for a NUL character.
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}

/// Quotes text as an HCL string.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", escape_quoted(text))
}

/// Turns an address into lower-case letters, digits and dashes, for the name of a file or a snapshot. A hash keeps the
/// slugs of two addresses different.
pub fn slug(address: &str) -> String {
    let words = Vec::from_iter(alphanumeric_words(address)).join("-").to_lowercase();
    let end = String::from_iter(words.chars().skip(words.len().saturating_sub(MAX_SLUG_LENGTH)));
    format!("{}-{:.6}", end.trim_matches('-'), hex::encode(Md5::digest(address)))
}

pub fn alphanumeric_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// Writes a value as HCL. A part that only an apply can know is written as the expression that computes it.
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
                let piece = |piece: &Value| match piece.to_text() {
                    Ok(text) => escape_quoted(&text).to_string(),
                    Err(_) => format!("${{{}}}", literal(piece)),
                };
                format!("\"{}\"", String::from_iter(pieces.iter().map(piece)))
            }
        },
        scalar => scalar.to_text().map(|text| text.to_string()).unwrap_or_default(),
    }
}

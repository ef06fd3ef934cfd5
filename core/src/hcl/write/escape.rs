//! Spells strings and comments.

use std::fmt::Write as _;

use crate::source::CommentLine;

/// Whether the text has the `${` or `%{` that starts an interpolation or a directive.
pub fn has_sequence_start(text: &str) -> bool {
    text.contains('{') && (text.contains("${") || text.contains("%{"))
}

/// Keeps text from being read as an interpolation or directive.
pub fn escape_template(text: &str) -> String {
    if has_sequence_start(text) { text.replace("${", "$${").replace("%{", "%%{") } else { text.to_owned() }
}

/// The text as it stands between double quotes.
pub fn escape_quoted(text: &str) -> String {
    let text = escape_template(text);
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')) {
        return text;
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => escaped.extend(character.escape_default()),
            _ if character.is_control() => drop(write!(escaped, "\\u{:04X}", u32::from(character))),
            _ => escaped.push(character),
        }
    }
    escaped
}

pub fn comment_line(line: &CommentLine) -> String {
    if let CommentLine::Text(text) = line { comment(text) } else { String::new() }
}

pub fn comment(text: &str) -> String {
    format!("# {}", text.replace(|character: char| character.is_control(), " ")).trim_end().to_owned()
}

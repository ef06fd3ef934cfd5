//! Characters as JavaScript source spells them.

use crate::codegen::print::visibility::shows_after;

/// In double quotes, unless single ones need fewer escapes.
pub fn string_literal(text: &str) -> String {
    let count = |quote| text.bytes().filter(|&byte| byte == quote).count();
    let quote = if count(b'"') > count(b'\'') { '\'' } else { '"' };
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push(quote);
    for character in text.chars() {
        if character == quote || character == '\\' {
            literal.push('\\');
        }
        push_visible(&mut literal, character);
    }
    literal.push(quote);
    literal
}

/// The source for a whole run of text between a template's backticks and interpolations.
pub fn template_run(text: &str, keeps_line_breaks: bool) -> String {
    let mut source = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\n' if keeps_line_breaks => source.push('\n'),
            '`' | '\\' => source.extend(['\\', character]),
            '$' if characters.peek() == Some(&'{') => source.push_str("\\$"),
            _ => push_visible(&mut source, character),
        }
    }
    source
}

/// Appends the character, or its escape if it would end the line or a reader could not see it.
pub fn push_visible(source: &mut String, character: char) {
    let code = u32::from(character);
    match character {
        ' '..='~' => source.push(character),
        '\n' => source.push_str("\\n"),
        '\r' => source.push_str("\\r"),
        '\t' => source.push_str("\\t"),
        _ if shows_after(source, character) => source.push(character),
        '\0'..='\u{ffff}' => source.push_str(&format!("\\u{code:04x}")),
        _ => source.push_str(&format!("\\u{{{code:x}}}")),
    }
}

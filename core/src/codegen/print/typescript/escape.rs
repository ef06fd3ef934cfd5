//! Escapes characters for JavaScript source.

use crate::codegen::print::characters::{self, plainly_quoted, preferred_quote};

pub fn string_literal(text: &str) -> String {
    if let Some(literal) = plainly_quoted(text) {
        return literal;
    }
    let quote = preferred_quote([text]);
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
    characters::push_visible(source, character, |code| match code {
        ..=0xffff => format!("\\u{code:04x}"),
        _ => format!("\\u{{{code:x}}}"),
    });
}

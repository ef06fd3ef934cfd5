//! Escapes characters for Python source.

use crate::codegen::print::characters;

/// How a string literal is delimited.
#[derive(Clone, Copy)]
pub struct Quoting {
    pub quote: char,
    pub is_triple: bool,
    pub has_fields: bool,
}

/// A literal on one line.
pub fn string_literal(text: &str, quote: char) -> String {
    format!("{quote}{}{quote}", Quoting { quote, is_triple: false, has_fields: false }.escape(text, true))
}

impl Quoting {
    pub fn opening(self) -> String {
        format!("{}{}", if self.has_fields { "f" } else { "" }, self.closing())
    }

    pub fn closing(self) -> String {
        self.quote.to_string().repeat(if self.is_triple { 3 } else { 1 })
    }

    /// The source for a whole run of text between the quotes and fields of a literal.
    pub fn escape(self, run: &str, is_last: bool) -> String {
        let mut source = String::with_capacity(run.len());
        let mut bare_quotes = 0;
        let mut characters = run.chars();
        while let Some(character) = characters.next() {
            let rest = characters.as_str();
            let may_stay_bare = self.is_triple && bare_quotes < 2 && !(is_last && rest.is_empty());
            bare_quotes = if character == self.quote && may_stay_bare { bare_quotes + 1 } else { 0 };
            match character {
                _ if bare_quotes > 0 => source.push(character),
                _ if character == self.quote || character == '\\' => source.extend(['\\', character]),
                '{' | '}' if self.has_fields => source.extend([character, character]),
                '\n' if self.is_triple => source.push('\n'),
                // Editors strip spaces that end a line, and mypy obeys such a line even in a string.
                ' ' if self.is_triple && rest.starts_with('\n') => source.push_str("\\x20"),
                '#' if self.is_triple && rest.starts_with(" mypy:") => source.push_str("\\x23"),
                _ => push_visible(&mut source, character),
            }
        }
        source
    }
}

/// Appends the character, or its escape if it would end the line or a reader could not see it.
pub fn push_visible(source: &mut String, character: char) {
    characters::push_visible(source, character, |code| match code {
        ..=0xff => format!("\\x{code:02x}"),
        0x100..=0xffff => format!("\\u{code:04x}"),
        _ => format!("\\U{code:08x}"),
    });
}

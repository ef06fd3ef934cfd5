//! Characters as Python source spells them.

use crate::codegen::print::visibility::shows_after;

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

/// The double quote, unless the single one needs fewer escapes.
pub fn preferred_quote<'a>(runs: impl IntoIterator<Item = &'a str>) -> char {
    let weight = |byte| isize::from(byte == b'"') - isize::from(byte == b'\'');
    if runs.into_iter().flat_map(str::bytes).map(weight).sum::<isize>() > 0 { '\'' } else { '"' }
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
    let code = u32::from(character);
    match character {
        '\n' => source.push_str("\\n"),
        '\r' => source.push_str("\\r"),
        '\t' => source.push_str("\\t"),
        _ if shows_after(source, character) => source.push(character),
        '\0'..='\u{ff}' => source.push_str(&format!("\\x{code:02x}")),
        '\u{100}'..='\u{ffff}' => source.push_str(&format!("\\u{code:04x}")),
        _ => source.push_str(&format!("\\U{code:08x}")),
    }
}

//! Chooses quotes for a string, and says which characters need an escape because a reader could not see them.

/// The double quote, unless the single quote needs fewer escapes.
pub fn preferred_quote<'a>(runs: impl IntoIterator<Item = &'a str>) -> char {
    let weight = |byte| isize::from(byte == b'"') - isize::from(byte == b'\'');
    if runs.into_iter().flat_map(str::bytes).map(weight).sum::<isize>() > 0 { '\'' } else { '"' }
}

/// The text in double quotes, if it needs no escape in any language. That is so for most strings.
pub fn plainly_quoted(text: &str) -> Option<String> {
    let is_plain = |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'$');
    text.bytes().all(is_plain).then(|| ["\"", text, "\""].concat())
}

/// Appends the character, or an escape if it would end the line or a reader could not see it.
/// `numeric_escape` gives the language's escape for a code point.
pub fn push_visible(source: &mut String, character: char, numeric_escape: fn(u32) -> String) {
    match character {
        '\n' => source.push_str("\\n"),
        '\r' => source.push_str("\\r"),
        '\t' => source.push_str("\\t"),
        _ if shows_after(source, character) => source.push(character),
        _ => source.push_str(&numeric_escape(u32::from(character))),
    }
}

/// Whether the character shows when it follows `source`, so that it needs no escape.
pub fn shows_after(source: &str, character: char) -> bool {
    match character {
        ' '..='~' => true,
        // After a symbol, these choose between its text and emoji forms.
        '\u{fe0e}' | '\u{fe0f}' => source.ends_with(|previous: char| !previous.is_ascii() && !is_invisible(previous)),
        _ => !is_invisible(character),
    }
}

/// Whether the character is a space or joiner that is a part of ordinary prose in many languages. None ends a line.
pub fn belongs_in_prose(character: char) -> bool {
    matches!(character, '\u{a0}' | '\u{200c}' | '\u{200d}' | '\u{202f}' | '\u{3000}')
}

/// Whether the character is among the controls, white space, Unicode's default-ignorable characters, and noncharacters.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || character.is_whitespace()
        || matches!(
            character,
            '\u{ad}'
                | '\u{34f}'
                | '\u{61c}'
                | '\u{115f}'..='\u{1160}'
                | '\u{17b4}'..='\u{17b5}'
                | '\u{180b}'..='\u{180f}'
                | '\u{200b}'..='\u{200f}'
                | '\u{202a}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}'
                | '\u{3164}'
                | '\u{fdd0}'..='\u{fdef}'
                | '\u{fe00}'..='\u{fe0f}'
                | '\u{feff}'
                | '\u{ffa0}'
                | '\u{fff0}'..='\u{fffb}'
                // TypeScript's compiler takes a replacement character as a sign of a binary file.
                | '\u{fffd}'..='\u{ffff}'
                | '\u{1bca0}'..='\u{1bca3}'
                | '\u{1d173}'..='\u{1d17a}'
                | '\u{e0000}'..='\u{e0fff}'
        )
}

//! Which characters a reader of source code can see.

/// Whether the character shows when it follows `source`, so that it needs no escape.
pub fn shows_after(source: &str, character: char) -> bool {
    match character {
        ' '..='~' => true,
        // After a symbol, these choose between its text and emoji forms.
        '\u{fe0e}' | '\u{fe0f}' => source.ends_with(|previous: char| !previous.is_ascii() && !is_invisible(previous)),
        _ => !is_invisible(character),
    }
}

/// Spaces and joiners that are part of ordinary prose in many languages, and cannot end a line.
pub fn belongs_in_prose(character: char) -> bool {
    matches!(character, '\u{a0}' | '\u{200c}' | '\u{200d}' | '\u{202f}' | '\u{3000}')
}

/// Controls, white space, Unicode's default-ignorable characters, and noncharacters.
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

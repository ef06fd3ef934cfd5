//! Characters as JavaScript source spells them.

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
        // After a symbol, these choose between its text and emoji forms, which does show.
        '\u{fe0e}' | '\u{fe0f}'
            if source.ends_with(|previous: char| !previous.is_ascii() && !is_invisible(previous)) =>
        {
            source.push(character);
        }
        _ if !is_invisible(character) => source.push(character),
        '\0'..='\u{ffff}' => source.push_str(&format!("\\u{code:04x}")),
        _ => source.push_str(&format!("\\u{{{code:x}}}")),
    }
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
                // The compiler takes a replacement character as a sign of a binary file.
                | '\u{fffd}'..='\u{ffff}'
                | '\u{1bca0}'..='\u{1bca3}'
                | '\u{1d173}'..='\u{1d17a}'
                | '\u{e0000}'..='\u{e0fff}'
        )
}

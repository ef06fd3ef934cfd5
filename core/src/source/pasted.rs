//! Stray text that gets into a file of any language when it is pasted or merged.

use super::{Code, Diagnostic};

/// Empties the lines of a Markdown fence around the whole text. Everything else keeps its line and column.
pub fn without_fence(mut text: String) -> String {
    let start = text.len() - text.trim_start().len();
    let Some(opening) = text.trim_start().lines().next() else { return text };
    let sign = match opening.as_bytes() {
        [b'`', b'`', b'`', ..] => '`',
        [b'~', b'~', b'~', ..] => '~',
        _ => return text,
    };
    text.replace_range(start..start + opening.len(), "");
    if let Some((inside, closing)) = text.trim_end().rsplit_once('\n')
        && closing.trim().len() >= 3
        && closing.trim().chars().all(|character| character == sign)
    {
        text.truncate(inside.len() + 1);
    }
    text
}

/// Replaces a parser's syntax error in `text` with its real cause, if that is a merge conflict or a stray character.
pub fn explain_syntax_error(error: Diagnostic, text: &str) -> Diagnostic {
    let Some((before, rest)) = error.span.and_then(|span| text.split_at_checked(span.range().start)) else {
        return error;
    };
    let line_start = before.rfind('\n').map_or(0, |offset| offset + 1);
    let is_conflict = text.get(line_start..).is_some_and(|line| line.starts_with("<<<<<<< "));
    let (code, message, remedy) = match rest.chars().next() {
        _ if is_conflict => (Code::MergeConflict, "This is a merge conflict.".to_owned(), "Resolve it first."),
        Some('‘' | '’' | '“' | '”') => {
            (Code::InvalidCharacter, "This is a curly quote.".to_owned(), "Replace it with a straight quote.")
        }
        Some(character) if is_invisible(character) => (
            Code::InvalidCharacter,
            format!("There is an invisible character U+{:04X} here.", u32::from(character)),
            "Delete it, or replace it with a plain space.",
        ),
        _ => return error,
    };
    Diagnostic { code, message, remedy: remedy.to_owned(), ..error }
}

fn is_invisible(character: char) -> bool {
    !character.is_ascii() && character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

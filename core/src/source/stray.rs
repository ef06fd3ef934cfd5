//! What gets into a file when it is pasted or merged, in any language.

use super::{Code, Diagnostic};

/// Empties the lines of a Markdown fence around the whole text, so that all else keeps its line and column.
pub fn without_fence(mut text: String) -> String {
    let start = text.len() - text.trim_start().len();
    let opening = text.trim_start().lines().next().unwrap_or_default();
    let Some(sign) = ['`', '~'].into_iter().find(|sign| opening.starts_with(&sign.to_string().repeat(3))) else {
        return text;
    };
    text.replace_range(start..start + opening.len(), "");
    if let Some((inside, closing)) = text.trim_end().rsplit_once('\n')
        && closing.trim().len() >= 3
        && closing.trim().chars().all(|letter| letter == sign)
    {
        text.truncate(inside.len() + 1);
    }
    text
}

/// Names the cause of a syntax error in `text`, if it is one that the parser's own words would hide.
pub fn with_cause(error: Diagnostic, text: &str) -> Diagnostic {
    let Some((before, rest)) = error.span.and_then(|span| text.split_at_checked(span.range().start)) else {
        return error;
    };
    let line = text.get(before.rfind('\n').map_or(0, |at| at + 1)..).unwrap_or_default();
    let (code, message, remedy) = match rest.chars().next().unwrap_or_default() {
        _ if line.starts_with("<<<<<<< ") => {
            (Code::MergeConflict, "This is a merge conflict.".to_owned(), "Resolve it first.")
        }
        '‘' | '’' | '“' | '”' => {
            (Code::InvalidCharacter, "This quote is a curly one.".to_owned(), "Type a straight quote in its place.")
        }
        letter if !letter.is_ascii() && (letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}')) => (
            Code::InvalidCharacter,
            format!("The invisible character U+{:04X} is here.", u32::from(letter)),
            "Delete it, or type a plain space in its place.",
        ),
        _ => return error,
    };
    Diagnostic { code, message, remedy: remedy.to_owned(), ..error }
}

//! The parsers recurse without a limit, so text that would make too deep a tree is refused before they see it.

use super::error::ParseError;
use crate::source::limits;

/// The depth that a bracket adds. An operator or a keyword adds one.
const BRACKET: usize = 8;

/// `comment` is the language's mark for a line comment.
pub fn check(text: &str, comment: &str) -> Result<(), ParseError> {
    too_deep_at(text, comment).map_or(Ok(()), |offset| Err(ParseError::TooDeep { offset }))
}

/// Runs `work` on a stack that is large enough for the tree of any text that passes [`check`].
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(if cfg!(target_family = "wasm") { 4 << 20 } else { 64 << 20 }, work)
}

/// The offset at which the text becomes too deep. This overestimates: it counts every operator since the last separator
/// as one level.
fn too_deep_at(text: &str, comment: &str) -> Option<usize> {
    let (mut outer, mut depth) = (Vec::new(), 0_usize);
    let (mut rest, mut continues) = (text, false);
    let last_comment_end = text.rfind("*/");
    while let Some(character) = rest.chars().next() {
        let base = outer.last().map_or(0, |depth| depth + BRACKET);
        let mut length = character.len_utf8();
        match character {
            '#' | '/' if rest.starts_with(comment) => length = rest.find('\n').unwrap_or(rest.len()),
            '/' if comment == "//"
                && rest.starts_with("/*")
                && last_comment_end.is_some_and(|end| end > text.len() - rest.len()) =>
            {
                length = rest.find("*/").map_or(length, |end| end + 2);
            }
            '"' | '\'' => (length, continues) = (quoted_length(rest, character), false),
            '(' | '[' | '{' => {
                outer.push(depth + 1);
                depth += 1 + BRACKET;
            }
            ')' | ']' | '}' => (depth, continues) = (outer.pop().unwrap_or_default(), false),
            ',' => depth = base,
            ';' if !is_continued(rest.trim_start_matches(';'), false) => depth = base,
            '\n' if !continues && !is_continued(rest, comment == "//" || !outer.is_empty()) => depth = base,
            _ if character.is_whitespace() => length = rest.len() - rest.trim_start_matches([character, ' ']).len(),
            _ if character.is_alphanumeric() => {
                length =
                    rest.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(rest.len());
                continues = rest.get(..length).is_some_and(|word| KEYWORDS.contains(&word));
                depth += usize::from(continues);
            }
            _ => (depth, continues) = (depth + 1, true),
        }
        if depth > limits::CODE_NESTING {
            return Some(text.len() - rest.len());
        }
        if character == '\n' {
            length = rest.len() - rest.trim_start().len();
        }
        rest = rest.get(length..)?;
    }
    None
}

/// Whether what comes next belongs to the statement before. In Python, an operator does so only inside brackets.
fn is_continued(rest: &str, takes_operators: bool) -> bool {
    let next = rest.trim_start();
    let word =
        next.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap_or_default();
    let is_operator = next
        .starts_with(['.', '?', '+', '-', '*', '/', '%', '<', '>', '^', '|', '&', '=', '!', '(', '[', '`'])
        && !next.starts_with("//")
        && !next.starts_with("/*");
    word == "else" || takes_operators && (is_operator || matches!(word, "and" | "or" | "in" | "as" | "instanceof"))
}

const KEYWORDS: [&str; 16] = [
    "and",
    "as",
    "await",
    "delete",
    "do",
    "else",
    "if",
    "in",
    "instanceof",
    "keyof",
    "lambda",
    "new",
    "not",
    "or",
    "typeof",
    "void",
];

/// A quote that is not closed on its line has the length 1, because it may be in a regular expression or a template.
fn quoted_length(text: &str, quote: char) -> usize {
    let triple = if quote == '"' { "\"\"\"" } else { "'''" };
    if let Some(end) = text.strip_prefix(triple).and_then(|inside| inside.find(triple)) {
        return end + 2 * triple.len();
    }
    let mut characters = text.char_indices().skip(1);
    while let Some((offset, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' => break,
            _ if character == quote => return offset + 1,
            _ => {}
        }
    }
    1
}

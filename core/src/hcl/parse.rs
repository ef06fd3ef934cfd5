//! Runs `hcl-edit` on masked code, and turns its errors into ones that a person can act on.

use std::borrow::Cow;

use hcl_edit::parser::Error;

use super::error::SyntaxError;
use crate::source::{Code, limits};

/// `start` is the offset of `masked` in `text`.
pub fn parse<T>(
    text: &str,
    start: usize,
    masked: &[u8],
    parser: fn(&str) -> Result<T, Error>,
) -> Result<T, SyntaxError> {
    let mut masked = str::from_utf8(masked).map_or_else(|_| String::from_utf8_lossy(masked), Cow::Borrowed);
    let mut repeated = 0;
    loop {
        let error = match parser(&masked) {
            Ok(parsed) => return Ok(parsed),
            Err(error) => error,
        };
        let offset = error.location().offset();
        repeated += 1;
        if !error.message().contains("redefined object key")
            || repeated > limits::REPEATED_KEYS
            || disguise_key(masked.to_mut(), offset).is_none()
        {
            return Err(explain(&error, text, start + offset));
        }
    }
}

/// Terraform lets an object repeat a key, and the parser does not. So this changes a character of the repeated key,
/// which does no harm because keys are read from the source.
fn disguise_key(masked: &mut String, offset: usize) -> Option<()> {
    let (index, character) = masked.get(offset..)?.char_indices().find(|(_, character)| *character != '"')?;
    let other = match character {
        'z' => 'A',
        'Z' | '_' => 'a',
        '9' => '0',
        _ if character.is_ascii_alphanumeric() => char::from_u32(u32::from(character) + 1)?,
        _ if index == 1 && character.is_ascii() => 'a',
        _ => return None,
    };
    masked.replace_range(offset + index..=offset + index, other.encode_utf8(&mut [0; 4]));
    Some(())
}

fn explain(error: &Error, text: &str, offset: usize) -> SyntaxError {
    let (before, rest) = text.split_at(text.floor_char_boundary(offset));
    // The end of the text counts as the end of a line.
    let (offset, found) = (before.len(), rest.chars().next().unwrap_or('\n'));
    let message = error.message();
    let is_assigned =
        |quoted: &str| quoted.splitn(3, '"').nth(2).is_some_and(|after| after.trim_start().starts_with('='));
    // The parser's errors have no codes, so only their text tells them apart.
    let mentions = |words: &str| message.contains(words);
    let (code, message, remedy) = match found {
        '`' if rest.starts_with("```") => (
            Code::MarkdownFence,
            "This is a Markdown fence.".to_owned(),
            "Paste one block of code, without the text around it.",
        ),
        '\'' | '‘' | '’' | '“' | '”' | '`' => (
            Code::InvalidCharacter,
            "HCL does not have this kind of quote.".to_owned(),
            "Put strings in straight double quotes.",
        ),
        '"' if before.trim_end_matches([' ', '\t']).ends_with(['\n', '{'])
            && is_assigned(rest)
            && mentions("block body") =>
        {
            (
                Code::LegacySyntax,
                "A name in quotes is Terraform 0.11 syntax.".to_owned(),
                "Remove the quotes or, if this is a map, put an equals sign before its \"{\".",
            )
        }
        ',' if mentions("expected newline") => (
            Code::LegacySyntax,
            "A comma after an argument is Terraform 0.11 syntax.".to_owned(),
            "Remove it, and give each argument a line.",
        ),
        'x' | 'X' if before.ends_with('0') => (
            Code::LegacySyntax,
            "A hexadecimal number is Terraform 0.11 syntax.".to_owned(),
            "Write it in decimal, or use parseint.",
        ),
        ';' => (Code::HclSyntax, "HCL has no semicolons.".to_owned(), "Put each argument on a line of its own."),
        _ if !found.is_ascii() && !found.is_alphanumeric() || found.is_control() && !found.is_whitespace() => (
            Code::InvalidCharacter,
            format!("The character U+{:04X} is not valid here.", u32::from(found)),
            "Delete it, or type it again as plain text.",
        ),
        _ if mentions("at most") => {
            return SyntaxError::new(
                Code::ExpressionTooComplex,
                offset..offset + 1,
                format!("This is too large: HCL allows {}.", after_expected(message)),
                "Move a part into a local value.",
            );
        }
        _ if mentions("redefined attribute") => {
            (Code::DuplicateArgument, "This argument is set twice.".to_owned(), "Remove one of them.")
        }
        _ if mentions("redefined object key") => {
            (Code::DuplicateKey, "This key is repeated.".to_owned(), "Remove the earlier one, which has no effect.")
        }
        _ if mentions("invalid expression") => (
            Code::HclSyntax,
            "A value is missing here.".to_owned(),
            "Write one, such as a string, a number or a reference. To continue a value on the next line, put it in parentheses.",
        ),
        _ if mentions("invalid structure") => (
            Code::HclSyntax,
            "This is neither an argument nor a block.".to_owned(),
            "Write \"name = value\" or \"name {\".",
        ),
        _ if mentions("object value assignment") => {
            (Code::HclSyntax, "This key has no value.".to_owned(), "Write \"key = value\".")
        }
        _ if mentions("object item") => (
            Code::HclSyntax,
            "This entry does not end where it should.".to_owned(),
            "Put a comma or a line break between entries.",
        ),
        _ if mentions("traversal operator") => {
            (Code::HclSyntax, "A name is missing after the dot.".to_owned(), "Write the name of an attribute.")
        }
        _ if mentions("block body") => (
            Code::HclSyntax,
            "This line is not a valid argument or block.".to_owned(),
            "Write \"name = value\" or \"name {\", one to a line.",
        ),
        _ if mentions("expected newline") => (
            Code::HclSyntax,
            "There is more on this line than one argument or block.".to_owned(),
            "Start a new line here, or add the missing operator or quotes.",
        ),
        _ if mentions("`]`") || mentions("`)`") => (
            Code::HclSyntax,
            "A comma or a closing bracket is missing before this.".to_owned(),
            "Add the missing comma, or close the bracket.",
        ),
        _ if mentions("`:`") => (
            Code::HclSyntax,
            "A colon is missing here.".to_owned(),
            "A conditional is \"test ? a : b\", and a loop starts \"for x in list :\".",
        ),
        _ if rest.split_once('\n').is_some_and(|(_, next)| next.trim_start().starts_with('{')) => {
            (Code::HclSyntax, "The \"{\" is not on this line.".to_owned(), "Move it up to the end of this line.")
        }
        '\n' | '\r' if mentions("`{`") => (
            Code::HclSyntax,
            "This is neither an argument nor a block.".to_owned(),
            "Write \"name = value\", or put a block's \"{\" on this line.",
        ),
        _ if mentions("; expected") => (
            Code::HclSyntax,
            format!("Expected {} here.", after_expected(message).replace('`', "\"")),
            "Add it, or remove what stands in its place.",
        ),
        _ => (
            Code::HclSyntax,
            "This is not valid HCL.".to_owned(),
            "Look for a missing value, operator, equals sign or bracket here or just before.",
        ),
    };
    SyntaxError::new(code, offset..offset + found.len_utf8(), message, remedy)
}

fn after_expected(message: &str) -> &str {
    message.split_once("expected ").map_or(message, |(_, expected)| expected)
}

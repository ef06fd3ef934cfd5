//! How a literal key of an object is written.

use std::borrow::Cow;

use super::escape::string_literal;

#[derive(PartialEq, Eq)]
pub enum KeyForm {
    Bare,
    Quoted,
    Computed,
}

impl KeyForm {
    pub fn write(self, key: Cow<'_, str>) -> Cow<'_, str> {
        match self {
            Self::Bare => key,
            Self::Quoted => string_literal(&key).into(),
            Self::Computed => format!("[{}]", string_literal(&key)).into(),
        }
    }
}

/// Prettier takes the quotes off any key that is an identifier. Where that depends on the version of Unicode
/// that a tool knows, a computed key is right for all of them.
pub fn key_form(key: &str) -> KeyForm {
    let rules_out_identifier = |character: char| {
        (character.is_ascii() && !is_identifier_part(character)) || character.is_whitespace() || character > '\u{ffff}'
    };
    if key == "__proto__" {
        // In any other form, this key would set the object's prototype.
        KeyForm::Computed
    } else if key.chars().next().is_none_or(|first| first.is_ascii_digit()) {
        KeyForm::Quoted
    } else if key.bytes().all(|byte| byte.is_ascii_alphanumeric()) || key.chars().all(is_identifier_part) {
        KeyForm::Bare
    } else if key.contains(rules_out_identifier) {
        KeyForm::Quoted
    } else {
        KeyForm::Computed
    }
}

/// Whether the character is a digit, or a letter of a widely used script that every version of JavaScript allows in a name.
fn is_identifier_part(character: char) -> bool {
    matches!(
        character,
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '$'
            | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ȟ'
            | 'Α'..='Ρ' | 'Σ'..='ώ'
            | 'Ѐ'..='џ'
            | 'ぁ'..='ゔ' | 'ァ'..='ヺ' | 'ー'
            | '一'..='龥'
            | '가'..='힣'
    )
}

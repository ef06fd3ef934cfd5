//! How a literal key of an object is spelled.

#[derive(PartialEq, Eq)]
pub enum KeyForm {
    Bare,
    Quoted,
    Computed,
}

/// Prettier takes the quotes off any key that is an identifier. Where that depends on the version of Unicode
/// that a tool knows, a computed key is right for all of them.
pub fn key_form(key: &str) -> KeyForm {
    let rules_out_identifier =
        |c: char| (c.is_ascii() && !is_identifier_part(c)) || c.is_whitespace() || c > '\u{ffff}';
    if key == "__proto__" {
        // Spelled in any other way, it would set the object's prototype.
        KeyForm::Computed
    } else if key.chars().next().is_none_or(|first| first.is_ascii_digit()) || key.contains(rules_out_identifier) {
        KeyForm::Quoted
    } else if key.chars().all(is_identifier_part) {
        KeyForm::Bare
    } else {
        KeyForm::Computed
    }
}

/// Digits, and the letters of widely used scripts that every version of JavaScript allows in a name.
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

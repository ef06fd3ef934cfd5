//! Positions in strings. JavaScript counts UTF-16 units and Python code points; an offset is in bytes.

use std::ops::Range;

use crate::synth::machine::{Machine, Outcome, Result, Unwind};

pub fn length<'a>(m: &Machine<'a>, text: &str) -> Result<'a, usize> {
    m.spend(text.len() / if text.is_ascii() { 32 } else { 8 })?;
    let pairs = if m.is_python() || text.is_ascii() { 0 } else { text.bytes().filter(|byte| *byte >= 0xF0).count() };
    Ok(text.chars().count() + pairs)
}

/// Converts an offset to an index.
pub fn index<'a>(m: &Machine<'a>, text: &str, offset: usize) -> Result<'a, usize> {
    length(m, between(text, 0..offset))
}

/// Converts an index to an offset. An index past the end gives the end.
pub fn offset<'a>(m: &Machine<'a>, text: &str, index: usize) -> Result<'a, usize> {
    m.spend(index.min(text.len()) / 8)?;
    if text.get(..index).is_some_and(str::is_ascii) {
        return Ok(index);
    }
    let mut reached = 0;
    for (offset, character) in text.char_indices() {
        if reached == index {
            return Ok(offset);
        }
        reached += if m.is_python() { 1 } else { character.len_utf16() };
        if reached > index {
            return Err(lone_surrogate(m));
        }
    }
    Ok(text.len())
}

/// The part of a text between two indices.
pub fn part<'a>(m: &Machine<'a>, text: &'a str, indices: Range<usize>) -> Result<'a, &'a str> {
    if indices.is_empty() {
        return Ok("");
    }
    Ok(between(text, offset(m, text, indices.start)?..offset(m, text, indices.end)?))
}

/// The part of a text between two offsets. It is empty if they are out of range or inside a character.
pub fn between(text: &str, offsets: Range<usize>) -> &str {
    text.get(offsets).unwrap_or_default()
}

pub fn after(text: &str, offset: usize) -> &str {
    text.get(offset..).unwrap_or_default()
}

/// The longest prefix of a text whose characters all pass.
pub fn leading(text: &str, passes: impl Fn(char) -> bool) -> &str {
    between(text, 0..text.find(|character| !passes(character)).unwrap_or(text.len()))
}

pub fn recased<'a>(m: &Machine<'a>, text: &str, change: fn(&str) -> String) -> Outcome<'a> {
    m.spend(if text.is_ascii() { 0 } else { text.len() }).map(|()| m.text(change(text)))
}

pub fn is_space(m: &Machine<'_>, character: char) -> bool {
    match character {
        '\x1c'..='\x1f' | '\u{85}' => m.is_python(),
        '\u{feff}' => !m.is_python(),
        _ => character.is_whitespace(),
    }
}

/// Returns the character if Rust and Python agree on its class and its case. Any other character is unsupported.
pub fn classified<'a>(m: &Machine<'a>, character: char) -> Result<'a, char> {
    let is_agreed = match character {
        'ß' | 'İ' | 'ı' | 'ŉ' | 'ſ' | 'ΐ' | 'ΰ' | 'Σ' | 'ς' => false,
        '\0'..='\x7f' | 'À'..='ƿ' | 'Ά'..='ώ' | 'Ѐ'..='ҁ' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='鿯' | '가'..='힣' => {
            true
        }
        _ => !character.is_alphanumeric(),
    };
    if is_agreed {
        Ok(character)
    } else {
        Err(m.unsupported(format!("the class or the case of the character {character}")))
    }
}

pub fn lone_surrogate<'a>(m: &Machine<'a>) -> Unwind<'a> {
    m.unsupported("half of a surrogate pair")
}

//! Positions in strings. JavaScript counts UTF-16 units and Python code points; an offset is in bytes.

use std::ops::Range;

use crate::synth::machine::{Fault, Machine, Outcome, Result};

pub fn length<'a>(m: &Machine<'a>, text: &str) -> Result<'a, usize> {
    m.spend(text.len() / if text.is_ascii() { 32 } else { 8 })?;
    let pairs = if m.is_python() || text.is_ascii() { 0 } else { text.bytes().filter(|byte| *byte >= 0xF0).count() };
    Ok(text.chars().count() + pairs)
}

/// The length of what comes before an offset.
pub fn index<'a>(m: &Machine<'a>, text: &str, offset: usize) -> Result<'a, usize> {
    length(m, between(text, 0..offset))
}

/// An index past the end is the end.
pub fn offset<'a>(m: &Machine<'a>, text: &str, index: usize) -> Result<'a, usize> {
    m.spend(index.min(text.len()) / 8)?;
    if text.get(..index).is_some_and(str::is_ascii) {
        return Ok(index);
    }
    let mut reached = 0;
    for (offset, letter) in text.char_indices() {
        if reached == index {
            return Ok(offset);
        }
        reached += if m.is_python() { 1 } else { letter.len_utf16() };
        if reached > index {
            return Err(half_a_pair(m));
        }
    }
    Ok(text.len())
}

/// By indices.
pub fn part<'a>(m: &Machine<'a>, text: &'a str, indices: Range<usize>) -> Result<'a, &'a str> {
    if indices.is_empty() {
        return Ok("");
    }
    Ok(between(text, offset(m, text, indices.start)?..offset(m, text, indices.end)?))
}

/// By offsets.
pub fn between(text: &str, offsets: Range<usize>) -> &str {
    text.get(offsets).unwrap_or_default()
}

pub fn after(text: &str, offset: usize) -> &str {
    text.get(offset..).unwrap_or_default()
}

/// The start of a text, as far as its letters pass.
pub fn leading(text: &str, passes: impl Fn(char) -> bool) -> &str {
    between(text, 0..text.find(|letter| !passes(letter)).unwrap_or(text.len()))
}

pub fn recased<'a>(m: &Machine<'a>, text: &str, change: fn(&str) -> String) -> Outcome<'a> {
    m.spend(if text.is_ascii() { 0 } else { text.len() }).map(|()| m.text(change(text)))
}

pub fn is_space(m: &Machine<'_>, letter: char) -> bool {
    match letter {
        '\x1c'..='\x1f' | '\u{85}' => m.is_python(),
        '\u{feff}' => !m.is_python(),
        _ => letter.is_whitespace(),
    }
}

/// The letter, if Rust and Python agree on whether it is alphabetic, a digit or a symbol, and on its case.
pub fn classified<'a>(m: &Machine<'a>, letter: char) -> Result<'a, char> {
    let is_agreed = match letter {
        'ß' | 'İ' | 'ı' | 'ŉ' | 'ſ' | 'ΐ' | 'ΰ' | 'Σ' | 'ς' => false,
        '\0'..='\x7f' | 'À'..='ƿ' | 'Ά'..='ώ' | 'Ѐ'..='ҁ' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='鿯' | '가'..='힣' => {
            true
        }
        _ => !letter.is_alphanumeric(),
    };
    if is_agreed { Ok(letter) } else { Err(m.unsupported(format!("the class or the case of the letter {letter}"))) }
}

pub fn half_a_pair<'a>(m: &Machine<'a>) -> Fault<'a> {
    m.unsupported("half of a surrogate pair")
}

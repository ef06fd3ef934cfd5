//! Helpers for defining built-in classes and functions.

use crate::synth::machine::{Builtin, Class, Found, Lookup, Machine, Native, Value};

/// The base of the classes that have only some of the real one's members.
pub const PARTIAL: &str = "a built-in object";

/// A class for which reading a member that `builtin` lacks is an error, instead of giving `undefined`.
pub fn partial_class<'a>(m: &Machine<'a>, name: &'a str, builtin: Builtin<'a>) -> &'a Class<'a> {
    m.class(name, Some(m.class(PARTIAL, None, Builtin::default())), builtin)
}

pub fn with_members(member: Lookup<'_>) -> Builtin<'_> {
    Builtin { member: Some(member), ..Builtin::default() }
}

pub fn made_by(make: Native<'_>) -> Builtin<'_> {
    Builtin { make: Some(make), ..Builtin::default() }
}

/// Binds the native function that a lookup by name has found.
pub fn bound<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str, run: Option<Native<'a>>) -> Found<'a> {
    Ok(run.map(|run| m.native(name, this, run)))
}

/// Whether a list of words, with white space between them, has this one.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|other| other == word)
}

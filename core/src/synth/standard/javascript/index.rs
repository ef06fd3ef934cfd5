//! The results of `indexOf` and similar searches.

use crate::synth::machine::{Machine, Outcome, Value};
use crate::synth::standard::characters;

/// The index, or -1 if there is none.
pub fn index_or_none<'a>(index: Option<usize>) -> Value<'a> {
    index.map_or(Value::Integer(-1), Value::from)
}

pub fn index_of<'a>(m: &Machine<'a>, text: &str, offset: Option<usize>) -> Outcome<'a> {
    offset.map(|offset| characters::index(m, text, offset)).transpose().map(index_or_none)
}

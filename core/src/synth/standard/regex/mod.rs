//! Regular expressions of both languages.
//!
//! Programs use lookahead, lookbehind and backreferences, so this engine backtracks as theirs do. Unlike the engines in
//! other crates, it counts each step towards the machine's limit.

mod parse;
mod pattern;
mod search;

pub use pattern::{Anchoring, Match, Regex};

use super::characters::{self, after};
use crate::synth::machine::{Machine, Result};
use pattern::Flags;

impl Regex {
    /// `flags` has the letters that the language has for them.
    pub fn new<'a>(m: &Machine<'a>, pattern: &str, flags: &str) -> Result<'a, Self> {
        let inline = pattern.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
        let inline = inline.filter(|(characters, _)| {
            m.is_python() && characters.chars().all(|character| "aimsux".contains(character))
        });
        let (more_flags, pattern) = inline.unwrap_or(("", pattern));
        let has = |character| flags.contains(character) || more_flags.contains(character);
        let flags = Flags {
            ignores_case: has('i'),
            is_multiline: has('m'),
            dot_takes_all: has('s'),
            is_verbose: has('x'),
            is_unicode: if m.is_python() { !has('a') } else { has('u') },
        };
        parse::parse(m, pattern, flags)
    }

    pub fn find<'a>(
        &self,
        m: &Machine<'a>,
        text: &'a str,
        from: usize,
        anchoring: Anchoring,
    ) -> Result<'a, Option<Match<'a>>> {
        search::find(m, self, text, from, anchoring)
    }

    pub fn find_all<'a>(&self, m: &Machine<'a>, text: &'a str, most: usize) -> Result<'a, Vec<Match<'a>>> {
        let (mut matches, mut from, mut anchoring) = (Vec::new(), 0, Anchoring::Anywhere);
        while matches.len() < most
            && let Some(found) = self.find(m, text, from, anchoring)?
        {
            let span = found.span();
            m.heap.count(size_of::<Match>() + size_of_val(found.spans.as_slice()));
            matches.push(found);
            (from, anchoring) = (span.end, if span.is_empty() { Anchoring::Onward } else { Anchoring::Anywhere });
            // After an empty match Python tries for a longer one in the same place, where JavaScript moves on.
            if span.is_empty() && !m.is_python() {
                match after(text, from).chars().next() {
                    Some(character) if character.len_utf16() > 1 && !self.flags.is_unicode => {
                        return Err(characters::lone_surrogate(m));
                    }
                    Some(character) => (from, anchoring) = (from + character.len_utf8(), Anchoring::Anywhere),
                    None => break,
                }
            }
        }
        Ok(matches)
    }
}

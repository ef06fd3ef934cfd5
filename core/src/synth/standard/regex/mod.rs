//! Regular expressions of both languages.
//!
//! Programs look ahead, look behind and refer back, so this backtracks as their own engines do. Unlike those in crates,
//! it counts each step towards the machine's limit.

mod parse;
mod pattern;
mod search;

pub use pattern::{Match, Reach, Regex};

use super::letters::{self, after};
use crate::synth::machine::{Machine, Result};
use pattern::Flags;

impl Regex {
    /// `flags` has the letters that the language has for them.
    pub fn new<'a>(m: &Machine<'a>, pattern: &str, flags: &str) -> Result<'a, Self> {
        let inline = pattern.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
        let inline =
            inline.filter(|(letters, _)| m.is_python() && letters.chars().all(|letter| "aimsux".contains(letter)));
        let (more_flags, pattern) = inline.unwrap_or(("", pattern));
        let has = |letter| flags.contains(letter) || more_flags.contains(letter);
        let flags = Flags {
            ignores_case: has('i'),
            is_multiline: has('m'),
            dot_takes_all: has('s'),
            is_verbose: has('x'),
            is_unicode: if m.is_python() { !has('a') } else { has('u') },
        };
        parse::parse(m, pattern, flags)
    }

    pub fn find<'a>(&self, m: &Machine<'a>, text: &'a str, from: usize, reach: Reach) -> Result<'a, Option<Match<'a>>> {
        search::find(m, self, text, from, reach)
    }

    pub fn find_all<'a>(&self, m: &Machine<'a>, text: &'a str, most: usize) -> Result<'a, Vec<Match<'a>>> {
        let (mut matches, mut from, mut reach) = (Vec::new(), 0, Reach::Anywhere);
        while matches.len() < most
            && let Some(found) = self.find(m, text, from, reach)?
        {
            let span = found.span();
            m.heap.count(size_of::<Match>() + size_of_val(found.spans.as_slice()));
            matches.push(found);
            (from, reach) = (span.end, if span.is_empty() { Reach::Onward } else { Reach::Anywhere });
            // After an empty match Python tries for a longer one in the same place, where JavaScript moves on.
            if span.is_empty() && !m.is_python() {
                match after(text, from).chars().next() {
                    Some(letter) if letter.len_utf16() > 1 && !self.flags.is_unicode => {
                        return Err(letters::half_a_pair(m));
                    }
                    Some(letter) => (from, reach) = (from + letter.len_utf8(), Reach::Anywhere),
                    None => break,
                }
            }
        }
        Ok(matches)
    }
}

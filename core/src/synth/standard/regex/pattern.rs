//! A parsed regular expression, and a match of it.

use std::ops::Range;

use crate::synth::machine::Machine;
use crate::synth::standard::characters::between;

pub struct Regex {
    pub(super) root: Node,
    pub(super) flags: Flags,
    /// The number of groups, not counting the whole match.
    pub group_count: usize,
    pub names: Vec<(String, usize)>,
}

#[derive(Clone, Copy)]
pub struct Flags {
    pub(super) ignores_case: bool,
    pub(super) is_multiline: bool,
    pub(super) dot_takes_all: bool,
    pub(super) is_verbose: bool,
    /// In JavaScript, a surrogate pair is then one character. In Python, classes such as `\w` then go beyond ASCII.
    pub(super) is_unicode: bool,
}

pub enum Node {
    Character(Set),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Group(usize, Box<Node>),
    Repeat(Box<Repeat>),
    Anchor(Anchor),
    Look { inner: Box<Node>, is_behind: bool, is_negated: bool },
    Reference(usize),
}

pub struct Repeat {
    pub(super) inner: Node,
    pub(super) least: usize,
    pub(super) most: usize,
    pub(super) is_lazy: bool,
    /// The numbers of the groups inside the repeat.
    pub(super) groups: Range<usize>,
}

#[derive(Clone, Copy)]
pub enum Anchor {
    LineStart,
    LineEnd,
    Start,
    End,
    Boundary,
    NoBoundary,
}

pub struct Set {
    pub(super) parts: Vec<Part>,
    pub(super) is_negated: bool,
}

#[derive(Clone, Copy)]
pub enum Part {
    Range(char, char),
    /// A class such as `\d`, by the letter of its escape.
    Class(char),
}

/// Where a match may lie, from the offset that the search is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchoring {
    Anywhere,
    Start,
    Whole,
    /// Anywhere, except empty at the start.
    Onward,
}

pub struct Match<'a> {
    pub text: &'a str,
    /// The byte range of the whole match.
    pub whole: Range<usize>,
    /// The byte range of each group. The first is the whole match.
    pub spans: Vec<Option<Range<usize>>>,
}

impl<'a> Match<'a> {
    pub fn span(&self) -> Range<usize> {
        self.whole.clone()
    }

    pub fn group(&self, number: usize) -> Option<&'a str> {
        Some(between(self.text, self.spans.get(number)?.clone()?))
    }

    /// The text of each group, with the whole match first.
    pub fn groups(&self) -> impl Iterator<Item = Option<&'a str>> {
        (0..self.spans.len()).map(|number| self.group(number))
    }
}

pub fn line_breaks(m: &Machine<'_>) -> &'static [char] {
    if m.is_python() { &['\n'] } else { &['\n', '\r', '\u{2028}', '\u{2029}'] }
}

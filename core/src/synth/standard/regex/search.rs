//! Matches a pattern by backtracking. Each node gets a continuation for the rest of the pattern, and tries its own
//! alternatives until the continuation matches.

use std::cell::RefCell;
use std::ops::Range;

use super::pattern::{Anchor, Anchoring, Match, Node, Part, Regex, Repeat, Set, line_breaks};
use crate::synth::machine::{Machine, Result};
use crate::synth::standard::characters::{self, after, between};

type Spans = Vec<Option<Range<usize>>>;

/// Whether the rest of the pattern matches from an offset.
type Rest<'r, 'a> = &'r dyn Fn(usize) -> Result<'a, bool>;

pub fn find<'a>(
    m: &Machine<'a>,
    regex: &Regex,
    text: &'a str,
    from: usize,
    anchoring: Anchoring,
) -> Result<'a, Option<Match<'a>>> {
    m.spend(regex.group_count)?;
    let search = Search { m, regex, text, spans: RefCell::new(vec![None; regex.group_count + 1]) };
    let last = if matches!(anchoring, Anchoring::Start | Anchoring::Whole) { from } else { text.len() };
    for start in (from..=last).filter(|start| text.is_char_boundary(*start)) {
        let accept = |end| match anchoring {
            Anchoring::Whole => Ok(end == text.len()),
            Anchoring::Onward => Ok(end > from),
            Anchoring::Anywhere | Anchoring::Start => Ok(true),
        };
        if search.group(0, &regex.root, start, &accept)? {
            let whole = search.span(0).ok_or_else(|| m.internal("a match has no range"))?;
            return Ok(Some(Match { text, whole, spans: search.spans.take() }));
        }
    }
    Ok(None)
}

struct Search<'s, 'a> {
    m: &'s Machine<'a>,
    regex: &'s Regex,
    text: &'a str,
    spans: RefCell<Spans>,
}

impl<'a> Search<'_, 'a> {
    fn matches(&self, node: &Node, at: usize, rest: Rest<'_, 'a>) -> Result<'a, bool> {
        self.m.nested(|| match node {
            Node::Character(set) => self.step(set, at, false)?.map_or(Ok(false), rest),
            Node::Sequence(nodes) => self.sequence(nodes, at, rest),
            Node::Choice(branches) => any(branches, |branch| self.matches(branch, at, rest)),
            Node::Group(number, inner) => self.group(*number, inner, at, rest),
            Node::Repeat(repeat) => match &repeat.inner {
                Node::Character(set) => self.run(repeat, set, at, rest),
                _ => self.repeat(repeat, 0, at, rest),
            },
            Node::Anchor(anchor) => Ok(self.is_at(*anchor, at)? && rest(at)?),
            Node::Look { inner, is_behind, is_negated } => self.undoing(|| {
                let starts = (if *is_behind { at.saturating_sub(widest(inner)) } else { at }..=at).rev();
                let is_there = |start| self.matches(inner, start, &|end| Ok(!is_behind || end == at));
                Ok(any(starts.filter(|start| self.text.is_char_boundary(*start)), is_there)? != *is_negated
                    && rest(at)?)
            }),
            Node::Reference(_) if self.regex.flags.ignores_case => {
                Err(self.m.unsupported("a reference that ignores case"))
            }
            Node::Reference(number) => {
                let Some(span) = self.span(*number) else { return Ok(!self.m.is_python() && rest(at)?) };
                self.m.spend(span.len() / 32)?;
                Ok(after(self.text, at).starts_with(between(self.text, span.clone())) && rest(at + span.len())?)
            }
        })
    }

    fn sequence(&self, mut nodes: &[Node], mut at: usize, rest: Rest<'_, 'a>) -> Result<'a, bool> {
        while let [Node::Character(set), later @ ..] = nodes {
            let Some(next) = self.step(set, at, false)? else { return Ok(false) };
            (nodes, at) = (later, next);
        }
        match nodes {
            [] => rest(at),
            [first, later @ ..] => self.matches(first, at, &|next| self.sequence(later, next, rest)),
        }
    }

    fn group(&self, number: usize, inner: &Node, at: usize, rest: Rest<'_, 'a>) -> Result<'a, bool> {
        self.matches(inner, at, &|end| {
            let before = self.swap(number, Some(at..end));
            let is_match = self.m.nested(|| rest(end))?;
            if !is_match {
                self.swap(number, before);
            }
            Ok(is_match)
        })
    }

    /// A repeat of one character needs no recursion, so it can be as long as the text.
    fn run(&self, repeat: &Repeat, set: &Set, mut at: usize, rest: Rest<'_, 'a>) -> Result<'a, bool> {
        let (mut count, is_open) = (0, repeat.least <= 1 && repeat.most == usize::MAX);
        loop {
            if repeat.is_lazy && count >= repeat.least && rest(at)? {
                return Ok(true);
            }
            match if count < repeat.most { self.step(set, at, is_open)? } else { None } {
                Some(next) => (at, count) = (next, count + 1),
                None if repeat.is_lazy => return Ok(false),
                None => break,
            }
        }
        let ends = std::iter::once(at).chain(between(self.text, 0..at).char_indices().rev().map(|(offset, _)| offset));
        any(ends.take((count + 1).saturating_sub(repeat.least)), |end| self.m.spend(1).and_then(|()| rest(end)))
    }

    fn repeat(&self, repeat: &Repeat, count: usize, at: usize, rest: Rest<'_, 'a>) -> Result<'a, bool> {
        let is_python = self.m.is_python();
        let onward = |end| match end == at && count >= repeat.least {
            true => Ok(is_python && rest(end)?),
            false => self.repeat(repeat, count + 1, end, rest),
        };
        let again = || {
            self.undoing(|| {
                // JavaScript forgets what the previous repetition has captured.
                for number in repeat.groups.clone().filter(|_| !is_python) {
                    self.swap(number, None);
                }
                Ok(count < repeat.most && self.matches(&repeat.inner, at, &onward)?)
            })
        };
        match (count < repeat.least, repeat.is_lazy) {
            (true, _) => again(),
            (_, true) => Ok(rest(at)? || again()?),
            _ => Ok(again()? || rest(at)?),
        }
    }

    /// The offset after the next character, if the set has it. In an unbounded repeat, it does not matter whether a
    /// surrogate pair counts as one character or two.
    fn step(&self, set: &Set, at: usize, is_open_run: bool) -> Result<'a, Option<usize>> {
        self.m.spend(1 + set.parts.len() / 4)?;
        let Some(character) = after(self.text, at).chars().next() else { return Ok(None) };
        let has = |character| any(&set.parts, |part| self.is_in(*part, character));
        let mut is_listed = has(character)?;
        if !is_listed
            && self.regex.flags.ignores_case
            && (character.is_ascii() || !self.m.is_python() || self.regex.flags.is_unicode)
        {
            let character = characters::classified(self.m, character)?;
            is_listed = any(character.to_lowercase().chain(character.to_uppercase()), has)?;
        }
        if is_listed == set.is_negated {
            return Ok(None);
        }
        if character.len_utf16() > 1 && !(is_open_run || self.regex.flags.is_unicode || self.m.is_python()) {
            return Err(characters::lone_surrogate(self.m));
        }
        Ok(Some(at + character.len_utf8()))
    }

    fn is_in(&self, part: Part, character: char) -> Result<'a, bool> {
        let class = match part {
            Part::Range(low, high) => return Ok((low..=high).contains(&character)),
            Part::Class(class) => class,
        };
        let is_wide = self.m.is_python() && self.regex.flags.is_unicode;
        let is_in = match class.to_ascii_lowercase() {
            's' if self.m.is_python() && !is_wide => matches!(character, ' ' | '\t'..='\r'),
            's' => characters::is_space(self.m, character),
            'd' if is_wide && character.is_numeric() => characters::classified(self.m, character)?.is_ascii_digit(),
            'd' => character.is_ascii_digit(),
            _ if is_wide => character == '_' || characters::classified(self.m, character)?.is_alphanumeric(),
            _ => character == '_' || character.is_ascii_alphanumeric(),
        };
        Ok(is_in != class.is_ascii_uppercase())
    }

    fn is_at(&self, anchor: Anchor, at: usize) -> Result<'a, bool> {
        let (before, ahead) = (between(self.text, 0..at), after(self.text, at));
        let (is_multiline, breaks) = (self.regex.flags.is_multiline, line_breaks(self.m));
        let is_word =
            |character: Option<char>| character.map_or(Ok(false), |character| self.is_in(Part::Class('w'), character));
        let is_boundary = || Ok(is_word(before.chars().next_back())? != is_word(ahead.chars().next())?);
        Ok(match anchor {
            Anchor::Start => before.is_empty(),
            Anchor::End => ahead.is_empty(),
            Anchor::LineStart => before.is_empty() || is_multiline && before.ends_with(breaks),
            Anchor::LineEnd => {
                ahead.is_empty() || is_multiline && ahead.starts_with(breaks) || self.m.is_python() && ahead == "\n"
            }
            Anchor::Boundary => is_boundary()?,
            Anchor::NoBoundary => !is_boundary()?,
        })
    }

    /// Forgets what an attempt has captured, if it fails.
    fn undoing(&self, attempt: impl FnOnce() -> Result<'a, bool>) -> Result<'a, bool> {
        self.m.spend(2 + self.regex.group_count)?;
        let before = self.spans.borrow().clone();
        attempt().inspect(|is_match| {
            if !is_match {
                self.spans.replace(before);
            }
        })
    }

    fn span(&self, number: usize) -> Option<Range<usize>> {
        self.spans.borrow().get(number).cloned().flatten()
    }

    fn swap(&self, number: usize, span: Option<Range<usize>>) -> Option<Range<usize>> {
        self.spans.borrow_mut().get_mut(number).and_then(|slot| std::mem::replace(slot, span))
    }
}

fn any<'a, T>(items: impl IntoIterator<Item = T>, passes: impl FnMut(T) -> Result<'a, bool>) -> Result<'a, bool> {
    items.into_iter().map(passes).find(|answer| !matches!(answer, Ok(false))).unwrap_or(Ok(false))
}

/// An upper bound on the bytes that a node matches. It is tight only for the short, flat nodes that a lookbehind
/// usually has.
fn widest(node: &Node) -> usize {
    let of_characters = |node: &Node| match node {
        Node::Sequence(nodes)
            if nodes.len() < 32 && nodes.iter().all(|node| matches!(node, Node::Character(_) | Node::Anchor(_))) =>
        {
            nodes.len() * 4
        }
        _ => usize::MAX,
    };
    match node {
        Node::Choice(branches) if branches.len() < 8 => branches.iter().map(of_characters).max().unwrap_or_default(),
        other => of_characters(other),
    }
}

//! Finds the smallest parts in which two configurations differ.

use std::collections::BTreeSet;

use super::difference::{Cause, Difference, Excerpt};
use super::excerpts::{has_literal, has_text, shortened, step};
use super::library::{is_added_by_library, is_state_of_stack};
use super::value::{Meaning, Origin, Value};
use crate::secrecy::{HIDDEN, Secrets, has_credentials};
use crate::source::{Sources, Span};

type Pair<'p, 'a> = [Option<&'p Value<'a>>; 2];

/// What a configuration was read from, and which of its values must not be shown.
#[derive(Clone, Copy)]
pub struct Side<'s> {
    pub sources: &'s Sources,
    /// If this is `None`, every value is hidden.
    pub secrets: Option<&'s Secrets<'s>>,
}

/// Each side gives its named values in the order of their names. Only one value of each is in memory at a time.
pub fn between<'a, Values>(first: Values, second: Values, sides: [Side<'_>; 2]) -> Vec<Difference>
where
    Values: Iterator<Item = (String, Value<'a>)>,
{
    let mut search = Search { sides, places: [None; 2], cause: Cause::Change, found: Vec::new() };
    let (mut first, mut second) = (first.peekable(), second.peekable());
    loop {
        let in_first = first.next_if(|(name, _)| second.peek().is_none_or(|(other, _)| name <= other));
        let in_second = second.next_if(|(name, _)| in_first.as_ref().is_none_or(|(other, _)| name == other));
        let Some((name, _)) = in_first.as_ref().or(in_second.as_ref()) else { return search.found };
        let [first, second] = [&in_first, &in_second].map(|entry| entry.as_ref().map(|(_, value)| value));
        search.cause = cause_of(|added, written| is_added_by_library(name, added, written), [first, second])
            .unwrap_or(Cause::Change);
        search.pair(name, [first, second]);
    }
}

/// Tries `is_added` with each side as the one that the library has added to.
fn cause_of(
    is_added: impl Fn(Option<&Value<'_>>, Option<&Value<'_>>) -> bool,
    [first, second]: Pair<'_, '_>,
) -> Option<Cause> {
    if is_added(first, second) {
        Some(Cause::LibraryAddedToFirst)
    } else {
        is_added(second, first).then_some(Cause::LibraryAddedToSecond)
    }
}

struct Search<'s> {
    sides: [Side<'s>; 2],
    /// Where each side's value is written, or else the nearest value around it.
    places: [Option<Span>; 2],
    cause: Cause,
    found: Vec<Difference>,
}

impl Search<'_> {
    fn pair(&mut self, subject: &str, pair: Pair<'_, '_>) {
        let around = self.places;
        for (place, value) in self.places.iter_mut().zip(pair) {
            *place = value.and_then(|value| value.origin.span()).or(*place);
        }
        match pair.map(|value| value.map(|value| &value.meaning)) {
            [first, second] if first == second => {}
            _ if self.hides_members(pair) => self.report(subject, pair),
            [Some(Meaning::Members(first)), Some(Meaning::Members(second))] => {
                for key in first.keys().chain(second.keys()).collect::<BTreeSet<_>>() {
                    let is_shown =
                        key.as_text().is_some_and(|text| !has_credentials(text)) || !self.hides([Some(key); 2]);
                    let step = if is_shown { step(key) } else { format!("[{HIDDEN}]") };
                    self.pair(&format!("{subject}{step}"), [first.get(key), second.get(key)]);
                }
            }
            [Some(Meaning::List(first)), Some(Meaning::List(second))] => self.lists(subject, first, second),
            [Some(Meaning::Set(first)), Some(Meaning::Set(second))] => {
                let (first, second) = (unmatched(first, second), unmatched(second, first));
                for index in 0..first.len().max(second.len()) {
                    self.pair(&format!("{subject}[*]"), [first.get(index).copied(), second.get(index).copied()]);
                }
            }
            [Some(Meaning::Call(name, first)), Some(Meaning::Call(other, second))]
                if name == other && first.len() == second.len() =>
            {
                first.iter().zip(second).for_each(|(first, second)| self.pair(subject, [Some(first), Some(second)]));
            }
            _ => self.report(subject, pair),
        }
        self.places = around;
    }

    /// The common end of the lists is skipped, so that one inserted element does not make all later ones differ.
    fn lists<'a>(&mut self, subject: &str, mut first: &[Value<'a>], mut second: &[Value<'a>]) {
        while let ([first_rest @ .., first_last], [second_rest @ .., second_last]) = (first, second)
            && first_last == second_last
        {
            (first, second) = (first_rest, second_rest);
        }
        for index in 0..first.len().max(second.len()) {
            self.pair(&format!("{subject}[{index}]"), [first.get(index), second.get(index)]);
        }
    }

    fn report(&mut self, subject: &str, [first, second]: Pair<'_, '_>) {
        let cause = cause_of(|added, written| is_state_of_stack(subject, added, written), [first, second])
            .unwrap_or(self.cause);
        // A secret on one side may also be on the other side, where nothing marks it as one.
        let is_hidden = self.hides([first, second]);
        let text = |value: &Value<'_>| if is_hidden && has_literal(value) { HIDDEN.to_owned() } else { value.to_hcl() };
        let [first_text, second_text] = shortened([first.map(text), second.map(text)]);
        let excerpt = |text: Option<String>, place: Option<Span>, sources: &Sources| {
            Some(Excerpt { text: text?, location: place.and_then(|span| sources.locate(span)) })
        };
        let ([first_sources, second_sources], [first, second]) = (self.sides.map(|side| side.sources), self.places);
        let (first, second) = (excerpt(first_text, first, first_sources), excerpt(second_text, second, second_sources));
        self.found.push(Difference { subject: subject.to_owned(), first, second, cause });
    }

    fn hides(&self, pair: Pair<'_, '_>) -> bool {
        let has_text = pair.iter().flatten().any(|value| has_text(value));
        self.either(pair, |secrets, value| match value.origin {
            Origin::Expr(expr) => secrets.hides_expression(expr, has_text),
            Origin::Block(..) => false,
            Origin::Implied => value.as_text().is_some_and(|text| secrets.hides_text("", text)),
        })
    }

    fn hides_members(&self, pair: Pair<'_, '_>) -> bool {
        self.sides.iter().zip(pair).any(|(side, value)| match (side.secrets, value.map(|value| value.origin)) {
            (Some(secrets), Some(Origin::Expr(expr))) => secrets.hides_members(expr.span),
            _ => false,
        })
    }

    /// Whether `test` holds for either value, with the secrets of its own side. The library adds no secrets.
    fn either(&self, pair: Pair<'_, '_>, test: impl Fn(&Secrets<'_>, &Value<'_>) -> bool) -> bool {
        let holds = |(side, value): (&Side<'_>, Option<&Value<'_>>)| {
            value.is_some_and(|value| side.secrets.is_none_or(|secrets| test(secrets, value)))
        };
        self.cause == Cause::Change && self.sides.iter().zip(pair).any(holds)
    }
}

/// The elements of one sorted list that have no equal partner in the other.
fn unmatched<'p, 'a>(own: &'p [Value<'a>], other: &[Value<'a>]) -> Vec<&'p Value<'a>> {
    let mut other = other.iter().peekable();
    let is_unmatched = |element: &&Value<'a>| {
        while other.next_if(|candidate| candidate < element).is_some() {}
        other.next_if_eq(element).is_none()
    };
    own.iter().filter(is_unmatched).collect()
}

//! Finds the smallest parts in which two configurations differ, and words them.

use std::collections::BTreeSet;

use super::declarations::{Declared, REQUIREMENTS};
use super::value::{Meaning, Origin, Value};
use super::{Cause, Difference, Excerpt};
use crate::config::language::is_identifier;
use crate::config::{Constraint, ExprKind, Version};
use crate::hcl::write::{Layout, escape_quoted, expression};
use crate::secrecy::{HIDDEN, Secrets, has_credentials};
use crate::source::{Sources, Span};

const EXCERPT_LENGTH: usize = 100;
/// Of two long excerpts, this much is shown before the place where they part.
const LEAD_LENGTH: usize = 30;

type Pair<'p, 'a> = [Option<&'p Value<'a>>; 2];

/// What a configuration was read from, and what may not be shown of it.
#[derive(Clone, Copy)]
pub struct Side<'s> {
    pub sources: &'s Sources,
    /// Without them, every value is hidden.
    pub secrets: Option<&'s Secrets<'s>>,
}

pub fn between<'a>(first: &Declared<'a>, second: &Declared<'a>, sides: [Side<'_>; 2]) -> Vec<Difference> {
    let mut search = Search { sides, places: [None; 2], cause: Cause::Change, found: Vec::new() };
    for name in first.keys().chain(second.keys()).collect::<BTreeSet<_>>() {
        let (first, second) = (first.get(name), second.get(name));
        search.cause = match () {
            () if is_added_by_library(name, first, second) => Cause::LibraryAddedToFirst,
            () if is_added_by_library(name, second, first) => Cause::LibraryAddedToSecond,
            () => Cause::Change,
        };
        search.pair(name, [first, second]);
    }
    search.found
}

/// The first line in which two files differ. A file is free text, so the line itself is never shown.
pub fn in_file(place: &str, first: &[u8], second: &[u8]) -> Option<Difference> {
    let [mut first, mut second] = [first, second].map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n'));
    let lines = std::iter::repeat_with(|| [first.next(), second.next()]).take_while(|lines| *lines != [None, None]);
    let (index, lines) = lines.enumerate().find(|(_, [first, second])| first != second)?;
    let [first, second] = lines.map(|line| line.map(|_| Excerpt { text: HIDDEN.to_owned(), location: None }));
    Some(Difference { subject: format!("file {place}, line {}", index + 1), first, second, cause: Cause::Change })
}

fn is_added_by_library(name: &str, added: Option<&Value<'_>>, written: Option<&Value<'_>>) -> bool {
    if name == "terraform.backend.local" {
        // The folder is whichever one the library ran in.
        let file = added.and_then(default_state_file);
        return file.is_some() && written.is_none_or(|written| default_state_file(written) == file);
    }
    let constraint = |value: Option<&Value<'_>>| {
        let mut constraint = Constraint::default();
        constraint.add(value.and_then(Value::as_text).unwrap_or_default());
        constraint
    };
    let is_admitted = |version: Version| constraint(written).admits(version);
    name.starts_with(REQUIREMENTS) && name.ends_with(".version") && constraint(added).pinned().is_some_and(is_admitted)
}

/// Whether one stack reads another's state at the library's path on one side, and in that stack's folder on the other.
fn is_state_of_stack(subject: &str, added: Option<&Value<'_>>, written: Option<&Value<'_>>) -> bool {
    let file = added.and_then(Value::as_text).and_then(|path| path.rsplit(['/', '\\']).next());
    let stack = file.and_then(|file| file.strip_prefix("terraform.")?.strip_suffix(".tfstate"));
    subject.starts_with("data.terraform_remote_state.")
        && subject.ends_with(".config.path")
        && stack.is_some_and(|it| written.and_then(Value::as_text) == Some(&format!("../{it}/terraform.tfstate")))
}

fn default_state_file<'v>(backend: &'v Value<'_>) -> Option<&'v str> {
    let Meaning::Members(members) = &backend.meaning else { return None };
    let (_, path) = members.iter().find(|(key, _)| key.as_text() == Some("path") && members.len() == 1)?;
    let file = path.as_text()?.rsplit(['/', '\\']).next()?;
    file.strip_prefix("terraform.")?.ends_with(".tfstate").then_some(file)
}

struct Search<'s> {
    sides: [Side<'s>; 2],
    /// Where each side's value is written, or else the nearest one around it.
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
                for key in first.iter().chain(second).map(|(key, _)| key).collect::<BTreeSet<_>>() {
                    let is_shown =
                        key.as_text().is_some_and(|text| !has_credentials(text)) || !self.hides([Some(key); 2]);
                    let step = if is_shown { step(key) } else { format!("[{HIDDEN}]") };
                    self.pair(&format!("{subject}{step}"), [member(first, key), member(second, key)]);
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

    /// What both end with is set aside, so that one more element does not shift all those after it.
    fn lists<'a>(&mut self, subject: &str, first: &[Value<'a>], second: &[Value<'a>]) {
        let shared = first.iter().rev().zip(second.iter().rev()).take_while(|(first, second)| first == second).count();
        let [first, second] = [first, second].map(|list| list.get(..list.len() - shared).unwrap_or_default());
        for index in 0..first.len().max(second.len()) {
            self.pair(&format!("{subject}[{index}]"), [first.get(index), second.get(index)]);
        }
    }

    fn report(&mut self, subject: &str, [first, second]: Pair<'_, '_>) {
        let cause = match () {
            () if is_state_of_stack(subject, first, second) => Cause::LibraryAddedToFirst,
            () if is_state_of_stack(subject, second, first) => Cause::LibraryAddedToSecond,
            () => self.cause,
        };
        // What is a secret on one side may be the same secret on the other, where nothing marks it.
        let is_hidden = self.hides([first, second]);
        let text =
            |value| if is_hidden && literals(value) != (false, false) { HIDDEN.to_owned() } else { shown(value) };
        let [first_text, second_text] = shortened([first.map(text), second.map(text)]);
        let excerpt = |text: Option<String>, place: Option<Span>, sources: &Sources| {
            Some(Excerpt { text: text?, location: place.and_then(|span| sources.locate(span)) })
        };
        let ([first_sources, second_sources], [first, second]) = (self.sides.map(|side| side.sources), self.places);
        let (first, second) = (excerpt(first_text, first, first_sources), excerpt(second_text, second, second_sources));
        self.found.push(Difference { subject: subject.to_owned(), first, second, cause });
    }

    fn hides(&self, pair: Pair<'_, '_>) -> bool {
        let has_text = pair.iter().flatten().any(|value| literals(value).0);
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

    /// Whether `test` holds for a value, by the secrets of its own side. What the library adds holds none.
    fn either(&self, pair: Pair<'_, '_>, test: impl Fn(&Secrets<'_>, &Value<'_>) -> bool) -> bool {
        let holds = |(side, value): (&Side<'_>, Option<&Value<'_>>)| {
            value.is_some_and(|it| side.secrets.is_none_or(|secrets| test(secrets, it)))
        };
        self.cause == Cause::Change && self.sides.iter().zip(pair).any(holds)
    }
}

fn member<'p, 'a>(members: &'p [(Value<'a>, Value<'a>)], key: &Value<'a>) -> Option<&'p Value<'a>> {
    members.get(members.binary_search_by(|(other, _)| other.cmp(key)).ok()?).map(|(_, value)| value)
}

/// The elements of one sorted list that the other has fewer of.
fn unmatched<'p, 'a>(own: &'p [Value<'a>], other: &[Value<'a>]) -> Vec<&'p Value<'a>> {
    let mut other = other.iter().peekable();
    let is_unmatched = |element: &&Value<'a>| {
        while other.next_if(|candidate| candidate < element).is_some() {}
        other.next_if_eq(element).is_none()
    };
    own.iter().filter(is_unmatched).collect()
}

fn step(key: &Value<'_>) -> String {
    match (key.as_text(), key.origin) {
        (Some(name), Origin::Implied) => format!(".{name}"),
        (Some(name), _) if is_identifier(name) => format!(".{name}"),
        _ => format!("[{}]", shown(key)),
    }
}

/// Whether what [`shown`] gives has a text in it, and whether it has a number or a boolean.
fn literals(value: &Value<'_>) -> (bool, bool) {
    match value.origin {
        Origin::Expr(expr) => (
            expr.contains(|it| matches!(it.kind, ExprKind::Text(_) | ExprKind::Template(_))),
            expr.contains(|it| matches!(it.kind, ExprKind::Number(_) | ExprKind::Bool(_))),
        ),
        Origin::Block(..) => (false, false),
        Origin::Implied => (value.as_text().is_some(), false),
    }
}

fn shown(value: &Value<'_>) -> String {
    match (value.origin, &value.meaning) {
        (Origin::Expr(expr), _) => expression(expr, Layout::Flat).text,
        (Origin::Block(keyword, _), _) => format!("{keyword} {{ ... }}"),
        (Origin::Implied, Meaning::Text(text)) => format!("\"{}\"", escape_quoted(text)),
        (Origin::Implied, Meaning::Name(word) | Meaning::Number(word)) => word.clone(),
        (Origin::Implied, Meaning::Bool(flag)) => flag.to_string(),
        (Origin::Implied, Meaning::Null) => "null".to_owned(),
        (Origin::Implied, _) => "...".to_owned(),
    }
}

fn shortened(texts: [Option<String>; 2]) -> [Option<String>; 2] {
    let [first, second] = texts.each_ref().map(|text| text.as_deref().unwrap_or_default().chars());
    let shared = first.zip(second).take_while(|(first, second)| first == second).count();
    let skipped = if shared + LEAD_LENGTH > EXCERPT_LENGTH { shared - LEAD_LENGTH } else { 0 };
    let dots = |is_cut: bool| if is_cut { "..." } else { "" };
    texts.map(|text| {
        let text = text?;
        let mut letters = text.chars().skip(skipped);
        let kept: String = letters.by_ref().take(EXCERPT_LENGTH).collect();
        Some(format!("{}{kept}{}", dots(skipped > 0), dots(letters.next().is_some())))
    })
}

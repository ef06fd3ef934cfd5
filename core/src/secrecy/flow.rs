//! Follows secrets through a stack: back to all that flows into one, and on to all that is made from that.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::likeness::gives_secret;
use super::message::has_withheld;
use super::places::{self, KEYS, Link, Member, Places, Signs};
use super::signs::{has_credentials, is_suspect};
use crate::config::{Expr, ExprKind, Part};
use crate::schema::Schemas;
use crate::source::{FileId, Sources, Span};

/// A shorter text is too common to be taken for a copy of a secret.
const SHORTEST_COPY: usize = 4;

/// What may not be shown of one stack. Each set holds places.
pub struct Secrets<'a> {
    places: Places<'a>,
    sources: &'a Sources,
    /// It is marked, or flows into what is.
    secret: FixedBitSet,
    of_secret: FixedBitSet,
    /// It is made from what is marked or named as a secret. Unlike the others, this holds nothing just to be careful.
    of_marked: FixedBitSet,
    /// It is made from what a variable file or `--var` gave.
    of_given: FixedBitSet,
    of_named: FixedBitSet,
    /// It is made from something with a secret in it that no mark or name tells of.
    of_unnamed: FixedBitSet,
    /// It is made from something that flows into a suspect argument, or into one with no schema.
    of_suspect: FixedBitSet,
    marked_spans: Spans,
    secret_spans: Spans,
    suspect_spans: Spans,
    /// The secrets that are written out. A program writes one again wherever it uses it.
    literals: BTreeSet<&'a str>,
}

/// The paths of a block's arguments, such as `environment.variables`, that need care.
#[derive(Debug, Default, Clone)]
pub struct HiddenPaths {
    /// Nothing may be built on their values, such as a command or an import.
    pub marked: Vec<String>,
    /// Their values may not be shown.
    pub values: Vec<String>,
    /// Their numbers and booleans may be shown, and their texts may not.
    pub texts: Vec<String>,
}

/// Where several blocks have one key, the greatest holds for all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeySecrecy {
    /// The configuration does not make it.
    NotKnown,
    /// It comes from a collection that holds a secret or a given value.
    Doubtful,
    Public,
    Secret,
}

impl KeySecrecy {
    pub fn is_hidden(self) -> bool {
        matches!(self, Self::Doubtful | Self::Secret)
    }
}

impl<'a> Secrets<'a> {
    /// The root is the first of the `modules`, and `given` names those of its variables that the user gives a value.
    pub fn new(modules: &[Member<'a>], sources: &'a Sources, schemas: &'a Schemas, given: &[&str]) -> Self {
        use Link::{Choice, Computed, Each, Value, Whole};
        let places = places::find(modules, schemas);
        let with = |test: fn(Signs) -> bool| {
            Vec::from_iter((0..).zip(&places.all).filter(|(_, place)| test(place.signs)).map(|(position, _)| position))
        };
        let mut ahead = Vec::from_iter(places.links.iter().map(|&(reader, read, link)| (read, reader, link)));
        let mut behind = places.links.clone();
        [&mut ahead, &mut behind].into_iter().for_each(|links| links.sort_by_key(|link| link.0));
        let back = |start: Vec<usize>| spread(&behind, start, &[Value, Each]);
        let on = |start: Vec<usize>, kinds: &[Link]| spread(&ahead, start, kinds);

        let (marked, carrying) = (with(|it| it.is_marked), [Value, Each, Whole, Computed]);
        let (secret, suspect) =
            (back(marked.clone()), back(with(|it| it.is_named || it.is_suspect || it.lacks_schema)));
        let given = given.iter().filter_map(|name| places.positions.get(&(0, format!("var.{name}"), String::new())));
        let written = |positions: Vec<usize>| {
            Vec::from_iter(
                positions.into_iter().filter_map(|it| places.all.get(it)).flat_map(|it| &it.written).copied(),
            )
        };
        let secrets = written(secret.ones().collect());
        Self {
            of_secret: on(secret.ones().collect(), &carrying),
            of_marked: on(with(|it| it.is_marked || it.is_named), &[Value, Choice]),
            of_given: on(given.copied().collect(), &[Value, Each, Whole]),
            of_named: on(with(|it| it.is_named), &carrying),
            of_unnamed: on(with(|it| it.has_secret), &[Value, Each]),
            of_suspect: on(suspect.ones().collect(), &[Value, Each, Whole]),
            marked_spans: Spans::of(&written(marked)),
            secret_spans: Spans::of(&secrets),
            suspect_spans: Spans::of(&written(suspect.ones().collect())),
            literals: secrets.iter().filter_map(|it| it.as_text()).filter(|it| it.len() >= SHORTEST_COPY).collect(),
            secret,
            places,
            sources,
        }
    }

    /// Whether an expression, and whatever takes its place, may not be shown. `has_text` says whether either has one.
    pub fn hides_expression(&self, expr: &Expr, has_text: bool) -> bool {
        let mut texts = Vec::new();
        expr.walk(&mut Vec::new(), &mut |inner, _| match &inner.kind {
            ExprKind::Text(text) => texts.push(text.as_str()),
            ExprKind::Template(parts) => add_texts(parts, &mut texts),
            _ => {}
        });
        self.secret_spans.meet(expr.span)
            || has_text && self.suspect_spans.meet(expr.span)
            || has_credentials(&texts.concat())
            || texts.iter().any(|text| self.hides_text("", text))
    }

    /// Whether even the keys and the length of what is written here are secret.
    pub fn hides_members(&self, span: Span) -> bool {
        self.marked_spans.hold(span)
    }

    /// Whether a text may not be shown, wherever it comes from. `path` leads to it in its block or value.
    pub fn hides_text(&self, path: &str, text: &str) -> bool {
        is_suspect(path, text) || self.is_secret_text(text)
    }

    /// Of a variable, a local value or an output. `has_text` says whether it holds more than numbers and booleans.
    pub fn hides_value(&self, module: usize, address: &str, has_text: bool) -> bool {
        let is_in = |set| self.is_in(set, module, address, "");
        self.hiding().into_iter().any(is_in) || is_in(&self.of_unnamed) || has_text && is_in(&self.of_suspect)
    }

    /// Of an instance of a resource or a module.
    pub fn key_secrecy(&self, module: usize, address: &str, key: &str) -> KeySecrecy {
        let is_in = |set| self.is_in(set, module, address, "for_each");
        let is_named = self.places.named_texts.contains(key) && is_in(&self.of_suspect);
        if self.is_in(&self.secret, module, address, KEYS)
            || is_named
            || has_credentials(key)
            || gives_secret(key)
            || has_withheld(key, self.sources)
        {
            KeySecrecy::Secret
        } else if !self.places.positions.contains_key(&(module, address.to_owned(), "for_each".to_owned())) {
            KeySecrecy::NotKnown
        } else if (is_in(&self.of_secret) || is_in(&self.of_given)) && !self.places.written_keys.contains(key) {
            KeySecrecy::Doubtful
        } else {
            KeySecrecy::Public
        }
    }

    pub fn hidden_paths(&self, module: usize, address: &str) -> HiddenPaths {
        let (mut paths, start) = (HiddenPaths::default(), (module, address.to_owned(), String::new()));
        let own =
            self.places.positions.range(start..).take_while(|((at, owner, _), _)| *at == module && owner == address);
        for ((.., path), &position) in own {
            let Some(place) = self.places.all.get(position).filter(|place| !place.written.is_empty()) else { continue };
            let is_hidden = self.hiding().iter().any(|set| set.contains(position));
            paths.marked.extend(self.of_marked.contains(position).then(|| path.clone()));
            paths.values.extend(is_hidden.then(|| path.clone()));
            let has_copy = place.written.iter().filter_map(|it| it.as_text()).any(|text| self.is_secret_text(text));
            paths.texts.extend((place.signs.lacks_schema || has_copy).then(|| path.clone()));
        }
        paths
    }

    fn hiding(&self) -> [&FixedBitSet; 4] {
        [&self.of_secret, &self.of_marked, &self.of_given, &self.of_named]
    }

    fn is_secret_text(&self, text: &str) -> bool {
        self.literals.contains(text) || has_withheld(text, self.sources)
    }

    fn is_in(&self, set: &FixedBitSet, module: usize, address: &str, path: &str) -> bool {
        self.places.positions.get(&(module, address.to_owned(), path.to_owned())).is_some_and(|it| set.contains(*it))
    }
}

/// The places at the start, and all that links of these kinds lead to. The links are sorted by where they start.
fn spread(links: &[(usize, usize, Link)], mut pending: Vec<usize>, kinds: &[Link]) -> FixedBitSet {
    let mut reached = FixedBitSet::new();
    while let Some(place) = pending.pop() {
        if !reached.contains(place) {
            reached.grow_and_insert(place);
            let own = links.get(links.partition_point(|link| link.0 < place)..).unwrap_or_default();
            let own = own.iter().take_while(|link| link.0 == place);
            pending.extend(own.filter(|link| kinds.contains(&link.2)).map(|link| link.1));
        }
    }
    reached
}

fn add_texts<'e>(parts: &'e [Part], texts: &mut Vec<&'e str>) {
    for part in parts {
        match part {
            Part::Text(text) => texts.push(text),
            Part::Value(_) => {}
            Part::If { then, otherwise, .. } => [then, otherwise].into_iter().for_each(|it| add_texts(it, texts)),
            Part::For { body, .. } => add_texts(body, texts),
        }
    }
}

/// The end of each range by its file and start. No two overlap.
struct Spans(BTreeMap<(FileId, usize), usize>);

impl Spans {
    fn of(written: &[&Expr]) -> Self {
        let mut merged: BTreeMap<(FileId, usize), usize> = BTreeMap::new();
        for span in BTreeSet::from_iter(written.iter().map(|expr| expr.span)) {
            match merged.last_entry().filter(|last| last.key().0 == span.file && *last.get() > span.range().start) {
                Some(mut last) => *last.get_mut() = span.range().end.max(*last.get()),
                None => _ = merged.insert((span.file, span.range().start), span.range().end),
            }
        }
        Self(merged)
    }

    fn meet(&self, span: Span) -> bool {
        self.last_end(span.file, span.range().end).is_some_and(|end| end > span.range().start)
    }

    fn hold(&self, span: Span) -> bool {
        self.last_end(span.file, span.range().start + 1).is_some_and(|end| end >= span.range().end)
    }

    /// Of the ranges that start before an offset.
    fn last_end(&self, file: FileId, offset: usize) -> Option<usize> {
        self.0.range((file, 0)..(file, offset)).next_back().map(|(_, end)| *end)
    }
}

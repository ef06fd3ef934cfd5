//! Follows secrets through a stack: backwards to everything that flows into one, and forwards to everything that is
//! made from that.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::likeness::contains_secret;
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
    /// The places that are marked as sensitive, or flow into such a place.
    secret: FixedBitSet,
    /// The places that are made from those in `secret`.
    of_secret: FixedBitSet,
    /// The places that are made from something marked or named as a secret. Unlike the other sets, this one holds
    /// nothing merely as a precaution.
    of_marked: FixedBitSet,
    /// The places that are made from the value of a variable file or of `--var`.
    of_given: FixedBitSet,
    /// The places that are made from something with the name of a secret.
    of_named: FixedBitSet,
    /// The places that are made from a secret that no mark or name reveals.
    of_unnamed: FixedBitSet,
    /// The places that are made from something that flows into a suspect argument, or into one with no schema.
    of_suspect: FixedBitSet,
    marked_spans: Spans,
    secret_spans: Spans,
    suspect_spans: Spans,
    /// The secrets that are string literals. A program repeats such a literal wherever it uses the value.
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

/// If several blocks have the same key, the greatest of these applies to all of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeySecrecy {
    /// The key does not come from the configuration.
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
        let mut to_readers = Vec::from_iter(places.links.iter().map(|&(reader, read, link)| (read, reader, link)));
        let mut to_sources = places.links.clone();
        [&mut to_readers, &mut to_sources].into_iter().for_each(|links| links.sort_by_key(|link| link.0));
        let flowing_into = |start: Vec<usize>| reachable(&to_sources, start, &[Value, Each]);
        let made_from = |start: Vec<usize>, kinds: &[Link]| reachable(&to_readers, start, kinds);
        let expressions = |positions: Vec<usize>| {
            let places = positions.into_iter().filter_map(|position| places.all.get(position));
            Vec::from_iter(places.flat_map(|place| &place.written).copied())
        };

        let marked = with(|signs| signs.is_marked);
        let secret = flowing_into(marked.clone());
        let suspect = flowing_into(with(|signs| signs.is_named || signs.is_suspect || signs.lacks_schema));
        let given = given.iter().filter_map(|name| places.positions.get(&(0, format!("var.{name}"), String::new())));
        let secrets = expressions(secret.ones().collect());
        let literals = secrets.iter().filter_map(|expr| expr.as_text()).filter(|text| text.len() >= SHORTEST_COPY);
        let carrying = [Value, Each, Whole, Computed];
        Self {
            of_secret: made_from(secret.ones().collect(), &carrying),
            of_marked: made_from(with(|signs| signs.is_marked || signs.is_named), &[Value, Choice]),
            of_given: made_from(given.copied().collect(), &[Value, Each, Whole]),
            of_named: made_from(with(|signs| signs.is_named), &carrying),
            of_unnamed: made_from(with(|signs| signs.has_secret), &[Value, Each]),
            of_suspect: made_from(suspect.ones().collect(), &[Value, Each, Whole]),
            marked_spans: Spans::of(&expressions(marked)),
            secret_spans: Spans::of(&secrets),
            suspect_spans: Spans::of(&expressions(suspect.ones().collect())),
            literals: literals.collect(),
            secret,
            places,
            sources,
        }
    }

    /// Whether an expression and its counterpart in a comparison must be hidden. `has_text` says whether either has a
    /// string.
    pub fn hides_expression(&self, expr: &Expr, has_text: bool) -> bool {
        let mut texts = Vec::new();
        expr.walk(&mut Vec::new(), &mut |inner, _| match &inner.kind {
            ExprKind::Text(text) => texts.push(text.as_str()),
            ExprKind::Template(parts) => add_texts(parts, &mut texts),
            _ => {}
        });
        self.secret_spans.overlap(expr.span)
            || has_text && self.suspect_spans.overlap(expr.span)
            || has_credentials(&texts.concat())
            || texts.iter().any(|text| self.hides_text("", text))
    }

    /// Whether even the keys and the length of what is written here are secret.
    pub fn hides_members(&self, span: Span) -> bool {
        self.marked_spans.contain(span)
    }

    /// Whether a text may not be shown, wherever it comes from. `path` leads to it in its block or value.
    pub fn hides_text(&self, path: &str, text: &str) -> bool {
        is_suspect(path, text) || self.is_secret_text(text)
    }

    /// Whether the value of a variable, a local value or an output must be hidden. `has_text` says whether it holds
    /// more than numbers and booleans.
    pub fn hides_value(&self, module: usize, address: &str, has_text: bool) -> bool {
        let is_in = |set| self.is_in(set, module, address, "");
        self.hiding().into_iter().any(is_in) || is_in(&self.of_unnamed) || has_text && is_in(&self.of_suspect)
    }

    /// How secret the key of an instance of a resource or a module is.
    pub fn key_secrecy(&self, module: usize, address: &str, key: &str) -> KeySecrecy {
        let is_in = |set| self.is_in(set, module, address, "for_each");
        let is_named = self.places.named_texts.contains(key) && is_in(&self.of_suspect);
        if self.is_in(&self.secret, module, address, KEYS)
            || is_named
            || has_credentials(key)
            || contains_secret(key)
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

/// The `pending` places, and all that links of these kinds lead to. The links must be sorted by where they start.
fn reachable(links: &[(usize, usize, Link)], mut pending: Vec<usize>, kinds: &[Link]) -> FixedBitSet {
    let mut reached = FixedBitSet::new();
    while let Some(place) = pending.pop() {
        if !reached.contains(place) {
            reached.grow_and_insert(place);
            let own = links.split_at(links.partition_point(|link| link.0 < place)).1;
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

    fn overlap(&self, span: Span) -> bool {
        self.last_end(span.file, span.range().end).is_some_and(|end| end > span.range().start)
    }

    fn contain(&self, span: Span) -> bool {
        self.last_end(span.file, span.range().start + 1).is_some_and(|end| end >= span.range().end)
    }

    /// The end of the last range that starts before an offset.
    fn last_end(&self, file: FileId, offset: usize) -> Option<usize> {
        self.0.range((file, 0)..(file, offset)).next_back().map(|(_, end)| *end)
    }
}

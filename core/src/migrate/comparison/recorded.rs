//! Compares green's arguments with what a state or a template records, where blue's configuration is not at hand.

use super::{Comparison, Difference, joined};
use crate::eval::{Operator, SequenceKind, Value};
use crate::graph::CONTENT_HASH;
use crate::migrate::values::{is_unset, names_in};

/// Providers store a long text, such as `user_data`, as a SHA-1 in hexadecimal.
const HASH_LENGTH: usize = 40;

/// More items than this are not matched each with each.
const MOST_ITEMS: usize = 200;

impl Comparison<'_> {
    /// Only what green sets is compared, since a state also records defaults.
    pub(super) fn compare_with_recorded(&self, recorded: &Value, wanted: &Value, found: &mut Vec<Difference>) {
        self.compare_entries("", recorded, wanted, found);
    }

    fn compare_entries(&self, path: &str, recorded: &Value, wanted: &Value, found: &mut Vec<Difference>) {
        for (name, new) in wanted.entries().into_iter().flatten().filter(|(name, _)| !name.ends_with(CONTENT_HASH)) {
            let (path, old) = (joined(path, name), recorded.get(name).ok().flatten().unwrap_or_default());
            match (only_block(&old), only_block(new)) {
                (Some(old), Some(new)) => self.compare_entries(&path, old, new, found),
                _ => match self.agree(&old, new) {
                    Some(true) => {}
                    agreement => {
                        found.push(Difference { path, old, new: new.clone(), is_certain: agreement.is_some() })
                    }
                },
            }
        }
    }

    /// `None` if that cannot be told.
    fn agree(&self, old: &Value, new: &Value) -> Option<bool> {
        let is_created = |name: &&str| self.green.inventory.find(name).is_some() && self.green.in_blue(name).is_none();
        if new.term().is_some() && names_in(new).iter().any(is_created) {
            return Some(false);
        }
        let new = self.resolved(new);
        match (old, &new) {
            _ if old.is_unknown() || new.term().is_some() || new.is_unknown() => None,
            _ if is_unset(old) && is_unset(&new) => Some(true),
            // A provider may leave out what it cannot read back.
            (Value::Null, _) => None,
            (Value::Sequence(_, old), Value::Sequence(_, new)) if old.content.len() != new.content.len() => Some(false),
            (Value::Sequence(_, old), Value::Sequence(..)) if old.content.len() > MOST_ITEMS => None,
            (Value::Sequence(_, old), Value::Sequence(SequenceKind::Set, new)) => all(new
                .content
                .iter()
                .map(|new| all(old.content.iter().map(|old| self.agree(old, new).map(|it| !it))).map(|none| !none))),
            (Value::Sequence(_, old), Value::Sequence(_, new)) => {
                all(old.content.iter().zip(&new.content).map(|(old, new)| self.agree(old, new)))
            }
            (Value::Mapping(..), Value::Mapping(_, new)) => {
                all(new.content.iter().map(|(name, new)| self.agree(&old.get(name).ok()??, new)))
            }
            _ => texts_agree(&old.to_text().ok()?, &new.to_text().ok()?),
        }
    }

    /// A value of green, with what the state knows of its references filled in.
    pub fn resolved(&self, value: &Value) -> Value {
        let known = value.term().and_then(|term| match (&term.operator, term.operands.as_slice()) {
            (Operator::Name(address), _) => {
                Some(self.blue.inventory[self.green.in_blue(address)?].object()?.values.clone())
            }
            (Operator::Step, [whole, key]) => self.resolved(whole).index(key).ok(),
            (Operator::Template, pieces) => {
                let texts = pieces.iter().map(|piece| self.resolved(piece).to_text().ok());
                Some(Value::text(texts.collect::<Option<Vec<_>>>()?.concat()))
            }
            _ => None,
        });
        known.filter(|known| !known.is_unknown()).unwrap_or_else(|| value.clone())
    }
}

/// A template has an object where a state has a list of one.
fn only_block(value: &Value) -> Option<&Value> {
    let only = if let Ok([only]) = value.items() { only } else { value };
    only.entries().ok().map(|_| only)
}

/// False if any is, and otherwise not known if any is not known.
fn all(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let answers = Vec::from_iter(answers);
    if answers.contains(&Some(false)) { Some(false) } else { (!answers.contains(&None)).then_some(true) }
}

/// Providers rewrite JSON, and the case and the last dot of names, so such a difference may be none.
fn texts_agree(old: &str, new: &str) -> Option<bool> {
    let json = |text: &str| {
        serde_json::from_str::<serde_json::Value>(text).ok().filter(|_| text.trim_start().starts_with(['{', '[']))
    };
    let is_hash = old.len() == HASH_LENGTH && new.len() != HASH_LENGTH && old.bytes().all(|it| it.is_ascii_hexdigit());
    match json(old).zip(json(new)) {
        _ if old == new => Some(true),
        Some((old, new)) => (old == new).then_some(true),
        None if is_hash || old.trim_end_matches('.').eq_ignore_ascii_case(new.trim_end_matches('.')) => None,
        None => Some(false),
    }
}

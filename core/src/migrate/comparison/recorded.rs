//! Compares green's arguments with what a state or a template records, for a blue that has no configuration.

use super::difference::Difference;
use super::digest::Side;
use crate::eval::{Operator, SequenceKind, Value};
use crate::instances::CONTENT_HASH;
use crate::migrate::inventory::Inventory;
use crate::migrate::values::{is_unset, joined, names_in};

/// Providers store a long text, such as `user_data`, as a SHA-1 in hexadecimal.
const HASH_LENGTH: usize = 40;

/// Longer lists are not compared, because comparing two sets takes quadratic time.
const MAX_ITEMS: usize = 200;

pub struct RecordedComparison<'a> {
    pub blue: &'a Inventory,
    pub green: &'a Side<'a>,
}

impl RecordedComparison<'_> {
    /// Only the arguments that green sets are compared, because a state also records defaults.
    pub fn compare(&self, path: &str, recorded: &Value, wanted: &Value, found: &mut Vec<Difference>) {
        for (name, new) in wanted.entries().into_iter().flatten().filter(|(name, _)| !name.ends_with(CONTENT_HASH)) {
            let (path, old) = (joined(path, name), recorded.get(name).ok().flatten().unwrap_or_default());
            match (only_block(&old), only_block(new)) {
                (Some(old), Some(new)) => self.compare(&path, old, new, found),
                _ => match self.agree(&old, new) {
                    Some(true) => {}
                    agreement => {
                        found.push(Difference { path, old, new: new.clone(), is_certain: agreement.is_some() })
                    }
                },
            }
        }
    }

    /// Whether a recorded value and green's value are equal. `None` if that is not known.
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
            (Value::Sequence(_, old), Value::Sequence(..)) if old.content.len() > MAX_ITEMS => None,
            (Value::Sequence(_, old), Value::Sequence(SequenceKind::Set, new)) => {
                all(new.content.iter().map(|new| any(old.content.iter().map(|old| self.agree(old, new)))))
            }
            (Value::Sequence(_, old), Value::Sequence(_, new)) => {
                all(old.content.iter().zip(&new.content).map(|(old, new)| self.agree(old, new)))
            }
            (Value::Mapping(..), Value::Mapping(_, new)) => {
                all(new.content.iter().map(|(name, new)| self.agree(&old.get(name).ok()??, new)))
            }
            _ => texts_agree(&old.to_text().ok()?, &new.to_text().ok()?),
        }
    }

    /// A value of green, with its references replaced by what blue's state records.
    pub fn resolved(&self, value: &Value) -> Value {
        let known = value.term().and_then(|term| match (&term.operator, term.operands.as_slice()) {
            (Operator::Name(address), _) => Some(self.blue[self.green.in_blue(address)?].object()?.values.clone()),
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

/// A three-valued "and". It is false if any answer is false, and otherwise unknown if any answer is unknown.
fn all(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let answers = Vec::from_iter(answers);
    if answers.contains(&Some(false)) { Some(false) } else { (!answers.contains(&None)).then_some(true) }
}

/// A three-valued "or".
fn any(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    all(answers.map(|answer| answer.map(|is_true| !is_true))).map(|are_all_false| !are_all_false)
}

/// Providers reformat JSON, and change the case and the final dot of names. If only that differs, the answer is not
/// known.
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

//! What differs between blue and green, as the runbook and the page show it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::comparison::Difference;
use super::effects::{Effect, Replacement};
use super::inventory::Instance;
use super::pairing::{Pair, Pairing};
use super::text::{code, listed, literal};
use super::values::{is_unset, overlap};
use super::verdicts::Verdict;
use crate::catalog::{self, Forcing};
use crate::eval::Value;
use crate::secrecy::{self, HIDDEN};

/// A longer value is not shown.
const MOST_SHOWN: usize = 160;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// Of an instance: green's, or else blue's.
    pub address: String,
    /// Blue's, if it is another.
    pub previous_address: Option<String>,
    pub kind: ChangeKind,
    /// If green's arguments were applied to what runs.
    pub replacement: Replacement,
    pub summary: String,
    pub arguments: Vec<ArgumentChange>,
}

/// In the order in which they are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Changed,
    Removed,
    Added,
    /// Only its address or its type is another.
    Moved,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ArgumentChange {
    pub path: String,
    /// As HCL, or words in parentheses.
    pub old: String,
    pub new: String,
    pub forces_replacement: bool,
    /// It does so only for some values, or together with another argument.
    pub may_force_replacement: bool,
}

impl ArgumentChange {
    pub fn warning(&self) -> Option<&'static str> {
        self.forces_replacement
            .then_some("forces replacement")
            .or(self.may_force_replacement.then_some("may force replacement"))
    }
}

pub fn find(pairing: &Pairing<'_>, effects: &[Effect]) -> Vec<Change> {
    let none = Effect::default();
    let changes = pairing
        .pairs
        .iter()
        .enumerate()
        .filter_map(|(at, pair)| of_pair(pairing, pair, effects.get(at).unwrap_or(&none)));
    let mut changes = Vec::from_iter(changes);
    changes.sort_by_key(|change| (change.kind, std::cmp::Reverse(change.replacement)));
    changes
}

fn of_pair(pairing: &Pairing<'_>, pair: &Pair, effect: &Effect) -> Option<Change> {
    let (instance, old) = (pairing.instance(pair), pair.blue.or(pair.predecessor).map(|at| &pairing.blue[at]));
    let previous_address = old.map(|old| old.address.clone()).filter(|old| *old != instance.address);
    // A state or a template cannot be compared in every argument, so there only what surely differs is shown.
    let shown = pair.differences.iter().filter(|it| it.is_certain || old.is_some_and(|old| old.arguments.is_some()));
    let arguments = Vec::from_iter(shown.filter_map(|it| Some(argument(it, [old?, instance], effect))));
    let origin = previous_address.as_ref().map(|old| format!("Blue has it as {}. ", code(old))).unwrap_or_default();
    // One address on both sides can stand for two things in two places.
    let is_on_both = [pairing.blue, pairing.green].iter().all(|side| side.find(&instance.address).is_some());
    let parts =
        ["region", "project", "account"].into_iter().filter_map(|part| instance.place.get(part).filter(|_| is_on_both));
    let place = Some(listed(parts)).filter(|it| !it.is_empty()).map(|it| format!(" in {it}")).unwrap_or_default();
    let (kind, summary) = match (pair.green, old, pair.verdict) {
        (None, _, Verdict::Share) => return None,
        (None, _, Verdict::Retire) => (ChangeKind::Removed, format!("Only blue has it{place}. It is destroyed.")),
        (None, ..) => (ChangeKind::Removed, format!("Only blue has it{place}. It is left running.")),
        (_, None, Verdict::Share) => (ChangeKind::Added, "Only green has it. Green imports it.".to_owned()),
        (_, None, _) => (ChangeKind::Added, format!("Only green has it{place}. It is created.")),
        _ if effect.is_ignored => (
            ChangeKind::Changed,
            format!("{origin}It would be replaced. You chose `share`, so {} stays as it is.", listed(&effect.forcing)),
        ),
        _ if !arguments.is_empty() || effect.replacement == Replacement::Likely => {
            let causes = effect.causes.iter().map(|at| &pairing.green[*at].address);
            let has_cause = !effect.causes.is_empty() && effect.replacement == Replacement::Likely;
            let cause =
                if has_cause { format!(" It uses {}, which is replaced.", listed(causes)) } else { String::new() };
            let beside = if pair.verdict == Verdict::Share {
                ""
            } else {
                " Blue-green builds a second one, and retires this one."
            };
            (ChangeKind::Changed, format!("{origin}{}{cause}{beside}", effect.replacement.sentence()))
        }
        _ if previous_address.is_some() => {
            let open = if pair.blue.is_some() {
                effect.attributes()
            } else {
                instance.argument_names().map(str::to_owned).collect()
            };
            let rest = match open.is_empty() {
                true => "What runs stays as it is.".to_owned(),
                false => format!("It is not known whether {} would change.", listed(open)),
            };
            (ChangeKind::Moved, origin + &rest)
        }
        _ => return None,
    };
    let replacement = if kind == ChangeKind::Changed { effect.replacement } else { Replacement::No };
    Some(Change { address: instance.address.clone(), previous_address, kind, replacement, summary, arguments })
}

fn argument(difference: &Difference, sides: [&Instance; 2], effect: &Effect) -> ArgumentChange {
    let Difference { path, old, new, .. } = difference;
    let is_secret = sides.iter().any(|side| side.is_secret(path) || [old, new].iter().any(|it| hides(side, path, it)));
    let [old, mut new] = [old, new].map(|value| match value {
        _ if is_unset(value) => "(not set)".to_owned(),
        _ if is_secret => HIDDEN.to_owned(),
        _ => (value.weight() <= MOST_SHOWN)
            .then(|| literal(value))
            .filter(|it| it.len() <= MOST_SHOWN)
            .unwrap_or_else(|| "(a long value)".to_owned()),
    });
    // The same words can stand for another file, another data source or another instance.
    if old == new && !is_secret && difference.is_certain {
        new += " (changed)";
    }
    let [_, green] = sides;
    let (is_forcing, is_sure) =
        (effect.forcing.contains(path), catalog::forcing(&green.type_name, path) == Some(Forcing::Always));
    ArgumentChange {
        path: path.clone(),
        old,
        new,
        forces_replacement: is_forcing && is_sure,
        may_force_replacement: is_forcing && !is_sure,
    }
}

/// Whether one side's configuration keeps a value of either side from being shown.
fn hides(side: &Instance, path: &str, value: &Value) -> bool {
    let hidden = side.arguments.as_ref().map(|arguments| Rc::clone(&arguments.hidden)).unwrap_or_default();
    let is_among = |paths: &[String], path: &str| paths.iter().any(|other| overlap(path, other));
    is_among(&hidden.values, path) && !is_unset(value) && (value.term().is_none() || value.any_text("", &|_, _| true))
        || value.any_text(path, &|path, text| is_among(&hidden.texts, path) || secrecy::is_suspect(path, text))
}

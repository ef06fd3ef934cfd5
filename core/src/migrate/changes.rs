//! Lists what differs between blue and green, and hides the values that may be secret.

use super::comparison::Difference;
use super::inventory::Instance;
use super::pairing::{Members, Pair, Pairing};
use super::plan::{ArgumentChange, Change, ChangeKind, Replacement, Verdict};
use super::replacement::{Effect, Effects};
use super::text::{code, listed, literal};
use super::values::{is_unset, overlap};
use crate::catalog::{self, Forcing};
use crate::eval::Value;
use crate::secrecy::{self, HIDDEN};

/// A longer value is not shown.
const MAX_VALUE_LENGTH: usize = 160;

/// `effects` are those of the in-place strategy.
pub fn find(pairing: &Pairing<'_>, effects: &Effects) -> Vec<Change> {
    let mut changes = Vec::from_iter(pairing.pairs.iter().filter_map(|pair| of_pair(pairing, pair, effects)));
    changes.sort_by_key(|change| (change.kind, std::cmp::Reverse(change.replacement)));
    changes
}

fn of_pair(pairing: &Pairing<'_>, pair: &Pair, effects: &Effects) -> Option<Change> {
    let instance = pairing.instance(pair);
    let of_one_side = |kind, side: &str, outcome: &str| Change {
        address: instance.address.clone(),
        previous_address: None,
        kind,
        replacement: Replacement::No,
        summary: format!("Only {side} has this resource{}. {outcome}", place_if_ambiguous(pairing, instance)),
        arguments: Vec::new(),
    };
    match (pair.members, pair.predecessor, pair.verdict) {
        (Members::Both { blue, green }, ..) | (Members::Green(green), Some(blue), _) => {
            of_both_sides(pairing, pair, &pairing.blue[blue], &effects[green])
        }
        (Members::Blue(_), _, Verdict::Share) => None,
        (Members::Blue(_), _, Verdict::Retire) => {
            Some(of_one_side(ChangeKind::Removed, "blue", "It will be destroyed."))
        }
        (Members::Blue(_), ..) => Some(of_one_side(ChangeKind::Removed, "blue", "It will keep running.")),
        (Members::Green(_), _, Verdict::Share) => Some(of_one_side(ChangeKind::Added, "green", "Green imports it.")),
        (Members::Green(_), ..) => Some(of_one_side(ChangeKind::Added, "green", "It will be created.")),
    }
}

/// One address can stand for two resources, such as one in each of two regions. The place then tells them apart.
fn place_if_ambiguous(pairing: &Pairing<'_>, instance: &Instance) -> String {
    let is_on_both_sides = [pairing.blue, pairing.green].iter().all(|side| side.find(&instance.address).is_some());
    let parts = listed(["region", "project", "account"].into_iter().filter_map(|part| instance.place.get(part)));
    if is_on_both_sides && !parts.is_empty() { format!(" in {parts}") } else { String::new() }
}

fn of_both_sides(pairing: &Pairing<'_>, pair: &Pair, old: &Instance, effect: &Effect) -> Option<Change> {
    let new = pairing.instance(pair);
    // A state or a template cannot be compared in every argument, so only its certain differences are shown.
    let shown = pair.differences.iter().filter(|difference| difference.is_certain || old.arguments.is_some());
    let arguments = Vec::from_iter(shown.map(|difference| of_argument(difference, old, new, effect)));
    let previous_address = (old.address != new.address).then(|| old.address.clone());

    let mut sentences =
        Vec::from_iter(previous_address.iter().map(|old| format!("Its address in blue is {}.", code(old))));
    let (kind, replacement) = if effect.is_ignored {
        sentences.push(format!(
            "This change would replace the resource. You chose `share`, so the change of {} is ignored.",
            listed(&effect.forcing)
        ));
        (ChangeKind::Changed, effect.replacement)
    } else if !arguments.is_empty() || effect.replacement == Replacement::Likely {
        sentences.extend(describe_update(pairing, pair, effect));
        (ChangeKind::Changed, effect.replacement)
    } else if previous_address.is_some() {
        sentences.push(describe_move(pair, new, effect));
        (ChangeKind::Moved, Replacement::No)
    } else {
        return None;
    };
    let summary = sentences.join(" ");
    Some(Change { address: new.address.clone(), previous_address, kind, replacement, summary, arguments })
}

fn describe_update(pairing: &Pairing<'_>, pair: &Pair, effect: &Effect) -> Vec<String> {
    let mut sentences = vec![effect.replacement.sentence().to_owned()];
    if !effect.causes.is_empty() && effect.replacement == Replacement::Likely {
        let causes = listed(effect.causes.iter().map(|at| &pairing.green[*at].address));
        sentences.push(format!("The cause is the replacement of {causes}, which it uses."));
    }
    if pair.verdict.retires_blue() {
        sentences.push("Blue-green builds a second one, and destroys blue's at the end.".to_owned());
    } else if pair.verdict != Verdict::Share {
        sentences.push("Blue-green builds a second one, and leaves blue's running.".to_owned());
    }
    sentences
}

fn describe_move(pair: &Pair, new: &Instance, effect: &Effect) -> String {
    let uncompared = match pair.blue() {
        Some(_) => effect.attributes(),
        None => new.argument_names().map(str::to_owned).collect(),
    };
    match uncompared.is_empty() {
        true => "The running resource does not change.".to_owned(),
        false => format!("Twinform cannot tell whether {} would change.", listed(uncompared)),
    }
}

fn of_argument(difference: &Difference, blue: &Instance, green: &Instance, effect: &Effect) -> ArgumentChange {
    let Difference { path, old, new, is_certain } = difference;
    let is_secret_on =
        |side: &Instance| side.is_secret(path) || [old, new].iter().any(|value| hides(side, path, value));
    let is_secret = is_secret_on(blue) || is_secret_on(green);
    let [old, mut new] = [old, new].map(|value| display(value, is_secret));
    // Equal text can stand for another file, another data source or another instance.
    if old == new && !is_secret && *is_certain {
        new += " (changed)";
    }
    let is_forcing = effect.forcing.contains(path);
    let always_forces = catalog::forcing(&green.type_name, path) == Some(Forcing::Always);
    ArgumentChange {
        path: path.clone(),
        old,
        new,
        forces_replacement: is_forcing && always_forces,
        may_force_replacement: is_forcing && !always_forces,
    }
}

fn display(value: &Value, is_secret: bool) -> String {
    if is_unset(value) {
        return "(not set)".to_owned();
    }
    if is_secret {
        return HIDDEN.to_owned();
    }
    let text = (value.weight() <= MAX_VALUE_LENGTH).then(|| literal(value));
    text.filter(|text| text.len() <= MAX_VALUE_LENGTH).unwrap_or_else(|| "(a long value)".to_owned())
}

/// Whether the configuration of one side forbids showing this value, which may be from either side.
fn hides(side: &Instance, path: &str, value: &Value) -> bool {
    let (hidden_values, hidden_texts): (&[String], &[String]) = match &side.arguments {
        Some(arguments) => (&arguments.hidden.values, &arguments.hidden.texts),
        None => (&[], &[]),
    };
    let is_among = |paths: &[String], path: &str| paths.iter().any(|other| overlap(path, other));
    let has_content = || !is_unset(value) && (value.term().is_none() || value.any_text("", &|_, _| true));
    is_among(hidden_values, path) && has_content()
        || value.any_text(path, &|path, text| is_among(hidden_texts, path) || secrecy::is_suspect(path, text))
}

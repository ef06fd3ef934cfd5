//! Decides what becomes of each resource.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::inventory::{Inventory, Resource};
use super::matching::{Entry, Matching};
use super::text::code;
use crate::catalog::Role;
use crate::source::without_fence;
use crate::source::{Diagnostic, closest, decode};

const FILE_VERSION: u32 = 1;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Blue's stays, under blue's management.
    Keep,
    /// There is one for both, and green takes it over.
    Share,
    /// Green gets its own, and blue's is retired.
    Duplicate,
    /// So too, and its data is copied.
    Copy,
    New,
    Retire,
    #[default]
    Unknown,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    verdicts: BTreeMap<String, Verdict>,
}

pub fn read_verdicts(bytes: &[u8]) -> Result<BTreeMap<String, Verdict>, Diagnostic> {
    let refuse = |cause: String| {
        let remedy = r#"Write it as: {"version": 1, "verdicts": {"aws_sqs_queue.jobs": "share"}}"#;
        Diagnostic::error(None, format!("The verdicts cannot be read: {cause}."), remedy)
    };
    let text = decode(bytes).map(without_fence).ok_or_else(|| refuse("the file is not text".to_owned()))?;
    match serde_json::from_str(&text).map_err(|error| refuse(error.to_string()))? {
        File { version: FILE_VERSION, verdicts } => Ok(verdicts),
        File { version, .. } => Err(refuse(format!("version {version} is of a later Twinform"))),
    }
}

pub fn write_verdicts(verdicts: &BTreeMap<String, Verdict>) -> String {
    serde_json::to_string_pretty(&File { version: FILE_VERSION, verdicts: verdicts.clone() }).unwrap_or_default() + "\n"
}

pub fn decide(matching: &mut Matching<'_>, chosen: &BTreeMap<String, Verdict>) -> Result<(), Diagnostic> {
    for position in 0..matching.entries.len() {
        let (verdict, reason) = by_role(matching, &matching[position]);
        matching.set(position, verdict, reason.to_owned());
    }
    apply_choices(matching, chosen)?;
    spread_duplicates(matching);
    spread_shares(matching);
    keep_stores(matching);
    spread_keeps(matching);
    Ok(())
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Keep => "keep",
            Self::Share => "share",
            Self::Duplicate => "duplicate",
            Self::Copy => "copy",
            Self::New => "new",
            Self::Retire => "retire",
            Self::Unknown => "unknown",
        }
    }

    pub fn retires_blue(self) -> bool {
        matches!(self, Self::Duplicate | Self::Copy | Self::Retire)
    }
}

impl Matching<'_> {
    /// The verdicts that the user may give.
    pub fn choices(&self, entry: &Entry) -> Vec<Verdict> {
        let mut choices = match (entry.blue.is_empty(), entry.green.is_empty()) {
            (true, _) => vec![Verdict::New],
            (_, true) => vec![Verdict::Keep, Verdict::Retire],
            _ => vec![Verdict::Share, Verdict::Duplicate, Verdict::Copy, Verdict::Keep],
        };
        choices.retain(|it| *it != Verdict::Share || self.first(entry).is_some_and(can_be_imported));
        choices
    }

    fn set(&mut self, position: usize, verdict: Verdict, reason: String) {
        if let Some(entry) = self.entries.get_mut(position) {
            (entry.verdict, entry.reason) = (verdict, reason);
        }
    }

    /// Whether rules may still change it.
    fn is_open(&self, position: usize, verdict: Verdict) -> bool {
        self[position].verdict == verdict && !self[position].is_chosen
    }
}

fn can_be_imported(resource: &Resource) -> bool {
    resource.setting("id") != Some("none")
}

/// A rule that lets a server in must be there for each side's.
fn is_added(green: &Inventory, part: usize) -> bool {
    green[part].has("additive") && green[part].inputs().any(|need| green[need.resource].role() == Some(Role::Compute))
}

/// A part starts as its own, and follows its owner later.
fn by_role(matching: &Matching<'_>, entry: &Entry) -> (Verdict, &'static str) {
    let Some(blue) = entry.blue.first().map(|at| &matching.blue[*at]) else {
        return (Verdict::New, "Only green has it.");
    };
    let Some(&green) = entry.green.first() else {
        return match blue.role() {
            None => (Verdict::Unknown, "Only blue has it, and Twinform does not know what it is."),
            Some(Role::Data) => (Verdict::Keep, "Only blue has it, and it holds data."),
            Some(Role::Anchor) => (Verdict::Keep, "Only blue has it, and others may rely on it."),
            Some(Role::Part) if entry.blue.iter().any(|at| matching.blue.owner(*at).is_none()) => {
                (Verdict::Keep, "Only blue has it, and it belongs to something outside blue.")
            }
            Some(_) => (Verdict::Retire, "Only blue has it."),
        };
    };
    match blue.role() {
        None if blue.is_module() => (Verdict::Unknown, "What is in this remote module is not known."),
        None => (Verdict::Unknown, "Twinform does not know this type."),
        Some(Role::Data) if !can_be_imported(blue) => (Verdict::Unknown, "It holds data, and cannot be imported."),
        Some(_) if !can_be_imported(blue) => (Verdict::Duplicate, "It cannot be imported, so green makes its own."),
        Some(Role::Data) => (Verdict::Share, "It holds data."),
        Some(Role::Anchor) => (Verdict::Share, "Others know it by its name, address or key."),
        Some(Role::Part) if is_added(matching.green, green) => {
            (Verdict::Duplicate, "Green adds its own, for its own compute.")
        }
        Some(Role::Part) if matching.green.owner(green).is_none() => {
            (Verdict::Share, "It belongs to something that exists once.")
        }
        Some(Role::Part) => (Verdict::Duplicate, "It belongs to something that green has for itself."),
        Some(Role::Support) => (Verdict::Duplicate, "Nothing shared needs it, so green gets its own."),
        Some(Role::Compute) => (Verdict::Duplicate, "Green runs its own beside blue's."),
    }
}

/// A module's address is for all in it that can take the verdict, and yields to a longer address.
fn apply_choices(matching: &mut Matching<'_>, chosen: &BTreeMap<String, Verdict>) -> Result<(), Diagnostic> {
    let (blue, green) = (matching.blue, matching.green);
    let blues = blue.indices().map(|at| (blue[at].address.as_str(), matching.position_of_blue(at)));
    let greens = green.indices().map(|at| (green[at].address.as_str(), matching.position_of_green(at)));
    let positions: BTreeMap<&str, usize> = blues.chain(greens).collect();
    for (address, verdict) in chosen.iter().filter(|(_, verdict)| **verdict != Verdict::Unknown) {
        let prefix = format!("{address}.");
        let inside = positions.range(prefix.as_str()..).take_while(|(it, _)| it.starts_with(&prefix));
        let mut found =
            Vec::from_iter(inside.map(|(_, position)| *position).filter(|_| address.starts_with("module.")));
        found.extend(positions.get(address.as_str()));
        let Some(&first) = found.first() else {
            let error =
                Diagnostic::error(None, format!("There is no resource {address}."), "Name a block, with no index.");
            return Err(error.suggesting(closest(address, positions.keys().copied())));
        };
        found.retain(|position| matching.choices(&matching[*position]).contains(verdict));
        if found.is_empty() {
            let choices = Vec::from_iter(matching.choices(&matching[first]).into_iter().map(Verdict::name)).join(", ");
            let message = format!("{address} cannot have the verdict \"{}\".", verdict.name());
            return Err(Diagnostic::error(None, message, format!("Its choices are: {choices}.")));
        }
        for position in found {
            matching.set(position, *verdict, "You chose so.".to_owned());
            matching.entries.get_mut(position).into_iter().for_each(|entry| entry.is_chosen = true);
        }
    }
    Ok(())
}

/// For each resource, those that take a value from it.
fn readers(resources: &[Resource]) -> BTreeMap<usize, Vec<usize>> {
    let mut readers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (reader, resource) in resources.iter().enumerate() {
        resource.inputs().for_each(|need| readers.entry(need.resource).or_default().push(reader));
    }
    readers
}

/// What lies in a duplicated network is duplicated too, unless it can be switched or holds data.
fn spread_duplicates(matching: &mut Matching<'_>) {
    let (green, readers) = (matching.green, readers(&matching.green.resources));
    let is_anchor = |at: &usize| green[*at].role() == Some(Role::Anchor);
    let mut pending =
        Vec::from_iter(matching.own().filter(is_anchor).filter(|at| matching.of_green(*at).verdict != Verdict::New));
    while let Some(needed) = pending.pop() {
        for reader in readers.get(&needed).into_iter().flatten().copied().filter(is_anchor) {
            let position = matching.position_of_green(reader);
            if matching.is_open(position, Verdict::Share) && !green[reader].has("switch") {
                let reason = format!("It rests on {}, which green has for itself.", code(&green[needed].address));
                matching.set(position, Verdict::Duplicate, reason);
                pending.extend(&matching[position].green);
            }
        }
    }
}

/// A shared resource takes along its parts, and what serves it.
fn spread_shares(matching: &mut Matching<'_>) {
    let (green, readers) = (matching.green, readers(&matching.green.resources));
    let mut pending = Vec::from_iter(matching.shared());
    while let Some(shared) = pending.pop() {
        let is_part = |at: &usize| {
            green[*at].role() == Some(Role::Part) && green.owner(*at) == Some(shared) && !is_added(green, *at)
        };
        let parts = readers.get(&shared).into_iter().flatten().copied().filter(is_part);
        let serving =
            green[shared].inputs().map(|need| need.resource).filter(|at| green[*at].role() == Some(Role::Support));
        for (other, relation) in parts.map(|it| (it, "belongs to")).chain(serving.map(|it| (it, "serves"))) {
            let position = matching.position_of_green(other);
            if matching.is_open(position, Verdict::Duplicate) && can_be_imported(&green[other]) {
                matching.set(
                    position,
                    Verdict::Share,
                    format!("It {relation} {}, which is shared.", code(&green[shared].address)),
                );
                pending.extend(&matching[position].green);
            }
        }
    }
}

/// A part that holds data is retired only by a verdict on it, or on its owner.
fn keep_stores(matching: &mut Matching<'_>) {
    let blue = matching.blue;
    for at in blue.indices().filter(|at| blue[*at].has("stores")) {
        let owner = blue.owner(at).map(|owner| matching.of_blue(owner));
        let is_decided =
            matching.of_blue(at).is_chosen || owner.is_some_and(|it| it.is_chosen && it.verdict.retires_blue());
        if matching.of_blue(at).verdict.retires_blue() && !is_decided {
            matching.set(matching.position_of_blue(at), Verdict::Keep, "It holds data.".to_owned());
        }
    }
}

/// Of what only blue has, the parts and servants of all that stays are kept.
fn spread_keeps(matching: &mut Matching<'_>) {
    let (blue, readers) = (matching.blue, readers(&matching.blue.resources));
    let mut pending = Vec::from_iter(blue.indices().filter(|at| !matching.of_blue(*at).verdict.retires_blue()));
    while let Some(staying) = pending.pop() {
        let is_part = |at: &usize| blue[*at].role() == Some(Role::Part) && blue.owner(*at) == Some(staying);
        let parts = readers.get(&staying).into_iter().flatten().copied().filter(is_part);
        let is_shared = matching.of_blue(staying).verdict == Verdict::Share;
        let needed = blue[staying]
            .inputs()
            .map(|it| it.resource)
            .filter(|at| !is_shared || blue[*at].role() != Some(Role::Compute));
        for (other, relation) in parts.map(|it| (it, "belongs to")).chain(needed.map(|it| (it, "serves"))) {
            let position = matching.position_of_blue(other);
            if matching.is_open(position, Verdict::Retire) {
                matching.set(
                    position,
                    Verdict::Keep,
                    format!("It {relation} {}, which stays.", code(&blue[staying].address)),
                );
                pending.push(other);
            }
        }
    }
}

//! Decides what becomes of each instance in blue-green, from the user's verdicts and from the defaults.

mod defaults;
mod duplicates;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Options;
use super::inventory::{Inventory, Origin};
use super::pairing::{Pair, Pairing};
use super::stack::Stack;
use crate::source::{Code, Diagnostic, closest, decode, without_fence};

const FILE_VERSION: u32 = 1;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Verdict {
    Keep,
    Share,
    Duplicate,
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
        Diagnostic::error(Code::InvalidVerdictFile, None, format!("The verdicts cannot be read: {cause}."), remedy)
    };
    let text = decode(bytes).map(without_fence).ok_or_else(|| refuse("the file is not text".to_owned()))?;
    // The parser's own message may quote a value.
    let at = |error: serde_json::Error| refuse(format!("see line {}, column {}", error.line(), error.column()));
    match serde_json::from_str(&text).map_err(at)? {
        File { version: FILE_VERSION, verdicts } => Ok(verdicts),
        File { version, .. } => Err(refuse(format!("version {version} is of a later Twinform"))),
    }
}

pub fn write_verdicts(verdicts: &BTreeMap<String, Verdict>) -> String {
    serde_json::to_string_pretty(&File { version: FILE_VERSION, verdicts: verdicts.clone() }).unwrap_or_default() + "\n"
}

/// `unfit` gets each address whose verdict cannot be given. The error is about the first.
pub fn decide(
    pairing: &mut Pairing<'_>,
    blue: &Origin,
    green: &Stack,
    options: &Options,
    unfit: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    for position in 0..pairing.pairs.len() {
        let (verdict, reason) = defaults::of_pair(pairing, &pairing[position], green, options.copies);
        pairing.set(position, verdict, reason.to_owned());
    }
    apply_choices(pairing, blue, &options.verdicts, unfit)?;
    defaults::hold_ambiguous(pairing);
    duplicates::spread(pairing);
    if !options.copies {
        duplicates::share_unswitched(pairing);
    }
    defaults::share_predecessors(pairing);
    defaults::keep_stores(pairing);
    defaults::spread_keeps(pairing);
    if let Origin::Template(template) = blue {
        while defaults::keep_touching(pairing, template) {
            defaults::spread_keeps(pairing);
        }
    }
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

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Keep => "Blue's is left running, and green does not manage it.",
            Self::Share => "There is one, and green takes it over.",
            Self::Duplicate => "Green gets its own, and blue's is destroyed at the end.",
            Self::Copy => "Green gets its own with blue's data, and blue's is destroyed at the end.",
            Self::New => "Green creates it.",
            Self::Retire => "Blue's is destroyed.",
            Self::Unknown => "Blue's is left running, and nothing is retired until you decide.",
        }
    }

    pub fn retires_blue(self) -> bool {
        matches!(self, Self::Duplicate | Self::Copy | Self::Retire)
    }
}

impl Pairing<'_> {
    /// The verdicts that the user may give.
    pub fn choices(&self, pair: &Pair, blue: &Origin) -> Vec<Verdict> {
        let can_be_shared =
            blue.has_state() && self.can_carry(pair) || self.instance(pair).setting("id") != Some("none");
        match (pair.blue, pair.green) {
            (None, _) if pair.verdict == Verdict::Share || pair.predecessor.is_some() => {
                vec![Verdict::Share, Verdict::New]
            }
            (None, _) => vec![Verdict::New],
            (_, None) if pair.verdict == Verdict::Share => vec![Verdict::Share],
            (_, None) => vec![Verdict::Keep, Verdict::Retire],
            _ if can_be_shared => vec![Verdict::Share, Verdict::Duplicate, Verdict::Copy, Verdict::Keep],
            _ => vec![Verdict::Duplicate, Verdict::Copy, Verdict::Keep],
        }
    }

    fn set(&mut self, position: usize, verdict: Verdict, reason: String) {
        if let Some(pair) = self.pairs.get_mut(position) {
            (pair.verdict, pair.reason) = (verdict, reason);
        }
    }

    /// Whether it has this verdict, and the defaults may still change that.
    fn is_open(&self, position: usize, verdict: Verdict) -> bool {
        self[position].verdict == verdict && !self[position].is_chosen
    }
}

/// The address of a block or a module is for all in it that can take the verdict, and yields to a longer address.
fn apply_choices(
    pairing: &mut Pairing<'_>,
    origin: &Origin,
    chosen: &BTreeMap<String, Verdict>,
    unfit: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    if chosen.is_empty() {
        return Ok(());
    }
    let (of_blue, of_green) = (by_address(pairing.blue), by_address(pairing.green));
    let mut first_error = None;
    for (address, verdict) in chosen.iter().filter(|(_, verdict)| **verdict != Verdict::Unknown) {
        let mut found = named_by(address, &of_green);
        // An address that green uses is for green's instances. What blue had there may go on at another address.
        let is_greens = !found.is_empty();
        let blues = named_by(address, &of_blue).into_iter().map(|at| pairing.position_of_blue(at));
        found.extend(blues.filter(|position| !is_greens || pairing[*position].green.is_none()));
        let Some(&first) = found.first() else {
            first_error.get_or_insert_with(|| {
                let remedy = "Name a block, an instance or a module of blue or green.";
                let error = Diagnostic::error(
                    Code::VerdictForUnknownResource,
                    None,
                    format!("There is no resource {address}."),
                    remedy,
                );
                error.suggesting(closest(address, of_green.keys().chain(of_blue.keys()).copied()))
            });
            unfit.push(address.clone());
            continue;
        };
        found.retain(|position| pairing.choices(&pairing[*position], origin).contains(verdict));
        if found.is_empty() {
            let choices =
                Vec::from_iter(pairing.choices(&pairing[first], origin).into_iter().map(Verdict::name)).join(", ");
            let message = format!("{address} cannot have the verdict \"{}\".", verdict.name());
            first_error.get_or_insert(Diagnostic::error(
                Code::VerdictNotAllowed,
                None,
                message,
                format!("Its choices are: {choices}."),
            ));
            unfit.push(address.clone());
        }
        for position in found {
            pairing.set(position, *verdict, "You chose so.".to_owned());
            pairing.pairs.get_mut(position).into_iter().for_each(|pair| pair.is_chosen = true);
        }
    }
    first_error.map_or(Ok(()), Err)
}

/// The instances, by their own addresses and by those of their blocks.
fn by_address(side: &Inventory) -> BTreeMap<&str, Vec<usize>> {
    let mut instances = BTreeMap::<&str, Vec<usize>>::new();
    for at in side.indices() {
        for address in [&side[at].address, &side.block_of(at).address] {
            instances.entry(address).or_default().push(at);
        }
    }
    instances
}

fn named_by(address: &str, instances: &BTreeMap<&str, Vec<usize>>) -> Vec<usize> {
    let prefix = format!("{address}.");
    let inside = instances.range(prefix.as_str()..).take_while(|(it, _)| it.starts_with(&prefix));
    let inside = inside.map(|(_, all)| all).filter(|_| address.starts_with("module."));
    inside.chain(instances.get(address)).flatten().copied().collect()
}

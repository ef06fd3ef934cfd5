//! The verdicts that the user may choose, and those that the user has chosen.

use std::collections::BTreeMap;

use crate::migrate::inventory::Inventory;
use crate::migrate::origin::Origin;
use crate::migrate::pairing::{Members, Pair, Pairing};
use crate::migrate::plan::Verdict;
use crate::source::{Code, Diagnostic, closest};

/// The user's verdicts that cannot be applied.
pub struct Rejection {
    /// The error is about the first of the addresses.
    pub error: Diagnostic,
    pub addresses: Vec<String>,
}

/// The instances of one side, by their own addresses and by the addresses of their blocks.
struct AddressIndex<'a>(BTreeMap<&'a str, Vec<usize>>);

/// The verdicts that the user may choose for a pair.
pub fn choices(pairing: &Pairing<'_>, pair: &Pair, blue: &Origin) -> Vec<Verdict> {
    let can_be_imported = pairing.instance(pair).setting("id") != Some("none");
    let can_be_shared = blue.has_state() && pairing.can_reuse_state(pair) || can_be_imported;
    let is_shared = pair.verdict == Verdict::Share;
    match pair.members {
        Members::Green(_) if is_shared || pair.predecessor.is_some() => vec![Verdict::Share, Verdict::New],
        Members::Green(_) => vec![Verdict::New],
        Members::Blue(_) if is_shared => vec![Verdict::Share],
        Members::Blue(_) => vec![Verdict::Keep, Verdict::Retire],
        Members::Both { .. } if can_be_shared => vec![Verdict::Share, Verdict::Duplicate, Verdict::Copy, Verdict::Keep],
        Members::Both { .. } => vec![Verdict::Duplicate, Verdict::Copy, Verdict::Keep],
    }
}

/// A verdict on a block or a module applies to each instance in it that can take that verdict. A longer address comes
/// later in `chosen`, and so overrides it.
pub fn apply(pairing: &mut Pairing<'_>, origin: &Origin, chosen: &BTreeMap<String, Verdict>) -> Result<(), Rejection> {
    if chosen.is_empty() {
        return Ok(());
    }
    let (blue, green) = (AddressIndex::of(pairing.blue), AddressIndex::of(pairing.green));
    let mut rejection = None;
    for (address, verdict) in chosen.iter().filter(|(_, verdict)| **verdict != Verdict::Unknown) {
        let named = pairs_at(address, pairing, &blue, &green);
        let can_take_verdict = |position: &usize| choices(pairing, &pairing[*position], origin).contains(verdict);
        let accepting = Vec::from_iter(named.iter().copied().filter(can_take_verdict));
        if accepting.is_empty() {
            let error = || match named.first() {
                Some(first) => not_allowed(address, *verdict, &choices(pairing, &pairing[*first], origin)),
                None => unknown_resource(address, green.0.keys().chain(blue.0.keys()).copied()),
            };
            let rejection = rejection.get_or_insert_with(|| Rejection { error: error(), addresses: Vec::new() });
            rejection.addresses.push(address.clone());
        }
        for position in accepting {
            pairing[position].set_verdict(*verdict, "You chose this verdict.");
            pairing[position].is_chosen = true;
        }
    }
    rejection.map_or(Ok(()), Err)
}

/// The positions of the pairs that an address names.
fn pairs_at(address: &str, pairing: &Pairing<'_>, blue: &AddressIndex<'_>, green: &AddressIndex<'_>) -> Vec<usize> {
    let mut found = green.instances_at(address);
    // An address that green uses means green's instances. What blue had there may now be at another address.
    let is_used_by_green = !found.is_empty();
    let of_blue = blue.instances_at(address).into_iter().map(|at| pairing.position_of_blue(at));
    found.extend(of_blue.filter(|position| !is_used_by_green || pairing[*position].green().is_none()));
    found
}

fn unknown_resource<'a>(address: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    let message = format!("There is a verdict for {address}, but neither blue nor green has that resource.");
    let remedy = "Name a block, an instance or a module of blue or green.";
    Diagnostic::error(Code::VerdictForUnknownResource, None, message, remedy).suggesting(closest(address, known))
}

fn not_allowed(address: &str, verdict: Verdict, choices: &[Verdict]) -> Diagnostic {
    let message = format!("{address} cannot have the verdict \"{}\".", verdict.name());
    let choices = Vec::from_iter(choices.iter().map(|choice| choice.name())).join(", ");
    Diagnostic::error(Code::VerdictNotAllowed, None, message, format!("Choose one of: {choices}."))
}

impl<'a> AddressIndex<'a> {
    fn of(side: &'a Inventory) -> Self {
        let mut instances = BTreeMap::<&str, Vec<usize>>::new();
        for at in side.indices() {
            for address in [&side[at].address, &side.block_of(at).address] {
                instances.entry(address).or_default().push(at);
            }
        }
        Self(instances)
    }

    /// The address may be that of an instance, a block or a module.
    fn instances_at(&self, address: &str) -> Vec<usize> {
        let prefix = format!("{address}.");
        let inside = self.0.range(prefix.as_str()..).take_while(|(other, _)| other.starts_with(&prefix));
        let inside = inside.map(|(_, instances)| instances).filter(|_| address.starts_with("module."));
        inside.chain(self.0.get(address)).flatten().copied().collect()
    }
}

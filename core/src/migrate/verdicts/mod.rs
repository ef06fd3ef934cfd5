//! Decides what blue-green does with each instance, from the user's verdicts and from the default rules.

mod choices;
mod defaults;
mod duplicates;
mod file;
mod keeps;

pub use choices::{Rejection, choices};
pub use file::{read_verdicts, write_verdicts};

use super::options::Options;
use super::origin::Origin;
use super::pairing::Pairing;
use super::stack::Stack;

/// The order of the rules matters, because each one reads the verdicts that the earlier ones have set.
pub fn decide(pairing: &mut Pairing<'_>, blue: &Origin, green: &Stack, options: &Options) -> Result<(), Rejection> {
    defaults::assign(pairing, green, options.copies);
    choices::apply(pairing, blue, &options.verdicts)?;
    keeps::keep_ambiguous(pairing);
    duplicates::spread(pairing);
    if !options.copies {
        duplicates::share_unswitched(pairing);
    }
    keeps::share_predecessors(pairing);
    keeps::keep_parts_with_data(pairing);
    keeps::keep_what_is_needed(pairing);
    if let Origin::CloudFormation(stack) = blue {
        while keeps::keep_what_would_change_others(pairing, stack) {
            keeps::keep_what_is_needed(pairing);
        }
    }
    Ok(())
}

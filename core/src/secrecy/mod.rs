//! The one place that decides what a message, a difference, a graph or a runbook may show. `docs/secrets.md` has the rules.
//!
//! `signs` judges a name or a text by itself. `places` and `flow` follow values through a stack's modules. `line` hides
//! the values in a line of source, which may not even parse, and `message` hides those that a diagnostic quotes.

mod flow;
mod line;
mod message;
mod places;
mod recorded;
mod signs;

pub(crate) use flow::{HiddenPaths, KeySecrecy, Secrets};
pub use line::{ShownLine, shown_line};
pub(crate) use message::withhold_environment;
pub(crate) use recorded::{add_listed_texts, add_marked_texts};
pub(crate) use signs::{has_credentials, is_suspect};

/// What stands for a whole value.
pub const HIDDEN: &str = "(sensitive)";

/// What stands for a part of a line or of a sentence.
pub const MASK: &str = "***";

/// What stands for the key of an instance.
pub(crate) fn hidden_key(number: usize) -> String {
    format!("(sensitive {number})")
}

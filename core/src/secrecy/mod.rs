//! Decides what a message, a difference, a graph or a runbook may show. `docs/secrets.md` has the rules.
//!
//! `likeness` recognizes what is probably a secret, and `signs` what may be one. `places` and `flow`
//! follow values through a stack's modules, and `recorded` reads the marks of a state or a plan. `scan` finds the
//! values
//! in a file, which may not even parse. `line` hides them in a line of source, and `message` in a diagnostic's text.
//! `suspects` lists the lines of any text that seem to hold a secret.

mod flow;
mod likeness;
mod line;
mod message;
mod places;
mod recorded;
mod scan;
mod signs;
mod suspects;

pub(crate) use flow::{HiddenPaths, KeySecrecy, Secrets};
pub(crate) use likeness::{is_literal_secret, names_secret};
pub use line::{ShownLine, shown_line};
pub(crate) use message::{has_withheld, withhold_environment};
pub(crate) use recorded::{add_listed_texts, add_marked_texts};
pub(crate) use signs::{has_credentials, is_suspect, without_credentials};
pub use suspects::suspect_lines;

/// The text that replaces a whole value.
pub const HIDDEN: &str = "(sensitive)";

/// The text that replaces a part of a line or of a sentence.
pub const MASK: &str = "***";

/// The text that replaces the key of an instance.
pub(crate) fn hidden_key(number: usize) -> String {
    format!("(sensitive {number})")
}

//! Lists files in a message.

use std::collections::BTreeSet;

/// Any further files are only counted.
const MAX_NAMED: usize = 10;

/// Gives text such as "a, b and 3 more", or `None` if there are no files.
pub fn file_list(files: &BTreeSet<impl AsRef<str>>) -> Option<String> {
    let names = Vec::from_iter(files.iter().take(MAX_NAMED).map(AsRef::as_ref)).join(", ");
    match files.len().checked_sub(MAX_NAMED) {
        Some(more @ 1..) => Some(format!("{names} and {more} more")),
        _ => (!files.is_empty()).then_some(names),
    }
}

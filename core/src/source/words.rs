//! Helpers for the numbers in messages and names.

/// A count with its noun, such as `1 stack` or `2 stacks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The names to try, in order, until one is free: `stem`, and then `stem` with a number from 2.
pub fn numbered(stem: &str, separator: &str) -> impl Iterator<Item = String> {
    (1..).map(move |number| with_number(stem, separator, number))
}

pub(crate) fn with_number(stem: &str, separator: &str, number: u32) -> String {
    if number == 1 { stem.to_owned() } else { format!("{stem}{separator}{number}") }
}

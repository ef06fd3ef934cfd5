//! Small things that messages and names everywhere are made of.

/// `1 stack`, `2 stacks`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The names to try, in order, until one is free: `stem`, and then `stem` with a number from 2.
pub(crate) fn numbered(stem: &str, separator: &str) -> impl Iterator<Item = String> {
    std::iter::once(stem.to_owned()).chain((2_u32..).map(move |number| format!("{stem}{separator}{number}")))
}

//! Heredocs, for the strings that one can hold byte for byte.

use super::{Layout, json_template};
use crate::config::{Expr, ExprKind, Part};

const MARKER: &str = "EOT";

/// The lines of an indented one start at the margin. [`super::format`] knows how far to move them.
pub fn heredoc(string: &Expr) -> Option<String> {
    let ends_in_directive = match &string.kind {
        ExprKind::Text(text) if text.ends_with('\n') => false,
        ExprKind::Template(parts) => matches!(parts.last()?, Part::If { .. } | Part::For { .. }),
        _ => return None,
    };
    let mut text = json_template(string, Layout::Flat).text;
    if ends_in_directive {
        // A heredoc always ends in a line break. The strip marker takes that one away.
        text = format!("{}~}}\n", text.strip_suffix('}')?);
    }
    // With no escapes at hand, these would be unseen, or be lost to an editor or to Git.
    let is_unseen = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t') || letter == '\u{feff}';
    let filled = || text.lines().filter(|line| !line.trim().is_empty());
    let holds_marker = text.lines().any(|line| line.trim() == MARKER);
    if !text.ends_with('\n') || filled().count() < 2 || text.contains(is_unseen) || holds_marker {
        return None;
    }
    // Terraform removes all indentation that the lines share, and with it any accent that follows a space.
    let is_indented = filled().any(|line| !line.starts_with(char::is_whitespace))
        && filled().all(|line| line.starts_with(|letter: char| letter.is_ascii()));
    Some(format!("<<{}{MARKER}\n{text}{MARKER}", if is_indented { "-" } else { "" }))
}

pub fn is_at_end(source: &str) -> bool {
    source.strip_suffix(MARKER).is_some_and(|before| before.ends_with('\n'))
}

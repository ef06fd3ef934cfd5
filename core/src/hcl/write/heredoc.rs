//! Writes a string as a heredoc, if one can hold it byte for byte.

use crate::config::{Expr, ExprKind, Part};

const MARKER: &str = "EOT";

/// `template` writes the string as a template. The lines of an indented heredoc start at the margin, and
/// [`super::format`] indents them later.
pub fn heredoc(string: &Expr, template: impl FnOnce() -> String) -> Option<String> {
    let ends_in_directive = match &string.kind {
        ExprKind::Text(text) if text.ends_with('\n') => false,
        ExprKind::Template(parts) => matches!(parts.last()?, Part::If { .. } | Part::For { .. }),
        _ => return None,
    };
    let mut text = template();
    if ends_in_directive {
        // A heredoc always ends in a line break. The strip marker takes that one away.
        text = format!("{}~}}\n", text.strip_suffix('}')?);
    }
    // A heredoc has no escapes, so these characters would be invisible, or an editor or Git would change them.
    let is_invisible =
        |character: char| character.is_control() && !matches!(character, '\n' | '\t') || character == '\u{feff}';
    let filled = || text.lines().filter(|line| !line.trim().is_empty());
    let holds_marker = text.lines().any(|line| line.trim() == MARKER);
    if !text.ends_with('\n') || filled().count() < 2 || text.contains(is_invisible) || holds_marker {
        return None;
    }
    // Terraform removes all indentation that the lines share, and with it any accent that follows a space.
    let is_indented = filled().any(|line| !line.starts_with(char::is_whitespace))
        && filled().all(|line| line.starts_with(|character: char| character.is_ascii()));
    Some(format!("<<{}{MARKER}\n{text}{MARKER}", if is_indented { "-" } else { "" }))
}

pub fn is_at_end(source: &str) -> bool {
    source.strip_suffix(MARKER).is_some_and(|before| before.ends_with('\n'))
}

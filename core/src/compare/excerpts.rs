//! The text that a difference shows of its two values.

use super::value::{Origin, Value};
use crate::config::ExprKind;
use crate::config::language::is_identifier;

const EXCERPT_LENGTH: usize = 100;
/// Two long excerpts start this many characters before their first difference.
const LEAD_LENGTH: usize = 30;

/// The step that selects a member, such as `.name` or `["a b"]`.
pub fn step(key: &Value<'_>) -> String {
    match (key.as_text(), key.origin) {
        (Some(name), Origin::Implied) => format!(".{name}"),
        (Some(name), _) if is_identifier(name) => format!(".{name}"),
        _ => format!("[{}]", key.to_hcl()),
    }
}

/// Whether the HCL of a value contains a string.
pub fn has_text(value: &Value<'_>) -> bool {
    match value.origin {
        Origin::Expr(expr) => expr.contains(|part| matches!(part.kind, ExprKind::Text(_) | ExprKind::Template(_))),
        Origin::Block(..) => false,
        Origin::Implied => value.as_text().is_some(),
    }
}

/// Whether the HCL of a value contains a string, a number or a boolean.
pub fn has_literal(value: &Value<'_>) -> bool {
    let Origin::Expr(expr) = value.origin else { return has_text(value) };
    has_text(value) || expr.contains(|part| matches!(part.kind, ExprKind::Number(_) | ExprKind::Bool(_)))
}

/// Cuts two texts down to the part around their first difference.
pub fn shortened(texts: [Option<String>; 2]) -> [Option<String>; 2] {
    let shared = match &texts {
        [Some(first), Some(second)] => {
            first.chars().zip(second.chars()).take_while(|(first, second)| first == second).count()
        }
        _ => 0,
    };
    let skipped = if shared + LEAD_LENGTH > EXCERPT_LENGTH { shared - LEAD_LENGTH } else { 0 };
    let dots = |is_cut: bool| if is_cut { "..." } else { "" };
    texts.map(|text| {
        let text = text?;
        let mut characters = text.chars().skip(skipped);
        let kept: String = characters.by_ref().take(EXCERPT_LENGTH).collect();
        Some(format!("{}{kept}{}", dots(skipped > 0), dots(characters.next().is_some())))
    })
}

//! How JSON spells blocks, and the arguments that Terraform does not evaluate.

use crate::config::language::{self, Reading};
use crate::config::{Element, Entry, Expr, ExprKind};
use crate::hcl::write::{Layout, expression, json_template};
use crate::schema::Field;

/// The literal that stands for an argument which is not a [`Reading::Value`]. Its strings are written as they are.
pub fn literal(expr: &Expr, reading: Reading) -> Expr {
    let is_source = matches!(reading, Reading::Keyword | Reading::Dependency);
    let text = |text: String| Expr::text(text, expr.span);
    let kind = match &expr.kind {
        _ if reading == Reading::Type => return text(expression(expr, Layout::Spread).text),
        ExprKind::Tuple(elements) => {
            let element = |element: &Element| Element {
                value: literal(&element.value, reading),
                comments: element.comments.clone(),
            };
            ExprKind::Tuple(elements.iter().map(element).collect())
        }
        ExprKind::Object(entries) => {
            let entry = |Entry { key, value, comments }: &Entry| {
                let is_aliases = reading == Reading::Requirement && key.as_text() == Some("configuration_aliases");
                let (key, value) =
                    (literal(key, reading), literal(value, if is_aliases { Reading::Keyword } else { reading }));
                Entry { key: key.literal_as_string().map_or(key, text), value, comments: comments.clone() }
            };
            ExprKind::Object(entries.iter().map(entry).collect())
        }
        // Terraform converts the digits exactly wherever it expects a number.
        ExprKind::Number(number) if !number.fits_double() => return text(number.to_string()),
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => expr.kind.clone(),
        _ if is_source => return text(expression(expr, Layout::Flat).text),
        // Only OpenTofu accepts a value that is not constant. It evaluates templates in a few such places.
        _ => {
            return expr
                .constant()
                .map_or_else(|| text(json_template(expr, Layout::Flat).text), |value| literal(&value, reading));
        }
    };
    Expr::new(kind, expr.span)
}

/// Whether a single block is written as an object. A list suits any block, and is needed if it is really an attribute.
pub fn is_lone_object(place: &[&str], keyword: &str, field: Option<&Field>) -> bool {
    match language::nested_block(place, keyword) {
        Some(_) => !matches!(keyword, "validation" | "precondition" | "postcondition" | "assert" | "provisioner"),
        None => field.map_or(place.first() == Some(&"terraform"), Field::is_one_object),
    }
}

/// Whether blocks of one type share an object, each under its label. Those whose order counts go in a list instead.
pub fn shares_object(keyword: &str) -> bool {
    keyword == "provider_meta"
}

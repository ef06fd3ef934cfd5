//! Points module sources and file functions at the new place of what they name.

use super::mentions;
use crate::config::{Config, Expr, ExprKind, Item, Part};

pub fn redirect(config: &mut Config, new_place: impl Fn(&str) -> Option<String>) {
    for declaration in &mut config.declarations {
        let is_module = declaration.keyword() == "module";
        for item in declaration.body.items.iter_mut().filter(|item| is_module && item.name() == "source") {
            if let Item::Attribute(source) = item
                && let Some(place) = source.value.as_text().and_then(&new_place)
            {
                source.value = Expr::text(format!("./{place}"), source.value.span);
            }
        }
        declaration.body.rewrite(&mut |expr| {
            let Some((old, new)) = mentions::read_by(expr)
                .and_then(|(_, mention)| Some((mention.path.clone(), new_place(&mention.path)?)))
            else {
                return;
            };
            let ExprKind::Call(call) = &mut expr.kind else { return };
            let text = match call.arguments.first_mut().map(|argument| &mut argument.value.kind) {
                Some(ExprKind::Text(text)) => Some(text),
                Some(ExprKind::Template(parts)) => {
                    parts.iter_mut().find_map(|part| if let Part::Text(text) = part { Some(text) } else { None })
                }
                _ => None,
            };
            text.into_iter().for_each(|text| *text = text.replacen(&old, &new, 1));
        });
    }
}

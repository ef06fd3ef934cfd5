//! Points module sources and file functions at the copies of what they name.

use std::collections::BTreeMap;

use super::file_calls::{written_path, written_source};
use crate::config::{Config, Expr, ExprKind, Item, Part};

/// The folder, inside the stack's folder, for the files that were outside the module's folder.
pub const EXTERNAL_FOLDER: &str = "external";

/// The new start of each path, by the start that is written today.
#[derive(Debug, Default, Clone)]
pub struct Redirections {
    pub sources: BTreeMap<String, String>,
    pub files: BTreeMap<String, String>,
}

impl Redirections {
    pub fn apply(&self, config: &mut Config) {
        for declaration in &mut config.declarations {
            let is_module = declaration.keyword() == "module";
            for item in declaration.body.items.iter_mut().filter(|item| is_module && item.name() == "source") {
                if let Item::Attribute(source) = item
                    && let Some((old, new)) =
                        written_source(&source.value).and_then(|start| self.sources.get_key_value(&start))
                {
                    replace(&mut source.value, old, &format!("./{new}"));
                }
            }
            if self.files.is_empty() {
                continue;
            }
            declaration.body.rewrite(&mut |expr| {
                if let Some((old, new)) = written_path(expr).and_then(|start| self.files.get_key_value(&start))
                    && let ExprKind::Call(call) = &mut expr.kind
                    && let Some(path) = call.arguments.first_mut()
                {
                    replace(&mut path.value, old, new);
                }
            });
        }
    }
}

/// `old` is the written start of this path, so it is in the first text part.
fn replace(path: &mut Expr, old: &str, new: &str) {
    let text = match &mut path.kind {
        ExprKind::Text(text) => Some(text),
        ExprKind::Template(parts) => {
            parts.iter_mut().find_map(|part| if let Part::Text(text) = part { Some(text) } else { None })
        }
        _ => None,
    };
    if let Some(text) = text {
        *text = text.replacen(old, new, 1);
    }
}

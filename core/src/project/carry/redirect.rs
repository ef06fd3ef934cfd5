//! Points module sources and file functions at the new place of what they name.

use std::collections::BTreeMap;

use super::mentions::file_call;
use super::pattern::is_relative;
use crate::config::language::is_local_source;
use crate::config::{Config, Expr, ExprKind, Item, Part};

/// The new place for the start of a path, as it is written.
#[derive(Default)]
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
                        written_source(&source.value).and_then(|it| self.sources.get_key_value(&it))
                {
                    replace(&mut source.value, old, &format!("./{new}"));
                }
            }
            if self.files.is_empty() {
                continue;
            }
            declaration.body.rewrite(&mut |expr| {
                if let Some((old, new)) = written_path(expr).and_then(|it| self.files.get_key_value(&it))
                    && let ExprKind::Call(call) = &mut expr.kind
                    && let Some(path) = call.arguments.first_mut()
                {
                    replace(&mut path.value, old, new);
                }
            });
        }
    }
}

/// Of a call of a file function: its whole path, or the folders that are written at the start of it.
pub fn written_path(call: &Expr) -> Option<String> {
    written_start(&file_call(call)?.1.arguments.first()?.value)
}

pub fn written_source(source: &Expr) -> Option<String> {
    written_start(source).filter(|start| is_local_source(&format!("{start}/")))
}

fn written_start(path: &Expr) -> Option<String> {
    let (text, is_open) = match &path.kind {
        ExprKind::Text(text) => (text.as_str(), false),
        ExprKind::Template(parts) => match parts.as_slice() {
            [Part::Text(text), ..] => (text.as_str(), true),
            [Part::Value(start), Part::Text(text), rest @ ..] if start.is_folder() => {
                (text.strip_prefix('/')?, !rest.is_empty())
            }
            _ => return None,
        },
        _ => return None,
    };
    let start = if is_open { text.rsplit_once('/')?.0 } else { text };
    is_relative(start).then(|| start.to_owned())
}

fn replace(path: &mut Expr, old: &str, new: &str) {
    let text = match &mut path.kind {
        ExprKind::Text(text) => Some(text),
        ExprKind::Template(parts) => {
            parts.iter_mut().find_map(|part| if let Part::Text(text) = part { Some(text) } else { None })
        }
        _ => None,
    };
    text.into_iter().for_each(|text| *text = text.replacen(old, new, 1));
}

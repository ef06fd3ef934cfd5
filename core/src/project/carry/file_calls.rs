//! Recognizes calls of file functions, and the part of a path that is written out.

use super::pattern::is_relative;
use crate::config::language::is_local_source;
use crate::config::{Call, Expr, ExprKind, Part};

/// The function's name and the call, if the function reads the file that its first argument names.
pub fn file_call(expr: &Expr) -> Option<(&str, &Call)> {
    let ExprKind::Call(call) = &expr.kind else { return None };
    let name = call.name.trim_start_matches("core::");
    (name.starts_with("file") || name == "templatefile").then_some((name, call))
}

/// The whole path in a call of a file function. If a part is computed, this is the folders before that part.
pub fn written_path(call: &Expr) -> Option<String> {
    written_start(&file_call(call)?.1.arguments.first()?.value)
}

/// The same for the source of a local module.
pub fn written_source(source: &Expr) -> Option<String> {
    written_start(source).filter(|start| is_local_source(&format!("{start}/")))
}

fn written_start(path: &Expr) -> Option<String> {
    let (text, is_partial) = match &path.kind {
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
    let start = if is_partial { text.rsplit_once('/')?.0 } else { text };
    is_relative(start).then(|| start.to_owned())
}

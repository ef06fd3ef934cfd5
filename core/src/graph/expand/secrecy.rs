//! Which blocks and arguments are a source of secrets.

use crate::config::{Address, Body, Expr, ExprKind, secrets};

fn is_marking(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Call(call) if call.name == "sensitive")
}

/// The paths of those that call `sensitive`.
pub fn marked_arguments(body: &Body) -> Vec<String> {
    let mut paths = Vec::new();
    body.walk_arguments(&mut vec!["resource"], &mut Vec::new(), &mut Vec::new(), &mut |names, expr, _| {
        paths.extend(is_marking(expr).then(|| names.join(".")));
    });
    paths
}

pub fn is_secret(address: &Address, body: &Body) -> bool {
    let marks = body.attributes().any(|argument| argument.value.contains(is_marking));
    marks || body.flag("sensitive") || body.flag("ephemeral") || secrets::names_secret(address.name())
}

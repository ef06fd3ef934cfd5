//! The checks that need the library's tables.

use super::surface;
use crate::config::{Config, Expr, ExprKind, VariableType};
use crate::source::{Code, Diagnostic, closest};

pub fn check(config: &Config, diagnostics: &mut Vec<Diagnostic>) {
    for declaration in &config.declarations {
        declaration.walk_guarded(&mut |expr, context| {
            diagnostics.extend(unknown_function(expr).filter(|_| !context.ignores_failure()));
        });
        if let ("variable", Some(default)) = (declaration.keyword(), declaration.body.value("default")) {
            let wanted = declaration.body.value("type").map_or(VariableType::Any, VariableType::read);
            diagnostics.extend(inexact_default(default).filter(|_| wanted.contains(&VariableType::is_loose)));
        }
    }
}

/// This is only a warning, because a later Terraform may have the function.
fn unknown_function(expr: &Expr) -> Option<Diagnostic> {
    const OUTCOME: &str = "It is carried over as written.";
    let ExprKind::Call(call) = &expr.kind else { return None };
    let name = call.name.as_str();
    if name.contains("::") || surface::is_function(name) {
        return None;
    }
    let remedy = match name {
        "list" | "map" => {
            format!("It was removed in Terraform 0.15: use to{name} with a literal. {OUTCOME}")
        }
        _ => OUTCOME.to_owned(),
    };
    let diagnostic =
        Diagnostic::warning(Code::UnknownFunction, expr.span, format!("Terraform has no function \"{name}\"."), remedy);
    Some(diagnostic.suggesting(closest(name, surface::function_names())))
}

fn inexact_default(default: &Expr) -> Option<Diagnostic> {
    let is_inexact = |inner: &Expr| matches!(&inner.kind, ExprKind::Number(number) if !number.fits_double());
    let message =
        "This default has a number that the library cannot hold exactly. As a string, it would be another value.";
    let remedy = "Give the variable a type that says number. Terraform then converts the string back exactly.";
    default
        .constant()?
        .contains(is_inexact)
        .then(|| Diagnostic::error(Code::InexactDefault, default.span, message, remedy))
}

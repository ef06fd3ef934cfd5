//! The strings in a `backend` or `cloud` block. In JSON, OpenTofu reads them as templates, and Terraform as plain text.
//!
//! A wrong reading would name another state. So a string is read as a template if it uses something that OpenTofu
//! evaluates there, which Terraform then refuses in HCL. It is read as text if OpenTofu would refuse it. Any other
//! string that the two read differently is an error.

use crate::config::{Config, Expr, ExprKind};
use crate::hcl;
use crate::source::{Code, Diagnostic, Span};

/// The names that OpenTofu knows before it has a state.
const EARLY_NAMES: [&str; 5] = ["local", "path", "terraform", "tofu", "var"];

pub fn is_in_backend(place: &[&str]) -> bool {
    matches!(place, ["terraform", "backend" | "cloud", ..])
}

/// The meaning of such a string in JSON.
pub fn read(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    match template(text, span) {
        None => Ok(Expr::text(text, span)),
        Some(template) if template.constant().is_some() => Err(ambiguous_setting(span)),
        Some(template) => Ok(template),
    }
}

/// Reports the text that JSON has no safe spelling for.
pub fn check_backend(config: &Config, diagnostics: &mut Vec<Diagnostic>) {
    let mut blocks = Vec::from_iter(config.settings().into_iter().flat_map(|settings| settings.body.all_blocks()));
    blocks.retain(|block| is_in_backend(&["terraform", &block.keyword]));
    while let Some(block) = blocks.pop() {
        block.body.attributes().for_each(|attribute| check(&attribute.value, diagnostics));
        blocks.extend(block.body.all_blocks());
    }
}

fn check(value: &Expr, diagnostics: &mut Vec<Diagnostic>) {
    match &value.kind {
        ExprKind::Text(text) => diagnostics.extend(template(text, value.span).map(|_| ambiguous_setting(value.span))),
        ExprKind::Tuple(elements) => elements.iter().for_each(|element| check(&element.value, diagnostics)),
        ExprKind::Object(entries) => {
            entries.iter().flat_map(|entry| [&entry.key, &entry.value]).for_each(|part| check(part, diagnostics));
        }
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) => {}
        _ => value.constant().into_iter().for_each(|result| check(&result, diagnostics)),
    }
}

/// The template that OpenTofu reads, unless that is the same text or an error.
fn template(text: &str, span: Span) -> Option<Expr> {
    let template = hcl::read_template(text, span).ok().filter(|template| template.as_text() != Some(text))?;
    let mut is_early = true;
    template.walk(&mut Vec::new(), &mut |expr, bound| {
        if let ExprKind::Name(root, _) = &expr.kind {
            is_early &= EARLY_NAMES.contains(&root.as_str()) || bound.contains(&root.as_str());
        }
    });
    is_early.then_some(template)
}

fn ambiguous_setting(span: Span) -> Diagnostic {
    Diagnostic::error(
        Code::AmbiguousBackendSetting,
        span,
        "In JSON, Terraform and OpenTofu read the \"${\" or \"%{\" in this backend setting differently.",
        "Remove the setting, and pass it to init with -backend-config.",
    )
}

//! Finds the references to attributes that a resource does not have.

use super::ModuleSchemas;
use super::check::{Check, Validator};
use crate::config::{Address, Config, Declaration, Expr, ExprKind, Reference, Step};
use crate::source::Diagnostic;

/// A reference to an attribute that the resource's schema lacks.
pub struct MissingAttribute<'a> {
    pub expr: &'a Expr,
    pub diagnostic: Diagnostic,
    /// Whether Terraform refuses it before it evaluates anything, so that `try` does not catch it.
    pub is_static: bool,
}

/// For a conversion, all results are warnings.
pub fn missing_attributes<'a>(
    config: &'a Config,
    schemas: &ModuleSchemas<'_>,
    validator: &dyn Validator,
) -> Vec<MissingAttribute<'a>> {
    let (index, mut missing) = (config.index(), Vec::new());
    for declaration in &config.declarations {
        declaration.walk(&mut |expr, bound| {
            if let Some(Reference::Declared(address @ Address::Resource(_), steps)) = expr.resource_reference(bound)
                && let Some(target) = index.get(&address).and_then(|&position| config.declarations.get(position))
                && let Some(resource) = target.resource()
                && let Some((name, is_static)) = first_attribute(target, steps)
                && schemas.declaration(target).is_none_or(|binding| binding.fields.get(name).is_none())
                && let Some(check) = Check::new(schemas, resource.provider(&target.body), validator)
                && let Some(diagnostic) = check.unknown_attribute(resource, name, expr.span)
            {
                missing.push(MissingAttribute { expr, diagnostic, is_static });
            }
        });
    }
    missing
}

/// The attribute that the steps read from an instance of the resource, and whether Terraform checks it statically.
fn first_attribute<'a>(resource: &Declaration, steps: &'a [Step]) -> Option<(&'a str, bool)> {
    let (step, is_static) = match (resource.is_repeated(), steps) {
        (false, [step, ..]) => (step, true),
        (true, [Step::Index(key), step, ..]) => (step, matches!(key.kind, ExprKind::Number(_) | ExprKind::Text(_))),
        (true, [Step::Splat(each), ..]) if resource.body.sets("count") => (each.first()?, false),
        _ => return None,
    };
    Some((step.as_attribute()?, is_static))
}

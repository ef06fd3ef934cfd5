//! cdktn refuses newer Terraform features unless the app says which versions it targets.

use crate::config::{Config, Declaration, ExprKind, Mode};
use crate::schema::{ModuleSchemas, Provider};

/// The first minor version of Terraform 1 and of OpenTofu 1 with a feature. It is `None` if the product lacks the feature.
type Since = [Option<u32>; 2];

const PRODUCTS: [&str; 2] = ["terraform", "opentofu"];
const BY_DEFAULT: Since = [Some(5), Some(6)];
const EPHEMERAL_VALUES: Since = [Some(10), Some(11)];
const WRITE_ONLY_ARGUMENTS: Since = [Some(11), Some(11)];
const S3_LOCK_FILE: Since = [Some(10), Some(10)];

/// The `targetVersions` context that the module needs. It is empty if the library's default is enough.
pub fn target_versions(config: &Config, schemas: &ModuleSchemas<'_>) -> Vec<(&'static str, String)> {
    let mut needed = BY_DEFAULT;
    let mut need = |since: Since| {
        for (needed, since) in needed.iter_mut().zip(since) {
            *needed = needed.zip(since).map(|(needed, since)| needed.max(since));
        }
    };
    for declaration in &config.declarations {
        declaration.walk(&mut |expr, _| {
            if let ExprKind::Call(call) = &expr.kind {
                need(function_since(&call.name));
            }
        });
        if sets_write_only(declaration, schemas) {
            need(WRITE_ONLY_ARGUMENTS);
        }
        if declaration.resource().is_some_and(|resource| resource.mode == Mode::Ephemeral) {
            need(EPHEMERAL_VALUES);
        }
        if declaration.body.blocks("backend").any(|backend| backend.body.sets("use_lockfile")) {
            need(S3_LOCK_FILE);
        }
    }
    let targets = PRODUCTS.into_iter().zip(needed).filter(|_| needed != BY_DEFAULT);
    targets.filter_map(|(product, minor)| Some((product, format!(">=1.{}.0", minor?)))).collect()
}

/// Every edition of the provider's classes counts, because a package may be newer than the schema.
fn sets_write_only(declaration: &Declaration, schemas: &ModuleSchemas<'_>) -> bool {
    let Some(resource) = declaration.resource() else { return false };
    let editions = schemas.provider(resource.provider(&declaration.body)).into_iter().flat_map(Provider::with_editions);
    let mut fields =
        editions.filter_map(|edition| edition.binding(Some(resource))).flat_map(|binding| binding.fields.iter());
    fields.any(|field| field.is_write_only && declaration.body.sets(&field.name))
}

fn function_since(name: &str) -> Since {
    match name {
        "base64gunzip" | "cidrcontains" | "urldecode" => [None, Some(7)],
        "ephemeralasnull" => EPHEMERAL_VALUES,
        "issensitive" => [Some(8), Some(7)],
        "templatestring" => [Some(9), Some(7)],
        _ if name.starts_with("provider::") => [Some(8), Some(7)],
        _ => BY_DEFAULT,
    }
}

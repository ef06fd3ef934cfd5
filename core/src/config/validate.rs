//! Finds the errors that need no provider's schema.

use super::reference_errors::ReferenceCheck;
use super::structure_errors::StructureCheck;
use super::{Config, Expr};
use crate::source::{Code, Diagnostic, Severity};

/// The library does not look into strings, so a reference in a synthesized stack may be broken. That is only a warning.
pub fn validate(config: &Config, is_synthesized: bool, diagnostics: &mut Vec<Diagnostic>) {
    if config.declarations.is_empty() && !diagnostics.iter().any(Diagnostic::is_error) {
        let message = "This configuration declares nothing.";
        let remedy = "If another command generated it, check whether that command failed.";
        diagnostics.push(Diagnostic::notice(Code::EmptyConfiguration, None, message, remedy));
    }
    let (structure, references) = (StructureCheck::new(config), ReferenceCheck::new(config));
    for declaration in &config.declarations {
        structure.declaration(declaration, diagnostics);
        declaration.walk_guarded(&mut |expr, context| {
            let Some(error) = references.error(declaration, expr, context, diagnostics.len()) else { return };
            // Terraform reads a dynamic block's content only if it runs, so a working module can have an error there.
            diagnostics.push(if context.is_in_dynamic() {
                as_warning(error, "Terraform will fail once this dynamic block runs.")
            } else if is_synthesized {
                as_warning(error, "Terraform will fail on it.")
            } else {
                error
            });
        });
    }
}

/// The broken references that [`validate`] only warns of, each with its error.
pub fn latent_references(config: &Config, is_synthesized: bool) -> Vec<(&Expr, Diagnostic)> {
    let (references, mut found) = (ReferenceCheck::new(config), Vec::new());
    for declaration in &config.declarations {
        declaration.walk_guarded(&mut |expr, context| {
            if (is_synthesized || context.is_in_dynamic())
                && let Some(error) = references.error(declaration, expr, context, found.len())
            {
                found.push((expr, error));
            }
        });
    }
    found
}

fn as_warning(error: Diagnostic, outcome: &str) -> Diagnostic {
    let remedy = format!("{} {outcome} It is carried over as written.", error.remedy);
    Diagnostic { severity: Severity::Warning, remedy, ..error }
}

//! Hints about things that work, but that often cause trouble later.

use super::finding::{Finding, Rule};
use crate::catalog;
use crate::config::{Address, Body, Declaration, Expr, Kind, Mode};
use crate::modules::ModuleTree;
use crate::secrecy::is_literal_secret;
use crate::source::{Code, Diagnostic, Severity, Span};

pub fn check(tree: &ModuleTree<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (position, module) in tree.modules.iter().enumerate() {
        for declaration in &module.config.declarations {
            literal_secrets(declaration, &mut findings);
            findings.extend(unprotected_data(declaration));
            findings.extend(if position == 0 { unlocked_state(declaration) } else { provider_in_module(declaration) });
        }
    }
    findings
}

fn hint(code: Code, span: Span, message: String, remedy: &str) -> Finding {
    Finding { rule: Rule::Hint(code), diagnostic: Diagnostic::new(code, Severity::Hint, span, message, remedy) }
}

fn literal_secrets(declaration: &Declaration, findings: &mut Vec<Finding>) {
    let mut note = |name: &str, value: &Expr, is_sensitive: bool| {
        if value.as_text().is_some_and(|text| is_sensitive && !text.is_empty() || is_literal_secret(name, text)) {
            let remedy = "Anyone who can read the file has it. Take it from a sensitive variable or a secret store.";
            findings.push(hint(
                Code::LiteralSecret,
                value.span,
                format!("The secret \"{name}\" is written out."),
                remedy,
            ));
        }
    };
    let mut bodies: Vec<&Body> = vec![&declaration.body];
    while let Some(body) = bodies.pop() {
        bodies.extend(body.all_blocks().map(|block| &block.body));
        for argument in body.attributes() {
            match (declaration.address(), argument.name.as_str()) {
                (Some(Address::Variable(name)), "default") => note(name, &argument.value, body.flag("sensitive")),
                (Some(Address::Local(name) | Address::Output(name)), "value") => note(name, &argument.value, false),
                // An environment variable is often a block of a name and a value.
                (_, "value") => note(body.text("name").unwrap_or("value"), &argument.value, false),
                (_, name) => note(name, &argument.value, false),
            }
            argument.value.walk(&mut Vec::new(), &mut |expr, _| {
                for entry in expr.as_entries().into_iter().flatten() {
                    let key = entry.key.as_text().unwrap_or("");
                    let name = (key == "value").then(|| expr.entry("name")?.as_text()).flatten();
                    note(name.unwrap_or(key), &entry.value, false);
                }
            });
        }
    }
}

/// `prevent_destroy = false` also silences this hint, because it shows that the author has decided.
fn unprotected_data(declaration: &Declaration) -> Option<Finding> {
    let resource = declaration.resource().filter(|resource| resource.mode == Mode::Managed)?;
    let is_decided = declaration.body.blocks("lifecycle").any(|lifecycle| lifecycle.body.sets("prevent_destroy"));
    (!is_decided && catalog::wants_protection(&resource.type_name)).then(|| {
        let remedy = "Add lifecycle { prevent_destroy = true }, so that no plan can replace or delete it.";
        hint(
            Code::UnprotectedData,
            declaration.span,
            format!("{resource} holds data, and has no prevent_destroy."),
            remedy,
        )
    })
}

fn provider_in_module(declaration: &Declaration) -> Option<Finding> {
    let name = declaration.provider_name().filter(|_| !declaration.is_empty_provider())?;
    let remedy =
        "Such a module cannot be repeated, or removed in one step. Configure the provider in the root, and pass it in.";
    Some(hint(
        Code::ProviderInModule,
        declaration.span,
        format!("The provider {name} is configured in a child module."),
        remedy,
    ))
}

/// A backend without a bucket is skipped: it gets its settings at `init`, and those may include the lock.
fn unlocked_state(declaration: &Declaration) -> Option<Finding> {
    let mut backends = declaration.body.blocks("backend").filter(|_| declaration.kind == Kind::Settings);
    let backend = backends.find(|backend| backend.labels == ["s3"] && backend.body.sets("bucket"))?;
    let has_lock_file =
        backend.body.value("use_lockfile").is_some_and(|flag| flag.literal_as_string().as_deref() != Some("false"));
    (!has_lock_file && !backend.body.sets("dynamodb_table")).then(|| {
        let remedy = "Two runs at once can corrupt the state. Set use_lockfile = true, which needs version 1.10.";
        hint(Code::UnlockedState, backend.span, "This S3 backend does not lock the state.".to_owned(), remedy)
    })
}

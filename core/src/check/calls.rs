//! Checks each module block against the module that it calls.

use std::collections::BTreeMap;

use crate::config::{Address, Config, Declaration, language};
use crate::modules::{Module, ModuleTree};
use crate::source::{Code, Diagnostic, closest};

pub fn check(tree: &ModuleTree<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for module in &tree.modules {
        for block in &module.config.declarations {
            if let Some(address @ Address::Module(name)) = block.address()
                && let Some(called) = called(tree, module, name)
            {
                check_call(address, block, called, &mut diagnostics);
            }
        }
    }
    diagnostics
}

/// The module behind a module block, if all of it has been read.
pub fn called<'a>(tree: &'a ModuleTree<'_>, caller: &Module, name: &str) -> Option<&'a Config> {
    let called = tree.modules.get(*caller.calls.get(name)?.as_ref().ok()?)?;
    called.config.unreadable.is_empty().then_some(&called.config)
}

/// An error for each local module that is missing, because `terraform init` stops there.
pub fn missing_modules(tree: &ModuleTree<'_>) -> Vec<Diagnostic> {
    let missing = |module: &Module, block: &Declaration| {
        let Address::Module(name) = block.address()? else { return None };
        let Diagnostic { code, message, .. } = module.calls.get(name)?.as_ref().err()?;
        Some(Diagnostic::error(
            *code,
            block.body.value("source")?.span,
            message,
            "Correct the path, or supply the folder.",
        ))
    };
    let modules = tree.modules.iter();
    modules
        .flat_map(|module| module.config.declarations.iter().filter_map(move |block| missing(module, block)))
        .collect()
}

fn check_call(address: &Address, block: &Declaration, called: &Config, diagnostics: &mut Vec<Diagnostic>) {
    let variables = called.declarations.iter().filter_map(|declaration| match declaration.address()? {
        Address::Variable(name) => Some((name.as_str(), declaration.body.sets("default"))),
        _ => None,
    });
    let (variables, mut misspelt): (BTreeMap<&str, bool>, _) = (variables.collect(), Vec::new());
    let arguments = block
        .body
        .attributes()
        .filter(|argument| !language::meta_arguments("module").contains(&argument.name.as_str()));
    for argument in arguments.filter(|argument| !variables.contains_key(argument.name.as_str())) {
        let message = format!("{address} has no variable \"{}\".", argument.name);
        let suggestion = closest(&argument.name, variables.keys().copied());
        misspelt.extend(suggestion);
        diagnostics.push(
            Diagnostic::error(
                Code::UnknownModuleInput,
                argument.span,
                message,
                "Remove the argument, or declare the variable in the module.",
            )
            .suggesting(suggestion),
        );
    }
    let given = block.body.groups();
    for (name, has_default) in variables {
        if !has_default && !given.contains_key(name) && !misspelt.contains(&name) {
            let message = format!("{address} lacks a value for \"{name}\".");
            diagnostics.push(Diagnostic::error(
                Code::MissingModuleInput,
                block.span,
                message,
                "Add the argument, because the variable has no default.",
            ));
        }
    }
}

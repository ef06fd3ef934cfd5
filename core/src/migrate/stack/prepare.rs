//! Converts a configuration of any form to a folder of HCL, and reads that folder.

use std::collections::BTreeMap;

use super::{Calls, ROOT, Stack};
use crate::config::{Address, Config};
use crate::convert;
use crate::eval::{Assignments, Evaluator};
use crate::input;
use crate::instances::{self, Expansion, Purpose};
use crate::migrate::options::{Configuration, Options};
use crate::modules::{Module, ModuleTree};
use crate::schema::{self, Schemas};
use crate::source::{Code, Content, Diagnostic, Overlay, Severity, Sources, Span, Workspace, path};

/// The path at which the converted folder is laid over the workspace. No real folder has this name.
const VIRTUAL_FOLDER: &str = "\0";

/// `side` is "Blue" or "Green", for messages.
pub fn prepare(
    side: &str,
    workspace: &dyn Workspace,
    Configuration { input, stack }: Configuration<'_>,
    variable_files: &[String],
    schemas: &Schemas,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Stack, Diagnostic> {
    let mut diagnostics = input.diagnostics.clone();
    let (files, ignored) = convert::hcl_folder(workspace, input, stack, schemas, &options.include, &mut diagnostics);
    diagnostics.iter_mut().for_each(|diagnostic| diagnostic.escalate_for_deployment(false));
    diagnostics.retain(|diagnostic| diagnostic.is_error() || diagnostic.span.is_some());
    report(side, diagnostics, &input.sources, warnings)?;

    // The variable files are checked before they are renamed, so that a message has the name that the user knows.
    let (mut sources, mut errors) = (Sources::default(), Vec::new());
    Assignments::read(&Evaluator::new(workspace, VIRTUAL_FOLDER), variable_files, &mut sources, &mut errors);
    errors.retain(Diagnostic::is_error);
    report(side, errors, &sources, warnings)?;
    let mut files = BTreeMap::from_iter(files);
    files.extend((1..).zip(variable_files).map(|(number, file)| automatic_variable_file(number, file)));

    let folder = Overlay::new(workspace, VIRTUAL_FOLDER, &files);
    let mut converted = input::read(&folder, VIRTUAL_FOLDER, None);
    converted.sources.withhold(input.sources.withheld().clone());
    let root = converted.stacks.first().ok_or_else(|| {
        Diagnostic::error(Code::NoConfiguration, None, format!("{side} has no configuration."), "Give its folder.")
    })?;
    let tree = ModuleTree::read(&folder, &converted, root);
    let settings =
        instances::Options { purpose: Purpose::Compare, workspace: options.workspace.as_deref(), ..Default::default() };
    let expansion = instances::expand(&folder, &tree, schemas, settings);
    report(side, diagnostics_of_converted(tree.diagnostics, &expansion), &expansion.sources, warnings)?;

    let calls = Calls::new(tree.modules.into_iter().map(|module| conformed(module, schemas)).collect())?;
    let unset_variables = unset_variables(&folder, calls[ROOT].config());
    Ok(Stack { files, ignored, calls, expansion, unset_variables, original_folder: stack.folder.clone() })
}

/// Terraform loads `*.auto.tfvars` files in the order of their names, so these override the configuration's own.
fn automatic_variable_file(number: usize, file: &str) -> (String, Content) {
    let ending = if file.to_lowercase().ends_with(".json") { ".json" } else { "" };
    (format!("zz{number:02}.auto.tfvars{ending}"), Content::Copy(file.to_owned()))
}

fn diagnostics_of_converted(of_modules: Vec<Diagnostic>, expansion: &Expansion) -> Vec<Diagnostic> {
    // A conversion can leave a module out, but a migration cannot.
    let of_modules = of_modules.into_iter().map(|diagnostic| match diagnostic.code {
        Code::MissingModule | Code::UnknownModuleSource => {
            Diagnostic { severity: Severity::Error, remedy: "Supply the module's folder.".to_owned(), ..diagnostic }
        }
        _ => diagnostic,
    });
    // The root's files were generated, so the user can only find a place that is in another file.
    let is_in_users_file =
        |span: &Span| expansion.sources.file(span.file).is_some_and(|file| path::parent(&file.path) != VIRTUAL_FOLDER);
    let all = of_modules.chain(expansion.diagnostics.iter().cloned());
    all.map(|diagnostic| Diagnostic { span: diagnostic.span.filter(is_in_users_file), ..diagnostic }).collect()
}

/// The module with its folder as a path among the stack's files, and with its blocks as the schemas define them.
fn conformed(mut module: Module, schemas: &Schemas) -> Module {
    module.folder = module.folder.as_deref().and_then(|folder| path::below(folder, VIRTUAL_FOLDER)).map(str::to_owned);
    let schemas = schemas.for_module(&module.config);
    schema::conform(&mut module.config, &schemas);
    schema::choose_blocks(&mut module.config, &schemas);
    module
}

fn unset_variables(folder: &dyn Workspace, root: &Config) -> Vec<String> {
    let evaluator = Evaluator::new(folder, VIRTUAL_FOLDER);
    let assignments = Assignments::read(&evaluator, &[], &mut Sources::default(), &mut Vec::new());
    let unset = root.declarations.iter().filter_map(|declaration| match declaration.address()? {
        Address::Variable(name) if !declaration.body.sets("default") => {
            assignments.get(name, &declaration.body, &evaluator).is_none().then(|| name.clone())
        }
        _ => None,
    });
    unset.collect()
}

/// Returns the first error, and adds the warnings before it to `warnings`. Each message gets its side and its place.
fn report(
    side: &str,
    diagnostics: Vec<Diagnostic>,
    sources: &Sources,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    for diagnostic in diagnostics.into_iter().filter(|diagnostic| diagnostic.severity != Severity::Notice) {
        let diagnostic = diagnostic.shown(sources);
        let message = match diagnostic.span {
            Some(span) => format!("{side}, {}: {}", sources.describe(span), diagnostic.message),
            None => format!("{side}: {}", diagnostic.message),
        };
        let diagnostic = Diagnostic { message, span: None, ..diagnostic };
        if diagnostic.is_error() {
            return Err(diagnostic);
        }
        warnings.push(diagnostic);
    }
    Ok(())
}

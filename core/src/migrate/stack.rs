//! A configuration of any form, as a folder of HCL that can be edited and written anywhere.

use std::collections::{BTreeMap, BTreeSet};

use super::moves::{Moves, without_keys};
use super::{Configuration, Options};
use crate::config::{Address, Config, Declaration, Expr, Kind};
use crate::convert;
use crate::eval::{Assignments, Evaluator};
use crate::graph::{Graph, Settings};
use crate::hcl::write::{self, Layout};
use crate::input;
use crate::modules::{Module, ModuleTree};
use crate::schema::{self, Schemas};
use crate::source::{Code, Content, Diagnostic, Overlay, Severity, Sources, Span, Workspace, path};

/// Where the folder is read from. No real folder has this name.
const HOME: &str = "\0";

pub struct Stack {
    pub files: BTreeMap<String, Content>,
    /// The workspace's files among them that Git must not add.
    pub ignored: BTreeSet<String>,
    /// The root comes first. Their folders are paths in `files`.
    pub modules: Vec<Module>,
    pub graph: Graph,
    /// The root's variables that have no value.
    pub unset: Vec<String>,
    /// Where Terraform has run so far, in the workspace.
    pub origin: String,
    /// Each call of a local module, the root first.
    pub calls: Vec<Call>,
    /// By a node's address: its call, and its position in that module.
    pub places: BTreeMap<String, (usize, usize)>,
    pub moves: Moves,
    /// The blocks that its `import` blocks lead to.
    imported: BTreeSet<String>,
    /// The blocks and modules that its `removed` blocks leave running.
    forgotten: BTreeSet<String>,
}

pub struct Call {
    pub module: usize,
    /// The place of its module block.
    pub caller: Option<(usize, usize)>,
}

impl Stack {
    pub fn prepare(
        side: &str,
        workspace: &dyn Workspace,
        Configuration { input, stack }: Configuration<'_>,
        variable_files: &[String],
        schemas: &Schemas,
        options: &Options,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut diagnostics = input.diagnostics.clone();
        let (files, ignored) =
            convert::hcl_folder(workspace, input, stack, schemas, &options.include, &mut diagnostics);
        let mut files = BTreeMap::from_iter(files);
        diagnostics.iter_mut().for_each(|it| it.for_deployment(false));
        diagnostics.retain(|it| it.is_error() || it.span.is_some());
        sift(side, diagnostics, Some(&input.sources), warnings)?;
        // Under their own names, before they get others.
        let (mut sources, mut faults) = (Sources::default(), Vec::new());
        Assignments::read(&Evaluator::new(workspace, HOME), variable_files, &mut sources, &mut faults);
        faults.retain(Diagnostic::is_error);
        sift(side, faults, Some(&sources), warnings)?;
        for (number, file) in (1..).zip(variable_files) {
            let ending = if file.to_lowercase().ends_with(".json") { ".json" } else { "" };
            // Terraform reads these in the order of their names.
            files.insert(format!("zz{number:02}.auto.tfvars{ending}"), Content::Copy(file.clone()));
        }

        let folder = Overlay::new(workspace, HOME, &files);
        let withheld = input.sources.withheld().clone();
        let mut input = input::read(&folder, HOME, None);
        input.sources.withhold(withheld);
        let no_stack = || {
            Diagnostic::error(Code::NoConfiguration, None, format!("{side} has no configuration."), "Give its folder.")
        };
        let tree = ModuleTree::read(&folder, &input, input.stacks.first().ok_or_else(no_stack)?);
        let settings = Settings { workspace: options.workspace.clone(), ..Settings::default() };
        let graph = Graph::expanded(&folder, &tree, schemas, &settings, true);
        // Unlike a conversion, a plan cannot leave a module out.
        let of_modules = tree.diagnostics.into_iter().map(|it| match it.code {
            Code::MissingModule | Code::UnknownModuleSource => {
                Diagnostic { severity: Severity::Error, remedy: "Supply its folder.".to_owned(), ..it }
            }
            _ => it,
        });
        // The root has been written anew, so only a place in another file is one that the user can find.
        let is_copied =
            |span: &Span| graph.sources.file(span.file).is_some_and(|file| path::parent(&file.path) != HOME);
        let found =
            of_modules.chain(graph.diagnostics.clone()).map(|it| Diagnostic { span: it.span.filter(is_copied), ..it });
        sift(side, found.collect(), Some(&graph.sources), warnings)?;

        let mut modules = tree.modules;
        for module in &mut modules {
            module.folder = module.folder.as_deref().and_then(|it| path::below(it, HOME)).map(str::to_owned);
            let schemas = schemas.for_module(&module.config);
            schema::conform(&mut module.config, &schemas);
            schema::choose_blocks(&mut module.config, &schemas);
        }
        let unset = modules.first().map(|root| unset_variables(&folder, &root.config)).unwrap_or_default();
        let (calls, places, moves, imported, forgotten) = Default::default();
        let mut prepared = Self {
            files,
            ignored,
            modules,
            graph,
            unset,
            origin: stack.folder.clone(),
            calls,
            places,
            moves,
            imported,
            forgotten,
        };
        prepared.add_call("", Call { module: 0, caller: None });
        Ok(prepared)
    }

    fn add_call(&mut self, prefix: &str, call: Call) {
        let (position, mut inner) = (self.calls.len(), Vec::new());
        let Some(module) = self.modules.get(call.module) else { return };
        self.calls.push(call);
        self.moves.add(prefix, &module.config);
        for (at, declaration) in module.config.declarations.iter().enumerate() {
            let named =
                |argument: &str| Some(format!("{prefix}{}", without_keys(&source(declaration.body.value(argument)?))));
            match declaration.kind {
                Kind::Import => self.imported.extend(named("to")),
                Kind::Removed if !declaration.body.blocks("lifecycle").any(|it| it.body.flag("destroy")) => {
                    self.forgotten.extend(named("from"))
                }
                _ => {}
            }
            let provider = || declaration.provider_name().map(|name| format!("provider.{name}"));
            let Some(local) = declaration.address().map(ToString::to_string).or_else(provider) else { continue };
            if let Some(Address::Module(name)) = declaration.address()
                && let Some(&Ok(module)) = module.calls.get(name)
            {
                inner.push((format!("{prefix}{local}."), Call { module, caller: Some((position, at)) }));
            }
            self.places.insert(format!("{prefix}{local}"), (position, at));
        }
        inner.into_iter().for_each(|(prefix, call)| self.add_call(&prefix, call));
    }

    pub fn imports(&self, block: &str) -> bool {
        self.imported.contains(block)
    }

    pub fn forgets(&self, block: &str) -> bool {
        let modules = block.match_indices('.').filter_map(|(end, _)| block.get(..end));
        modules.chain([block]).any(|address| self.forgotten.contains(address))
    }

    pub fn config(&self, call: usize) -> Option<&Config> {
        Some(&self.modules.get(self.calls.get(call)?.module)?.config)
    }

    pub fn declaration(&self, address: &str) -> Option<&Declaration> {
        let (call, position) = self.places.get(address)?;
        self.config(*call)?.declarations.get(*position)
    }
}

pub fn source(expr: &Expr) -> String {
    write::expression(expr, Layout::Flat).text
}

fn unset_variables(folder: &dyn Workspace, root: &Config) -> Vec<String> {
    let evaluator = Evaluator::new(folder, HOME);
    let assignments = Assignments::read(&evaluator, &[], &mut Sources::default(), &mut Vec::new());
    let unset = root.declarations.iter().filter_map(|it| match it.address()? {
        Address::Variable(name) if !it.body.sets("default") => {
            assignments.get(name, &it.body, &evaluator).is_none().then(|| name.clone())
        }
        _ => None,
    });
    unset.collect()
}

/// Fails with the first error. Each message says which side it is of, and where.
fn sift(
    side: &str,
    diagnostics: Vec<Diagnostic>,
    sources: Option<&Sources>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    for diagnostic in diagnostics.into_iter().filter(|it| it.severity != Severity::Notice) {
        let diagnostic = sources.map(|sources| diagnostic.shown(sources)).unwrap_or(diagnostic);
        let place = sources.zip(diagnostic.span).map(|(sources, span)| format!(", {}", sources.describe(span)));
        let message = format!("{side}{}: {}", place.unwrap_or_default(), diagnostic.message);
        match (Diagnostic { message, span: None, ..diagnostic }) {
            error if error.is_error() => return Err(error),
            warning => warnings.push(warning),
        }
    }
    Ok(())
}

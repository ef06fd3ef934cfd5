//! A tree of Terragrunt units.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use petgraph::graph::NodeIndex;

use super::scope::{Files, UnitScope};
use crate::config::{Block, Expr};
use crate::eval::{MappingKind, Value};
use crate::graph::build::without_credentials;
use crate::graph::{Graph, Kind};
use crate::input::{UNIT_FILE, UNIT_STACK_FILE};
use crate::source::{Diagnostic, EntryKind, Span, Workspace, limits, path};

const VALUES_FILE: &str = "terragrunt.values.hcl";
const GENERATED_FOLDER: &str = ".terragrunt-stack";

/// Reading a stack takes about as long as this many steps of evaluation.
const STACK_STEPS: usize = 500;

struct Unit<'a> {
    /// `None` if its file is still to be downloaded.
    scope: Option<UnitScope<'a>>,
    span: Option<Span>,
    source: Option<String>,
}

struct Dependency {
    argument: String,
    span: Span,
    /// `None` if the path cannot be worked out.
    folder: Option<String>,
}

pub fn read(workspace: &dyn Workspace, top: &str) -> Option<Graph> {
    let files = Files::new(workspace);
    let mut tree = Tree { files: &files, top, units: BTreeMap::new(), nodes: BTreeMap::new() };
    tree.search();
    if tree.units.is_empty() && files.graph.borrow().sources.files().next().is_none() {
        return None;
    }
    let units = std::mem::take(&mut tree.units);
    for (folder, unit) in &units {
        let (node, source) = (tree.node(folder), unit.scope.as_ref().and_then(source).or(unit.source.clone()));
        let node = &mut files.graph.borrow_mut().links[node];
        (node.span, node.source) = (unit.span, source.as_deref().map(without_credentials));
    }
    for (folder, scope) in units.iter().filter_map(|(folder, unit)| Some((folder, unit.scope.as_ref()?))) {
        tree.dependencies(folder, scope).into_iter().for_each(|dependency| tree.connect(folder, dependency, &units));
    }
    files.graph.borrow_mut().diagnostics.extend(files.evaluator.exhaustion());
    Some(files.graph.take())
}

struct Tree<'a> {
    files: &'a Files<'a>,
    top: &'a str,
    /// By their folders.
    units: BTreeMap<String, Unit<'a>>,
    /// By their addresses.
    nodes: BTreeMap<String, NodeIndex>,
}

impl<'a> Tree<'a> {
    fn search(&mut self) {
        let (workspace, mut pending) = (self.files.workspace, vec![self.top.to_owned()]);
        for _ in 0..limits::SEARCHED_FOLDERS {
            let Some(folder) = pending.pop() else { return };
            // A link to a folder above gives ever new paths, until the file system stops following it.
            if path::parts(path::below(&folder, self.top).unwrap_or_default()).count() > limits::MODULE_DEPTH {
                let message = format!("Folders are nested more than {} deep here.", limits::MODULE_DEPTH);
                return self.report(Diagnostic::error(None, message, "Look for a link to a folder above."));
            }
            for name in workspace.list(&folder).unwrap_or_default() {
                let is_skipped = name.starts_with('.') && name != GENERATED_FOLDER || name == "node_modules";
                match name.to_lowercase().as_str() {
                    UNIT_FILE => self.add_unit(&folder, &folder, self.values(&folder), None),
                    UNIT_STACK_FILE => self.add_stack(&folder, &folder, self.values(&folder), 0),
                    "terragrunt.hcl.json" => {
                        let message =
                            format!("The unit {} is left out, since it is JSON.", path::relative(self.top, &folder));
                        self.report(Diagnostic::warning(None, message, format!("Write it as {UNIT_FILE}.")));
                    }
                    _ if !is_skipped && workspace.kind(&path::join(&folder, &name)) == Some(EntryKind::Folder) => {
                        pending.push(path::join(&folder, &name));
                    }
                    _ => {}
                }
            }
        }
        let message = format!("There are more than {} folders here.", limits::SEARCHED_FOLDERS);
        self.report(Diagnostic::error(None, message, "Give the folder of the units, or look for a link to one above."));
    }

    fn scope(&self, file: &str, unit: &str, values: Value) -> Option<UnitScope<'a>> {
        let body = self.files.body(file)?;
        Some(UnitScope { files: self.files, body, unit: unit.to_owned(), included: None, values, depth: 0 })
    }

    fn values(&self, folder: &str) -> Value {
        let Some(scope) = self.scope(&path::join(folder, VALUES_FILE), folder, Value::Unknown) else {
            return Value::Unknown;
        };
        let values = scope.body.attributes().map(|value| (value.name.as_str().into(), scope.evaluate(&value.value)));
        Value::mapping(MappingKind::Object, values)
    }

    /// A unit of a stack has its file in `origin` until it is generated.
    fn add_unit(&mut self, folder: &str, origin: &str, values: Value, block: Option<Span>) {
        let scope = self.scope(&path::join(origin, UNIT_FILE), folder, values);
        let span = block.or_else(|| Some(scope.as_ref()?.body.items.first()?.span()));
        self.units.insert(folder.to_owned(), Unit { scope, span, source: None });
    }

    /// What is generated already is found by the search, and takes the place of this.
    fn add_stack(&mut self, folder: &str, origin: &str, values: Value, depth: usize) {
        let Some(scope) = self.scope(&path::join(origin, UNIT_STACK_FILE), folder, values) else { return };
        for block in scope.body.all_blocks().filter(|block| matches!(block.keyword.as_str(), "unit" | "stack")) {
            let value = |name: &str| block.body.value(name).map(|expr| scope.evaluate(expr)).unwrap_or_default();
            let is_beside = value("no_dot_terragrunt_stack").to_bool() == Ok(true);
            let base = path::join(folder, if is_beside { "" } else { GENERATED_FOLDER });
            let Some(place) = value("path").to_text().ok().and_then(|place| path::resolve(&base, &place)) else {
                self.report(unknown_path(block.span));
                continue;
            };
            let from_origin = UnitScope { unit: origin.to_owned(), ..scope.clone() };
            let has = |folder: &String, file: &str| self.files.find(&path::join(folder, file)).is_some();
            match from_origin.locate(&value("source")) {
                _ if has(&place, UNIT_FILE) || has(&place, UNIT_STACK_FILE) => {}
                Some(source) if has(&source, UNIT_FILE) => {
                    self.add_unit(&place, &source, value("values"), Some(block.span))
                }
                Some(source)
                    if has(&source, UNIT_STACK_FILE)
                        && depth < limits::UNIT_STACK_DEPTH
                        && !self.files.evaluator.is_exhausted() =>
                {
                    _ = self.files.evaluator.spend(STACK_STEPS);
                    self.add_stack(&place, &source, value("values"), depth + 1);
                }
                Some(source) if has(&source, UNIT_STACK_FILE) => {
                    let remedy = format!("Stacks can be nested {} deep.", limits::UNIT_STACK_DEPTH);
                    self.report(Diagnostic::error(
                        block.span,
                        "This stack includes itself, or too many others.",
                        remedy,
                    ));
                }
                _ => {
                    let source = value("source").to_text().ok().map(|source| source.to_string());
                    self.units.insert(place, Unit { scope: None, span: Some(block.span), source });
                    let message = "The dependencies of this unit are in its source, which is not here.";
                    self.report(Diagnostic::notice(block.span, message, "Run \"terragrunt stack generate\" first."));
                }
            }
        }
    }

    /// The unit's own dependency of a name takes the place of an included one.
    fn dependencies(&mut self, folder: &str, own: &UnitScope<'a>) -> Vec<Dependency> {
        let mut scopes = Vec::new();
        for (block, included) in own.includes() {
            match included {
                _ if block.body.text("merge_strategy") == Some("no_merge") => {}
                Some(included) => scopes.push(included),
                None => {
                    let remedy = "Supply it. Until then, its dependencies are left out.";
                    self.fault(folder, Diagnostic::warning(block.span, "The included file is not found.", remedy));
                }
            }
        }
        scopes.push(own.clone());
        let (mut named, mut listed) = (IndexMap::new(), Vec::new());
        for scope in &scopes {
            let dependency = |argument: String, expr: &Expr, place: &Value| {
                let folder = scope.locate(place).map(|place| match place.ends_with(".hcl") {
                    true => path::parent(&place).to_owned(),
                    false => place,
                });
                Dependency { argument, span: expr.span, folder }
            };
            for block in scope.body.blocks("dependency") {
                let argument = format!("dependency.{}", block.labels.join("."));
                match block.body.value("config_path") {
                    _ if is_disabled(block, scope) => _ = named.shift_remove(&argument),
                    Some(expr) => _ = named.insert(argument.clone(), dependency(argument, expr, &scope.evaluate(expr))),
                    None => {}
                }
            }
            for expr in scope.body.blocks("dependencies").filter_map(|block| block.body.value("paths")) {
                let places = scope.evaluate(expr).items().map_or(vec![Value::Unknown], <[_]>::to_vec);
                listed.extend(places.iter().map(|place| dependency("dependencies.paths".to_owned(), expr, place)));
            }
        }
        named.into_values().chain(listed).collect()
    }

    fn connect(&mut self, folder: &str, dependency: Dependency, units: &BTreeMap<String, Unit<'a>>) {
        let Some(needed) = dependency.folder else { return self.fault(folder, unknown_path(dependency.span)) };
        // A dependency on a stack is one on each of its units.
        let generated = path::join(&needed, GENERATED_FOLDER);
        let inside = units.range(generated.clone()..).map(|(it, _)| it).take_while(|it| it.starts_with(&generated));
        let mut targets: Vec<&String> = inside.collect();
        if units.contains_key(&needed) || self.files.find(&path::join(&needed, UNIT_FILE)).is_some() {
            targets = vec![&needed];
        } else if targets.is_empty() {
            let message = format!("There is no unit in {}.", path::relative(folder, &needed));
            self.fault(folder, Diagnostic::error(dependency.span, message, "Correct the path, or supply the unit."));
        }
        for target in targets {
            let (from, to) = (self.node(folder), self.node(target));
            self.files.graph.borrow_mut().connect(from, to, &dependency.argument, Some(dependency.span));
        }
    }

    /// A unit lies in a box for each folder on the way to it.
    fn node(&mut self, folder: &str) -> NodeIndex {
        let (address, mut graph) = (path::relative(self.top, folder), self.files.graph.borrow_mut());
        let (mut parent, mut passed, mut local) = (None, String::new(), String::new());
        for part in address.split_inclusive('/') {
            local += part;
            if part.ends_with('/') && !part.starts_with('.') {
                passed += &local;
                let add = || graph.add(parent, local.clone(), Kind::Folder, None);
                parent = Some(*self.nodes.entry(passed.clone()).or_insert_with(add));
                local.clear();
            }
        }
        *self.nodes.entry(address).or_insert_with(|| graph.add(parent, local, Kind::Unit, None))
    }

    fn fault(&mut self, folder: &str, diagnostic: Diagnostic) {
        let node = self.node(folder);
        self.files.graph.borrow_mut().links[node].fault = Some(diagnostic.message.clone());
        self.report(diagnostic);
    }

    fn report(&self, diagnostic: Diagnostic) {
        self.files.graph.borrow_mut().diagnostics.push(diagnostic);
    }
}

fn source(scope: &UnitScope<'_>) -> Option<String> {
    Some(scope.body.blocks("terraform").find_map(|block| block.body.text("source"))?.to_owned())
}

fn is_disabled(dependency: &Block, scope: &UnitScope<'_>) -> bool {
    dependency.body.value("enabled").is_some_and(|enabled| scope.evaluate(enabled).to_bool() == Ok(false))
}

fn unknown_path(span: Span) -> Diagnostic {
    let remedy = "It rests on the environment, a command or a missing file, and is left out.";
    Diagnostic::warning(span, "This path cannot be worked out.", remedy)
}

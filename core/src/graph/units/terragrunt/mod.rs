//! A tree of Terragrunt units, with the edges that `terragrunt dag graph` gives once its stacks are generated.

mod dependencies;
mod files;
mod functions;
mod merge;
mod paths;
mod problems;
mod scope;
mod search;
mod stacks;
mod workspace;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use petgraph::graph::NodeIndex;

use crate::graph::{Graph, Kind};
use crate::secrecy::without_credentials;
use crate::source::{Diagnostic, EntryKind, Workspace, limits, path};
use crate::synth::Environment;
use dependencies::{Dependencies, Dependency};
use files::Files;
use scope::FileScope;
use stacks::{GENERATED_FOLDER, Stacks};
use workspace::GeneratedWorkspace;

const AUTOINCLUDE_FILE: &str = "terragrunt.autoinclude.hcl";

pub fn read(workspace: &dyn Workspace, top: &str, environment: &Environment) -> Option<Graph> {
    let workspace = GeneratedWorkspace::new(workspace);
    let files = Files::new(&workspace, environment);
    let mut stacks = Stacks::new(&files);
    let units = search::units(&files, &mut stacks, top);
    if units.is_empty() && stacks.stacks.is_empty() {
        return None;
    }
    let pending = units.iter().map(|folder| (folder.clone(), files.unit_file(folder))).collect();
    Tree { files: &files, top, stacks, units, pending, nodes: BTreeMap::new() }.build();
    files.graph.borrow_mut().diagnostics.extend(files.evaluator.exhaustion());
    Some(files.graph.take())
}

struct Tree<'a> {
    files: &'a Files<'a>,
    top: &'a str,
    stacks: Stacks<'a>,
    /// The folders of the units.
    units: BTreeSet<String>,
    /// The folder and the file of each unit that is still to be read. A unit outside the tree is added when another
    /// needs it.
    pending: VecDeque<(String, Option<String>)>,
    /// The nodes, by their addresses.
    nodes: BTreeMap<String, NodeIndex>,
}

impl Tree<'_> {
    fn build(mut self) {
        for folder in self.units.clone() {
            self.node(&folder);
        }
        let (mut problems, mut included) = (Vec::new(), BTreeSet::new());
        while let Some((folder, file)) = self.pending.pop_front() {
            let scope = file.and_then(|file| FileScope::open(self.files, &file, &folder));
            let includes =
                scope.iter().flat_map(|scope| &scope.includes).filter_map(|include| include.scope.as_ref().ok());
            included.extend(includes.map(|scope| Rc::as_ptr(&scope.file)));
            let found = self.add_unit(&folder, scope.as_ref());
            problems.push((folder, scope.map(|scope| Rc::as_ptr(&scope.file)), found));
        }
        // If other units include a unit's file, its paths are meant for them. So its own problems are not reported.
        problems.retain(|(_, file, _)| file.is_none_or(|file| !included.contains(&file)));
        for (folder, _, found) in problems {
            let node = self.node(&folder);
            let mut graph = self.files.graph.borrow_mut();
            graph.links[node].fault =
                found.iter().find(|problem| problem.is_error()).map(|error| error.message.clone());
            graph.diagnostics.extend(found);
        }
        self.stacks
            .stacks
            .into_values()
            .flat_map(|stack| stack.problems)
            .for_each(|problem| self.files.report(problem));
    }

    /// Adds a unit's edges, and gives its problems. There is no scope if the unit's source is still to be downloaded.
    fn add_unit(&mut self, folder: &str, scope: Option<&FileScope<'_>>) -> Vec<Diagnostic> {
        let (node, component) = (self.node(folder), self.stacks.components.get(folder));
        let body = scope.map(|scope| &scope.file.body);
        let module = body.and_then(|body| body.blocks("terraform").find_map(|block| block.body.text("source")));
        let source = module.or_else(|| component?.missing_source.as_ref()?.as_deref()).map(without_credentials);
        let span = component.map(|component| component.span).or_else(|| Some(body?.items.first()?.span()));
        self.files.graph.borrow_mut().links[node].source = source;
        self.files.graph.borrow_mut().links[node].span = span;

        let mut found = match scope {
            Some(scope) => problems::of_includes(scope),
            None => Vec::from_iter(span.map(problems::missing_source)),
        };
        let mut dependencies = scope.map(Dependencies::of_file).unwrap_or_default();
        let declared = component.and_then(|component| component.autoinclude.clone());
        let generated = || {
            let scope = FileScope::open(self.files, &path::join(folder, AUTOINCLUDE_FILE), folder)?;
            found.extend(problems::of_includes(&scope));
            Some(Dependencies::of_file(&scope))
        };
        if let Some(autoinclude) = declared.clone().filter(Dependencies::is_known).or_else(generated).or(declared) {
            dependencies = dependencies.with_autoinclude(autoinclude);
        }
        let mut drawn = BTreeSet::new();
        for dependency in dependencies.all() {
            found.extend(dependency.may_be_disabled().map(problems::may_be_disabled));
            match self.needed_units(folder, dependency) {
                Ok(units) => {
                    for unit in units.into_iter().filter(|unit| drawn.insert(unit.clone())) {
                        let needed = self.node(&unit);
                        self.files.graph.borrow_mut().connect(
                            node,
                            needed,
                            &dependency.argument,
                            Some(dependency.span),
                        );
                    }
                }
                Err(problem) => found.push(problem),
            }
        }
        found
    }

    fn needed_units(&mut self, folder: &str, dependency: &Dependency) -> Result<Vec<String>, Diagnostic> {
        let files = self.files;
        let place = dependency.place.as_ref().map_err(|error| problems::unknown_path(files, dependency.span, error))?;
        let place = &if self.units.contains(place) { place.clone() } else { files.workspace.follow_links(place) };
        if !self.units.contains(place) {
            // The unit may be in a stack outside the tree.
            Vec::from_iter(path::ancestors(place)).into_iter().rev().for_each(|folder| self.stacks.generate(folder));
        }
        let mut units = Vec::new();
        if files.workspace.kind(place) == Some(EntryKind::File) {
            let folder = path::parent(place);
            self.collect_units(folder, 0, &mut units);
            units.extend(units.is_empty().then(|| (folder.to_owned(), Some(place.clone()))));
        } else {
            self.collect_units(place, 0, &mut units);
        }
        // If such a dependency is enabled, Terragrunt stops. If it is not, there is no edge.
        let is_harmless = dependency.may_be_disabled().is_some() || dependency.is_optional;
        if units.is_empty() && !is_harmless {
            return Err(problems::no_unit(files, dependency, folder, place));
        }
        self.pending.extend(units.iter().filter(|(folder, _)| self.units.insert(folder.clone())).cloned());
        Ok(units.into_iter().map(|(folder, _)| folder).collect())
    }

    /// Collects the unit in a folder, or all the units of the stack in that folder, each with its file.
    fn collect_units(&self, folder: &str, depth: usize, units: &mut Vec<(String, Option<String>)>) {
        let file = self.files.unit_file(folder);
        if file.is_some()
            || self.stacks.components.get(folder).is_some_and(|component| component.missing_source.is_some())
        {
            return units.push((folder.to_owned(), file));
        }
        let Some(stack) = self.stacks.stacks.get(folder).filter(|_| depth <= limits::UNIT_STACK_DEPTH) else { return };
        let members = stack.members.iter().filter(|member| *member != folder);
        members.for_each(|member| self.collect_units(member, depth + 1, units));
        // Terragrunt has generated these from blocks whose paths are unknown here.
        if stack.is_partly_unknown {
            let prefix = path::join(folder, GENERATED_FOLDER) + "/";
            let generated = self.units.range(prefix.clone()..).take_while(|unit| unit.starts_with(&prefix));
            units.extend(generated.map(|unit| (unit.clone(), self.files.unit_file(unit))));
        }
    }

    /// Finds or adds the node of a unit, inside a node for each folder on the path to it.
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
}

//! What `terragrunt stack generate` makes of each `terragrunt.stack.hcl`.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::dependencies::Dependencies;
use super::files::Files;
use super::merge::object;
use super::paths::{absolute, locate_from};
use super::problems;
use super::scope::FileScope;
use super::workspace::VALUES_FILE;
use crate::config::{Block, Body};
use crate::eval::{self, Value};
use crate::input::UNIT_STACK_FILE;
use crate::source::{Diagnostic, EntryKind, Span, Workspace, limits, path};

pub const GENERATED_FOLDER: &str = ".terragrunt-stack";
const STACK_AUTOINCLUDE_FILE: &str = "terragrunt.autoinclude.stack.hcl";

/// Generating a unit or a stack takes about as long as this many steps of evaluation.
const COMPONENT_STEPS: usize = 200;

pub struct Stacks<'a> {
    files: &'a Files<'a>,
    /// The stacks, by their folders.
    pub stacks: BTreeMap<String, Stack>,
    /// The components, by the folders that they are generated in.
    pub components: BTreeMap<String, Component>,
    /// The folders that stacks copy from.
    pub sources: BTreeSet<String>,
}

#[derive(Default)]
pub struct Stack {
    /// The folders of its components.
    pub members: Vec<String>,
    pub needs_values: bool,
    /// Whether Terragrunt has generated the stack from blocks whose paths are not known here.
    pub is_partly_unknown: bool,
    /// These are reported unless the stack turns out to be a template.
    pub problems: Vec<Diagnostic>,
}

/// A `unit` or `stack` block.
pub struct Component {
    pub span: Span,
    /// This is set if the source is neither in the workspace nor generated. It holds the source's text if that is safe
    /// to show.
    pub missing_source: Option<Option<String>>,
    pub autoinclude: Option<Dependencies>,
    /// The number of stacks around it.
    depth: usize,
}

/// A block, with the scope of the file that it was written in.
type Declared<'s, 'a> = (&'s Block, &'s FileScope<'a>);

impl<'a> Stacks<'a> {
    pub fn new(files: &'a Files<'a>) -> Self {
        Self { files, stacks: BTreeMap::new(), components: BTreeMap::new(), sources: BTreeSet::new() }
    }

    /// Does nothing if the folder has no stack, or if its stack has been generated already.
    pub fn generate(&mut self, folder: &str) {
        self.generate_with(folder, &[]);
    }

    /// `injected` comes from an `autoinclude` in the enclosing stack. Gives each component's name and reference.
    fn generate_with(&mut self, folder: &str, injected: &[Declared<'_, 'a>]) -> Vec<(String, Value)> {
        if self.stacks.contains_key(folder) {
            return Vec::new();
        }
        let open = |name: &str| FileScope::open(self.files, &path::join(folder, name), folder);
        let Some(scope) = open(UNIT_STACK_FILE) else { return Vec::new() };
        let autoinclude = open(STACK_AUTOINCLUDE_FILE).filter(|_| injected.is_empty());
        let mut stack = Stack { needs_values: scope.needs_values(), ..Stack::default() };
        self.stacks.insert(folder.to_owned(), Stack::default());
        stack.problems.extend(problems::of_includes(&scope));

        let others = scope.includes.iter().filter_map(|include| include.scope.as_ref().ok()).chain(&autoinclude);
        let own = std::iter::once(&scope).chain(others).flat_map(|file| components(&file.file.body, &scope));
        // A later block replaces an earlier one with the same name.
        let declared: IndexMap<_, _> = own
            .chain(injected.iter().copied())
            .map(|(block, scope)| ((&block.keyword, &block.labels), (block, scope)))
            .collect();
        let mut placed = Vec::new();
        for declared in declared.into_values() {
            match place(folder, declared) {
                Ok(place) => placed.push((declared, place, Vec::new())),
                Err(_) if self.was_generated(folder) => stack.is_partly_unknown = true,
                Err(error) => stack.problems.push(problems::unknown_path(self.files, declared.0.span, &error)),
            }
        }

        scope.components.replace(references(&placed));
        let around = path::ancestors(folder).find_map(|folder| self.components.get(folder));
        let depth = around.map_or(0, |component| component.depth) + 1;
        for (declared, place, inner) in &mut placed {
            let (block, scope) = *declared;
            if depth > limits::UNIT_STACK_DEPTH || self.files.evaluator.spend(COMPONENT_STEPS).is_err() {
                stack.problems.push(problems::too_many_stacks(block.span));
                break;
            }
            let injected: Vec<_> =
                block.body.blocks("autoinclude").flat_map(|inner| components(&inner.body, scope)).collect();
            self.generate_component(folder, *declared, place, depth);
            stack.members.push(place.clone());
            *inner = self.generate_with(place, &injected);
        }

        scope.components.replace(references(&placed));
        for ((block, scope), place, _) in &placed {
            if let Some((component, block)) =
                self.components.get_mut(place).zip(block.body.blocks("autoinclude").next())
            {
                component.autoinclude = Some(Dependencies::of_body(&block.body, scope, place));
            }
        }
        self.stacks.insert(folder.to_owned(), stack);
        placed
            .iter()
            .map(|((block, _), place, inner)| (block.labels.concat(), reference(block, place, inner)))
            .collect()
    }

    fn generate_component(&mut self, stack: &str, (block, scope): Declared<'_, 'a>, place: &str, depth: usize) {
        let (files, workspace) = (self.files, self.files.workspace);
        let source = scope.argument(&block.body, "source").and_then(Result::ok).unwrap_or(Value::Unknown);
        // The sources of a nested stack are relative to its copy, or in some releases of Terragrunt to its original.
        let original = workspace.original(&path::join(stack, UNIT_STACK_FILE));
        let mut folders =
            [stack, path::parent(&original)].into_iter().filter_map(|start| locate_from(start, &source).ok());
        let found = folders.find(|folder| workspace.kind(folder) == Some(EntryKind::Folder));
        if let Some(folder) = &found {
            if path::below(stack, folder).is_none() && folder != place {
                self.sources.insert(workspace.original(folder));
            }
            workspace.copy_folder(folder, place);
        }

        let values = scope.argument(&block.body, "values").map(|values| values.unwrap_or(Value::Unknown));
        let is_better = |values: &Value| values.is_known() || files.find(&path::join(place, VALUES_FILE)).is_none();
        if let Some(values) = values.filter(|values| !values.is_null()).filter(is_better) {
            workspace.write_values(place, values);
        }

        let is_missing = found.is_none() && workspace.kind(place).is_none();
        let is_safe = block.body.text("source").is_some() || !files.has_read_data.get();
        let missing_source = is_missing.then(|| source.to_text().ok().filter(|_| is_safe).map(|text| text.to_string()));
        let component = Component { span: block.span, missing_source, autoinclude: None, depth };
        self.components.insert(place.to_owned(), component);
    }

    /// Whether Terragrunt has generated this stack.
    fn was_generated(&self, folder: &str) -> bool {
        self.files.workspace.was_there(&path::join(folder, GENERATED_FOLDER))
    }
}

fn components<'s, 'a>(body: &'s Body, scope: &'s FileScope<'a>) -> impl Iterator<Item = Declared<'s, 'a>> {
    let blocks = body.all_blocks().filter(|block| matches!(block.keyword.as_str(), "unit" | "stack"));
    let is_disabled = |block: &Block| matches!(scope.argument(&block.body, "enabled"), Some(Ok(Value::Bool(false))));
    blocks.filter(move |block| !is_disabled(block)).map(move |block| (block, scope))
}

/// The folder that a component is generated in.
fn place(stack: &str, (block, scope): Declared<'_, '_>) -> eval::Result<String> {
    if block.body.sets("expansion") {
        return Err(eval::EvalError::Unknown);
    }
    let is_beside = match scope.argument(&block.body, "no_dot_terragrunt_stack").transpose()? {
        None | Some(Value::Null) => false,
        Some(value) => value.to_bool()?,
    };
    let base = path::join(stack, if is_beside { "" } else { GENERATED_FOLDER });
    let name = scope.argument(&block.body, "path").unwrap_or_else(|| eval::invalid("it has no path"))?.to_text()?;
    let place =
        path::resolve(&base, &name).filter(|place| path::below(place, &base).is_some() && !name.starts_with('/'));
    place.map_or_else(|| eval::invalid("it leads out of the stack's folder"), Ok)
}

/// A block, the folder that it is generated in, and the references to the components inside it.
type Placed<'s, 'a> = (Declared<'s, 'a>, String, Vec<(String, Value)>);

/// The values of `unit` and `stack`.
fn references(placed: &[Placed<'_, '_>]) -> Value {
    object(["unit", "stack"].map(|keyword| {
        let named = placed.iter().filter(|((block, _), ..)| block.keyword == keyword).filter_map(
            |((block, _), place, inner)| Some((block.labels.first()?.as_str(), reference(block, place, inner))),
        );
        (keyword, object(named))
    }))
}

fn reference(block: &Block, place: &str, inner: &[(String, Value)]) -> Value {
    let inner = inner.iter().map(|(name, reference)| (name.as_str(), reference.clone()));
    object(inner.chain([("name", Value::text(block.labels.concat())), ("path", absolute(place))]))
}

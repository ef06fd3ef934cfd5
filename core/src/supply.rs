//! The steps from a path to a result, for a caller that loads the bundled schemas only when they are needed.

use crate::check::{self, Files, Finding, Part, Rule};
use crate::graph::{Graph, Settings};
use crate::input::{self, Form, Input, Stack};
use crate::modules::ModuleTree;
use crate::schema::Schemas;
use crate::source::{Diagnostic, Workspace};
use crate::synth::Environment;

pub trait Supplier {
    type Error;

    fn schemas(&self) -> &Schemas;

    /// Sees to it that these files of `assets/schemas/` have been added, or given up on.
    fn supply(&mut self, names: Vec<&'static str>) -> Result<(), Self::Error>;

    /// Reads an input to its end.
    fn read(
        &mut self,
        workspace: &dyn Workspace,
        path: &str,
        form: Option<Form>,
        environment: &Environment,
    ) -> Result<Input, Self::Error> {
        let mut input = input::read(workspace, path, form);
        loop {
            self.supply(input.bundled_schemas())?;
            if !input.evaluate(workspace, self.schemas(), environment) {
                return Ok(input);
            }
        }
    }

    fn tree<'a>(
        &mut self,
        workspace: &dyn Workspace,
        input: &Input,
        stack: &'a Stack,
    ) -> Result<ModuleTree<'a>, Self::Error> {
        self.tree_with(workspace, input, stack, &Settings::default())
    }

    fn tree_with<'a>(
        &mut self,
        workspace: &dyn Workspace,
        input: &Input,
        stack: &'a Stack,
        settings: &Settings,
    ) -> Result<ModuleTree<'a>, Self::Error> {
        let tree = ModuleTree::with_values(workspace, input, stack, &settings.variable_files, &settings.variables);
        self.supply(tree.bundled_schemas())?;
        Ok(tree)
    }

    /// The graph of the first stack, with every diagnostic on the way to it.
    fn graph(&mut self, workspace: &dyn Workspace, input: &Input, settings: &Settings) -> Result<Graph, Self::Error> {
        let Some(stack) = input.stacks.first() else {
            return Ok(Graph::of_nothing(input.sources.clone(), input.diagnostics.clone()));
        };
        let tree = self.tree_with(workspace, input, stack, settings)?;
        let mut graph = Graph::of_stack(workspace, &tree, self.schemas(), settings);
        graph.diagnostics.splice(..0, input.diagnostics.iter().cloned().chain(tree.diagnostics));
        Ok(graph)
    }

    /// What reading found, and then what each stack adds to that.
    fn check(
        &mut self,
        workspace: &dyn Workspace,
        input: &Input,
        settings: &Settings,
    ) -> Result<Vec<Part>, Self::Error> {
        let mut parts = vec![Part::plain(Rule::Language, input.diagnostics.clone(), input.sources.clone())];
        let mut hints = std::collections::BTreeSet::new();
        for stack in &input.stacks {
            let tree = self.tree_with(workspace, input, stack, settings)?;
            let graph = Graph::of_stack(workspace, &tree, self.schemas(), settings);
            let mut report = check::check(&tree, &graph, self.schemas(), Files::All);
            parts.first_mut().into_iter().for_each(|of_reading| report.merge_with(&mut of_reading.findings));
            let check::Report { mut findings, requires } = report;
            // Stacks that one class makes share its lines.
            findings.retain(|Finding { rule, diagnostic }| {
                let at = diagnostic.span.and_then(|span| graph.sources.locate(span));
                let without_span = || Diagnostic { span: None, ..diagnostic.clone() };
                !rule.is_hint() || at.is_none_or(|at| hints.insert((at.path, at.start.line, without_span())))
            });
            parts.push(Part { stack: Some((stack.name.clone(), requires)), findings, sources: graph.sources });
        }
        Ok(parts)
    }
}

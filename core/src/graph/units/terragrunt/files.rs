//! Terragrunt's files, each parsed once.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::workspace::GeneratedWorkspace;
use crate::config::{Body, Expr, ExprKind};
use crate::eval::Evaluator;
use crate::graph::Graph;
use crate::graph::units::parse::parse;
use crate::input::{JSON_UNIT_FILE, UNIT_FILE};
use crate::source::{Diagnostic, Span, Workspace, path};
use crate::synth::Environment;

pub struct Files<'a> {
    pub workspace: &'a GeneratedWorkspace<'a>,
    pub environment: &'a Environment,
    pub evaluator: Evaluator<'a>,
    /// The graph that is being built. It receives the text and the syntax errors of each file.
    pub graph: RefCell<Graph>,
    /// The number of evaluations that are under way, one inside another.
    pub depth: Cell<usize>,
    /// Whether a variable file, another data file or `get_env` has been read. A computed value may then hold a secret.
    pub has_read_data: Cell<bool>,
    parsed: RefCell<BTreeMap<String, Rc<File>>>,
}

pub struct File {
    pub body: Body,
    pub locals: BTreeMap<String, Expr>,
}

impl<'a> Files<'a> {
    pub fn new(workspace: &'a GeneratedWorkspace<'a>, environment: &'a Environment) -> Self {
        Self {
            workspace,
            environment,
            evaluator: Evaluator::new(workspace, ""),
            graph: RefCell::default(),
            depth: Cell::new(0),
            has_read_data: Cell::new(false),
            parsed: RefCell::default(),
        }
    }

    pub fn parse(&self, file: &str) -> Option<Rc<File>> {
        let file = self.workspace.original(&self.find(file)?);
        let read = || Rc::new(File::new(parse(self.workspace, &file, &mut self.graph.borrow_mut())));
        Some(self.parsed.borrow_mut().entry(file.clone()).or_insert_with(read).clone())
    }

    pub fn find(&self, file: &str) -> Option<String> {
        path::in_either_case([file.to_owned()]).find(|file| self.workspace.kind(file).is_some())
    }

    pub fn unit_file(&self, folder: &str) -> Option<String> {
        [UNIT_FILE, JSON_UNIT_FILE].iter().find_map(|name| self.find(&path::join(folder, name)))
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.graph.borrow_mut().diagnostics.push(diagnostic);
    }
}

impl File {
    fn new(body: Body) -> Self {
        let locals = body.blocks("locals").flat_map(|block| block.body.attributes());
        Self { locals: locals.map(|local| (local.name.clone(), local.value.clone())).collect(), body }
    }

    /// Whether it uses `values` outside `try` and `can`.
    pub fn requires_values(&self) -> bool {
        let (mut guard, mut is_needed) = (Span::default(), false);
        self.body.walk(&mut Vec::new(), &mut Vec::new(), &mut |expr, bound| match &expr.kind {
            _ if guard.range().start <= expr.span.range().start && expr.span.range().end <= guard.range().end => {}
            ExprKind::Call(call) if matches!(call.name.as_str(), "try" | "can") => guard = expr.span,
            ExprKind::Name(root, _) => is_needed |= root == "values" && !bound.contains(&"values"),
            _ => {}
        });
        is_needed
    }
}

//! Collects the diagnostics of the second pass, and decides whether Terraform is certain to refuse a value.
//!
//! A conditional converts its result to a type that both branches fit. If the other branch is unknown, the result may
//! have another type here than in Terraform. Such a value is called untyped, and a failure that rests on it is only a
//! warning.

use std::collections::BTreeSet;

use petgraph::graph::NodeIndex;

use super::frames::Frame;
use crate::eval::Evaluator;
use crate::instances::block::BlockGraph;
use crate::source::{Code, Diagnostic, Severity, Span};

pub struct Reporter<'a> {
    pub diagnostics: Vec<Diagnostic>,
    evaluator: &'a Evaluator<'a>,
    untyped_blocks: BTreeSet<NodeIndex>,
    /// The evaluator's count of untyped results when the current block began. `None` if it reads an untyped block.
    untyped_results_before: Option<usize>,
}

impl<'a> Reporter<'a> {
    pub fn new(evaluator: &'a Evaluator<'a>) -> Self {
        Self { diagnostics: Vec::new(), evaluator, untyped_blocks: BTreeSet::new(), untyped_results_before: None }
    }

    pub fn begin_block(&mut self, links: &BlockGraph, node: NodeIndex) {
        let reads_untyped = links.neighbors(node).any(|needed| self.untyped_blocks.contains(&needed));
        self.untyped_results_before = (!reads_untyped).then(|| self.evaluator.untyped_results());
    }

    pub fn end_block(&mut self, links: &BlockGraph, node: NodeIndex) {
        // A provider converts its arguments to the schema's types, so a resource is never untyped.
        if !self.is_typed() && !links[node].kind.is_work() {
            self.untyped_blocks.insert(node);
        }
    }

    /// Whether all values of the current block so far have the types that Terraform gives them.
    pub fn is_typed(&self) -> bool {
        self.untyped_results_before == Some(self.evaluator.untyped_results())
    }

    /// Reports an invalid value. It is an error only if Terraform is certain to refuse it.
    pub fn invalid(&mut self, code: Code, frame: &Frame<'_>, span: Span, subject: &str, reason: &str) {
        let is_certain = frame.is_certain() && self.is_typed();
        let (severity, verb) = if is_certain { (Severity::Error, "will") } else { (Severity::Warning, "may") };
        let message = format!("Terraform {verb} refuse this {subject}: {reason}.");
        let remedy = "Check the expression, and the values of the variables that it reads.";
        self.diagnostics.push(Diagnostic::new(code, severity, span, message, remedy));
    }
}

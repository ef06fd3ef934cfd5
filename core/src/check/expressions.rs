//! Expressions that fail. Each is an error if Terraform gets to it, a warning if it may, and nothing if it never does.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::functions::Functions;
use super::portability::Releases;
use super::reach::{Reach, Run};
use super::values::ModuleValues;
use super::{Finding, Rule, references};
use crate::config::{Config, Expr, ExprKind, Guard};
use crate::source::{Diagnostic, Severity};

/// The failing expressions of one module.
#[derive(Default)]
pub struct Failures(BTreeMap<*const Expr, Failure>);

struct Failure {
    finding: Finding,
    stage: Stage,
}

/// When Terraform finds a fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// When it looks up the references of an expression, which no function or condition prevents.
    Lookup,
    Evaluation,
}

impl Failures {
    /// Those that the module shows by itself.
    pub fn of(config: &Config, releases: Releases) -> Self {
        let (functions, repetitions) = (Functions::of(config, releases), references::repetitions(config));
        let mut failures = Self::default();
        for declaration in &config.declarations {
            declaration.walk_guarded(&mut |expr, context| {
                let (fault, stage) = match &expr.kind {
                    _ if context.guards.iter().any(|guard| matches!(guard, Guard::Unevaluated)) => return,
                    ExprKind::Call(call) => (functions.fault(call, expr.span), Stage::Evaluation),
                    _ => (references::malformed(expr, &context.bound, &repetitions), Stage::Lookup),
                };
                failures.add(Rule::Language, stage, fault.map(|diagnostic| (expr, diagnostic)));
            });
        }
        failures
    }

    pub fn add<'a>(&mut self, rule: Rule, stage: Stage, faults: impl IntoIterator<Item = (&'a Expr, Diagnostic)>) {
        for (expr, diagnostic) in faults {
            self.0.entry(expr).or_insert(Failure { finding: Finding { rule, diagnostic }, stage });
        }
    }

    /// `values` must be of the module that the expressions lie in.
    pub fn findings(&self, values: &ModuleValues<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        let fails = &|expr: &Expr| self.0.contains_key(&std::ptr::from_ref(expr));
        for declaration in values.config.declarations.iter().filter(|_| !self.0.is_empty()) {
            let is_absent = LazyCell::new(|| values.nodes.is_absent(declaration));
            declaration.walk_guarded(&mut |expr, context| {
                let Some(Failure { finding, stage }) = self.0.get(&std::ptr::from_ref(expr)) else { return };
                let counts = |guard: &Guard<'_>| *stage == Stage::Evaluation || matches!(guard, Guard::Dynamic(_));
                let guards = Vec::from_iter(context.guards.iter().copied().filter(counts));
                let in_validate =
                    || Run { values: values.written(), fails, unknown_loop: Reach::Perhaps }.reach(&guards);
                // A loop that fails on every element is taken to have one, unless it is known to have none.
                let in_plan = || Run { values: values.given(), fails, unknown_loop: Reach::Surely }.reach(&guards);
                let reach = match *stage {
                    _ if guards.is_empty() => Reach::Surely,
                    Stage::Evaluation if context.is_shielded() => Reach::Never,
                    _ => in_validate(),
                };
                match reach {
                    Reach::Never => {}
                    Reach::Perhaps if *is_absent || in_plan() != Reach::Surely => {
                        findings.push(latent(finding.clone()))
                    }
                    Reach::Perhaps | Reach::Surely => findings.push(finding.clone()),
                }
            });
        }
        findings
    }
}

fn latent(mut finding: Finding) -> Finding {
    if finding.diagnostic.is_error() {
        finding.diagnostic.severity = Severity::Warning;
        finding.diagnostic.remedy.push_str(" Terraform will fail once the values of the variables lead here.");
    }
    finding
}

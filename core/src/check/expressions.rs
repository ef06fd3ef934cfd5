//! Expressions that fail. Each is an error if Terraform reaches it, a warning if it may, and not reported if it never
//! does.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::finding::{Finding, Rule};
use super::functions::Functions;
use super::portability::Releases;
use super::reach::{Reach, Run};
use super::references;
use super::values::ModuleValues;
use crate::config::{Config, Expr, ExprKind, Guard};
use crate::source::{Diagnostic, Severity};

/// The failing expressions of one module.
#[derive(Default)]
pub struct Failures(BTreeMap<*const Expr, Failure>);

struct Failure {
    finding: Finding,
    stage: Stage,
}

/// The stage at which Terraform finds an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Terraform looks up all references of an expression. No function or condition prevents that.
    Lookup,
    Evaluation,
}

impl Failures {
    /// The failures that can be found without schemas and without other modules.
    pub fn of(config: &Config, releases: Releases) -> Self {
        let (functions, repetitions) = (Functions::of(config, releases), references::repetitions(config));
        let mut failures = Self::default();
        for declaration in &config.declarations {
            declaration.walk_guarded(&mut |expr, context| {
                let (error, stage) = match &expr.kind {
                    _ if context.guards.iter().any(|guard| matches!(guard, Guard::Unevaluated)) => return,
                    ExprKind::Call(call) => (functions.check_call(call, expr.span), Stage::Evaluation),
                    _ => (references::malformed(expr, &context.bound, &repetitions), Stage::Lookup),
                };
                failures.add(Rule::Language, stage, error.map(|diagnostic| (expr, diagnostic)));
            });
        }
        failures
    }

    pub fn add<'a>(&mut self, rule: Rule, stage: Stage, errors: impl IntoIterator<Item = (&'a Expr, Diagnostic)>) {
        for (expr, diagnostic) in errors {
            self.0.entry(expr).or_insert(Failure { finding: Finding { rule, diagnostic }, stage });
        }
    }

    /// `values` must belong to the module that holds the expressions.
    pub fn findings(&self, values: &ModuleValues<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        let fails = &|expr: &Expr| self.0.contains_key(&std::ptr::from_ref(expr));
        for declaration in values.config.declarations.iter().filter(|_| !self.0.is_empty()) {
            let is_absent = LazyCell::new(|| values.expanded.is_absent(declaration));
            declaration.walk_guarded(&mut |expr, context| {
                let Some(Failure { finding, stage }) = self.0.get(&std::ptr::from_ref(expr)) else { return };
                let counts = |guard: &Guard<'_>| *stage == Stage::Evaluation || matches!(guard, Guard::Dynamic(_));
                let guards = Vec::from_iter(context.guards.iter().copied().filter(counts));
                let in_validate =
                    || Run { values: values.written(), fails, unknown_loop: Reach::Perhaps }.reach(&guards);
                // A loop is assumed to have an element, unless it is known to have none.
                let in_plan = || Run { values: values.given(), fails, unknown_loop: Reach::Surely }.reach(&guards);
                let reach = match *stage {
                    _ if guards.is_empty() => Reach::Surely,
                    Stage::Evaluation if context.ignores_failure() => Reach::Never,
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

/// Turns an error into a warning, because Terraform does not reach it with the current values.
fn latent(mut finding: Finding) -> Finding {
    if finding.diagnostic.is_error() {
        finding.diagnostic.severity = Severity::Warning;
        finding.diagnostic.remedy.push_str(" Terraform will fail once the values of the variables lead here.");
    }
    finding
}

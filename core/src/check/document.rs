//! The findings of a whole input, and their JSON.

use serde_json::{Value, json};

use super::{Finding, Requires, Rule};
use crate::source::{Diagnostic, Sources};

/// Findings, with the files that they lie in.
pub struct Part {
    /// A stack's name, and what it needs.
    pub stack: Option<(String, Requires)>,
    pub findings: Vec<Finding>,
    pub sources: Sources,
}

/// `shown_path` words a path of the workspace.
pub fn document(parts: &[Part], shown_path: &dyn Fn(&str) -> String) -> Value {
    let problems = parts.iter().flat_map(|part| {
        part.findings.iter().map(|finding| {
            let mut problem = finding.diagnostic.json(&part.sources, shown_path);
            let stack = json!(part.stack.as_ref().map(|(name, _)| name));
            let own = [("rule", json!(finding.rule.name())), ("severity", json!(finding.severity())), ("stack", stack)];
            problem
                .as_object_mut()
                .into_iter()
                .for_each(|all| all.extend(own.clone().map(|(key, it)| (key.into(), it))));
            problem
        })
    });
    let stacks = parts.iter().filter_map(|part| part.stack.as_ref());
    let stacks =
        stacks.map(|(name, needs)| json!({ "name": name, "terraform": needs.terraform, "opentofu": needs.opentofu }));
    json!({ "problems": problems.collect::<Vec<_>>(), "stacks": stacks.collect::<Vec<_>>() })
}

impl Part {
    pub fn plain(rule: Rule, diagnostics: Vec<Diagnostic>, sources: Sources) -> Self {
        let findings = diagnostics.into_iter().map(|diagnostic| Finding { rule, diagnostic }).collect();
        Self { stack: None, findings, sources }
    }
}

impl Finding {
    pub fn severity(&self) -> &'static str {
        if self.rule.is_hint() { "hint" } else { self.diagnostic.severity.word() }
    }
}

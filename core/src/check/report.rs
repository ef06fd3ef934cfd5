//! The result of a check, in which each problem appears once although several passes may find it.

use std::collections::{BTreeMap, BTreeSet};

use super::finding::Finding;
use super::portability::Requires;
use crate::source::{Code, Diagnostic, Severity, Span};

#[derive(Debug, Clone)]
pub struct Report {
    /// The findings are in source order, and their spans are in the graph's sources. The input's own diagnostics are
    /// left out.
    pub findings: Vec<Finding>,
    pub requires: Requires,
}

impl Report {
    /// Removes the problems that both this report and the reading of the input have found.
    ///
    /// Reading only warns of a problem that a conversion can carry over. If this report has it as an error, the warning
    /// is removed. Otherwise the report's finding is.
    pub fn merge_with(&mut self, of_reading: &mut Vec<Finding>) {
        let errors = self.findings.iter().filter(|finding| finding.diagnostic.is_error());
        let errors = BTreeSet::from_iter(errors.filter_map(|finding| subject(&finding.diagnostic)));
        of_reading.retain(|Finding { diagnostic, .. }| {
            diagnostic.severity != Severity::Warning || subject(diagnostic).is_none_or(|key| !errors.contains(&key))
        });
        let reported = BTreeSet::from_iter(of_reading.iter().filter_map(|finding| subject(&finding.diagnostic)));
        self.findings.retain(|finding| match subject(&finding.diagnostic) {
            Some(subject) => !reported.contains(&subject),
            None => of_reading.iter().all(|other| other.diagnostic != finding.diagnostic),
        });
    }
}

/// Two findings with the same subject are the same problem. A diagnostic without a span has no subject.
fn subject(diagnostic: &Diagnostic) -> Option<(Span, Code)> {
    Some((diagnostic.span?, diagnostic.code))
}

/// Several passes can find the same problem, and one pass can find several problems with the same code and span, such
/// as two missing arguments. So for each code and span, this keeps all findings of the pass with the most severe one.
pub fn without_repeats(passes: Vec<Vec<Finding>>) -> Vec<Finding> {
    let numbered = passes.into_iter().enumerate();
    let mut all =
        Vec::from_iter(numbered.flat_map(|(pass, found)| found.into_iter().map(move |finding| (pass, finding))));
    all.sort_by_key(|(_, finding)| finding.diagnostic.severity);
    let (mut kept_pass, mut seen) = (BTreeMap::new(), BTreeSet::new());
    all.retain(|(pass, Finding { diagnostic, .. })| {
        subject(diagnostic).is_none_or(|subject| kept_pass.entry(subject).or_insert(*pass) == pass)
            && seen.insert(diagnostic.clone())
    });
    all.into_iter().map(|(_, finding)| finding).collect()
}

/// The expander reports a whole value that fails. This drops such a diagnostic if a finding has an error inside that
/// value, because that error is more precise.
pub fn unexplained<'a>(of_graph: &[Diagnostic], findings: impl Iterator<Item = &'a Finding>) -> Vec<Diagnostic> {
    let errors = findings.filter(|finding| finding.diagnostic.is_error());
    let starts =
        BTreeSet::from_iter(errors.filter_map(|error| error.diagnostic.span).map(|at| (at.file, at.range().start)));
    let holds_error = |span: Span| {
        let next = starts.range((span.file, span.range().start)..).next();
        next.is_some_and(|(file, start)| *file == span.file && span.range().contains(start))
    };
    of_graph.iter().filter(|diagnostic| !diagnostic.span.is_some_and(holds_error)).cloned().collect()
}

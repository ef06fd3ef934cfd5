//! `twinform check`

use serde_json::{Value, json};
use twinform_core::ModuleTree;
use twinform_core::check::{Finding, Requires, Rule};
use twinform_core::graph::Graph;
use twinform_core::source::{Diagnostic, Severity, Sources};

use crate::arguments::{Check, CheckFormat};
use crate::disk::Disk;
use crate::schemas::Loaded;
use crate::{Failure, choose_stack, graph, output, report};

/// Findings, with the files that they lie in.
struct Part {
    /// A stack's name, and what it needs.
    stack: Option<(String, Requires)>,
    findings: Vec<Finding>,
    sources: Sources,
}

pub fn check(arguments: &Check) -> Result<(), Failure> {
    let disk = Disk::open(&arguments.path)?;
    let mut parts = parts(arguments, &disk)?;
    let is_skipped =
        |rule: Rule| rule.is_hint() && (arguments.no_hints || arguments.skip.iter().any(|it| it == rule.name()));
    parts.iter_mut().for_each(|part| part.findings.retain(|finding| !is_skipped(finding.rule)));
    match arguments.format {
        CheckFormat::Text => print_text(&parts, &disk)?,
        CheckFormat::Json => output::print(&format!("{:#}\n", document(&parts, &disk)))?,
    }
    let has_errors = parts.iter().flat_map(|part| &part.findings).any(|finding| finding.diagnostic.is_error());
    if has_errors { Err(Failure::Input) } else { Ok(()) }
}

fn parts(arguments: &Check, disk: &Disk) -> Result<Vec<Part>, Failure> {
    let evaluation = &arguments.evaluation;
    let plain = |rule: Rule, diagnostics: Vec<Diagnostic>, sources: Sources| {
        let findings = diagnostics.into_iter().map(|diagnostic| Finding { rule, diagnostic }).collect();
        Part { stack: None, findings, sources }
    };
    if let Some(graph) = evaluation.from.is_none().then(|| Graph::of_other(disk, disk.input())).flatten() {
        return Ok(vec![plain(Rule::Graph, graph.diagnostics, graph.sources)]);
    }
    let (mut loaded, settings) = (Loaded::new(&evaluation.reading)?, graph::settings(evaluation)?);
    let mut input = loaded.read(disk, disk.input(), evaluation.from.map(Into::into))?;
    choose_stack(&mut input, evaluation.stack.as_deref())?;
    let mut parts = vec![plain(Rule::Language, input.diagnostics.clone(), input.sources.clone())];
    for stack in &input.stacks {
        let tree = ModuleTree::read(disk, &input, stack);
        loaded.load(tree.bundled_schemas())?;
        let graph = Graph::of_stack(disk, &tree, &loaded.schemas, &settings);
        let report = twinform_core::check::check(&tree, &graph, &loaded.schemas);
        parts.push(Part {
            stack: Some((stack.name.clone(), report.requires)),
            findings: report.findings,
            sources: graph.sources,
        });
    }
    Ok(parts)
}

fn print_text(parts: &[Part], disk: &Disk) -> Result<(), Failure> {
    let mut summary = String::new();
    for Part { stack, findings, sources } in parts {
        let others =
            findings.iter().filter(|finding| !finding.rule.is_hint()).map(|finding| finding.diagnostic.clone());
        report::diagnostics(&others.collect::<Vec<_>>(), sources, disk);
        findings.iter().filter(|finding| finding.rule.is_hint()).for_each(|hint| report::hint(hint, sources, disk));
        summary.extend(stack.iter().map(|(name, requires)| match parts.len() {
            2 => format!("{requires}.\n"),
            _ => format!("{name}: {requires}.\n"),
        }));
    }
    let counts = ["error", "warning", "hint"].map(|word| {
        let count = parts.iter().flat_map(|part| &part.findings).filter(|finding| severity(finding) == word).count();
        format!("{count} {word}{}", if count == 1 { "" } else { "s" })
    });
    output::print(&format!("{summary}{}.\n", counts.join(", ")))
}

fn document(parts: &[Part], disk: &Disk) -> Value {
    let problems = parts.iter().flat_map(|part| {
        part.findings.iter().map(|finding| {
            let at = finding.diagnostic.span.and_then(|span| part.sources.locate(span));
            json!({
                "rule": finding.rule.name(),
                "severity": severity(finding),
                "message": finding.diagnostic.message,
                "remedy": finding.diagnostic.remedy,
                "stack": part.stack.as_ref().map(|(name, _)| name),
                "file": at.as_ref().map(|at| disk.shown_path(&at.path)),
                "line": at.as_ref().map(|at| at.start.line),
                "column": at.as_ref().map(|at| at.start.column),
            })
        })
    });
    let stacks = parts.iter().filter_map(|part| part.stack.as_ref());
    let stacks =
        stacks.map(|(name, needs)| json!({ "name": name, "terraform": needs.terraform, "opentofu": needs.opentofu }));
    json!({ "problems": problems.collect::<Vec<_>>(), "stacks": stacks.collect::<Vec<_>>() })
}

fn severity(finding: &Finding) -> &'static str {
    match finding.diagnostic.severity {
        _ if finding.rule.is_hint() => "hint",
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Notice => "note",
    }
}

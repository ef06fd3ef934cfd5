//! `twinform check`

use twinform_core::Supplier;
use twinform_core::check::{Part, Rule, document};
use twinform_core::source::counted;

use crate::arguments::{Check, CheckFormat};
use crate::disk::Disk;
use crate::schemas::Loaded;
use crate::{Failure, graph, output, report};

pub fn check(arguments: &Check) -> Result<(), Failure> {
    let disk = Disk::open(&arguments.path)?;
    let mut parts = parts(arguments, &disk)?;
    let is_skipped =
        |rule: Rule| rule.is_hint() && (arguments.no_hints || arguments.skip.iter().any(|it| it == rule.name()));
    parts.iter_mut().for_each(|part| part.findings.retain(|finding| !is_skipped(finding.rule)));
    match arguments.format {
        CheckFormat::Text => print_text(&parts, &disk)?,
        CheckFormat::Json => output::print(&format!("{:#}\n", document(&parts, &|path| disk.shown_path(path))))?,
    }
    let has_errors = parts.iter().flat_map(|part| &part.findings).any(|finding| finding.diagnostic.is_error());
    if has_errors { Err(Failure::Input) } else { Ok(()) }
}

fn parts(arguments: &Check, disk: &Disk) -> Result<Vec<Part>, Failure> {
    let evaluation = &arguments.evaluation;
    let mut loaded = Loaded::new(&evaluation.reading)?;
    if let Some(graph) = evaluation.from.is_none().then(|| loaded.other_graph(disk)).flatten() {
        return Ok(vec![Part::plain(Rule::Graph, graph.diagnostics, graph.sources)]);
    }
    let settings = graph::settings(evaluation)?;
    let mut input = loaded.input(disk, disk.input(), evaluation.from.map(Into::into))?;
    input.choose_stack(evaluation.stack.as_deref())?;
    loaded.check(disk, &input, &settings)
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
        let count = parts.iter().flat_map(|part| &part.findings).filter(|finding| finding.severity() == word).count();
        counted(count, word)
    });
    output::print(&format!("{summary}{}.\n", counts.join(", ")))
}

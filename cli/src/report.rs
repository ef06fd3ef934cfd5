//! Messages on standard error.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use twinform_core::check::Finding;
use twinform_core::source::{Diagnostic, Severity, Sources};
use twinform_core::{Difference, RoundTrip};

use crate::disk::Disk;

/// Past this many, diagnostics are only counted.
const MAX_SHOWN: usize = 500;
/// A longer line, as in minified JSON, is not shown.
const LONGEST_LINE: usize = 2_000;

pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources, disk: &Disk) {
    let mut shown: Vec<&Diagnostic> = diagnostics.iter().collect();
    if shown.len() > MAX_SHOWN {
        shown.sort_by_key(|diagnostic| diagnostic.severity);
    }
    for diagnostic in shown.iter().take(MAX_SHOWN) {
        show(group(diagnostic, sources, disk), "\n");
    }
    if let Some(more @ 1..) = shown.len().checked_sub(MAX_SHOWN) {
        show(Group::with_title(Level::NOTE.primary_title(format!("{more} more are not shown."))), "");
    }
}

/// A hint names its rule, and never shows its line, which may hold a secret.
pub fn hint(finding: &Finding, sources: &Sources, disk: &Disk) {
    let Finding { rule, diagnostic } = finding;
    let origin = diagnostic.span.and_then(|span| sources.locate(span));
    let origin =
        origin.map(|at| Origin::path(disk.shown_path(&at.path)).line(at.start.line).char_column(at.start.column));
    let title = Level::NOTE.with_name("hint").primary_title(&diagnostic.message).id(rule.name());
    show(Group::with_title(title).elements(origin).element(Level::HELP.message(&diagnostic.remedy)), "\n");
}

pub fn round_trip(result: &RoundTrip, disk: &Disk) {
    let (title, details) = match result {
        RoundTrip::Verified => return,
        RoundTrip::NotChecked(reason) => return show(Group::with_title(Level::WARNING.primary_title(reason)), "\n"),
        RoundTrip::Unreadable(error) => ("The round trip failed: the output cannot be read back.", vec![error.clone()]),
        RoundTrip::Differs(differences) => {
            let lines = |it: &Difference| difference(it, [&|path| disk.shown_path(path), &str::to_owned]);
            let details = differences.iter().take(MAX_SHOWN).map(lines).collect();
            ("The round trip failed: the output (+) does not say the same as the source (-).", details)
        }
    };
    let group = Group::with_title(Level::WARNING.primary_title(title))
        .elements(details.iter().map(|detail| Level::NOTE.no_name().message(detail)))
        .element(Level::HELP.message("This is a fault in Twinform. Read the plan before you apply the output."));
    show(group, "\n");
}

/// The subject, and a line for each side. `shown_paths` words a path of each.
pub fn difference(difference: &Difference, shown_paths: [&dyn Fn(&str) -> String; 2]) -> String {
    let mut text = difference.subject.clone();
    for ((sign, excerpt), shown_path) in [('-', &difference.first), ('+', &difference.second)].iter().zip(shown_paths) {
        text += &format!("\n  {sign} {}", excerpt.as_ref().map_or("(absent)", |excerpt| &excerpt.text));
        if let Some(at) = excerpt.as_ref().and_then(|excerpt| excerpt.location.as_ref()) {
            text += &format!("  at {}:{}:{}", shown_path(&at.path), at.start.line, at.start.column);
        }
    }
    text
}

pub fn failure(message: &str) {
    show(Group::with_title(Level::ERROR.primary_title(message)), "");
}

fn group<'a>(diagnostic: &'a Diagnostic, sources: &'a Sources, disk: &Disk) -> Group<'a> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Notice => Level::NOTE,
    };
    let snippet = diagnostic.span.map(|span| sources.origin(span)).and_then(|span| {
        let (file, location) = (sources.file(span.file)?, sources.locate(span)?);
        let path = disk.shown_path(&file.path);
        // Only the first line of the span is shown.
        let start = file.text.floor_char_boundary(span.range().start);
        let line_start = file.text[..start].rfind('\n').map_or(0, |index| index + 1);
        let line = file.text[line_start..].lines().next().unwrap_or_default();
        if line.len() > LONGEST_LINE {
            return Some(Element::from(
                Origin::path(path).line(location.start.line).char_column(location.start.column),
            ));
        }
        let clamp = |offset: usize| line.ceil_char_boundary(offset.saturating_sub(line_start).min(line.len()));
        let snippet = Snippet::source(line).line_start(location.start.line).path(path);
        Some(snippet.annotation(AnnotationKind::Primary.span(clamp(start)..clamp(span.range().end))).into())
    });
    Group::with_title(level.primary_title(&diagnostic.message))
        .elements(snippet)
        .element(Level::HELP.message(&diagnostic.remedy))
}

fn show(group: Group<'_>, gap: &str) {
    // With standard error closed, there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{}{gap}", Renderer::styled().render(&[group]));
}

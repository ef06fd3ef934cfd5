//! Messages on standard error.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use twinform_core::check::Finding;
use twinform_core::secrecy::{MASK, ShownLine, shown_line};
use twinform_core::source::{Code, Diagnostic, Severity, Sources};
use twinform_core::{Difference, RoundTrip};

use crate::disk::Disk;

/// Past this many, diagnostics are only counted.
const MAX_SHOWN: usize = 500;

pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources, disk: &Disk) {
    let mut shown: Vec<&Diagnostic> = diagnostics.iter().collect();
    if shown.len() > MAX_SHOWN {
        shown.sort_by_key(|diagnostic| diagnostic.severity);
    }
    for diagnostic in shown.iter().take(MAX_SHOWN) {
        show(group(&diagnostic.shown(sources), sources, disk), "\n");
    }
    if let Some(more @ 1..) = shown.len().checked_sub(MAX_SHOWN) {
        show(Group::with_title(Level::NOTE.primary_title(format!("{more} more are not shown."))), "");
    }
}

/// A hint names its place, and shows no source line.
pub fn hint(finding: &Finding, sources: &Sources, disk: &Disk) {
    let diagnostic = &finding.diagnostic.shown(sources);
    let origin = origin(diagnostic, sources, disk);
    let title = Level::NOTE.with_name("hint").primary_title(&diagnostic.message).id(diagnostic.code.name());
    show(Group::with_title(title).elements(origin).element(Level::HELP.message(&diagnostic.remedy)), "\n");
}

pub fn round_trip(result: &RoundTrip, disk: &Disk) {
    let code = result.code().map(Code::name).unwrap_or_default();
    let (title, details) = match result {
        RoundTrip::Verified => return,
        RoundTrip::NotChecked(reason) => {
            return show(Group::with_title(Level::WARNING.primary_title(reason).id(code)), "\n");
        }
        RoundTrip::Unreadable(error) => ("The round trip failed: the output cannot be read back.", vec![error.clone()]),
        RoundTrip::Differs(differences) => {
            let lines = |it: &Difference| difference(it, [&|path| disk.shown_path(path), &str::to_owned]);
            let details = differences.iter().take(MAX_SHOWN).map(lines).collect();
            ("The round trip failed: the output (+) does not say the same as the source (-).", details)
        }
    };
    let group = Group::with_title(Level::ERROR.primary_title(title).id(code))
        .elements(details.iter().map(|detail| Level::NOTE.no_name().message(detail)))
        .element(Level::HELP.message("This is a fault in Twinform. Write that part of the source in another way."));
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

/// Ends the process. A value of `--var` or `--env` that is written wrongly is not repeated.
pub fn usage(mut error: clap::Error) -> ! {
    let text = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let has_assignment = std::env::args_os().any(|word| word == "--var" || word == "--env");
    let quoted = match (error.kind(), text(ContextKind::InvalidArg)) {
        (ErrorKind::ValueValidation, option) if option.contains("NAME=VALUE") => Some(ContextKind::InvalidValue),
        (ErrorKind::UnknownArgument, word) if has_assignment && !word.starts_with('-') => Some(ContextKind::InvalidArg),
        _ => None,
    };
    quoted.map(|kind| error.insert(kind, ContextValue::String(MASK.to_owned())));
    error.exit()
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
    let snippet = diagnostic.span.and_then(|span| {
        let (ShownLine { text, marked }, at) = (shown_line(sources, span)?, sources.locate(span)?);
        let snippet = Snippet::source(text).line_start(at.start.line).path(disk.shown_path(&at.path));
        Some(snippet.annotation(AnnotationKind::Primary.span(marked)))
    });
    Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code.name()))
        .elements(origin(diagnostic, sources, disk).filter(|_| snippet.is_none()))
        .elements(snippet)
        .element(Level::HELP.message(&diagnostic.remedy))
}

fn origin(diagnostic: &Diagnostic, sources: &Sources, disk: &Disk) -> Option<Origin<'static>> {
    let at = sources.locate(diagnostic.span?)?;
    Some(Origin::path(disk.shown_path(&at.path)).line(at.start.line).char_column(at.start.column))
}

fn show(group: Group<'_>, gap: &str) {
    // With standard error closed, there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{}{gap}", Renderer::styled().render(&[group]));
}

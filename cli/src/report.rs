//! Messages on standard error.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use twinform_core::api::{Code, DiffRow, DiffValue, MASK, Problem, RoundTrip, Severity, ShownLine};

/// Any further problems are only counted.
const MAX_SHOWN: usize = 500;

pub fn problems<'a>(problems: impl IntoIterator<Item = &'a Problem>) {
    let mut shown = Vec::from_iter(problems);
    if shown.len() > MAX_SHOWN {
        shown.sort_by_key(|problem| problem.severity);
    }
    for problem in shown.iter().take(MAX_SHOWN) {
        show(group(problem), "\n");
    }
    if let Some(more @ 1..) = shown.len().checked_sub(MAX_SHOWN) {
        show(Group::with_title(Level::NOTE.primary_title(format!("{more} more are not shown."))), "");
    }
}

pub fn round_trip(result: &RoundTrip) {
    let Some(code) = result.code().map(Code::name) else { return };
    let (title, details) = match result {
        RoundTrip::Verified => return,
        RoundTrip::NotChecked(reason) => {
            return show(Group::with_title(Level::WARNING.primary_title(reason).id(code)), "\n");
        }
        RoundTrip::Unreadable(error) => ("The round trip failed: the output cannot be read back.", vec![error.clone()]),
        RoundTrip::Differs(differences) => {
            let details = differences.iter().take(MAX_SHOWN).map(|it| difference(&it.clone().into())).collect();
            ("The round trip failed: the output (+) does not say the same as the source (-).", details)
        }
    };
    let group = Group::with_title(Level::ERROR.primary_title(title).id(code))
        .elements(details.iter().map(|detail| Level::NOTE.no_name().message(detail)))
        .element(Level::HELP.message("This is a bug in Twinform. Write that part of the source in another way."));
    show(group, "\n");
}

/// The subject, and a line for each side.
pub fn difference(row: &DiffRow) -> String {
    let mut text = row.subject.clone();
    for (sign, value) in [('-', &row.first), ('+', &row.second)] {
        text += &format!("\n  {sign} {}", value.as_ref().map_or("(absent)", |value| &value.text));
        if let Some(DiffValue { file: Some(file), line: Some(line), column: Some(column), .. }) = value {
            text += &format!("  at {file}:{line}:{column}");
        }
    }
    text
}

/// Ends the process. A value of `--var` or `--env` that is written wrongly is not repeated.
pub fn usage(mut error: clap::Error) -> ! {
    let text = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let has_assignment =
        std::env::args_os().any(|word| matches!(word.to_string_lossy().split('=').next(), Some("--var" | "--env")));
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

fn group(problem: &Problem) -> Group<'_> {
    let level = match problem.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Notice => Level::NOTE,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let title = Group::with_title(level.primary_title(&problem.message).id(problem.code.name()));
    // A hint may be about a secret, so it shows no line of the source.
    let source_line = (problem.severity != Severity::Hint).then(|| problem.source_line()).flatten();
    let placed = match (problem.location(), source_line) {
        (Some(at), Some(ShownLine { text, marked })) => {
            let snippet = Snippet::source(text).line_start(at.start.line).path(at.path);
            title.element(snippet.annotation(AnnotationKind::Primary.span(marked)))
        }
        (Some(at), None) => title.element(Origin::path(at.path).line(at.start.line).char_column(at.start.column)),
        (None, _) => title,
    };
    placed.element(Level::HELP.message(&problem.remedy))
}

fn show(group: Group<'_>, gap: &str) {
    // With standard error closed, there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{}{gap}", Renderer::styled().render(&[group]));
}

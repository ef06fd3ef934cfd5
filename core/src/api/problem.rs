//! A diagnostic as a user may see it: with its place, and without secrets.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;

use crate::secrecy::{ShownLine, shown_line};
use crate::source::{Code, Diagnostic, Location, Severity, Sources, Span, Workspace};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    /// After an error, only `graph` still gives output.
    pub severity: Severity,
    /// The stable name of this kind of problem. `docs/messages.md` explains each. The wording may change.
    #[cfg_attr(test, ts(type = "string"))]
    pub code: Code,
    pub message: String,
    pub remedy: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    /// In a migration: it is about green's configuration, so a check of green finds it too.
    #[serde(skip)]
    pub is_of_green: bool,
    #[serde(skip)]
    source: Option<(Rc<Sources>, Span)>,
}

impl Problem {
    /// A problem that has no place in a file.
    pub fn new(severity: Severity, code: Code, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (message, remedy) = (message.into(), remedy.into());
        Self { severity, code, message, remedy, file: None, line: None, column: None, is_of_green: false, source: None }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The whole range, for an editor.
    pub fn location(&self) -> Option<Location> {
        let (sources, span) = self.source.as_ref()?;
        Some(Location { path: self.file.clone()?, ..sources.locate(*span)? })
    }

    /// The line of the source, with its secrets hidden.
    pub fn source_line(&self) -> Option<ShownLine> {
        let (sources, span) = self.source.as_ref()?;
        shown_line(sources, *span)
    }

    pub(super) fn of_unplaced(diagnostic: Diagnostic) -> Self {
        let Diagnostic { severity, code, message, remedy, is_of_green, .. } = diagnostic;
        Self { is_of_green, ..Self::new(severity, code, message, remedy) }
    }
}

pub(super) fn problems<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    sources: &Sources,
    workspace: &dyn Workspace,
) -> Vec<Problem> {
    let sources = Rc::new(sources.clone());
    let problem = |diagnostic: &Diagnostic| {
        let place = diagnostic.span.and_then(|span| sources.locate(span));
        Problem {
            file: place.as_ref().map(|place| workspace.display_path(&place.path)),
            line: place.as_ref().map(|place| place.start.line),
            column: place.as_ref().map(|place| place.start.column),
            source: diagnostic.span.map(|span| (sources.clone(), sources.origin(span))),
            ..Problem::of_unplaced(diagnostic.shown(&sources))
        }
    };
    diagnostics.into_iter().map(problem).collect()
}

/// Sorts by severity and then by place. A problem that several stacks have is listed once.
pub fn gravest_first(problems: Vec<Problem>) -> Vec<Problem> {
    let mut sorted = BTreeMap::new();
    for problem in problems {
        let span = problem.source.as_ref().map(|(_, span)| *span);
        sorted.insert((problem.severity, span, problem.message.clone(), problem.remedy.clone()), problem);
    }
    sorted.into_values().collect()
}

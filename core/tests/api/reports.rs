//! Assertions on diagnostics. They go by the code, the severity, the place and the user's data, never by the wording.

use std::collections::BTreeSet;

use twinform_core::api::Problem;
use twinform_core::internals::graph::Graph;
use twinform_core::internals::source::{Code, Diagnostic, Location, Severity, Sources};

/// A diagnostic with its place written out.
#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    pub severity: Severity,
    pub code: Code,
    /// `main.tf:3`, or empty if it has no place.
    pub place: String,
    pub message: String,
    pub remedy: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Reports(pub Vec<Report>);

/// What a test requires of one diagnostic.
#[derive(Debug, Clone)]
pub struct Expected {
    severity: Severity,
    code: Code,
    place: Option<String>,
    mentions: Vec<String>,
    numbers: Option<BTreeSet<usize>>,
    suggestion: Option<String>,
}

pub fn error(code: Code) -> Expected {
    Expected::new(Severity::Error, code)
}

pub fn warning(code: Code) -> Expected {
    Expected::new(Severity::Warning, code)
}

pub fn notice(code: Code) -> Expected {
    Expected::new(Severity::Notice, code)
}

pub fn hint(code: Code) -> Expected {
    Expected::new(Severity::Hint, code)
}

impl Expected {
    pub fn new(severity: Severity, code: Code) -> Self {
        Self { severity, code, place: None, mentions: Vec::new(), numbers: None, suggestion: None }
    }

    /// `place` is a file, or a file and a line: `main.tf:3`.
    pub fn at(self, place: &str) -> Self {
        Self { place: Some(place.to_owned()), ..self }
    }

    /// The message or the remedy must have this name, path, number or option, and not just as a part of a longer word.
    pub fn with(mut self, data: impl ToString) -> Self {
        self.mentions.push(data.to_string());
        self
    }

    pub fn with_all(self, data: &[&str]) -> Self {
        data.iter().fold(self, Self::with)
    }

    /// The message must have these numbers and no others.
    pub fn with_numbers(self, numbers: &[usize]) -> Self {
        Self { numbers: Some(numbers.iter().copied().collect()), ..self }
    }

    pub fn suggesting(self, name: &str) -> Self {
        let suggestion = Diagnostic::error(self.code, None, "", "").suggesting(Some(name)).remedy;
        Self { suggestion: Some(suggestion), ..self }
    }

    pub fn matches(&self, report: &Report) -> bool {
        let file = report.place.rsplit_once(':').map(|(file, _)| file);
        let numbers = report.message.split(|character: char| !character.is_ascii_digit()).flat_map(str::parse);
        (report.severity, report.code) == (self.severity, self.code)
            && self.place.as_deref().is_none_or(|place| place == report.place || Some(place) == file)
            && self.mentions.iter().all(|data| report.mentions(data))
            && self.numbers.as_ref().is_none_or(|expected| *expected == numbers.collect())
            && self.suggestion.as_ref().is_none_or(|suggestion| report.remedy.contains(suggestion))
    }
}

impl Report {
    pub fn mentions(&self, data: &str) -> bool {
        mentions(&self.message, data) || mentions(&self.remedy, data)
    }
}

impl Reports {
    pub fn new<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, sources: &Sources) -> Self {
        let place = |location: Location| format!("{}:{}", location.path, location.start.line);
        let report = |diagnostic: &Diagnostic| Report {
            severity: diagnostic.severity,
            code: diagnostic.code,
            place: diagnostic.span.and_then(|span| sources.locate(span)).map(place).unwrap_or_default(),
            message: diagnostic.message.clone(),
            remedy: diagnostic.remedy.clone(),
        };
        Self(diagnostics.into_iter().map(report).collect())
    }

    pub fn of_graph(graph: &Graph) -> Self {
        Self::new(&graph.diagnostics, &graph.sources)
    }

    pub fn of_problems(problems: impl IntoIterator<Item = Problem>) -> Self {
        let report = |Problem { severity, code, file, line, message, remedy, .. }| {
            let place = file.zip(line).map(|(file, line)| format!("{file}:{line}")).unwrap_or_default();
            Report { severity, code, place, message, remedy }
        };
        Self(problems.into_iter().map(report).collect())
    }

    pub fn filter(mut self, keep: impl Fn(&Report) -> bool) -> Self {
        self.0.retain(keep);
        self
    }

    pub fn errors(self) -> Self {
        self.filter(|report| report.severity == Severity::Error)
    }

    pub fn codes(&self) -> Vec<Code> {
        self.0.iter().map(|report| report.code).collect()
    }

    pub fn has(&self, expected: &Expected) -> bool {
        self.0.iter().any(|report| expected.matches(report))
    }

    /// Whether these are all the diagnostics, in this order.
    pub fn are(&self, expected: &[Expected]) -> bool {
        self.0.len() == expected.len() && expected.iter().zip(&self.0).all(|(wanted, report)| wanted.matches(report))
    }

    #[track_caller]
    pub fn assert_has(&self, expected: Expected) {
        assert!(self.has(&expected), "no {expected:?}\nin {self:#?}");
    }

    #[track_caller]
    pub fn assert_are(&self, expected: &[Expected]) {
        assert!(self.are(expected), "expected {expected:#?}\nbut found {self:#?}");
    }

    /// Returns the first diagnostic, which must be the expected one.
    #[track_caller]
    pub fn assert_first(&self, expected: Expected) -> &Report {
        let first = self.0.first().filter(|report| expected.matches(report));
        first.unwrap_or_else(|| panic!("expected {expected:?} first\nbut found {self:#?}"))
    }
}

/// Whether `text` has `data`, and not just as a part of a longer word or number.
pub fn mentions(text: &str, data: &str) -> bool {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let joins = |left: &str, right: &str| left.ends_with(is_word) && right.starts_with(is_word);
    text.match_indices(data).any(|(start, _)| !joins(&text[..start], data) && !joins(data, &text[start + data.len()..]))
}

/// For causes that share a code. Each case is the test's own name for a cause, and the message that it got.
/// Two cases must have the same message exactly if they have the same cause.
#[track_caller]
pub fn assert_one_message_per_cause(cases: &[(&str, String)]) {
    for (position, first) in cases.iter().enumerate() {
        for second in &cases[..position] {
            assert_eq!(first.0 == second.0, first.1 == second.1, "{first:?} and {second:?}");
        }
    }
}

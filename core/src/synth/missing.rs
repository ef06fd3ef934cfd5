//! Lists all the values that the user must give, and the other variables that the program may read.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexMap;

use super::environment::{Environment, Unsupplied};
use super::evaluation::Evaluation;
use super::machine::{Question, is_library_setting};
use super::remedy::JSON_ROUTE;
use super::run::Run;
use crate::source::{Code, Diagnostic, Sources, Span, limits, path};

/// The usual ways to read a variable by a constant name, and to take several apart.
const READ: &str = concat!(
    r#"process\.env\??\.([A-Za-z_]\w*)\b(\s*\()?"#,
    r#"|(?:\benv\[|\benviron\[|\benviron\.get\(|\bgetenv\()\s*["'`]([\w.-]+)["'`]"#,
    r#"|["'](\w+)["']\s+(?:not\s+)?in\s+(?:process\.env|(?:os\.)?environ)\b"#,
    r"|\{([^{}]{1,2000})\}\s*=\s*process\.env\s*(?:;|$|as\b)",
);

#[derive(Default)]
pub struct Missing {
    /// Each with its error, which has no span yet.
    needed: IndexMap<String, (Option<Place>, Diagnostic)>,
    others: IndexMap<String, Option<Place>>,
    /// Each run numbers the files anew, so they are kept by their paths.
    texts: BTreeMap<String, String>,
}

type Place = (String, Range<usize>);

impl Missing {
    pub fn is_asking(&self) -> bool {
        !self.needed.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.needed.contains_key(name)
    }

    pub fn add(&mut self, name: &str, question: &Question, sources: &Sources) {
        let [read, asked] = [question.read_at, question.asked_at].map(|span| sources.locate(span));
        let place = match asked.filter(|at| read.is_none_or(|it| it.path != at.path || it.start.line != at.start.line))
        {
            Some(at) => format!("at line {} of {}", at.start.line, path::file_name(&at.path)),
            None => "here".to_owned(),
        };
        let message = format!("{} is not given, and it decides what the program makes {place}.", question.subject);
        let code = if question.can_be_unset { Code::MissingEnvironmentVariable } else { Code::MissingOutsideValue };
        let remedy = match question.can_be_unset {
            true => format!("Supply it (--env {name}=VALUE), or say that it is not set (--unset {name})."),
            false => format!("Supply it (--env {name}=VALUE). Or else: {JSON_ROUTE}"),
        };
        self.needed.insert(
            name.to_owned(),
            (place_of(question.read_at, sources), Diagnostic::error(code, None, message, remedy)),
        );
    }

    pub fn add_reads(&mut self, run: &Run) {
        let sources = &run.evaluation.sources;
        for file in sources.files() {
            self.texts.entry(file.path.clone()).or_insert_with(|| file.text.to_string());
        }
        for (name, span) in &run.reads {
            self.others.entry(name.clone()).or_insert_with(|| place_of(*span, sources));
        }
    }

    /// Nothing else of the run is kept, since it went on with placeholders.
    pub fn into_errors(mut self, run: Evaluation, environment: &Environment) -> Evaluation {
        let (mut sources, mut outside_values, mut diagnostics) = (Sources::default(), run.outside_values, Vec::new());
        let mut files = BTreeMap::new();
        for (file, text) in self.texts {
            for (name, range) in written_reads(&text).into_iter().take(limits::CODE_OUTSIDE_VALUES) {
                let is_known = environment.given.contains_key(name) || run.assigned.contains(name);
                if !is_known && !environment.unset_others && !is_library_setting(name) {
                    self.others.entry(name.to_owned()).or_insert_with(|| Some((file.clone(), range)));
                }
            }
            files.insert(file.clone(), sources.add(file, text));
        }
        let span = |place: Option<Place>| place.and_then(|(file, range)| Some(Span::new(*files.get(&file)?, range)));
        for (name, place) in self.others.into_iter().filter(|(name, _)| !self.needed.contains_key(name)) {
            let message = format!("The program may also read the environment variable {name}, which is not given.");
            let remedy = "If it only passes through the program, it becomes a Terraform variable.";
            diagnostics.push(Diagnostic::notice(Code::EnvironmentVariableMayBeRead, span(place), message, remedy));
            outside_values.entry(name).or_insert(Unsupplied::LeftToTerraform);
        }
        if !environment.unset_others && (self.needed.len() > 1 || !diagnostics.is_empty()) {
            let remedy = "Give a file of them (--env-file FILE), or say that all others are not set (--unset-others).";
            diagnostics.push(Diagnostic::notice(
                Code::SeveralMissingValues,
                None,
                "Several values can be given at once.",
                remedy,
            ));
        }
        for (name, (place, error)) in self.needed {
            diagnostics.push(Diagnostic { span: span(place), ..error });
            outside_values.insert(name, Unsupplied::Needed);
        }
        Evaluation { sources, diagnostics, outside_values, ..Evaluation::default() }
    }
}

fn place_of(span: Span, sources: &Sources) -> Option<Place> {
    sources.file(span.file).filter(|_| span != Span::default()).map(|file| (file.path.clone(), span.range()))
}

/// The variables that a file names, also in code that no run has reached.
fn written_reads(text: &str) -> Vec<(&str, Range<usize>)> {
    let Ok(pattern) = regex_lite::RegexBuilder::new(READ).multi_line(true).build() else { return Vec::new() };
    let mut reads = Vec::new();
    for found in pattern.captures_iter(text).filter(|found| found.get(2).is_none()) {
        let Some(names) = [1, 3, 4, 5].into_iter().find_map(|group| found.get(group)) else { continue };
        let before = text.get(text.floor_char_boundary(names.start().saturating_sub(400))..names.start());
        let line = before.unwrap_or_default().rsplit('\n').next().unwrap_or_default().trim_start();
        if ["//", "#", "/*", "*"].iter().any(|mark| line.starts_with(mark)) {
            continue;
        }
        let mut start = names.start();
        for part in names.as_str().split(',') {
            let name = part.split([':', '=']).next().unwrap_or_default().trim();
            let at = start + part.len() - part.trim_start().len();
            let is_name =
                name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_') && !name.contains([' ', '"', '\'']);
            reads.extend(is_name.then_some((name, at..at + name.len())));
            start += part.len() + 1;
        }
    }
    reads
}

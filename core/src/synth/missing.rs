//! Collects the values that the user must give, and the other variables that the program may read.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexMap;

use super::environment::{Environment, Unsupplied};
use super::evaluation::Evaluation;
use super::machine::{Question, is_library_setting};
use super::remedy::JSON_ROUTE;
use super::run::Run;
use crate::source::{Code, Diagnostic, Sources, Span, limits, path};

/// Matches the usual ways to read a variable by a constant name, and to destructure several.
const READ: &str = concat!(
    r#"process\.env\??\.([A-Za-z_]\w*)\b(\s*\()?"#,
    r#"|(?:\benv\[|\benviron\[|\benviron\.get\(|\bgetenv\()\s*["'`]([\w.-]+)["'`]"#,
    r#"|["'](\w+)["']\s+(?:not\s+)?in\s+(?:process\.env|(?:os\.)?environ)\b"#,
    r"|\{([^{}]{1,2000})\}\s*=\s*process\.env\s*(?:;|$|as\b)",
);

#[derive(Default)]
pub struct Missing {
    /// The values that are needed, each with its place and its error. The error has no span yet.
    needed: IndexMap<String, (Option<Place>, Diagnostic)>,
    others: IndexMap<String, Option<Place>>,
    /// The text of each file, by its path, because each run gives the files new IDs.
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
        let place =
            match asked.filter(|at| read.is_none_or(|read| read.path != at.path || read.start.line != at.start.line)) {
                Some(at) => format!("at line {} of {}", at.start.line, path::file_name(&at.path)),
                None => "here".to_owned(),
            };
        let message =
            format!("{} is not given, and the program needs it {place} to decide what to make.", question.subject);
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

    /// The errors and notices for the user. The run's stacks are dropped, because they were made with placeholders.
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
            let remedy = "If the program only passes the value on, it becomes a Terraform variable.";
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

/// Finds the variables that a file names, including those in code that no run has reached.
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
            let is_name = name.starts_with(|character: char| character.is_ascii_alphabetic() || character == '_')
                && !name.contains([' ', '"', '\'']);
            reads.extend(is_name.then_some((name, at..at + name.len())));
            start += part.len() + 1;
        }
    }
    reads
}

#[cfg(test)]
mod tests {
    /// `written_reads` finds nothing if its pattern does not compile.
    #[test]
    fn the_usual_ways_to_read_a_variable_are_found() {
        let text = "process.env.A; os.getenv('B')\n// process.env.C\nconst { D, E: e } = process.env;";
        let names = Vec::from_iter(super::written_reads(text).into_iter().map(|(name, _)| name));
        assert_eq!(names, ["A", "B", "D", "E"]);
    }
}

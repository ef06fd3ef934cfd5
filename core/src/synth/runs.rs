//! Runs a program until its result is certain, or until all the values that the user must give are known.

use std::collections::BTreeSet;

use super::evaluation::Evaluation;
use super::machine::{Assumptions, RunContext};
use super::remedy::JSON_ROUTE;
use super::run::{Result, Run};
use super::search::Search;
use crate::source::{Code, Diagnostic, Severity};

/// How often a program may be run again with what the last run has shown. Each run has the whole limit of steps.
const ROUNDS: usize = 8;

pub fn evaluate(context: &RunContext<'_>) -> Result<Evaluation> {
    let (mut assumptions, mut contents) = (Assumptions::default(), Vec::new());
    for _ in 0..ROUNDS {
        let mut run = Run::new(context, &assumptions, &mut 0)?;
        // An optional argument that the program asks about is left out, as a caller may do.
        let optional = run.questions.iter().filter(|(_, question)| question.is_optional);
        let left_out: Vec<_> = optional.map(|(name, _)| (name.clone(), None)).collect();
        if !left_out.is_empty() {
            assumptions.choices.extend(left_out);
            continue;
        }
        let search = Search::explore(context, &run, &assumptions)?;
        let has_concealed = !run.contents.is_empty();
        contents.append(&mut run.contents);
        if search.found.is_asking() {
            return Ok(mask_given_values(search.found.into_errors(run.evaluation, context.environment), &contents));
        }
        if add_all(&mut assumptions.required, search.required) | add_all(&mut assumptions.inlined, run.inlined) {
            continue;
        }
        run.evaluation.has_inlined_values = !assumptions.inlined.is_empty();
        if !has_concealed {
            return Ok(mask_given_values(run.evaluation, &contents));
        }
        // A built-in function may mistake a token for the real text, so the result is checked against a run with the
        // real values.
        let real = Run::new(context, &Assumptions { inlines_all: true, ..assumptions.clone() }, &mut 0)?.evaluation;
        let is_exact = !has_errors(&run.evaluation) && !has_errors(&real) && are_alike(&run.evaluation, &real);
        if !is_exact && !has_errors(&real) && add_all(&mut assumptions.inlined, run.inline_candidates) {
            continue;
        }
        let mut evaluation = run.evaluation;
        if is_exact {
            evaluation
                .stacks
                .iter_mut()
                .zip(real.stacks)
                .for_each(|(stack, real)| stack.with_values = Some(real.into()));
        } else if !has_errors(&evaluation) {
            evaluation =
                if has_errors(&real) { Evaluation { stacks: Vec::new(), ..real } } else { inexact(evaluation) };
        }
        return Ok(mask_given_values(evaluation, &contents));
    }
    Ok(inexact(Evaluation::default()))
}

/// Returns whether anything was new.
fn add_all<T: Ord>(set: &mut BTreeSet<T>, mut more: BTreeSet<T>) -> bool {
    let before = set.len();
    set.append(&mut more);
    set.len() > before
}

fn has_errors(evaluation: &Evaluation) -> bool {
    evaluation.diagnostics.iter().any(Diagnostic::is_error)
}

fn are_alike(concealed: &Evaluation, real: &Evaluation) -> bool {
    concealed.stacks.len() == real.stacks.len()
        && concealed.stacks.iter().zip(&real.stacks).all(|(stack, other)| stack.says_the_same_as(other))
}

fn inexact(evaluation: Evaluation) -> Evaluation {
    let message = "This program uses a value from the environment in a way that a Terraform variable cannot stand for.";
    let remedy = format!("Write the value into the program if it is not a secret. Or else: {JSON_ROUTE}");
    Evaluation {
        stacks: Vec::new(),
        diagnostics: vec![Diagnostic::error(Code::EnvironmentValueTransformed, None, message, remedy)],
        ..evaluation
    }
}

/// Replaces each given value in a message with `<NAME>`. A built-in function may have put it there, as a path or in its
/// own error.
///
/// `secrecy` masks only the values as they were supplied. This also knows what the program has computed from them.
fn mask_given_values(mut evaluation: Evaluation, contents: &[(String, String)]) -> Evaluation {
    let mut longest_first: Vec<_> = contents.iter().collect();
    longest_first.sort_by_key(|(content, _)| std::cmp::Reverse(content.len()));
    for diagnostic in evaluation.diagnostics.iter_mut().filter(|diagnostic| diagnostic.severity != Severity::Notice) {
        for (content, name) in &longest_first {
            // A short value may be part of one of the message's own words, so it is replaced only as a whole word.
            let is_short = content.len() < 8;
            if content.len() < 3 || !diagnostic.message.contains(content) || name.contains(content) {
                continue;
            }
            let mut parts = diagnostic.message.split(content.as_str());
            let mut message = parts.next().unwrap_or_default().to_owned();
            for part in parts {
                let is_in_word = message.ends_with(char::is_alphanumeric) || part.starts_with(char::is_alphanumeric);
                message += &if is_short && is_in_word { format!("{content}{part}") } else { format!("<{name}>{part}") };
            }
            diagnostic.message = message;
        }
    }
    evaluation
}

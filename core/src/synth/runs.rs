//! Runs a program as often as it takes to be sure of its result, or of all that the user must be asked.

use std::collections::{BTreeSet, VecDeque};

use indexmap::IndexMap;

use super::machine::{Assumptions, Fault, GivenValue, Heap, JSON_ROUTE, Machine, Question, Setting};
use super::{Evaluation, library, missing};
use crate::source::{Code, Diagnostic, Severity, Span, limits};

/// The error has the bundled schemas that must be loaded first.
type Result<T> = std::result::Result<T, Vec<&'static str>>;

/// How often a program is run again with what the last run has shown. Each of these runs has the whole limit of steps.
const ROUNDS: usize = 8;

/// What it costs to start a run, in the machine's units.
const START_WORK: usize = 20_000;

pub struct Run {
    pub evaluation: Evaluation,
    /// Where the program failed by itself, or ended without a stack.
    failure: Option<String>,
    pub questions: IndexMap<String, Question>,
    pub reads: IndexMap<String, Span>,
    taken: BTreeSet<GivenValue>,
    doubtful: BTreeSet<GivenValue>,
    /// The given values that it has concealed, each with its name.
    contents: Vec<(String, String)>,
}

pub fn evaluate(setting: &Setting<'_>) -> Result<Evaluation> {
    let (mut assumptions, mut contents) = (Assumptions::default(), Vec::new());
    for _ in 0..ROUNDS {
        let mut run = Run::new(setting, &assumptions, &mut 0)?;
        let optional = run.questions.iter().filter(|(_, question)| question.is_optional);
        let left_out: Vec<_> = optional.map(|(name, _)| (name.clone(), None)).collect();
        if !left_out.is_empty() {
            assumptions.choices.extend(left_out);
            continue;
        }
        let mut search = Search { setting, work: 0, required: assumptions.required.clone(), found: Default::default() };
        search.explore(&run, &assumptions)?;
        let has_concealed = !run.contents.is_empty();
        contents.append(&mut run.contents);
        if search.found.is_asking() {
            return Ok(without_contents(search.found.into_errors(run.evaluation, setting.environment), &contents));
        }
        if grows(&mut assumptions.required, search.required) | grows(&mut assumptions.taken, run.taken) {
            continue;
        }
        run.evaluation.has_taken_values = !assumptions.taken.is_empty();
        if !has_concealed {
            return Ok(without_contents(run.evaluation, &contents));
        }
        // A token can go wrong where a built-in function takes it for the text, so the real values have the last word.
        let real = Run::new(setting, &Assumptions { takes_all: true, ..assumptions.clone() }, &mut 0)?.evaluation;
        let is_exact = !has_errors(&run.evaluation) && !has_errors(&real) && are_alike(&run.evaluation, &real);
        if !is_exact && !has_errors(&real) && grows(&mut assumptions.taken, run.doubtful) {
            continue;
        }
        let mut evaluation = run.evaluation;
        if is_exact {
            evaluation.stacks.iter_mut().zip(real.stacks).for_each(|(it, real)| it.with_values = Some(real.into()));
        } else if !has_errors(&evaluation) {
            evaluation =
                if has_errors(&real) { Evaluation { stacks: Vec::new(), ..real } } else { inexact(evaluation) };
        }
        return Ok(without_contents(evaluation, &contents));
    }
    Ok(inexact(Evaluation::default()))
}

fn grows<T: Ord>(set: &mut BTreeSet<T>, mut more: BTreeSet<T>) -> bool {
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
    let remedy = format!("Write the value into the program if it is no secret. Or else: {JSON_ROUTE}");
    Evaluation {
        stacks: Vec::new(),
        diagnostics: vec![Diagnostic::error(Code::EnvironmentValueTransformed, None, message, remedy)],
        ..evaluation
    }
}

/// A built-in function may have put a given value into a message, as a path or in an error of its own.
fn without_contents(mut evaluation: Evaluation, contents: &[(String, String)]) -> Evaluation {
    let mut longest_first: Vec<_> = contents.iter().collect();
    longest_first.sort_by_key(|(content, _)| std::cmp::Reverse(content.len()));
    for diagnostic in evaluation.diagnostics.iter_mut().filter(|it| it.severity != Severity::Notice) {
        for (content, name) in &longest_first {
            // A short one is likely to be part of the message's own words.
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

/// The search for the values that decide what a program makes. All of its runs together keep to the limit of steps.
struct Search<'s> {
    setting: &'s Setting<'s>,
    work: usize,
    /// The variables that the program is shown to fail without, so that they are set wherever it is deployed.
    required: BTreeSet<String>,
    found: missing::Missing,
}

impl Search<'_> {
    fn explore(&mut self, first: &Run, assumptions: &Assumptions) -> Result<()> {
        let mut pending = VecDeque::new();
        self.take_questions(first, assumptions, &mut pending)?;
        // Other branches may read other variables.
        for _ in 0..limits::CODE_ATTEMPTS {
            let Some(assumptions) = pending.pop_front() else { break };
            let run = Run::new(self.setting, &assumptions, &mut self.work)?;
            self.take_questions(&run, &assumptions, &mut pending)?;
        }
        Ok(())
    }

    fn take_questions(
        &mut self,
        run: &Run,
        assumptions: &Assumptions,
        pending: &mut VecDeque<Assumptions>,
    ) -> Result<()> {
        self.found.add_reads(run);
        for (name, question) in &run.questions {
            if self.found.has(name) || !question.needs_content && self.required.contains(name) {
                continue;
            }
            if !question.needs_content && self.fails_without(name, question, assumptions)? {
                self.required.insert(name.clone());
                continue;
            }
            self.found.add(name, question, &run.evaluation.sources);
            let absent = question.can_be_unset.then(|| question.absent.clone());
            let choices = question.candidates.iter().cloned().map(Some).chain(absent);
            pending.extend(choices.take(limits::CODE_ATTEMPTS).map(|choice| with_choice(assumptions, name, choice)));
        }
        Ok(())
    }

    /// It must fail in the same place whether the other variables that it tests are set or not.
    fn fails_without(&mut self, name: &str, question: &Question, assumptions: &Assumptions) -> Result<bool> {
        let mut assumptions = with_choice(assumptions, name, question.absent.clone());
        let run = Run::new(self.setting, &assumptions, &mut self.work)?;
        let mut others = run.questions.iter().filter(|(other, _)| !self.required.contains(*other)).peekable();
        if run.failure.is_none() || others.peek().is_none() {
            return Ok(run.failure.is_some());
        }
        for (other, question) in others {
            match (question.needs_content, self.found.has(other)) {
                (false, _) => drop(assumptions.choices.insert(other.clone(), question.absent.clone())),
                (true, true) => {}
                (true, false) => return Ok(false),
            }
        }
        Ok(Run::new(self.setting, &assumptions, &mut self.work)?.failure == run.failure)
    }
}

fn with_choice(assumptions: &Assumptions, name: &str, choice: Option<String>) -> Assumptions {
    let mut assumptions = assumptions.clone();
    assumptions.choices.insert(name.to_owned(), choice);
    assumptions
}

impl Run {
    fn new(setting: &Setting<'_>, assumptions: &Assumptions, work: &mut usize) -> Result<Self> {
        let heap = Heap::default();
        let m = Machine::new(Setting { assumptions, ..*setting }, &heap);
        m.work.set(*work);
        let outcome = match m.load(&m.setting.project.entry) {
            Err(Fault::Exit { has_failed: false }) => library::finish(&m, None),
            loaded => loaded.and_then(|entry| library::finish(&m, Some(entry))),
        };
        let place = |span| Some(m.sources.borrow().describe(span));
        let (stacks, error, failure) = match outcome {
            Ok(stacks) if stacks.is_empty() => (stacks, None, place(m.span.get())),
            Ok(stacks) => (stacks, m.outside.given.character_codes.take(), None),
            Err(Fault::NeedsSchemas(names)) => return Err(names.into()),
            Err(Fault::Thrown(error, span)) => (Vec::new(), Some(m.uncaught(error, span)), place(span)),
            Err(Fault::Stop(error)) => (Vec::new(), Some(*error), None),
            Err(Fault::Exit { .. } | Fault::ShortCircuit) => {
                let remedy = format!("If it does not when you run it: {JSON_ROUTE}");
                let error = Diagnostic::error(
                    Code::ProgramFailed,
                    m.span.get(),
                    "The program exits here with a failure.",
                    remedy,
                );
                (Vec::new(), Some(error), place(m.span.get()))
            }
        };
        *work = m.work.get().saturating_add(START_WORK + heap.bytes() / 16);
        let mut diagnostics = m.diagnostics.take();
        diagnostics.extend(m.outside.unordered.get().map(|span| {
            let message =
                "Python goes through a set in another order on each run. Here it has the order of its making.";
            Diagnostic::warning(Code::UnorderedSet, span, message, "If the order matters, sort it.")
        }));
        diagnostics.extend(error);
        diagnostics.iter_mut().for_each(|it| it.message = m.with_names(m.keep(&it.message)).to_owned());
        let (outside, given) = (&m.outside, &m.outside.given);
        let assigned = outside.assigned.fields().into_iter().map(|(name, _)| name.to_owned()).collect();
        let contents = given.contents.take().into_iter().take(limits::CODE_OUTSIDE_VALUES);
        Ok(Self {
            evaluation: Evaluation {
                has_taken_values: false,
                dotenv_texts: m.dotenv_texts.take().into_iter().map(str::to_owned).collect(),
                stacks,
                sources: m.sources.take(),
                diagnostics,
                outside_values: outside.met.take(),
                assigned,
            },
            failure,
            questions: outside.questions.take(),
            reads: outside.reads.take(),
            taken: given.taken.take(),
            doubtful: given.doubtful.take(),
            contents: contents.map(|(content, name)| (content.to_owned(), name.to_owned())).collect(),
        })
    }
}

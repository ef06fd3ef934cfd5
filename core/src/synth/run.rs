//! One run of a program, from a fresh machine to its stacks or its error.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::evaluation::Evaluation;
use super::library;
use super::machine::{Assumptions, GivenValue, Heap, Machine, Question, RunContext, Unwind};
use super::remedy::JSON_ROUTE;
use crate::source::{Code, Diagnostic, Span, limits};

/// The error has the bundled schemas that must be loaded first.
pub type Result<T> = std::result::Result<T, Vec<&'static str>>;

/// The cost of starting a run, in the units of `Machine::work`.
const START_WORK: usize = 20_000;

pub struct Run {
    pub evaluation: Evaluation,
    /// The place where the program itself failed, or where it ended without a stack.
    pub failure: Option<String>,
    pub questions: IndexMap<String, Question>,
    pub reads: IndexMap<String, Span>,
    pub inlined: BTreeSet<GivenValue>,
    pub inline_candidates: BTreeSet<GivenValue>,
    /// The text and the name of each given value that the run has concealed.
    pub contents: Vec<(String, String)>,
}

impl Run {
    pub fn new(context: &RunContext<'_>, assumptions: &Assumptions, work: &mut usize) -> Result<Self> {
        let heap = Heap::default();
        let m = Machine::new(RunContext { assumptions, ..*context }, &heap);
        m.work.set(*work);
        let outcome = match m.load(&m.context.project.entry) {
            Err(Unwind::Exit { has_failed: false }) => library::finish(&m, None),
            loaded => loaded.and_then(|entry| library::finish(&m, Some(entry))),
        };
        let place = |span| Some(m.sources.borrow().describe(span));
        let (stacks, error, failure) = match outcome {
            Ok(stacks) if stacks.is_empty() => (stacks, None, place(m.span.get())),
            Ok(stacks) => (stacks, m.outside.given.character_codes.take(), None),
            Err(Unwind::NeedsSchemas(names)) => return Err(names.into()),
            Err(Unwind::Thrown(error, span)) => (Vec::new(), Some(m.uncaught(error, span)), place(span)),
            Err(Unwind::Stop(error)) => (Vec::new(), Some(*error), None),
            Err(Unwind::Exit { .. } | Unwind::ShortCircuit) => {
                let remedy = format!("If the program succeeds when you run it yourself: {JSON_ROUTE}");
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
        let diagnostics = take_diagnostics(&m, error);
        let (outside, given) = (&m.outside, &m.outside.given);
        let assigned = outside.assigned.fields().into_iter().map(|(name, _)| name.to_owned()).collect();
        let contents = given.contents.take().into_iter().take(limits::CODE_OUTSIDE_VALUES);
        Ok(Self {
            evaluation: Evaluation {
                has_inlined_values: false,
                dotenv_texts: m.dotenv_texts.take().into_iter().map(str::to_owned).collect(),
                stacks,
                sources: m.sources.take(),
                diagnostics,
                outside_values: outside.unsupplied.take(),
                assigned,
            },
            failure,
            questions: outside.questions.take(),
            reads: outside.reads.take(),
            inlined: given.inlined.take(),
            inline_candidates: given.inline_candidates.take(),
            contents: contents.map(|(content, name)| (content.to_owned(), name.to_owned())).collect(),
        })
    }
}

/// Everything that the run has reported, and then the error that ended it. No message is left with a token in it.
fn take_diagnostics(m: &Machine<'_>, error: Option<Diagnostic>) -> Vec<Diagnostic> {
    let mut diagnostics = m.diagnostics.take();
    if let Some(span) = m.outside.unordered.get() {
        let message = "Python iterates over a set in a different order on each run. \
                       Twinform uses the order in which the items were added.";
        diagnostics.push(Diagnostic::warning(Code::UnorderedSet, span, message, "If the order matters, sort it."));
    }
    diagnostics.extend(error);
    for diagnostic in &mut diagnostics {
        diagnostic.message = m.with_names(m.keep(&diagnostic.message)).to_owned();
    }
    diagnostics
}

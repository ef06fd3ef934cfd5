//! One run of a program, from a fresh machine to its stacks or its error.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::evaluation::Evaluation;
use super::library;
use super::machine::{Assumptions, Fault, GivenValue, Heap, Machine, Question, Setting};
use super::remedy::JSON_ROUTE;
use crate::source::{Code, Diagnostic, Span, limits};

/// The error has the bundled schemas that must be loaded first.
pub type Result<T> = std::result::Result<T, Vec<&'static str>>;

/// What it costs to start a run, in the machine's units.
const START_WORK: usize = 20_000;

pub struct Run {
    pub evaluation: Evaluation,
    /// Where the program failed by itself, or ended without a stack.
    pub failure: Option<String>,
    pub questions: IndexMap<String, Question>,
    pub reads: IndexMap<String, Span>,
    pub taken: BTreeSet<GivenValue>,
    pub doubtful: BTreeSet<GivenValue>,
    /// The given values that it has concealed, each with its name.
    pub contents: Vec<(String, String)>,
}

impl Run {
    pub fn new(setting: &Setting<'_>, assumptions: &Assumptions, work: &mut usize) -> Result<Self> {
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

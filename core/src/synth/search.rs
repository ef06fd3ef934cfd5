//! Finds the outside values that decide what a program makes, by running it with different values for them.

use std::collections::{BTreeSet, VecDeque};

use super::machine::{Assumptions, Question, RunContext};
use super::missing::Missing;
use super::run::{Result, Run};
use crate::source::limits;

/// All the runs of one search together keep to the limit of steps.
pub struct Search<'s> {
    context: &'s RunContext<'s>,
    work: usize,
    /// The variables that the program fails without. They must be set wherever it is deployed.
    pub required: BTreeSet<String>,
    pub found: Missing,
}

impl<'s> Search<'s> {
    /// Starts from the questions of `first`, which is the run with these assumptions.
    pub fn explore(context: &'s RunContext<'s>, first: &Run, assumptions: &Assumptions) -> Result<Self> {
        let mut search = Self { context, work: 0, required: assumptions.required.clone(), found: Missing::default() };
        let mut pending = VecDeque::new();
        search.take_questions(first, assumptions, &mut pending)?;
        // Other branches may read other variables.
        for _ in 0..limits::CODE_ATTEMPTS {
            let Some(assumptions) = pending.pop_front() else { break };
            let run = Run::new(context, &assumptions, &mut search.work)?;
            search.take_questions(&run, &assumptions, &mut pending)?;
        }
        Ok(search)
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

    /// Whether the program fails without this variable. It must fail in the same place whether its other variables are
    /// set or not.
    fn fails_without(&mut self, name: &str, question: &Question, assumptions: &Assumptions) -> Result<bool> {
        let mut assumptions = with_choice(assumptions, name, question.absent.clone());
        let run = Run::new(self.context, &assumptions, &mut self.work)?;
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
        Ok(Run::new(self.context, &assumptions, &mut self.work)?.failure == run.failure)
    }
}

fn with_choice(assumptions: &Assumptions, name: &str, choice: Option<String>) -> Assumptions {
    let mut assumptions = assumptions.clone();
    assumptions.choices.insert(name.to_owned(), choice);
    assumptions
}

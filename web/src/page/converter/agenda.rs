//! What is yet to be done for the newest job, and in what order.
//!
//! First comes the view on screen, then the survey, then the views out of sight, so that each has a last good result.
//! While the user types, only the view on screen is made, without its round trip, so that no key waits for the rest.

use twinform_core::api::{OptionValue, Target};

use super::connection::Size;
use crate::protocol::{Job, Migrating, Query, Request};

#[derive(Default)]
pub struct Agenda {
    pub job: Job,
    pub shown: Target,
    query: Query,
    /// While the migration is on screen.
    proposal: Option<Migrating>,
    tasks: Vec<Task>,
}

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Sketch,
    Convert(Target),
    Survey,
    Propose,
}

impl Agenda {
    pub fn start_again(&mut self) {
        self.tasks =
            Target::ALL.iter().copied().map(Task::Convert).chain([Task::Sketch, Task::Survey, Task::Propose]).collect();
    }

    /// Returns whether it is new.
    pub fn ask(&mut self, query: &Query) -> bool {
        let is_new = *query != self.query;
        if is_new {
            self.query = query.clone();
            self.tasks.push(Task::Survey);
        }
        is_new
    }

    /// Returns whether it is new.
    pub fn propose(&mut self, proposal: Option<Migrating>) -> bool {
        let is_new = proposal != self.proposal;
        if is_new {
            self.proposal = proposal;
            self.tasks.push(Task::Propose);
        }
        is_new
    }

    pub fn is_proposing(&self) -> bool {
        self.tasks.contains(&Task::Propose)
    }

    /// While the graph or the migration is on screen, the views out of sight wait, so that no key has to wait for them.
    pub fn take_next(&mut self, is_typing: bool, worker: Size) -> Option<Request> {
        let shows_text = !self.query.is_drawn && self.proposal.is_none();
        let rank = |task: Task| match task {
            Task::Survey if self.query.is_drawn => Some(0),
            Task::Propose => self.proposal.as_ref().map(|_| 0),
            Task::Sketch => (is_typing && shows_text).then_some(0),
            _ if is_typing => None,
            Task::Survey => (worker == Size::Whole).then_some(2),
            Task::Convert(view) if view == self.shown => Some(1),
            Task::Convert(_) => shows_text.then_some(3),
        };
        let (_, task) = self.tasks.iter().filter_map(|task| Some((rank(*task)?, *task))).min_by_key(|it| it.0)?;
        // A sketch would replace a result that has been checked.
        self.tasks.retain(|other| *other != task && (*other, task) != (Task::Sketch, Task::Convert(self.shown)));
        let job = self.job.clone();
        Some(match task {
            Task::Sketch => Request::Sketch(job, self.shown),
            Task::Convert(view) => Request::Convert(job, view),
            Task::Survey => Request::Survey(job, self.query.clone().into()),
            Task::Propose => Request::Propose(job, self.proposal.clone().unwrap_or_default().into()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fresh(shown: Target) -> Agenda {
        let mut agenda = Agenda { shown, ..Agenda::default() };
        agenda.start_again();
        agenda
    }

    fn rest(agenda: &mut Agenda, is_typing: bool, worker: Size) -> Vec<String> {
        let name = |request| match request {
            Request::Convert(_, view) => format!("{view:?}"),
            Request::Sketch(_, view) => format!("sketch of {view:?}"),
            Request::Survey(..) => "survey".to_owned(),
            other => format!("{other:?}"),
        };
        std::iter::from_fn(|| agenda.take_next(is_typing, worker)).map(name).collect()
    }

    #[test]
    fn typing_gets_a_sketch_and_a_pause_gets_the_rest() {
        let mut agenda = fresh(Target::Python);
        assert_eq!(rest(&mut agenda, true, Size::Whole), ["sketch of Python"]);
        assert_eq!(rest(&mut agenda, false, Size::Whole), ["Python", "survey", "TypeScript", "Hcl", "Json"]);
    }

    #[test]
    fn no_sketch_follows_a_checked_result() {
        let mut agenda = fresh(Target::Hcl);
        assert_eq!(rest(&mut agenda, false, Size::First), ["Hcl", "TypeScript", "Python", "Json"]);
        assert_eq!(rest(&mut agenda, true, Size::First), [""; 0]);
    }

    #[test]
    fn views_out_of_sight_wait_while_the_graph_shows() {
        let mut agenda = fresh(Target::Json);
        assert!(agenda.ask(&Query { is_drawn: true, ..Query::default() }));
        assert_eq!(rest(&mut agenda, false, Size::Whole), ["survey", "Json"]);
    }
}

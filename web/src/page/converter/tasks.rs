//! The tasks that remain for the newest job, and their order.
//!
//! The view on screen comes first, then the checks, then the hidden views, so that each has a last good result.
//! While the user types, only the view on screen is made, without its round trip, so that no key press waits for the
//! rest.

use twinform_core::api::{OptionValue, Target};

use super::connection::WorkerKind;
use crate::protocol::{GraphQuery, Job, MigrationQuery, Request};

#[derive(Default)]
pub struct TaskQueue {
    pub job: Job,
    pub shown: Target,
    graph_query: GraphQuery,
    /// Present while the migration is on screen.
    migration_query: Option<MigrationQuery>,
    tasks: Vec<Task>,
}

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Preview,
    Convert(Target),
    Explore,
    Migrate,
}

impl TaskQueue {
    pub fn start_again(&mut self) {
        self.tasks = Target::ALL
            .iter()
            .copied()
            .map(Task::Convert)
            .chain([Task::Preview, Task::Explore, Task::Migrate])
            .collect();
    }

    /// Returns whether the query has changed.
    pub fn set_graph_query(&mut self, query: &GraphQuery) -> bool {
        let is_new = *query != self.graph_query;
        if is_new {
            self.graph_query = query.clone();
            self.tasks.push(Task::Explore);
        }
        is_new
    }

    /// Returns whether the query has changed.
    pub fn set_migration_query(&mut self, migration_query: Option<MigrationQuery>) -> bool {
        let is_new = migration_query != self.migration_query;
        if is_new {
            self.migration_query = migration_query;
            self.tasks.push(Task::Migrate);
        }
        is_new
    }

    pub fn has_migration_task(&self) -> bool {
        self.tasks.contains(&Task::Migrate)
    }

    /// While the graph or the migration is on screen, the hidden views wait, so that they never delay a key press.
    pub fn take_next(&mut self, is_typing: bool, worker: WorkerKind) -> Option<Request> {
        let shows_text = !self.graph_query.is_drawn && self.migration_query.is_none();
        let rank = |task: Task| match task {
            Task::Explore if self.graph_query.is_drawn => Some(0),
            Task::Migrate => self.migration_query.as_ref().map(|_| 0),
            Task::Preview => (is_typing && shows_text).then_some(0),
            _ if is_typing => None,
            Task::Explore => (worker == WorkerKind::Full).then_some(2),
            Task::Convert(view) if view == self.shown => Some(1),
            Task::Convert(_) => shows_text.then_some(3),
        };
        let (_, task) =
            self.tasks.iter().filter_map(|task| Some((rank(*task)?, *task))).min_by_key(|(rank, _)| *rank)?;
        // A preview must not replace a result that has been checked.
        self.tasks.retain(|other| *other != task && (*other, task) != (Task::Preview, Task::Convert(self.shown)));
        let job = self.job.clone();
        Some(match task {
            Task::Preview => Request::Preview(job, self.shown),
            Task::Convert(view) => Request::Convert(job, view),
            Task::Explore => Request::Explore(job, self.graph_query.clone().into()),
            Task::Migrate => Request::Migrate(job, self.migration_query.clone()?.into()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fresh(shown: Target) -> TaskQueue {
        let mut queue = TaskQueue { shown, ..TaskQueue::default() };
        queue.start_again();
        queue
    }

    fn rest(queue: &mut TaskQueue, is_typing: bool, worker: WorkerKind) -> Vec<String> {
        let name = |request| match request {
            Request::Convert(_, view) => format!("{view:?}"),
            Request::Preview(_, view) => format!("preview of {view:?}"),
            Request::Explore(..) => "explore".to_owned(),
            other => format!("{other:?}"),
        };
        std::iter::from_fn(|| queue.take_next(is_typing, worker)).map(name).collect()
    }

    #[test]
    fn typing_gets_a_preview_and_a_pause_gets_the_rest() {
        let mut queue = fresh(Target::Python);
        assert_eq!(rest(&mut queue, true, WorkerKind::Full), ["preview of Python"]);
        assert_eq!(rest(&mut queue, false, WorkerKind::Full), ["Python", "explore", "TypeScript", "Hcl", "Json"]);
    }

    #[test]
    fn no_preview_follows_a_checked_result() {
        let mut queue = fresh(Target::Hcl);
        assert_eq!(rest(&mut queue, false, WorkerKind::First), ["Hcl", "TypeScript", "Python", "Json"]);
        assert_eq!(rest(&mut queue, true, WorkerKind::First), [""; 0]);
    }

    #[test]
    fn hidden_views_wait_while_the_graph_shows() {
        let mut queue = fresh(Target::Json);
        assert!(queue.set_graph_query(&GraphQuery { is_drawn: true, ..GraphQuery::default() }));
        assert_eq!(rest(&mut queue, false, WorkerKind::Full), ["explore", "Json"]);
    }
}

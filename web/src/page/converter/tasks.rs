//! The tasks that remain for the newest job, and their order.
//!
//! Only the view on screen is made, and then the checks follow. While the user types, the round trip and the checks
//! wait, so that they never delay a key press.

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
    last_good: Option<GoodJob>,
}

/// A job that gave output.
struct GoodJob {
    source: u32,
    job: Job,
    /// The views that it was converted for.
    views: Vec<Target>,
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

    /// The number of the source. It changes when the user opens or pastes another.
    pub fn source(&self) -> u32 {
        self.graph_query.source
    }

    /// Notes the result of the newest job. If it has failed, and this view was hidden when the source last gave output,
    /// this returns the request for the view's last good result.
    pub fn note_result(&mut self, view: Target, has_output: bool) -> Option<Request> {
        let source = self.source();
        self.last_good.take_if(|good| good.source != source || has_output && good.job != self.job);
        if has_output && self.last_good.is_none() {
            self.last_good = Some(GoodJob { source, job: self.job.clone(), views: Vec::new() });
        }
        let good = self.last_good.as_mut().filter(|good| !good.views.contains(&view))?;
        good.views.push(view);
        (good.job != self.job).then(|| Request::Preview(good.job.clone(), view))
    }

    pub fn take_next(&mut self, is_typing: bool, worker: WorkerKind) -> Option<Request> {
        let shows_text = !self.graph_query.is_drawn && self.migration_query.is_none();
        let rank = |task: Task| match task {
            Task::Explore if self.graph_query.is_drawn => Some(0),
            Task::Migrate => self.migration_query.as_ref().map(|_| 0),
            Task::Preview => (is_typing && shows_text).then_some(0),
            _ if is_typing => None,
            Task::Explore => (worker == WorkerKind::Full).then_some(2),
            Task::Convert(view) => (view == self.shown).then_some(1),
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
        assert_eq!(rest(&mut queue, false, WorkerKind::Full), ["Python", "explore"]);
    }

    #[test]
    fn a_hidden_view_is_made_when_it_is_shown_and_only_once() {
        let mut queue = fresh(Target::Python);
        rest(&mut queue, false, WorkerKind::Full);
        queue.shown = Target::Json;
        assert_eq!(rest(&mut queue, false, WorkerKind::Full), ["Json"]);
        queue.shown = Target::Python;
        assert_eq!(rest(&mut queue, false, WorkerKind::Full), [""; 0]);
    }

    #[test]
    fn after_an_error_a_hidden_view_gets_the_last_good_job_of_the_same_source() {
        let mut queue = fresh(Target::Python);
        let good = queue.job.clone();
        assert!(queue.note_result(Target::Python, true).is_none());
        assert!(queue.note_result(Target::TypeScript, false).is_none(), "the same job would fail again");
        queue.job.files.push(("main.tf".into(), "broken {".into()));
        assert!(queue.note_result(Target::Python, false).is_none());
        assert!(
            matches!(queue.note_result(Target::Json, false), Some(Request::Preview(job, Target::Json)) if job == good)
        );
        assert!(queue.note_result(Target::Json, false).is_none());
        queue.set_graph_query(&GraphQuery::default().for_next_source());
        assert!(queue.note_result(Target::Hcl, false).is_none());
    }

    #[test]
    fn no_preview_follows_a_checked_result() {
        let mut queue = fresh(Target::Hcl);
        assert_eq!(rest(&mut queue, false, WorkerKind::First), ["Hcl"]);
        assert_eq!(rest(&mut queue, true, WorkerKind::First), [""; 0]);
    }

    #[test]
    fn the_graph_comes_first_while_it_shows() {
        let mut queue = fresh(Target::Json);
        assert!(queue.set_graph_query(&GraphQuery { is_drawn: true, ..GraphQuery::default() }));
        assert_eq!(rest(&mut queue, false, WorkerKind::Full), ["explore", "Json"]);
    }
}

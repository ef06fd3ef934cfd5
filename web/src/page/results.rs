//! What the worker has given for the source on screen, and whether that is of the inputs as they are now.

use std::collections::BTreeSet;
use std::rc::Rc;

use twinform_core::api::{Needs, OptionValue, OutsideValues, RoundTrip, Severity, Target, path};

use crate::protocol::{Planned, Problem, Proposed, Report, Stack, Survey};

#[derive(Default)]
pub struct Results {
    views: [Rendering; Target::ALL.len()],
    outside_values: Rc<OutsideValues>,
    pub needs: Needs,
    are_needs_current: bool,
    pub survey: Rc<Survey>,
    pub migration: MigrationResult,
}

#[derive(Default, Clone, PartialEq)]
pub struct MigrationResult {
    pub proposed: Rc<Proposed>,
    /// The last plan for this blue. If `proposed` has none, it is of earlier input.
    pub planned: Option<Rc<Planned>>,
    /// No input has changed since `proposed` was asked for.
    pub is_current: bool,
}

#[derive(Default, Clone, PartialEq)]
pub struct Rendering {
    pub problems: Rc<[Problem]>,
    pub stacks: Rc<[Stack]>,
    /// The stacks are those of earlier input, since the present input gives nothing.
    pub is_stale: bool,
    /// They are of a text that has been replaced, and go with the next result.
    is_superseded: bool,
    /// Absent without output.
    pub round_trip: Option<Rc<RoundTrip>>,
}

impl Results {
    pub fn accept(&mut self, Report { view, problems, stacks, round_trip, outside_values, needs, .. }: Report) {
        let Some(rendering) = self.views.get_mut(view as usize) else { return };
        let has_failed = stacks.is_empty();
        let stacks = if has_failed && !rendering.is_superseded { rendering.stacks.clone() } else { stacks.into() };
        let is_stale = has_failed && !stacks.is_empty();
        let round_trip = round_trip.filter(|_| !has_failed).map(Rc::new);
        *rendering = Rendering { problems: problems.into(), stacks, is_stale, round_trip, is_superseded: false };
        (self.outside_values, self.needs, self.are_needs_current) = (outside_values.into(), needs, true);
    }

    /// An error leaves the last plan in sight. A question does not.
    pub fn accept_migration(&mut self, proposed: Proposed, is_current: bool) {
        let is_same_blue = proposed.question.is_none() && proposed.blue == self.migration.proposed.blue;
        let planned = proposed.planned.clone().or(self.migration.planned.take().filter(|_| is_same_blue));
        self.migration = MigrationResult { proposed: proposed.into(), planned, is_current };
    }

    /// An input has changed, so nothing is verified until the worker has answered.
    pub fn retract(&mut self) {
        self.views.iter_mut().for_each(|rendering| rendering.round_trip = None);
        (self.are_needs_current, self.migration.is_current) = (false, false);
    }

    /// A whole text is another now, so no error may leave the old one's result in sight.
    pub fn forget_outputs(&mut self) {
        self.views.iter_mut().for_each(|rendering| rendering.is_superseded = true);
        self.migration.planned = None;
    }

    /// The files that the view reads. `None` until the worker has said so for the present input.
    pub fn needed(&self, is_migrating: bool) -> Option<BTreeSet<String>> {
        let of_migration = self.migration.proposed.needed.iter().filter(|_| is_migrating);
        let is_current = self.are_needs_current && (self.migration.is_current || !is_migrating);
        is_current.then(|| self.needs.files.iter().chain(of_migration).cloned().collect())
    }

    pub fn outdate(&mut self) {
        for rendering in &mut self.views {
            let stacks = rendering.stacks.clone();
            *rendering = Rendering { is_stale: !stacks.is_empty(), stacks, ..Rendering::default() };
        }
    }

    pub fn of(&self, view: Target) -> Rendering {
        self.views.get(view as usize).cloned().unwrap_or_default()
    }

    /// Those of the view's conversion, and what the survey adds. Without a view, the survey's alone.
    pub fn problems(&self, view: Option<Target>, with_hints: bool) -> Rc<[Problem]> {
        let mut problems = view.map(|view| self.of(view).problems.to_vec()).unwrap_or_default();
        let place =
            |problem: &Problem| problem.location.as_ref().map(|at| (at.path.clone(), at.start.line, at.start.column));
        // Of two problems at one place, the graver is shown.
        let errors = self.survey.problems.iter().filter(|problem| problem.severity == Severity::Error);
        let errors: BTreeSet<_> = errors.filter_map(place).collect();
        problems.retain(|it| it.severity == Severity::Error || place(it).is_none_or(|at| !errors.contains(&at)));
        let known: BTreeSet<_> = problems.iter().map(place).collect();
        let is_wanted = |problem: &&Problem| {
            if problem.severity == Severity::Hint { with_hints } else { !known.contains(&place(problem)) }
        };
        problems.extend(self.survey.problems.iter().filter(is_wanted).cloned());
        problems.sort_by_key(|problem| problem.severity);
        problems.into()
    }

    pub fn outside_values(&self) -> Rc<OutsideValues> {
        self.outside_values.clone()
    }
}

impl Rendering {
    /// Why there is no project to download or swap in, if so.
    pub fn obstacle(&self) -> Option<&'static str> {
        if self.has_errors() {
            Some("Fix the errors under Problems first.")
        } else {
            (self.is_stale || self.stacks.is_empty()).then_some("The files have not been converted yet.")
        }
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// The stack of this name, or else the first.
    pub fn stack(&self, name: &str) -> Option<&Stack> {
        self.stacks.iter().find(|stack| *stack.name == *name).or(self.stacks.first())
    }

    /// The stack whose own folder holds this file of the source.
    pub fn stack_of(&self, file: &str) -> Option<&Stack> {
        self.stacks.iter().find(|stack| stack.folder.as_deref() == Some(path::parent(file)))
    }
}

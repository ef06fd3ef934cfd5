//! The worker's results for the current source, and whether they are up to date.

use std::collections::BTreeSet;
use std::rc::Rc;

use twinform_core::api::{Needs, RoundTrip, Severity, Target, UnsuppliedValues, path};

use crate::protocol::{ConversionReport, GraphReport, MigrationPlan, MigrationReport, Problem, Stack};
use crate::work::sorted;

#[derive(Default)]
pub struct Results {
    /// The views that have had a result.
    views: Vec<(Target, ViewResult)>,
    /// What all other views show.
    empty_view: ViewResult,
    outside_values: Rc<UnsuppliedValues>,
    pub needs: Needs,
    are_needs_current: bool,
    pub graph: Rc<GraphReport>,
    pub migration: MigrationResult,
}

#[derive(Default, Clone, PartialEq)]
pub struct MigrationResult {
    pub report: Rc<MigrationReport>,
    /// The last plan for this blue. If `report` has no plan, this one is for earlier input.
    pub planned: Option<Rc<MigrationPlan>>,
    /// No input has changed since `report` was requested.
    pub is_current: bool,
}

#[derive(Default, Clone, PartialEq)]
pub struct ViewResult {
    pub problems: Rc<[Problem]>,
    pub stacks: Rc<[Stack]>,
    /// The stacks are from earlier input, because the current input has no output.
    pub is_stale: bool,
    /// The stacks are from a text that was replaced, so the next result removes them even if it has errors.
    is_superseded: bool,
    /// No input has changed since the worker gave this result.
    is_current: bool,
    /// `None` if there is no output.
    pub round_trip: Option<Rc<RoundTrip>>,
}

impl Results {
    pub fn accept(
        &mut self,
        ConversionReport { view, problems, stacks, round_trip, outside_values, needs, .. }: ConversionReport,
    ) {
        let previous = self.of(view);
        let has_failed = stacks.is_empty();
        let stacks = if has_failed && !previous.is_superseded { previous.stacks.clone() } else { stacks.into() };
        let is_stale = has_failed && !stacks.is_empty();
        let round_trip = round_trip.filter(|_| !has_failed).map(Rc::new);
        self.views.retain(|(other, _)| *other != view);
        // A hidden view is not converted until it is shown, and must not look up to date meanwhile.
        self.views.iter_mut().filter(|(_, hidden)| !hidden.is_current).for_each(|(_, hidden)| hidden.mark_stale());
        let problems = problems.into();
        let result = ViewResult { problems, stacks, is_stale, round_trip, is_superseded: false, is_current: true };
        self.views.push((view, result));
        (self.outside_values, self.needs, self.are_needs_current) = (outside_values.into(), needs, true);
    }

    /// Shows the output of earlier input in a view whose current input has errors.
    pub fn accept_earlier(&mut self, ConversionReport { view, stacks, .. }: ConversionReport) {
        if let Some((_, result)) = self.views.iter_mut().find(|(own, _)| *own == view).filter(|_| !stacks.is_empty()) {
            (result.stacks, result.is_stale) = (stacks.into(), true);
        }
    }

    /// After an error, the last plan stays visible. After a question, it does not.
    pub fn accept_migration(&mut self, report: MigrationReport, is_current: bool) {
        let is_same_blue = report.question.is_none() && report.blue == self.migration.report.blue;
        let planned = report.planned.clone().or(self.migration.planned.take().filter(|_| is_same_blue));
        self.migration = MigrationResult { report: report.into(), planned, is_current };
    }

    /// An input has changed, so nothing is verified until the worker has answered.
    pub fn invalidate(&mut self) {
        self.views.iter_mut().for_each(|(_, result)| (result.round_trip, result.is_current) = (None, false));
        (self.are_needs_current, self.migration.is_current) = (false, false);
    }

    /// A whole text was replaced, so an error must not leave the old text's result visible.
    pub fn forget_outputs(&mut self) {
        self.views.iter_mut().for_each(|(_, result)| result.is_superseded = true);
        self.migration.planned = None;
    }

    /// The files that the view reads, or `None` until the worker has answered for the current input.
    pub fn needed(&self, is_migrating: bool) -> Option<BTreeSet<String>> {
        let of_migration = self.migration.report.needed.iter().filter(|_| is_migrating);
        let is_current = self.are_needs_current && (self.migration.is_current || !is_migrating);
        let mut files = is_current.then(|| self.needs.files.clone())?;
        files.extend(of_migration.cloned());
        Some(files)
    }

    pub fn mark_stale(&mut self) {
        self.views.iter_mut().for_each(|(_, result)| result.mark_stale());
    }

    pub fn of(&self, view: Target) -> &ViewResult {
        self.views.iter().find(|(own, _)| *own == view).map_or(&self.empty_view, |(_, result)| result)
    }

    /// The problems of the view's conversion, plus those that the checks add. Without a view, only those of the checks.
    pub fn problems(&self, view: Option<Target>, with_hints: bool) -> Vec<&Problem> {
        let mut problems = Vec::from_iter(view.into_iter().flat_map(|view| self.of(view).problems.iter()));
        let of_checks = &self.graph.problems;
        let (mut errors, mut known) = (BTreeSet::new(), BTreeSet::new());
        errors.extend(of_checks.iter().filter(|problem| problem.severity == Severity::Error).map(position));
        // If the checks report an error at the same position, it replaces a less severe problem.
        problems.retain(|problem| {
            problem.severity == Severity::Error || problem.location.is_none() || !errors.contains(&position(problem))
        });
        known.extend(problems.iter().copied().map(position));
        problems.extend(of_checks.iter().filter(|problem| {
            if problem.severity == Severity::Hint { with_hints } else { !known.contains(&position(problem)) }
        }));
        sorted(problems, |one, other| one.severity <= other.severity)
    }

    pub fn outside_values(&self) -> Rc<UnsuppliedValues> {
        self.outside_values.clone()
    }
}

fn position(problem: &Problem) -> Option<(&str, usize, usize)> {
    problem.location.as_ref().map(|location| (location.path.as_str(), location.start.line, location.start.column))
}

impl ViewResult {
    fn mark_stale(&mut self) {
        let (stacks, is_superseded) = (self.stacks.clone(), self.is_superseded);
        *self = Self { is_stale: !stacks.is_empty(), stacks, is_superseded, ..Self::default() };
    }

    /// Why there is no project to download or swap in, or `None` if there is one.
    pub fn blocker(&self) -> Option<&'static str> {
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

//! The newest problems, and the last good output of each view.

use std::collections::BTreeMap;
use std::rc::Rc;

use twinform_core::source::Severity;

use crate::protocol::{Problem, Report, View};

#[derive(Default, Clone, PartialEq)]
pub struct Results {
    problems: Rc<[Problem]>,
    outputs: BTreeMap<View, Output>,
}

#[derive(Clone, PartialEq)]
pub struct Output {
    pub text: Rc<str>,
    /// Made from earlier input, since the present input gives nothing.
    pub is_stale: bool,
}

impl Results {
    pub fn accept(&mut self, report: Report) {
        self.outdate();
        self.problems = report.problems.into();
        self.outputs.extend(report.outputs.into_iter().map(|(view, text)| (view, Output { text, is_stale: false })));
    }

    pub fn outdate(&mut self) {
        self.problems = Rc::default();
        self.outputs.values_mut().for_each(|output| output.is_stale = true);
    }

    pub fn problems(&self) -> Rc<[Problem]> {
        self.problems.clone()
    }

    /// Why this view has no project to download, if so.
    pub fn obstacle(&self, view: View) -> Option<&'static str> {
        match self.output(view) {
            Some(output) if !output.is_stale => None,
            _ if self.problems.iter().any(|problem| problem.severity == Severity::Error) => {
                Some("Fix the errors under Problems first.")
            }
            _ => Some("The files have not been converted yet."),
        }
    }

    pub fn output(&self, view: View) -> Option<&Output> {
        self.outputs.get(&view)
    }
}

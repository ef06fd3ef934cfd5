//! Statements whose variables have no names yet.

use super::names::Names;
use super::program::{Statement, StatementKind, Value, Variable};
use crate::source::{Comments, FileId};

pub struct Draft {
    /// The source file that the statement comes from, if there is just one.
    pub origin: Option<FileId>,
    pub comments: Comments,
    pub kind: StatementKind,
}

impl Draft {
    pub fn declared_variable(&self) -> Option<Variable> {
        match self.kind {
            StatementKind::Let(variable, _) => Some(variable),
            _ => None,
        }
    }

    /// Calls `visit` for each use of a variable.
    pub fn visit_uses(&mut self, mut visit: impl FnMut(Variable)) {
        self.kind.visit(&mut |value| {
            if let Value::Variable(variable) = value {
                visit(*variable);
            }
        });
    }
}

/// Names the parameters and variables of one constructor, and gives its finished body.
pub fn into_statements(drafts: Vec<Draft>, parameters: &[Variable], names: &mut Names) -> Vec<Statement> {
    names.choose(parameters.iter().copied().chain(drafts.iter().filter_map(Draft::declared_variable)));
    drafts.into_iter().map(|Draft { comments, kind, .. }| Statement { comments, kind }).collect()
}

//! Everything gets a variable while the code is built. This takes away those that turn out not to be needed.

use std::collections::BTreeMap;

use super::generator::Draft;
use super::names::{Names, Role};
use super::program::{StatementKind, Value, Variable};

pub fn prune(drafts: Vec<Draft>, names: &Names) -> Vec<Draft> {
    let mut uses: BTreeMap<Variable, usize> = BTreeMap::new();
    let mut kept: Vec<Draft> = Vec::new();
    for mut draft in drafts.into_iter().rev() {
        let is_idle = |variable| {
            matches!(names.role(variable), Role::Iterator | Role::Reference) && !uses.contains_key(&variable)
        };
        if draft.declares().is_some_and(is_idle) {
            kept.last_mut().into_iter().for_each(|next| hand_over(&draft, next));
            continue;
        }
        draft.variables().into_iter().for_each(|variable| *uses.entry(variable).or_default() += 1);
        kept.push(draft);
    }

    let mut in_place: BTreeMap<Variable, Value> = BTreeMap::new();
    let mut settled = Vec::new();
    while let Some(mut draft) = kept.pop() {
        draft.kind.visit(&mut |value| {
            if let Value::Variable(variable) = value
                && let Some(definition) = in_place.remove(variable)
            {
                *value = definition;
            }
        });
        if let StatementKind::Let(variable, value) = &mut draft.kind {
            let variable = *variable;
            match (uses.get(&variable), kept.last_mut()) {
                (None, _) => draft.kind = StatementKind::Run(std::mem::replace(value, Value::Null)),
                (Some(1), Some(next)) if names.role(variable) == Role::Iterator || only_names(next, variable) => {
                    in_place.insert(variable, std::mem::replace(value, Value::Null));
                    hand_over(&draft, next);
                    continue;
                }
                _ => {}
            }
        }
        settled.push(draft);
    }
    settled
}

impl Draft {
    pub fn declares(&self) -> Option<Variable> {
        match self.kind {
            StatementKind::Let(variable, _) => Some(variable),
            _ => None,
        }
    }

    /// Each use of a variable.
    pub fn variables(&mut self) -> Vec<Variable> {
        let mut variables = Vec::new();
        self.kind.visit(&mut |value| {
            if let Value::Variable(variable) = value {
                variables.push(*variable);
            }
        });
        variables
    }
}

/// Whether all that a statement does with a construct is give it its Terraform name.
fn only_names(draft: &Draft, construct: Variable) -> bool {
    matches!(&draft.kind, StatementKind::Run(Value::Call(receiver, method, _))
        if method == "overrideLogicalId" && matches!(**receiver, Value::Variable(variable) if variable == construct))
}

/// Moves the comments of a statement that goes away to the one after it.
fn hand_over(from: &Draft, to: &mut Draft) {
    let own = std::mem::replace(&mut to.comments, from.comments.clone());
    to.comments.blank_line_before |= own.blank_line_before;
    to.comments.above.extend(own.above);
    to.comments.below.extend(own.below);
    to.comments.beside = own.beside.or(to.comments.beside.take());
}

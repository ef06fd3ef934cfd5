//! Everything gets a variable while the code is built. This pass removes the variables that are not needed.

use std::collections::BTreeMap;

use super::draft::Draft;
use super::names::{Names, Role};
use super::program::{StatementKind, Value, Variable};
use crate::source::Comments;

type UseCounts = BTreeMap<Variable, usize>;

pub fn prune(drafts: Vec<Draft>, names: &Names) -> Vec<Draft> {
    let (reversed, uses) = remove_unused(drafts, names);
    inline(reversed, &uses, names)
}

/// Removes the declarations that have no effect and no use. It returns the other statements in reverse order.
fn remove_unused(drafts: Vec<Draft>, names: &Names) -> (Vec<Draft>, UseCounts) {
    let mut uses = UseCounts::new();
    let mut reversed: Vec<Draft> = Vec::with_capacity(drafts.len());
    for mut draft in drafts.into_iter().rev() {
        let has_no_effect =
            |variable| names.has_role(variable, Role::Iterator) || names.has_role(variable, Role::Reference);
        if draft.declared_variable().is_some_and(|variable| has_no_effect(variable) && !uses.contains_key(&variable)) {
            if let Some(next) = reversed.last_mut() {
                move_comments(draft.comments, next);
            }
        } else {
            draft.visit_uses(|variable| *uses.entry(variable).or_default() += 1);
            reversed.push(draft);
        }
    }
    (reversed, uses)
}

/// Drops the variable of an unused construct, and writes some values in the one place where they are used.
fn inline(mut reversed: Vec<Draft>, uses: &UseCounts, names: &Names) -> Vec<Draft> {
    let mut definitions: BTreeMap<Variable, Value> = BTreeMap::new();
    let mut drafts = Vec::with_capacity(reversed.len());
    while let Some(Draft { origin, comments, mut kind }) = reversed.pop() {
        if !definitions.is_empty() {
            kind.visit(&mut |value| {
                if let Value::Variable(variable) = value
                    && let Some(definition) = definitions.remove(variable)
                {
                    *value = definition;
                }
            });
        }
        let kind = match kind {
            StatementKind::Let(variable, value) => match (uses.get(&variable), reversed.last_mut()) {
                (None, _) => StatementKind::Run(value),
                (Some(1), Some(next)) if names.has_role(variable, Role::Iterator) || only_renames(next, variable) => {
                    definitions.insert(variable, value);
                    move_comments(comments, next);
                    continue;
                }
                _ => StatementKind::Let(variable, value),
            },
            other => other,
        };
        drafts.push(Draft { origin, comments, kind });
    }
    drafts
}

/// Whether the statement only gives the construct its Terraform name.
fn only_renames(draft: &Draft, construct: Variable) -> bool {
    matches!(&draft.kind, StatementKind::Run(Value::Call(receiver, method, _))
        if method == "overrideLogicalId" && matches!(**receiver, Value::Variable(variable) if variable == construct))
}

/// Moves the comments of a removed statement to the next statement.
fn move_comments(comments: Comments, next: &mut Draft) {
    let own = std::mem::replace(&mut next.comments, comments);
    next.comments.blank_line_before |= own.blank_line_before;
    next.comments.above.extend(own.above);
    next.comments.below.extend(own.below);
    next.comments.beside = own.beside.or(next.comments.beside.take());
}

//! Variables. Everything gets one while the code is built; only those that turn out to be needed stay, and get names.

use std::collections::{BTreeMap, BTreeSet};

use super::program::{Statement, StatementKind, Value, Variable};
use crate::config::{Address, Mode};
use crate::schema::naming::camel_case;

/// Labels that say nothing about what they label.
const GENERIC: [&str; 12] = [
    "this",
    "main",
    "default",
    "example",
    "current",
    "test",
    "self",
    "it",
    "available",
    "selected",
    "existing",
    "sample",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Making it has an effect, so it is made even if nothing uses it.
    Construct,
    /// A Terraform variable, which keeps its plain name when others want it too.
    Input,
    /// Has no effect, and is written in place if it is used once.
    Iterator,
    /// Has no effect.
    Reference,
    /// Outside the constructor, where no other name is in sight.
    Fixed,
}

#[derive(Default)]
pub struct Names {
    variables: Vec<Wish>,
}

struct Wish {
    role: Role,
    /// Words joined by `_`, best first.
    candidates: Vec<String>,
}

impl Names {
    pub fn add(&mut self, role: Role, candidates: Vec<String>) -> Variable {
        self.variables.push(Wish { role, candidates });
        Variable(self.variables.len() - 1)
    }

    pub fn fixed(&mut self, name: &str) -> Variable {
        self.add(Role::Fixed, vec![name.to_owned()])
    }

    pub fn construct(&mut self, address: &Address) -> Variable {
        self.add(
            if matches!(address, Address::Variable(_)) { Role::Input } else { Role::Construct },
            candidates(address),
        )
    }

    /// Removes the variables that the statements do not need, and names all.
    pub fn settle(self, statements: Vec<Statement>, is_reserved: fn(&str) -> bool) -> (Vec<Statement>, Vec<String>) {
        let statements = self.prune(statements);
        let declared = statements.iter().filter_map(|statement| match statement.kind {
            StatementKind::Let(variable, _) => Some(variable),
            _ => None,
        });
        let mut names = self.assign(declared.collect(), is_reserved);
        let name = |(index, wish): (usize, &Wish)| {
            names.remove(&Variable(index)).or(wish.candidates.first().cloned()).unwrap_or_default()
        };
        (statements, self.variables.iter().enumerate().map(name).collect())
    }

    fn role(&self, variable: Variable) -> Option<Role> {
        self.variables.get(variable.0).map(|wish| wish.role)
    }

    fn prune(&self, statements: Vec<Statement>) -> Vec<Statement> {
        let mut uses: BTreeMap<Variable, usize> = BTreeMap::new();
        let mut kept: Vec<Statement> = Vec::new();
        for mut statement in statements.into_iter().rev() {
            if let StatementKind::Let(variable, _) = statement.kind
                && matches!(self.role(variable), Some(Role::Iterator | Role::Reference))
                && !uses.contains_key(&variable)
            {
                kept.last_mut().into_iter().for_each(|next| hand_over(&statement, next));
                continue;
            }
            statement.kind.visit(&mut |value| {
                if let Value::Variable(variable) = value {
                    *uses.entry(*variable).or_default() += 1;
                }
            });
            kept.push(statement);
        }

        let mut in_place: BTreeMap<Variable, Value> = BTreeMap::new();
        let mut settled = Vec::new();
        while let Some(mut statement) = kept.pop() {
            statement.kind.visit(&mut |value| {
                if let Value::Variable(variable) = value
                    && let Some(definition) = in_place.remove(variable)
                {
                    *value = definition;
                }
            });
            let StatementKind::Let(variable, value) = &mut statement.kind else {
                settled.push(statement);
                continue;
            };
            let (variable, next) = (*variable, kept.last_mut());
            match (uses.get(&variable), next) {
                (None, _) => statement.kind = StatementKind::Run(std::mem::replace(value, Value::Null)),
                (Some(1), Some(next)) if self.role(variable) == Some(Role::Iterator) || only_names(next, variable) => {
                    in_place.insert(variable, std::mem::replace(value, Value::Null));
                    hand_over(&statement, next);
                    continue;
                }
                _ => {}
            }
            settled.push(statement);
        }
        settled
    }

    /// A name that several want goes to none of them, unless one is an input, so that like things get like names.
    fn assign(&self, mut waiting: Vec<Variable>, is_reserved: fn(&str) -> bool) -> BTreeMap<Variable, String> {
        let mut names = BTreeMap::new();
        let mut taken = BTreeSet::new();
        let candidate = |variable: Variable, round: usize| {
            let candidates = &self.variables.get(variable.0)?.candidates;
            Some(identifier(candidates.get(round).or(candidates.last())?))
        };
        waiting.sort_by_key(|variable| self.role(*variable) != Some(Role::Input));
        let rounds = self.variables.iter().map(|wish| wish.candidates.len()).max().unwrap_or_default();
        for round in 0..rounds {
            let mut wanted: BTreeMap<String, usize> = BTreeMap::new();
            for name in waiting.iter().filter_map(|&variable| candidate(variable, round)) {
                *wanted.entry(name.to_lowercase()).or_default() += 1;
            }
            waiting.retain(|&variable| {
                let Some(name) = candidate(variable, round) else { return true };
                let may_take = wanted.get(&name.to_lowercase()) == Some(&1) || self.role(variable) == Some(Role::Input);
                let takes = may_take && !is_reserved(&name) && taken.insert(name.to_lowercase());
                names.extend(takes.then_some((variable, name)));
                !takes
            });
        }

        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for variable in waiting {
            let stem = candidate(variable, rounds).unwrap_or_default();
            let count = counts.entry(stem.clone()).or_default();
            let name = std::iter::repeat_with(|| {
                *count += 1;
                if *count == 1 { stem.clone() } else { format!("{stem}{count}") }
            });
            names.extend(
                name.into_iter()
                    .find(|name| !is_reserved(name) && taken.insert(name.to_lowercase()))
                    .map(|name| (variable, name)),
            );
        }
        names
    }
}

/// Whether all that a statement does with a construct is give it its Terraform name.
fn only_names(statement: &Statement, construct: Variable) -> bool {
    matches!(&statement.kind, StatementKind::Run(Value::Call(receiver, method, _))
        if method == "overrideLogicalId" && matches!(**receiver, Value::Variable(variable) if variable == construct))
}

/// Moves the comments of a statement that goes away to the one after it.
fn hand_over(from: &Statement, to: &mut Statement) {
    let own = std::mem::replace(&mut to.comments, from.comments.clone());
    to.comments.blank_line_before |= own.blank_line_before;
    to.comments.above.extend(own.above);
    to.comments.below.extend(own.below);
    to.comments.beside = own.beside.or(to.comments.beside.take());
}

pub fn candidates(address: &Address) -> Vec<String> {
    let name = address.name();
    let with = |suffix: &str| vec![name.to_owned(), format!("{name}_{suffix}")];
    let resource = match address {
        Address::Variable(_) => return with("var"),
        Address::Local(_) => return with("local"),
        Address::Module(_) => return with("module"),
        Address::Output(_) | Address::Check(_) => return vec![format!("{name}_output")],
        Address::Resource(resource) => resource,
    };
    let words: Vec<&str> = resource.type_name.split('_').filter(|word| !matches!(*word, "v1" | "v2")).collect();
    let last = |count: usize| words.get(words.len().saturating_sub(count).max(1)..).unwrap_or_default().join("_");
    let (short, long) = (last(if words.last() == Some(&"group") { 2 } else { 1 }), last(usize::MAX));
    let mode = if resource.mode == Mode::Managed { "resource" } else { resource.mode.keyword() };
    let mut candidates = if GENERIC.contains(&name) || name.len() == 1 {
        vec![last(2), long.clone(), format!("{name}_{long}")]
    } else {
        let joined = |kind: &str| if name.ends_with(kind) { name.to_owned() } else { format!("{name}_{kind}") };
        vec![name.to_owned(), joined(&short), joined(&long)]
    };
    candidates.retain(|candidate| !candidate.is_empty());
    candidates.push(format!("{}_{mode}", candidates.last().map_or(name, String::as_str)));
    candidates
}

/// Plain ASCII, which every language takes.
fn identifier(words: &str) -> String {
    let name = camel_case(&words.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"));
    if name.starts_with(|letter: char| letter.is_ascii_lowercase()) { name } else { format!("item{name}") }
}

//! Names for variables: the shortest that says what a thing is, and that nothing else in its constructor wants.

use std::collections::{BTreeMap, BTreeSet};

use super::generator::Draft;
use super::program::{Statement, Variable};
use crate::config::{Address, Mode};
use crate::schema::naming::{camel_case, pascal_case};

const TAKEN_CLASSES: [&str; 12] = [
    super::STACK_CLASS,
    "Any",
    "App",
    "Construct",
    "False",
    "Mapping",
    "None",
    "Object",
    "Record",
    "Sequence",
    "Testing",
    "True",
];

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
}

pub struct Names {
    variables: Vec<Wish>,
    is_reserved: fn(&str) -> bool,
}

struct Wish {
    role: Role,
    /// Words joined by `_`, best first.
    candidates: Vec<String>,
    /// Empty until it is settled.
    name: String,
}

impl Names {
    pub fn new(is_reserved: fn(&str) -> bool) -> Self {
        Self { variables: Vec::new(), is_reserved }
    }

    pub fn add(&mut self, role: Role, candidates: Vec<String>) -> Variable {
        self.variables.push(Wish { role, candidates, name: String::new() });
        Variable(self.variables.len() - 1)
    }

    /// For a variable outside any constructor, where no other name is in sight.
    pub fn fixed(&mut self, name: &str) -> Variable {
        self.variables.push(Wish { role: Role::Construct, candidates: Vec::new(), name: name.to_owned() });
        Variable(self.variables.len() - 1)
    }

    pub fn construct(&mut self, address: &Address) -> Variable {
        self.add(
            if matches!(address, Address::Variable(_)) { Role::Input } else { Role::Construct },
            candidates(address),
        )
    }

    pub fn role(&self, variable: Variable) -> Role {
        self.variables.get(variable.0).map_or(Role::Construct, |wish| wish.role)
    }

    pub fn name(&self, variable: Variable) -> &str {
        self.variables.get(variable.0).map_or("", |wish| &wish.name)
    }

    /// Names the parameters and variables of one constructor.
    pub fn settle(&mut self, drafts: Vec<Draft>, parameters: &[Variable]) -> Vec<Statement> {
        self.name_all(parameters.iter().copied().chain(drafts.iter().filter_map(Draft::declares)).collect());
        drafts.into_iter().map(|Draft { comments, kind, .. }| Statement { comments, kind }).collect()
    }

    /// A different name from each list of candidates, for things that are not variables.
    pub fn distinct(&mut self, wishes: Vec<Vec<String>>) -> Vec<String> {
        let variables: Vec<Variable> = wishes.into_iter().map(|candidates| self.add(Role::Input, candidates)).collect();
        self.name_all(variables.clone());
        variables.into_iter().map(|variable| self.name(variable).to_owned()).collect()
    }

    pub fn finish(self) -> Vec<String> {
        self.variables.into_iter().map(|wish| wish.name).collect()
    }

    fn name_all(&mut self, variables: Vec<Variable>) {
        // A reference that several constructors declare keeps the name that the first gave it.
        let (waiting, named): (Vec<Variable>, Vec<Variable>) =
            variables.into_iter().partition(|variable| self.name(*variable).is_empty());
        let taken = named.into_iter().map(|variable| self.name(variable).to_lowercase()).collect();
        for (variable, name) in self.assign(waiting, taken) {
            self.variables.get_mut(variable.0).into_iter().for_each(|wish| wish.name.clone_from(&name));
        }
    }

    /// A name that several want goes to none of them, unless one is an input, so that like things get like names.
    fn assign(&self, mut waiting: Vec<Variable>, mut taken: BTreeSet<String>) -> BTreeMap<Variable, String> {
        let mut names = BTreeMap::new();
        let is_reserved = self.is_reserved;
        let candidate = |variable: Variable, round: usize| {
            let candidates = &self.variables.get(variable.0)?.candidates;
            Some(identifier(candidates.get(round).or(candidates.last())?))
        };
        waiting.sort_by_key(|variable| self.role(*variable) != Role::Input);
        let rounds = waiting
            .iter()
            .filter_map(|variable| self.variables.get(variable.0))
            .map(|wish| wish.candidates.len())
            .max()
            .unwrap_or_default();
        for round in 0..rounds {
            let mut wanted: BTreeMap<String, usize> = BTreeMap::new();
            for name in waiting.iter().filter_map(|&variable| candidate(variable, round)) {
                *wanted.entry(name.to_lowercase()).or_default() += 1;
            }
            waiting.retain(|&variable| {
                let Some(name) = candidate(variable, round) else { return true };
                let may_take = wanted.get(&name.to_lowercase()) == Some(&1) || self.role(variable) == Role::Input;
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

/// The name of a class of our own. It gets `suffix` where it would hide one that the code around it needs.
pub fn class_name(words: &str, suffix: &str) -> String {
    let name = pascal_case(words);
    if TAKEN_CLASSES.contains(&name.as_str()) { name + suffix } else { name }
}

/// Plain ASCII, which every language takes.
pub fn identifier(words: &str) -> String {
    let ascii: String = words.chars().filter(char::is_ascii).collect();
    let name = camel_case(&ascii.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"));
    if name.starts_with(|letter: char| letter.is_ascii_lowercase()) { name } else { format!("item{name}") }
}

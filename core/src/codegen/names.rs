//! Names the variables. Each gets its best candidate that no other variable in its constructor wants.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::identifier;
use super::program::{Variable, VariableNames};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Creating the value has an effect, so it is created even if nothing uses it.
    Construct,
    /// A Terraform variable or a parameter. It keeps its plain name when other variables want that name too.
    Input,
    /// The value has no effect, and is written in place if it is used once.
    Iterator,
    /// The value has no effect.
    Reference,
}

/// The variables of all the files.
pub struct Names {
    entries: Vec<Entry>,
    is_reserved: fn(&str) -> bool,
}

struct Entry {
    role: Role,
    /// Best first.
    candidates: Vec<String>,
    /// `None` until a name is chosen. A variable that is pruned never gets one.
    name: Option<String>,
}

impl Names {
    pub fn new(is_reserved: fn(&str) -> bool) -> Self {
        Self { entries: Vec::new(), is_reserved }
    }

    pub fn add(&mut self, role: Role, candidates: Vec<String>) -> Variable {
        self.push(Entry { role, candidates, name: None })
    }

    /// Adds a variable outside any constructor, where no other name can clash with it.
    pub fn add_named(&mut self, name: &str) -> Variable {
        self.push(Entry { role: Role::Construct, candidates: Vec::new(), name: Some(name.to_owned()) })
    }

    fn push(&mut self, entry: Entry) -> Variable {
        self.entries.push(entry);
        Variable(self.entries.len() - 1)
    }

    pub fn has_role(&self, variable: Variable, role: Role) -> bool {
        self.entries.get(variable.0).is_some_and(|entry| entry.role == role)
    }

    pub fn name(&self, variable: Variable) -> &str {
        self.entries.get(variable.0).and_then(|entry| entry.name.as_deref()).unwrap_or(VariableNames::UNNAMED)
    }

    /// Chooses the names of all the variables in one scope.
    pub fn choose(&mut self, variables: impl IntoIterator<Item = Variable>) {
        let (mut waiting, mut taken) = (Vec::new(), BTreeSet::new());
        for variable in variables {
            match self.entries.get_mut(variable.0) {
                // A reference that several constructors declare keeps the name that the first one gave it.
                Some(Entry { name: Some(name), .. }) => _ = taken.insert(name.to_lowercase()),
                Some(entry) => waiting.push(Request::new(variable, entry)),
                None => {}
            }
        }
        for (variable, name) in assign(waiting, taken, self.is_reserved) {
            if let Some(entry) = self.entries.get_mut(variable.0) {
                entry.name = Some(name);
            }
        }
    }

    /// Chooses a different name from each list of candidates, for things that are not variables.
    pub fn distinct(&mut self, lists: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
        let variables: Vec<Variable> = lists.into_iter().map(|candidates| self.add(Role::Input, candidates)).collect();
        self.choose(variables.iter().copied());
        variables.into_iter().map(|variable| self.name(variable).to_owned()).collect()
    }

    pub fn finish(self) -> VariableNames {
        VariableNames::new(self.entries.into_iter().map(|entry| entry.name).collect())
    }
}

/// A variable that waits for its name.
struct Request {
    variable: Variable,
    is_input: bool,
    untried: std::vec::IntoIter<String>,
    /// The name that it asks for in the current round.
    name: String,
    /// That name in lower case. Names that differ only by case count as the same.
    key: String,
}

impl Request {
    fn new(variable: Variable, entry: &mut Entry) -> Self {
        let mut untried = std::mem::take(&mut entry.candidates).into_iter();
        let name = identifier(untried.next().as_deref().unwrap_or("item"));
        Self { variable, is_input: entry.role == Role::Input, untried, key: name.to_ascii_lowercase(), name }
    }

    /// Moves on to the next candidate, or stays with the last one.
    fn advance(&mut self) {
        if let Some(candidate) = self.untried.next() {
            self.name = identifier(&candidate);
            self.key = self.name.to_ascii_lowercase();
        }
    }
}

/// If several variables want a name, only an input can get it. So similar things get similar names.
fn assign(
    mut waiting: Vec<Request>,
    mut taken: BTreeSet<String>,
    is_reserved: fn(&str) -> bool,
) -> Vec<(Variable, String)> {
    let mut names = Vec::with_capacity(waiting.len());
    waiting.sort_by_key(|request| !request.is_input);
    let rounds = waiting.iter().map(|request| request.untried.len() + 1).fold(0, usize::max);
    for _ in 0..rounds {
        let contested = contested_keys(&waiting);
        waiting.retain_mut(|request| {
            let may_take = request.is_input || !contested.contains(&request.key);
            let takes = may_take && !is_reserved(&request.name) && taken.insert(request.key.clone());
            if takes {
                names.push((request.variable, std::mem::take(&mut request.name)));
            } else {
                request.advance();
            }
            !takes
        });
    }

    // The remaining variables get their last candidate, with a number if it is taken.
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for Request { variable, name: stem, .. } in &waiting {
        let count = counts.entry(stem).or_default();
        let name = loop {
            *count += 1;
            let name = if *count == 1 { stem.clone() } else { format!("{stem}{count}") };
            if !is_reserved(&name) && taken.insert(name.to_ascii_lowercase()) {
                break name;
            }
        };
        names.push((*variable, name));
    }
    names
}

/// The keys that more than one request asks for.
fn contested_keys(requests: &[Request]) -> BTreeSet<String> {
    let mut keys: Vec<&str> = requests.iter().map(|request| request.key.as_str()).collect();
    keys.sort_unstable();
    let repeated = |run: &[&str]| if let [key, _, ..] = run { Some((*key).to_owned()) } else { None };
    keys.chunk_by(|first, second| first == second).filter_map(repeated).collect()
}

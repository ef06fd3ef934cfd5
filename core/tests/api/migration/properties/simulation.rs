//! Follows the commands of a step as Terraform would, on states that say only which object is at which address.

use std::collections::{BTreeMap, BTreeSet};

use twinform_core::internals::migrate::{Operation, Step};

use super::model::Stack;
use super::root::Root;

/// A thing in the cloud, with its number in the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    /// It ran before the migration.
    Old(usize),
    Built(usize),
}

pub type State = BTreeMap<String, Thing>;

#[derive(Clone, Default)]
pub struct World {
    pub blue: State,
    pub green: State,
    pub deleted: BTreeSet<Thing>,
    /// The copies in the folder `backups`.
    saved: Option<State>,
    scratch: State,
}

/// What one `apply` has done.
pub struct Applied<'a> {
    pub root: &'a Root,
    /// The number in the model of each instance that the root declares.
    pub declared: BTreeMap<String, usize>,
    pub operations: Vec<(Operation, String, Thing)>,
    /// The state afterwards.
    pub state: State,
}

/// The rule that a plan breaks.
pub type Checked<T = ()> = Result<T, String>;

pub fn require(holds: bool, fault: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(fault()) }
}

pub fn block_of(address: &str) -> &str {
    address.split('[').next().unwrap()
}

impl World {
    pub fn of(blue: &Stack) -> Self {
        let state = blue.objects.keys().map(|number| (blue.address(*number).unwrap(), Thing::Old(*number)));
        Self { blue: state.collect(), ..Self::default() }
    }

    /// `sides` are the models of blue and green.
    pub fn run<'a>(
        &mut self,
        step: &Step,
        roots: &'a BTreeMap<String, Root>,
        sides: [&Stack; 2],
    ) -> Checked<Option<Applied<'a>>> {
        let mut applied = None;
        for line in step.command.as_deref().unwrap_or_default().replace("\\\n", "").lines() {
            if line.starts_with("cp backups/blue.tfstate") {
                self.scratch = self.saved.clone().unwrap();
            }
            let Some((_, call)) = line.split_once("tofu -chdir=") else { continue };
            let words = shlex::split(call).unwrap();
            let words = words.iter().map(String::as_str).take_while(|it| *it != "&&");
            let words = Vec::from_iter(words.filter(|it| !it.starts_with("-state=")));
            let (root, (saved, scratch)) = (roots.get(words[0]), (self.saved.clone(), self.scratch.clone()));
            let state = match root {
                Some(root) if root.has_state_of_green => &mut self.green,
                Some(_) => &mut self.blue,
                None => &mut self.scratch,
            };
            match words[1..] {
                ["state", "pull", ">", "backups/copy/copy.tfstate"] => self.scratch = state.clone(),
                ["state", "pull", ">", "backups/blue.tfstate.part"] => self.saved = saved.or(Some(state.clone())),
                ["state", "push", .., "backups/blue.tfstate"] => *state = saved.unwrap(),
                ["state", "push", ..] => *state = scratch,
                ["state", "rm", ref addresses @ ..] => state.retain(|address, _| {
                    !addresses.contains(&address.as_str()) && !addresses.contains(&block_of(address))
                }),
                ["state", "mv", from, to] => {
                    require(relocate(state, from, to)?.len() == 1, || format!("`state mv` does not find {from}"))?
                }
                ["plan", ref options @ ..] => {
                    let targets = Vec::from_iter(options.iter().filter_map(|it| it.strip_prefix("-target=")));
                    let side = sides[usize::from(!words[0].ends_with("/blue"))];
                    applied = Some(apply(root.unwrap(), side, state, &targets)?);
                }
                _ => {}
            }
        }
        let operations = applied.iter().flat_map(|it| &it.operations);
        self.deleted.extend(operations.filter(|it| it.0 == Operation::Delete).map(|it| it.2));
        Ok(applied)
    }
}

/// Without a key at either end, all the instances of the block move. Gives what has moved, at its new address.
fn relocate(state: &mut State, from: &str, to: &str) -> Checked<Vec<(String, Thing)>> {
    let is_whole = !from.ends_with(']') && !to.ends_with(']');
    let leaving = state.extract_if(.., |address, _| address == from || is_whole && block_of(address) == from);
    let moved = Vec::from_iter(leaving.map(|(address, thing)| (address.replacen(from, to, 1), thing)));
    for (address, thing) in &moved {
        require(state.insert(address.clone(), *thing).is_none(), || {
            format!("{from} cannot move to {to}, which is taken")
        })?;
    }
    Ok(moved)
}

fn apply<'a>(root: &'a Root, side: &Stack, state: &mut State, targets: &[&str]) -> Checked<Applied<'a>> {
    let (declared, mut operations) = (declared(root, side), Vec::new());
    let mut moves = root.moves.clone();
    for (from, to) in &moves {
        let is_declared = declared.contains_key(from) || !to.ends_with(']') && root.resources.contains_key(from);
        require(!is_declared, || format!("Terraform refuses a move from {from}, which is still declared"))?;
    }
    // Terraform moves an instance that gains or loses `count`, unless a `moved` block names its block.
    let named = BTreeSet::from_iter(root.moves.iter().flat_map(|(from, to)| [block_of(from), block_of(to)]));
    for address in state.keys().filter(|it| !declared.contains_key(*it) && !named.contains(block_of(it))) {
        let other = address.strip_suffix("[0]").map_or(format!("{address}[0]"), str::to_owned);
        moves.extend(declared.contains_key(&other).then(|| (address.clone(), other)));
    }
    for (from, to) in &moves {
        operations.extend(relocate(state, from, to)?.into_iter().map(|(to, thing)| (Operation::Move, to, thing)));
    }
    for block in &root.forgotten {
        require(!root.resources.contains_key(block), || {
            format!("Terraform refuses to forget {block}, which is declared")
        })?;
    }

    let is_planned = |address: &str| targets.is_empty() || targets.contains(&address);
    for (address, thing) in state.extract_if(.., |address, _| is_planned(address) && !declared.contains_key(address)) {
        let operation = if root.forgotten.contains(block_of(&address)) { Operation::Forget } else { Operation::Delete };
        operations.push((operation, address, thing));
    }
    for (address, number) in declared.iter().filter(|(address, _)| is_planned(address)) {
        if !state.contains_key(address) {
            state.insert(address.clone(), Thing::Built(*number));
            operations.push((Operation::Create, address.clone(), Thing::Built(*number)));
        }
    }
    Ok(Applied { root, declared, operations, state: state.clone() })
}

/// A weighted record has a second block, for blue's target.
fn declared(root: &Root, side: &Stack) -> BTreeMap<String, usize> {
    let mut instances = BTreeMap::new();
    for block in &side.blocks {
        let address = side.block_address(block);
        for address in [format!("{address}_blue"), address].iter().filter(|it| root.resources.contains_key(*it)) {
            instances.extend(block.members.iter().map(|number| (format!("{address}{}", block.key(*number)), *number)));
        }
    }
    instances
}

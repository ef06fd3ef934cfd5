//! What an item says, in every form of the picture.

use std::collections::{BTreeMap, BTreeSet};

use super::outline::Entry;
use crate::graph::{Action, Change, Graph, Kind};

pub struct Label {
    /// `app`, or the type where the name says nothing.
    pub name: String,
    /// `aws_vpc`. Empty where the name says it all.
    pub caption: String,
    /// `×3`, where it is repeated.
    pub count: String,
    /// How many instances of it, or in it, each action is for.
    pub actions: BTreeMap<Action, usize>,
    /// `import`, `move` and `drift`, if they hold for any of those instances.
    pub marks: BTreeSet<&'static str>,
    is_summary: bool,
    pub is_faulty: bool,
    /// It has no instance.
    pub is_absent: bool,
}

impl Label {
    pub fn new(graph: &Graph, entry: &Entry) -> Self {
        let node = &graph[entry.node];
        let held = || entry.nodes.iter().map(|held| &graph[*held]);
        let (plain, key) = node.local.split_at(node.local.find('[').unwrap_or(node.local.len()));
        let (name, caption) = match (node.kind, plain.rsplit_once('.')) {
            (Kind::Resource | Kind::Data | Kind::Ephemeral, Some((type_name, name))) => {
                let (own, type_name) = (format!("{name}{key}"), type_name.to_owned());
                if matches!(name, "this" | "main") { (type_name, own) } else { (own, type_name) }
            }
            (Kind::Module | Kind::Folder, _) if !entry.is_open => {
                let count = held().filter(|held| held.kind.is_work()).count();
                let noun = if node.kind == Kind::Folder { "unit" } else { "resource" };
                (node.local.clone(), crate::source::counted(count, noun))
            }
            (Kind::RemoteModule | Kind::Unit | Kind::Component, _) => {
                (node.local.clone(), node.source.clone().unwrap_or_else(|| node.kind.noun().to_owned()))
            }
            _ => (node.local.clone(), String::new()),
        };
        let count = match node.count() {
            _ if !node.is_repeated() || !node.kind.is_work() && node.kind != Kind::Module => String::new(),
            Some(count) => format!("×{count}"),
            None => "×?".to_owned(),
        };
        let changes = || held().flat_map(|held| &held.instances).map(|instance| &instance.change);
        let mut actions = BTreeMap::new();
        changes().filter_map(|change| change.action).for_each(|action| *actions.entry(action).or_default() += 1);
        changes().filter(|it| it.deposed > 0).for_each(|it| *actions.entry(Action::Delete).or_default() += it.deposed);
        Self {
            name,
            caption,
            count,
            actions,
            marks: changes().flat_map(Change::marks).collect(),
            is_summary: node.local.starts_with("module."),
            is_faulty: entry.is_in_cycle
                || node.fault.is_some()
                || !entry.is_open && held().any(|it| it.fault.is_some()),
            is_absent: node.instances.is_empty(),
        }
    }

    pub fn gravest(&self) -> Option<Action> {
        self.actions.keys().next_back().copied()
    }

    /// `+2` and `~1`. A lone instance has just the sign.
    pub fn tallies(&self) -> impl Iterator<Item = (Action, String)> {
        let is_lone = self.actions.values().sum::<usize>() == 1 && self.count.is_empty() && !self.is_summary;
        let number = move |count: &usize| if is_lone { String::new() } else { count.to_string() };
        self.actions.iter().map(move |(action, count)| (*action, format!("{}{}", action.sign(), number(count))))
    }
}

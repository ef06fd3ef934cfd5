//! The text of an item, which all forms of the picture share.

use std::collections::{BTreeMap, BTreeSet};

use super::outline::Entry;
use crate::graph::{Action, Change, Graph, Kind};
use crate::source::counted;

pub struct Label {
    /// The name, such as `app`. For a generic name such as `this`, it is the type.
    pub name: String,
    /// The second line, such as `aws_vpc`. It is empty if the name is enough.
    pub caption: String,
    /// The number of instances, such as `×3`. It is empty if the block is not repeated.
    pub count: String,
    /// For each action, the number of instances of the item, or inside it, that have this action.
    pub actions: BTreeMap<Action, usize>,
    /// The words `import`, `move` and `drift`, each if it applies to any of those instances.
    pub marks: BTreeSet<&'static str>,
    is_summary: bool,
    pub has_error: bool,
    /// Whether the block has no instance.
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
                (node.local.clone(), counted(count, noun))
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
        for change in changes() {
            for action in change.action.into_iter().chain(std::iter::repeat_n(Action::Delete, change.deposed)) {
                *actions.entry(action).or_default() += 1;
            }
        }
        Self {
            name,
            caption,
            count,
            actions,
            marks: changes().flat_map(Change::marks).collect(),
            is_summary: node.local.starts_with("module."),
            has_error: entry.is_in_cycle
                || node.fault.is_some()
                || !entry.is_open && held().any(|inner| inner.fault.is_some()),
            is_absent: node.instances.is_empty(),
        }
    }

    pub fn most_severe_action(&self) -> Option<Action> {
        self.actions.keys().next_back().copied()
    }

    /// The text for each action, such as `+2` or `~1`. A single instance has just the sign.
    pub fn action_counts(&self) -> impl Iterator<Item = (Action, String)> {
        let is_single = self.actions.values().sum::<usize>() == 1 && self.count.is_empty() && !self.is_summary;
        let number = move |count: &usize| if is_single { String::new() } else { count.to_string() };
        self.actions.iter().map(move |(action, count)| (*action, format!("{}{}", action.sign(), number(count))))
    }
}

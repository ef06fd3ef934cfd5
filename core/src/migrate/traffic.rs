//! Finds the switches: the shared resources that can move traffic from blue to green.

use std::collections::{BTreeMap, BTreeSet};

use super::inventory::{Instance, Inventory};
use super::pairing::Pairing;
use super::plan::{self, Weight};
use super::stack::Stack;
use super::values::{first_step, is_within};
use crate::catalog::Role;
use crate::config::{Block, Body, Expr};
use crate::instances::Key;

/// The variable that holds green's percentage of the traffic.
pub const WEIGHT: &str = "green_weight";

pub const SELECTOR: &str = "spec.selector";
pub const POD_LABELS: &str = "spec.template.metadata.labels";

/// The arguments of a DNS record that describe its target.
pub const RECORD_TARGET: [&str; 6] =
    ["alias", "records", "ttl", "health_check_id", "set_identifier", "weighted_routing_policy"];

pub struct Traffic {
    pub switches: Vec<Switch>,
    /// The labels of green's pods that blue's selectors would match. Their values get the suffix.
    pub labels: BTreeSet<(String, String)>,
}

/// A shared block that sends its traffic to blue now, and to green in the end.
pub struct Switch {
    pub block: usize,
    pub argument: &'static str,
    /// An error is a clause that says why the user must move this switch by hand.
    pub kind: Result<SwitchKind, &'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SwitchKind {
    Listener,
    Record,
    Selector,
}

pub type Labels = BTreeMap<String, String>;

struct Finder<'a> {
    pairing: &'a Pairing<'a>,
    /// The pod labels of green's own workloads. `None` stands for labels that are not known.
    own_pods: BTreeSet<Option<Labels>>,
    /// The same for the shared workloads.
    shared_pods: BTreeSet<Option<Labels>>,
    /// The blocks of blue that other blocks of blue depend on.
    needed_in_blue: BTreeSet<usize>,
    blue_record_sets: BTreeSet<&'a str>,
    green_record_sets: BTreeSet<&'a str>,
}

pub fn find(pairing: &Pairing<'_>, stack: &Stack) -> Traffic {
    let (green, mut traffic) = (pairing.green, Traffic { switches: Vec::new(), labels: BTreeSet::new() });
    let pods = |is_shared| {
        let workloads = green.indices().filter(|at| green[*at].has("pods") && pairing.is_shared(*at) == is_shared);
        workloads.map(|at| labels(&green[at], POD_LABELS)).collect()
    };
    let dependencies = pairing.blue.blocks.iter().flat_map(|block| &block.dependencies);
    let finder = Finder {
        pairing,
        own_pods: pods(false),
        shared_pods: pods(true),
        needed_in_blue: dependencies.map(|(block, _)| *block).collect(),
        blue_record_sets: records_in_sets(pairing.blue),
        green_record_sets: records_in_sets(green),
    };
    for (position, block) in green.blocks.iter().enumerate() {
        let leading = Vec::from_iter(block.instances.iter().copied().filter(|at| finder.leads_to_green(*at)));
        let Some((first, declared)) = leading.first().map(|at| &green[*at]).zip(stack.declaration(&block.address))
        else {
            continue;
        };
        let Some(argument) = first.setting("switch") else { continue };
        let is_in_repeated_module = first.module_keys().any(|key| *key != Key::None);
        let kind = match first.setting("weights") {
            _ if leading.len() < block.instances.len() || is_in_repeated_module || !first.is_single() => {
                Err("Twinform cannot give each of its instances its own target in blue")
            }
            Some("selector") => finder.selector(&leading, &mut traffic.labels),
            Some("record") => finder.record(&leading, &declared.body),
            Some("listener") => finder.listener(&leading, &declared.body, argument),
            _ => Err("Twinform cannot write traffic weights for this type of resource"),
        };
        traffic.switches.push(Switch { block: position, argument, kind });
    }
    traffic
}

impl Switch {
    pub fn for_plan(&self, green: &Inventory) -> plan::Switch {
        let weight = match self.kind {
            Ok(SwitchKind::Selector) => Weight::AtOnce,
            Ok(_) => Weight::Gradual,
            Err(_) => Weight::Manual,
        };
        plan::Switch { address: green.block(self.block).address.clone(), argument: self.argument.to_owned(), weight }
    }

    /// The arguments that the migration changes while both sides run.
    pub fn moving_arguments(&self) -> &[&'static str] {
        match self.kind {
            Ok(SwitchKind::Record) => &RECORD_TARGET,
            _ => std::slice::from_ref(&self.argument),
        }
    }
}

impl Traffic {
    /// The switches that the generated configuration moves. The user moves the others by hand.
    pub fn automatic(&self) -> impl Iterator<Item = (&Switch, SwitchKind)> {
        self.switches.iter().filter_map(|switch| Some((switch, switch.kind.ok()?)))
    }

    pub fn has_automatic_switch(&self) -> bool {
        self.automatic().next().is_some()
    }

    pub fn is_automatic_switch(&self, block: usize) -> bool {
        self.kind_of(block).is_some_and(|kind| kind.is_ok())
    }

    pub fn of_kind(&self, kind: SwitchKind) -> impl Iterator<Item = &Switch> {
        self.switches.iter().filter(move |switch| switch.kind == Ok(kind))
    }

    /// `None` if the block is not a switch.
    pub fn kind_of(&self, block: usize) -> Option<Result<SwitchKind, &'static str>> {
        let position = self.switches.binary_search_by_key(&block, |switch| switch.block).ok()?;
        Some(self.switches.get(position)?.kind)
    }

    /// Whether a part of the traffic can be moved, and not only all of it.
    pub fn has_weights(&self) -> bool {
        self.of_kind(SwitchKind::Listener).chain(self.of_kind(SwitchKind::Record)).next().is_some()
    }
}

impl Finder<'_> {
    fn leads_to_green(&self, at: usize) -> bool {
        let (pairing, instance) = (self.pairing, &self.pairing.green[at]);
        let Some(counterpart) = pairing.counterpart(at).filter(|_| pairing.is_shared(at) && instance.has("switch"))
        else {
            return false;
        };
        let is_target = |path: &str| matches!(first_step(path), "records" | "alias");
        let is_switched = |path: &str| instance.settings("switch").any(|argument| is_within(path, argument));
        match instance.setting("weights") {
            Some("selector") => [instance, counterpart]
                .iter()
                .any(|service| self.own_pods.iter().any(|pods| may_select(service, pods.as_ref()))),
            Some("record") => {
                let is_address = matches!(instance.text("type").as_deref(), Some("A" | "AAAA" | "CNAME"));
                pairing.reads_own(at, is_target) || is_address && targets_differ(instance, counterpart)
            }
            Some(_) => pairing.reads_own(at, is_switched),
            // The table names the argument that takes weights, but a single target may be in another argument.
            None => instance.inputs().filter(|dependency| !pairing.is_shared(dependency.instance)).any(|dependency| {
                is_switched(&dependency.argument) || pairing.green[dependency.instance].role() != Some(Role::Support)
            }),
        }
    }

    /// Whether one of the instances has a certain difference in an argument for which `is_fixed` is true.
    fn differs(&self, instances: &[usize], is_fixed: impl Fn(&str) -> bool) -> bool {
        instances
            .iter()
            .flat_map(|at| &self.pairing[*at].differences)
            .any(|difference| difference.is_certain && is_fixed(&difference.path))
    }

    fn listener(&self, instances: &[usize], body: &Body, argument: &str) -> Result<SwitchKind, &'static str> {
        let paths = target_paths(argument);
        let has_one_target = |blue: &Instance| {
            let all = Vec::from_iter(paths.iter().map(|path| blue.values(path).len()));
            all.iter().all(|count| *count <= 1) && (all.contains(&1) || !blue.sets(&format!("{argument}.type")))
        };
        let is_other_setting = |path: &str| is_within(path, argument) && !paths.iter().any(|it| it == path);
        if body.blocks(argument).filter_map(target_group).count() != 1 {
            Err("its action in green does not name exactly one target group")
        } else if !instances.iter().filter_map(|at| self.pairing.counterpart(*at)).all(has_one_target) {
            Err("its action in blue does not forward to exactly one target group")
        } else if self.differs(instances, is_other_setting) {
            Err("green changes more than the target group in its action")
        } else {
            Ok(SwitchKind::Listener)
        }
    }

    fn record(&self, instances: &[usize], body: &Body) -> Result<SwitchKind, &'static str> {
        let (pairing, blue_sets, green_sets) = (self.pairing, &self.blue_record_sets, &self.green_record_sets);
        let mut pairs = instances.iter().filter_map(|at| Some((pairing.counterpart(*at)?, &pairing.green[*at])));
        let is_other_policy = |name: &str| name.ends_with("_routing_policy") && name != "weighted_routing_policy";
        if pairs.clone().any(|(blue, green)| blue_sets.contains(&*blue.address) || green_sets.contains(&*green.address))
        {
            Err("it is one of several records with the same name, and their weights must not change")
        } else if body.items.iter().any(|item| is_other_policy(item.name()))
            || body.blocks("dynamic").next().is_some()
            || self.differs(instances, |path| is_other_policy(first_step(path)))
        {
            Err("it already has a routing policy or a dynamic block")
        } else if pairs.any(|(blue, _)| self.needed_in_blue.contains(&blue.block)) {
            Err("other resources in blue refer to it")
        } else if self.differs(instances, |path| matches!(path, "type" | "name" | "zone_id")) {
            Err("the record has a different type, name or zone in blue")
        } else {
            Ok(SwitchKind::Record)
        }
    }

    /// Adds to `changed` a label that green's pods must change, if blue's selector would match them.
    fn selector(
        &self,
        instances: &[usize],
        changed: &mut BTreeSet<(String, String)>,
    ) -> Result<SwitchKind, &'static str> {
        let unknown = "its selector or the labels of the pods are not known";
        let [only] = instances else { return Err("it has several instances") };
        let blue = self.pairing.counterpart(*only).and_then(|service| labels(service, SELECTOR)).ok_or(unknown)?;
        let green = labels(&self.pairing.green[*only], SELECTOR).ok_or(unknown)?;
        if self.shared_pods.iter().flatten().any(|pods| selects(&green, pods)) {
            return Err("it also selects pods that the migration does not rebuild");
        }
        for pods in &self.own_pods {
            if selects(&blue, pods.as_ref().ok_or(unknown)?) {
                changed.extend(blue.clone().into_iter().next());
            }
        }
        Ok(SwitchKind::Selector)
    }
}

/// The paths at which a listener's action can name its target group.
pub fn target_paths(action: &str) -> [String; 2] {
    [format!("{action}.target_group_arn"), format!("{action}.forward.target_group.arn")]
}

/// The target group of a listener's action, if the action has exactly one.
pub fn target_group(action: &Block) -> Option<&Expr> {
    let forward = action.body.all_blocks().find(|block| block.name() == "forward");
    let groups =
        Vec::from_iter(forward.iter().flat_map(|it| it.body.all_blocks()).filter(|it| it.name() != "stickiness"));
    match groups.as_slice() {
        [] => action.body.value("target_group_arn"),
        [only] => only.body.value("arn"),
        _ => None,
    }
}

fn targets_differ(green: &Instance, blue: &Instance) -> bool {
    let targets = |record: &Instance| {
        let all = [record.texts("records"), record.texts("alias.name")].concat();
        BTreeSet::from_iter(all.into_iter().map(|target| target.trim_end_matches('.').to_lowercase()))
    };
    !targets(green).is_empty() && !targets(blue).is_empty() && targets(green) != targets(blue)
}

/// The addresses of the records that have the same name as another record. Two unknown names count as the same.
fn records_in_sets(inventory: &Inventory) -> BTreeSet<&str> {
    let mut sets = BTreeMap::<_, Vec<&str>>::new();
    for record in inventory.instances.iter().filter(|it| it.sets("set_identifier")) {
        sets.entry((&record.type_name, record.text("name"), record.text("type"))).or_default().push(&record.address);
    }
    sets.into_values().filter(|set| set.len() > 1).flatten().collect()
}

/// Whether a Service may select pods with these labels. Unknown labels may match any selector.
pub fn may_select(service: &Instance, pods: Option<&Labels>) -> bool {
    service.sets(SELECTOR)
        && labels(service, SELECTOR).zip(pods).is_none_or(|(selector, pods)| selects(&selector, pods))
}

pub fn selects(selector: &Labels, labels: &Labels) -> bool {
    selector.iter().all(|(key, value)| labels.get(key) == Some(value))
}

/// The pod labels of a workload, if they can be rewritten. That requires that all instances of its block are green's
/// own, and have the same labels.
pub fn rewritable_labels(pairing: &Pairing<'_>, workload: usize) -> Option<Labels> {
    let own_labels = |at: &usize| {
        labels(&pairing.green[*at], POD_LABELS).filter(|_| pairing.green[*at].has("pods") && !pairing.is_shared(*at))
    };
    own_labels(&workload)
        .filter(|own| pairing.green.block_of(workload).instances.iter().all(|at| own_labels(at).as_ref() == Some(own)))
}

pub fn labels(instance: &Instance, path: &str) -> Option<Labels> {
    let entries = instance.known(path)?.first()?.entries().ok()?;
    entries.iter().map(|(key, value)| Some((key.to_string(), value.to_text().ok()?.to_string()))).collect()
}

//! Finds where traffic can be moved from blue to green.

use std::collections::{BTreeMap, BTreeSet};

use super::inventory::{Instance, Inventory};
use super::pairing::Pairing;
use super::plan::{self, Weight};
use super::stack::Stack;
use super::values::{first_step, is_within};
use crate::catalog::Role;
use crate::config::{Block, Body, Expr};
use crate::graph::Key;

pub const SELECTOR: &str = "spec.selector";
pub const POD_LABELS: &str = "spec.template.metadata.labels";

/// What a record has of its target.
pub const RECORD_TARGET: [&str; 6] =
    ["alias", "records", "ttl", "health_check_id", "set_identifier", "weighted_routing_policy"];

pub struct Traffic {
    pub switches: Vec<Switch>,
    /// Labels of green's pods that blue's selectors would match. Their values get the suffix.
    pub labels: BTreeSet<(String, String)>,
}

/// A shared block that leads to blue now, and to green in the end.
pub struct Switch {
    pub block: usize,
    pub argument: &'static str,
    /// Or why Twinform cannot write it.
    pub kind: Result<Kind, &'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Listener,
    Record,
    Selector,
}

pub type Labels = BTreeMap<String, String>;

struct Finder<'a> {
    pairing: &'a Pairing<'a>,
    /// The labels of the pods of green's own workloads, and of the shared ones.
    pods: [BTreeSet<Option<Labels>>; 2],
    needed_in_blue: BTreeSet<usize>,
    in_sets: [BTreeSet<&'a str>; 2],
}

pub fn find(pairing: &Pairing<'_>, stack: &Stack) -> Traffic {
    let (green, mut traffic) = (pairing.green, Traffic { switches: Vec::new(), labels: BTreeSet::new() });
    let workloads =
        |is_shared| green.indices().filter(move |at| green[*at].has("pods") && pairing.is_shared(*at) == is_shared);
    let finder = Finder {
        pairing,
        pods: [false, true].map(|is_shared| workloads(is_shared).map(|at| labels(&green[at], POD_LABELS)).collect()),
        needed_in_blue: pairing.blue.blocks.iter().flat_map(|it| &it.needs).map(|(block, _)| *block).collect(),
        in_sets: [pairing.blue, green].map(with_siblings),
    };
    for (position, block) in green.blocks.iter().enumerate() {
        let leading = Vec::from_iter(block.instances.iter().copied().filter(|at| finder.leads_to_green(*at)));
        let Some((first, declared)) = leading.first().map(|at| &green[*at]).zip(stack.declaration(&block.address))
        else {
            continue;
        };
        let Some(argument) = first.setting("switch") else { continue };
        let is_in_repeated_module = first.keys.iter().rev().skip(1).any(|key| *key != Key::None);
        let kind = match first.setting("weights") {
            _ if leading.len() < block.instances.len() || is_in_repeated_module || !first.is_single() => {
                Err("its instances cannot each be given blue's target")
            }
            Some("selector") => finder.selector(&leading, &mut traffic.labels),
            Some("record") => finder.record(&leading, &declared.body),
            Some("listener") => finder.listener(&leading, &declared.body, argument),
            _ => Err("Twinform writes no weights for this type"),
        };
        traffic.switches.push(Switch { block: position, argument, kind });
    }
    traffic
}

impl Switch {
    pub fn shown(&self, green: &Inventory) -> plan::Switch {
        let weight = match self.kind {
            Ok(Kind::Selector) => Weight::AtOnce,
            Ok(_) => Weight::Gradual,
            Err(_) => Weight::Manual,
        };
        plan::Switch { address: green.block(self.block).address.clone(), argument: self.argument.to_owned(), weight }
    }
}

impl Traffic {
    /// The switches that Twinform can set.
    pub fn written(&self) -> impl Iterator<Item = (&Switch, Kind)> {
        self.switches.iter().filter_map(|switch| Some((switch, switch.kind.ok()?)))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Switch> {
        self.switches.iter().filter(move |switch| switch.kind == Ok(kind))
    }

    pub fn kind_of(&self, block: usize) -> Option<Result<Kind, &'static str>> {
        let position = self.switches.binary_search_by_key(&block, |switch| switch.block).ok()?;
        Some(self.switches.get(position)?.kind)
    }

    /// Whether a share of the traffic can be moved, and not only all of it.
    pub fn has_weights(&self) -> bool {
        self.of_kind(Kind::Listener).chain(self.of_kind(Kind::Record)).next().is_some()
    }
}

impl Finder<'_> {
    fn leads_to_green(&self, at: usize) -> bool {
        let (pairing, instance) = (self.pairing, &self.pairing.green[at]);
        let Some(twin) = pairing.twin(at).filter(|_| pairing.is_shared(at) && instance.has("switch")) else {
            return false;
        };
        let is_target = |path: &str| matches!(first_step(path), "records" | "alias");
        let is_switched = |path: &str| instance.settings("switch").any(|argument| is_within(path, argument));
        match instance.setting("weights") {
            Some("selector") => {
                [instance, twin].iter().any(|it| self.pods[0].iter().any(|pods| may_select(it, pods.as_ref())))
            }
            Some("record") => {
                let is_address = matches!(instance.text("type").as_deref(), Some("A" | "AAAA" | "CNAME"));
                pairing.reads_own(at, is_target) || is_address && targets_differ(instance, twin)
            }
            Some(_) => pairing.reads_own(at, is_switched),
            // The table names the argument that takes weights, and a single target may be in another.
            None => instance
                .inputs()
                .filter(|need| !pairing.is_shared(need.instance))
                .any(|need| is_switched(&need.argument) || pairing.green[need.instance].role() != Some(Role::Support)),
        }
    }

    /// Whether an argument for which `is_fixed` holds surely differs in one of the instances.
    fn differs(&self, instances: &[usize], is_fixed: impl Fn(&str) -> bool) -> bool {
        instances.iter().flat_map(|at| &self.pairing[*at].differences).any(|it| it.is_certain && is_fixed(&it.path))
    }

    fn listener(&self, instances: &[usize], body: &Body, argument: &str) -> Result<Kind, &'static str> {
        let paths = target_paths(argument);
        let has_one_target = |blue: &Instance| {
            let all = Vec::from_iter(paths.iter().map(|path| blue.values(path).len()));
            all.iter().all(|count| *count <= 1) && (all.contains(&1) || !blue.sets(&format!("{argument}.type")))
        };
        let is_other_setting = |path: &str| is_within(path, argument) && !paths.iter().any(|it| it == path);
        if body.blocks(argument).filter_map(target_group).count() != 1 {
            Err("it does not forward to one written target group")
        } else if !instances.iter().filter_map(|at| self.pairing.twin(*at)).all(has_one_target) {
            Err("blue's does not forward to one target group")
        } else if self.differs(instances, is_other_setting) {
            Err("green changes more of its action than the target group")
        } else {
            Ok(Kind::Listener)
        }
    }

    fn record(&self, instances: &[usize], body: &Body) -> Result<Kind, &'static str> {
        let (pairing, [blue_sets, green_sets]) = (self.pairing, &self.in_sets);
        let mut pairs = instances.iter().filter_map(|at| Some((pairing.twin(*at)?, &pairing.green[*at])));
        let is_other_policy = |name: &str| name.ends_with("_routing_policy") && name != "weighted_routing_policy";
        if pairs.clone().any(|(blue, green)| blue_sets.contains(&*blue.address) || green_sets.contains(&*green.address))
        {
            Err("it is one of several records for its name, whose shares must stay")
        } else if body.items.iter().any(|item| is_other_policy(item.name()))
            || body.blocks("dynamic").next().is_some()
            || self.differs(instances, |path| is_other_policy(first_step(path)))
        {
            Err("it has a routing policy or a dynamic block of its own")
        } else if pairs.any(|(blue, _)| self.needed_in_blue.contains(&blue.block)) {
            Err("other resources of blue refer to it")
        } else if self.differs(instances, |path| matches!(path, "type" | "name" | "zone_id")) {
            Err("blue's record has another type, name or zone")
        } else {
            Ok(Kind::Record)
        }
    }

    fn selector(&self, instances: &[usize], changed: &mut BTreeSet<(String, String)>) -> Result<Kind, &'static str> {
        let unknown = "its selector or the pods' labels are not known";
        let ([only], [own, shared]) = (instances, &self.pods) else { return Err("it has several instances") };
        let blue = self.pairing.twin(*only).and_then(|it| labels(it, SELECTOR)).ok_or(unknown)?;
        let green = labels(&self.pairing.green[*only], SELECTOR).ok_or(unknown)?;
        if shared.iter().flatten().any(|pods| selects(&green, pods)) {
            return Err("it also selects pods that stay as they are");
        }
        for pods in own {
            if selects(&blue, pods.as_ref().ok_or(unknown)?) {
                changed.extend(blue.clone().into_iter().next());
            }
        }
        Ok(Kind::Selector)
    }
}

/// Where a listener's action names its target group.
pub fn target_paths(action: &str) -> [String; 2] {
    [format!("{action}.target_group_arn"), format!("{action}.forward.target_group.arn")]
}

/// The one target group of a listener's action.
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
    let targets = |it: &Instance| {
        let all = [it.texts("records"), it.texts("alias.name")].concat();
        BTreeSet::from_iter(all.into_iter().map(|target| target.trim_end_matches('.').to_lowercase()))
    };
    !targets(green).is_empty() && !targets(blue).is_empty() && targets(green) != targets(blue)
}

/// The addresses of the records that share their name with others. A name that is not known may be the same.
fn with_siblings(inventory: &Inventory) -> BTreeSet<&str> {
    let mut sets = BTreeMap::<_, Vec<&str>>::new();
    for record in inventory.instances.iter().filter(|it| it.sets("set_identifier")) {
        sets.entry((&record.type_name, record.text("name"), record.text("type"))).or_default().push(&record.address);
    }
    sets.into_values().filter(|set| set.len() > 1).flatten().collect()
}

/// Labels that are not known may be any.
pub fn may_select(service: &Instance, pods: Option<&Labels>) -> bool {
    service.sets(SELECTOR)
        && labels(service, SELECTOR).zip(pods).is_none_or(|(selector, pods)| selects(&selector, pods))
}

pub fn selects(selector: &Labels, labels: &Labels) -> bool {
    selector.iter().all(|(key, value)| labels.get(key) == Some(value))
}

/// The labels of a workload's pods, if green has all the instances of its block for itself, and they have the same.
/// Only those can be rewritten.
pub fn block_labels(pairing: &Pairing<'_>, workload: usize) -> Option<Labels> {
    let of = |at: &usize| {
        labels(&pairing.green[*at], POD_LABELS).filter(|_| pairing.green[*at].has("pods") && !pairing.is_shared(*at))
    };
    of(&workload).filter(|own| pairing.green.block_of(workload).instances.iter().all(|at| of(at).as_ref() == Some(own)))
}

pub fn labels(instance: &Instance, path: &str) -> Option<Labels> {
    let entries = instance.known(path)?.first()?.entries().ok()?;
    entries.iter().map(|(key, value)| Some((key.to_string(), value.to_text().ok()?.to_string()))).collect()
}

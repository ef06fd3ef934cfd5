//! Finds where traffic can be moved from blue to green.

use std::collections::{BTreeMap, BTreeSet};

use super::inventory::{Instance, Inventory, Resource};
use super::matching::Matching;
use super::stack::Stack;
use crate::config::{Block, Body, Expr};
use crate::graph::Key;

pub struct Traffic {
    pub switches: Vec<Switch>,
    /// Labels of green's pods that blue's selectors would match. Their values get the suffix.
    pub labels: BTreeSet<(String, String)>,
}

/// A shared resource that leads to blue now, and to green in the end.
pub struct Switch {
    pub resource: usize,
    pub argument: String,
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

pub fn find(matching: &Matching<'_>, stack: &Stack) -> Traffic {
    let mut traffic = Traffic { switches: Vec::new(), labels: BTreeSet::new() };
    let workloads = matching.own().map(|at| &matching.green[at]).filter(|it| it.has("pods"));
    let pods = Vec::from_iter(workloads.map(pod_labels));
    let needed_in_blue =
        BTreeSet::from_iter(matching.blue.resources.iter().flat_map(|it| &it.needs).map(|it| it.resource));
    let (in_blue_sets, in_green_sets) = (with_siblings(matching.blue), with_siblings(matching.green));
    for at in matching.shared() {
        let resource = &matching.green[at];
        let Some((argument, block)) = resource.setting("switch").zip(stack.declaration(&resource.address)) else {
            continue;
        };
        let twins = Vec::from_iter((0..resource.instances.len()).map(|instance| matching.twin(at, instance)));
        let pairs = || resource.instances.iter().zip(&twins).filter_map(|(own, twin)| Some((own, (*twin)?)));
        let leads_to_green = resource
            .inputs()
            .any(|need| !matching.is_shared(need.resource) && need.argument.as_deref() != Some("certificate_arn"));
        let kind = match resource.setting("weights") {
            Some("selector") => {
                let selects = |it: &Instance| {
                    it.attributes.contains_key("spec.selector") && pods.iter().any(|pods| may_select(it, pods))
                };
                if !resource.instances.iter().any(selects) {
                    continue;
                }
                selector(pairs().map(|(_, blue)| blue).next(), resource, &pods, &mut traffic.labels)
            }
            Some("record") if leads_to_green || pairs().any(|(green, blue)| differs(green, blue)) => {
                let is_needed = matching.of_green(at).blue.iter().any(|blue| needed_in_blue.contains(blue));
                let has_same_type = pairs().all(|(green, blue)| green.text("type") == blue.text("type"));
                match pairs().any(|(green, blue)| {
                    in_green_sets.contains(&*green.address) || in_blue_sets.contains(&*blue.address)
                }) {
                    true => Err("it is one of several records for its name, whose shares must stay"),
                    false => record(&block.body, is_needed, has_same_type),
                }
            }
            Some("listener") if leads_to_green => {
                let forwarding = block.body.blocks(argument).filter_map(target_group).count();
                if forwarding == 1 {
                    Ok(Kind::Listener)
                } else {
                    Err("it does not forward to one written target group")
                }
            }
            _ if leads_to_green => Err("Twinform writes no weights for this type"),
            _ => continue,
        };
        let is_in_repeated_module =
            resource.instances.iter().flat_map(|it| it.keys.iter().rev().skip(1)).any(|key| *key != Key::None);
        let is_plain = resource.is_counted && !is_in_repeated_module && twins.iter().all(Option::is_some);
        let kind = kind
            .and_then(|kind| if is_plain { Ok(kind) } else { Err("its instances cannot each be given blue's target") });
        traffic.switches.push(Switch { resource: at, argument: argument.to_owned(), kind });
    }
    traffic
}

impl Traffic {
    /// The switches that Twinform can set.
    pub fn written(&self) -> impl Iterator<Item = (&Switch, Kind)> {
        self.switches.iter().filter_map(|switch| Some((switch, switch.kind.ok()?)))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Switch> {
        self.switches.iter().filter(move |switch| switch.kind == Ok(kind))
    }

    /// Whether a share of the traffic can be moved, and not only all of it.
    pub fn has_weights(&self) -> bool {
        self.of_kind(Kind::Listener).chain(self.of_kind(Kind::Record)).next().is_some()
    }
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

fn differs(green: &Instance, blue: &Instance) -> bool {
    let targets = |it: &Instance| {
        let all = [it.texts("records"), it.texts("alias.name")].concat();
        BTreeSet::from_iter(all.into_iter().map(|target| target.trim_end_matches('.').to_lowercase()))
    };
    let is_address = matches!(green.text("type").as_deref(), Some("A" | "AAAA" | "CNAME"));
    is_address && !targets(green).is_empty() && !targets(blue).is_empty() && targets(green) != targets(blue)
}

/// The addresses of the records that share their name with others. A name that is not known may be the same.
fn with_siblings(inventory: &Inventory) -> BTreeSet<&str> {
    let mut sets = BTreeMap::<_, Vec<&str>>::new();
    let all = inventory.resources.iter().flat_map(|resource| &resource.instances);
    for record in all.filter(|it| it.attributes.contains_key("set_identifier")) {
        sets.entry((&record.type_name, record.text("name"), record.text("type"))).or_default().push(&record.address);
    }
    sets.into_values().filter(|set| set.len() > 1).flatten().collect()
}

fn record(body: &Body, is_needed_in_blue: bool, has_same_type: bool) -> Result<Kind, &'static str> {
    let is_other_policy = |name: &str| name.ends_with("_routing_policy") && name != "weighted_routing_policy";
    if body.items.iter().any(|item| is_other_policy(item.name())) || body.blocks("dynamic").next().is_some() {
        Err("it has a routing policy or a dynamic block of its own")
    } else if is_needed_in_blue {
        Err("other resources of blue refer to it")
    } else if !has_same_type {
        Err("blue's record is of another type")
    } else {
        Ok(Kind::Record)
    }
}

fn selector(
    blue: Option<&Instance>,
    green: &Resource,
    pods: &[Option<Labels>],
    changed: &mut BTreeSet<(String, String)>,
) -> Result<Kind, &'static str> {
    let unknown = "its selector or the pods' labels are not known, so green's pods may get traffic as soon as they run";
    let [only] = green.instances.as_slice() else { return Err(unknown) };
    let blue = blue
        .and_then(|it| labels(it, "spec.selector"))
        .filter(|_| labels(only, "spec.selector").is_some())
        .ok_or(unknown)?;
    for pods in pods {
        if is_within(&blue, pods.as_ref().ok_or(unknown)?) {
            changed.extend(blue.clone().into_iter().next());
        }
    }
    Ok(Kind::Selector)
}

fn may_select(service: &Instance, pods: &Option<Labels>) -> bool {
    labels(service, "spec.selector").zip(pods.as_ref()).is_none_or(|(selector, pods)| is_within(&selector, pods))
}

pub fn is_within(selector: &Labels, labels: &Labels) -> bool {
    selector.iter().all(|(key, value)| labels.get(key) == Some(value))
}

/// Those that all its instances have.
pub fn pod_labels(workload: &Resource) -> Option<Labels> {
    let mut all = workload.instances.iter().map(|it| labels(it, "spec.template.metadata.labels"));
    let first = all.next()??;
    all.all(|other| other.as_ref() == Some(&first)).then_some(first)
}

pub fn labels(instance: &Instance, attribute: &str) -> Option<Labels> {
    let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Some(instance.known(attribute)?.as_object()?.iter().map(|(key, value)| (key.clone(), text(value))).collect())
}

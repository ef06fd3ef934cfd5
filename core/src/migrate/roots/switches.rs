//! Writes the switches, so that one variable moves the traffic.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::draft::Draft;
use super::syntax;
use crate::config::{Address, Body, Expr, ExprKind, Mode};
use crate::graph::Key;
use crate::hcl::write;
use crate::migrate::Survey;
use crate::migrate::inventory::{Instance, Resource};
use crate::migrate::names::value_at;
use crate::migrate::stack::source;
use crate::migrate::text::{code, literal, quoted};
use crate::migrate::traffic::{self, Kind, Labels, Switch};

pub const WEIGHT: &str = "green_weight";

/// What a record has of its target.
const TARGET: [&str; 6] = ["alias", "records", "ttl", "health_check_id", "set_identifier", "weighted_routing_policy"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// As it was before the migration.
    Blue,
    Weighted,
    Green,
}

struct Writer<'d, 'a> {
    draft: &'d mut Draft<'a>,
    survey: &'d Survey<'a>,
    resource: &'a Resource,
    /// Blue's, in the order of green's.
    twins: Vec<&'a Instance>,
    position: Position,
}

pub fn set<'a>(draft: &mut Draft<'a>, survey: &Survey<'a>, position: Position) {
    let green = survey.matching.green;
    for (Switch { resource: at, argument, .. }, kind) in survey.traffic.written() {
        let twins =
            (0..green[*at].instances.len()).filter_map(|instance| survey.matching.twin(*at, instance)).collect();
        let mut writer = Writer { draft, survey, resource: &green[*at], twins, position };
        match kind {
            Kind::Record => writer.record(),
            _ if position == Position::Green => None,
            Kind::Listener => writer.listener(argument),
            Kind::Selector => writer.selector(argument),
        };
    }
    if position == Position::Blue {
        draft.prune(&BTreeSet::from_iter(
            survey.traffic.of_kind(Kind::Record).map(|it| green[it.resource].address.as_str()),
        ));
    }
}

/// The one file in which the phases of the shift differ.
pub fn weight_file(weight: u8) -> String {
    write::format(&format!(
        "variable \"{WEIGHT}\" {{\ndescription = \"Green's share of the traffic, in per cent.\"\ntype = number\n\
         default = {weight}\n\nvalidation {{\ncondition = contains(range(101), var.{WEIGHT})\n\
         error_message = \"It must be a whole number from 0 to 100.\"\n}}\n}}\n"
    ))
}

/// A weighted record needs a block for each side, and blue's record is imported into the added one.
pub fn import_address(survey: &Survey<'_>, resource: usize, address: String) -> String {
    if !survey.traffic.of_kind(Kind::Record).any(|switch| switch.resource == resource) {
        return address;
    }
    let block = &survey.matching.green[resource].address;
    format!("{}{}", blue_record(survey, block), address.strip_prefix(block.as_str()).unwrap_or_default())
}

fn blue_record(survey: &Survey<'_>, block: &str) -> String {
    let mut names = std::iter::successors(Some(format!("{block}_blue")), |name| Some(format!("{name}_")));
    names.find(|name| survey.green.declaration(name).is_none()).unwrap_or_default()
}

/// Gives green's pods labels that blue's selectors do not match, and green's selectors the same.
pub fn relabel(draft: &mut Draft<'_>, survey: &Survey<'_>) {
    let (matching, changed) = (&survey.matching, &survey.traffic.labels);
    let workloads = Vec::from_iter(matching.own().map(|at| &matching.green[at]).filter(|it| it.has("pods")));
    let pods = Vec::from_iter(workloads.iter().filter_map(|it| traffic::pod_labels(it)));
    let mut edit = |resource: &Resource, paths: &[&str], labels: Option<Labels>| {
        let own = labels.into_iter().flatten().filter(|label| changed.contains(label));
        let new: serde_json::Map<_, _> =
            own.map(|(key, value)| (key, json!(format!("{value}-{}", survey.options.suffix)))).collect();
        for path in paths.iter().filter(|_| !new.is_empty()) {
            let Some(body) = draft.body(&resource.address) else { continue };
            let merged = value_at(body, path).map(|written| merged(written, &new));
            merged.into_iter().for_each(|merged| syntax::set(body, path, &merged));
        }
    };
    for workload in workloads {
        edit(workload, &["spec.template.metadata.labels", "spec.selector.match_labels"], traffic::pod_labels(workload));
    }
    for service in matching.green.resources.iter().filter(|it| it.setting("weights") == Some("selector")) {
        let selector = service.instances.first().and_then(|it| traffic::labels(it, "spec.selector"));
        edit(service, &["spec.selector"], selector.filter(|it| pods.iter().any(|pods| traffic::is_within(it, pods))));
    }
}

fn merged(written: &Expr, new: &serde_json::Map<String, Json>) -> String {
    let mut edited = written.clone();
    match &mut edited.kind {
        ExprKind::Object(entries) if new.keys().all(|key| written.entry(key).is_some()) => {
            for entry in entries {
                let value = entry.key.as_text().and_then(|key| new.get(key));
                value.into_iter().for_each(|value| entry.value = syntax::expression(&literal(value)));
            }
            source(&edited)
        }
        _ => format!("merge({}, {})", source(written), literal(&Json::Object(new.clone()))),
    }
}

impl Writer<'_, '_> {
    fn listener(&mut self, argument: &str) -> Option<()> {
        let paths = [format!("{argument}.target_group_arn"), format!("{argument}.forward.target_group.arn")];
        let blue = self.blue_value("target group's ARN", |it| paths.iter().find_map(|path| it.known(path)), "{}");
        let weight = (self.position == Position::Weighted).then(|| self.weight());
        let mut actions = self.body()?.all_blocks_mut().filter(|block| block.keyword == argument);
        let (green, action) =
            actions.find_map(|action| Some((source(traffic::target_group(action)?), &mut action.body)))?;
        syntax::remove(action, &["target_group_arn"]);
        let Some(weight) = weight else {
            syntax::remove(action, &["forward"]);
            syntax::set(action, "target_group_arn", &blue);
            return Some(());
        };
        let forward = syntax::block(action, "forward")?;
        syntax::remove(forward, &["target_group"]);
        syntax::append(forward, &format!("target_group {{\narn = {blue}\nweight = 100 - {weight}\n}}"));
        syntax::append(forward, &format!("target_group {{\narn = {green}\nweight = {weight}\n}}"));
        Some(())
    }

    fn record(&mut self) -> Option<()> {
        let blue_set = self.twins.first()?.text("set_identifier");
        let suffix = &self.survey.options.suffix;
        let green_set = if blue_set.as_ref() == Some(suffix) { format!("{suffix}2") } else { suffix.clone() };
        let weighted = |body: &mut Body, set: &str, weight: &str| {
            syntax::remove(body, &["weighted_routing_policy"]);
            syntax::set(body, "set_identifier", &quoted(set));
            syntax::append(body, &format!("weighted_routing_policy {{\nweight = {weight}\n}}"));
        };
        if self.position == Position::Green {
            weighted(self.body()?, &green_set, "100");
            return Some(());
        }

        let (address, mut blue) = (blue_record(self.survey, &self.resource.address), self.blue_record()?);
        let name = address.rsplit('.').next()?;
        if self.position == Position::Weighted {
            let weight = self.weight();
            weighted(
                &mut blue,
                blue_set.as_deref().unwrap_or(if green_set == "blue" { "old" } else { "blue" }),
                &format!("100 - {weight}"),
            );
            weighted(self.body()?, &green_set, &weight);
            // Route 53 takes a weighted record only once the simple one has become weighted.
            syntax::extend(self.body()?, "depends_on", &format!("aws_route53_record.{name}"));
        } else if let Some(set) = blue_set {
            weighted(&mut blue, &set, "100");
        }
        self.draft.declare(&self.resource.address, Address::resource(Mode::Managed, "aws_route53_record", name), blue);
        Some(())
    }

    /// Green's record with blue's target.
    fn blue_record(&mut self) -> Option<Body> {
        let (mut body, first) = (self.body()?.clone(), *self.twins.first()?);
        // The records of one set must have one TTL, which for an alias is a minute.
        let shared_ttl =
            (self.position == Position::Weighted).then(|| body.value("ttl").map_or("60".to_owned(), source));
        syntax::remove(&mut body, &[TARGET.as_slice(), &["depends_on", "lifecycle", "provisioner"]].concat());
        if first.attributes.contains_key("alias.name") {
            let name = self.blue_value("alias name", |it| it.known("alias.name"), "{}");
            let zone = self.blue_value("alias zone ID", |it| it.known("alias.zone_id"), "{}");
            let checks = first.known("alias.evaluate_target_health").is_some_and(|it| *it == true);
            syntax::append(
                &mut body,
                &format!("alias {{\nname = {name}\nzone_id = {zone}\nevaluate_target_health = {checks}\n}}"),
            );
        } else {
            let own_ttl = || first.known("ttl").map_or("60".to_owned(), literal);
            syntax::set(&mut body, "ttl", &shared_ttl.unwrap_or_else(own_ttl));
            syntax::set(
                &mut body,
                "records",
                &self.blue_value("records, with commas between them", |it| it.known("records"), "split(\",\", {})"),
            );
        }
        if first.attributes.contains_key("health_check_id") {
            syntax::set(
                &mut body,
                "health_check_id",
                &self.blue_value("health check ID", |it| it.known("health_check_id"), "{}"),
            );
        }
        Some(body)
    }

    fn selector(&mut self, argument: &str) -> Option<()> {
        let (blue, green) = (literal(self.twins.first()?.known(argument)?), source(value_at(self.body()?, argument)?));
        let value = match self.position {
            Position::Weighted => format!("{} == 100 ? tomap({green}) : tomap({blue})", self.weight()),
            _ => blue,
        };
        syntax::set(self.body()?, argument, &value);
        Some(())
    }

    /// An expression that gives each instance its twin's value. One that is not known is a variable, put into `form`.
    fn blue_value(&mut self, what: &str, read: impl Fn(&Instance) -> Option<&Json>, form: &str) -> String {
        let mut values = Vec::new();
        for (green, blue) in self.resource.instances.iter().zip(&self.twins) {
            let value = read(blue).map(literal).unwrap_or_else(|| {
                let subject = format!("{} {}", blue.address, what.split([',', '\'']).next().unwrap_or_default());
                let name =
                    self.draft.ask(&subject, format!("For {} as it is today: its {what}.", code(&blue.address)), false);
                form.replace("{}", &self.draft.pass(&name, &self.resource.address))
            });
            values.push((green.keys.last().cloned().unwrap_or(Key::None), value));
        }
        let list = |entry: &dyn Fn(&Key, &String) -> String| {
            Vec::from_iter(values.iter().map(|(key, it)| entry(key, it))).join(", ")
        };
        match values.first() {
            Some((Key::Index(_), _)) => format!("[{}][count.index]", list(&|_, value| value.clone())),
            Some((Key::Name(_), _)) => {
                let entry = |key: &Key, value: &String| {
                    if let Key::Name(name) = key { format!("{} = {value}", quoted(name)) } else { String::new() }
                };
                format!("{{ {} }}[each.key]", list(&entry))
            }
            _ => list(&|_, value| value.clone()),
        }
    }

    fn weight(&mut self) -> String {
        self.draft.pass(WEIGHT, &self.resource.address)
    }

    fn body(&mut self) -> Option<&mut Body> {
        self.draft.body(&self.resource.address)
    }
}

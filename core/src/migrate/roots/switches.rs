//! Writes the switches, so that one variable moves the traffic.

use super::draft::Draft;
use super::syntax;
use crate::config::{Address, Body, Expr, ExprKind, Mode};
use crate::eval::{MappingKind, Value};
use crate::graph::Key;
use crate::hcl::write;
use crate::migrate::Analysis;
use crate::migrate::inventory::Instance;
use crate::migrate::names::value_at;
use crate::migrate::stack::source;
use crate::migrate::text::{code, literal, quoted};
use crate::migrate::traffic::{self, Kind, Labels, POD_LABELS, RECORD_TARGET, SELECTOR};
use crate::migrate::values::{first_step, overlap};

pub const WEIGHT: &str = "green_weight";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// As it was before the migration.
    Blue,
    Weighted,
    Green,
}

struct Writer<'d, 'a> {
    draft: &'d mut Draft<'a>,
    analysis: &'d Analysis<'a>,
    /// Of the block.
    address: &'a str,
    /// Green's instances, each with blue's.
    pairs: Vec<(&'a Instance, &'a Instance)>,
    position: Position,
}

pub fn set<'a>(draft: &mut Draft<'a>, analysis: &Analysis<'a>, position: Position) {
    let (pairing, green) = (&analysis.pairing, analysis.pairing.green);
    for (switch, kind) in analysis.traffic.written() {
        let block = green.block(switch.block);
        let pairs = block.instances.iter().filter_map(|at| Some((&green[*at], pairing.twin(*at)?))).collect();
        let mut writer = Writer { draft, analysis, address: &block.address, pairs, position };
        if position != Position::Green {
            let moving = if kind == Kind::Record { &RECORD_TARGET[..] } else { &[switch.argument] };
            writer.freeze_all_but(
                moving,
                block.instances.iter().flat_map(|at| &pairing[*at].differences).map(|it| it.path.as_str()),
            );
        }
        match kind {
            Kind::Record => writer.record(),
            _ if position == Position::Green => None,
            Kind::Listener => writer.listener(switch.argument),
            Kind::Selector => writer.selector(switch.argument),
        };
    }
    if position == Position::Blue {
        draft.prune(&analysis.traffic.of_kind(Kind::Record).map(|it| green.block(it.block).address.as_str()).collect());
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

/// Where green has blue's object while both run. A weighted record needs a block for each side, so one is added.
pub fn blue_address(analysis: &Analysis<'_>, green: usize) -> String {
    let (instance, block) = (&analysis.pairing.green[green], &analysis.pairing.green.block_of(green).address);
    match analysis.traffic.kind_of(instance.block) {
        Some(Ok(Kind::Record)) => {
            format!("{}{}", blue_record(analysis, block), instance.address.strip_prefix(block).unwrap_or_default())
        }
        _ => instance.address.clone(),
    }
}

fn blue_record(analysis: &Analysis<'_>, block: &str) -> String {
    let mut names = std::iter::successors(Some(format!("{block}_blue")), |name| Some(format!("{name}_")));
    names.find(|name| analysis.green.declaration(name).is_none()).unwrap_or_default()
}

/// Gives green's pods labels that blue's selectors do not match, and green's selectors the same.
pub fn relabel(draft: &mut Draft<'_>, Analysis { pairing, traffic, options, .. }: &Analysis<'_>) {
    let green = pairing.green;
    let mut edit = |at: usize, paths: &[&str], labels: &Labels| {
        let changed = labels.clone().into_iter().filter(|label| traffic.labels.contains(label));
        let new = Labels::from_iter(changed.map(|(key, value)| (key, format!("{value}-{}", options.suffix))));
        for path in paths.iter().filter(|_| !new.is_empty()) {
            let Some(body) = draft.body(&green.block_of(at).address) else { continue };
            let merged = value_at(body, path).map(|written| merged(written, &new));
            merged.into_iter().for_each(|merged| syntax::set(body, path, &merged));
        }
    };
    let firsts = || {
        green.blocks.iter().filter(|_| !traffic.labels.is_empty()).filter_map(|block| block.instances.first().copied())
    };
    let workloads = Vec::from_iter(firsts().filter_map(|at| Some((at, traffic::block_labels(pairing, at)?))));
    workloads.iter().for_each(|(at, labels)| edit(*at, &[POD_LABELS, "spec.selector.match_labels"], labels));
    for at in firsts().filter(|at| green[*at].setting("weights") == Some("selector")) {
        let selector = traffic::labels(&green[at], SELECTOR)
            .filter(|it| workloads.iter().any(|(_, pods)| traffic::selects(it, pods)));
        selector.into_iter().for_each(|selector| edit(at, &[SELECTOR], &selector));
    }
}

fn merged(written: &Expr, new: &Labels) -> String {
    let mut edited = written.clone();
    match &mut edited.kind {
        ExprKind::Object(entries) if new.keys().all(|key| written.entry(key).is_some()) => {
            for entry in entries {
                let value = entry.key.as_text().and_then(|key| new.get(key));
                value.into_iter().for_each(|value| entry.value = syntax::expression(&quoted(value)));
            }
            source(&edited)
        }
        _ => {
            let entries = new.iter().map(|(key, value)| (key.as_str().into(), Value::text(value)));
            format!("merge({}, {})", source(written), literal(&Value::mapping(MappingKind::Object, entries)))
        }
    }
}

impl Writer<'_, '_> {
    /// `differing` are the paths at which green's arguments are not blue's.
    fn freeze_all_but<'p>(&mut self, moving: &[&str], differing: impl Iterator<Item = &'p str>) {
        let fixed =
            Vec::from_iter(differing.filter(|path| !moving.iter().any(|it| overlap(path, it)) && *path != "tags_all"));
        // An argument that reads green's own resources changes too, although its expression is the same.
        let pairing = &self.analysis.pairing;
        let read =
            self.pairs.iter().flat_map(|(green, _)| green.inputs()).filter(|need| !pairing.is_shared(need.instance));
        let read =
            read.map(|need| first_step(&need.argument)).filter(|path| !moving.iter().any(|it| overlap(path, it)));
        self.draft.ignore(self.address, fixed.into_iter().chain(read.collect::<Vec<_>>()));
    }

    fn listener(&mut self, argument: &str) -> Option<()> {
        let paths = traffic::target_paths(argument);
        let blue = self.blue_value("target group's ARN", |it| paths.iter().find_map(|path| only(it, path)), "{}");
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
        let blue_set = self.pairs.first()?.1.text("set_identifier");
        let suffix = &self.analysis.options.suffix;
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

        let (address, mut blue) = (blue_record(self.analysis, self.address), self.blue_record()?);
        let name = address.rsplit('.').next()?;
        if self.position == Position::Weighted {
            let weight = self.weight();
            weighted(
                &mut blue,
                blue_set.as_deref().unwrap_or(if green_set == "blue" { "old" } else { "blue" }),
                &format!("100 - {weight}"),
            );
            weighted(self.body()?, &green_set, &weight);
            // The records of one set must have one TTL, and blue's may not change yet.
            if let Some(ttl) =
                blue.value("ttl").map(source).filter(|_| self.pairs.iter().all(|(green, _)| green.sets("ttl")))
            {
                syntax::set(self.body()?, "ttl", &ttl);
            }
            // Route 53 takes a weighted record only once the simple one has become weighted.
            syntax::extend(self.body()?, "depends_on", &format!("aws_route53_record.{name}"));
        } else if let Some(set) = blue_set {
            weighted(&mut blue, &set, "100");
        }
        self.draft.declare(self.address, Address::resource(Mode::Managed, "aws_route53_record", name), blue);
        Some(())
    }

    /// Green's record with blue's target.
    fn blue_record(&mut self) -> Option<Body> {
        let (mut body, first) = (self.body()?.clone(), self.pairs.first()?.1);
        syntax::remove(&mut body, &[RECORD_TARGET.as_slice(), &["depends_on", "provisioner"]].concat());
        if first.sets("alias.name") {
            let name = self.blue_value("alias name", |it| only(it, "alias.name"), "{}");
            let zone = self.blue_value("alias zone ID", |it| only(it, "alias.zone_id"), "{}");
            let checks = first.text("alias.evaluate_target_health").is_some_and(|it| it == "true");
            syntax::append(
                &mut body,
                &format!("alias {{\nname = {name}\nzone_id = {zone}\nevaluate_target_health = {checks}\n}}"),
            );
        } else {
            // Of a record that was made by hand, only the addresses are known.
            let ttl = if first.sets("ttl") {
                self.blue_value("TTL", |it| only(it, "ttl"), "{}")
            } else {
                self.body()?.value("ttl").map_or("60".to_owned(), source)
            };
            syntax::set(&mut body, "ttl", &ttl);
            syntax::set(
                &mut body,
                "records",
                &self.blue_value(
                    "records, with commas between them",
                    |it| it.known("records").map(|_| Value::texts(it.texts("records"))),
                    "split(\",\", {})",
                ),
            );
        }
        if first.sets("health_check_id") {
            syntax::set(
                &mut body,
                "health_check_id",
                &self.blue_value("health check ID", |it| only(it, "health_check_id"), "{}"),
            );
        }
        Some(body)
    }

    fn selector(&mut self, argument: &str) -> Option<()> {
        let (blue, green) =
            (literal(&only(self.pairs.first()?.1, argument)?), source(value_at(self.body()?, argument)?));
        let value = match self.position {
            Position::Weighted => format!("{} == 100 ? tomap({green}) : tomap({blue})", self.weight()),
            _ => blue,
        };
        syntax::set(self.body()?, argument, &value);
        Some(())
    }

    /// An expression that gives each instance its twin's value. One that is not known is a variable, put into `form`.
    fn blue_value(&mut self, what: &str, read: impl Fn(&Instance) -> Option<Value>, form: &str) -> String {
        let mut values = Vec::new();
        for (green, blue) in &self.pairs {
            let value = read(blue).as_ref().map(literal).unwrap_or_else(|| {
                let subject = format!("{} {}", blue.address, what.split([',', '\'']).next().unwrap_or_default());
                let name = self.draft.ask(&subject, format!("For {} as it is today: its {what}.", code(&blue.address)));
                form.replace("{}", &self.draft.pass(&name, self.address))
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
        self.draft.pass(WEIGHT, self.address)
    }

    fn body(&mut self) -> Option<&mut Body> {
        self.draft.body(self.address)
    }
}

fn only(instance: &Instance, path: &str) -> Option<Value> {
    instance.known(path)?.pop().cloned()
}

//! Rewrites the switches, so that one variable moves the traffic.

use super::draft::Draft;
use super::syntax::{self, EditError, EditResult};
use crate::config::{Address, Body, Mode};
use crate::eval::Value;
use crate::hcl::write;
use crate::instances::Key;
use crate::migrate::analysis::Analysis;
use crate::migrate::expressions::{source, value_at};
use crate::migrate::inventory::Instance;
use crate::migrate::pairing::Pairing;
use crate::migrate::stack::Stack;
use crate::migrate::text::{code, literal, quoted};
use crate::migrate::traffic::{self, RECORD_TARGET, Switch, SwitchKind, WEIGHT};
use crate::migrate::values::{first_step, overlap};

/// Where a switch sends the traffic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// To blue, exactly as before the migration.
    Blue,
    Weighted,
    Green,
}

/// Rewrites one block.
struct SwitchEditor<'d, 'a> {
    draft: &'d mut Draft<'a>,
    address: &'a str,
    /// Each instance of green, with its counterpart in blue.
    pairs: Vec<(&'a Instance, &'a Instance)>,
    position: Position,
}

/// A value of blue's switch. If it is not known, the user gives it in a variable.
struct BlueValue {
    /// These words become the end of the variable's name.
    name: &'static str,
    description: &'static str,
    /// The variable is one text, with commas between the items.
    is_list: bool,
}

pub fn set<'a>(draft: &mut Draft<'a>, analysis: &Analysis<'a>, position: Position) {
    let (pairing, green) = (&analysis.pairing, analysis.pairing.green);
    for (switch, kind) in analysis.traffic.automatic() {
        let block = green.block(switch.block);
        if position != Position::Green {
            draft.ignore(&block.address, frozen_arguments(pairing, switch));
        }
        let pairs = block.instances.iter().filter_map(|at| Some((&green[*at], pairing.counterpart(*at)?))).collect();
        let mut editor = SwitchEditor { draft, address: &block.address, pairs, position };
        let result = match kind {
            SwitchKind::Record => editor.record(&analysis.options.suffix),
            _ if position == Position::Green => Ok(()),
            SwitchKind::Listener => editor.listener(switch.argument),
            SwitchKind::Selector => editor.selector(switch.argument),
        };
        draft.require(&block.address, result);
    }
    if position == Position::Blue {
        let records = analysis.traffic.of_kind(SwitchKind::Record);
        draft.prune(&records.map(|switch| green.block(switch.block).address.as_str()).collect());
    }
}

/// The only file that differs between the shifts.
pub fn weight_file(weight: u8) -> String {
    write::format(&format!(
        "variable \"{WEIGHT}\" {{\ndescription = \"The percentage of the traffic that goes to green.\"\ntype = number\n\
         default = {weight}\n\nvalidation {{\ncondition = contains(range(101), var.{WEIGHT})\n\
         error_message = \"The weight must be a whole number from 0 to 100.\"\n}}\n}}\n"
    ))
}

/// The address at which green holds blue's object while both sides run. It is the instance's own address, except for a
/// weighted record, which needs a second block for blue's target.
pub fn address_of_blue_object(analysis: &Analysis<'_>, green: usize) -> String {
    let (instance, block) = (&analysis.pairing.green[green], &analysis.pairing.green.block_of(green).address);
    match analysis.traffic.kind_of(instance.block) {
        // Such a record is in no repeated module, so only its own key follows the address of its block.
        Some(Ok(SwitchKind::Record)) => {
            instance.address.replacen(block, &blue_record_address(analysis.green, block), 1)
        }
        _ => instance.address.clone(),
    }
}

fn blue_record_address(green: &Stack, block: &str) -> String {
    let mut address = format!("{block}_blue");
    while green.declaration(&address).is_some() {
        address.push('_');
    }
    address
}

/// The arguments of a switch that green would change, other than those which move the traffic.
fn frozen_arguments<'a>(pairing: &'a Pairing<'_>, switch: &Switch) -> Vec<&'a str> {
    let instances = || pairing.green.block(switch.block).instances.iter().copied();
    let differing = instances().flat_map(|at| &pairing[at].differences).map(|difference| difference.path.as_str());
    // An argument that reads green's own resources changes too, although its expression is the same.
    let own_inputs =
        instances().flat_map(|at| pairing.green[at].inputs()).filter(|input| !pairing.is_shared(input.instance));
    let changing =
        differing.filter(|path| *path != "tags_all").chain(own_inputs.map(|input| first_step(&input.argument)));
    changing.filter(|path| !switch.moving_arguments().iter().any(|moving| overlap(path, moving))).collect()
}

impl<'a> SwitchEditor<'_, 'a> {
    fn listener(&mut self, argument: &str) -> EditResult {
        let paths = traffic::target_paths(argument);
        let wanted = BlueValue::single("target group", "ARN of the target group");
        let blue = self.blue_value(wanted, |listener| paths.iter().find_map(|path| known_value(listener, path)))?;
        let weight = (self.position == Position::Weighted).then(|| self.weight()).transpose()?;
        let mut actions = self.body()?.all_blocks_mut().filter(|block| block.keyword == argument);
        let forwarding = actions.find_map(|action| Some((source(traffic::target_group(action)?), &mut action.body)));
        let (green, action) = forwarding.ok_or(EditError)?;
        syntax::remove(action, &["target_group_arn"]);
        let Some(weight) = weight else {
            syntax::remove(action, &["forward"]);
            return syntax::set(action, "target_group_arn", &blue);
        };
        let forward = syntax::block(action, "forward")?;
        syntax::remove(forward, &["target_group"]);
        syntax::append(forward, &format!("target_group {{\narn = {blue}\nweight = 100 - {weight}\n}}"))?;
        syntax::append(forward, &format!("target_group {{\narn = {green}\nweight = {weight}\n}}"))
    }

    fn record(&mut self, suffix: &str) -> EditResult {
        let blue_set = self.first_of_blue()?.text("set_identifier");
        let green_set = if blue_set.as_deref() == Some(suffix) { format!("{suffix}2") } else { suffix.to_owned() };
        if self.position == Position::Green {
            return make_weighted(self.body()?, &green_set, "100");
        }

        let (address, mut blue) =
            (blue_record_address(self.draft.stack, self.address), self.record_with_blue_target()?);
        let (_, name) = address.rsplit_once('.').ok_or(EditError)?;
        if self.position == Position::Weighted {
            let weight = self.weight()?;
            let blue_set = blue_set.as_deref().unwrap_or(if green_set == "blue" { "old" } else { "blue" });
            make_weighted(&mut blue, blue_set, &format!("100 - {weight}"))?;
            make_weighted(self.body()?, &green_set, &weight)?;
            // The records of one set must have the same TTL, and blue's must not change yet.
            if let Some(ttl) = blue.value("ttl").filter(|_| self.pairs.iter().all(|(green, _)| green.sets("ttl"))) {
                syntax::set(self.body()?, "ttl", &source(ttl))?;
            }
            // Route 53 accepts a weighted record only after the simple record has become weighted.
            syntax::extend(self.body()?, "depends_on", &format!("aws_route53_record.{name}"))?;
        } else if let Some(set) = blue_set {
            make_weighted(&mut blue, &set, "100")?;
        }
        self.draft.declare_beside(self.address, Address::resource(Mode::Managed, "aws_route53_record", name), blue)
    }

    /// A copy of green's record that has blue's target.
    fn record_with_blue_target(&mut self) -> EditResult<Body> {
        let (mut body, first) = (self.body()?.clone(), self.first_of_blue()?);
        syntax::remove(&mut body, &[RECORD_TARGET.as_slice(), &["depends_on", "provisioner"]].concat());
        if first.sets("alias.name") {
            let name = self.blue_attribute("alias.name", BlueValue::single("alias name", "alias name"))?;
            let zone = self.blue_attribute("alias.zone_id", BlueValue::single("alias zone ID", "alias zone ID"))?;
            let checks_health = first.text("alias.evaluate_target_health").is_some_and(|text| text == "true");
            let alias =
                format!("alias {{\nname = {name}\nzone_id = {zone}\nevaluate_target_health = {checks_health}\n}}");
            syntax::append(&mut body, &alias)?;
        } else {
            let ttl = match first.sets("ttl") {
                true => self.blue_attribute("ttl", BlueValue::single("TTL", "TTL"))?,
                // For a record that was made by hand, only the addresses are known.
                false => self.body()?.value("ttl").map_or("60".to_owned(), source),
            };
            syntax::set(&mut body, "ttl", &ttl)?;
            let wanted = BlueValue { name: "records", description: "comma-separated values", is_list: true };
            let read = |record: &Instance| record.known("records").map(|_| Value::texts(record.texts("records")));
            syntax::set(&mut body, "records", &self.blue_value(wanted, read)?)?;
        }
        if first.sets("health_check_id") {
            let id = self.blue_attribute("health_check_id", BlueValue::single("health check ID", "health check ID"))?;
            syntax::set(&mut body, "health_check_id", &id)?;
        }
        Ok(body)
    }

    fn selector(&mut self, argument: &str) -> EditResult {
        let blue = literal(&known_value(self.first_of_blue()?, argument).ok_or(EditError)?);
        let green = source(value_at(self.body()?, argument).ok_or(EditError)?);
        let value = match self.position {
            Position::Weighted => format!("{} == 100 ? tomap({green}) : tomap({blue})", self.weight()?),
            _ => blue,
        };
        syntax::set(self.body()?, argument, &value)
    }

    fn blue_attribute(&mut self, path: &str, wanted: BlueValue) -> EditResult<String> {
        self.blue_value(wanted, |blue| known_value(blue, path))
    }

    /// An expression that gives each instance the value of its counterpart.
    fn blue_value(&mut self, wanted: BlueValue, read: impl Fn(&Instance) -> Option<Value>) -> EditResult<String> {
        let mut items = Vec::new();
        for (green, blue) in &self.pairs {
            let value = match read(blue) {
                Some(value) => literal(&value),
                None => {
                    let description =
                        format!("This must be the {} that {} has today.", wanted.description, code(&blue.address));
                    let name = self.draft.add_variable(&format!("{} {}", blue.address, wanted.name), description);
                    let reference = self.draft.pass_variable(&name, self.address)?;
                    if wanted.is_list { format!("split(\",\", {reference})") } else { reference }
                }
            };
            items.push(match green.keys.last() {
                Some(Key::Name(key)) => format!("{} = {value}", quoted(key)),
                _ => value,
            });
        }
        let (items, (first, _)) = (items.join(", "), self.pairs.first().ok_or(EditError)?);
        Ok(match first.keys.last() {
            Some(Key::Index(_)) => format!("[{items}][count.index]"),
            Some(Key::Name(_)) => format!("{{ {items} }}[each.key]"),
            _ => items,
        })
    }

    fn first_of_blue(&self) -> EditResult<&'a Instance> {
        self.pairs.first().map(|(_, blue)| *blue).ok_or(EditError)
    }

    /// The reference to the weight variable in the switch's module.
    fn weight(&mut self) -> EditResult<String> {
        self.draft.pass_variable(WEIGHT, self.address)
    }

    fn body(&mut self) -> EditResult<&mut Body> {
        self.draft.body(self.address)
    }
}

impl BlueValue {
    fn single(name: &'static str, description: &'static str) -> Self {
        Self { name, description, is_list: false }
    }
}

fn make_weighted(record: &mut Body, set_identifier: &str, weight: &str) -> EditResult {
    syntax::remove(record, &["weighted_routing_policy"]);
    syntax::set(record, "set_identifier", &quoted(set_identifier))?;
    syntax::append(record, &format!("weighted_routing_policy {{\nweight = {weight}\n}}"))
}

fn known_value(instance: &Instance, path: &str) -> Option<Value> {
    instance.known(path)?.pop().cloned()
}

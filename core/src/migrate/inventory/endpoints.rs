//! The inventory of a blue of which only the DNS name or the IP addresses are known. It has green's zones and address
//! records, with the targets that they must have today.

use std::net::IpAddr;

use super::{Block, Instance, Inventory, Object};
use crate::eval::Value;
use crate::migrate::values::nested;
use crate::source::{Code, Diagnostic};

pub fn of_endpoints(endpoints: &[String], green: &Inventory) -> Result<Inventory, Diagnostic> {
    let is_address = |endpoint: &String| endpoint.parse::<IpAddr>().is_ok();
    let is_name = |endpoint: &String| {
        // No top-level domain is a number, so such a name is a mistyped address.
        let is_numeric = endpoint
            .trim_end_matches('.')
            .rsplit('.')
            .next()
            .is_some_and(|last| last.bytes().all(|byte| byte.is_ascii_digit()));
        !is_numeric
            && !endpoint.contains("..")
            && endpoint.contains('.')
            && endpoint.chars().all(|character| character.is_ascii_alphanumeric() || ".-_".contains(character))
    };
    let are_addresses = !endpoints.is_empty() && endpoints.iter().all(is_address);
    if !are_addresses && !matches!(endpoints, [only] if is_name(only)) {
        return Err(Diagnostic::error(
            Code::InvalidBlueAddress,
            None,
            "Blue must be one DNS name, or IP addresses.",
            "Write it as shop.example.com or 203.0.113.7, with no scheme, port or path.",
        ));
    }
    let mut inventory = Inventory::default();
    for block in &green.blocks {
        let instances = block.instances.iter().map(|at| as_served(&green[*at], endpoints, are_addresses));
        if let Some(instances) = instances.collect() {
            inventory.add_block(Block { address: block.address.clone(), ..Block::default() }, instances);
        }
    }
    Ok(inventory)
}

/// The zone or record of green as it must be today. `None` for any other resource.
fn as_served(instance: &Instance, endpoints: &[String], are_addresses: bool) -> Option<Instance> {
    let given =
        |path| Some((path, instance.text(path).map(Value::text).or(instance.sets(path).then_some(Value::Unknown))?));
    let mut values = Vec::from_iter(["name", "type", "zone_id"].into_iter().filter_map(given));
    let record_type = instance.text("type").filter(|_| instance.setting("weights") == Some("record"));
    match (record_type.as_deref(), are_addresses) {
        (Some(family @ ("A" | "AAAA")), true) => {
            let addresses =
                Vec::from_iter(endpoints.iter().filter(|endpoint| endpoint.contains(':') == (family == "AAAA")));
            values.push(("records", Value::texts(Some(addresses).filter(|all| !all.is_empty())?)));
        }
        (Some("A" | "AAAA"), false) => {
            values.extend([("alias.name", Value::text(endpoints.first()?)), ("alias.zone_id", Value::Unknown)])
        }
        (Some("CNAME"), false) => values.push(("records", Value::texts(endpoints))),
        // The name has an address record today, which cannot change into a CNAME gradually.
        (Some("CNAME"), true) => values.extend([("type", Value::text("A")), ("records", Value::texts(endpoints))]),
        _ if &*instance.type_name == "aws_route53_zone" => {}
        _ => return None,
    }
    let (address, type_name) = (instance.address.clone(), instance.type_name.clone());
    let object = Object { address, type_name, values: nested(values), sensitive: Vec::new() };
    Some(Instance::of_object(object, instance.keys.clone()))
}

//! Blue when only its DNS name or addresses are known: green's zones and address records, as they must be today.

use std::net::IpAddr;

use super::template::nested;
use super::{Block, Instance, Inventory, Object};
use crate::eval::Value;
use crate::source::{Code, Diagnostic};

pub fn inventory(places: &[String], green: &Inventory) -> Result<Inventory, Diagnostic> {
    let is_address = |place: &String| place.parse::<IpAddr>().is_ok();
    let is_name = |place: &String| {
        // No top-level domain is a number, so such a name is a mistyped address.
        let is_numeric =
            place.trim_end_matches('.').rsplit('.').next().is_some_and(|it| it.chars().all(|it| it.is_ascii_digit()));
        !is_numeric
            && !place.contains("..")
            && place.contains('.')
            && place.chars().all(|it| it.is_ascii_alphanumeric() || ".-_".contains(it))
    };
    let are_addresses = !places.is_empty() && places.iter().all(is_address);
    if !are_addresses && !matches!(places, [only] if is_name(only)) {
        return Err(Diagnostic::error(
            Code::InvalidBlueAddress,
            None,
            "Blue must be one DNS name, or IP addresses.",
            "Write it as shop.example.com or 203.0.113.7, with no scheme, port or path.",
        ));
    }
    let mut inventory = Inventory::default();
    for block in &green.blocks {
        let instances: Option<Vec<_>> =
            block.instances.iter().map(|at| as_served(&green[*at], places, are_addresses)).collect();
        inventory
            .add_block(Block { address: block.address.clone(), ..Block::default() }, instances.unwrap_or_default());
    }
    Ok(inventory)
}

fn as_served(instance: &Instance, places: &[String], are_addresses: bool) -> Option<Instance> {
    let given =
        |path| Some((path, instance.text(path).map(Value::text).or(instance.sets(path).then_some(Value::Unknown))?));
    let mut values = Vec::from_iter(["name", "type", "zone_id"].into_iter().filter_map(given));
    let record_type = instance.text("type").filter(|_| instance.setting("weights") == Some("record"));
    match (record_type.as_deref().unwrap_or_default(), are_addresses) {
        (family @ ("A" | "AAAA"), true) => {
            let addresses = Vec::from_iter(places.iter().filter(|place| place.contains(':') == (family == "AAAA")));
            values.push(("records", Value::texts(Some(addresses).filter(|all| !all.is_empty())?)));
        }
        ("A" | "AAAA", false) => {
            values.extend([("alias.name", Value::text(places.first()?)), ("alias.zone_id", Value::Unknown)])
        }
        ("CNAME", false) => values.push(("records", Value::texts(places))),
        // The name is an address record today, and cannot become a CNAME by degrees.
        ("CNAME", true) => values.extend([("type", Value::text("A")), ("records", Value::texts(places))]),
        _ if &*instance.type_name == "aws_route53_zone" => {}
        _ => return None,
    }
    let (address, type_name) = (instance.address.clone(), instance.type_name.clone());
    let object = Object { address, type_name, values: nested(values), sensitive: Vec::new() };
    Some(Instance::of_object(object, instance.keys.clone()))
}

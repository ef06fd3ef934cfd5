//! Blue when only its DNS name or addresses are known: green's zones and address records, as they must be today.

use std::net::IpAddr;

use serde_json::{Value as Json, json};

use super::{Instance, Inventory, Resource};
use crate::source::Diagnostic;

pub fn inventory(places: &[String], green: &Inventory) -> Result<Inventory, Diagnostic> {
    let is_address = |place: &String| place.parse::<IpAddr>().is_ok();
    let is_name = |place: &String| {
        place.contains('.') && place.chars().all(|it| it.is_ascii_alphanumeric() || ".-_".contains(it))
    };
    let are_addresses = !places.is_empty() && places.iter().all(is_address);
    if !are_addresses && !matches!(places, [only] if is_name(only)) {
        return Err(Diagnostic::error(
            None,
            "Blue must be one DNS name, or IP addresses.",
            "Leave out any scheme, port or path.",
        ));
    }
    let as_served = |instance: &Instance| {
        let mut served = instance.clone();
        served.attributes.retain(|name, _| matches!(*name, "name" | "type" | "zone_id"));
        let record_type = instance.text("type").unwrap_or_default();
        let of_family = places.iter().filter(|place| place.contains(':') == (record_type == "AAAA"));
        match (record_type.as_str(), are_addresses) {
            ("A" | "AAAA", true) => served.attributes.extend([("records", json!(Vec::from_iter(of_family)))]),
            ("A" | "AAAA", false) => {
                served.attributes.extend([("alias.name", json!(places.first())), ("alias.zone_id", Json::Null)])
            }
            ("CNAME", false) => served.attributes.extend([("records", json!(places))]),
            // The name is an address record today, and cannot become a CNAME by degrees.
            ("CNAME", true) => served.attributes.extend([("type", json!("A"))]),
            _ if instance.type_name == "aws_route53_zone" => {}
            _ => return None,
        }
        Some(served).filter(|it| it.known("records").is_none_or(|records| *records != json!([])))
    };
    let is_in_dns = |it: &&Resource| it.type_name == "aws_route53_zone" || it.setting("weights") == Some("record");
    let resources = green.resources.iter().filter(is_in_dns).filter_map(|resource| {
        let instances = resource.instances.iter().map(as_served).collect::<Option<_>>()?;
        Some(Resource::new(resource.address.clone(), &resource.type_name, instances))
    });
    Ok(Inventory { resources: resources.collect(), ..Inventory::default() })
}

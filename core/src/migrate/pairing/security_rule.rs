//! A rule of an AWS security group, in a form that is the same for all the ways to declare one.

use std::collections::BTreeSet;

use crate::eval::Value;
use crate::migrate::inventory::Instance;
use crate::migrate::values::values_at;

/// The arguments that say where the traffic comes from or goes to.
const PEERS: [&str; 9] = [
    "cidr_blocks",
    "cidr_ipv4",
    "ipv6_cidr_blocks",
    "cidr_ipv6",
    "prefix_list_ids",
    "prefix_list_id",
    "security_groups",
    "source_security_group_id",
    "referenced_security_group_id",
];

/// A field that is `None` is not known, and so may be equal to any value.
pub struct SecurityRule {
    direction: Option<String>,
    protocol: Option<String>,
    from_port: Option<String>,
    to_port: Option<String>,
    /// The digest of each peer.
    peers: Option<BTreeSet<u64>>,
}

pub fn is_security_rule(instance: &Instance) -> bool {
    instance.setting("owner") == Some("security_group_id") && instance.type_name.ends_with("_rule")
}

impl SecurityRule {
    pub fn of_resource(instance: &Instance, digest: impl Fn(&Value) -> Option<u64>) -> Self {
        let direction = ["ingress", "egress"].into_iter().find(|word| instance.type_name.contains(word));
        let direction = direction.map(str::to_owned).or_else(|| instance.text("type"));
        let recorded = instance.object().map(|object| &object.values);
        let recorded = recorded.filter(|values| !values_at(values, "from_port").is_empty());
        let values = recorded.or(instance.arguments.as_ref().map(|arguments| &arguments.values));
        Self::new(direction, values.unwrap_or(&Value::Unknown), digest)
    }

    pub fn new(direction: Option<String>, values: &Value, digest: impl Fn(&Value) -> Option<u64>) -> Self {
        let text = |path| Some(values_at(values, path).first()?.to_text().ok()?.to_lowercase());
        let protocol = text("ip_protocol").or_else(|| text("protocol")).map(|protocol| match protocol.as_str() {
            "all" => "-1".to_owned(),
            "6" => "tcp".to_owned(),
            "17" => "udp".to_owned(),
            _ => protocol,
        });
        // AWS ignores the ports of a rule that is for all protocols.
        let [from_port, to_port] =
            ["from_port", "to_port"].map(|path| text(path).filter(|_| protocol.as_deref() != Some("-1")));
        let peers: Option<BTreeSet<_>> =
            PEERS.into_iter().flat_map(|path| values_at(values, path)).map(digest).collect();
        Self { direction, protocol, from_port, to_port, peers: peers.filter(|peers| !peers.is_empty()) }
    }

    pub fn may_equal(&self, other: &Self) -> bool {
        let agree = |one: &Option<String>, other: &Option<String>| one.is_none() || other.is_none() || one == other;
        agree(&self.direction, &other.direction)
            && agree(&self.protocol, &other.protocol)
            && agree(&self.from_port, &other.from_port)
            && agree(&self.to_port, &other.to_port)
            && self.peers.as_ref().zip(other.peers.as_ref()).is_none_or(|(one, other)| !one.is_disjoint(other))
    }
}

//! Finds what green declares as a new resource, although it exists: under an older type, or inside its owner.

use std::collections::{BTreeMap, BTreeSet};

use super::{Pairing, chosen_for};
use crate::catalog;
use crate::eval::Value;
use crate::migrate::comparison::Comparison;
use crate::migrate::inventory::Instance;
use crate::migrate::values::{is_within, values_at};
use crate::migrate::verdicts::Verdict;

/// The arguments that say where the traffic of a security group rule comes from or goes to, in all of its forms.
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

/// A rule of a security group. `None` is a part that is not known, and so may be equal to any.
struct Rule {
    direction: Option<String>,
    protocol: Option<String>,
    ports: [Option<String>; 2],
    peers: Option<BTreeSet<u64>>,
}

pub fn find(pairing: &mut Pairing<'_>, chosen: &BTreeMap<String, Verdict>) {
    let (blue, green) = (pairing.blue, pairing.green);
    let comparison = Comparison::new(blue, green, &pairing.twins);
    // The rules that green no longer declares, by their group.
    let mut dropped = BTreeMap::<Option<usize>, Vec<usize>>::new();
    for at in blue.indices().filter(|at| is_rule(&blue[*at]) && pairing.of_blue(*at).green.is_none()) {
        dropped.entry(blue.owner(at)).or_default().push(at);
    }
    let mut found = Vec::new();
    for at in
        green.indices().filter(|at| pairing[*at].blue.is_none() && chosen_for(green, *at, chosen) != Some(Verdict::New))
    {
        let (part, owner) = (&green[at], green.owner(at));
        let old_owner = owner.and_then(|owner| pairing[owner].blue);
        if owner.is_some() && old_owner.is_none() {
            continue;
        }
        let rule =
            is_rule(part).then(|| Rule::of_resource(part, |it| comparison.green.digest(&comparison.resolved(it))));
        let digest = |value: &Value| comparison.blue.digest(value);
        let is_same_rule = |other: &&usize| {
            let groups = [&blue[**other], part].map(|it| it.text("security_group_id"));
            (owner.is_some() || groups[0] == groups[1])
                && rule.as_ref().is_some_and(|it| it.may_be(&Rule::of_resource(&blue[**other], digest)))
        };
        let older = dropped.get(&old_owner).into_iter().flatten().find(is_same_rule).copied();
        let inline = old_owner.filter(|owner| {
            part.settings("inline").any(|argument| {
                let mut blocks = blue[*owner].configured(argument).into_iter();
                blocks.any(|block| {
                    rule.as_ref().is_none_or(|it| it.may_be(&Rule::new(Some(argument.to_owned()), block, digest)))
                })
            })
        });
        found.extend(older.or(inline).map(|predecessor| (at, predecessor, owner.filter(|_| older.is_none()))));
    }
    for (at, predecessor, owner) in found {
        pairing.pairs.get_mut(at).into_iter().for_each(|pair| pair.predecessor = Some(predecessor));
        // Providers leave such an argument as it is when the owner no longer sets it.
        if let Some(owner) = owner.and_then(|owner| pairing.pairs.get_mut(owner)) {
            let is_split_out = |path: &str| green[at].settings("inline").any(|argument| is_within(path, argument));
            owner.differences.retain(|it| !is_split_out(&it.path) || !it.new.is_null());
        }
    }
}

fn is_rule(instance: &Instance) -> bool {
    instance.setting("owner") == Some("security_group_id") && instance.type_name.ends_with("_rule")
}

impl Rule {
    fn of_resource(instance: &Instance, digest: impl Fn(&Value) -> Option<u64>) -> Self {
        let named = ["ingress", "egress"].into_iter().find(|word| instance.type_name.contains(word));
        let values = instance.object().map(|it| &it.values).filter(|it| !values_at(it, "from_port").is_empty());
        let values = values.or(instance.arguments.as_ref().map(|it| &it.values));
        Self::new(named.map(str::to_owned).or_else(|| instance.text("type")), values.unwrap_or(&Value::Unknown), digest)
    }

    fn new(direction: Option<String>, values: &Value, digest: impl Fn(&Value) -> Option<u64>) -> Self {
        let text = |path| Some(values_at(values, path).first()?.to_text().ok()?.to_lowercase());
        let protocol = text("ip_protocol").or_else(|| text("protocol")).map(|protocol| match protocol.as_str() {
            "all" => "-1".to_owned(),
            "6" => "tcp".to_owned(),
            "17" => "udp".to_owned(),
            _ => protocol,
        });
        // AWS ignores the ports of a rule for all protocols.
        let ports = ["from_port", "to_port"].map(|path| text(path).filter(|_| protocol.as_deref() != Some("-1")));
        let peers =
            PEERS.into_iter().flat_map(|path| values_at(values, path)).map(digest).collect::<Option<BTreeSet<_>>>();
        Self { direction, protocol, ports, peers: peers.filter(|all| !all.is_empty()) }
    }

    fn may_be(&self, other: &Self) -> bool {
        let parts = |rule: &Self| [[rule.direction.clone(), rule.protocol.clone()], rule.ports.clone()].concat();
        parts(self).into_iter().zip(parts(other)).all(|(one, other)| one.zip(other).is_none_or(|(a, b)| a == b))
            && self.peers.as_ref().zip(other.peers.as_ref()).is_none_or(|(one, other)| !one.is_disjoint(other))
    }
}

/// The ID by which an instance of green imports what runs. `None` if its form or a part of it is not known.
pub fn import_id(pairing: &Pairing<'_>, green: usize) -> Option<String> {
    let (new, twin) = (&pairing.green[green], pairing.twin(green));
    let older = pairing[green].predecessor.map(|at| &pairing.blue[at]);
    if let Some(older) = older.filter(|older| is_rule(older) && new.type_name.starts_with("aws_vpc_")) {
        // The provider records this only for a rule with one peer.
        return older.text("security_group_rule_id");
    }
    let is_alias = twin.is_some_and(|twin| {
        twin.type_name != new.type_name
            && !new.has("was")
            && catalog::family(&twin.type_name) == catalog::family(&new.type_name)
    });
    let form = new.setting("id").or(is_alias.then_some("{id}"))?;
    // What green says of an argument holds where blue tells nothing of it.
    let texts = |path: &str| match twin.filter(|twin| twin.known(path).is_some()) {
        Some(twin) => Some(twin.texts(path)),
        None if twin.is_some_and(|twin| twin.sets(path) && twin.arguments.is_none() && twin.needs.is_empty()) => None,
        None if !new.sets(path) => twin.is_none_or(|twin| !twin.sets(path)).then(Vec::new),
        None => argument_texts(pairing, green, path),
    };
    let mut pieces = form.split('{');
    let mut id = pieces.next().filter(|opening| opening.is_empty())?.to_owned();
    for (paths, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
        let mut words = Vec::new();
        for path in paths.split('|') {
            let word = |word: String| if word == "true" { path.to_owned() } else { word };
            words.extend(texts(path)?.into_iter().filter(|word| word != "false").map(word));
        }
        id += &(Some(words.join("_")).filter(|it| !it.is_empty())? + rest);
    }
    Some(id)
}

/// The value of an argument of green, with its references filled in from what is known of blue.
fn argument_texts(pairing: &Pairing<'_>, green: usize, path: &str) -> Option<Vec<String>> {
    let (new, comparison) = (&pairing.green[green], Comparison::new(pairing.blue, pairing.green, &pairing.twins));
    let texts = new.values(path).into_iter().map(|it| Some(comparison.resolved(it).to_text().ok()?.to_string()));
    // Where a type is imported by its name, that is also its `id`.
    let owner =
        pairing.green.owner(green).filter(|_| new.setting("owner") == Some(path)).and_then(|at| pairing.twin(at));
    let is_id = |owner: &&Instance| {
        owner.setting("name").is_some_and(|name| owner.setting("id") == Some(&format!("{{{name}}}")))
    };
    texts.collect::<Option<_>>().filter(|_| !new.is_secret(path)).or_else(|| Some(vec![owner.filter(is_id)?.name()?]))
}

//! Ranges and addresses, which no suffix can set apart.

use std::collections::BTreeMap;

use super::Risks;
use crate::catalog;
use crate::eval::ranges_overlap;
use crate::migrate::matching::Matching;
use crate::migrate::text::code;

pub fn find(matching: &Matching<'_>, risks: &mut Risks) {
    let (blue, green) = (matching.blue, matching.green);
    let mut families: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    blue.indices().for_each(|at| families.entry(catalog::family(&blue[at].type_name)).or_default().push(at));
    // Inside an owner that green has for itself, nothing of blue's is in the way.
    for at in green.indices().filter(|at| green.owner(*at).is_none_or(|owner| matching.is_shared(owner))) {
        let (resource, home) = (&green[at], green.owner(at).map(|owner| matching.position_of_green(owner)));
        let is_beside = |other: &&usize| {
            home.zip(blue.owner(**other)).is_none_or(|(home, it)| home == matching.position_of_blue(it))
        };
        let neighbours = families.get(&catalog::family(&resource.type_name)).into_iter().flatten().filter(is_beside);
        let neighbours = neighbours.flat_map(|other| &blue[*other].instances);
        let added = resource
            .instances
            .iter()
            .enumerate()
            .filter(|(it, _)| !matching.is_shared(at) || matching.twin(at, *it).is_none());

        let arguments = |key: &'static str| {
            resource.info.into_iter().flat_map(move |it| it.list(key)).map(move |it| (key == "range", it))
        };
        for (is_range, argument) in arguments("range").chain(arguments("fixed")) {
            let meet = |one: &str, other: &String| {
                if is_range { ranges_overlap(one, other) } else { one == other && !one.contains("dhcp") }
            };
            let clash = |own: String| {
                let other = neighbours.clone().find(|other| other.texts(argument).iter().any(|it| meet(&own, it)))?;
                Some(format!("Its {} {} collides with {}", code(argument), code(&own), code(&other.address)))
            };
            let Some(text) = added.clone().flat_map(|(_, instance)| instance.texts(argument)).find_map(clash) else {
                continue;
            };
            if is_range && !resource.has("owner") {
                risks.note(resource, text + ", so the two networks can never be joined.");
            } else {
                risks.note(resource, text + " while both exist. Give green another, or share it.").blocks_build = true;
            }
        }
    }
}

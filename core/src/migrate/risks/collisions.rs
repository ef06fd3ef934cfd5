//! Ranges and addresses, which no suffix can set apart.

use std::collections::BTreeMap;

use super::Risks;
use crate::catalog;
use crate::eval::ranges_overlap;
use crate::migrate::inventory::{Distance, Instance};
use crate::migrate::pairing::Pairing;
use crate::migrate::text::code;

pub fn find(pairing: &Pairing<'_>, risks: &mut Risks) {
    let (blue, green) = (pairing.blue, pairing.green);
    // Blue's values, by the type and the argument. A fixed value is also a part of the key.
    let mut taken = BTreeMap::<_, Vec<(usize, String)>>::new();
    for at in blue.indices() {
        for (is_range, argument) in arguments(&blue[at]) {
            for value in blue[at].texts(argument) {
                let key = (catalog::family(&blue[at].type_name), argument, (!is_range).then(|| value.clone()));
                taken.entry(key).or_default().push((at, value));
            }
        }
    }
    // Inside an owner that green has for itself, nothing of blue's is in the way.
    for at in pairing.own().filter(|at| green.owner(*at).is_none_or(|owner| pairing.is_shared(owner))) {
        let (instance, home) = (&green[at], green.owner(at).and_then(|owner| pairing[owner].blue));
        let is_beside = |other: usize| {
            home.zip(blue.owner(other)).is_none_or(|(home, owner)| home == owner)
                && blue[other].place.distance(&instance.place) != Distance::Apart
        };
        for (is_range, argument) in arguments(instance) {
            let clash = |own: String| {
                let others =
                    taken.get(&(catalog::family(&instance.type_name), argument, (!is_range).then(|| own.clone())))?;
                let meets = |value: &str| if is_range { ranges_overlap(&own, value) } else { !own.contains("dhcp") };
                let (other, _) = others.iter().find(|(other, value)| meets(value) && is_beside(*other))?;
                Some(format!("Its {} {} collides with {}", code(argument), code(&own), code(&blue[*other].address)))
            };
            let Some(text) = instance.texts(argument).into_iter().find_map(clash) else { continue };
            if is_range && !instance.has("owner") {
                risks.note(instance, text + ", so the two networks can never be joined.");
            } else {
                risks.note(instance, text + " while both exist. Give green another, or share it.").blocks_build = true;
            }
        }
    }
}

/// Each with whether it is a range.
fn arguments(instance: &Instance) -> impl Iterator<Item = (bool, &'static str)> {
    instance.settings("range").map(|it| (true, it)).chain(instance.settings("fixed").map(|it| (false, it)))
}

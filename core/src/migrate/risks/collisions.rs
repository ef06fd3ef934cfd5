//! Finds the values that green's own resources cannot have while blue has them. No suffix helps with these.

use std::collections::BTreeMap;

use crate::catalog;
use crate::eval::ranges_overlap;
use crate::migrate::inventory::{Distance, Instance};
use crate::migrate::origin::Origin;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Risk, RiskCode};
use crate::migrate::text::code;

/// An argument whose value must be unique.
#[derive(Clone, Copy)]
struct UniqueArgument {
    path: &'static str,
    /// The value is a CIDR, which collides with every range that overlaps it.
    is_range: bool,
}

pub fn find(pairing: &Pairing<'_>, origin: &Origin) -> Vec<Risk> {
    let (blue, green, mut risks) = (pairing.blue, pairing.green, Vec::new());
    if matches!(origin, Origin::Unmanaged) {
        let text = "Only blue's address is known, so Twinform cannot check whether green uses any of blue's names.";
        risks.push(Risk::general(RiskCode::BlueUnmanaged, text));
    }
    let mut taken = BTreeMap::<_, Vec<(usize, String)>>::new();
    for at in blue.indices() {
        for argument in unique_arguments(&blue[at]) {
            for value in blue[at].texts(argument.path) {
                taken.entry(argument.key(&blue[at], &value)).or_default().push((at, value));
            }
        }
    }
    // Inside an owner that green builds for itself, nothing of blue's can be in the way.
    for at in pairing.own().filter(|at| green.owner(*at).is_none_or(|owner| pairing.is_shared(owner))) {
        let (instance, owner) = (&green[at], green.owner(at).and_then(|owner| pairing[owner].blue()));
        let is_neighbour = |other: usize| {
            owner.zip(blue.owner(other)).is_none_or(|(one, other)| one == other)
                && blue[other].place.distance(&instance.place) != Distance::Apart
        };
        for argument in unique_arguments(instance) {
            risks.extend(instance.texts(argument.path).into_iter().find_map(|value| {
                let mut others = taken.get(&argument.key(instance, &value))?.iter();
                let (other, _) = others.find(|(other, old)| argument.collides(&value, old) && is_neighbour(*other))?;
                Some(collision(instance, argument, &value, &blue[*other]))
            }));
        }
    }
    risks
}

fn collision(green: &Instance, argument: UniqueArgument, value: &str, blue: &Instance) -> Risk {
    let opening =
        format!("Its {} is {}, which collides with blue's {}.", code(argument.path), code(value), code(&blue.address));
    if argument.is_range && !green.has("owner") {
        let text = format!("{opening} The two networks cannot be connected to each other.");
        return Risk::at(&green.address, RiskCode::OverlappingNetworks, text);
    }
    let text =
        format!("{opening} Both cannot exist at once. Use another value in green, or choose the verdict `share`.");
    Risk::at(&green.address, RiskCode::ValueCollision, text).stopping_build()
}

fn unique_arguments(instance: &Instance) -> impl Iterator<Item = UniqueArgument> {
    let ranges = instance.settings("range").map(|path| UniqueArgument { path, is_range: true });
    ranges.chain(instance.settings("fixed").map(|path| UniqueArgument { path, is_range: false }))
}

impl UniqueArgument {
    /// Only values with the same key can collide.
    fn key(self, instance: &Instance, value: &str) -> (String, &'static str, Option<String>) {
        (catalog::family(&instance.type_name), self.path, (!self.is_range).then(|| value.to_owned()))
    }

    /// Whether two values with the same key collide.
    fn collides(self, new: &str, old: &str) -> bool {
        if self.is_range { ranges_overlap(new, old) } else { !new.contains("dhcp") }
    }
}

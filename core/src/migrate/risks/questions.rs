//! The problems that only the user can solve, and that stop both strategies.

use std::collections::BTreeMap;

use crate::migrate::cloudformation;
use crate::migrate::inventory::{Distance, Instance};
use crate::migrate::origin::Origin;
use crate::migrate::pairing::{Ambiguity, Cause, Pairing};
use crate::migrate::plan::{Risk, RiskCode, Verdict};
use crate::migrate::text::{code, listed};
use crate::migrate::values::is_within;

pub fn find(pairing: &Pairing<'_>, blue: &Origin) -> Vec<Risk> {
    let mut risks = match blue {
        Origin::CloudFormation(stack) => cloudformation::listing_risks(&stack.template),
        _ => Vec::new(),
    };
    risks.extend(pairing.ambiguities.iter().map(|ambiguity| of_ambiguity(pairing, ambiguity, blue)));
    risks.extend(of_taken_names(pairing));
    if matches!(blue, Origin::State { .. }) {
        risks.extend(of_unreachable(pairing));
    }
    risks
}

fn of_ambiguity(pairing: &Pairing<'_>, ambiguity: &Ambiguity, blue: &Origin) -> Risk {
    let old = listed(ambiguity.blue.iter().map(|at| &pairing.blue[*at].address));
    let new = listed(ambiguity.green.iter().map(|at| &pairing.green[*at].address));
    let if_same = match blue {
        Origin::CloudFormation(_) => "If they are the same resource, name green's block after the logical ID.",
        _ => "If they are the same resource, add a `moved` block to green.",
    };
    let if_not = "If they are not, give green's resource the verdict `new`.";
    let (risk_code, text) = match ambiguity.cause {
        Cause::Equal => (
            RiskCode::EqualArguments,
            format!(
                "Blue's {old} and green's {new} have equal arguments, so Twinform cannot tell which is which. \
                 {if_same} {if_not}"
            ),
        ),
        Cause::Similar => (
            RiskCode::SimilarResources,
            format!("Green's {new} may be blue's {old}, with a new address and changed arguments. {if_same} {if_not}"),
        ),
        Cause::Swapped => (
            RiskCode::SwappedAddresses,
            format!(
                "Green's {new} has the arguments of a resource that has another address in blue. If it is that \
                 resource, give it an address that blue does not use. If it is the resource that blue has at the same \
                 address, give it the verdict `share` or `duplicate`."
            ),
        ),
        Cause::Place(part) => (
            RiskCode::UncertainPlace,
            format!(
                "The providers of blue's {old} and green's {new} have a different {part}, so Twinform cannot tell \
                 whether they are the same resource. If they are, use the same {part} on both sides. {if_not}",
                part = code(part)
            ),
        ),
        Cause::UnknownType => (
            RiskCode::UnknownStackType,
            format!(
                "Twinform does not know the type of {old} in the stack, so green's {new} may be the same resource. If \
                 they are the same, add an `import` block to green. {if_not}"
            ),
        ),
        Cause::UnknownKeys => (
            RiskCode::UnknownInstances,
            format!(
                "Twinform knows the instances of {old} on only one side, so it cannot match them. Give blue's state, \
                 or the values of the variables that `count` or `for_each` uses."
            ),
        ),
    };
    let address = ambiguity.green.first().map(|at| pairing.green[*at].address.clone());
    Risk { address, ..Risk::general(risk_code, text) }.stopping_all()
}

/// Except for AWS's regional services, a name is unique across all regions. The in-place strategy adds no suffix.
fn of_taken_names(pairing: &Pairing<'_>) -> Vec<Risk> {
    let (blue, green) = (pairing.blue, pairing.green);
    let global_name = |instance: &Instance| {
        let is_global = !instance.type_name.starts_with("aws_") || instance.type_name.ends_with("_bucket");
        Some((instance.type_name.clone(), instance.name().filter(|_| is_global)?))
    };
    let only_in_blue = blue.indices().filter(|at| pairing.of_blue(*at).green().is_none()).map(|at| &blue[at]);
    let taken = BTreeMap::from_iter(only_in_blue.filter_map(|old| Some((global_name(old)?, old))));
    let risk = |new: &Instance| {
        let old = taken.get(&global_name(new)?)?;
        let differs = |part| old.place.get(part).zip(new.place.get(part)).is_some_and(|(one, other)| one != other);
        (differs("region") && !differs("account") && !differs("project")).then(|| {
            let text = format!(
                "Blue's {} has the same name in another region, and that name must be unique across regions. Give \
                 green's resource another name, or blue's region.",
                code(&old.address)
            );
            Risk::at(&new.address, RiskCode::NameTaken, text).stopping_build().stopping_in_place()
        })
    };
    green.indices().filter(|at| pairing[*at].blue().is_none()).filter_map(|at| risk(&green[at])).collect()
}

/// Without blue's configuration, only green's providers can destroy blue's resources.
fn of_unreachable(pairing: &Pairing<'_>) -> Vec<Risk> {
    let providers = pairing.green.providers.iter().filter(|(address, _)| is_within(address, "provider.aws"));
    let places = Vec::from_iter(providers.map(|(_, place)| place));
    let is_unreachable = |old: &&Instance| {
        old.type_name.starts_with("aws_")
            && !places.is_empty()
            && places.iter().all(|place| place.distance(&old.place) == Distance::Apart)
    };
    let text = "It cannot be destroyed, because none of green's providers works in its region and account. Give blue's \
                configuration, or give this resource the verdict `keep`.";
    let retired = pairing.blue.indices().filter(|at| pairing.of_blue(*at).verdict == Verdict::Retire);
    let unreachable = retired.map(|at| &pairing.blue[at]).filter(is_unreachable);
    unreachable
        .map(|old| Risk::at(&old.address, RiskCode::NoProvider, text).stopping_retirement().stopping_in_place())
        .collect()
}

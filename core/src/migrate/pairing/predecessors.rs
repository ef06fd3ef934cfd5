//! Finds the resources that only green declares, but that exist already: under an older type, or inside their owner.

use std::collections::BTreeMap;

use super::Pairing;
use super::matching::{Chosen, chosen_for};
use super::security_rule::{SecurityRule, is_security_rule};
use crate::eval::Value;
use crate::migrate::comparison::Comparison;
use crate::migrate::plan::Verdict;
use crate::migrate::values::is_within;

enum Predecessor {
    /// An instance of blue that is the same security group rule, under another type.
    Rule(usize),
    /// The owner, which has the same setting in one of its arguments in blue.
    Inline { blue_owner: usize, green_owner: usize },
}

/// The security group rules that only blue declares, by their group.
type DroppedRules = BTreeMap<Option<usize>, Vec<usize>>;

pub fn find(pairing: &mut Pairing<'_>, chosen: &Chosen) {
    let (blue, green, mut dropped) = (pairing.blue, pairing.green, DroppedRules::new());
    for at in blue.indices().filter(|at| is_security_rule(&blue[*at]) && pairing.of_blue(*at).green().is_none()) {
        dropped.entry(blue.owner(at)).or_default().push(at);
    }
    let comparison = pairing.comparison();
    let may_exist = |at: &usize| pairing[*at].blue().is_none() && chosen_for(green, *at, chosen) != Some(Verdict::New);
    let found =
        green.indices().filter(may_exist).filter_map(|at| Some((at, of_instance(pairing, &comparison, &dropped, at)?)));
    for (at, predecessor) in Vec::from_iter(found) {
        match predecessor {
            Predecessor::Rule(rule) => pairing[at].predecessor = Some(rule),
            Predecessor::Inline { blue_owner, green_owner } => {
                pairing[at].predecessor = Some(blue_owner);
                // Providers leave such an argument as it is when the owner no longer sets it.
                let is_split_out = |path: &str| green[at].settings("inline").any(|argument| is_within(path, argument));
                let differences = &mut pairing[green_owner].differences;
                differences.retain(|difference| !is_split_out(&difference.path) || !difference.new.is_null());
            }
        }
    }
}

fn of_instance(
    pairing: &Pairing<'_>,
    comparison: &Comparison<'_>,
    dropped: &DroppedRules,
    at: usize,
) -> Option<Predecessor> {
    let (blue, part, green_owner) = (pairing.blue, &pairing.green[at], pairing.green.owner(at));
    let blue_owner = match green_owner {
        // A part of a new owner cannot exist yet.
        Some(owner) => Some(pairing[owner].blue()?),
        None => None,
    };
    let blue_digest = |value: &Value| comparison.blue.digest(value);
    let green_digest = |value: &Value| comparison.green.digest(&comparison.resolved(value));
    let rule = is_security_rule(part).then(|| SecurityRule::of_resource(part, green_digest));

    let is_same_rule = |other: &usize| {
        let is_same_group =
            green_owner.is_some() || blue[*other].text("security_group_id") == part.text("security_group_id");
        is_same_group
            && rule.as_ref().is_some_and(|rule| rule.may_equal(&SecurityRule::of_resource(&blue[*other], blue_digest)))
    };
    if let Some(older) = dropped.get(&blue_owner).into_iter().flatten().copied().find(is_same_rule) {
        return Some(Predecessor::Rule(older));
    }

    let (blue_owner, green_owner) = blue_owner.zip(green_owner)?;
    let has_same_setting = |argument: &str| {
        blue[blue_owner].configured(argument).into_iter().any(|block| {
            rule.as_ref()
                .is_none_or(|rule| rule.may_equal(&SecurityRule::new(Some(argument.to_owned()), block, blue_digest)))
        })
    };
    part.settings("inline").any(has_same_setting).then_some(Predecessor::Inline { blue_owner, green_owner })
}

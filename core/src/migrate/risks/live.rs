//! Finds where building green could change something live. The build stops unless it can be shown that nothing does.

use crate::catalog::Role;
use crate::migrate::analysis::Analysis;
use crate::migrate::exposure::{changes_shared, live_pool, live_volume};
use crate::migrate::inventory::Instance;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Risk, RiskCode, Verdict};
use crate::migrate::schedule::{Conflict, Schedule};
use crate::migrate::text::{code, listed};
use crate::migrate::traffic::{POD_LABELS, Traffic, labels, may_select, rewritable_labels};
use crate::migrate::values::walk;

pub fn find(analysis: &Analysis<'_>) -> Vec<Risk> {
    let (Analysis { pairing, traffic, schedule, .. }, mut risks) = (analysis, Vec::new());
    let green = pairing.green;
    let is_service = |instance: &&Instance| instance.setting("weights") == Some("selector");
    let blue_services = Vec::from_iter(pairing.blue.instances.iter().filter(is_service));
    for at in pairing.own() {
        let blocking = of_unknown_effects(analysis, at).into_iter().chain(of_shared_resources(pairing, schedule, at));
        risks.extend(blocking.chain(of_pods(analysis, at, &blue_services)).map(Risk::stopping_build));
        risks.extend(of_creation_time(pairing, schedule, at));
    }
    risks.extend(green.instances.iter().filter_map(|instance| of_stale_selector(instance, traffic)));
    for Conflict { delayed, dependent } in &schedule.conflicts {
        let text = format!(
            "Creating it may change something that blue uses. But it cannot wait, because {} cannot be applied without \
             it. Add it to blue first.",
            code(&green[*dependent].address)
        );
        risks.push(Risk::at(&green[*delayed].address, RiskCode::NeededTooEarly, text).stopping_build());
    }
    risks
}

/// Only the user knows what an unknown type or a provisioner does, and says so by choosing a verdict.
fn of_unknown_effects(Analysis { pairing, schedule, green, .. }: &Analysis<'_>, at: usize) -> Vec<Risk> {
    let (instance, pair, mut risks) = (&pairing.green[at], &pairing[at], Vec::new());
    if pair.is_chosen {
        return risks;
    }
    if instance.info.is_none() {
        let text = "Twinform does not know this type, so it cannot tell what creating the resource changes. If it \
                    changes nothing that blue uses, give it the verdict `new`.";
        risks.push(Risk::at(&instance.address, RiskCode::UnknownType, text));
    }
    let has_provisioner = green.has_provisioner(&pairing.green.block_of(at).address);
    if has_provisioner && instance.role() != Some(Role::Compute) && schedule.is_built_first(instance) {
        let text = format!(
            "Its provisioners would run while green is built. If they change nothing that blue uses, give it the \
             verdict `{}`.",
            pair.verdict.name()
        );
        risks.push(Risk::at(&instance.address, RiskCode::ProvisionerNeedsVerdict, text));
    }
    risks
}

/// The ways in which one of green's own instances would use or change a resource that blue uses.
fn of_shared_resources(pairing: &Pairing<'_>, schedule: &Schedule, at: usize) -> Vec<Risk> {
    let (instance, pair, mut risks) = (&pairing.green[at], &pairing[at], Vec::new());
    let mut add = |code, text: String| risks.push(Risk::at(&instance.address, code, text));
    if pair.blue().is_some() && changes_shared(pairing, at) {
        let text = "It is a setting of a resource that blue and green both use, so green cannot have a second one. \
                    Give it the verdict `share`.";
        add(RiskCode::SharedSetting, text.to_owned());
    }
    let is_exclusive = |argument: &str| instance.settings("exclusive").any(|name| argument.ends_with(name));
    for input in instance.inputs().filter(|input| pairing.is_shared(input.instance) && is_exclusive(&input.argument)) {
        let other = code(&pairing.green[input.instance].address);
        let text =
            format!("It uses {other}, which blue and green cannot both use. Give {other} the verdict `duplicate` too.");
        add(RiskCode::ExclusiveResource, text);
    }
    if let Some(argument) = live_pool(pairing, at).filter(|_| schedule.is_built_first(instance)) {
        let text = format!(
            "Its {} names a resource that is in use today, so it would get live traffic or work as soon as it exists. \
             Give green a separate resource for that argument.",
            code(&argument)
        );
        add(RiskCode::JoinsLivePool, text);
    }
    if let Some(argument) = live_volume(pairing, at).filter(|_| !pair.is_chosen || pair.verdict != Verdict::New) {
        let text = format!(
            "Its {} names a volume that blue may write to, so blue and green could both write to it at once. Give that \
             volume the verdict `copy`, or migrate in place.",
            code(&argument)
        );
        add(RiskCode::SecondWriter, text);
    }
    risks
}

/// Tells the user about an instance that is created late, or that is added to a resource of blue at once.
fn of_creation_time(pairing: &Pairing<'_>, schedule: &Schedule, at: usize) -> Option<Risk> {
    let (green, instance) = (pairing.green, &pairing.green[at]);
    if schedule.at_shift.contains(&instance.block) {
        let text = "It would take live traffic or work as soon as it exists, so blue-green creates it only in the \
                    shift to 100%. If blue has one too, both work until blue is retired.";
        return Some(Risk::at(&instance.address, RiskCode::CreatedAtShift, text));
    }
    if schedule.at_retirement.contains(&instance.block) {
        let text = "It may change something that blue uses, so blue-green creates it only when blue is retired. If \
                    green needs it sooner, add it to blue first.";
        return Some(Risk::at(&instance.address, RiskCode::CreatedAtRetirement, text));
    }
    let owner = green.owner(at).filter(|owner| pairing.is_shared(*owner) && green.is_part_of(at, *owner))?;
    let text = format!("Building green adds it to {}, which blue also uses.", code(&green[owner].address));
    Some(Risk::at(&instance.address, RiskCode::AddedToShared, text))
}

/// Finds a policy, a budget or a manifest that selects a label which changes on green's pods. The migration rewrites
/// only the selectors of Services and workloads.
fn of_stale_selector(instance: &Instance, traffic: &Traffic) -> Option<Risk> {
    if traffic.labels.is_empty() || instance.has("pods") || instance.setting("weights") == Some("selector") {
        return None;
    }
    let mut argument = None;
    walk(&instance.arguments.as_ref()?.values, &mut String::new(), &mut |path, value| {
        // A value that is not text is compared as an empty label.
        let text = value.to_text().unwrap_or_default();
        let is_selected = |(key, old): &(String, String)| {
            **old == *text && (path.ends_with(&format!(".{key}")) || path.ends_with(".values"))
        };
        if path.to_lowercase().contains("selector") && traffic.labels.iter().any(is_selected) {
            argument = Some(code(path));
        }
    });
    let text = format!(
        "Its {} selects a label that blue-green must change on green's pods, so it would not apply to them. Select \
         another label, or migrate in place.",
        argument?
    );
    Some(Risk::at(&instance.address, RiskCode::StaleSelector, text).stopping_build())
}

/// Finds a workload whose pods a live Service may select.
fn of_pods(
    Analysis { pairing, traffic, options, .. }: &Analysis<'_>,
    at: usize,
    blue_services: &[&Instance],
) -> Option<Risk> {
    let workload = Some(&pairing.green[at]).filter(|it| it.has("pods") && it.role() == Some(Role::Compute))?;
    let is_rewritten = rewritable_labels(pairing, at).is_some();
    let relabel = |label: (String, String)| match is_rewritten && traffic.labels.contains(&label) {
        true => (label.0, format!("{}-{}", label.1, options.suffix)),
        false => label,
    };
    let pods = labels(workload, POD_LABELS).map(|written| written.into_iter().map(relabel).collect());
    let selecting = Vec::from_iter(blue_services.iter().filter(|service| may_select(service, pods.as_ref())));
    if !selecting.is_empty() {
        let text = format!(
            "Blue's {} may send traffic to green's pods as soon as they run. Give green's pods other labels.",
            listed(selecting.iter().map(|service| &service.address))
        );
        return Some(Risk::at(&workload.address, RiskCode::PodsSelected, text));
    }
    let has_blues_labels = labels(pairing.counterpart(at)?, POD_LABELS).is_none_or(|old| Some(old) == pods);
    let text = "Green's pods have the same labels as blue's, so a Service outside this configuration may send them \
                traffic. If there is no such Service, give this resource the verdict `duplicate`.";
    (has_blues_labels && !pairing[at].is_chosen).then(|| Risk::at(&workload.address, RiskCode::SamePodLabels, text))
}

//! Where building green would change something live. The build stops unless it can be shown that nothing does.

use super::Risks;
use crate::catalog::Role;
use crate::migrate::Analysis;
use crate::migrate::exposure::{changes_shared, live_pool, live_volume};
use crate::migrate::inventory::Instance;
use crate::migrate::text::{code, listed};
use crate::migrate::traffic::{POD_LABELS, block_labels, labels, may_select};
use crate::migrate::values::walk;
use crate::migrate::verdicts::Verdict;

pub fn find(analysis: &Analysis<'_>, risks: &mut Risks) {
    let Analysis { pairing, schedule, .. } = analysis;
    let green = pairing.green;
    let services = Vec::from_iter(pairing.blue.instances.iter().filter(|it| it.setting("weights") == Some("selector")));
    for at in pairing.own() {
        let it = &green[at];
        for text in obstacles(analysis, at, &services) {
            risks.note(it, text).blocks_build = true;
        }
        let text = "It would take live traffic or work as soon as it exists, so it is created with the last shift. Blue's goes on until blue is retired.";
        risks.note_if(schedule.at_shift.contains(&it.block), it, text);
        let text = "It may change something that blue uses, so it is created only when blue is retired. If green needs it sooner, add it to blue first.";
        risks.note_if(schedule.at_retirement.contains(&it.block), it, text);
        if let Some(owner) = green.owner(at).filter(|it| pairing.is_shared(*it) && green.is_part_of(at, *it)) {
            let text =
                format!("It is added to {}, which blue uses, as soon as green is built.", code(&green[owner].address));
            risks.note_if(schedule.is_built_first(it), it, &text);
        }
    }
    for at in green.indices().filter(|_| !analysis.traffic.labels.is_empty()) {
        if let Some(argument) = stale_selector(analysis, at) {
            let text = format!(
                "Its {} selects a label that green's pods would no longer have. Migrate in place, or select another label.",
                code(&argument)
            );
            risks.note(&green[at], text).blocks_build = true;
        }
    }
    for (waiting, needed) in &schedule.conflicts {
        let text = format!(
            "Creating it may change something live, and {} cannot be applied without it. Add it to blue first.",
            code(&green[*needed].address)
        );
        risks.note(&green[*waiting], text).blocks_build = true;
    }
}

/// `services` are blue's.
fn obstacles(analysis: &Analysis<'_>, at: usize, services: &[&Instance]) -> Vec<String> {
    let Analysis { pairing, schedule, .. } = analysis;
    let (it, pair, mut found) = (&pairing.green[at], &pairing[at], Vec::new());
    if it.info.is_none() && !pair.is_chosen {
        found.push(
            "Twinform does not know what creating it changes. If that is nothing live, give it the verdict `new`."
                .to_owned(),
        );
    }
    let block = analysis.green.declaration(&pairing.green.block_of(at).address);
    let has_provisioner = block.is_some_and(|block| block.body.sets("provisioner"));
    if has_provisioner && it.role() != Some(Role::Compute) && !pair.is_chosen && schedule.is_built_first(it) {
        found.push(format!(
            "Its provisioners would run as green is built. If they change nothing live, give it the verdict `{}`.",
            pair.verdict.name()
        ));
    }
    if pair.blue.is_some() && changes_shared(pairing, at) {
        found.push("It is a setting of something that exists once, so green cannot have its own. Share it.".to_owned());
    }
    let is_exclusive = |argument: &str| it.settings("exclusive").any(|name| argument.ends_with(name));
    for need in it.inputs().filter(|need| pairing.is_shared(need.instance) && is_exclusive(&need.argument)) {
        let taken = code(&pairing.green[need.instance].address);
        found.push(format!("It takes {taken}, which only one side can have. Duplicate that too."));
    }
    if let Some(argument) = live_pool(pairing, at).filter(|_| schedule.is_built_first(it)) {
        found.push(format!(
            "Its {} names something that serves today, so it would get live traffic or work at once. Give green one of its own.",
            code(&argument)
        ));
    }
    if let Some(argument) = live_volume(pairing, at).filter(|_| !pair.is_chosen || pair.verdict != Verdict::New) {
        found.push(format!(
            "Its {} names a volume that blue may write to, so there would be two writers. Give that volume the verdict `copy`, or migrate in place.",
            code(&argument)
        ));
    }
    if it.has("pods") && it.role() == Some(Role::Compute) {
        found.extend(selected_pods(analysis, at, services));
    }
    found
}

/// The argument of a policy, a budget or a manifest that selects a label which green's pods get another value for.
/// Only the selectors of Services and of workloads are rewritten.
fn stale_selector(Analysis { pairing, traffic, .. }: &Analysis<'_>, at: usize) -> Option<String> {
    let (it, mut found) = (&pairing.green[at], None);
    let arguments = it.arguments.as_ref().filter(|_| !it.has("pods") && it.setting("weights") != Some("selector"))?;
    walk(&arguments.values, &mut String::new(), &mut |path, value| {
        let text = value.to_text().unwrap_or_default();
        let is_named = |(key, old): &(String, String)| {
            **old == *text && (path.ends_with(&format!(".{key}")) || path.ends_with(".values"))
        };
        if path.to_lowercase().contains("selector") && traffic.labels.iter().any(is_named) {
            found = Some(path.to_owned());
        }
    });
    found
}

fn selected_pods(
    Analysis { pairing, traffic, options, .. }: &Analysis<'_>,
    at: usize,
    services: &[&Instance],
) -> Option<String> {
    let (written, is_rewritten) = (labels(&pairing.green[at], POD_LABELS), block_labels(pairing, at).is_some());
    let relabel = |label: (String, String)| match is_rewritten && traffic.labels.contains(&label) {
        true => (label.0, format!("{}-{}", label.1, options.suffix)),
        false => label,
    };
    let pods = written.map(|all| all.into_iter().map(relabel).collect());
    let selecting = Vec::from_iter(services.iter().filter(|it| may_select(it, pods.as_ref())).map(|it| &it.address));
    if !selecting.is_empty() {
        return Some(format!(
            "Blue's {} may select its pods as soon as they run. Give them other labels.",
            listed(selecting)
        ));
    }
    let has_blues_labels =
        pairing.twin(at).is_some_and(|twin| labels(twin, POD_LABELS).is_none_or(|it| Some(it) == pods));
    (has_blues_labels && !pairing[at].is_chosen).then(|| {
        "Its pods have the labels of blue's, which a Service outside the configuration may select. If none does, give it the verdict `duplicate`.".to_owned()
    })
}

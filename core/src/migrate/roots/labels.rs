//! Gives green's pods labels that blue's selectors do not match, and makes green's selectors match them.

use super::draft::Draft;
use super::syntax::{self, EditResult};
use crate::config::{Expr, ExprKind};
use crate::eval::{MappingKind, Value};
use crate::migrate::expressions::{source, value_at};
use crate::migrate::pairing::Pairing;
use crate::migrate::text::{literal, quoted};
use crate::migrate::traffic::{self, Labels, POD_LABELS, SELECTOR, Traffic};

pub fn relabel(draft: &mut Draft<'_>, pairing: &Pairing<'_>, traffic: &Traffic, suffix: &str) {
    if traffic.labels.is_empty() {
        return;
    }
    let green = pairing.green;
    let mut edit = |at: usize, path: &str, labels: &Labels| {
        let changed = labels.clone().into_iter().filter(|label| traffic.labels.contains(label));
        let new = Labels::from_iter(changed.map(|(key, value)| (key, format!("{value}-{suffix}"))));
        if !new.is_empty() {
            draft.edit(&green.block_of(at).address, |body| {
                match value_at(body, path).map(|written| merged(written, &new)) {
                    Some(merged) => syntax::set(body, path, &merged?),
                    // A workload need not have `match_labels`.
                    None => Ok(()),
                }
            });
        }
    };
    let first_instances = || green.blocks.iter().filter_map(|block| block.instances.first().copied());
    let workloads =
        Vec::from_iter(first_instances().filter_map(|at| Some((at, traffic::rewritable_labels(pairing, at)?))));
    for (at, labels) in &workloads {
        edit(*at, POD_LABELS, labels);
        edit(*at, "spec.selector.match_labels", labels);
    }
    for at in first_instances().filter(|at| green[*at].setting("weights") == Some("selector")) {
        if let Some(selector) = traffic::labels(&green[at], SELECTOR)
            && workloads.iter().any(|(_, pods)| traffic::selects(&selector, pods))
        {
            edit(at, SELECTOR, &selector);
        }
    }
}

/// An expression for the written labels, with new values for some.
fn merged(written: &Expr, new: &Labels) -> EditResult<String> {
    let mut edited = written.clone();
    match &mut edited.kind {
        ExprKind::Object(entries) if new.keys().all(|key| written.entry(key).is_some()) => {
            for entry in entries {
                if let Some(value) = entry.key.as_text().and_then(|key| new.get(key)) {
                    entry.value = syntax::expression(&quoted(value))?;
                }
            }
            Ok(source(&edited))
        }
        _ => {
            let entries = new.iter().map(|(key, value)| (key.as_str().into(), Value::text(value)));
            Ok(format!("merge({}, {})", source(written), literal(&Value::mapping(MappingKind::Object, entries))))
        }
    }
}

//! How the attached plan compares with one run.

use twinform_core::api::path;
use twinform_core::api::plan::{Phase, Step, Verification};
use yew::prelude::*;

use super::props::Props;
use super::sentences::sentence;
use super::timeline::is_phase;
use crate::page::changes::Change;
use crate::page::message::Message;
use crate::page::results::MigrationResult;
use crate::page::views::fields::picker;
use crate::page::views::icon::Icon;
use crate::page::views::list::list;
use crate::protocol::Slot;

pub fn view(props: &Props, phases: &[Phase], shown: Option<&Phase>) -> Html {
    let Props { result: MigrationResult { report, is_current, .. }, choices, on_message, .. } = props;
    let Some(file) = props.attached.iter().find(|file| Slot::of(file) == Some(Slot::Plan)) else {
        return Html::default();
    };
    let (timeline, name) = (&choices.timeline, path::file_name(file));
    let is_where_dropped = timeline.phase == timeline.checked_phase;
    let outcome = match &report.check {
        _ if !is_current => Err("Checking it…"),
        Some(Ok(checks)) => choose_run(props, phases, checks),
        Some(Err(reason)) => Err(reason.as_str()),
        None => Err("There is no migration to check it against."),
    };
    let is_of_shown = |run: &str| shown.is_some_and(|phase| has_run(phase, run));
    if !is_where_dropped && !outcome.is_ok_and(|(run, _)| is_of_shown(run)) {
        return Html::default();
    }
    let removed = file.clone();
    let remove = on_message.reform(move |_| Message::Change(Change::Delete(vec![removed.clone()])));
    let (class, content) = match outcome {
        Err(reason) => ("unchecked", html! { <p><strong>{format!("{name} is not checked. ")}</strong>{reason}</p> }),
        Ok((run, found)) => {
            let all = phases.iter().flat_map(|phase| runs(&phase.steps).chain(runs(&phase.rollback)));
            let mut names = Vec::new();
            for name in all {
                if names.iter().all(|(other, _)| other != name) {
                    names.push((name.clone(), name.clone()));
                }
            }
            let on_run = props.choice_setter(|choices, run| {
                (choices.timeline.checked_run, choices.timeline.checked_phase) =
                    (Some(run), choices.timeline.phase.clone())
            });
            let other_phase = phases.iter().find(|phase| has_run(phase, run)).filter(|_| !is_of_shown(run));
            let content = html! {
                <>
                    if let Some(phase) = other_phase {
                        <p><strong>{format!("This check is for the phase {}, and not for the one below.", phase.title)}</strong></p>
                    }
                    <p><strong>{format!("{name}: {}", found.verdict())}</strong></p>
                    {picker(["Run", "The run that this plan is checked against. Its verify command has the same name"], names, run, &on_run)}
                    {list(&found.surprises, |surprise| sentence(surprise))}
                </>
            };
            let good = if other_phase.is_some() { "unchecked" } else { "passed" };
            (if found.surprises.is_empty() { good } else { "failed" }, content)
        }
    };
    html! { <div class={classes!("verification", class)} role="status">{content}{Icon::Close.button(format!("Remove {name}"), remove)}</div> }
}

/// The run that the user has selected, or else the best match in the phase that the plan was dropped on. A plan
/// that matches a run of another phase must not be applied in this one.
fn choose_run<'a>(
    props: &Props,
    phases: &[Phase],
    checks: &'a [(String, Verification)],
) -> Result<&'a (String, Verification), &'static str> {
    let timeline = &props.choices.timeline;
    let check_of = |run: &String| checks.iter().find(|(own, _)| own == run);
    let dropped_on = phases.iter().find(|phase| is_phase(timeline.checked_phase.as_deref(), phase));
    if dropped_on.is_none() && timeline.checked_phase.is_some() {
        return Err("The phase that it was dropped on is gone. Open the right phase, and drop the plan again.");
    }
    let dropped_on = dropped_on.filter(|phase| runs(&phase.steps).next().is_some());
    let candidates = dropped_on.map_or(phases, std::slice::from_ref).iter().flat_map(|phase| runs(&phase.steps));
    let best = candidates.filter_map(check_of).min_by_key(|(_, found)| found.surprises.len());
    timeline.checked_run.as_ref().and_then(check_of).or(best).ok_or("This migration has no run.")
}

fn has_run(phase: &Phase, run: &str) -> bool {
    runs(&phase.steps).chain(runs(&phase.rollback)).any(|name| name == run)
}

fn runs(steps: &[Step]) -> impl Iterator<Item = &String> {
    steps.iter().filter_map(|step| step.run.as_ref())
}

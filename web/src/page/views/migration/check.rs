//! How the attached plan compares with one run.

use twinform_core::api::path;
use twinform_core::api::plan::{Phase, Step, Verification};
use yew::prelude::*;

use super::{Props, is_phase, sentence};
use crate::page::Message;
use crate::page::editing::Change;
use crate::page::results::MigrationResult;
use crate::page::views::fields::picker;
use crate::page::views::icon::Icon;
use crate::page::views::list::list;
use crate::protocol::Slot;

pub fn view(props: &Props, phases: &[Phase], shown: Option<&Phase>) -> Html {
    let Props { result: MigrationResult { proposed, is_current, .. }, choices, on_message, .. } = props;
    let Some(file) = props.attached.iter().find(|file| Slot::of(file) == Some(Slot::Plan)) else {
        return Html::default();
    };
    let (timeline, name) = (&choices.timeline, path::file_name(file));
    let is_where_dropped = timeline.phase == timeline.checked_phase;
    let outcome = match &proposed.check {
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
            for it in all {
                names.extend((!names.iter().any(|(own, _)| own == it)).then(|| (it.clone(), it.clone())));
            }
            let on_run = props.chooser(|it, run| {
                (it.timeline.checked_run, it.timeline.checked_phase) = (Some(run), it.timeline.phase.clone())
            });
            let other_phase = phases.iter().find(|phase| has_run(phase, run)).filter(|_| !is_of_shown(run));
            let content = html! {
                <>
                    if let Some(phase) = other_phase {
                        <p><strong>{format!("This check is for the phase {}, and not for the one below.", phase.title)}</strong></p>
                    }
                    <p><strong>{format!("{name}: {}", found.verdict())}</strong></p>
                    {picker(["Run", "The step that this plan was made in, as its verify command names it"], names, run, &on_run)}
                    {list(&found.surprises, |it| sentence(it))}
                </>
            };
            let good = if other_phase.is_some() { "unchecked" } else { "passed" };
            (if found.surprises.is_empty() { good } else { "failed" }, content)
        }
    };
    html! { <div class={classes!("verification", class)} role="status">{content}{Icon::Close.button(format!("Remove {name}"), remove)}</div> }
}

/// The run that the user has named. Otherwise, the one that fits best in the phase that the plan was dropped on: a plan
/// that would pass for a run of another phase is no reason to apply it in this one.
fn choose_run<'a>(
    props: &Props,
    phases: &[Phase],
    checks: &'a [(String, Verification)],
) -> Result<&'a (String, Verification), &'static str> {
    let timeline = &props.choices.timeline;
    let check_of = |run: &String| checks.iter().find(|(own, _)| own == run);
    let dropped_on = phases.iter().find(|it| is_phase(timeline.checked_phase.as_deref(), it));
    if dropped_on.is_none() && timeline.checked_phase.is_some() {
        return Err("The phase that it was dropped on is gone. Open its phase, and drop it again.");
    }
    let dropped_on = dropped_on.filter(|it| runs(&it.steps).next().is_some());
    let candidates = dropped_on.map_or(phases, std::slice::from_ref).iter().flat_map(|phase| runs(&phase.steps));
    let best = candidates.filter_map(check_of).min_by_key(|(_, found)| found.surprises.len());
    timeline.checked_run.as_ref().and_then(check_of).or(best).ok_or("This migration has no run.")
}

fn has_run(phase: &Phase, run: &str) -> bool {
    runs(&phase.steps).chain(runs(&phase.rollback)).any(|it| it == run)
}

fn runs(steps: &[Step]) -> impl Iterator<Item = &String> {
    steps.iter().filter_map(|step| step.run.as_ref())
}

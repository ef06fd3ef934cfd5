//! The row of buttons that selects a phase.

use twinform_core::api::plan::Phase;
use yew::prelude::*;

/// Compares IDs without their numbers, which change when a phase is inserted.
pub fn is_phase(id: Option<&str>, phase: &Phase) -> bool {
    let name = |id: &str| id.trim_start_matches(|character: char| character.is_ascii_digit()).to_owned();
    id.map(name) == Some(name(&phase.id))
}

pub fn view(phases: &[Phase], shown: usize, on_phase: &Callback<String>, node: &NodeRef) -> Html {
    let first_costly_rollback = phases.iter().position(|phase| !phase.is_rollback_free);
    let button = |(at, phase): (usize, &Phase)| {
        let classes =
            classes!((!phase.is_runnable).then_some("open"), (Some(at) == first_costly_rollback).then_some("turn"));
        let state = if phase.is_runnable {
            "This phase is ready to run."
        } else {
            "This phase needs something from you first."
        };
        let title =
            format!("{state}{}", if phase.is_rollback_free { "" } else { " A rollback may lose data from here on." });
        let id = phase.id.clone();
        html! {
            <li class={classes}>
                <button aria-current={(at == shown).then_some("step")} {title} onclick={on_phase.reform(move |_| id.clone())}>
                    {&phase.title}
                </button>
            </li>
        }
    };
    html! { <ol ref={node} class="timeline" aria-label="Phases">{for phases.iter().enumerate().map(button)}</ol> }
}

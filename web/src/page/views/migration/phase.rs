//! One phase: what it needs, its commands, its checks and its rollback.

use std::rc::Rc;

use twinform_core::api::plan::{Expected, Phase, Step};
use yew::prelude::*;

use super::props::Props;
use super::sentences::{sentence, sentences};
use crate::page::message::Message;
use crate::page::views::copy_button::CopyButton;
use crate::page::views::list::list;
use crate::page::views::open_button::OpenButton;

const FIRST_STEPS: [&str; 3] = [
    "Read the panels What changes and Verdicts. A verdict says what happens to a resource, and you can change it.",
    "Press Download, unpack the zip, and install the `twinform` command. It checks each plan before the plan is applied.",
    "Go through the phases in order. This page runs nothing, and changes nothing that is live.",
];

pub fn view(props: &Props, phase: &Phase, is_first: bool, next: Option<&Phase>, on_phase: &Callback<String>) -> Html {
    let steps = |steps: &[Step]| steps.iter().map(step).collect::<Html>();
    html! {
        <>
            if is_first {
                {sentences("Before you start", FIRST_STEPS.into_iter().map(str::to_owned))}
            }
            <h3 class="phase-title">{&phase.title}</h3>
            <p>{sentence(&phase.summary)}</p>
            if !phase.is_rollback_free {
                <p class="update">{"A rollback of this phase may lose data, or may need resources to be built again."}</p>
            }
            {sentences("Before you can run this phase", phase.obstacles())}
            if phase.steps.iter().any(|step| step.command.is_some()) {
                <p class="note">{sentence("Run the commands in the folder of the download, with `twinform` on the path.")}</p>
            }
            {steps(&phase.steps)}
            if phase.steps.iter().any(|step| step.run.is_some()) {
                <p class="drop-target">
                    <span>{sentence("To check a real plan here, drop the output of its `show -json`.")}</span>
                    <OpenButton
                        label="Open plan…"
                        title="Open the output of show -json for a plan"
                        on_pick={props.on_message.reform(|picked| Message::Pick(picked, false))}
                    />
                </p>
            }
            {sentences("Check", phase.checks.iter().cloned())}
            if !phase.rollback.is_empty() {
                <details><summary>{"Rollback"}</summary>{steps(&phase.rollback)}</details>
            }
            if let Some(next) = next.map(|next| next.id.clone()) {
                <p><button class="button" onclick={on_phase.reform(move |_| next.clone())}>{"Next phase"}</button></p>
            }
        </>
    }
}

fn step(step: &Step) -> Html {
    let Some(command) = &step.command else {
        return html! { <p><strong>{"By hand: "}</strong>{sentence(&step.text)}</p> };
    };
    let row = |expected: &Expected| html! { <><span class={expected.operation.name()}>{expected.words()}</span>{" "}<code>{&expected.address}</code>{attributes(expected)}</> };
    html! {
        <section class="step">
            <div class="heading"><p>{sentence(&step.text)}</p><CopyButton subject="the commands" text={Some(Rc::from(command.as_str()))} /></div>
            <pre>{command}</pre>
            if !step.expected.is_empty() {
                <details><summary>{format!("Expected: {}", step.tally())}</summary>{list(&step.expected, row)}</details>
            }
        </section>
    }
}

fn attributes(expected: &Expected) -> Html {
    let names = expected.attributes.as_deref().unwrap_or_default();
    html! { if !names.is_empty() { {": "}<code>{names.join(", ")}</code> } }
}

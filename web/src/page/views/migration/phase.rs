//! One phase: what it needs, its commands, its checks and its rollback.

use std::rc::Rc;

use twinform_core::migrate::{Expected, Phase, Step};
use yew::prelude::*;

use super::{Props, sentence, sentences};
use crate::page::views::copy_button::CopyButton;
use crate::page::views::list::list;
use crate::page::views::open_button::OpenButton;
use crate::protocol::Planned;

pub fn view(props: &Props, planned: &Planned, phase: &Phase) -> Html {
    let steps = |steps: &[Step]| steps.iter().map(|it| step(planned, it)).collect::<Html>();
    html! {
        <>
            <p><strong>{&phase.title}{". "}</strong>{sentence(&phase.summary)}</p>
            if !phase.is_rollback_free {
                <p class="update">{"Rollback is no longer free."}</p>
            }
            {sentences("Not runnable yet", phase.obstacles())}
            {steps(&phase.steps)}
            if phase.steps.iter().any(|step| step.run.is_some()) {
                <p class="drop-target">
                    {sentence("To verify a real plan, drop its `show -json` here.")}
                    <OpenButton label="Open plan…" title="Open the output of show -json for a plan" on_pick={&props.on_pick} />
                </p>
            }
            {sentences("Check", phase.checks.iter().cloned())}
            if !phase.rollback.is_empty() {
                <details><summary>{"Rollback"}</summary>{steps(&phase.rollback)}</details>
            }
        </>
    }
}

fn step(planned: &Planned, step: &Step) -> Html {
    let Some(command) = &step.command else {
        return html! { <p><strong>{"By hand: "}</strong>{sentence(&step.text)}</p> };
    };
    let verified = planned.verified.as_ref().and_then(|(file, runs)| Some((file, runs.get(step.run.as_ref()?)?)));
    let expected = |it: &Expected| html! { <><span class={it.operation.name()}>{it.words()}</span>{" "}<code>{&it.address}</code>{attributes(it)}</> };
    html! {
        <section class="step">
            <div class="heading"><p>{sentence(&step.text)}</p><CopyButton subject="the commands" text={Some(Rc::from(command.as_str()))} /></div>
            <pre tabindex="0">{command}</pre>
            if !step.expected.is_empty() {
                <details><summary>{format!("Expected: {}", step.tally())}</summary>{list(&step.expected, expected)}</details>
            }
            if let Some((file, found)) = verified {
                <div class={classes!("verification", if found.surprises.is_empty() { "passed" } else { "failed" })} role="status">
                    <strong>{format!("{file}: {}", found.verdict())}</strong>
                    {list(&found.surprises, |it| sentence(it))}
                </div>
            }
        </section>
    }
}

fn attributes(expected: &Expected) -> Html {
    let names = expected.attributes.as_deref().unwrap_or_default();
    html! { if !names.is_empty() { {": "}<code>{names.join(", ")}</code> } }
}

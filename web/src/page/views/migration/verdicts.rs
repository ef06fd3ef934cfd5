//! What becomes of each resource.

use twinform_core::api::plan::{Decision, Plan, Verdict};
use yew::prelude::*;

use super::props::Props;
use super::sentences::{sentence, sentences};
use crate::page::views::fields::select;

const ALL: [Verdict; 7] =
    [Verdict::Share, Verdict::Duplicate, Verdict::Copy, Verdict::Keep, Verdict::Retire, Verdict::New, Verdict::Unknown];

pub fn view(props: &Props, plan: &Plan) -> Html {
    let set_aside = props.result.report.set_aside.iter().map(|address| {
        html! { <p class="update"><code>{address}</code>{" has a verdict that no longer fits, so the verdict is set aside. "}{take_back(props, address)}</p> }
    });
    let meanings = ALL.into_iter().map(|verdict| format!("`{}`: {}", verdict.name(), verdict.meaning()));
    html! {
        <>
            {for set_aside}
            <table class="verdicts" aria-label="Verdicts">
                <thead><tr><th scope="col">{"Resource"}</th><th scope="col">{"Verdict"}</th><th scope="col">{"What happens, and why"}</th></tr></thead>
                <tbody>{for plan.resources.iter().map(|decision| row(props, decision))}</tbody>
            </table>
            {sentences("What each verdict does", meanings)}
        </>
    }
}

fn row(props: &Props, decision: &Decision) -> Html {
    let (address, open) =
        (decision.address.clone(), (decision.verdict == Verdict::Unknown).then_some(Verdict::Unknown));
    let choices =
        open.into_iter().chain(decision.choices.iter().copied()).map(|verdict| (verdict, verdict.name().to_owned()));
    let on_choose =
        props.choice_setter(move |choices, verdict| _ = choices.migration.verdicts.insert(address.clone(), verdict));
    let blue =
        decision.blue.iter().filter(|blue| !decision.green.contains(blue) && !decision.address.starts_with(*blue));
    let blue = Vec::from_iter(blue.map(String::as_str)).join(", ");
    html! {
        <tr key={format!("{} {}", decision.address, decision.green.len())} data-chosen={decision.is_chosen.then_some("true")}>
            <th scope="row"><code>{&decision.address}</code>if !blue.is_empty() { <p class="note">{"in blue: "}<code>{blue}</code></p> }</th>
            <td class={classes!("setting", decision.verdict.name())}>{select(&format!("Verdict of {}", decision.address), choices.collect(), &decision.verdict, &on_choose)}</td>
            <td>
                {decision.verdict.meaning()}
                if let Some(name) = &decision.new_name { {" In green, it is named "}<code>{name}</code>{"."} }
                <span class="note">{" "}{sentence(&decision.reason)}{(!decision.is_rehearsed).then_some(" Twinform's own migration tests do not cover this type.")}{" "}</span>
                {take_back(props, &decision.address)}
            </td>
        </tr>
    }
}

fn take_back(props: &Props, address: &str) -> Html {
    let own = address.to_owned();
    let onclick = props.choice_setter(move |choices, _| _ = choices.migration.verdicts.remove(&own));
    html! {
        if props.choices.migration.verdicts.contains_key(address) {
            <button class="link" aria-label={format!("Take back the verdict of {address}")} {onclick}>{"Take back"}</button>
        }
    }
}

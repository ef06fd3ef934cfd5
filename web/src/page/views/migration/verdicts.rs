//! What becomes of each resource.

use twinform_core::api::plan::{Decision, Plan, Verdict};
use yew::prelude::*;

use super::{Props, sentence, sentences};
use crate::page::views::fields::select;

const ALL: [Verdict; 7] =
    [Verdict::Share, Verdict::Duplicate, Verdict::Copy, Verdict::Keep, Verdict::Retire, Verdict::New, Verdict::Unknown];

pub fn view(props: &Props, plan: &Plan) -> Html {
    let set_aside = props.result.proposed.set_aside.iter().map(|address| {
        html! { <p class="update"><code>{address}</code>{" has a verdict that no longer fits, which is set aside. "}{take_back(props, address)}</p> }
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

fn row(props: &Props, it: &Decision) -> Html {
    let (address, open) = (it.address.clone(), (it.verdict == Verdict::Unknown).then_some(Verdict::Unknown));
    let choices =
        open.into_iter().chain(it.choices.iter().copied()).map(|verdict| (verdict, verdict.name().to_owned()));
    let on_choose =
        props.chooser(move |choices, verdict| _ = choices.proposal.verdicts.insert(address.clone(), verdict));
    let blue = it.blue.iter().filter(|blue| !it.green.contains(blue) && !it.address.starts_with(*blue));
    let blue = Vec::from_iter(blue.map(String::as_str)).join(", ");
    html! {
        <tr key={format!("{} {}", it.address, it.green.len())}>
            <th scope="row"><code>{&it.address}</code>if !blue.is_empty() { <p class="note">{"in blue: "}<code>{blue}</code></p> }</th>
            <td class={classes!("setting", it.verdict.name())}>{select(&format!("Verdict of {}", it.address), choices.collect(), &it.verdict, &on_choose)}</td>
            <td>
                {it.verdict.meaning()}
                if let Some(name) = &it.new_name { {" Green's is named "}<code>{name}</code>{"."} }
                <span class="note">{" "}{sentence(&it.reason)}{(!it.is_rehearsed).then_some(" This type is not rehearsed.")}{" "}</span>
                {take_back(props, &it.address)}
            </td>
        </tr>
    }
}

fn take_back(props: &Props, address: &str) -> Html {
    let own = address.to_owned();
    let onclick = props.chooser(move |choices, _| _ = choices.proposal.verdicts.remove(&own));
    html! {
        if props.choices.proposal.verdicts.contains_key(address) {
            <button class="link" aria-label={format!("Take back the verdict of {address}")} {onclick}>{"Take back"}</button>
        }
    }
}

//! The verdicts, the risks, the cost and the recommendation.

use twinform_core::migrate::{Cost, CostLine, Decision, Plan, Risk, Verdict};
use yew::prelude::*;

use super::{Props, sentence, sentences};
use crate::page::views::fields::select;

pub fn verdicts(props: &Props, plan: &Plan) -> Html {
    let row = |it: &Decision| {
        let (address, open) = (it.address.clone(), (it.verdict == Verdict::Unknown).then_some(Verdict::Unknown));
        let choices =
            open.into_iter().chain(it.choices.iter().copied()).map(|verdict| (verdict, verdict.name().to_owned()));
        let on_choose = props.proposer(move |proposal, verdict| _ = proposal.verdicts.insert(address.clone(), verdict));
        let blue = Vec::from_iter(
            it.blue
                .iter()
                .filter(|blue| !it.green.contains(blue) && !it.address.starts_with(*blue))
                .map(String::as_str),
        )
        .join(", ");
        html! {
            <tr key={format!("{} {}", it.address, it.green.len())}>
                <th scope="row"><code>{&it.address}</code>if !blue.is_empty() { <p class="note">{"in blue: "}<code>{blue}</code></p> }</th>
                <td class={classes!("setting", it.verdict.name())}>{select(&format!("Verdict of {}", it.address), choices.collect(), &it.verdict, &on_choose)}</td>
                <td>
                    {sentence(&it.reason)}
                    if let Some(name) = &it.new_name { {" Named "}<code>{name}</code>{"."} }
                    if !it.is_rehearsed { <span class="note">{" This type is not rehearsed."}</span> }
                </td>
            </tr>
        }
    };
    html! { <table aria-label="Verdicts"><tbody>{for plan.resources.iter().map(row)}</tbody></table> }
}

pub fn risks(plan: &Plan) -> Html {
    let of = |blocking: Option<&str>| {
        Vec::from_iter(plan.risks.iter().filter(|it| it.blocking() == blocking).map(|it| it.sentence())).into_iter()
    };
    html! {
        <>
            {for Risk::BLOCKING.map(|title| sentences(title, of(Some(title))))}
            {sentences("Mind", of(None))}
            {sentences("Traffic switches", plan.switches.iter().map(|it| it.sentence()))}
            if plan.risks.is_empty() {
                <p class="note">{"Twinform has found no risk in blue-green."}</p>
            }
        </>
    }
}

pub fn cost(cost: &Cost) -> Html {
    let total = |(title, amount): (String, String)| html! { <tr><th scope="row">{title}</th><td class="amount">{amount}</td></tr> };
    let line = |line: &CostLine| {
        html! {
            <tr>
                <th scope="row"><span class={if line.is_blue { "blue" } else { "green" }}>{if line.is_blue { "Blue " } else { "Green " }}</span><code>{&line.address}</code></th>
                <td class="amount">{line.monthly.map_or("not priced".to_owned(), |amount| format!("{amount:.2}"))}</td>
            </tr>
        }
    };
    html! {
        <>
            <table aria-label="Totals"><caption>{&cost.currency}</caption><tbody>{for cost.totals().map(total)}</tbody></table>
            <table aria-label="Prices"><caption>{"A month"}</caption><tbody>{for cost.lines.iter().map(line)}</tbody></table>
            <p class="note">{format!("Prices: {}. For others, drop Infracost's JSON, or an edited prices.csv from the download.", cost.sources.join("; "))}</p>
        </>
    }
}

pub fn advice(plan: &Plan, read_files: &[String]) -> Html {
    html! {
        <>
            <p><strong>{format!("Recommended: {}.", plan.recommended.title().to_lowercase())}</strong></p>
            {sentences("Why", plan.reasons.iter().cloned())}
            <p class="note">
                {match read_files {
                    [] => "Drop blue's state, or the output of describe-stack-resources, to fill in the IDs.".to_owned(),
                    files => format!("Also read: {}.", files.join(", ")),
                }}
            </p>
        </>
    }
}

//! The risks, the cost and the recommendation.

use twinform_core::api::plan::{Cost, CostLine, Plan, Replacement, Risk, Strategy};
use yew::prelude::*;

use super::sentences::sentences;

pub fn risks(plan: &Plan, strategy: Strategy) -> Html {
    if strategy == Strategy::InPlace {
        return risks_in_place(plan);
    }
    let of = |blocking: Option<&str>| {
        Vec::from_iter(plan.risks.iter().filter(|risk| risk.blocking() == blocking).map(|risk| risk.sentence()))
            .into_iter()
    };
    html! {
        <>
            {for Risk::BLOCKING.map(|title| sentences(title, of(Some(title))))}
            {sentences("Keep in mind", of(None))}
            {sentences("Traffic switches", plan.switches.iter().map(|switch| switch.sentence()))}
            if plan.risks.is_empty() {
                <p class="note">{"Twinform has found no risk in blue-green."}</p>
            }
        </>
    }
}

fn risks_in_place(plan: &Plan) -> Html {
    let of_phases =
        plan.in_place.iter().flat_map(|phase| phase.obstacles().map(|obstacle| format!("{}: {obstacle}", phase.title)));
    let replaced = plan.changes.iter().filter(|change| change.replacement != Replacement::No);
    html! {
        <>
            {sentences("Blocks a phase", of_phases)}
            {sentences("May be replaced while it is live", replaced.map(|change| format!("`{}`: {}", change.address, change.summary)))}
            <p class="note">{"An in-place migration changes the running resources directly. There is no standby to take the traffic if a change goes wrong."}</p>
        </>
    }
}

pub fn cost(cost: &Cost, strategy: Strategy) -> Html {
    let mut totals = cost.totals().to_vec();
    if strategy == Strategy::InPlace {
        totals = ["Today, per month", "Afterwards, per month"]
            .into_iter()
            .zip(totals)
            .map(|(title, (_, amount))| (title.to_owned(), amount))
            .collect();
    }
    let [blue, green] = if strategy == Strategy::InPlace { ["Today ", "Afterwards "] } else { ["Blue ", "Green "] };
    let total = |(title, amount): (String, String)| html! { <tr><th scope="row">{title}</th><td class="amount">{amount}</td></tr> };
    let line = |line: &CostLine| {
        html! {
            <tr>
                <th scope="row"><span class={if line.is_blue { "blue" } else { "green" }}>{if line.is_blue { blue } else { green }}</span><code>{&line.address}</code></th>
                <td class="amount">{line.monthly.map_or("not priced".to_owned(), |amount| format!("{amount:.2}"))}</td>
            </tr>
        }
    };
    html! {
        <>
            <table aria-label="Totals"><caption>{&cost.currency}</caption><tbody>{for totals.into_iter().map(total)}</tbody></table>
            <table aria-label="Prices"><caption>{"Per month"}</caption><tbody>{for cost.lines.iter().map(line)}</tbody></table>
            <p class="note">{format!("Prices: {}. To use other prices, drop Infracost's JSON, or an edited prices.csv from the download.", cost.sources.join("; "))}</p>
        </>
    }
}

pub fn advice(plan: &Plan) -> Html {
    html! {
        <>
            <p><strong>{format!("Recommended: {}.", plan.recommended.title().to_lowercase())}</strong></p>
            {sentences("Why", plan.reasons.iter().cloned())}
        </>
    }
}

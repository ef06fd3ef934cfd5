//! What differs between blue and green.

use twinform_core::api::plan::{ArgumentChange, Change, ChangeKind, Plan, Replacement};
use yew::prelude::*;

use super::props::Props;
use super::sentences::{sentence, sentences};
use crate::page::views::list::list;
use crate::protocol::BlueChoice;

pub fn view(props: &Props, plan: &Plan) -> Html {
    let questions = plan.risks.iter().filter(|risk| risk.blocks_in_place).map(|risk| risk.sentence());
    html! {
        <>
            if props.result.report.blue == Some(BlueChoice::Same) {
                <p class="update">{"Blue is the same as this source, so the plan only rebuilds the compute resources. To plan a change, press Keep as blue and edit the source, or press Open blue to open what runs today."}</p>
            }
            <p>
                <strong>{format!("Recommended: {}. ", plan.recommended.title().to_lowercase())}</strong>
                {plan.reasons.first().map(|reason| sentence(reason))}
            </p>
            {sentences("Decide first", questions)}
            <section class="changes" aria-label="What changes">
                if plan.changes.is_empty() {
                    <p class="note">{"Twinform has found no difference between blue and green."}</p>
                }
                {list(&plan.changes, change)}
            </section>
        </>
    }
}

fn change(change: &Change) -> Html {
    let (class, word) = match change.kind {
        ChangeKind::Changed if change.replacement == Replacement::Likely => ("replace", "replaced"),
        ChangeKind::Changed => ("update", "changed"),
        ChangeKind::Removed => ("delete", "removed"),
        ChangeKind::Added => ("create", "added"),
        ChangeKind::Moved => ("move", "moved"),
    };
    html! {
        <div class="change">
            <p><span class={class}>{word}</span>{" "}<code>{&change.address}</code></p>
            <p class="note">{sentence(&change.summary)}</p>
            if !change.arguments.is_empty() {
                <table aria-label={format!("Arguments of {}", change.address)}>
                    <tbody>{for change.arguments.iter().map(argument)}</tbody>
                </table>
            }
        </div>
    }
}

fn argument(argument: &ArgumentChange) -> Html {
    html! {
        <tr>
            <th scope="row"><code>{&argument.path}</code></th>
            <td>
                <code class="blue">{&argument.old}</code>{" → "}<code class="green">{&argument.new}</code>
                if let Some(warning) = argument.warning() {
                    {" "}<span class="replace" data-certain={argument.forces_replacement.to_string()}>{warning}</span>
                }
            </td>
        </tr>
    }
}

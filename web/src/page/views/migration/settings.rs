//! What blue is, and how the migration goes.

use twinform_core::migrate::Strategy;
use yew::prelude::*;

use super::Props;
use crate::page::views::fields::{picker, typed};
use crate::page::views::open_button::OpenButton;
use crate::protocol::BlueChoice;

pub fn view(props: &Props, strategy: Strategy, on_strategy: &Callback<Strategy>) -> Html {
    let Props { proposed, proposal, on_pick_blue, on_keep_as_blue, .. } = props;
    let paths = proposed.candidates.iter().map(|(path, name)| (BlueChoice::Path(path.clone()), name.clone()));
    let own = [(BlueChoice::Same, "this source, copied as green"), (BlueChoice::Serving, "a DNS name or addresses")];
    let sides = Vec::from_iter(paths.chain(own.map(|(choice, name)| (choice, name.to_owned()))));
    let recommended = proposed.planned.as_ref().map(|planned| planned.plan.recommended);
    let title =
        |it: Strategy| (it, format!("{}{}", it.title(), if Some(it) == recommended { " (recommended)" } else { "" }));
    let tools = vec![(false, "tofu".to_owned()), (true, "terraform".to_owned())];
    // Another blue has other resources.
    let on_blue = props.proposer(|it, choice| (it.blue, it.verdicts) = (Some(choice), Default::default()));
    html! {
        <div class="settings graph-settings" role="group" aria-label="Settings">
            {picker(["Blue", "What runs today. Green is the source on the left"], sides, &proposed.blue, &on_blue)}
            if proposed.blue == BlueChoice::Serving {
                <label class="setting">
                    <input
                        aria-label="What serves today"
                        placeholder="203.0.113.7"
                        spellcheck="false"
                        value={proposal.serves.clone()}
                        oninput={props.proposer(|it, event| it.serves = typed(&event))}
                    />
                </label>
            }
            <OpenButton label="Open blue…" title="Open the folder of what runs today" takes_folder=true on_pick={on_pick_blue} />
            if proposed.blue == BlueChoice::Same {
                <button class="button" title="Keep the source as it is now as blue, then edit it into green" onclick={on_keep_as_blue.reform(|_| ())}>
                    {"Keep as blue"}
                </button>
            }
            {picker(["Way", "Build green beside blue, or change what runs"], [Strategy::BlueGreen, Strategy::InPlace].map(title).into(), &strategy, on_strategy)}
            if strategy == Strategy::BlueGreen {
                <label class="setting" title="Green's shares of the traffic, in per cent">
                    <span>{"Steps"}</span>
                    <input class="medium" placeholder="10,50,100" value={proposal.steps.clone()} oninput={props.proposer(|it, event| it.steps = typed(&event))} />
                </label>
                <label class="setting" title="For how long blue and green both run">
                    <span>{"Days"}</span>
                    <input
                        class="tiny"
                        type="number"
                        min="0"
                        value={proposal.days.to_string()}
                        oninput={props.proposer(|it, event| it.days = typed(&event).parse().unwrap_or_default())}
                    />
                </label>
            }
            {picker(["Tool", "The program that the commands call"], tools, &proposal.uses_terraform, &props.proposer(|it, choice| it.uses_terraform = choice))}
        </div>
    }
}

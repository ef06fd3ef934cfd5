use std::rc::Rc;

use twinform_core::api::RoundTrip;
use yew::prelude::*;

use super::icon::Icon;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub round_trip: Option<Rc<RoundTrip>>,
}

#[component]
pub fn Verdict(Props { round_trip }: &Props) -> Html {
    let (class, icon, text, title) = match round_trip.as_deref() {
        None => return Html::default(),
        Some(RoundTrip::Verified) => (
            "verified",
            Icon::Check,
            "Round trip verified",
            "This output was read back, and has the same addresses and values as the source.",
        ),
        Some(RoundTrip::NotChecked(reason)) => ("unchecked", Icon::Notice, "Round trip not checked", reason.as_str()),
        Some(RoundTrip::Differs(_) | RoundTrip::Unreadable(_)) => (
            "differs",
            Icon::Warning,
            "Round trip differs",
            "This output was read back, and is not the same as the source. The differences are under Problems.",
        ),
    };
    let code = round_trip.as_deref().and_then(RoundTrip::code);
    // A tooltip alone would keep the explanation from the keyboard and from touch.
    html! {
        <>
            <button class={classes!("verdict", class)} title={title.to_owned()} popovertarget="verdict-explanation">
                {icon.view()}{text}
            </button>
            <p id="verdict-explanation" class="explanation" popover="auto">
                {title}
                if let Some(code) = code {
                    {" "}<span class="problem-code">{code.name()}</span>
                }
            </p>
        </>
    }
}

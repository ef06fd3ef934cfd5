//! The header's badge for the result of the round trip.

use twinform_core::api::RoundTrip;
use yew::prelude::*;

use super::icon::Icon;

pub fn view(round_trip: Option<&RoundTrip>) -> Html {
    let (class, icon, text, title) = match round_trip {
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
    let code = round_trip.and_then(RoundTrip::code);
    // A tooltip alone would hide the explanation from keyboard and touch users.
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

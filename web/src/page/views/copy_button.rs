use std::rc::Rc;

use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::icon::Icon;
use crate::page::clipboard::copy;

const FEEDBACK_MILLISECONDS: u32 = 2_000;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// What the text is, for screen readers.
    pub subject: AttrValue,
    pub text: Option<Rc<str>>,
}

#[component]
pub fn CopyButton(Props { subject, text }: &Props) -> Html {
    // The text last copied, and whether that worked.
    let attempt = use_state(|| None::<(Rc<str>, bool)>);
    use_effect_with((*attempt).clone(), {
        let forget = attempt.setter();
        move |attempt| {
            let timer = attempt.is_some().then(|| Timeout::new(FEEDBACK_MILLISECONDS, move || forget.set(None)));
            move || drop(timer)
        }
    });
    let onclick = {
        let (attempt, text) = (attempt.setter(), text.clone().unwrap_or_default());
        move |_| {
            let (attempt, text) = (attempt.clone(), text.clone());
            spawn_local(async move {
                let worked = copy(&text).await;
                attempt.set(Some((text, worked)));
            });
        }
    };
    let outcome = attempt.as_ref().filter(|(copied, _)| Some(copied) == text.as_ref()).map(|&(_, worked)| worked);
    let (icon, label) = match outcome {
        None => (Icon::Copy, "Copy"),
        Some(true) => (Icon::Check, "Copied"),
        Some(false) => (Icon::Error, "Could not copy"),
    };
    html! {
        <button class="quiet-button" disabled={text.is_none()} {onclick}>
            {icon.view()}
            <span aria-live="polite">{label}</span>
            <span class="visually-hidden">{" "}{subject}</span>
        </button>
    }
}

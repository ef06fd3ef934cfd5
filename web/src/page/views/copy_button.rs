use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::icon::Icon;

const FEEDBACK_MILLISECONDS: u32 = 2_000;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// What the text is, for screen readers.
    pub subject: AttrValue,
    pub text: Option<Rc<str>>,
}

#[component]
pub fn CopyButton(Props { subject, text }: &Props) -> Html {
    let copied = use_state(|| None);
    let onclick = {
        let (copied, text) = (copied.setter(), text.clone().unwrap_or_default());
        move |_| {
            let (copied, text) = (copied.clone(), text.clone());
            spawn_local(async move {
                copied.set(Some(copy(&text).await));
                TimeoutFuture::new(FEEDBACK_MILLISECONDS).await;
                copied.set(None);
            });
        }
    };
    let (icon, label) = match *copied {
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

async fn copy(text: &str) -> bool {
    let clipboard = gloo::utils::window().navigator().clipboard();
    // Only a secure origin has a clipboard.
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

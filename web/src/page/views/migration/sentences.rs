//! Turns a plan's sentences into markup.

use yew::prelude::*;

/// In a plan's sentences, text between backticks is code.
pub fn sentence(text: &str) -> Html {
    let piece = |(at, piece): (usize, &str)| {
        if at % 2 == 1 {
            html! { <code>{piece}</code> }
        } else {
            html! { {piece} }
        }
    };
    text.split('`').enumerate().map(piece).collect()
}

pub fn sentences(title: &'static str, items: impl Iterator<Item = String>) -> Html {
    section(title, items.collect())
}

/// This is not generic, so that the page's download has its markup only once.
fn section(title: &'static str, items: Vec<String>) -> Html {
    let items = Vec::from_iter(items.iter().map(|item| html! { <li>{sentence(item)}</li> }));
    html! { if !items.is_empty() { <section aria-label={title}><h3>{title}</h3><ul class="bullets">{items}</ul></section> } }
}

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

pub struct Tab {
    pub title: &'static str,
    pub is_selected: bool,
    pub on_select: Callback<()>,
}

/// Follows the ARIA tabs pattern: one stop for the Tab key, and arrow keys within it.
pub fn tab_list(label: &'static str, tabs: Vec<Tab>) -> Html {
    let count = tabs.len();
    let tab = |(index, Tab { title, is_selected, on_select }): (usize, Tab)| {
        html! {
            <button
                key={title}
                class="tab"
                role="tab"
                aria-selected={is_selected.to_string()}
                tabindex={if is_selected { "0" } else { "-1" }}
                onclick={on_select.reform(|_| ())}
                onkeydown={move |event| { move_between_tabs(&event, index, count); }}
            >
                {title}
            </button>
        }
    };
    html! { <div class="tabs" role="tablist" aria-label={label}>{for tabs.into_iter().enumerate().map(tab)}</div> }
}

fn move_between_tabs(event: &KeyboardEvent, index: usize, count: usize) -> Option<()> {
    let next = match event.key().as_str() {
        "ArrowLeft" => (index + count - 1) % count,
        "ArrowRight" => (index + 1) % count,
        "Home" => 0,
        "End" => count - 1,
        _ => return None,
    };
    event.prevent_default();
    let tabs = event.target_dyn_into::<HtmlElement>()?.parent_element()?.children();
    let tab: HtmlElement = tabs.item(u32::try_from(next).ok()?)?.dyn_into().ok()?;
    tab.click();
    tab.focus().ok()
}

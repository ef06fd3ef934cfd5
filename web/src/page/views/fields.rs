//! Controls that several bars have.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

/// Each choice comes with its name.
pub fn picker<T: Clone + PartialEq + 'static>(
    [label, help]: [&'static str; 2],
    choices: Vec<(T, String)>,
    chosen: &T,
    on_choose: &Callback<T>,
) -> Html {
    html! { <label key={label} class="setting" title={help}><span>{label}</span>{select(label, choices, chosen, on_choose)}</label> }
}

pub fn select<T: Clone + PartialEq + 'static>(
    label: &str,
    choices: Vec<(T, String)>,
    chosen: &T,
    on_choose: &Callback<T>,
) -> Html {
    // An option that the user has touched ignores its `selected` attribute, so the chosen one is made anew.
    let option = |(choice, name): &(T, String)| html! { <option key={format!("{name} {}", choice == chosen)} selected={choice == chosen}>{name}</option> };
    let options = Html::from_iter(choices.iter().map(option));
    let onchange = on_choose.filter_reform(move |event: Event| {
        let index = usize::try_from(event.target_unchecked_into::<HtmlSelectElement>().selected_index()).ok()?;
        Some(choices.get(index)?.0.clone())
    });
    html! { <select aria-label={label.to_owned()} autocomplete="off" onchange={move |event| _ = onchange.emit(event)}>{options}</select> }
}

pub fn typed(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

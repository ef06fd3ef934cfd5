//! Controls that several bars have.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

/// A labelled drop-down list. Each choice comes with the name to show.
pub fn picker<T: Clone + PartialEq + 'static>(
    [label, help]: [&'static str; 2],
    choices: Vec<(T, String)>,
    chosen: &T,
    on_choose: &Callback<T>,
) -> Html {
    labelled(label, help, select(label, choices, chosen, on_choose))
}

fn labelled(label: &'static str, help: &'static str, control: Html) -> Html {
    html! { <label key={label} class="setting" title={help}><span>{label}</span>{control}</label> }
}

pub fn select<T: Clone + PartialEq + 'static>(
    label: &str,
    choices: Vec<(T, String)>,
    chosen: &T,
    on_choose: &Callback<T>,
) -> Html {
    let position = choices.iter().position(|(choice, _)| choice == chosen);
    let (values, names): (Vec<T>, Vec<String>) = choices.into_iter().unzip();
    let on_choose = on_choose.clone();
    let on_index = Callback::from(move |index: usize| {
        if let Some(value) = values.get(index) {
            on_choose.emit(value.clone());
        }
    });
    select_by_index(label, &names, position, on_index)
}

/// This is not generic, so that the page's download has its markup only once.
fn select_by_index(label: &str, names: &[String], chosen: Option<usize>, on_choose: Callback<usize>) -> Html {
    // An option that the user has touched ignores its `selected` attribute, so a new key replaces the chosen one.
    let option = |(index, name): (usize, &String)| {
        let selected = Some(index) == chosen;
        html! { <option key={format!("{name} {selected}")} {selected}>{name}</option> }
    };
    let onchange = move |event: Event| {
        if let Ok(index) = usize::try_from(event.target_unchecked_into::<HtmlSelectElement>().selected_index()) {
            on_choose.emit(index);
        }
    };
    let options = Html::from_iter(names.iter().enumerate().map(option));
    html! { <select aria-label={label.to_owned()} autocomplete="off" {onchange}>{options}</select> }
}

/// A native list that always shows its label, so that any item can be chosen again.
pub fn menu([label, title]: [&'static str; 2], items: &[&'static str], on_choose: Callback<usize>) -> Html {
    let onchange = move |event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        let chosen = usize::try_from(select.selected_index() - 1);
        select.set_selected_index(0);
        if let Ok(index) = chosen {
            on_choose.emit(index);
        }
    };
    html! {
        <select class="button menu" aria-label={label} {title} autocomplete="off" {onchange}>
            <option selected=true hidden=true>{label}</option>
            {for items.iter().map(|item| html! { <option>{*item}</option> })}
        </select>
    }
}

pub fn typed(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

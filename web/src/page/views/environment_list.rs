use std::collections::BTreeMap;
use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::icon::Icon;
use crate::page::files::FileChange;
use crate::protocol::{Environment, Variable};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub variables: Rc<[Variable]>,
    pub supplied: Environment,
    pub on_change: Callback<FileChange>,
}

/// The environment variables that the program reads. It opens by itself when one needs a value.
#[component]
pub fn EnvironmentList(Props { variables, supplied, on_change }: &Props) -> Html {
    let mut rows: BTreeMap<&str, bool> = supplied.keys().map(|name| (name.as_str(), false)).collect();
    rows.extend(variables.iter().map(|variable| (variable.name.as_str(), variable.is_needed)));
    let is_open = use_state_eq(|| false);
    use_effect_with(rows.values().any(|is_needed| *is_needed), {
        let is_open = is_open.setter();
        move |&is_asking| {
            if is_asking {
                is_open.set(true);
            }
        }
    });
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    html! {
        if !rows.is_empty() {
            <div class="drawer environment">
                <div class="drawer-bar">
                    <button class="quiet-button" aria-expanded={is_open.to_string()} onclick={toggle}>
                        {Icon::Expand.view()}{format!("Environment ({})", rows.len())}
                    </button>
                </div>
                if *is_open {
                    <ul aria-label="Environment">
                        {for rows.iter().map(|(name, is_needed)| row(name, *is_needed, supplied.get(*name), on_change))}
                    </ul>
                }
            </div>
        }
    }
}

/// The tick tells an empty value from none.
fn row(name: &str, is_needed: bool, value: Option<&String>, on_change: &Callback<FileChange>) -> Html {
    let (ticked, typed) = (name.to_owned(), name.to_owned());
    let onchange = on_change.reform(move |event: Event| {
        FileChange::Supply(
            ticked.clone(),
            event.target_unchecked_into::<HtmlInputElement>().checked().then(String::new),
        )
    });
    let oninput = on_change.reform(move |event: InputEvent| {
        let value = event.target_unchecked_into::<HtmlInputElement>().value();
        FileChange::Supply(typed.clone(), Some(value).filter(|value| !value.is_empty()))
    });
    let placeholder = match value {
        Some(_) => "empty",
        None if is_needed => "needs a value",
        None => "left to Terraform, as a variable",
    };
    html! {
        <li key={name}>
            <label>
                <input type="checkbox" aria-label={format!("Supply {name}")} checked={value.is_some()} {onchange} />
                {name}
            </label>
            <input
                aria-label={name.to_owned()}
                aria-invalid={(is_needed && value.is_none()).to_string()}
                value={value.cloned().unwrap_or_default()}
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                {placeholder}
                {oninput}
            />
        </li>
    }
}

use std::rc::Rc;

use gloo::file::futures::read_as_bytes;
use twinform_core::api::{Environment, Unsupplied, UnsuppliedValues};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::icon::Icon;
use super::open_button::OpenButton;
use crate::page::changes::Change;
use crate::page::file_selection::{FileSelection, UNREADABLE};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub outside_values: Rc<UnsuppliedValues>,
    pub supplied: Environment,
    pub on_change: Callback<Change>,
}

/// The values that the program takes from outside. It opens by itself when one is needed.
#[component]
pub fn EnvironmentList(Props { outside_values, supplied, on_change }: &Props) -> Html {
    let mut rows = UnsuppliedValues::clone(outside_values);
    for name in supplied.given.keys() {
        rows.entry(name.clone()).or_insert(Unsupplied::LeftToTerraform);
    }
    let is_open = use_state_eq(|| false);
    use_effect_with(rows.values().any(|if_missing| *if_missing == Unsupplied::Needed), {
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
    let unset_others = on_change.reform({
        let supplied = supplied.clone();
        move |_: InputEvent| {
            Change::SetEnvironment(Environment { unset_others: !supplied.unset_others, ..supplied.clone() })
        }
    });
    let refusal = use_state_eq(|| None);
    let on_pick = {
        let (supplied, on_change, refusal) = (supplied.clone(), on_change.clone(), refusal.setter());
        move |selection: FileSelection| {
            let (supplied, on_change, refusal) = (supplied.clone(), on_change.clone(), refusal.clone());
            spawn_local(async move {
                let changed = with_files(supplied, selection).await.map(Change::SetEnvironment);
                refusal.set(changed.map(|change| on_change.emit(change)).err());
            });
        }
    };
    html! {
        if !rows.is_empty() {
            <div class="drawer environment">
                <div class="drawer-bar">
                    <button class="quiet-button" aria-expanded={is_open.to_string()} onclick={toggle}>
                        {Icon::Expand.view()}{format!("Environment ({})", rows.len())}
                    </button>
                    if *is_open {
                        <label class="unset">
                            <input type="checkbox" checked={supplied.unset_others} oninput={unset_others} />
                            {"All others are not set"}
                        </label>
                        <OpenButton label="Read .env" title="Take values from a file of NAME=VALUE lines" {on_pick} />
                    }
                </div>
                if let Some(refusal) = refusal.as_ref().filter(|_| *is_open) {
                    <p role="alert">{refusal}</p>
                }
                if *is_open {
                    <ul aria-label="Environment">
                        {for rows.iter().map(|(name, if_missing)| row(name, *if_missing, supplied.given.get(name), on_change))}
                    </ul>
                }
            </div>
        }
    }
}

/// The files do not join the source, so they are neither saved nor shared.
async fn with_files(mut environment: Environment, selection: FileSelection) -> Result<Environment, String> {
    for entry in selection.entries {
        let bytes = read_as_bytes(&gloo::file::File::from(entry.file)).await.map_err(|_| UNREADABLE.to_owned());
        let added = bytes.and_then(|bytes| environment.add_file(&bytes));
        added.map_err(|cause| format!("{} cannot be used: {cause}.", entry.path))?;
    }
    Ok(environment)
}

/// The first checkbox distinguishes an empty value from no value.
fn row(name: &str, if_missing: Unsupplied, supplied: Option<&Option<String>>, on_change: &Callback<Change>) -> Html {
    let supplier = |read: fn(HtmlInputElement) -> Option<Option<String>>| {
        let name = name.to_owned();
        on_change.reform(move |event: InputEvent| match read(event.target_unchecked_into()) {
            Some(value) => Change::SetVariable(name.clone(), value),
            None => Change::ClearVariable(name.clone()),
        })
    };
    let value = supplied.cloned().flatten();
    let placeholder = match (supplied, if_missing) {
        (Some(Some(_)), _) => "empty",
        (Some(None), _) => "",
        (None, Unsupplied::LeftToTerraform) => "left to Terraform",
        (None, Unsupplied::TakenAsUnset) => "not set",
        (None, Unsupplied::Needed) => "needs a value",
    };
    html! {
        <li key={name}>
            <label>
                <input
                    type="checkbox"
                    aria-label={format!("Supply {name}")}
                    checked={value.is_some()}
                    oninput={supplier(|checkbox| checkbox.checked().then(|| Some(String::new())))}
                />
                {name}
            </label>
            <input
                aria-label={name.to_owned()}
                aria-invalid={(if_missing == Unsupplied::Needed).to_string()}
                value={value.unwrap_or_default()}
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                {placeholder}
                oninput={supplier(|field| Some(field.value()).filter(|text| !text.is_empty()).map(Some))}
            />
            <label class="unset">
                <input
                    type="checkbox"
                    aria-label={format!("{name} is not set")}
                    checked={supplied == Some(&None)}
                    oninput={supplier(|checkbox| checkbox.checked().then_some(None))}
                />
                {"not set"}
            </label>
        </li>
    }
}

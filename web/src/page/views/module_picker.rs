use std::collections::BTreeSet;

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::page::files::{FileChange, Files};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub files: Files,
    pub on_change: Callback<FileChange>,
}

/// Chooses the folder to convert, where several can be.
#[component]
pub fn ModulePicker(Props { files, on_change }: &Props) -> Html {
    let inputs =
        use_memo(files.others().clone(), |others| others.inputs().into_keys().map(str::to_owned).collect::<Vec<_>>());
    let mut modules: BTreeSet<&str> = inputs.iter().map(String::as_str).collect();
    modules.insert(files.folder());
    let onchange =
        on_change.reform(|event: Event| FileChange::Enter(event.target_unchecked_into::<HtmlSelectElement>().value()));
    let option = |&folder: &&str| {
        html! {
            <option key={folder} value={folder.to_owned()} selected={folder == files.folder()}>
                {if folder.is_empty() { "." } else { folder }}
            </option>
        }
    };
    html! {
        if modules.len() > 1 {
            <label class="setting module-picker" title="The folder to convert">
                <span>{"Folder"}</span>
                <select autocomplete="off" {onchange}>{for modules.iter().map(option)}</select>
            </label>
        }
    }
}

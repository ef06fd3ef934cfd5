use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::page::files::{FileChange, Files};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub files: Files,
    pub on_change: Callback<FileChange>,
}

/// Chooses the folder to convert, where several hold configuration.
#[component]
pub fn ModulePicker(Props { files, on_change }: &Props) -> Html {
    let mut modules = files.others().modules();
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
                <span>{"Module"}</span>
                <select autocomplete="off" {onchange}>{for modules.iter().map(option)}</select>
            </label>
        }
    }
}

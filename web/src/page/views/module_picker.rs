use std::collections::BTreeSet;

use yew::prelude::*;

use super::fields::select;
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
    let choices =
        Vec::from_iter(modules.into_iter().map(|it| (it.to_owned(), if it.is_empty() { "." } else { it }.to_owned())));
    html! {
        if choices.len() > 1 {
            <label class="setting module-picker" title="The folder to convert">
                <span>{"Folder"}</span>
                {select("Folder", choices, &files.folder().to_owned(), &on_change.reform(FileChange::Enter))}
            </label>
        }
    }
}

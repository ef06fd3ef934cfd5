use std::collections::BTreeSet;

use yew::prelude::*;

use super::fields::select;
use crate::page::editing::Change;
use crate::work::Tree;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub tree: Tree,
    pub folder: String,
    pub on_change: Callback<Change>,
}

/// Chooses the folder to convert, where several can be.
#[component]
pub fn ModulePicker(Props { tree, folder, on_change }: &Props) -> Html {
    // Finding them takes a look at every file, and only new paths are likely to change them.
    let paths = Vec::from_iter(tree.own().map(|(place, _)| place.clone()));
    let inputs = use_memo((paths, folder.clone()), |_| Vec::from_iter(tree.inputs().into_keys().map(str::to_owned)));
    let mut modules: BTreeSet<&str> = inputs.iter().map(String::as_str).collect();
    modules.insert(folder);
    let choices =
        Vec::from_iter(modules.into_iter().map(|it| (it.to_owned(), if it.is_empty() { "." } else { it }.to_owned())));
    html! {
        if choices.len() > 1 {
            <label class="setting module-picker" title="The folder to convert">
                <span>{"Folder"}</span>
                {select("Folder", choices, folder, &on_change.reform(Change::Enter))}
            </label>
        }
    }
}

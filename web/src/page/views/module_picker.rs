use std::collections::BTreeSet;

use yew::prelude::*;

use super::fields::select;
use crate::page::changes::Change;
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
    // Finding the folders looks at every file, so it is only repeated when the paths change.
    let paths = Vec::from_iter(tree.own().map(|(path, _)| path.clone()));
    let inputs = use_memo((paths, folder.clone()), |_| Vec::from_iter(tree.inputs().into_keys().map(str::to_owned)));
    let mut modules = BTreeSet::new();
    modules.extend(inputs.iter().map(String::as_str));
    modules.insert(folder);
    let choices = Vec::from_iter(
        modules.into_iter().map(|module| (module.to_owned(), if module.is_empty() { "." } else { module }.to_owned())),
    );
    html! {
        if choices.len() > 1 {
            <label class="setting module-picker" title="The folder to convert">
                <span>{"Folder"}</span>
                {select("Folder", choices, folder, &on_change.reform(Change::SelectFolder))}
            </label>
        }
    }
}

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::page::file_selection::FileSelection;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub title: AttrValue,
    #[prop_or_default]
    pub takes_folder: bool,
    pub on_pick: Callback<FileSelection>,
}

#[component]
pub fn OpenButton(Props { label, title, takes_folder, on_pick }: &Props) -> Html {
    let picker = use_node_ref();
    let onclick = {
        let (picker, takes_folder) = (picker.clone(), *takes_folder);
        move |_| {
            if let Some(input) = picker.cast::<HtmlInputElement>() {
                input.set_webkitdirectory(takes_folder);
                input.click();
            }
        }
    };
    let onchange = on_pick.reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let selection = FileSelection::picked(input.files());
        // Otherwise picking the same file again would be no change.
        input.set_value("");
        selection
    });
    html! {
        <>
            <button class="button" {title} {onclick}>{label}</button>
            <input ref={picker} type="file" multiple=true hidden=true {onchange} />
        </>
    }
}

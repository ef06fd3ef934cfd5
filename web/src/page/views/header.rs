use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use crate::page::converter::Activity;
use crate::page::opening::files_in;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub activity: Activity,
    pub on_pick: Callback<Vec<File>>,
}

#[component]
pub fn Header(Props { activity, on_pick }: &Props) -> Html {
    let picker = use_node_ref();
    let onclick = {
        let picker = picker.clone();
        move |_| {
            picker.cast::<HtmlInputElement>().inspect(|input| input.click());
        }
    };
    let onchange = on_pick.reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = files_in(input.files());
        // Otherwise picking the same file again would be no change.
        input.set_value("");
        files
    });
    let status = match activity {
        Activity::Idle => String::new(),
        Activity::Converting => "Converting…".to_owned(),
        Activity::Downloading(schemas) => format!("Loading types for {}…", schemas.join(", ")),
    };
    html! {
        <header class="header">
            <h1><img src="./icon.svg" alt="" width="20" height="20" />{"Twinform"}</h1>
            <button class="button" title="Open configuration files or a provider schema" {onclick}>{"Open…"}</button>
            <input ref={picker} type="file" multiple=true hidden=true {onchange} />
            <span class="activity">{status}</span>
            <p class="tagline">{"Terraform to CDK Terrain. Nothing leaves your browser."}</p>
        </header>
    }
}

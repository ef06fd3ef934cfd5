use yew::prelude::*;

use super::icon::Icon;
use super::open_button::OpenButton;
use crate::page::converter::Activity;
use crate::page::selection::Selection;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub activity: Activity,
    /// Why there is nothing to download, if so.
    pub obstacle: Option<&'static str>,
    pub on_pick: Callback<Selection>,
    pub on_download: Callback<()>,
}

#[component]
pub fn Header(Props { activity, obstacle, on_pick, on_download }: &Props) -> Html {
    let status = match activity {
        Activity::Idle => String::new(),
        Activity::Converting => "Converting…".to_owned(),
        Activity::Packing => "Packing the project…".to_owned(),
        Activity::Downloading(schemas) => format!("Loading types for {}…", schemas.join(", ")),
    };
    html! {
        <header class="header">
            <h1><img src="./icon.svg" alt="" width="20" height="20" /><span>{"Twinform"}</span></h1>
            <OpenButton label="Open files…" title="Open configuration, files it needs, or a provider schema" {on_pick} />
            <OpenButton
                label="Open folder…"
                title="Open a module with its local modules and the files it refers to"
                takes_folder=true
                {on_pick}
            />
            <span class="activity">{status}</span>
            <p class="tagline">{"Terraform to CDK Terrain. Nothing leaves your browser."}</p>
            // Not `disabled`, which would keep the reason from the keyboard and from touch.
            <button
                class="button"
                title={obstacle.unwrap_or("Download the whole project as a zip")}
                aria-disabled={obstacle.is_some().to_string()}
                onclick={on_download.reform(|_| ())}
            >
                {Icon::Download.view()}{"Download"}
            </button>
        </header>
    }
}

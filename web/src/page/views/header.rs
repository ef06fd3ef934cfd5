use std::rc::Rc;

use twinform_core::api::RoundTrip;
use yew::prelude::*;

use super::icon::Icon;
use super::menu::Menu;
use super::open_button::OpenButton;
use super::theme_button::ThemeButton;
use super::verdict::Verdict;
use crate::page::converter::Activity;
use crate::page::selection::Selection;
use crate::work::examples::{self, Example};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub activity: Activity,
    /// Why there is nothing to download, if so.
    pub obstacle: Option<&'static str>,
    pub round_trip: Option<Rc<RoundTrip>>,
    pub on_example: Callback<&'static Example>,
    pub on_pick: Callback<Selection>,
    pub on_earlier: Callback<MouseEvent>,
    pub on_share: Callback<MouseEvent>,
    pub on_download: Callback<MouseEvent>,
}

#[component]
pub fn Header(props: &Props) -> Html {
    let Props { activity, obstacle, round_trip, on_example, on_pick, on_earlier, on_share, on_download } = props;
    let status = match activity {
        Activity::Idle => String::new(),
        Activity::Converting => "Converting…".to_owned(),
        Activity::Checking => "Checking…".to_owned(),
        Activity::Packing => "Packing the project…".to_owned(),
        Activity::LoadingWorker => "Loading the checks…".to_owned(),
        Activity::Downloading(schemas) => format!("Loading types for {}…", schemas.join(", ")),
    };
    html! {
        <header class="header">
            <h1><img src="./icon.svg" alt="" width="20" height="20" /><span>{"Twinform"}</span></h1>
            <Menu
                label="Examples"
                title="Open an example"
                items={examples::ALL.iter().map(|example| example.title.to_owned()).collect::<Vec<_>>()}
                on_choose={on_example.reform(|index: usize| examples::ALL.get(index).unwrap_or(&examples::FIRST))}
            />
            <OpenButton label="Open files…" title="Open source files or a zip, files they need, or a provider schema" {on_pick} />
            <OpenButton
                label="Open folder…"
                title="Open a module, a program or a cdktf.out folder, with the files it refers to"
                takes_folder=true
                {on_pick}
            />
            <button class="button" title="Your workspaces in this browser" onclick={on_earlier}>{"Earlier"}</button>
            <p class="tagline">{"Terraform to CDK code and back. Nothing leaves your browser."}</p>
            <span class="activity">{status}</span>
            <Verdict round_trip={round_trip.clone()} />
            <ThemeButton />
            <button class="button share" title="Copy a link that holds this source" onclick={on_share}>
                {Icon::Share.view()}{"Share"}
            </button>
            // Not `disabled`, which would keep the reason from the keyboard and from touch.
            <button
                class="button download"
                title={obstacle.unwrap_or("Download the whole project as a zip")}
                aria-disabled={obstacle.is_some().to_string()}
                onclick={on_download}
            >
                {Icon::Download.view()}{"Download"}
            </button>
        </header>
    }
}

use std::rc::Rc;

use twinform_core::api::RoundTrip;
use yew::prelude::*;

use super::fields::menu;
use super::icon::Icon;
use super::open_button::OpenButton;
use super::round_trip;
use super::theme_button::ThemeButton;
use crate::page::converter::Activity;
use crate::page::message::{Dialog, Message};
use crate::work::examples;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub activity: Activity,
    /// Why there is nothing to download, if so.
    pub blocker: Option<&'static str>,
    pub round_trip: Option<Rc<RoundTrip>>,
    pub on_message: Callback<Message>,
}

#[component]
pub fn Header(props: &Props) -> Html {
    let Props { activity, blocker, round_trip, on_message } = props;
    let on_pick = &on_message.reform(|picked| Message::Pick(picked, false));
    let on_earlier = on_message.reform(|_| Message::ShowDialog(Some(Dialog::Workspaces)));
    let titles = Vec::from_iter(examples::ALL.iter().map(|example| example.title));
    let on_example = on_message.filter_reform(|index: usize| examples::ALL.get(index).map(Message::ShowExample));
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
            {menu(["Examples", "Open an example"], &titles, Callback::from(move |index| _ = on_example.emit(index)))}
            <OpenButton label="Open files…" title="Open source files, the files that they need, a zip or a provider schema" {on_pick} />
            <OpenButton
                label="Open folder…"
                title="Open a module, a program or a cdktf.out folder, with the files it refers to"
                takes_folder=true
                {on_pick}
            />
            <button class="button" title="List the workspaces that are saved in this browser" onclick={on_earlier}>{"Earlier"}</button>
            <p class="tagline">{"Terraform to CDK code and back. Nothing leaves your browser."}</p>
            <span class="activity">{status}</span>
            {round_trip::view(round_trip.as_deref())}
            <ThemeButton />
            <button class="button share" title="Copy a link that holds this source" onclick={on_message.reform(|_| Message::Share)}>
                {Icon::Share.view()}{"Share"}
            </button>
            // Not `disabled`, which would hide the reason from keyboard and touch users.
            <button
                class="button download"
                title={blocker.unwrap_or("Download the whole project as a zip")}
                aria-disabled={blocker.is_some().to_string()}
                onclick={on_message.reform(|_| Message::Download)}
            >
                {Icon::Download.view()}{"Download"}
            </button>
        </header>
    }
}

//! What blue and green are, and how the migration goes.

use twinform_core::api::plan::Strategy;
use yew::prelude::*;

use super::props::Props;
use crate::page::changes::Change;
use crate::page::message::Message;
use crate::page::views::fields::{picker, typed};
use crate::page::views::icon::Icon;
use crate::page::views::open_button::OpenButton;
use crate::protocol::{BlueChoice, Side, Slot, shown_name};

pub fn view(props: &Props, strategy: Strategy) -> Html {
    html! {
        <div class="migration-settings" role="group" aria-label="Settings">
            <div class="settings">{blue(props)}</div>
            <div class="settings">{way(props, strategy)}</div>
        </div>
    }
}

fn blue(props: &Props) -> Html {
    let Props { result, choices, folder, on_message, .. } = props;
    let report = &result.report;
    let paths = report.candidates.iter().cloned().map(BlueChoice::Path);
    let named = |choice: BlueChoice| (Some(choice.clone()), choice.display_name(folder));
    let open = report.blue.is_none().then(|| (None, "choose…".to_owned()));
    let sides = open.into_iter().chain(paths.chain([BlueChoice::Same, BlueChoice::Serving]).map(named));
    let on_blue = on_message
        .reform(|choice: Option<BlueChoice>| Message::Change(Change::ChooseBlue(choice.unwrap_or(BlueChoice::Same))));
    let in_use = report.in_use.iter().filter(|(slot, _)| *slot != Slot::Plan).map(|(slot, file)| {
        let (name, removed) = (shown_name(folder, file), file.clone());
        let remove = on_message.reform(move |_| Message::Change(Change::Delete(vec![removed.clone()])));
        html! {
            <p class="setting">
                <span>{slot.title()}</span><span class="value">{&name}</span>
                if props.attached.contains(file) {
                    {Icon::Close.button(format!("Remove {name}"), remove)}
                }
            </p>
        }
    });
    let has_slot = |wanted: &[Slot]| report.in_use.iter().any(|(slot, _)| wanted.contains(slot));
    let is_file = matches!(&report.blue, Some(BlueChoice::Path(path)) if path.ends_with(".tfstate") || Slot::has(path));
    html! {
        <>
            {picker(["Blue", "What runs today. Green is the source"], sides.collect(), &report.blue, &on_blue)}
            if report.blue == Some(BlueChoice::Serving) {
                <label class="setting">
                    <input
                        aria-label="What serves today"
                        placeholder="203.0.113.7"
                        spellcheck="false"
                        value={choices.migration.serves.clone()}
                        oninput={props.choice_setter(|choices, event| choices.migration.serves = typed(&event))}
                    />
                </label>
            }
            {side(
                ["Blue's stack", "Blue's variables"],
                &report.blue_side,
                folder,
                [props.choice_setter(|choices, name| choices.migration.blue_stack = Some(name)), props.choice_setter(|choices, file| choices.migration.blue_variable_file = Some(file))],
            )}
            <OpenButton label="Open blue…" title="Open the folder of what runs today" takes_folder=true on_pick={on_message.reform(|picked| Message::Pick(picked, true))} />
            <button class="button" title="Make a copy of the current source blue. Then edit the source to make green" onclick={on_message.reform(|_| Message::Change(Change::KeepAsBlue))}>
                {"Keep as blue"}
            </button>
            if !has_slot(&[Slot::State, Slot::Listing]) && !is_file && report.blue != Some(BlueChoice::Serving) {
                <OpenButton
                    label="Add blue's state…"
                    title="Open a state, or the output of describe-stack-resources, to fill in the IDs"
                    on_pick={on_message.reform(|picked| Message::Pick(picked, false))}
                />
            }
            {for in_use}
        </>
    }
}

fn way(props: &Props, strategy: Strategy) -> Html {
    let Props { result, choices, folder, on_message, .. } = props;
    let recommended = result.planned.as_ref().map(|planned| planned.plan.recommended);
    let title = |choice: Strategy| {
        (choice, format!("{}{}", choice.title(), if Some(choice) == recommended { " (recommended)" } else { "" }))
    };
    let on_strategy = props.choice_setter(|choices, strategy| {
        (choices.timeline.strategy, choices.timeline.phase) = (Some(strategy), None)
    });
    let (options, tools) = (&choices.migration, vec![(false, "tofu".to_owned()), (true, "terraform".to_owned())]);
    let on_variable_file =
        props.choice_setter(|choices, file: String| choices.variable_file = Some(file).filter(|file| !file.is_empty()));
    html! {
        <>
            {side(["Green's stack", "Green's variables"], &result.report.green_side, folder, [on_message.reform(Message::ShowStack), on_variable_file])}
            {picker(["Way", "Build green beside blue, or change the running resources in place"], [Strategy::BlueGreen, Strategy::InPlace].map(title).into(), &strategy, &on_strategy)}
            // An invalid value blocks both strategies, so its field must stay visible.
            if strategy == Strategy::BlueGreen || result.report.planned.is_none() {
                <label class="setting" title="The percentage of the traffic that green gets at each step">
                    <span>{"Steps"}</span>
                    <input class="medium" placeholder="10,50,100" value={options.steps.clone()} oninput={props.choice_setter(|choices, event| choices.migration.steps = typed(&event))} />
                </label>
                <label class="setting" title="How many days blue and green both run">
                    <span>{"Days"}</span>
                    <DaysField days={options.days} on_type={props.choice_setter(|choices, days| choices.migration.days = days)} />
                </label>
            }
            {picker(["Tool", "The program that the commands call"], tools, &options.uses_terraform, &props.choice_setter(|choices, choice| choices.migration.uses_terraform = choice))}
            if !choices.workspace.trim().is_empty() {
                <p class="setting" title="Change it under Graph"><span>{"Workspace"}</span><span class="value">{&choices.workspace}</span></p>
            }
        </>
    }
}

/// The stack and the variable file of one side, where there is a choice.
fn side(
    [stack, variables]: [&'static str; 2],
    side: &Side,
    folder: &str,
    [on_stack, on_file]: [Callback<String>; 2],
) -> Html {
    let open = side.stack.is_empty().then(|| (String::new(), "choose…".to_owned()));
    let stacks = open.into_iter().chain(side.stacks.iter().map(|name| (name.clone(), name.clone())));
    let gone = Some(&side.variable_file).filter(|file| !file.is_empty() && !side.variable_files.contains(file));
    let files = side.variable_files.iter().chain(gone).map(|file| (file.clone(), shown_name(folder, file)));
    let files = Vec::from_iter([(String::new(), "no file".to_owned())].into_iter().chain(files));
    html! {
        <>
            if side.stacks.len() > 1 {
                {picker([stack, "Each stack has a migration of its own"], stacks.collect(), &side.stack, &on_stack)}
            }
            if files.len() > 1 {
                {picker([variables, "A variable file, as with --var-file"], files, &side.variable_file, &on_file)}
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct DaysProps {
    days: Option<u32>,
    on_type: Callback<Option<u32>>,
}

/// The field keeps invalid text, so that the user can see what the error is about.
#[component]
fn DaysField(DaysProps { days, on_type }: &DaysProps) -> Html {
    let text = use_state_eq(String::new);
    let value =
        days.filter(|_| text.trim().parse().ok() != *days).map_or_else(|| (*text).clone(), |days| days.to_string());
    let oninput = on_type.reform(move |event| {
        text.set(typed(&event));
        typed(&event).trim().parse().ok()
    });
    html! { <input class="tiny" inputmode="numeric" aria-invalid={days.is_none().to_string()} {value} {oninput} /> }
}

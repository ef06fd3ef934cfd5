//! The details of the selected node, or the cycles if no node is selected.

use twinform_core::api::picture::{Cause, Change, Inspection};
use twinform_core::api::{Location, counted};
use yew::prelude::*;

use super::props::{Props, link};
use crate::page::message::Message;
use crate::page::views::list::list;

type OnSelect = Callback<Option<String>>;

pub fn view(props: &Props, on_select: &OnSelect) -> Html {
    let cycles = &props.report.answers.cycles;
    match &props.report.selected {
        Some(selected) => node(props, &selected.inspection, on_select),
        None => list(cycles, |cycle| {
            let row = |cause: &Cause| html! { <>{link(&cause.from, on_select)}{" needs "}{edge(props, cause, &cause.to, on_select)}</> };
            html! { <section aria-label="Cycle"><h3 class="fault">{"Cycle"}</h3>{list(cycle, row)}</section> }
        }),
    }
}

fn node(props: &Props, inspection: &Inspection, on_select: &OnSelect) -> Html {
    let Inspection {
        address,
        kind,
        location,
        source,
        value,
        fault,
        instances,
        outgoing,
        incoming,
        needs,
        blast_radius,
    } = inspection;
    let is_focused = props.query.view.focus.as_ref() == Some(address);
    let focused = address.clone();
    let is_plain = |(own, change): &(String, Change)| own == address && *change == Change::default();
    html! {
        <>
            <div class="heading">
                <h3>{address}</h3>
                <span class="note">{kind.noun()}</span>
                {location_button(props, location)}
                <button
                    class="button"
                    title="Show only this node, what it needs, and what needs it"
                    aria-pressed={is_focused.to_string()}
                    onclick={props.focus_setter().reform(move |_| Some(focused.clone()))}
                >
                    {"Focus"}
                </button>
            </div>
            if let Some(fault) = fault {
                <p class="fault">{fault}</p>
            }
            if let Some(text) = source.as_ref().or(value.as_ref()) {
                <p class="value">{text}</p>
            }
            <div class="columns">
                {match instances.as_deref() {
                    None => html! { <section aria-label="Instances"><h4>{"Instances: unknown"}</h4></section> },
                    Some([only]) if is_plain(only) => Html::default(),
                    Some(all) => section("Instances", all, |(own, change)| instance(own, change)),
                }}
                {section("Refers to", outgoing, |cause| edge(props, cause, &cause.to, on_select))}
                {section("Referred to by", incoming, |cause| edge(props, cause, &cause.from, on_select))}
                {section("Needs", needs, |other| link(other, on_select))}
                {section("Blast radius", blast_radius, |other| link(other, on_select))}
            </div>
        </>
    }
}

fn section<T>(title: &'static str, items: &[T], row: impl Fn(&T) -> Html) -> Html {
    counted_section(title, items.len(), list(items, row))
}

fn counted_section(title: &'static str, count: usize, list: Html) -> Html {
    html! { <section aria-label={title}><h4>{format!("{title}: {count}")}</h4>{list}</section> }
}

fn edge(props: &Props, cause: &Cause, other: &str, on_select: &OnSelect) -> Html {
    html! { <>{link(other, on_select)}{" "}<span class="note">{&cause.argument}</span>{" "}{location_button(props, &cause.location)}</> }
}

fn location_button(props: &Props, location: &Option<Location>) -> Html {
    let Some(location) = location.clone() else { return Html::default() };
    let text = format!("{}:{}", location.path, location.start.line);
    html! { <button class="place" onclick={props.on_message.reform(move |_| Message::Reveal(location.clone(), true))}>{text}</button> }
}

fn instance(address: &str, change: &Change) -> Html {
    let Change { action, changed, forcing, drift, drifted, is_import, moved_from, deposed, .. } = change;
    let others = [
        is_import.then(|| "import".to_owned()),
        moved_from.as_ref().map(|earlier| format!("move from {earlier}")),
        (*deposed > 0).then(|| format!("delete {}", counted(*deposed, "deposed object"))),
    ];
    let named = |name: &String| {
        let forces = forcing.iter().any(|forcing| name.split(['.', '[']).next() == Some(forcing));
        if forces { format!("{name} (forces replacement)") } else { name.clone() }
    };
    let only_forcing = forcing.iter().filter(|forced| !changed.iter().any(|name| name.starts_with(*forced)));
    let changed: Vec<String> = changed.iter().chain(only_forcing).map(named).collect();
    html! {
        <>
            <span class="address">{address}</span>
            if let Some(action) = action {
                {" "}<span class={action.name()}>{action.name()}</span>{" "}<span class="note">{changed.join(", ")}</span>
            }
            {for others.into_iter().flatten().map(|words| html! { <p>{words}</p> })}
            if drift.is_some() {
                <p>
                    <span class="update">{"drift"}</span>{" "}
                    <span class="note" title={counted(drifted.len(), "attribute")}>
                        {if drifted.is_empty() { "deleted outside Terraform".to_owned() } else { drifted.join(", ") }}
                    </span>
                </p>
            }
        </>
    }
}

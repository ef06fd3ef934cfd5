//! The graph's settings.

use twinform_core::api::picture::View;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::props::Props;
use crate::page::message::Message;
use crate::page::views::fields::{menu, picker, typed};
use crate::page::views::settings_bar::stack_picker;
use crate::protocol::{Format, GraphQuery};

const SEARCH_ID: &str = "graph-search";

const FORMATS: [(&str, Format); 5] = [
    ("SVG", Format::Svg),
    ("PNG", Format::Png),
    ("Mermaid", Format::Mermaid),
    ("DOT", Format::Dot),
    ("JSON", Format::Json),
];

pub fn view(props: &Props, on_select: &Callback<Option<String>>) -> Html {
    let Props { report, query, on_message } = props;
    let on_export =
        on_message.filter_reform(|index: usize| FORMATS.get(index).map(|(_, format)| Message::Export(*format)));
    let choices = &report.choices;
    let has_modules = report.drawing.iter().flat_map(|drawing| &drawing.items).any(|item| item.is_folded.is_some());
    html! {
        <div class="settings graph-settings" role="group" aria-label="Settings">
            {search(props, on_select)}
            if choices.stacks.len() > 1 {
                {stack_picker(&choices.stacks, Some(&query.stack), on_message)}
            }
            {file_picker(props, ["Show", "The configuration, or a state or plan of it", "configuration"], &choices.records, |query| &mut query.record)}
            if choices.is_evaluated {
                {file_picker(props, ["Variables", "A variable file, as with -var-file", "defaults"], &choices.variable_files, |query| &mut query.variable_file)}
                <label class="setting" title="The value of terraform.workspace">
                    <span>{"Workspace"}</span>
                    <input
                        class="short"
                        value={query.workspace.clone()}
                        placeholder="default"
                        spellcheck="false"
                        autocapitalize="off"
                        autocomplete="off"
                        oninput={props.query_setter(|query, event| query.workspace = typed(&event))}
                    />
                </label>
            }
            {switch(props, "Instances", "Show a node for each instance that count and for_each make", |view| &mut view.instances)}
            {switch(props, "Values", "Show variables, local values, outputs, providers and checks", |view| &mut view.values)}
            {switch(props, "All edges", "Also show the edges that a longer path already implies", |view| &mut view.all_edges)}
            if query.view.instances {
                {switch(props, "Show keys", "Also show the instance keys that come from a variable file, or that may be secrets", |view| &mut view.show_keys)}
            }
            if has_modules {
                {fold_switch(props)}
            }
            {menu(["Export", "Save the graph as it is shown"], &FORMATS.map(|(name, _)| name), Callback::from(move |index| _ = on_export.emit(index)))}
        </div>
    }
}

pub fn focus_search() -> Option<()> {
    gloo::utils::document().get_element_by_id(SEARCH_ID)?.dyn_into::<HtmlElement>().ok()?.focus().ok()
}

/// Enter goes from one match to the next.
fn search(props: &Props, on_select: &Callback<Option<String>>) -> Html {
    let (report, on_select) = (props.report.clone(), on_select.clone());
    let onkeydown = move |event: KeyboardEvent| {
        let after = report.selected.as_ref().and_then(|selected| selected.item).map_or(0, |item| item + 1);
        let next = report.found.range(after..).next().or(report.found.first()).filter(|_| event.key() == "Enter");
        let next = next.and_then(|item| report.drawing.as_ref()?.items.get(*item));
        next.into_iter().for_each(|item| on_select.emit(Some(item.address.clone())));
    };
    html! {
        <label class="setting">
            <input
                id={SEARCH_ID}
                type="search"
                aria-label="Find a node"
                placeholder="Find"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                value={props.query.search.clone()}
                oninput={props.query_setter(|query, event| query.search = typed(&event))}
                {onkeydown}
            />
            if !props.query.search.trim().is_empty() {
                <output>{format!("{} found", props.report.found.len())}</output>
            }
        </label>
    }
}

/// The three texts are the label, the tooltip, and the name of the option for no file.
fn file_picker(
    props: &Props,
    [label, help, none]: [&'static str; 3],
    files: &[(String, String)],
    field: fn(&mut GraphQuery) -> &mut Option<String>,
) -> Html {
    let chosen = field(&mut props.query.clone()).take().filter(|chosen| files.iter().any(|(file, _)| file == chosen));
    let choices = std::iter::once((None, none.to_owned()))
        .chain(files.iter().map(|(file, name)| (Some(file.clone()), name.clone())));
    let on_choose = props.query_setter(move |query, file| *field(query) = file);
    html! { if !files.is_empty() { {picker([label, help], choices.collect(), &chosen, &on_choose)} } }
}

fn switch(props: &Props, label: &'static str, title: &'static str, field: fn(&mut View) -> &mut bool) -> Html {
    let onchange = props.query_setter(move |query, _| *field(&mut query.view) ^= true);
    checkbox(label, title, *field(&mut props.query.view.clone()), onchange)
}

/// The box is also ticked if a large graph was folded automatically, so that one click unfolds all of it.
fn fold_switch(props: &Props) -> Html {
    let is_ticked = props.query.view.folds_all
        || props
            .report
            .drawing
            .as_ref()
            .is_some_and(|drawing| drawing.is_folded_for_size && !props.query.view.unfolds_all);
    let onchange = props.query_setter(move |query, _| {
        (query.view.folds_all, query.view.unfolds_all) = (!is_ticked, is_ticked);
        (query.view.fold_exceptions, query.view.unfolded) = Default::default();
    });
    checkbox("Fold all", "Show each module as one node", is_ticked, onchange)
}

fn checkbox(label: &'static str, title: &'static str, checked: bool, onchange: Callback<Event>) -> Html {
    html! { <label class="switch" {title}><input type="checkbox" {checked} {onchange} />{label}</label> }
}

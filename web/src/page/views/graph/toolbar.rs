//! What the graph is of, and how much of it shows.

use twinform_core::api::picture::View;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Props;
use crate::page::views::fields::{picker, typed};
use crate::page::views::menu::Menu;
use crate::page::views::settings_bar::stack_picker;
use crate::protocol::{Format, Query};

const SEARCH_ID: &str = "graph-search";

const FORMATS: [(&str, Format); 5] = [
    ("SVG", Format::Svg),
    ("PNG", Format::Png),
    ("Mermaid", Format::Mermaid),
    ("DOT", Format::Dot),
    ("JSON", Format::Json),
];

pub fn view(props: &Props, on_select: &Callback<Option<String>>) -> Html {
    let Props { survey, query, on_show_stack, on_export, .. } = props;
    let choices = &survey.choices;
    let has_modules = survey.drawing.iter().flat_map(|drawing| &drawing.items).any(|item| item.is_folded.is_some());
    html! {
        <div class="settings graph-settings" role="group" aria-label="Settings">
            {search(props, on_select)}
            if choices.stacks.len() > 1 {
                {stack_picker(&choices.stacks, Some(&query.stack), on_show_stack)}
            }
            {file_picker(props, ["Show", "The configuration, or a state or plan of it", "configuration"], &choices.records, |query| &mut query.record)}
            if choices.is_evaluated {
                {file_picker(props, ["Variables", "A file of values, as after -var-file", "defaults"], &choices.variable_files, |query| &mut query.variable_file)}
                <label class="setting" title="The value of terraform.workspace">
                    <span>{"Workspace"}</span>
                    <input
                        class="short"
                        value={query.workspace.clone()}
                        placeholder="default"
                        spellcheck="false"
                        autocapitalize="off"
                        autocomplete="off"
                        oninput={props.asker(|query, event| query.workspace = typed(&event))}
                    />
                </label>
            }
            {switch(props, "Instances", "A node for each instance that count and for_each make", |view| &mut view.instances)}
            {switch(props, "Values", "Variables, local values, outputs, providers and checks", |view| &mut view.values)}
            {switch(props, "All edges", "Also the edges that a longer way implies", |view| &mut view.all_edges)}
            if query.view.instances {
                {switch(props, "Show keys", "Also the keys that a variable file gave, or that may be secrets", |view| &mut view.show_keys)}
            }
            if has_modules {
                {fold_switch(props)}
            }
            <Menu
                label="Export"
                title="Save the graph as it is shown"
                items={FORMATS.map(|(name, _)| name.to_owned()).to_vec()}
                on_choose={on_export.reform(|index: usize| FORMATS.get(index).map_or(Format::Svg, |(_, format)| *format))}
            />
        </div>
    }
}

pub fn focus_search() -> Option<()> {
    gloo::utils::document().get_element_by_id(SEARCH_ID)?.dyn_into::<HtmlElement>().ok()?.focus().ok()
}

/// Enter goes from one match to the next.
fn search(props: &Props, on_select: &Callback<Option<String>>) -> Html {
    let (survey, on_select) = (props.survey.clone(), on_select.clone());
    let onkeydown = move |event: KeyboardEvent| {
        let after = survey.selected.as_ref().and_then(|selected| selected.item).map_or(0, |item| item + 1);
        let next = survey.found.range(after..).next().or(survey.found.first()).filter(|_| event.key() == "Enter");
        let next = next.and_then(|item| survey.drawing.as_ref()?.items.get(*item));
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
                oninput={props.asker(|query, event| query.search = typed(&event))}
                {onkeydown}
            />
            if !props.query.search.trim().is_empty() {
                <output>{format!("{} found", props.survey.found.len())}</output>
            }
        </label>
    }
}

/// The words are its label, its help, and what it says without a file.
fn file_picker(
    props: &Props,
    [label, help, none]: [&'static str; 3],
    files: &[(String, String)],
    field: fn(&mut Query) -> &mut Option<String>,
) -> Html {
    let chosen = field(&mut props.query.clone()).take().filter(|chosen| files.iter().any(|(file, _)| file == chosen));
    let choices = std::iter::once((None, none.to_owned()))
        .chain(files.iter().map(|(file, name)| (Some(file.clone()), name.clone())));
    let on_choose = props.asker(move |query, file| *field(query) = file);
    html! { if !files.is_empty() { {picker([label, help], choices.collect(), &chosen, &on_choose)} } }
}

fn switch(props: &Props, label: &'static str, title: &'static str, field: fn(&mut View) -> &mut bool) -> Html {
    let onchange = props.asker(move |query, _| *field(&mut query.view) ^= true);
    checkbox(label, title, *field(&mut props.query.view.clone()), onchange)
}

/// It is also ticked where a large graph has opened folded, so that one click opens all of it.
fn fold_switch(props: &Props) -> Html {
    let is_ticked = props.query.view.folds_all
        || props.survey.drawing.as_ref().is_some_and(|it| it.is_folded_for_size && !props.query.view.unfolds_all);
    let onchange = props.asker(move |query, _| {
        (query.view.folds_all, query.view.unfolds_all) = (!is_ticked, is_ticked);
        (query.view.fold_exceptions, query.view.unfolded) = Default::default();
    });
    checkbox("Fold all", "Each module as one node", is_ticked, onchange)
}

fn checkbox(label: &'static str, title: &'static str, checked: bool, onchange: Callback<Event>) -> Html {
    html! { <label class="switch" {title}><input type="checkbox" {checked} {onchange} />{label}</label> }
}

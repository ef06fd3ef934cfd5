use std::rc::Rc;

use twinform_core::{Layout, Target};
use yew::prelude::*;

use super::copy_button::CopyButton;
use super::icon::Icon;
use super::settings_bar::SettingsBar;
use super::tab_list::{Tab, tab_list};
use crate::page::editor::{Document, use_editor};
use crate::page::results::Rendering;
use crate::protocol::{Settings, VIEWS};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub rendering: Rendering,
    pub view: Target,
    /// Shown in place of the view.
    pub graph: Option<Html>,
    pub graph_is_stale: bool,
    pub stack: Rc<str>,
    /// The source's.
    pub layout: Layout,
    pub settings: Settings,
    pub on_show: Callback<Target>,
    pub on_show_graph: Callback<()>,
    pub on_show_stack: Callback<String>,
    pub on_swap: Callback<()>,
    pub on_configure: Callback<Settings>,
}

#[component]
pub fn OutputPane(props: &Props) -> Html {
    let Props { rendering, view, graph, stack, layout, settings, on_show_stack, on_swap, on_configure, .. } = props;
    let view = *view;
    let is_wide = use_state_eq(|| false);
    let widen = {
        let is_wide = is_wide.clone();
        move |_| is_wide.set(!*is_wide)
    };
    let (stack, text) = rendering.stack(stack).map(|stack| (stack.name.clone(), stack.text.clone())).unzip();
    let stacks: Vec<_> = rendering.stacks.iter().map(|stack| stack.name.clone()).collect();
    let is_stale = if graph.is_some() { props.graph_is_stale } else { rendering.is_stale };
    let classes =
        classes!("pane", "output", is_stale.then_some("stale"), (*is_wide && graph.is_some()).then_some("wide"));
    html! {
        <section class={classes} aria-label="Output">
            <div class="pane-bar">
                {tabs(props)}
                if graph.is_none() {
                    <button
                        class="icon-button swap"
                        aria-label="Swap the sides"
                        title={format!("Swap the sides: edit the {}", title(view))}
                        onclick={on_swap.reform(|_| ())}
                    >
                        {Icon::Swap.view()}
                    </button>
                }
                if is_stale {
                    <span class="stale-mark" title="This is the last result that converted.">{"Out of date"}</span>
                }
                if graph.is_some() {
                    <button class="quiet-button" title="Hide or show the source" aria-pressed={is_wide.to_string()} onclick={widen}>
                        {Icon::Widen.view()}{"Wide"}
                    </button>
                } else {
                    <CopyButton subject={title(view)} text={text.clone()} />
                }
            </div>
            if let Some(graph) = graph {
                {graph.clone()}
            } else {
                <SettingsBar
                    {view}
                    layout={*layout}
                    {stacks}
                    {stack}
                    settings={settings.clone()}
                    {on_show_stack}
                    on_change={on_configure}
                />
                <div class="pane-body" role="tabpanel" aria-label={title(view)}>
                    <CodeView {view} text={text.unwrap_or_default()} />
                    if rendering.stacks.is_empty() && rendering.has_errors() {
                        <p class="placeholder">{format!("The {} appears once the errors are fixed.", title(view))}</p>
                    }
                </div>
            }
        </section>
    }
}

fn tabs(Props { view, graph, layout, on_show, on_show_graph, .. }: &Props) -> Html {
    let conversions = VIEWS.into_iter().filter(|_| *layout != Layout::Units).map(|other| Tab {
        title: title(other),
        is_selected: other == *view && graph.is_none(),
        on_select: on_show.reform(move |()| other),
    });
    let graph = Tab { title: "Graph", is_selected: graph.is_some(), on_select: on_show_graph.clone() };
    tab_list("Views", conversions.chain([graph]).collect())
}

fn title(view: Target) -> &'static str {
    match view {
        Target::TypeScript => "TypeScript",
        Target::Python => "Python",
        Target::Hcl => "HCL",
        Target::Json => "JSON",
    }
}

#[derive(Properties, PartialEq)]
struct CodeProps {
    view: Target,
    text: Rc<str>,
}

#[component]
fn CodeView(CodeProps { view, text }: &CodeProps) -> Html {
    let editor = use_editor(None);
    let node = editor.node.clone();
    use_effect_with((*view, text.clone()), move |(view, text)| {
        editor.show(Document { key: *view as u32, label: title(*view), language: *view, text: "" });
        editor.replace_text(text);
    });
    html! { <div class="editor" ref={node} /> }
}

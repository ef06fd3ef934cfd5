use std::rc::Rc;

use twinform_core::{Layout, Target};
use yew::prelude::*;

use super::copy_button::CopyButton;
use super::icon::Icon;
use super::settings_bar::SettingsBar;
use super::tab_list::{Tab, tab_list};
use crate::page::editor::{Document, Listeners, use_editor};
use crate::page::results::Rendering;
use crate::page::spotlight::Lit;
use crate::protocol::{Settings, VIEWS};

/// What the right-hand side shows.
#[derive(Debug, Default, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Pane {
    #[default]
    Conversion,
    Graph,
    Migration,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub rendering: Rendering,
    pub view: Target,
    pub pane: Pane,
    /// The graph or the migration, and whether it is of earlier input.
    pub picture: Option<(Html, bool)>,
    pub stack: Rc<str>,
    /// The source's.
    pub layout: Layout,
    /// Whether files without a tab are open.
    pub has_files: bool,
    pub settings: Settings,
    pub lit: Option<Lit>,
    pub on_point: Callback<usize>,
    pub on_show: Callback<Target>,
    pub on_turn_to: Callback<Pane>,
    pub on_show_stack: Callback<String>,
    pub on_swap: Callback<()>,
    pub on_configure: Callback<Settings>,
}

#[component]
pub fn OutputPane(props: &Props) -> Html {
    let Props { rendering, view, picture, stack, layout, settings, on_show_stack, on_swap, on_configure, .. } = props;
    let view = *view;
    let is_wide = use_state_eq(|| false);
    let widen = {
        let is_wide = is_wide.clone();
        move |_| is_wide.set(!*is_wide)
    };
    let (stack, text) = rendering.stack(stack).map(|stack| (stack.name.clone(), stack.text.clone())).unzip();
    let stacks: Vec<_> = rendering.stacks.iter().map(|stack| stack.name.clone()).collect();
    let is_stale = picture.as_ref().map_or(rendering.is_stale, |(_, is_stale)| *is_stale);
    let classes =
        classes!("pane", "output", is_stale.then_some("stale"), (*is_wide && picture.is_some()).then_some("wide"));
    html! {
        <section class={classes} aria-label="Output">
            <div class="pane-bar">
                {tabs(props)}
                if picture.is_none() {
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
                if picture.is_some() {
                    <button class="quiet-button" title="Hide or show the source" aria-pressed={is_wide.to_string()} onclick={widen}>
                        {Icon::Widen.view()}{"Wide"}
                    </button>
                } else {
                    <CopyButton subject={title(view)} text={text.clone()} />
                }
            </div>
            if let Some((picture, _)) = picture {
                {picture.clone()}
            } else {
                <SettingsBar
                    {view}
                    layout={*layout}
                    has_files={props.has_files}
                    {stacks}
                    {stack}
                    settings={settings.clone()}
                    {on_show_stack}
                    on_change={on_configure}
                />
                <div class="pane-body" role="tabpanel" aria-label={title(view)}>
                    <CodeView {view} text={text.unwrap_or_default()} lit={props.lit.clone()} on_point={&props.on_point} />
                    if rendering.stacks.is_empty() && rendering.has_errors() {
                        <p class="placeholder">{format!("The {} appears once the errors are fixed.", title(view))}</p>
                    }
                </div>
            }
        </section>
    }
}

fn tabs(Props { view, pane, layout, on_show, on_turn_to, .. }: &Props) -> Html {
    let conversions = VIEWS.into_iter().map(|other| Tab {
        title: title(other),
        is_selected: other == *view && *pane == Pane::Conversion,
        on_select: on_show.reform(move |()| other),
    });
    let tab =
        |title, other: Pane| Tab { title, is_selected: *pane == other, on_select: on_turn_to.reform(move |()| other) };
    let mut tabs = Vec::from_iter(conversions.chain([tab("Graph", Pane::Graph), tab("Migrate", Pane::Migration)]));
    tabs.retain(|tab| *layout != Layout::Units || tab.title == "Graph");
    tab_list("Views", tabs)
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
    lit: Option<Lit>,
    on_point: Callback<usize>,
}

#[component]
fn CodeView(CodeProps { view, text, lit, on_point }: &CodeProps) -> Html {
    let editor = use_editor(Listeners { on_point: on_point.clone(), ..Listeners::default() });
    let node = editor.node.clone();
    use_effect_with(*view, {
        let editor = editor.clone();
        move |view| editor.show(Document { key: *view as u32, label: title(*view), language: *view, text: "" })
    });
    use_effect_with((*view, text.clone()), {
        let editor = editor.clone();
        move |(_, text)| editor.replace_text(text)
    });
    use_effect_with((*view, text.clone(), lit.clone()), move |(.., lit)| editor.light(lit.as_ref()));
    html! { <div class="editor" ref={node} /> }
}

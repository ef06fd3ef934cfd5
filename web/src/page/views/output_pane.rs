use std::rc::Rc;

use twinform_core::{Layout, Target};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::copy_button::CopyButton;
use super::icon::Icon;
use super::settings_bar::SettingsBar;
use crate::page::editor::{Document, use_editor};
use crate::page::results::Rendering;
use crate::protocol::{Settings, VIEWS};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub rendering: Rendering,
    pub view: Target,
    pub stack: Rc<str>,
    /// The source's.
    pub layout: Layout,
    pub settings: Settings,
    pub on_show: Callback<Target>,
    pub on_show_stack: Callback<String>,
    pub on_swap: Callback<()>,
    pub on_configure: Callback<Settings>,
}

#[component]
pub fn OutputPane(props: &Props) -> Html {
    let Props { rendering, view, stack, layout, settings, on_show, on_show_stack, on_swap, on_configure } = props;
    let view = *view;
    let (stack, text) = rendering.stack(stack).map(|stack| (stack.name.clone(), stack.text.clone())).unzip();
    let stacks: Vec<_> = rendering.stacks.iter().map(|stack| stack.name.clone()).collect();
    html! {
        <section class={classes!("pane", "output", rendering.is_stale.then_some("stale"))} aria-label="Output">
            <div class="pane-bar">
                <ViewTabs selected={view} on_select={on_show} />
                <button
                    class="icon-button swap"
                    aria-label="Swap the sides"
                    title={format!("Swap the sides: edit the {}", title(view))}
                    onclick={on_swap.reform(|_| ())}
                >
                    {Icon::Swap.view()}
                </button>
                if rendering.is_stale {
                    <span class="stale-mark" title="This is the last result that converted.">{"Out of date"}</span>
                }
                <CopyButton subject={title(view)} text={text.clone()} />
            </div>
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
        </section>
    }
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

#[derive(Properties, PartialEq)]
struct TabsProps {
    selected: Target,
    on_select: Callback<Target>,
}

/// Follows the ARIA tabs pattern: one stop for the Tab key, and arrow keys within it.
#[component]
fn ViewTabs(TabsProps { selected, on_select }: &TabsProps) -> Html {
    let tab = |(index, view): (usize, Target)| {
        let is_selected = view == *selected;
        html! {
            <button
                class="tab"
                role="tab"
                aria-selected={is_selected.to_string()}
                tabindex={if is_selected { "0" } else { "-1" }}
                onclick={on_select.reform(move |_| view)}
                onkeydown={move |event| { move_between_tabs(&event, index); }}
            >
                {title(view)}
            </button>
        }
    };
    html! { <div class="tabs" role="tablist" aria-label="Views">{for VIEWS.into_iter().enumerate().map(tab)}</div> }
}

fn move_between_tabs(event: &KeyboardEvent, index: usize) -> Option<()> {
    let count = VIEWS.len();
    let next = match event.key().as_str() {
        "ArrowLeft" => (index + count - 1) % count,
        "ArrowRight" => (index + 1) % count,
        "Home" => 0,
        "End" => count - 1,
        _ => return None,
    };
    event.prevent_default();
    let tabs = event.target_dyn_into::<HtmlElement>()?.parent_element()?.children();
    let tab: HtmlElement = tabs.item(u32::try_from(next).ok()?)?.dyn_into().ok()?;
    tab.click();
    tab.focus().ok()
}

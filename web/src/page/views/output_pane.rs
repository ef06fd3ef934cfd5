use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::copy_button::CopyButton;
use super::settings_bar::SettingsBar;
use crate::page::editor::{Document, Language, use_editor};
use crate::page::results::Results;
use crate::protocol::{Settings, View};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub results: Results,
    pub view: View,
    pub settings: Settings,
    pub on_show: Callback<View>,
    pub on_configure: Callback<Settings>,
}

#[component]
pub fn OutputPane(Props { results, view, settings, on_show, on_configure }: &Props) -> Html {
    let view = *view;
    let output = results.output(view);
    let text = output.map(|output| output.text.clone());
    let is_stale = output.is_some_and(|output| output.is_stale);
    html! {
        <section class={classes!("pane", "output", is_stale.then_some("stale"))} aria-label="Output">
            <div class="pane-bar">
                <ViewTabs selected={view} on_select={on_show} />
                if is_stale {
                    <span class="stale-mark" title="This is the last result that converted.">{"Out of date"}</span>
                }
                <CopyButton subject={title(view)} text={text.clone()} />
            </div>
            <SettingsBar settings={settings.clone()} on_change={on_configure} />
            <p class="view-note" role="status">
                if view == View::Json && settings.is_construct {
                    {"The JSON is always that of the stack. The shape applies to code only."}
                }
            </p>
            <div class="pane-body" role="tabpanel" aria-label={title(view)}>
                <CodeView {view} text={text.unwrap_or_default()} />
            </div>
        </section>
    }
}

fn title(view: View) -> &'static str {
    match view {
        View::TypeScript => "TypeScript",
        View::Python => "Python",
        View::Json => "JSON",
    }
}

#[derive(Properties, PartialEq)]
struct CodeProps {
    view: View,
    text: Rc<str>,
}

#[component]
fn CodeView(CodeProps { view, text }: &CodeProps) -> Html {
    let editor = use_editor(None);
    let node = editor.node.clone();
    use_effect_with((*view, text.clone()), move |(view, text)| {
        let language = match view {
            View::TypeScript => Language::TypeScript,
            View::Python => Language::Python,
            View::Json => Language::Json,
        };
        editor.show(Document { key: *view as u32, label: title(*view), language, text: "" });
        editor.replace_text(text);
    });
    html! { <div class="editor" ref={node} /> }
}

#[derive(Properties, PartialEq)]
struct TabsProps {
    selected: View,
    on_select: Callback<View>,
}

/// Follows the ARIA tabs pattern: one stop for the Tab key, and arrow keys within it.
#[component]
fn ViewTabs(TabsProps { selected, on_select }: &TabsProps) -> Html {
    let tab = |(index, view): (usize, View)| {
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
    html! { <div class="tabs" role="tablist" aria-label="Views">{for View::ALL.into_iter().enumerate().map(tab)}</div> }
}

fn move_between_tabs(event: &KeyboardEvent, index: usize) -> Option<()> {
    let count = View::ALL.len();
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

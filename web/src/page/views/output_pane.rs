use std::rc::Rc;

use twinform_core::api::files::Layout;
use twinform_core::api::{OptionValue, Target};
use yew::prelude::*;

use super::copy_button::CopyButton;
use super::icon::Icon;
use super::settings_bar::SettingsBar;
use super::tab_list::{Tab, tab_list};
use crate::page::editor::{Document, Listeners, use_editor};
use crate::page::highlight::{HighlightedLines, Side};
use crate::page::message::Message;
use crate::page::panes::Screen;
use crate::page::results::ViewResult;
use crate::protocol::Settings;
use crate::work::Pane;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub result: ViewResult,
    pub view: Target,
    pub pane: Pane,
    pub screen: Screen,
    /// The graph or the migration, and whether it is out of date.
    pub picture: Option<(Html, bool)>,
    pub stack: Rc<str>,
    /// The source's layout.
    pub layout: Layout,
    /// Whether the workspace has other files than source files.
    pub has_files: bool,
    pub settings: Settings,
    pub highlight: Option<HighlightedLines>,
    pub on_message: Callback<Message>,
}

#[component]
pub fn OutputPane(props: &Props) -> Html {
    let Props { result, view, screen, picture, stack, layout, settings, on_message, .. } = props;
    let (view, is_wide) = (*view, *screen == Screen::Wide);
    let (stack, text) = result.stack(stack).map(|stack| (stack.name.clone(), stack.text.clone())).unzip();
    let stacks: Vec<_> = result.stacks.iter().map(|stack| stack.name.clone()).collect();
    let is_stale = picture.as_ref().map_or(result.is_stale, |(_, is_stale)| *is_stale);
    let classes = classes!("pane", "output", is_stale.then_some("stale"), is_wide.then_some("wide"));
    html! {
        <section class={classes} aria-label="Output">
            <div class="pane-bar">
                {tabs(props)}
                if picture.is_none() {
                    <button
                        class="icon-button swap"
                        aria-label="Swap the sides"
                        title={format!("Swap the sides: edit the {}", view.title())}
                        onclick={on_message.reform(|_| Message::Swap)}
                    >
                        {Icon::Swap.view()}
                    </button>
                }
                if is_stale {
                    <span class="stale-mark" title="This result is for an earlier version of the source, or for earlier settings.">{"Out of date"}</span>
                }
                if picture.is_some() && !screen.is_compact() {
                    <button class="quiet-button" title="Hide or show the source" aria-pressed={is_wide.to_string()} onclick={on_message.reform(move |_| Message::SetWide(!is_wide))}>
                        {Icon::Widen.view()}{"Wide"}
                    </button>
                } else if picture.is_none() && *screen != Screen::Source {
                    <CopyButton subject={view.title()} text={text.clone()} />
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
                    {on_message}
                />
                <div class="pane-body" role="tabpanel" aria-label={view.title()}>
                    <CodeView {view} text={text.unwrap_or_default()} highlight={props.highlight.clone()} {on_message} />
                    if result.stacks.is_empty() && result.has_errors() {
                        <p class="placeholder">{format!("The {} appears once the errors are fixed.", view.title())}</p>
                    }
                </div>
            }
        </section>
    }
}

fn tabs(Props { view, pane, screen, layout, on_message, .. }: &Props) -> Html {
    let shown = Some(*pane).filter(|_| *screen != Screen::Source);
    let conversions = Target::ALL.iter().copied().map(|other| Tab {
        title: other.title(),
        is_selected: other == *view && shown == Some(Pane::Conversion),
        on_select: on_message.reform(move |()| Message::ShowView(other)),
    });
    let tab = |title, other: Pane| Tab {
        title,
        is_selected: shown == Some(other),
        on_select: on_message.reform(move |()| Message::ShowPane(other)),
    };
    let mut tabs = Vec::from_iter(conversions.chain([tab("Graph", Pane::Graph), tab("Migrate", Pane::Migration)]));
    tabs.retain(|tab| *layout != Layout::Units || tab.title == "Graph");
    if screen.is_compact() {
        tabs.insert(
            0,
            Tab {
                title: "Source",
                is_selected: shown.is_none(),
                on_select: on_message.reform(|()| Message::ShowSource),
            },
        );
    }
    tab_list("Views", tabs)
}

#[derive(Properties, PartialEq)]
struct CodeProps {
    view: Target,
    text: Rc<str>,
    highlight: Option<HighlightedLines>,
    on_message: Callback<Message>,
}

#[component]
fn CodeView(CodeProps { view, text, highlight, on_message }: &CodeProps) -> Html {
    let on_caret_move = on_message.reform(|line| Message::CaretMoved(Side::Output, line));
    let editor = use_editor(Listeners { on_caret_move, ..Listeners::default() });
    let node = editor.node.clone();
    use_effect_with(*view, {
        let editor = editor.clone();
        move |view| editor.show(Document { key: *view as u32, label: view.title(), language: *view, text: "" })
    });
    use_effect_with((*view, text.clone()), {
        let editor = editor.clone();
        move |(_, text)| editor.replace_text(text)
    });
    use_effect_with((*view, text.clone(), highlight.clone()), move |(.., highlight)| {
        editor.highlight(highlight.as_ref())
    });
    html! { <div class="editor" ref={node} /> }
}

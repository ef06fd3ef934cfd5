use std::rc::Rc;

use twinform_core::api::files::Layout;
use twinform_core::api::{OptionValue, Target};
use yew::prelude::*;

use super::copy_button::CopyButton;
use super::icon::Icon;
use super::settings_bar::SettingsBar;
use super::tab_list::{Tab, tab_list};
use crate::page::Message;
use crate::page::editor::{Document, Listeners, use_editor};
use crate::page::results::Rendering;
use crate::page::spotlight::{Lit, Side};
use crate::protocol::Settings;
use crate::work::Pane;

/// Which panes are in sight.
#[derive(Clone, Copy, PartialEq)]
pub enum Screen {
    Split,
    /// The graph or the migration has the source's room too.
    Wide,
    /// A compact screen has one of these two.
    Source,
    Result,
}

impl Screen {
    pub fn name(self) -> &'static str {
        match self {
            Self::Split => "split",
            Self::Wide => "wide",
            Self::Source => "source",
            Self::Result => "result",
        }
    }

    pub fn is_compact(self) -> bool {
        matches!(self, Self::Source | Self::Result)
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub rendering: Rendering,
    pub view: Target,
    pub pane: Pane,
    pub screen: Screen,
    /// The graph or the migration, and whether it is of earlier input.
    pub picture: Option<(Html, bool)>,
    pub stack: Rc<str>,
    /// The source's.
    pub layout: Layout,
    /// Whether there are other files than its sources.
    pub has_files: bool,
    pub settings: Settings,
    pub lit: Option<Lit>,
    pub on_message: Callback<Message>,
}

#[component]
pub fn OutputPane(props: &Props) -> Html {
    let Props { rendering, view, screen, picture, stack, layout, settings, on_message, .. } = props;
    let (view, is_wide) = (*view, *screen == Screen::Wide);
    let (stack, text) = rendering.stack(stack).map(|stack| (stack.name.clone(), stack.text.clone())).unzip();
    let stacks: Vec<_> = rendering.stacks.iter().map(|stack| stack.name.clone()).collect();
    let is_stale = picture.as_ref().map_or(rendering.is_stale, |(_, is_stale)| *is_stale);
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
                    <span class="stale-mark" title="This is the last result that converted.">{"Out of date"}</span>
                }
                if picture.is_some() && !screen.is_compact() {
                    <button class="quiet-button" title="Hide or show the source" aria-pressed={is_wide.to_string()} onclick={on_message.reform(move |_| Message::Widen(!is_wide))}>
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
                    on_show_stack={on_message.reform(Message::ShowStack)}
                    on_change={on_message.reform(Message::Configure)}
                />
                <div class="pane-body" role="tabpanel" aria-label={view.title()}>
                    <CodeView {view} text={text.unwrap_or_default()} lit={props.lit.clone()} on_point={on_message.reform(|line| Message::Point(Side::Output, line))} />
                    if rendering.stacks.is_empty() && rendering.has_errors() {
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
        on_select: on_message.reform(move |()| Message::Show(other)),
    });
    let tab = |title, other: Pane| Tab {
        title,
        is_selected: shown == Some(other),
        on_select: on_message.reform(move |()| Message::TurnTo(other)),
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
    lit: Option<Lit>,
    on_point: Callback<usize>,
}

#[component]
fn CodeView(CodeProps { view, text, lit, on_point }: &CodeProps) -> Html {
    let editor = use_editor(Listeners { on_point: on_point.clone(), ..Listeners::default() });
    let node = editor.node.clone();
    use_effect_with(*view, {
        let editor = editor.clone();
        move |view| editor.show(Document { key: *view as u32, label: view.title(), language: *view, text: "" })
    });
    use_effect_with((*view, text.clone()), {
        let editor = editor.clone();
        move |(_, text)| editor.replace_text(text)
    });
    use_effect_with((*view, text.clone(), lit.clone()), move |(.., lit)| editor.light(lit.as_ref()));
    html! { <div class="editor" ref={node} /> }
}

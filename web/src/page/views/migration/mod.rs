//! The migration's view: its settings, a timeline of phases, the text of one, and panels about the whole plan.

mod changes;
mod check;
mod phase;
mod settings;
mod tables;
mod verdicts;

use std::rc::Rc;

use twinform_core::api::Severity;
use twinform_core::api::plan::{Colour, Phase, Strategy};
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::tab_list::{Tab, tab_list};
use super::viewport::{Marks, Viewport};
use crate::page::Message;
use crate::page::results::MigrationResult;
use crate::protocol::Planned;
use crate::work::Choices;

#[derive(Properties, PartialEq, Clone)]
pub struct Props {
    pub result: MigrationResult,
    pub choices: Choices,
    /// The source's.
    pub folder: String,
    /// The paths of the attachments.
    pub attached: Vec<String>,
    /// There is room for the phase beside the panels.
    pub is_wide: bool,
    pub on_message: Callback<Message>,
}

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Phase,
    Changes,
    Verdicts,
    Picture,
    Risks,
    Cost,
    Advice,
}

const PANELS: [(&str, Panel); 7] = [
    ("Phase", Panel::Phase),
    ("What changes", Panel::Changes),
    ("Verdicts", Panel::Verdicts),
    ("Picture", Panel::Picture),
    ("Risks", Panel::Risks),
    ("Cost", Panel::Cost),
    ("Advice", Panel::Advice),
];

#[component]
pub fn MigrationPane(props: &Props) -> Html {
    let Props { result: MigrationResult { proposed, planned, .. }, choices, is_wide, .. } = props;
    let chosen = use_state_eq(|| None);
    let strategy =
        choices.timeline.strategy.or(planned.as_ref().map(|it| it.plan.recommended)).unwrap_or(Strategy::BlueGreen);
    let phases = planned.as_ref().map_or(&[][..], |planned| planned.plan.phases(strategy));
    let opened = phases.iter().position(|phase| is_phase(choices.timeline.phase.as_deref(), phase));
    let at = opened.unwrap_or_default();
    let stops = use_node_ref();
    use_effect_with((opened, stops.clone()), |(opened, stops)| _ = opened.and_then(|_| scroll_to_current(stops)));
    let check = check::view(props, phases, phases.get(at));
    let Some((planned, phase)) = planned.as_deref().zip(phases.get(at)) else {
        let error = proposed.problems.iter().find(|problem| problem.severity == Severity::Error);
        let text = proposed.question.clone().or(error.map(|error| format!("{} {}", error.message, error.remedy)));
        return html! {
            <div class="migration" role="tabpanel" aria-label="Migrate">
                {settings::view(props, strategy)}
                {check}
                <p class="question" role="status">{text}</p>
            </div>
        };
    };

    let is_offered = |panel: &Panel| match panel {
        Panel::Phase => !is_wide,
        Panel::Picture => strategy == Strategy::BlueGreen,
        _ => true,
    };
    let usual = opened.map(|_| [Panel::Phase, Panel::Picture]).into_iter().flatten();
    let panel = chosen.into_iter().chain(usual).find(is_offered).unwrap_or(Panel::Changes);
    let tab = |(title, own): (&'static str, Panel)| {
        let chosen = chosen.setter();
        Tab { title, is_selected: own == panel, on_select: Callback::from(move |()| chosen.set(Some(own))) }
    };
    let on_phase = props.chooser({
        let chosen = (!is_wide).then(|| chosen.setter());
        move |choices, id| {
            chosen.iter().for_each(|chosen| chosen.set(Some(Panel::Phase)));
            choices.timeline.phase = Some(id);
        }
    });
    // A new key makes a new element, which opens at its top.
    let text = |name: &'static str, key: &str, content: Html| {
        html! { <div key={format!("{name} {key}")} class="plan" role="tabpanel" aria-label={name} tabindex="0">{content}</div> }
    };
    let phase_text = || text("Phase", &phase.id, phase::view(props, phase, at == 0, phases.get(at + 1), &on_phase));
    let (plan, key) = (&planned.plan, (panel as u8).to_string());
    html! {
        <div class="migration" role="tabpanel" aria-label="Migrate">
            {settings::view(props, strategy)}
            {check}
            {timeline(phases, at, &on_phase, &stops)}
            <div class="migration-body">
                {for is_wide.then(phase_text)}
                <div class="migration-panels">
                    <div class="pane-bar">{tab_list("Plan", PANELS.into_iter().filter(|(_, it)| is_offered(it)).map(tab).collect())}</div>
                    {for [match panel {
                        Panel::Phase => phase_text(),
                        Panel::Changes => text("Plan", &key, changes::view(props, plan)),
                        Panel::Verdicts => text("Plan", &key, verdicts::view(props, plan)),
                        Panel::Picture => picture(planned, phase, at),
                        Panel::Risks => text("Plan", &key, tables::risks(plan, strategy)),
                        Panel::Cost => text("Plan", &key, tables::cost(&plan.cost, strategy)),
                        Panel::Advice => text("Plan", &key, tables::advice(plan)),
                    }]}
                </div>
            </div>
        </div>
    }
}

/// A phase's number changes when another comes before it.
fn is_phase(id: Option<&str>, phase: &Phase) -> bool {
    let name = |id: &str| id.trim_start_matches(|letter: char| letter.is_ascii_digit()).to_owned();
    id.map(name) == Some(name(&phase.id))
}

fn timeline(phases: &[Phase], shown: usize, on_phase: &Callback<String>, stops: &NodeRef) -> Html {
    let turn = phases.iter().position(|phase| !phase.is_rollback_free);
    let stop = |(at, phase): (usize, &Phase)| {
        let classes = classes!((!phase.is_runnable).then_some("open"), (Some(at) == turn).then_some("turn"));
        let state = if phase.is_runnable { "Runs as it is." } else { "Needs something from you." };
        let title = format!("{state}{}", if phase.is_rollback_free { "" } else { " Rollback is no longer free." });
        let id = phase.id.clone();
        html! {
            <li class={classes}>
                <button aria-current={(at == shown).then_some("step")} {title} onclick={on_phase.reform(move |_| id.clone())}>
                    {&phase.title}
                </button>
            </li>
        }
    };
    html! { <ol ref={stops} class="timeline" aria-label="Phases">{for phases.iter().enumerate().map(stop)}</ol> }
}

/// On a compact screen the whole view scrolls, and a phase starts right below its stop.
fn scroll_to_current(stops: &NodeRef) -> Option<()> {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    let current = stops.cast::<Element>()?.query_selector("[aria-current]").ok()??;
    current.scroll_into_view_with_scroll_into_view_options(&options);
    Some(())
}

fn picture(planned: &Planned, phase: &Phase, at: usize) -> Html {
    let name = |colour: Colour| match colour {
        Colour::Blue => "blue",
        Colour::Green => "green",
        Colour::Shared => "shared",
    };
    let present =
        planned.figures.iter().enumerate().filter_map(|(item, it)| Some((item, name((*it.colours.get(at)?)?))));
    let (marks, green) = (Rc::new(Some(Marks::from_iter(present))), phase.green_weight);
    html! {
        <Viewport label="The resources after this phase" svg={planned.svg.clone()} layout={planned.figures.len() as u32} {marks}>
            <div class="traffic" role="group" aria-label="Traffic">
                <span class="blue">{format!("Blue {}%", 100 - green)}</span>
                <div class="bar"><div style={format!("width: {}%", 100 - green)} /></div>
                <span class="green">{format!("Green {green}%")}</span>
                <span class="shared">{"Shared"}</span>
            </div>
        </Viewport>
    }
}

/// In a plan's sentences, all between backticks is code.
fn sentence(text: &str) -> Html {
    let piece = |(at, piece): (usize, &str)| {
        if at % 2 == 1 {
            html! { <code>{piece}</code> }
        } else {
            html! { {piece} }
        }
    };
    text.split('`').enumerate().map(piece).collect()
}

fn sentences(title: &'static str, items: impl Iterator<Item = String>) -> Html {
    let items = Vec::from_iter(items.map(|item| html! { <li>{sentence(&item)}</li> }));
    html! { if !items.is_empty() { <section aria-label={title}><h3>{title}</h3><ul class="bullets">{items}</ul></section> } }
}

impl Props {
    fn chooser<T: 'static>(&self, change: impl Fn(&mut Choices, T) + 'static) -> Callback<T> {
        let choices = self.choices.clone();
        self.on_message.reform(move |value| {
            let mut choices = Box::new(choices.clone());
            change(&mut choices, value);
            Message::Choose(choices)
        })
    }
}

//! The migration's view: its settings, a timeline of phases, the picture at one of them, and a panel.

mod changes;
mod phase;
mod settings;
mod tables;

use std::rc::Rc;

use twinform_core::migrate::{Colour, Phase, Strategy};
use yew::prelude::*;

use super::tab_list::panel_bar;
use super::viewport::{Marks, Viewport};
use crate::page::selection::Selection;
use crate::protocol::{Planned, Proposal, Proposed};

#[derive(Properties, PartialEq, Clone)]
pub struct Props {
    pub proposed: Rc<Proposed>,
    pub proposal: Proposal,
    pub on_propose: Callback<Proposal>,
    pub on_pick: Callback<Selection>,
    pub on_pick_blue: Callback<Selection>,
    pub on_keep_as_blue: Callback<()>,
}

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Changes,
    Phase,
    Verdicts,
    Risks,
    Cost,
    Advice,
}

const PANELS: [(&str, Panel); 6] = [
    ("What changes", Panel::Changes),
    ("Phase", Panel::Phase),
    ("Verdicts", Panel::Verdicts),
    ("Risks", Panel::Risks),
    ("Cost", Panel::Cost),
    ("Advice", Panel::Advice),
];

#[component]
pub fn MigrationPane(props: &Props) -> Html {
    let (panel, chosen, position) = (use_state_eq(|| Panel::Changes), use_state_eq(|| None), use_state_eq(|| 0));
    let planned = props.proposed.planned.as_deref();
    let strategy = chosen.or(planned.map(|it| it.plan.recommended)).unwrap_or(Strategy::BlueGreen);
    let on_strategy = {
        let (chosen, position) = (chosen.setter(), position.setter());
        Callback::from(move |strategy| {
            chosen.set(Some(strategy));
            position.set(0);
        })
    };
    let settings = settings::view(props, strategy, &on_strategy);
    let phases = planned.map_or(&[][..], |planned| planned.plan.phases(strategy));
    let at = (*position).min(phases.len().saturating_sub(1));
    let Some((planned, phase)) = planned.zip(phases.get(at)) else {
        let hint = (!props.proposed.problems.is_empty()).then_some("The plan appears once the errors are fixed.");
        return html! { <>{settings}<div role="tabpanel" aria-label="Migrate"><p class="placeholder">{hint}</p></div></> };
    };

    let on_phase = {
        let (position, panel) = (position.setter(), panel.setter());
        Callback::from(move |at| {
            position.set(at);
            panel.set(Panel::Phase);
        })
    };
    html! {
        <>
            {settings}
            <div class={classes!("migration", (strategy == Strategy::InPlace).then_some("in-place"))} role="tabpanel" aria-label="Migrate">
                {timeline(phases, at, &on_phase)}
                if strategy == Strategy::BlueGreen {
                    {picture(planned, phase, at)}
                }
                <div class="graph-panel">
                    {panel_bar("Plan", &PANELS, &panel)}
                    <div class="answers plan" role="tabpanel" aria-label="Plan" tabindex="0">
                        {match *panel {
                            Panel::Changes => changes::view(&planned.plan),
                            Panel::Phase => phase::view(props, planned, phase),
                            Panel::Verdicts => tables::verdicts(props, &planned.plan),
                            Panel::Risks => tables::risks(&planned.plan),
                            Panel::Cost => tables::cost(&planned.plan.cost),
                            Panel::Advice => tables::advice(&planned.plan, &props.proposed.read_files),
                        }}
                    </div>
                </div>
            </div>
        </>
    }
}

fn timeline(phases: &[Phase], shown: usize, on_phase: &Callback<usize>) -> Html {
    let turn = phases.iter().position(|phase| !phase.is_rollback_free);
    let stop = |(at, phase): (usize, &Phase)| {
        let classes = classes!((!phase.is_runnable).then_some("open"), (Some(at) == turn).then_some("turn"));
        let state = if phase.is_runnable { "Runs as it is." } else { "Needs something from you." };
        let title = format!("{state}{}", if phase.is_rollback_free { "" } else { " Rollback is no longer free." });
        html! {
            <li class={classes}>
                <button aria-current={(at == shown).then_some("step")} {title} onclick={on_phase.reform(move |_| at)}>
                    {&phase.title}
                </button>
            </li>
        }
    };
    html! { <ol class="timeline" aria-label="Phases">{for phases.iter().enumerate().map(stop)}</ol> }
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
    fn proposer<T: 'static>(&self, change: impl Fn(&mut Proposal, T) + 'static) -> Callback<T> {
        let proposal = self.proposal.clone();
        self.on_propose.reform(move |value| {
            let mut proposal = proposal.clone();
            change(&mut proposal, value);
            proposal
        })
    }
}

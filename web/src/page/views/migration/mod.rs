//! The migration's view: its settings, a timeline of phases, the text of one, and panels about the whole plan.

mod changes;
mod check;
mod phase;
mod picture;
mod props;
mod sentences;
mod settings;
mod tables;
mod timeline;
mod verdicts;

use twinform_core::api::Severity;
use twinform_core::api::plan::Strategy;
use yew::prelude::*;

use super::scrolling::scroll_to;
use super::tab_list::{Tab, tab_list};
use crate::page::results::MigrationResult;
use props::Props;
use timeline::is_phase;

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
    let Props { result: MigrationResult { report, planned, .. }, choices, is_wide, .. } = props;
    let chosen = use_state_eq(|| None);
    let strategy = choices
        .timeline
        .strategy
        .or(planned.as_ref().map(|planned| planned.plan.recommended))
        .unwrap_or(Strategy::BlueGreen);
    let phases = planned.as_ref().map_or(&[][..], |planned| planned.plan.phases(strategy));
    let opened = phases.iter().position(|phase| is_phase(choices.timeline.phase.as_deref(), phase));
    let at = opened.unwrap_or_default();
    let timeline_node = use_node_ref();
    // On a compact screen the whole view scrolls, and a phase's text starts right below its button in the timeline.
    use_effect_with((opened, timeline_node.clone()), |(opened, timeline_node)| {
        if opened.is_some() {
            scroll_to(timeline_node, "[aria-current]");
        }
    });
    let check = check::view(props, phases, phases.get(at));
    let Some((planned, phase)) = planned.as_deref().zip(phases.get(at)) else {
        let error = report.problems.iter().find(|problem| problem.severity == Severity::Error);
        let text = report.question.clone().or(error.map(|error| format!("{} {}", error.message, error.remedy)));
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
    let on_phase = props.choice_setter({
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
            {timeline::view(phases, at, &on_phase, &timeline_node)}
            <div class="migration-body">
                {for is_wide.then(phase_text)}
                <div class="migration-panels">
                    <div class="pane-bar">{tab_list("Plan", PANELS.into_iter().filter(|(_, panel)| is_offered(panel)).map(tab).collect())}</div>
                    {for [match panel {
                        Panel::Phase => phase_text(),
                        Panel::Changes => text("Plan", &key, changes::view(props, plan)),
                        Panel::Verdicts => text("Plan", &key, verdicts::view(props, plan)),
                        Panel::Picture => picture::view(planned, phase, at),
                        Panel::Risks => text("Plan", &key, tables::risks(plan, strategy)),
                        Panel::Cost => text("Plan", &key, tables::cost(&plan.cost, strategy)),
                        Panel::Advice => text("Plan", &key, tables::advice(plan)),
                    }]}
                </div>
            </div>
        </div>
    }
}

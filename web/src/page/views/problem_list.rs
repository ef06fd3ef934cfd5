use std::rc::Rc;

use twinform_core::api::{Location, Severity};
use yew::prelude::*;

use super::icon::Icon;
use crate::page::message::Message;
use crate::protocol::Problem;

/// Drawing thousands of rows would hold up typing.
const MOST_SHOWN: usize = 200;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub problems: Rc<[Problem]>,
    /// A sentence that says which versions of Terraform and OpenTofu the source needs.
    pub requires: String,
    pub starts_folded: bool,
    /// Whether hints are shown, if there are any.
    pub hints: Option<bool>,
    pub on_message: Callback<Message>,
}

#[component]
pub fn ProblemList(Props { problems, requires, starts_folded, hints, on_message }: &Props) -> Html {
    let is_toggled = use_state_eq(|| false);
    let is_open = *starts_folded == *is_toggled && !problems.is_empty();
    let has_errors = problems.iter().any(|problem| problem.severity == Severity::Error);
    let toggle = move |_| is_toggled.set(!*is_toggled);
    html! {
        <section class="problems" aria-label="Problems">
            <div class="problems-title">
                <h2 aria-live="polite">
                    <button class={classes!(has_errors.then_some("has-errors"))} aria-expanded={is_open.to_string()} onclick={toggle}>
                        {Icon::Expand.view()}{format!("Problems ({})", problems.len())}
                    </button>
                </h2>
                <span class="tab-hint">{"Esc, then Tab, leaves the editor"}</span>
                <span class="requires" title="The oldest versions that support every feature that the source uses">{requires}</span>
                if let Some(shows) = *hints {
                    <label class="switch" title="Advice on secrets, providers, data and locking">
                        <input type="checkbox" checked={shows} onchange={on_message.reform(move |_| Message::ShowHints(!shows))} />
                        {"Hints"}
                    </label>
                }
            </div>
            <ul hidden={!is_open}>
                {for problems.iter().take(MOST_SHOWN).map(|problem| row(problem, on_message))}
                if problems.len() > MOST_SHOWN {
                    <li class="problem">{format!("And {} more.", problems.len() - MOST_SHOWN)}</li>
                }
            </ul>
        </section>
    }
}

fn row(problem: &Problem, on_message: &Callback<Message>) -> Html {
    let (severity, icon) = match problem.severity {
        Severity::Hint => ("hint", Icon::Hint),
        Severity::Error => ("error", Icon::Error),
        Severity::Warning => ("warning", Icon::Warning),
        Severity::Notice => ("notice", Icon::Notice),
    };
    let code = problem.code.name();
    let content = html! {
        <>
            <span class="severity" data-severity={severity} role="img" aria-label={severity}>{icon.view()}</span>
            <span>
                if let Some(Location { path, start, .. }) = &problem.location {
                    <span class="place">{format!("{path}:{}:{}", start.line, start.column)}</span>{" "}
                }
                {&problem.message}{" "}
                <span class="remedy">{&problem.remedy}</span>{" "}
                <span class="problem-code">{code}</span>
            </span>
        </>
    };
    match problem.location.clone() {
        Some(location) => {
            let onclick = on_message.reform(move |_| Message::Reveal(location.clone(), true));
            html! { <li data-code={code}><button class="problem" {onclick}>{content}</button></li> }
        }
        None => html! { <li class="problem" data-code={code}>{content}</li> },
    }
}

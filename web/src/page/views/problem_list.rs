use std::rc::Rc;

use twinform_core::api::{Location, Severity};
use yew::prelude::*;

use super::icon::Icon;
use crate::protocol::Problem;

/// Drawing thousands of rows would hold up typing.
const MOST_SHOWN: usize = 200;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub problems: Rc<[Problem]>,
    /// The versions of Terraform and OpenTofu that the source needs, in words.
    pub requires: String,
    pub starts_folded: bool,
    /// Whether hints are shown, if there are any.
    pub hints: Option<bool>,
    pub on_show_hints: Callback<bool>,
    pub on_reveal: Callback<Location>,
}

#[component]
pub fn ProblemList(Props { problems, requires, starts_folded, hints, on_show_hints, on_reveal }: &Props) -> Html {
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
                <span class="requires" title="The lowest versions that have every feature in use">{requires}</span>
                if let Some(shows) = *hints {
                    <label class="switch" title="Advice on secrets, providers, data and locking">
                        <input type="checkbox" checked={shows} onchange={on_show_hints.reform(move |_| !shows)} />
                        {"Hints"}
                    </label>
                }
            </div>
            <ul hidden={!is_open}>
                {for problems.iter().take(MOST_SHOWN).map(|problem| row(problem, on_reveal))}
                if problems.len() > MOST_SHOWN {
                    <li class="problem">{format!("And {} more.", problems.len() - MOST_SHOWN)}</li>
                }
            </ul>
        </section>
    }
}

fn row(problem: &Problem, on_reveal: &Callback<Location>) -> Html {
    let (severity, icon) = match problem.severity {
        Severity::Hint => ("hint", Icon::Hint),
        Severity::Error => ("error", Icon::Error),
        Severity::Warning => ("warning", Icon::Warning),
        Severity::Notice => ("notice", Icon::Notice),
    };
    let content = html! {
        <>
            <span class="severity" data-severity={severity} role="img" aria-label={severity}>{icon.view()}</span>
            <span>
                if let Some(Location { path, start, .. }) = &problem.location {
                    <span class="place">{format!("{path}:{}:{}", start.line, start.column)}</span>{" "}
                }
                {&problem.message}{" "}
                <span class="problem-code">{problem.code.name()}</span>{" "}
                <span class="remedy">{&problem.remedy}</span>
            </span>
        </>
    };
    match problem.location.clone() {
        Some(location) => {
            let onclick = on_reveal.reform(move |_| location.clone());
            html! { <li><button class="problem" {onclick}>{content}</button></li> }
        }
        None => html! { <li class="problem">{content}</li> },
    }
}

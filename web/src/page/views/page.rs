//! Lays out the whole page.

use std::rc::Rc;

use twinform_core::api::Severity;
use twinform_core::api::plan::REQUIRES;
use yew::prelude::*;

use super::drop_zone::DropZone;
use super::graph::GraphPane;
use super::header::Header;
use super::migration::MigrationPane;
use super::output_pane::OutputPane;
use super::problem_list::ProblemList;
use super::source_pane::SourcePane;
use super::splitter::Splitter;
use super::{dialogs, notice_list};
use crate::page::converter::Activity;
use crate::page::highlight::Side;
use crate::page::message::Message;
use crate::page::panes::Screen;
use crate::page::state::State;
use crate::protocol::Problem;
use crate::work::Pane;

/// This runs twice for each key press. Pass `on_message` on as it is, because a new callback would redraw its view.
pub fn view(state: &State, activity: Activity, on_message: &Callback<Message>) -> Html {
    let workspace = state.workspace();
    let (result, graph, problems) = (state.results.of(workspace.view), &state.results.graph, problems(state));
    let (screen, is_migrating) = (state.panes.screen(workspace.pane), workspace.pane == Pane::Migration);
    let requires = if is_migrating { format!("The plan needs {REQUIRES}") } else { graph.requires.clone() };
    let has_hints = graph.problems.iter().any(|problem| problem.severity == Severity::Hint);
    html! {
        <div class="app">
            <Header
                {activity}
                blocker={state.download_blocker()}
                round_trip={result.round_trip.clone().filter(|_| !is_migrating)}
                {on_message}
            />
            <main class="workbench" data-screen={screen.name()}>
                <h2 class="visually-hidden">{"The source and its output"}</h2>
                <SourcePane
                    workspace={workspace.clone()}
                    problems={problems.clone()}
                    outside_values={state.results.outside_values()}
                    caret={state.caret.clone()}
                    highlight={state.highlighted_lines(Side::Source)}
                    {on_message}
                />
                <OutputPane
                    result={result.clone()}
                    view={workspace.view}
                    pane={workspace.pane}
                    {screen}
                    picture={picture(state, screen, on_message)}
                    stack={state.shown_stack()}
                    layout={workspace.layout()}
                    has_files={workspace.tree().own().any(|(path, _)| !workspace.is_source(path))}
                    settings={workspace.settings.clone()}
                    highlight={state.highlighted_lines(Side::Output)}
                    {on_message}
                />
                <Splitter />
                {notice_list::view(&state.notices, on_message)}
                <ProblemList
                    {problems}
                    {requires}
                    starts_folded={screen.is_compact()}
                    hints={has_hints.then_some(state.shows_hints)}
                    {on_message}
                />
            </main>
            if let Some(dialog) = &state.dialog {
                {dialogs::view(dialog, &state.session, on_message)}
            }
            <DropZone {on_message} />
        </div>
    }
}

/// The graph or the migration, and whether it is out of date.
fn picture(state: &State, screen: Screen, on_message: &Callback<Message>) -> Option<(Html, bool)> {
    let (workspace, graph, migration) = (state.workspace(), &state.results.graph, &state.results.migration);
    match workspace.pane {
        Pane::Conversion => None,
        Pane::Graph => {
            let pane = html! { <GraphPane report={graph.clone()} query={state.graph_query.clone()} {on_message} /> };
            Some((pane, graph.is_stale))
        }
        Pane::Migration => {
            let pane = html! {
                <MigrationPane
                    result={migration.clone()}
                    choices={workspace.choices.clone()}
                    folder={workspace.folder().to_owned()}
                    attached={Vec::from_iter(workspace.attachments().into_iter().map(|(_, file)| file))}
                    is_wide={screen == Screen::Wide}
                    {on_message}
                />
            };
            Some((pane, migration.planned.is_some() && migration.report.planned.is_none()))
        }
    }
}

fn problems(state: &State) -> Rc<[Problem]> {
    let workspace = state.workspace();
    let view = (workspace.pane == Pane::Conversion).then_some(workspace.view);
    let of_source = state.results.problems(view, state.shows_hints);
    let of_migration = state.results.migration.report.problems.iter().filter(|_| workspace.pane == Pane::Migration);
    // The migration repeats green's errors without their locations.
    let is_new = |problem: &&Problem| !problem.is_of_green || of_source.iter().all(|other| other.code != problem.code);
    of_migration.filter(is_new).chain(of_source.iter().copied()).cloned().collect()
}

//! The layout of the page's views.

use std::rc::Rc;

use twinform_core::api::Severity;
use twinform_core::api::plan::REQUIRES;
use yew::prelude::*;

use super::notices::{Notice, Topic};
use super::spotlight::Side;
use super::views::{
    DropZone, GraphPane, Header, MigrationPane, NoticeList, OutputPane, ProblemList, Screen, SourcePane, Splitter,
    dialogs,
};
use super::{App, Dialog, Message, compact};
use crate::protocol::Problem;
use crate::work::Pane;

impl App {
    pub(super) fn render(&self) -> Html {
        let (link, workspace) = (&self.link, self.session.workspace());
        let (rendering, problems, survey) = (self.results.of(workspace.view), self.problems(), &self.results.survey);
        let is_migrating = workspace.pane == Pane::Migration;
        let screen = match compact().is_some_and(|media| media.matches()) {
            true if self.shows_source => Screen::Source,
            true => Screen::Result,
            false if workspace.pane != Pane::Conversion && self.is_wide.unwrap_or(is_migrating) => Screen::Wide,
            false => Screen::Split,
        };
        let requires = if is_migrating { format!("The plan needs {REQUIRES}") } else { survey.requires.clone() };
        let not_formatted = |reason| Notice::failure(Topic::Obstacle, format!("Nothing was formatted. {reason}"));
        html! {
            <DropZone on_drop={link.callback(|picked| Message::Pick(picked, false))}>
                <Header
                    activity={self.converter.activity()}
                    obstacle={self.obstacle()}
                    round_trip={rendering.round_trip.clone().filter(|_| !is_migrating)}
                    on_example={link.callback(Message::ShowExample)}
                    on_pick={link.callback(|picked| Message::Pick(picked, false))}
                    on_earlier={link.callback(|_| Message::ShowDialog(Some(Dialog::Workspaces)))}
                    on_share={link.callback(|_| Message::Share)}
                    on_download={link.callback(|_| Message::Download)}
                />
                <main class="workbench" data-screen={screen.name()}>
                    <h2 class="visually-hidden">{"The source, and what is made of it"}</h2>
                    <SourcePane
                        workspace={workspace.clone()}
                        problems={problems.clone()}
                        outside_values={self.results.outside_values()}
                        caret={self.caret.clone()}
                        lit={self.lit(Side::Source)}
                        on_change={link.callback(Message::Change)}
                        on_history={link.callback(|_| Message::ShowDialog(Some(Dialog::History)))}
                        on_point={link.callback(|line| Message::Point(Side::Source, line))}
                        on_question={link.callback(Message::Inquire)}
                        on_unformatted={link.callback(move |reason| Message::Post(not_formatted(reason)))}
                    />
                    <OutputPane
                        {rendering}
                        view={workspace.view}
                        pane={workspace.pane}
                        {screen}
                        picture={self.picture(screen)}
                        stack={self.shown_stack()}
                        layout={workspace.layout()}
                        has_files={workspace.tree().own().any(|(place, _)| !workspace.is_source(place))}
                        settings={workspace.settings.clone()}
                        lit={self.lit(Side::Output)}
                        on_message={link.callback(|message| message)}
                    />
                    <Splitter />
                    <NoticeList
                        notices={self.notices.clone()}
                        on_accept={link.callback(|(topic, offer)| Message::Accept(topic, offer))}
                        on_dismiss={link.callback(Message::Dismiss)}
                    />
                    <ProblemList
                        {problems}
                        {requires}
                        starts_folded={screen.is_compact()}
                        hints={survey.problems.iter().any(|problem| problem.severity == Severity::Hint).then_some(self.shows_hints)}
                        on_show_hints={link.callback(Message::ShowHints)}
                        on_reveal={link.callback(|location| Message::Reveal(location, true))}
                    />
                </main>
                if let Some(dialog) = &self.dialog {
                    {dialogs::view(dialog, &self.session, &link.callback(|message| message))}
                }
            </DropZone>
        }
    }

    /// The graph or the migration, and whether it is of earlier input.
    fn picture(&self, screen: Screen) -> Option<(Html, bool)> {
        let (link, workspace) = (&self.link, self.session.workspace());
        let (survey, migration) = (&self.results.survey, &self.results.migration);
        let graph = || {
            html! {
                <GraphPane
                    survey={survey.clone()}
                    query={self.query.clone()}
                    on_ask={link.callback(|query| Message::Ask(Box::new(query)))}
                    on_show_stack={link.callback(Message::ShowStack)}
                    on_reveal={link.callback(|(location, takes_focus)| Message::Reveal(location, takes_focus))}
                    on_export={link.callback(Message::Export)}
                />
            }
        };
        let migrate = || {
            html! {
                <MigrationPane
                    result={migration.clone()}
                    choices={workspace.choices.clone()}
                    folder={workspace.folder().to_owned()}
                    attached={Vec::from_iter(workspace.migrating(Rc::default()).attachments.into_iter().map(|(_, file)| file))}
                    is_wide={screen == Screen::Wide}
                    on_message={link.callback(|message| message)}
                />
            }
        };
        match workspace.pane {
            Pane::Conversion => None,
            Pane::Graph => Some((graph(), survey.is_stale)),
            Pane::Migration => Some((migrate(), migration.planned.is_some() && migration.proposed.planned.is_none())),
        }
    }

    fn problems(&self) -> Rc<[Problem]> {
        let workspace = self.session.workspace();
        let own =
            self.results.problems((workspace.pane == Pane::Conversion).then_some(workspace.view), self.shows_hints);
        let of_migration =
            self.results.migration.proposed.problems.iter().filter(|_| workspace.pane == Pane::Migration);
        // Green's errors come back from the migration without their places.
        let is_new = |problem: &&Problem| !problem.is_of_green || own.iter().all(|other| other.code != problem.code);
        of_migration.filter(is_new).chain(&*own).cloned().collect()
    }
}

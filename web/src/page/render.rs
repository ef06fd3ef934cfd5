//! The layout of the page's views.

use std::rc::Rc;

use yew::html::Scope;
use yew::prelude::*;

use super::notices::Notice;
use super::results::Results;
use super::spotlight::Side;
use super::views::{
    DropZone, GraphPane, Header, MigrationPane, NoticeList, OutputPane, Pane, ProblemList, SourcePane, Splitter,
};
use super::{App, Message};
use crate::protocol::Problem;

impl App {
    pub(super) fn render(&self, context: &Context<Self>) -> Html {
        let (link, rendering) = (context.link(), self.results.of(self.view));
        let (problems, survey) = (self.problems(), &self.results.survey);
        html! {
            <DropZone on_drop={link.callback(Message::Pick)}>
                <Header
                    activity={self.converter.activity()}
                    obstacle={self.obstacle()}
                    round_trip={rendering.round_trip.clone()}
                    earlier={self.earlier()}
                    on_example={link.callback(Message::ShowExample)}
                    on_return={link.callback(Message::Return)}
                    on_pick={link.callback(Message::Pick)}
                    on_forget={link.callback(|()| Message::Post(Notice::Forgetting))}
                    on_share={link.callback(|()| Message::Share)}
                    on_download={link.callback(|()| Message::Download)}
                />
                <main class="workbench">
                    <h2 class="visually-hidden">{"The source, and what is made of it"}</h2>
                    <SourcePane
                        files={self.files.clone()}
                        problems={problems.clone()}
                        outside_values={self.results.outside_values()}
                        caret={self.caret.clone()}
                        on_change={link.callback(Message::Change)}
                        lit={self.lit(Side::Source)}
                        on_open={link.callback(Message::OpenPath)}
                        on_delete={link.callback(Message::Delete)}
                        on_point={link.callback(|line| Message::Point(Side::Source, line))}
                        on_question={link.callback(Message::Inquire)}
                        on_unformatted={link.callback(|reason| Message::Post(Notice::NotFormatted(reason)))}
                    />
                    <OutputPane
                        rendering={rendering.clone()}
                        view={self.view}
                        pane={self.pane}
                        picture={self.picture(link)}
                        on_turn_to={link.callback(Message::TurnTo)}
                        stack={self.shown_stack()}
                        layout={self.files.layout()}
                        has_files={!self.files.others().is_empty()}
                        settings={self.settings.clone()}
                        lit={self.lit(Side::Output)}
                        on_point={link.callback(|line| Message::Point(Side::Output, line))}
                        on_show={link.callback(Message::Show)}
                        on_show_stack={link.callback(Message::ShowStack)}
                        on_swap={link.callback(|()| Message::Swap)}
                        on_configure={link.callback(Message::Configure)}
                    />
                    <Splitter />
                    <NoticeList
                        notices={self.notices.clone()}
                        on_resolve={link.callback(Message::Resolve)}
                        on_dismiss={link.callback(Message::Dismiss)}
                    />
                    <ProblemList
                        {problems}
                        requires={survey.requires.clone()}
                        hints={survey.problems.iter().any(|problem| problem.is_hint).then_some(self.shows_hints)}
                        on_show_hints={link.callback(Message::ShowHints)}
                        on_reveal={link.callback(|location| Message::Reveal(location, true))}
                    />
                </main>
            </DropZone>
        }
    }

    /// The graph or the migration, and whether it is of earlier input.
    fn picture(&self, link: &Scope<Self>) -> Option<(Html, bool)> {
        let Results { survey, proposed, .. } = &self.results;
        let graph = || {
            html! {
                <GraphPane
                    survey={survey.clone()}
                    query={self.query.clone()}
                    on_ask={link.callback(Message::Ask)}
                    on_show_stack={link.callback(Message::ShowStack)}
                    on_reveal={link.callback(|(location, takes_focus)| Message::Reveal(location, takes_focus))}
                    on_export={link.callback(Message::Export)}
                />
            }
        };
        let migration = || {
            html! {
                <MigrationPane
                    proposed={proposed.clone()}
                    proposal={self.proposal.clone()}
                    on_propose={link.callback(Message::Propose)}
                    on_pick={link.callback(Message::Pick)}
                    on_pick_blue={link.callback(Message::PickBlue)}
                    on_keep_as_blue={link.callback(|()| Message::OpenBlue(None))}
                />
            }
        };
        match self.pane {
            Pane::Conversion => None,
            Pane::Graph => Some((graph(), survey.is_stale)),
            Pane::Migration => Some((migration(), proposed.is_stale)),
        }
    }

    fn problems(&self) -> Rc<[Problem]> {
        let own = self.results.problems((self.pane == Pane::Conversion).then_some(self.view), self.shows_hints);
        let of_migration = self.results.proposed.problems.iter().filter(|_| self.pane == Pane::Migration);
        // Green's errors come back from the migration without their places.
        let is_new = |problem: &&Problem| own.iter().all(|other| !problem.message.ends_with(&other.message));
        of_migration.filter(is_new).chain(&*own).cloned().collect()
    }
}

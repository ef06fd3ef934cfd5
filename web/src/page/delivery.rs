//! What the page does with the worker's results, downloads among them.

use twinform_core::Layout;
use twinform_core::source::path;
use yew::prelude::*;

use super::converter::{Outcome, Signal};
use super::files::FileChange;
use super::notices::Notice;
use super::views::Pane;
use super::{App, Message, NOT_SAVED, release, saving};
use crate::protocol::{Archive, Order};

impl App {
    pub(super) fn hear(&mut self, context: &Context<Self>, signal: Signal) {
        match self.converter.hear(signal) {
            Some(Outcome::Converted(report)) => {
                self.on_release.take_if(|_| report.round_trip.is_some()).into_iter().for_each(release::watch);
                self.notices.dismiss(&Notice::Stopped);
                self.results.accept(report);
                if self.results.of(self.view).obstacle().is_none() {
                    self.notices.dismiss_obstacles();
                }
            }
            Some(Outcome::Surveyed(survey)) => self.results.survey = survey.into(),
            Some(Outcome::Proposed(proposed)) => self.results.accept_migration(*proposed),
            Some(Outcome::Exported(format, text)) => context.link().send_future_batch(async move {
                saving::save_picture(format, &text).await.err().map(|_| Message::ExportFailed)
            }),
            Some(Outcome::Packed(archive)) => self.save(archive),
            Some(Outcome::Made(project)) => self.swap_in(project),
            Some(Outcome::SchemaAdded { file, providers }) => {
                self.change(FileChange::RemoveOther(path::join(self.files.folder(), &file)));
                self.notices.post(Notice::SchemaAdded { file, providers });
            }
            Some(Outcome::NotSchema { file, reason }) => {
                let is_kept = self.files.others().contains(&path::join(self.files.folder(), &file));
                self.notices.post(if is_kept {
                    Notice::NotSchema { file, reason }
                } else {
                    Notice::NotOpened(vec![(file, reason)])
                });
            }
            Some(Outcome::Stopped) => {
                self.notices.post(Notice::Stopped);
                self.results.outdate();
            }
            Some(Outcome::Notice(notice)) => self.notices.post(notice),
            None => {}
        }
    }

    /// Why there is no project to download, if so.
    pub(super) fn obstacle(&self) -> Option<&'static str> {
        match self.files.layout() {
            Layout::Units => Some("Units have a graph, and no conversion. Open one of their modules."),
            _ if self.pane == Pane::Migration => {
                let proposed = &self.results.proposed;
                (proposed.is_stale || proposed.planned.is_none()).then_some("Fix the errors under Problems first.")
            }
            _ => self.results.of(self.view).obstacle(),
        }
    }

    pub(super) fn download(&mut self) {
        match self.obstacle() {
            Some(reason) => self.notices.post(Notice::NotPacked(reason.to_owned())),
            None if self.pane == Pane::Migration => self.converter.pack_migration(),
            None => self.converter.order(Order::Archive(self.view)),
        }
    }

    fn save(&mut self, archive: Result<Archive, String>) {
        if let Err(reason) =
            archive.and_then(|archive| saving::save_archive(&archive).map_err(|_| NOT_SAVED.to_owned()))
        {
            self.notices.post(Notice::NotPacked(reason));
        }
    }
}

//! What the page does with the worker's results, downloads among them.

use twinform_core::api::files::Layout;

use super::converter::{Outcome, Signal};
use super::notices::{Notice, Offer, Topic};
use super::{App, Message, Pending, downloading, release};
use crate::protocol::{Order, Proposed, Report};
use crate::work::{Pane, listed};

const NOT_SAVED: &str = "The browser refused to save it.";

impl App {
    pub(super) fn hear(&mut self, signal: Signal) {
        match self.converter.hear(signal) {
            Some(Outcome::Converted(report)) => self.accept(*report),
            Some(Outcome::Surveyed(survey)) => self.results.survey = survey.into(),
            Some(Outcome::Proposed(proposed, is_current)) => self.accept_migration(*proposed, is_current),
            Some(Outcome::Exported(format, text)) => self.link.send_future_batch(async move {
                downloading::save_picture(format, &text)
                    .await
                    .err()
                    .map(|_| Message::Post(Notice::not_downloaded(NOT_SAVED)))
            }),
            Some(Outcome::Packed(Ok(archive))) => {
                let saved = downloading::save_bytes(&archive.name, &archive.bytes, "application/zip");
                if saved.is_err() {
                    self.notices.post(Notice::not_downloaded(NOT_SAVED));
                }
            }
            Some(Outcome::Packed(Err(reason))) => self.notices.post(Notice::not_downloaded(&reason)),
            Some(Outcome::Made(Ok(project))) => self.swap_in(project),
            Some(Outcome::Made(Err(reason))) => self.notices.post(Notice::not_swapped(&reason)),
            Some(Outcome::Stopped) => {
                let text = "The converter could not load, or failed on this input. Your files are unchanged.";
                self.notices.post(Notice::failure(Topic::Worker, text).offering("Try again", Offer::RestartWorker));
                self.results.outdate();
            }
            Some(Outcome::Notice(notice)) => self.notices.post(notice),
            None => {}
        }
        match self.pending.take() {
            Some(Pending::Share) => self.share(),
            Some(Pending::Download) => self.download(),
            None => {}
        }
    }

    fn accept(&mut self, report: Report) {
        self.on_release.take_if(|_| report.round_trip.is_some()).into_iter().for_each(release::watch);
        self.notices.dismiss(&Topic::Worker);
        let workspace = self.session.workspace_mut();
        workspace.mark(report.needs.files.iter(), &report.private);
        let is_shown = report.view == workspace.view;
        self.results.accept(report);
        if is_shown && self.obstacle().is_none() {
            self.notices.dismiss(&Topic::Obstacle);
        }
    }

    fn accept_migration(&mut self, proposed: Proposed, is_current: bool) {
        self.session.workspace_mut().mark(proposed.needed.iter(), &proposed.private);
        if proposed.planned.is_some() && proposed.set_aside != self.results.migration.proposed.set_aside {
            let addresses = listed(proposed.set_aside.clone());
            let text = format!("These verdicts no longer fit a resource, so they are set aside: {addresses}.");
            self.notices.post(Notice::new(Topic::Verdicts, text));
            proposed.set_aside.is_empty().then(|| self.notices.dismiss(&Topic::Verdicts));
        }
        self.results.accept_migration(proposed, is_current);
    }

    /// Why there is no project to download, if so.
    pub(super) fn obstacle(&self) -> Option<&'static str> {
        let (workspace, proposed) = (self.session.workspace(), &self.results.migration.proposed);
        match workspace.pane {
            _ if workspace.layout() == Layout::Units => {
                Some("Units have a graph, and no conversion. Open one of their modules.")
            }
            Pane::Migration if proposed.question.is_some() => Some("Answer the question under Migrate first."),
            Pane::Migration => proposed.planned.is_none().then_some("Fix the errors under Problems first."),
            _ => self.results.of(workspace.view).obstacle(),
        }
    }

    pub(super) fn download(&mut self) {
        let workspace = self.session.workspace();
        match (workspace.pane, self.obstacle()) {
            (Pane::Migration, _) if !self.results.migration.is_current => self.pending = Some(Pending::Download),
            (_, Some(reason)) => self.notices.post(Notice::not_downloaded(reason)),
            (Pane::Migration, _) => self.converter.pack_migration(),
            _ => self.converter.order(Order::Archive(workspace.view)),
        }
    }
}

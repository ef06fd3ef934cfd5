//! What the page does with saved work and links.

use yew::prelude::*;

use super::keeping::{Choices, Cue, Source, Work, link};
use super::notices::Notice;
use super::{App, Message, clipboard};
use crate::protocol::Query;

impl App {
    /// Takes up the saved work, and then the link that the page was opened with.
    pub(super) fn recall(&mut self) {
        match self.store.load() {
            Some(Ok(work)) => {
                for source in work.sources() {
                    let previous = self.files.switch_to(self.files.restored(source));
                    self.shelf.put(previous);
                }
                self.note_left_out(&work.source);
                self.arrange(work);
            }
            Some(Err(fault)) => self.notices.post(Notice::NotRecalled(fault)),
            None => {}
        }
        self.store.settle(self.work());
        self.look_elsewhere();
        self.follow_link();
    }

    pub(super) fn follow_link(&mut self) {
        match link::take() {
            Some(Ok(work)) => {
                if work.source != self.files.stored() {
                    self.displace(self.files.restored(&work.source));
                }
                self.note_left_out(&work.source);
                self.arrange(work);
                self.convert();
            }
            Some(Err(fault)) => self.notices.post(Notice::NotFollowed(fault)),
            None => {}
        }
    }

    pub(super) fn keep(&mut self, cue: Cue) {
        match self.store.save(self.work()) {
            Ok(true) => self.notices.dismiss_unkept(),
            Ok(false) => {}
            Err(fault) => self.notices.post(Notice::NotKept(fault)),
        }
        if cue == Cue::Elsewhere {
            self.look_elsewhere();
        }
    }

    pub(super) fn share(&mut self, context: &Context<Self>, is_confirmed: bool) {
        let work = Work { earlier: Vec::new(), ..self.work() };
        let address = match link::to(&work) {
            Ok(address) => address,
            Err(fault) => return self.notices.post(Notice::NotShared(fault)),
        };
        let places = if is_confirmed { Vec::new() } else { link::possible_secrets(&work.source) };
        if !places.is_empty() {
            return self.notices.post(Notice::MayLeak(places));
        }
        context.link().send_future(async move {
            let uncopied = (!clipboard::copy(&address).await).then_some(address);
            Message::Post(Notice::Shared { uncopied, left_out: work.source.left_out })
        });
    }

    /// The titles under Earlier: the shelf's, then those of other tabs.
    pub(super) fn earlier(&self) -> Vec<String> {
        let elsewhere = self.elsewhere.iter().map(|source| format!("{} (another tab)", source.title()));
        self.shelf.titles().into_iter().chain(elsewhere).collect()
    }

    pub(super) fn return_to(&mut self, index: usize) {
        let shelved = self.shelf.iter().len();
        let source = match index.checked_sub(shelved) {
            None => self.shelf.take(index),
            Some(index) => self.elsewhere.get(index).map(|source| self.files.restored(&source.stored())),
        };
        source.into_iter().for_each(|source| self.displace(source));
    }

    pub(super) fn forget_earlier(&mut self) {
        self.store.forget_others();
        (self.shelf, self.elsewhere) = Default::default();
        self.notices.leave_source();
    }

    fn work(&self) -> Work {
        let earlier = self.shelf.iter().map(|source| source.stored()).collect();
        let Query { variable_file, workspace, view: graph, .. } = self.query.clone();
        let choices = Choices { variable_file, workspace, graph, proposal: self.proposal.clone() };
        let (source, settings) = (self.files.stored(), self.settings.clone());
        Work { source, earlier, view: self.view, pane: self.pane, settings, choices }
    }

    fn arrange(&mut self, work: Work) {
        let Choices { variable_file, workspace, graph, proposal } = work.choices;
        self.query = Query { variable_file, workspace, view: graph, ..self.query.clone() };
        (self.pane, self.settings, self.proposal) = (work.pane, work.settings, proposal);
        self.show(work.view);
    }

    fn note_left_out(&mut self, source: &Source) {
        if !source.left_out.is_empty() {
            self.notices.post(Notice::LeftOut(source.left_out.clone()));
        }
    }

    fn look_elsewhere(&mut self) {
        let mut seen: Vec<Source> = self.work().sources().cloned().collect();
        self.elsewhere.clear();
        for source in self.store.others().iter().flat_map(|(_, work)| work.sources()) {
            let files = self.files.restored(source);
            if files.is_irreplaceable() && !seen.iter().any(|other| other.files().eq(source.files())) {
                seen.push(source.clone());
                self.elsewhere.push(files);
            }
        }
    }
}

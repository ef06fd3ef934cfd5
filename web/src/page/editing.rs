//! What the page does when its source is edited, opened or swapped.

use twinform_core::Target;
use twinform_core::source::path;

use super::App;
use super::files::{FileChange, Files};
use super::notices::Notice;
use super::opening::Opened;
use super::views::Pane;
use crate::protocol::{BlueChoice, Order, Project};

impl App {
    pub(super) fn change(&mut self, change: FileChange) {
        if !matches!(change, FileChange::Select(_) | FileChange::Visit(_)) {
            self.notices.dismiss_sharing();
        }
        if let Some(source) = self.files.spin_off(&change) {
            return self.displace(source);
        }
        if matches!(change, FileChange::Edit(..)) {
            self.converter.expect_typing();
        }
        let is_closing = matches!(change, FileChange::Close(_) | FileChange::Edit(..));
        let notice = if is_closing { Notice::Closed } else { Notice::Replaced };
        let is_leaving = matches!(change, FileChange::Enter(_));
        if is_leaving {
            self.notices.leave_source();
        }
        let form = self.files.form();
        let removed = self.files.apply(change);
        if !removed.is_empty() {
            self.notices.post(notice(removed));
        }
        if self.view != form && self.view == self.files.form() {
            self.show(form);
        }
        if is_leaving { self.convert_afresh() } else { self.convert() }
    }

    pub(super) fn open(&mut self, opened: Opened) {
        let Opened { folder, mut sources, stands_alone, others, possible_schemas, record, refusals } = opened;
        if !refusals.is_empty() {
            self.notices.post(Notice::NotOpened(refusals));
        }
        if let Some(folder) = folder
            && let Some(successor) = self.files.successor(&folder, &others)
        {
            let module = successor.folder().to_owned();
            self.displace(successor);
            if module != folder {
                self.notices.post(Notice::Descended { folder, module });
            }
            return;
        }

        if stands_alone {
            self.displace(self.files.of_texts(std::mem::take(&mut sources)));
        }
        let mut added: Vec<String> = others.paths().flat_map(|file| path::parts(file).next()).map(Into::into).collect();
        added.dedup();
        added.retain(|name| {
            possible_schemas.iter().all(|file| file.name() != *name) && !self.files.layout().holds(name)
        });
        if !added.is_empty() {
            self.notices.post(Notice::Added(added));
        }
        self.change(FileChange::Open(sources));
        self.change(FileChange::AddOthers(others));
        match record.map(|record| path::join(self.files.folder(), &record)) {
            Some(record) if self.pane == Pane::Migration => self.proposal.dropped = Some(record),
            Some(record) => (self.query.record, self.pane) = (Some(record), Pane::Graph),
            None => {}
        }
        for file in possible_schemas {
            self.converter.add_schema_file(file);
        }
    }

    pub(super) fn open_blue(&mut self, opened: Option<Opened>) {
        let (files, refusals) = opened.map(|opened| (opened.others, opened.refusals)).unzip();
        refusals.into_iter().filter(|all| !all.is_empty()).for_each(|all| self.notices.post(Notice::NotOpened(all)));
        self.proposal.blue = Some(BlueChoice::Path(path::join(self.files.folder(), &self.files.unused_blue_folder())));
        self.change(FileChange::SetBlue(files));
    }

    pub(super) fn open_path(&mut self, place: &str) {
        let name = path::relative(self.files.folder(), place);
        self.change(FileChange::Visit(name.clone()));
        match self.files.named(&name).map(|file| file.id) {
            Some(id) => self.change(FileChange::Select(id)),
            None => self.notices.post(Notice::NotOpened(vec![(name, "it is not UTF-8 text".to_owned())])),
        }
    }

    pub(super) fn delete(&mut self, place: String) {
        let files = self.files.delete(&place);
        self.notices.dismiss_sharing();
        self.notices.post(Notice::Deleted(place, files));
        self.convert();
    }

    /// Opens another source, in the view that is most likely wanted of it.
    pub(super) fn displace(&mut self, source: Files) {
        let title = self.files.title();
        let view = match source.form() {
            form if form == self.files.form() => self.view,
            Target::Hcl => Target::TypeScript,
            _ => Target::Hcl,
        };
        if self.switch_to(source, view) {
            self.notices.post(Notice::Displaced(title));
        }
    }

    /// Returns whether the source that made way went on the shelf.
    fn switch_to(&mut self, source: Files, view: Target) -> bool {
        // What the user has said about one source's files must not settle another's.
        self.settings.include.clear();
        self.notices.leave_source();
        let previous = self.files.switch_to(source);
        self.show(view);
        self.convert_afresh();
        self.shelf.put(previous)
    }

    /// Swapping back gives the user's own files, and not a conversion of their conversion.
    pub(super) fn swap(&mut self) {
        if let Some(source) = self.files.before_swaps(self.view).cloned() {
            self.shelf.forget(&source);
            self.switch_to(source, self.files.form());
        } else if let Some(reason) = self.results.of(self.view).obstacle() {
            self.notices.post(Notice::NotSwapped(reason.to_owned()));
        } else {
            self.converter.order(Order::Project(self.view));
        }
    }

    pub(super) fn swap_in(&mut self, project: Result<Project, String>) {
        match project {
            Ok(project) => drop(self.switch_to(self.files.swapped(project, &self.shown_stack()), self.files.form())),
            Err(reason) => self.notices.post(Notice::NotSwapped(reason)),
        }
    }
}

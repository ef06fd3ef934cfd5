//! Everything that the page shows, and the changes to it that need neither the worker nor the browser's storage.

use std::mem;
use std::rc::Rc;

use twinform_core::api::files::Layout;
use twinform_core::api::{Location, path};

use super::changes::Change;
use super::highlight::{Caret, Highlight, HighlightedLines, Side};
use super::message::Dialog;
use super::notices::{Notice, NoticeAction, Notices, Topic};
use super::panes::Panes;
use super::results::Results;
use crate::protocol::{ConversionReport, GraphQuery, MigrationReport, Project, Stack};
use crate::work::{Handle, Id, OpenedFiles, Packed, Pane, Privacy, Received, Session, Workspace, listed};

pub struct State {
    pub session: Session,
    pub results: Results,
    /// The parts of it that are saved are copied from the workspace's choices.
    pub graph_query: GraphQuery,
    pub notices: Notices,
    pub dialog: Option<Dialog>,
    pub panes: Panes,
    pub shows_hints: bool,
    pub caret: Option<Caret>,
    highlight: Option<Highlight>,
    /// The workspace and the folder that the results belong to.
    source: Option<(Id, String)>,
    is_source_new: bool,
}

impl State {
    pub fn new(is_compact: bool) -> Self {
        Self {
            session: Session::new(String::new()),
            results: Results::default(),
            graph_query: GraphQuery::default(),
            notices: Notices::default(),
            dialog: None,
            panes: Panes { is_compact, shows_source: true, is_wide: None },
            shows_hints: true,
            caret: None,
            highlight: None,
            source: None,
            is_source_new: false,
        }
    }

    pub fn workspace(&self) -> &Workspace {
        self.session.workspace()
    }

    /// Updates all that follows from the workspace. Returns whether the source is another one than at the last call.
    pub fn refresh(&mut self) -> bool {
        self.reset_if_source_changed();
        let (stack, workspace) = (self.shown_stack(), self.session.workspace_mut());
        if workspace.layout() == Layout::Units {
            workspace.pane = Pane::Graph;
        }
        let (query, choices) = (&mut self.graph_query, &workspace.choices);
        (query.is_drawn, query.stack) = (workspace.pane == Pane::Graph, stack);
        query.variable_file.clone_from(&choices.variable_file);
        query.workspace.clone_from(&choices.workspace);
        query.record.clone_from(&choices.record);
        query.view.clone_from(&choices.graph);
        mem::take(&mut self.is_source_new)
    }

    /// Nothing that was shown for one source may remain visible for another.
    fn reset_if_source_changed(&mut self) {
        let workspace = self.session.workspace();
        let source = Some((self.session.handle(), workspace.folder().to_owned()));
        if self.source == source {
            return;
        }
        (self.source, self.is_source_new) = (source, true);
        (self.results, self.highlight, self.caret, self.panes.is_wide) = Default::default();
        self.graph_query = self.graph_query.for_next_source();
        self.panes.shows_source &= workspace.pane == Pane::Conversion;
        self.notices.leave_workspace();
        self.notices.update_missing(workspace);
    }

    fn forget_outputs(&mut self) {
        self.results.forget_outputs();
        self.graph_query.source += 1;
    }

    pub fn change(&mut self, change: Change) {
        let (previous, form) = (self.session.handle(), self.workspace().form());
        if matches!(change, Change::KeepAsBlue) {
            self.panes.is_wide = Some(false);
        }
        if change.apply(&mut self.session, &self.results.migration.report.green_side, &mut self.notices) {
            self.forget_outputs();
        }
        if self.session.handle() != previous {
            return self.announce_switch(previous);
        }
        // If the source now has the language of the view, the view takes the language that the source had.
        let workspace = self.session.workspace_mut();
        if workspace.view != form && workspace.view == workspace.form() {
            workspace.view = form;
        }
    }

    pub fn open_files(&mut self, files: &OpenedFiles, is_blue: bool) {
        let workspace = self.session.workspace_mut();
        let pane = workspace.pane;
        let received = match is_blue {
            true => Received::Added(workspace.open_blue(files)),
            false => workspace.receive(files, &self.results.needs.absent),
        };
        match received {
            Received::NewWorkspace(workspace) => {
                let folder = workspace.folder().to_owned();
                self.add_workspace(*workspace);
                if let Some(top) = files.sole_folder().filter(|top| *top != folder) {
                    let text = format!("{top} has no configuration of its own, so {folder} is open.");
                    self.notices.post(Notice::new(Topic::Folder, text));
                }
            }
            Received::Added(step) => {
                self.reset_if_source_changed();
                let workspace = self.session.workspace();
                self.notices.post_step(&step, workspace);
                self.panes.shows_source &= pane == workspace.pane && pane != Pane::Migration;
                if files.0.iter().any(|(name, _)| workspace.is_source(&path::join(workspace.folder(), name))) {
                    self.forget_outputs();
                }
            }
        }
    }

    pub fn open_link(&mut self, packed: Packed) {
        self.add_workspace(packed.workspace());
        self.panes.shows_source = false;
        if !packed.source.left_out.is_empty() {
            let text = format!("The link does not include {}.", listed(packed.source.left_out));
            self.notices.post(Notice::new(Topic::Missing, text));
        }
    }

    /// Makes a project the source of a new workspace.
    pub fn swap_in(&mut self, project: Project) {
        self.session.swap(project, &self.shown_stack());
        self.reset_if_source_changed();
        let workspace = self.session.workspace();
        let derived = workspace.tree().own().filter(|(_, file)| file.privacy == Privacy::Derived);
        let names = Vec::from_iter(derived.map(|(path, _)| workspace.name_of(path)));
        if !names.is_empty() {
            let names = listed(names);
            let text =
                format!("These files are made from private values, so they are neither saved nor shared: {names}.");
            self.notices.post(Notice::new(Topic::Missing, text));
        }
    }

    pub fn add_workspace(&mut self, workspace: Workspace) {
        let previous = self.session.handle();
        self.session.add(workspace);
        self.announce_switch(previous);
    }

    /// Offers to return to the workspace that was on screen until now, if it has any of the user's work.
    fn announce_switch(&mut self, previous: Id) {
        self.reset_if_source_changed();
        if let Some(entry) = self.session.entries().into_iter().find(|entry| entry.handle == Handle::Open(previous)) {
            let text = format!("You are now in another workspace. {} is kept under Earlier.", entry.title);
            self.notices
                .post(Notice::new(Topic::Switch, text).with_button("Undo", NoticeAction::ShowWorkspace(previous)));
        }
    }

    pub fn accept_conversion(&mut self, report: ConversionReport) {
        self.notices.dismiss(&Topic::Worker);
        let workspace = self.session.workspace_mut();
        workspace.mark_needed(&mut report.needs.files.iter(), &report.private);
        let is_shown = report.view == workspace.view;
        self.results.accept(report);
        if is_shown && self.download_blocker().is_none() {
            self.notices.dismiss(&Topic::Blocked);
        }
    }

    pub fn accept_migration(&mut self, report: MigrationReport, is_current: bool) {
        self.session.workspace_mut().mark_needed(&mut report.needed.iter(), &report.private);
        if report.planned.is_some() && report.set_aside != self.results.migration.report.set_aside {
            self.notices.dismiss(&Topic::Verdicts);
            if !report.set_aside.is_empty() {
                let addresses = listed(report.set_aside.clone());
                let text = format!("These verdicts no longer fit a resource, so they are set aside: {addresses}.");
                self.notices.post(Notice::new(Topic::Verdicts, text));
            }
        }
        self.results.accept_migration(report, is_current);
    }

    /// Why there is nothing to download, or `None` if there is something.
    pub fn download_blocker(&self) -> Option<&'static str> {
        let (workspace, migration) = (self.workspace(), &self.results.migration.report);
        match workspace.pane {
            _ if workspace.layout() == Layout::Units => {
                Some("Units can be shown as a graph, but cannot be converted. Open one of their modules.")
            }
            Pane::Migration if migration.question.is_some() => Some("Answer the question under Migrate first."),
            Pane::Migration => migration.planned.is_none().then_some("Fix the errors under Problems first."),
            _ => self.results.of(workspace.view).blocker(),
        }
    }

    pub fn show_pane(&mut self, pane: Pane) {
        if mem::replace(&mut self.session.workspace_mut().pane, pane) != pane {
            self.panes.is_wide = None;
        }
        self.panes.shows_source = false;
    }

    /// The stack on screen follows the active tab, so that the user never edits a stack that is not visible.
    pub fn shown_stack(&self) -> Rc<str> {
        let workspace = self.workspace();
        let result = self.results.of(workspace.view);
        let edited = workspace.active().and_then(|(path, _)| result.stack_of(&workspace.name_of(path)));
        edited.map_or(&workspace.choices.stack, |stack| &stack.name).clone()
    }

    pub fn show_stack(&mut self, name: &str) {
        let workspace = self.session.workspace_mut();
        workspace.choices.stack = name.into();
        let result = self.results.of(workspace.view);
        let is_tab_of_stack = |path: &&String| {
            let stack = result.stack_of(&path::relative(workspace.folder(), path));
            workspace.is_source(path) && stack.is_some_and(|stack| *stack.name == *name)
        };
        let tab = workspace.tree().own().map(|(path, _)| path).find(is_tab_of_stack).cloned();
        if let Some(path) = tab {
            workspace.open_tab(&path);
        }
    }

    pub fn set_graph_query(&mut self, query: GraphQuery) {
        if query.selected != self.graph_query.selected {
            self.highlight = query.selected.as_deref().map(Highlight::of_node);
        }
        let choices = &mut self.session.workspace_mut().choices;
        choices.variable_file.clone_from(&query.variable_file);
        choices.workspace.clone_from(&query.workspace);
        choices.record.clone_from(&query.record);
        choices.graph.clone_from(&query.view);
        self.graph_query = query;
    }

    /// Selects the block at this line of one of the editors, and opens its source file.
    pub fn select_line(&mut self, side: Side, line: usize) {
        let Some(stack) = self.current_stack() else { return };
        let highlight = Highlight::at_line(side, line, stack, self.workspace());
        let landmark = highlight.as_ref().and_then(|highlight| stack.in_source.get(&highlight.address));
        if let Some(path) = landmark.and_then(|landmark| path::resolve(self.workspace().folder(), &landmark.path)) {
            self.session.workspace_mut().open_tab(&path);
        }
        self.graph_query.selected = highlight.as_ref().map(|highlight| highlight.address.clone());
        self.highlight = highlight;
    }

    pub fn reveal(&mut self, location: Location, takes_focus: bool) {
        // When the graph has only followed the caret, it must not move the caret in turn.
        if !takes_focus && self.highlight.as_ref().is_some_and(|highlight| highlight.origin != Side::Graph) {
            return;
        }
        let workspace = self.session.workspace_mut();
        if path::resolve(workspace.folder(), &location.path).is_some_and(|path| workspace.open_tab(&path)) {
            self.caret = Some(Caret::new(location, takes_focus));
            if takes_focus {
                (self.panes.is_wide, self.panes.shows_source) = (Some(false), true);
            }
        }
    }

    pub fn highlighted_lines(&self, side: Side) -> Option<HighlightedLines> {
        self.highlight.as_ref()?.lines(side, self.current_stack()?, self.workspace())
    }

    /// `None` if the result is out of date, because its line numbers would be wrong.
    fn current_stack(&self) -> Option<&Stack> {
        let result = self.results.of(self.workspace().view);
        result.stack(&self.shown_stack()).filter(|_| !result.is_stale)
    }
}

//! The one selection: an address, lit in the source, the output and the graph.

use std::rc::Rc;

use twinform_core::api::{Landmark, Landmarks, Location, path};

use super::App;
use super::views::Caret;
use crate::protocol::{Query, Stack};
use crate::work::Pane;

#[derive(Clone, PartialEq)]
pub struct Spotlight {
    address: String,
    /// Every other side scrolls to it.
    side: Side,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Source,
    Output,
    Graph,
}

/// What an editor lights.
#[derive(Clone, PartialEq)]
pub struct Lit {
    pub lines: (usize, usize),
    /// When this changes, the editor scrolls to the lines. Absent on the side that chose them.
    pub sought: Option<Rc<str>>,
}

impl App {
    /// The caret was moved to this line of one of the editors.
    pub(super) fn point_at(&mut self, side: Side, line: usize) {
        let Some(stack) = self.current_stack() else { return };
        let workspace = self.session.workspace_mut();
        let active = workspace.active().map(|(place, _)| workspace.name_of(place));
        let address = match side {
            Side::Output => address_at(&stack.in_output, line, |_| true),
            _ => address_at(&stack.in_source, line, |file| active.as_deref() == Some(file)),
        };
        let landmark = address.as_ref().and_then(|address| stack.in_source.get(address));
        landmark.and_then(|it| path::resolve(workspace.folder(), &it.path)).map(|place| workspace.open_tab(&place));
        self.query.selected.clone_from(&address);
        self.spotlight = address.map(|address| Spotlight { address, side });
    }

    pub(super) fn ask(&mut self, query: Query) {
        if query.selected != self.query.selected {
            self.spotlight =
                query.selected.as_deref().map(|node| Spotlight { address: block_of(node), side: Side::Graph });
        }
        let (choices, own) = (&mut self.session.workspace_mut().choices, query.clone());
        (choices.variable_file, choices.workspace, choices.record, choices.graph) =
            (own.variable_file, own.workspace, own.record, own.view);
        self.query = query;
    }

    pub(super) fn reveal(&mut self, location: Location, takes_focus: bool) {
        // The graph follows the caret, and must not then move it.
        if !takes_focus && self.spotlight.as_ref().is_some_and(|it| it.side != Side::Graph) {
            return;
        }
        let workspace = self.session.workspace_mut();
        if path::resolve(workspace.folder(), &location.path).is_some_and(|place| workspace.open_tab(&place)) {
            self.caret = Some(Caret::new(location, takes_focus));
            if takes_focus {
                (self.is_wide, self.shows_source) = (Some(false), true);
            }
        }
    }

    pub(super) fn lit(&self, side: Side) -> Option<Lit> {
        let (Spotlight { address, side: chooser }, stack) = (self.spotlight.as_ref()?, self.current_stack()?);
        let workspace = self.session.workspace();
        let active = workspace.active().map(|(place, _)| workspace.name_of(place));
        let landmark = match side {
            Side::Output => stack.in_output.get(address).filter(|_| workspace.pane == Pane::Conversion),
            _ => stack.in_source.get(address).filter(|it| active.as_ref() == Some(&it.path)),
        }?;
        // The graph has scrolled the source to its own place, which may be inside a module.
        let is_sought = *chooser != side && (*chooser, side) != (Side::Graph, Side::Source);
        Some(Lit {
            lines: (landmark.first_line, landmark.last_line),
            sought: is_sought.then(|| address.as_str().into()),
        })
    }

    /// Lines of earlier input would be the wrong ones.
    fn current_stack(&self) -> Option<Stack> {
        let rendering = self.results.of(self.session.workspace().view);
        rendering.stack(&self.shown_stack()).filter(|_| !rendering.is_stale).cloned()
    }
}

/// In code, one construct can be made inside the call that makes another. The innermost wins.
fn address_at(landmarks: &Landmarks, line: usize, is_here: impl Fn(&str) -> bool) -> Option<String> {
    let holds = |(_, it): &(&String, &Landmark)| is_here(&it.path) && (it.first_line..=it.last_line).contains(&line);
    landmarks
        .iter()
        .filter(holds)
        .min_by_key(|(_, it)| it.last_line - it.first_line)
        .map(|(address, _)| address.clone())
}

/// The root module's block that a node of the graph comes from.
fn block_of(node: &str) -> String {
    let block = node.split('[').next().unwrap_or(node);
    if block.starts_with("module.") { block.split('.').take(2).collect::<Vec<_>>().join(".") } else { block.to_owned() }
}

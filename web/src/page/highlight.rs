//! The selected block, which is highlighted in the source, the output and the graph.

use std::rc::Rc;

use twinform_core::api::{Landmark, Landmarks, Location};

use crate::protocol::Stack;
use crate::work::{Pane, Workspace};

#[derive(Clone, PartialEq)]
pub struct Highlight {
    pub address: String,
    /// Where the user selected the block. The other sides scroll to it.
    pub origin: Side,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Source,
    Output,
    Graph,
}

#[derive(Clone, PartialEq)]
pub struct HighlightedLines {
    /// The first and the last line.
    pub lines: (usize, usize),
    /// When this changes, the editor scrolls to the lines. It is `None` in the editor where the user selected them.
    pub scroll_key: Option<Rc<str>>,
}

impl Highlight {
    /// The block at this line of one of the editors.
    pub fn at_line(side: Side, line: usize, stack: &Stack, workspace: &Workspace) -> Option<Self> {
        let address = match side {
            Side::Output => address_at(&stack.in_output, line, None),
            _ => address_at(&stack.in_source, line, Some(&active_name(workspace)?)),
        };
        Some(Self { address: address?, origin: side })
    }

    /// The root module's block that a node of the graph comes from.
    pub fn of_node(node: &str) -> Self {
        let block = node.split_once('[').map_or(node, |(block, _)| block);
        let address = match block.strip_prefix("module.").and_then(|rest| rest.split_once('.')) {
            Some((module, _)) => format!("module.{module}"),
            None => block.to_owned(),
        };
        Self { address, origin: Side::Graph }
    }

    /// The lines to highlight in one of the editors.
    pub fn lines(&self, side: Side, stack: &Stack, workspace: &Workspace) -> Option<HighlightedLines> {
        let Self { address, origin } = self;
        let landmark = match side {
            Side::Output => stack.in_output.get(address).filter(|_| workspace.pane == Pane::Conversion),
            _ => {
                stack.in_source.get(address).filter(|landmark| active_name(workspace).as_ref() == Some(&landmark.path))
            }
        }?;
        // The graph has already scrolled the source to the node's own location, which may be inside a module.
        let scrolls = *origin != side && (*origin, side) != (Side::Graph, Side::Source);
        let lines = (landmark.first_line, landmark.last_line);
        Some(HighlightedLines { lines, scroll_key: scrolls.then(|| address.as_str().into()) })
    }
}

fn active_name(workspace: &Workspace) -> Option<String> {
    workspace.active().map(|(path, _)| workspace.name_of(path))
}

/// In code, one construct can be created inside the call that creates another. The innermost one wins.
fn address_at(landmarks: &Landmarks, line: usize, file: Option<&str>) -> Option<String> {
    let contains_line = |(_, landmark): &(&String, &Landmark)| {
        file.is_none_or(|file| file == landmark.path) && (landmark.first_line..=landmark.last_line).contains(&line)
    };
    let blocks = landmarks.iter().filter(contains_line);
    blocks.min_by_key(|(_, landmark)| landmark.last_line - landmark.first_line).map(|(address, _)| address.clone())
}

/// A request to move the caret in the active file. No two requests are equal, so a repeated one moves the caret again.
#[derive(Clone)]
pub struct Caret(Rc<(Location, bool)>);

impl Caret {
    /// Without the keyboard focus no caret is visible, so the location is selected instead.
    pub fn new(location: Location, takes_focus: bool) -> Self {
        Self(Rc::new((location, takes_focus)))
    }

    /// The location, and whether the editor takes the focus.
    pub fn target(&self) -> &(Location, bool) {
        &self.0
    }
}

impl PartialEq for Caret {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

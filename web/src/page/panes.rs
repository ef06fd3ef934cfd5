//! Decides which of the two panes are visible.

use web_sys::MediaQueryList;

use crate::work::Pane;

pub struct Panes {
    /// A compact screen shows one pane at a time.
    pub is_compact: bool,
    /// On a compact screen, the source is the visible pane.
    pub shows_source: bool,
    /// Whether the source is hidden, if the user has chosen that for the current view.
    pub is_wide: Option<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Screen {
    Split,
    /// The graph or the migration also takes the source's room.
    Wide,
    /// A compact screen shows either this or `Result`.
    Source,
    Result,
}

impl Panes {
    pub fn screen(&self, pane: Pane) -> Screen {
        match self.is_compact {
            true if self.shows_source => Screen::Source,
            true => Screen::Result,
            false if pane != Pane::Conversion && self.is_wide.unwrap_or(pane == Pane::Migration) => Screen::Wide,
            false => Screen::Split,
        }
    }
}

impl Screen {
    pub fn name(self) -> &'static str {
        match self {
            Self::Split => "split",
            Self::Wide => "wide",
            Self::Source => "source",
            Self::Result => "result",
        }
    }

    pub fn is_compact(self) -> bool {
        matches!(self, Self::Source | Self::Result)
    }
}

pub fn compact_screen() -> Option<MediaQueryList> {
    gloo::utils::window().match_media("(max-width: 759px), (max-height: 479px)").ok()?
}

pub fn is_screen_compact() -> bool {
    compact_screen().is_some_and(|media| media.matches())
}

//! The parts of the page. Each is given state and reports what the user did; `assets/styles/` has a sheet for most.

mod copy_button;
pub mod dialogs;
mod drop_zone;
mod environment_list;
mod fields;
mod file_tabs;
mod file_tree;
mod graph;
mod header;
mod icon;
mod list;
mod menu;
mod migration;
mod module_picker;
mod name_field;
mod notice_list;
mod open_button;
mod output_pane;
mod problem_list;
mod settings_bar;
mod source_pane;
mod splitter;
mod tab_list;
mod theme_button;
mod verdict;
mod viewport;

pub use drop_zone::DropZone;
pub use graph::GraphPane;
pub use header::Header;
pub use migration::MigrationPane;
pub use notice_list::NoticeList;
pub use output_pane::{OutputPane, Screen};
pub use problem_list::ProblemList;
pub use source_pane::{Caret, SourcePane};
pub use splitter::Splitter;

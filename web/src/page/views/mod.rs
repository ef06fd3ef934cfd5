//! The parts of the page. Each is given state and reports what the user did; `assets/styles/` has a sheet for most.

mod copy_button;
mod dialogs;
mod drop_zone;
mod environment_list;
mod fields;
mod file_tabs;
mod file_tree;
mod graph;
mod header;
mod icon;
mod list;
mod migration;
mod module_picker;
mod name_field;
mod notice_list;
mod open_button;
mod output_pane;
mod page;
mod problem_list;
mod round_trip;
mod scrolling;
mod settings_bar;
mod source_pane;
mod splitter;
mod tab_list;
mod theme_button;
mod viewport;

pub use page::view;

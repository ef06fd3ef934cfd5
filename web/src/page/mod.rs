//! The page. The `views` draw a `State` and send `Message`s. The `Controller` applies each message to the state, and
//! keeps the worker and the browser's storage up to date.

mod app;
mod changes;
mod clipboard;
mod controller;
mod converter;
mod downloading;
mod editor;
mod file_selection;
mod highlight;
mod message;
mod notices;
mod opening;
mod panes;
mod release;
mod results;
mod sharing;
mod state;
mod storage;
mod unzipping;
mod views;
mod workspace_action;

pub use app::App;

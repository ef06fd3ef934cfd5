//! The user's workspaces, and every operation on them. Nothing here uses the browser, so native tests can run it.

mod blue;
mod choices;
mod content;
mod editing;
mod error;
pub mod examples;
mod file;
mod history;
mod lists;
mod opened_files;
mod packed;
mod private_names;
mod receiving;
mod record;
mod session;
mod sharing;
mod step;
mod swapping;
#[cfg(test)]
#[expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::string_slice, reason = "a test fails by panicking")]
mod tests;
mod tree;
mod workspace;

pub use choices::{Choices, Pane, Timeline};
pub use content::Content;
pub use editing::{Edit, Edited};
pub use error::StorageError;
pub use file::{File, Id, Origin, Privacy};
pub use lists::{listed, sorted};
pub use opened_files::OpenedFiles;
pub use packed::Packed;
pub use receiving::Received;
pub use record::{Listing, Loaded, Record, Summary, Write};
pub use session::{Entry, Handle, OldWork, Session};
pub use sharing::{SharedFile, Sharing};
pub use step::{Direction, Step};
pub use tree::Tree;
pub use workspace::Workspace;

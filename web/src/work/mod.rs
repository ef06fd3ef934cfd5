//! The user's work, and all that can happen to it. Nothing here knows a browser, so tests can drive it.

mod blue;
mod choices;
mod content;
mod editing;
pub mod examples;
mod file;
mod history;
mod packed;
mod private_names;
mod receiving;
mod record;
mod session;
mod sharing;
mod swapping;
#[cfg(test)]
#[expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::string_slice, reason = "a test fails by panicking")]
mod tests;
mod tree;
mod workspace;

pub use choices::{Choices, Pane, Timeline};
pub use content::Content;
pub use editing::{Edit, Edited};
pub use file::{File, Id, Origin, Privacy};
pub use history::{Direction, Step};
pub use packed::{Fault, Packed};
pub use receiving::{Arrival, Received, listed};
pub use record::{Listing, Loaded, Record, Summary, Write};
pub use session::{Entry, Handle, OldWork, Session};
pub use sharing::{SharedFile, Sharing};
pub use tree::Tree;
pub use workspace::Workspace;

//! Work that outlives the page: in the browser's storage, and in links.

mod format;
pub mod link;
mod store;
#[cfg(test)]
#[expect(clippy::unwrap_used, clippy::string_slice, reason = "a test fails by panicking")]
mod tests;

pub use format::{Choices, Content, Fault, Source, Work};
pub use store::{Cue, Store};

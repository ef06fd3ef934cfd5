//! Reads and writes Terraform's JSON syntax.

mod backend;
mod document;
mod metadata;
mod policies;
mod prepare;
mod read;
mod restore;
pub mod spelling;
mod write;

pub use backend::check_backend;
pub use metadata::{construct_paths_in_notes, stack_name};
pub use policies::unordered_documents;
pub use prepare::prepare;
pub use read::{read, read_synthesized};
pub use restore::{restore, restore_plain_blocks};
pub use write::{with_local_states, write};

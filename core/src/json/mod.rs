//! Terraform's JSON syntax, read and written.

mod metadata;
mod policies;
mod prepare;
mod read;
pub mod spelling;
mod write;

pub use metadata::{construct_paths, stack_name};
pub use prepare::prepare;
pub use read::read;
pub use write::write;

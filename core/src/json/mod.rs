//! Terraform's JSON syntax, read and written.

mod policies;
mod prepare;
mod read;
pub mod spelling;
mod write;

pub use prepare::prepare;
pub use read::read;
pub use write::write;

//! Lowers the body of a block: to typed properties where a struct can take them, and otherwise to plain data.

pub mod meta;
mod overrides;
mod site;
mod typed;
pub mod untyped;

pub use overrides::Overrides;
pub use site::Site;
pub use typed::{Bodies, overridden_note, unique_body};

//! Whether green's arguments would replace a running resource, and whether the migration allows that.

mod effect;
pub mod policy;
mod prediction;
mod refusal;

pub use effect::{Effect, Effects};
pub use prediction::{after_blue_green, in_place};
pub use refusal::Refusal;

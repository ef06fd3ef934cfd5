//! The facts about the CDK library that the generator, the evaluator and the writers share.

mod check;
mod ids;
mod library;
mod providers;
pub(crate) mod releases;
pub mod surface;
mod targets;

pub use check::check;
pub use ids::{construct_ids, inner_ids, is_usable_id, logical_id, logical_id_with};
pub use library::{Bindings, Library};
pub use providers::{BoundProvider, Providers};
pub use targets::target_versions;

/// The ID of the one stack that a module becomes.
pub const STACK_NAME: &str = "main";

/// The folder of assets inside a stack's folder.
pub(crate) const ASSETS_FOLDER: &str = "assets";

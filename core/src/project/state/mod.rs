//! Copies a stack's local states to the folder where Terraform will run, so that the first plan is empty.

mod edit;
mod find;
mod movement;
mod notice;
mod partial;
mod paths;
mod remote;

pub use edit::BackendEdit;
pub use find::States;
pub use movement::{StateLocation, StateMove};
pub use notice::notice;
pub use partial::missing_block;
pub use paths::{TO_PROJECT, backend, future_file, is_absolute, library_state_file, local_backend};
pub use remote::{is_read_by, remote_state_paths, set_remote_state_paths};

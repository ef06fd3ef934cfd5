//! The root modules that the phases apply. Each is the configuration of blue or green, edited for one step.

mod adoption;
mod backend;
pub mod blue;
mod draft;
pub mod green;
pub mod in_place;
mod labels;
mod modules;
mod switches;
mod syntax;

pub use draft::Root;
pub use switches::{address_of_blue_object, weight_file};

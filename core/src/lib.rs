//! Twinform's core: Terraform configurations, from any of their forms to any other.
//!
//! A caller first [`read`]s a module from a [`source::Workspace`], then loads the schemas that it names, and then
//! [`convert`]s it. Code takes steps in between: see [`Input::evaluate`]. A [`Supplier`] takes them all.
//! Nothing here touches a file, a clock or the network.

#![deny(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    clippy::indexing_slicing,
    clippy::string_slice,
    clippy::print_stdout,
    clippy::print_stderr
)]

pub mod assist;
mod catalog;
pub mod cdk;
pub mod check;
pub mod codegen;
mod compare;
pub mod config;
mod convert;
mod eval;
pub mod graph;
mod hcl;
mod input;
mod json;
pub mod migrate;
mod modules;
mod project;
pub mod schema;
pub mod secrecy;
pub mod source;
mod supply;
mod synth;

pub use compare::{Cause, Difference, Excerpt, Operand, compare};
pub use convert::{
    Conversion, Needs, Options, Output, OutputStack, RoundTrip, Shape, Target, convert, convert_alone,
    convert_unchecked, holds_private_values, round_trip,
};
pub use input::{
    Form, Input, Landmark, Landmarks, Layout, Stack, Synthesis, holds_module, is_configuration_file, is_hcl_file,
    is_variable_file, is_variable_file_by_default, read,
};
pub use modules::ModuleTree;
pub use project::{Destination, OutputFile, is_archive_with_secrets, overwrite, variable_file_globs};
pub use source::Content;
pub use supply::Supplier;
pub use synth::{Environment, OutsideValues, Unsupplied};

//! Twinform's core. It converts Terraform configurations between their forms, draws their graph and plans migrations.
//!
//! [`api`] is its only public face. Nothing here touches a file, a clock or the network.

#![deny(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    clippy::indexing_slicing,
    clippy::string_slice,
    clippy::print_stdout,
    clippy::print_stderr
)]

pub mod api;
mod assist;
mod catalog;
mod cdk;
mod check;
mod codegen;
mod compare;
mod config;
mod convert;
mod eval;
mod graph;
mod hcl;
mod input;
mod instances;
#[cfg(feature = "internals")]
pub mod internals;
mod json;
mod migrate;
mod modules;
mod project;
mod schema;
mod secrecy;
mod source;
mod synth;

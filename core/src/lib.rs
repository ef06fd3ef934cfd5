//! Twinform's core: Terraform configurations in, construct code out.

#![deny(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    clippy::indexing_slicing,
    clippy::string_slice,
    clippy::print_stdout,
    clippy::print_stderr
)]

pub mod cdk;
pub mod codegen;
pub mod config;
pub mod hcl;
pub mod source;

//! The page, and the worker that runs the core for it. They share only the [`protocol`].

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing, clippy::string_slice)]

pub mod page;
pub mod protocol;
pub mod worker;

//! Decides whether two stacks mean the same to Terraform, whatever form each is in.
//!
//! Each stack becomes a tree of [`value::Value`]s. No writer makes those values, so a bug in a writer cannot hide on
//! both sides. Only two rules are shared with `json`: which policy documents may have their statements in any order,
//! and which of the library's objects were written as blocks.

mod configs;
mod declarations;
mod difference;
mod excerpts;
mod expressions;
mod library;
mod renames;
mod search;
mod stacks;
mod value;

pub(crate) use configs::configs;
pub use difference::{Cause, Difference, Excerpt};
pub use stacks::{Operand, compare};

//! Writes HCL source, from single expressions to whole [`files`].

mod arrange;
mod body;
mod breaks;
mod escape;
mod expression;
mod files;
mod format;
mod heredoc;
mod tokens;

pub use arrange::arrange;
pub(super) use escape::has_sequence_start;
pub use escape::{escape_quoted, escape_template};
pub use expression::{Layout, Written, expression, json_template};
pub use files::{check, files};
pub use format::{format, reformat};

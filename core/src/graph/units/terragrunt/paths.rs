//! Terragrunt's paths are absolute. Here, the top of the workspace is their root.

use crate::eval::{self, EvalError, Value};
use crate::source::path;

/// The path in the workspace for a path that is absolute, or relative to `folder`.
pub fn locate_from(folder: &str, file: &Value) -> eval::Result<String> {
    let file = file.to_text()?;
    let start = if file.starts_with('/') { "" } else { folder };
    path::resolve(start, &file).filter(|_| !file.starts_with('~')).ok_or(EvalError::Unknown)
}

/// The path that Terragrunt would give for a path in the workspace.
pub fn absolute(place: &str) -> Value {
    Value::text(eval::clean_path(&format!("/{place}")))
}

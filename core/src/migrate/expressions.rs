//! Reads the expressions of a configuration as they are written.

use crate::config::{Body, Expr};
use crate::hcl::write::{self, Layout};

/// The expression as HCL, on one line.
pub fn source(expr: &Expr) -> String {
    write::expression(expr, Layout::Flat).text
}

/// The argument at a path such as `metadata.name`. Of repeated blocks, only the first is read.
pub fn value_at<'a>(body: &'a Body, path: &'a str) -> Option<&'a Expr> {
    match path.split_once('.') {
        Some((name, rest)) => value_at(body.all_blocks().find(|block| block.name() == name)?.content(), rest),
        None => body.value(path),
    }
}

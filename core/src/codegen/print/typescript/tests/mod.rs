//! Prettier leaves every expected text here as it is.

mod files;
mod layout;
mod texts;

use super::print;
use crate::codegen::print::trees::*;
use crate::codegen::program::*;
use crate::source::{CommentLine, Comments};

/// Compares what follows the imports. `expected` opens with a line break, to start at the margin.
#[track_caller]
fn check(main: impl IntoIterator<Item = Statement>, expected: &str) {
    assert_eq!(format!("\n{}", code(main)), expected);
}

fn code(main: impl IntoIterator<Item = Statement>) -> String {
    let source = print(&file(main));
    match source.split_once("\";\n\n") {
        Some((_, code)) if source.starts_with("import ") => code.to_owned(),
        _ => source,
    }
}

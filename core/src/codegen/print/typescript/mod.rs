//! TypeScript, laid out as Prettier 3 does with its default options.

mod assignment;
mod call;
mod chain;
mod collection;
mod comment;
mod declaration;
mod escape;
mod import;
mod key;
mod names;
mod printer;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod value;
mod writer;

use super::imports::Imports;
use super::rows::{comment_rows, statement_rows};
use super::usage::{StructClasses, Usage};
use crate::codegen::program::File;
use writer::Writer;

pub use names::is_reserved;

/// The source text of a file.
pub fn print(file: &File) -> String {
    let usage = Usage::of(file, StructClasses::Inferred);
    let imports = Imports::new(file, usage.classes.iter().copied(), names::GLOBALS);

    let mut writer = Writer { file, imports: &imports, source: String::new() };
    writer.section(&comment_rows(&file.header));
    writer.text_section(&import::declarations(file, &usage, &imports));
    file.records.iter().for_each(|record| writer.record(record));
    file.classes.iter().for_each(|class| writer.class(class));
    writer.section(&statement_rows(&file.main));
    file.tests.iter().for_each(|test| writer.test(test));
    writer.source
}

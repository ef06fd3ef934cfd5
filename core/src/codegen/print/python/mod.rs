//! Python 3.10, laid out as `ruff format` does with its default options.
//!
//! Brackets that hold one item a line end in a comma, which tells the formatter to keep them so.

mod annotation;
mod brackets;
mod comment;
mod declaration;
mod escape;
mod expression;
mod helpers;
mod import;
mod names;
mod printer;
mod statement;
#[cfg(test)]
mod tests;
mod text;
mod writer;

use super::imports::Imports;
use super::rows::comment_rows;
use super::usage::{StructClasses, Usage};
use crate::codegen::program::File;
use names::FieldNames;
use printer::Context;
use writer::Writer;

pub use names::is_reserved;

/// The source text of a file.
pub fn print(file: &File) -> String {
    let usage = Usage::of(file, StructClasses::Written);
    let mut classes = helpers::classes(&usage);
    classes.extend(&usage.classes);
    let imports = Imports::new(file, classes, names::GLOBALS);
    let context = Context { file, imports: &imports, fields: FieldNames::of(file, &imports) };

    let mut writer = Writer::new(&context);
    writer.rows(&comment_rows(&file.header), 0);
    for statements in import::sections(&context, &usage) {
        writer.open_section();
        writer.source += &statements;
    }
    for function in helpers::definitions(&context, &usage) {
        writer.open_definition();
        writer.line(0, &function);
    }
    file.records.iter().for_each(|record| writer.record(record));
    file.classes.iter().for_each(|class| writer.class(class));
    writer.main();
    writer.tests();
    comment::without_encoding_line(writer.source)
}

//! From a program tree to source text: one printer for each language, over parts that they share.

mod document;
mod imports;
mod prose;
mod rows;
pub mod typescript;
mod walk;

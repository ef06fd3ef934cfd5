//! From a program tree to source text: one printer for each language, over parts that they share.

mod document;
mod imports;
mod prose;
pub mod python;
mod rows;
mod shape;
#[cfg(test)]
mod trees;
pub mod typescript;
mod visibility;
mod walk;

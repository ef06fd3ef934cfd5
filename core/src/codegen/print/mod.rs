//! Turns a program tree into source text. Each language has one printer, and the printers share these parts:
//!
//! | Part | Gives a printer |
//! | --- | --- |
//! | `usage`, `imports` | What a file uses, and the name of each imported class |
//! | `shape` | The choices of layout that a formatter leaves to the author |
//! | `rows` | The order of items, comments and empty lines |
//! | `document` | Line breaking |
//! | `characters`, `prose` | Quotes, escapes, and wrapped descriptions |

mod characters;
mod document;
mod imports;
mod prose;
pub mod python;
mod rows;
mod shape;
#[cfg(test)]
mod trees;
pub mod typescript;
mod usage;
mod words;

//! Turns a configuration into construct code: first into [`program::File`]s, and then into text in one language.
//!
//! Each part of the configuration takes the library's typed form where that synthesizes the same thing. Where it
//! does not, an expression stays HCL in a string, and an argument or block is set with `addOverride`.
//!
//! Each layer uses only those above it in this table:
//!
//! | Layer | Job |
//! | --- | --- |
//! | `program` | The tree that the generator builds and the printers read |
//! | `candidates`, `names` | Propose names for variables, and choose among them |
//! | `draft`, `prune`, `emitter` | Collect the statements of one constructor, and remove needless variables |
//! | `symbols` | What the constructor has declared so far |
//! | `express` | Lowers expressions. It reads the symbols, and cannot change them |
//! | `body` | Lowers block bodies to typed properties, plain data and overrides |
//! | `order`, `declare` | Lower declarations to statements, and add them to the symbols |
//! | `split`, `unit_test`, `app` | Arrange the statements in classes and files |
//! | `stack`, `reusable` | The two entry points. Neither calls the other, so a linker can drop either |
//!
//! A printer in [`print`] uses only `program`.

mod app;
mod body;
mod candidates;
mod declare;
mod draft;
mod emitter;
mod express;
mod names;
mod order;
pub mod print;
pub mod program;
mod prune;
mod reusable;
mod split;
mod stack;
mod symbols;
mod unit_test;

pub use app::CodeOptions;
pub use reusable::{ConstructOptions, generate_construct};
pub use stack::generate_stack;

//! The evaluator that both languages share. It reads files only through the workspace, and it runs no other program.
//!
//! `value`, `table`, `object`, `construct` and `state` define the data. They import each other, because a value can
//! hold a native function, which takes the machine, which holds values. Every other file adds a part of the walk to
//! `Machine`.
//!
//! The machine reaches the layers above it only through the traits `StandardLibrary` and `ConstructLibrary`.

mod append;
mod assumptions;
mod buffer;
mod builtin;
mod call;
mod class;
mod compare;
mod construct;
mod errors;
mod expression;
mod files;
mod folders;
mod generator;
mod given;
mod heap;
mod import;
mod item;
mod iterate;
mod member;
mod object;
mod operator;
mod outside;
mod pattern;
mod scope;
mod state;
mod statement;
mod table;
mod text;
mod token;
mod unknown;
mod value;

pub use assumptions::{Assumptions, GivenValue, Question};
pub use builtin::{ENVIRONMENT, HASHED, marker, no_op, search_path, typescript_name, unsupported_builtin};
pub use construct::{
    Attribute, Binding, Bindings, DynamicPlace, Node, NodeKind, Origin, OutsideValue, Token, TokenKind, Variable,
    Writers,
};
pub use object::{Builtin, Call, Class, Function, FunctionBody, Lookup, Module, Native, Property};
pub use outside::is_library_setting;
pub use state::{ConstructLibrary, Heap, Machine, ModuleReader, RunContext, StandardLibrary};
pub use table::{Table, TableKind};
pub use text::{float_text, is_printable, number_text};
pub use token::{
    LIST_MARK, MAP_VALUE, TEXT_MARK, as_list, as_string, as_token, is_unresolved, marked_tokens_in, new_outside_token,
    not_known_yet, number_tokens_in, outside_of_token, token_of_collection, token_of_number, token_of_part,
    token_of_text, token_text, typed,
};
pub use value::{Cursor, Found, List, Outcome, Result, Unwind, Value};

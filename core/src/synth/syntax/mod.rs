//! Parses TypeScript with oxc and Python with Ruff, and lowers both into one tree.

mod depth;
mod error;
mod python;
mod python_parser;
mod span_codec;
mod tree;
mod typescript;

pub use python_parser::{PythonParser, answer_python_request};
pub use tree::{
    Annotation, Argument, Arm, Binary, Case, Class, Collection, Comprehension, Entry, Expr, Function, Kind, Level,
    Loop, LoopKind, Member, Module, Parameter, Passing, Pattern, Piece, Role, Shape, Statement, Try, Unary,
};
pub use typescript::parse_typescript;

//! Lowers expressions to code.
//!
//! The library turns a value into JSON. Inside a function, operator or loop, it turns the value into HCL source, and it
//! gets some values wrong there. An expression with such a value is `Unfaithful`, and the nearest value around it that
//! is plain JSON then stays HCL.
//!
//! [`Expressions`] is the recursive walk. Its methods are in `value`, `call`, `loops` and `reference`.

mod call;
mod context;
mod getters;
mod hcl;
mod loops;
mod reference;
mod scope;
mod token;
mod value;

pub use context::Context;
pub use scope::Meaning;
pub use token::{Token, TokenKind};
pub use value::Expressions;

//! From a configuration to construct code.

pub mod print;
pub mod program;

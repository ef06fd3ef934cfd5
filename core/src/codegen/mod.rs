//! From a configuration to construct code.

pub mod program;

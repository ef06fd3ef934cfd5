//! Everything that a conversion must know about a programming language.

use crate::codegen::program::File;
use crate::project::Tooling;

pub struct Language {
    pub names: Names,
    pub printer: Printer,
    pub tooling: Tooling,
    /// Whether `synth` can evaluate the language. If it cannot, the round trip is not checked.
    pub is_readable: bool,
}

#[derive(Clone, Copy)]
pub struct Names {
    /// The value of `--to`, in lower case.
    pub option: &'static str,
    pub title: &'static str,
}

/// How the source files of a language are written and named.
#[derive(Clone, Copy)]
pub struct Printer {
    pub print: fn(&File) -> String,
    /// Whether a variable cannot have this name.
    pub is_reserved: fn(&str) -> bool,
    pub extension: &'static str,
    /// The name of the unit test's file, without the extension.
    pub test_module: &'static str,
}

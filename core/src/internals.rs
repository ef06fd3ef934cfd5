//! The modules behind `api`, for the core's own tests, the fuzzer and the schema tools. No front end may use them.

pub use crate::compare::{Cause, Difference, Excerpt, Operand, compare};
pub use crate::convert::{
    Conversion, Needs, Options, Output, OutputStack, RoundTrip, Shape, Target, convert, convert_alone,
    convert_unchecked, holds_private_values, round_trip,
};
pub use crate::input::{
    Form, Input, Landmark, Landmarks, Layout, Stack, Synthesis, holds_module, is_configuration_file, is_hcl_file,
    is_variable_file, is_variable_file_by_default, read,
};
pub use crate::modules::ModuleTree;
pub use crate::project::{Destination, OutputFile, is_archive_with_secrets, overwrite, variable_file_globs};
pub use crate::source::Content;
pub use crate::synth::{Environment, Unsupplied, UnsuppliedValues};

pub mod assist {
    pub use crate::assist::*;
}

pub mod cdk {
    pub use crate::cdk::*;
}

pub mod check {
    pub use crate::check::*;
}

pub mod codegen {
    pub use crate::codegen::*;
}

pub mod config {
    pub use crate::config::*;
}

pub mod graph {
    pub use crate::graph::*;
}

pub mod migrate {
    pub use crate::migrate::*;
}

pub mod schema {
    pub use crate::schema::*;
}

pub mod secrecy {
    pub use crate::secrecy::*;
}

pub mod source {
    pub use crate::source::*;
}
